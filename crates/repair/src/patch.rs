//! Edits to Java files that leave every other byte as it is.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::edit::Edit;
use crate::helper::{Helper, SharedClass, source_root};
use crate::java::{Import, JavaFile, Node, imports, members};
use crate::probe::{self, Layer, Probe};
use crate::project::is_test_source;
use crate::{Error, FileChange, Project};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Patch {
    files: BTreeMap<String, FilePatch>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct FilePatch {
    edits: BTreeSet<Edit>,
    imports: BTreeSet<Import>,
    /// Each goes before the brace that ends a class. Their order does not matter, so they never overlap.
    members: BTreeSet<(usize, String)>,
    /// Each with the offset of the brace that ends the class which calls it.
    #[serde(default)]
    helpers: BTreeSet<(Helper, usize)>,
    /// One for each assertion that is loosened.
    probes: BTreeSet<Probe>,
}

impl Patch {
    /// Both patches as one, with what they share made once. `None` if their edits overlap.
    pub fn merge(&self, other: &Patch) -> Option<Patch> {
        let mut merged = self.clone();
        for (name, theirs) in &other.files {
            let ours = merged.files.entry(name.clone()).or_default();
            ours.edits.extend(theirs.edits.iter().cloned());
            ours.imports.extend(theirs.imports.iter().cloned());
            ours.members.extend(theirs.members.iter().cloned());
            ours.helpers.extend(&theirs.helpers);
            ours.probes.extend(theirs.probes.iter().cloned());
            if ours.has_overlap() {
                return None;
            }
        }
        Some(merged)
    }

    /// Relative to the repository, with `/`.
    pub fn files(&self) -> Vec<String> {
        self.files.keys().cloned().collect()
    }

    /// Whether some file is not test code.
    pub fn changes_main(&self) -> bool {
        self.files.keys().any(|file| !is_test_source(file))
    }

    /// The bytes removed and inserted, apart from imports and new members.
    pub fn size(&self) -> usize {
        let edits = self.files.values().flat_map(|file| &file.edits);
        edits.map(|it| it.end - it.start + it.text.len()).sum()
    }

    /// The patched files, made from the originals as `project` first read them.
    pub fn render(&self, project: &Project) -> Result<Vec<FileChange>, Error> {
        let mut sharing = self.clone();
        let created = sharing.share_helpers(project)?;
        Ok([created, sharing.render_unshared(project, None)?].concat())
    }

    /// As [`Self::render`], with no new file. If there is a `log`, each loosened assertion gets a probe that writes to it.
    pub fn render_unshared(
        &self,
        project: &Project,
        log: Option<&Path>,
    ) -> Result<Vec<FileChange>, Error> {
        let mut changes = Vec::new();
        for (name, patch) in &self.clone().with_own_helpers(project)?.files {
            let original = project.file(name)?;
            changes.push(FileChange {
                file: name.clone(),
                before: original.encode(),
                after: patch.render(original, log, Lines::Move)?.encode(),
            });
        }
        Ok(changes)
    }

    /// Whether the two must be applied together: they edit one file, or may get one class of helpers.
    pub fn belongs_with(&self, other: &Patch) -> bool {
        let has_helpers = |it: &Patch| it.files.values().any(|file| !file.helpers.is_empty());
        self.files.keys().any(|it| other.files.contains_key(it))
            || (has_helpers(self) && has_helpers(other))
    }

    /// Has the files of one source folder import their helpers, if several need any. Gives the new files.
    fn share_helpers(&mut self, project: &Project) -> Result<Vec<FileChange>, Error> {
        let users = self.files.iter().filter(|it| !it.1.helpers.is_empty());
        let users = users
            .map(|it| project.file(it.0))
            .collect::<Result<Vec<_>, _>>()?;
        let mut created = Vec::new();
        for users in users
            .into_iter()
            .into_group_map_by(|it| source_root(it))
            .into_values()
        {
            let helpers = users.iter().flat_map(|it| &self.files[&it.name].helpers);
            let helpers = helpers.map(|it| it.0).sorted().dedup().collect_vec();
            let shared = SharedClass::of(&helpers, &users)
                .filter(|it| users.len() > 1 && !project.has(&it.file));
            let Some(shared) = shared else { continue };
            for user in &users {
                let own = self.of(user);
                let import = |(helper, _): (Helper, _)| {
                    Import::member(&format!("{}.{}", shared.name, helper.name()))
                };
                own.imports
                    .extend(std::mem::take(&mut own.helpers).into_iter().map(import));
            }
            created.push(FileChange {
                file: shared.file,
                before: Vec::new(),
                after: users[0].with_text(shared.text)?.encode(),
            });
        }
        created.sort_by(|a, b| a.file.cmp(&b.file));
        Ok(created)
    }

    fn with_own_helpers(mut self, project: &Project) -> Result<Self, Error> {
        for name in self.files() {
            let file = project.file(&name)?;
            for (helper, at) in std::mem::take(&mut self.of(file).helpers) {
                let text = helper.methods(file, |class| self.class_name(file, class));
                let text = text.replace("\r\n", "\n").replace('\n', file.line_end());
                self.of(file).members.insert((at, text));
            }
        }
        Ok(self)
    }

    /// The name and text of each file, in which all code keeps its line. Frames and holds then mean what they did.
    pub fn render_for_trial(
        &self,
        project: &Project,
        log: Option<&Path>,
    ) -> Result<Vec<(String, String)>, Error> {
        let text = |(name, patch): (&String, &FilePatch)| {
            let patched = patch.render(project.file(name)?, log, Lines::Stay)?;
            Ok((name.clone(), patched.text))
        };
        self.clone()
            .with_own_helpers(project)?
            .files
            .iter()
            .map(text)
            .collect()
    }

    /// The lines of `file` at which it edits.
    pub(crate) fn lines_in(&self, file: &JavaFile) -> Vec<u32> {
        let Some(own) = self.files.get(&file.name) else {
            return Vec::new();
        };
        let imports = file.root().children().into_iter();
        let imports = imports.filter(|it| it.is("import_declaration") && !own.imports.is_empty());
        let edits = own
            .all_edits(None)
            .into_iter()
            .flat_map(|it| [it.start, it.end]);
        let line = |at: usize| file.text[..at].matches('\n').count() as u32 + 1;
        edits.chain(imports.map(Node::start)).map(line).collect()
    }

    /// Those in which it loosens an assertion.
    pub fn probed_files(&self) -> Vec<String> {
        let probed = self.files.iter().filter(|it| !it.1.probes.is_empty());
        probed.map(|it| it.0.clone()).collect()
    }

    /// The assertions that it loosens, each as `FILE:LINE:OFFSET`. Their probes log under these names.
    pub fn loosened(&self) -> Vec<String> {
        let probes = self.files.values().flat_map(|file| &file.probes);
        probes.map(|it| it.site.clone()).collect()
    }

    pub(crate) fn add_probe(&mut self, file: &JavaFile, probe: Probe) {
        self.of(file).probes.insert(probe);
    }

    /// For `call` to use, unless its class has a method of that name already.
    pub(crate) fn add_helper(&mut self, call: Node, helper: Helper) -> Option<()> {
        let class = call.outermost_class()?;
        let is_there = class.members().iter().any(|it| it.name() == helper.name())
            || call.file.static_owner(helper.name()).is_some();
        if !is_there {
            self.of(call.file).helpers.insert((helper, class.end() - 1));
        }
        Some(())
    }

    /// Puts members below the fields at the top of `class`, where set-up and tear-down methods usually stand.
    pub(crate) fn add_leading_members(&mut self, class: Node, text: &str) -> Option<()> {
        let (file, members) = (class.file, class.members());
        let fields = members.iter().take_while(|it| it.is("field_declaration"));
        let after = fields
            .last()
            .map_or(class.field("body")?.start() + 1, |it| it.end());
        let mut rest = file.text[after..].lines();
        let on_line = rest
            .next()
            .filter(|it| it.trim().is_empty() || it.trim().starts_with("//"));
        let has_gap = on_line.is_some() && rest.next().is_some_and(|it| it.trim().is_empty());
        let line_break = format!("\n{}{}", class.indentation(), file.indent_unit());
        let text = text.replace('\n', &line_break).replace(
            &format!("{line_break}{line_break}"),
            &format!("\n{line_break}"),
        );
        let text = format!("\n{line_break}{text}{}", if has_gap { "" } else { "\n" });
        let at = after + on_line.map_or(0, str::len);
        self.of(file)
            .members
            .insert((at, text.replace('\n', file.line_end())));
        Some(())
    }

    /// Puts a member at the end of a top-level class.
    pub(crate) fn add_last_member(&mut self, class: Node, text: &str) {
        let (file, unit) = (class.file, class.file.indent_unit());
        let text = format!("\n{unit}{}\n", text.replace('\n', &format!("\n{unit}")));
        let member = (class.end() - 1, text.replace('\n', file.line_end()));
        self.of(file).members.insert(member);
    }

    /// Removes a statement that has its lines to itself.
    pub(crate) fn remove_lines(&mut self, node: Node) -> Option<()> {
        let text = &node.file.text;
        let start = node.start() - node.indentation().len();
        let rest = text[node.end()..].split_inclusive('\n').next()?;
        let is_alone = text.get(..start)?.ends_with('\n') && rest.trim().is_empty();
        is_alone.then(|| self.splice(node.file, start..node.end() + rest.len(), ""))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.files
            .values()
            .all(|it| it.edits.is_empty() && it.members.is_empty())
    }

    /// Adds `other`, unless it overlaps what is already here.
    pub(crate) fn absorb(&mut self, other: &Patch) {
        if let Some(merged) = self.merge(other) {
            *self = merged;
        }
    }

    /// Each `\n` in `text` becomes the file's own line end.
    pub(crate) fn splice(&mut self, file: &JavaFile, range: Range<usize>, text: &str) {
        self.of(file).edits.insert(Edit {
            start: range.start,
            end: range.end,
            text: text.replace("\r\n", "\n").replace('\n', file.line_end()),
        });
    }

    pub(crate) fn replace(&mut self, node: Node, text: &str) {
        self.splice(node.file, node.start()..node.end(), text);
    }

    pub(crate) fn insert_before(&mut self, node: Node, text: &str) {
        self.splice(node.file, node.start()..node.start(), text);
    }

    pub(crate) fn insert_after(&mut self, node: Node, text: &str) {
        self.splice(node.file, node.end()..node.end(), text);
    }

    pub(crate) fn wrap(&mut self, node: Node, before: &str, after: &str) {
        self.insert_before(node, before);
        self.insert_after(node, after);
    }

    pub(crate) fn annotate(&mut self, declaration: Node, annotation: &str) {
        self.insert_before(
            declaration,
            &format!("{annotation}\n{}", declaration.indentation()),
        );
    }

    /// Puts `lines` above a statement or declaration, at its indentation.
    pub(crate) fn insert_lines_before(&mut self, node: Node, lines: &str) {
        let line_break = format!("\n{}", node.indentation());
        self.insert_before(node, &(lines.replace('\n', &line_break) + &line_break));
    }

    /// Puts `lines` below a statement, at its indentation. A comment at its end stays there.
    pub(crate) fn insert_lines_after(&mut self, node: Node, lines: &str) {
        let line_break = format!("\n{}", node.indentation());
        let rest = node.file.text[node.end()..].lines().next().unwrap_or("");
        let has_comment = rest.trim_start().starts_with("//");
        let at = node.end() + if has_comment { rest.len() } else { 0 };
        let text = format!("{line_break}{}", lines.replace('\n', &line_break));
        self.splice(node.file, at..at, &text);
    }

    pub(crate) fn append_argument(&mut self, call: Node, argument: &str) {
        if let Some(last) = call.arguments().pop() {
            self.insert_after(last, &format!(", {argument}"));
        } else if let Some(list) = call.field("arguments") {
            let at = list.end() - 1;
            self.splice(call.file, at..at, argument);
        }
    }

    /// Calls another static method of `owner`, through the class or an import as the call did.
    pub(crate) fn rename_static_call(
        &mut self,
        call: Node,
        owner: &str,
        method: &str,
    ) -> Option<()> {
        let name = match call.receiver() {
            Some(_) => method.to_owned(),
            None => self.static_name(call.file, &format!("{owner}.{method}")),
        };
        self.replace(call.field("name")?, &name);
        Some(())
    }

    /// How `file` can name a class. It is imported, unless its simple name is taken there.
    pub(crate) fn class_name(&mut self, file: &JavaFile, qualified: &str) -> String {
        self.name(file, Import::class(qualified))
    }

    /// How `file` can name a static method, such as `org.junit.Assert.assertEquals`.
    pub(crate) fn static_name(&mut self, file: &JavaFile, qualified: &str) -> String {
        self.name(file, Import::member(qualified))
    }

    fn name(&mut self, file: &JavaFile, import: Import) -> String {
        let simple = import.simple_name().to_owned();
        if file.sees(&import) {
            return simple;
        }
        if file.mentions(&simple) {
            return import.name;
        }
        self.of(file).imports.insert(import);
        simple
    }

    fn of(&mut self, file: &JavaFile) -> &mut FilePatch {
        self.files.entry(file.name.clone()).or_default()
    }
}

impl FilePatch {
    /// Two insertions at one place count too, because nothing says which goes first.
    fn has_overlap(&self) -> bool {
        let mut neighbours = self.edits.iter().zip(self.edits.iter().skip(1));
        neighbours.any(|(left, right)| right.start < left.end || left.start == right.end)
    }

    /// All that changes the code, in the order of the text.
    fn all_edits(&self, log: Option<&Path>) -> Vec<Edit> {
        let inserted = |(at, layer, text)| (layer, Edit::insertion(at, text));
        let mut members = self.members.clone();
        let mut all = Vec::from_iter(self.edits.iter().map(|it| match it.start == it.end {
            true => (Layer::Insertion, it.clone()),
            false => (Layer::Replacement, it.clone()),
        }));
        for (log, probe) in self.probes.iter().filter_map(|it| Some((log?, it))) {
            all.extend(probe.insertions(log).map(inserted));
            members.insert((probe.class_end, probe::CLASS.to_owned()));
        }
        for (at, text) in members::with_distinct_names(members) {
            all.push(inserted((at, Layer::BeforeActual, text)));
        }
        all.sort_by_key(|(layer, edit)| (edit.start, *layer));
        all.into_iter().map(|(_, edit)| edit).collect()
    }

    fn render(
        &self,
        original: &JavaFile,
        log: Option<&Path>,
        lines: Lines,
    ) -> Result<JavaFile, Error> {
        let edited = apply(original, &self.all_edits(log), lines)?;
        let patched = apply(
            &edited,
            &imports::update(original, &edited, &self.imports),
            lines,
        )?;
        if assertion_count(&patched) < assertion_count(original) {
            let file = original.name.clone();
            return Err(Error::LostAssertion { file });
        }
        Ok(patched)
    }
}

/// What becomes of the lines below an edit.
#[derive(Clone, Copy)]
enum Lines {
    Move,
    Stay,
}

fn apply<'e>(
    file: &JavaFile,
    edits: impl IntoIterator<Item = &'e Edit>,
    lines: Lines,
) -> Result<JavaFile, Error> {
    let stale = || Error::Stale {
        file: file.name.clone(),
    };
    let old = match lines {
        Lines::Move => &file.text,
        // Code that follows one on its line would be part of it.
        Lines::Stay => &file.without_line_comments(),
    };
    let (mut text, mut copied) = (String::new(), 0);
    for edit in edits {
        text += old.get(copied..edit.start).ok_or_else(stale)?;
        text += &match lines {
            Lines::Move => edit.text.clone(),
            Lines::Stay => edit.in_place_of(old.get(edit.start..edit.end).ok_or_else(stale)?),
        };
        copied = edit.end;
    }
    text += old.get(copied..).ok_or_else(stale)?;
    file.with_text(text).map_err(|error| match error {
        Error::Syntax { file, line } => Error::BrokenSyntax { file, line },
        other => other,
    })
}

