//! Turns changed files into the classes and resources that footprints can show.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use jriffle_analysis::Compiled;

use jriffle_model::outermost;

use super::footprints::Footprints;

/// A source file of the project.
pub struct SourceFile {
    pub path: PathBuf,
    /// Such as `a/b/C.java`, whichever folder it is in.
    pub below_root: String,
}

#[derive(Default)]
pub struct Changed<'a> {
    pub classes: HashSet<&'a str>,
    /// For each name of a changed file, the ends of the paths under which a test may open it.
    files: HashMap<String, Vec<String>>,
}

pub struct Mapping<'a> {
    pub repository: &'a Path,
    pub sources: &'a [SourceFile],
    pub compiled: &'a [Compiled],
    pub footprints: &'a Footprints<'a>,
    /// The outermost test classes.
    pub tests: &'a HashSet<&'a str>,
}

impl Changed<'_> {
    fn add_file(&mut self, end: &str) {
        let ends = self.files.entry(file_name(end).to_owned()).or_default();
        ends.push(format!("/{end}"));
    }

    pub fn holds_file(&self, opened: &str) -> bool {
        let mut ends = self.files.get(file_name(opened)).into_iter().flatten();
        ends.any(|end| opened.ends_with(end))
    }
}

impl<'a> Mapping<'a> {
    /// `files` are relative to the repository. The error says why every test must run.
    pub fn of(&self, files: &[String]) -> Result<Changed<'a>, String> {
        let mut by_source = HashMap::<&str, Vec<_>>::new();
        for class in self.compiled {
            by_source.entry(&class.source).or_default().push(class);
        }
        let sources = HashMap::<_, _>::from_iter(self.sources.iter().map(|it| (&it.path, it)));
        let classes = self.footprints.classes.iter().map(|it| &it.uses);
        let uses = classes.chain(&self.footprints.outside);
        let mut opened = HashMap::<_, Vec<_>>::new();
        for file in HashSet::<_>::from_iter(uses.flat_map(|it| it.files())) {
            opened.entry(file_name(file)).or_default().push(file);
        }
        let (mut changed, mut constants) = (Changed::default(), Vec::new());
        for file in files {
            let (path, name) = (self.repository.join(file), file_name(file));
            if is_prose(file) {
                changed.add_file(name);
            } else if !path.exists() {
                return Err(format!("{file} has been deleted"));
            } else if let Some((_, resource)) = file.split_once("/resources/") {
                changed.add_file(resource);
                let mut alike = opened.get(name).into_iter().flatten();
                if !alike.any(|it| changed.holds_file(it)) {
                    return Err(format!(
                        "{file}, which no test was seen to open, has changed"
                    ));
                }
            } else {
                let source = sources
                    .get(&path)
                    .and_then(|it| by_source.get(&*it.below_root));
                let classes = source.filter(|classes| self.can_follow(file, classes));
                let unknown =
                    || format!("{file}, whose effect on the tests is unknown, has changed");
                for class in classes.ok_or_else(unknown)? {
                    constants.extend(class.constants.iter().map(String::as_str));
                    self.add_class(class, &mut changed);
                }
                changed.add_file(name);
            }
        }
        for source in self.users_of(constants, &by_source) {
            let classes = by_source.get(source).into_iter().flatten();
            classes.for_each(|class| self.add_class(class, &mut changed));
        }
        let has_code = changed
            .classes
            .iter()
            .any(|it| !self.tests.contains(outermost(it)));
        if let Some(processor) = self
            .compiled
            .iter()
            .find(|it| has_code && it.is_annotation_processor)
        {
            let name = &processor.name;
            return Err(format!(
                "code that the annotation processor {name} may run has changed"
            ));
        }
        Ok(changed)
    }

    /// A scan of the class path reads a class that it does not load. That matters unless it is a test.
    fn add_class(&self, class: &'a Compiled, changed: &mut Changed<'a>) {
        changed.classes.insert(&class.name);
        if !self.tests.contains(outermost(&class.name)) {
            changed.add_file(&format!("{}.class", class.name.replace('.', "/")));
        }
    }

    /// Other languages copy whole functions into their callers, and some classes only serve the build.
    fn can_follow(&self, file: &str, classes: &[&Compiled]) -> bool {
        let is_test = classes.iter().any(|it| self.tests.contains(&*it.name));
        let is_of_build = file
            .split('/')
            .any(|it| ["buildSrc", "build-logic"].contains(&it));
        is_test || file.ends_with(".java") && !file.ends_with("-info.java") && !is_of_build
    }

    /// The sources that name one of `constants`, or a constant that is computed from one. Class files do not tell.
    fn users_of(
        &self,
        constants: Vec<&'a str>,
        by_source: &HashMap<&str, Vec<&'a Compiled>>,
    ) -> HashSet<&'a str> {
        let (mut users, mut known) = (HashSet::new(), HashSet::new());
        let mut new = HashSet::<_>::from_iter(constants);
        while !new.is_empty() {
            known.extend(new.iter().copied());
            let mut derived = HashSet::new();
            for source in self.sources {
                let bytes = fs::read(&source.path).unwrap_or_default();
                let text = String::from_utf8_lossy(&bytes);
                for statement in text
                    .split(';')
                    .filter(|it| words(it).any(|word| new.contains(word)))
                {
                    users.insert(&*source.below_root);
                    let classes = by_source.get(&*source.below_root).into_iter().flatten();
                    let own = classes
                        .flat_map(|class| &class.constants)
                        .map(String::as_str);
                    derived.extend(own.filter(|it| words(statement).any(|word| word == *it)));
                }
            }
            new = &derived - &known;
        }
        users
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$')
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A document outside the source and test folders, which no build turns into anything that a test uses.
fn is_prose(file: &str) -> bool {
    let path = Path::new(file);
    let is_one_of =
        |name: Option<&OsStr>, list: &[&str]| list.iter().any(|it| name == Some(it.as_ref()));
    let is_on_class_path = |folder| is_one_of(Some(folder), &["src", "test", "tests", "resources"]);
    (is_one_of(path.extension(), &["md", "adoc"])
        || is_one_of(path.file_stem(), &["LICENSE", "NOTICE"]))
        && !path.iter().any(is_on_class_path)
}
