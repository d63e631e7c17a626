//! Reading a file's imports, and keeping them right after an edit.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::{Import, JavaFile, Node};
use crate::edit::Edit;

impl Import {
    pub(super) fn declared_by(node: Node) -> Option<Self> {
        node.is("import_declaration").then(|| Self {
            is_static: node.descendants().any(|it| it.is("static")),
            name: node.children().into_iter().map(Node::text).join("."),
        })
    }
}

impl JavaFile {
    /// Whether the simple name already means that class or member here.
    pub fn sees(&self, wanted: &Import) -> bool {
        if self.imports.contains(wanted) {
            return true;
        }
        let name = wanted.simple_name();
        let is_in_reach = (!wanted.is_static && wanted.owner() == self.package)
            || self
                .imports
                .iter()
                .any(|it| it.simple_name() == "*" && it.owner() == wanted.owner());
        is_in_reach
            && !self.imports.iter().any(|it| it.simple_name() == name)
            && self.class(name).is_none()
    }

    /// The class from which a static method is imported by name.
    pub fn static_owner(&self, method: &str) -> Option<&str> {
        let mut imports = self.imports.iter();
        let import = imports.find(|it| it.is_static && it.simple_name() == method)?;
        Some(import.owner())
    }

    pub fn imports_from(&self, package: &str) -> bool {
        self.imports.iter().any(|it| it.name.starts_with(package))
    }

    fn links_to(&self, simple_name: &str) -> bool {
        let tags = ["@link", "@linkplain", "@see", "@throws"];
        tags.iter()
            .any(|tag| self.text.contains(&format!("{tag} {simple_name}")))
    }
}

/// The edits to `edited` that add `wanted`, and remove the imports that only `original` used.
pub(crate) fn update(
    original: &JavaFile,
    edited: &JavaFile,
    wanted: &BTreeSet<Import>,
) -> BTreeSet<Edit> {
    let declarations = edited.root().children().into_iter();
    let present =
        Vec::from_iter(declarations.filter_map(|it| Some((Import::declared_by(it)?, it))));
    let line_end = edited.line_end();
    let mut edits = BTreeSet::new();
    for (import, node) in &present {
        let name = import.simple_name();
        if original.mentions(name) && !edited.mentions(name) && !edited.links_to(name) {
            let (start, end, text) = (node.start(), end_of_line(*node), String::new());
            edits.insert(Edit { start, end, text });
        }
    }
    let mut groups = BTreeMap::<(usize, Placement), String>::new();
    for import in wanted {
        let lines = groups.entry(place(edited, &present, import)).or_default();
        *lines += &(import.statement() + line_end);
    }
    let mut insertions = BTreeMap::<usize, String>::new();
    for ((at, placement), lines) in groups {
        *insertions.entry(at).or_default() += &match placement {
            Placement::InGroup => lines,
            Placement::NewGroupAbove => lines + line_end,
            Placement::NewGroupBelow => format!("{line_end}{lines}"),
        };
    }
    for (at, text) in insertions {
        edits.insert(Edit::insertion(at, text));
    }
    edits
}

/// In the order in which they are written when they share an offset.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Placement {
    NewGroupAbove,
    InGroup,
    NewGroupBelow,
}

/// Projects order their groups of imports differently, so an import goes beside those most like it.
fn place(file: &JavaFile, present: &[(Import, Node)], import: &Import) -> (usize, Placement) {
    let likeness = |other: &Import| {
        let pairs = other.name.split('.').zip(import.name.split('.'));
        pairs.take_while(|(left, right)| left == right).count()
    };
    let peers = present
        .iter()
        .filter(|it| it.0.is_static == import.is_static);
    let peers = peers.max_set_by_key(|it| likeness(&it.0));
    if let Some((_, next)) = peers.iter().find(|it| it.0.name > import.name) {
        return (next.start(), Placement::InGroup);
    }
    if let Some((_, last)) = peers.last() {
        return (end_of_line(*last), Placement::InGroup);
    }
    let root = file.root();
    match (
        present.first(),
        present.last(),
        root.child("package_declaration"),
    ) {
        (Some((_, first)), ..) if import.is_static => (first.start(), Placement::NewGroupAbove),
        (_, Some((_, last)), _) => (end_of_line(*last), Placement::NewGroupBelow),
        (.., Some(package)) => (end_of_line(package), Placement::NewGroupBelow),
        _ => (root.start(), Placement::NewGroupAbove),
    }
}

/// The offset after the node's line, or after the node itself if code follows it there.
fn end_of_line(node: Node) -> usize {
    let rest = node.file.text[node.end()..]
        .split_inclusive('\n')
        .next()
        .unwrap_or("");
    let is_last = rest.trim().is_empty() || rest.trim_start().starts_with("//");
    node.end() + if is_last { rest.len() } else { 0 }
}