fn assertion_count(file: &JavaFile) -> usize {
    let calls = file.root().calls();
    calls.filter(|call| call.is_assertion()).count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{Fixture, TEST_FILE};

    fn replacing(fixture: &Fixture, old: &str, new: &str) -> Patch {
        let file = fixture.project.file(TEST_FILE).unwrap();
        let (mut patch, start) = (Patch::default(), file.text.find(old).unwrap());
        patch.splice(file, start..start + old.len(), new);
        patch
    }

    #[test]
    fn merges_edits_unless_they_overlap() {
        let fixture = Fixture::of_method(&[], "one(); two();", &[]);
        let (one, two) = (
            replacing(&fixture, "one", "x"),
            replacing(&fixture, "two", "y"),
        );
        let both = one.merge(&two).unwrap();
        assert_eq!(fixture.body_after(&both), "x(); y();");
        assert_eq!(
            (both.size(), both.changes_main(), both.files()),
            (8, false, vec![TEST_FILE.to_owned()])
        );
        assert_eq!(both.merge(&one), Some(both));
        assert_eq!(one.merge(&replacing(&fixture, "ne()", "f()")), None);
    }

    #[test]
    fn two_classes_share_one_new_class_of_helpers() {
        let class = |package: &str| {
            format!("/* Licence */\npackage {package};\n\nclass T {{\n  int a = f();\n}}")
        };
        let names = ["src/test/java/a/b/T.java", "src/test/java/a/c/T.java"];
        let fixture = Fixture::new(&[(names[0], &class("a.b")), (names[1], &class("a.c"))], &[]);
        let mut patch = Patch::default();
        let mut changes_with = |name| {
            let call = fixture
                .project
                .file(name)
                .unwrap()
                .root()
                .calls()
                .next()
                .unwrap();
            patch.add_helper(call, Helper::CountEach);
            let changes = patch.render(&fixture.project).unwrap().into_iter();
            Vec::from_iter(changes.map(|it| (it.file, String::from_utf8(it.after).unwrap())))
        };
        assert!(
            changes_with(names[0])[0]
                .1
                .contains("private static Map<Object, Integer> countEach")
        );
        let [shared, user, _] = &changes_with(names[1])[..] else {
            panic!()
        };
        assert_eq!(shared.0, "src/test/java/a/AnyOrder.java");
        assert!(
            shared
                .1
                .starts_with("/* Licence */\npackage a;\n\nimport java.util.HashMap;"),
            "{}",
            shared.1
        );
        assert!(
            user.1.contains("import static a.AnyOrder.countEach;") && !user.1.contains("Map"),
            "{}",
            user.1
        );
    }

    #[test]
    fn code_keeps_its_line_in_a_trial() {
        let fixture = Fixture::of_method(&[], "one(\n1); // first\ntwo();", &[]);
        let mut patch = replacing(&fixture, "one(\n    1)", "a(); // why\nb(\"//\");\nc()");
        let file = fixture.project.file(TEST_FILE).unwrap();
        patch.class_name(file, "java.util.List");
        let text = patch
            .render_for_trial(&fixture.project, None)
            .unwrap()
            .remove(0)
            .1;
        let line_of_two = |text: &str| text.lines().position(|it| it.contains("two()"));
        assert_eq!(line_of_two(&text), line_of_two(&file.text));
        assert!(
            text.contains("import java.util.List;") && text.contains("b(\"//\"); c()"),
            "{text}"
        );
    }

    #[test]
    fn refuses_broken_syntax_and_lost_assertions() {
        let fixture = Fixture::of_method(&[], "assertTrue(x);", &[]);
        let error = |new| {
            replacing(&fixture, "assertTrue(x)", new)
                .render(&fixture.project)
                .unwrap_err()
        };
        assert!(matches!(error("assertTrue(x"), Error::BrokenSyntax { .. }));
        assert!(matches!(error("use(x)"), Error::LostAssertion { .. }));
    }
}
