//! No module of the workspace needs, however indirectly, a module that needs it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{Item, UseTree, Visibility};

/// These still have a circle. The test fails once one has none, so that the list only shrinks.
const NOT_YET: [&str; 2] = ["crates/classlib", "instrumenter"];

/// Names, from the crate's root down.
type Names = Vec<String>;

#[derive(Default)]
struct Module {
    /// What each `use` binds, and to which path.
    imports: BTreeMap<String, Names>,
    /// The paths in its code and in its private imports. To pass an item on is not to need it.
    mentions: Vec<Names>,
}

impl Module {
    fn import(&mut self, tree: &UseTree, mut path: Names, private: bool) {
        let bound = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.import(&step.tree, path, private);
            }
            UseTree::Group(group) => {
                return group
                    .items
                    .iter()
                    .for_each(|item| self.import(item, path.clone(), private));
            }
            UseTree::Glob(_) => return self.mentions.push(path),
            UseTree::Name(name) if name.ident == "self" => path[path.len() - 1].clone(),
            UseTree::Name(name) => {
                path.push(name.ident.to_string());
                name.ident.to_string()
            }
            UseTree::Rename(rename) => {
                path.push(rename.ident.to_string());
                rename.rename.to_string()
            }
        };
        self.mentions.extend(private.then(|| path.clone()));
        self.imports.insert(bound, path);
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Use(item) => self.import(
                &item.tree,
                Vec::new(),
                matches!(item.vis, Visibility::Inherited),
            ),
            Item::Mod(_) => {}
            _ => visit::visit_item(self, item),
        }
    }

    fn visit_visibility(&mut self, _: &Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        let names = Vec::from_iter(path.segments.iter().map(|step| step.ident.to_string()));
        // A single name is a variable, or has been imported.
        self.mentions.extend((names.len() > 1).then_some(names));
        visit::visit_path(self, path);
    }
}

struct Crate(BTreeMap<Names, Module>);

impl Crate {
    /// `files` are by their paths below `src`.
    fn parse<'a>(files: impl IntoIterator<Item = (&'a Path, &'a str)>) -> Self {
        let modules = files.into_iter().map(|(path, text)| {
            let path = path.with_extension("");
            let mut names = Vec::from_iter(path.iter().map(|name| name.display().to_string()));
            names.pop_if(|last| last == "mod" || last == "lib");
            let mut module = Module::default();
            // Tests count for nothing, whether they have a file of their own or not.
            if !path.ends_with("tests") {
                module.visit_file(&syn::parse_file(text).unwrap());
            }
            (names, module)
        });
        Self(modules.collect())
    }

    /// The module that defines what `path` names in `from`, through any re-exports.
    fn home(&self, from: &[String], path: &[String]) -> Names {
        let Some((first, rest)) = path.split_first() else {
            return from.to_vec();
        };
        let child = [from, &path[..1]].concat();
        match (first.as_str(), self.0[from].imports.get(first)) {
            ("crate", _) => self.home(&[], rest),
            ("super", _) => self.home(&from[..from.len() - 1], rest),
            ("self", _) => self.home(from, rest),
            _ if self.0.contains_key(&child) => self.home(&child, rest),
            (_, Some(target)) if target[0] != *first => self.home(from, &[target, rest].concat()),
            _ => from.to_vec(),
        }
    }

    /// The needs that lie on a circle. A folder counts as one module to those beside it.
    fn circles(&self) -> Vec<String> {
        let mut needs = BTreeSet::new();
        for (from, module) in &self.0 {
            for to in module.mentions.iter().map(|path| self.home(from, path)) {
                let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
                let node = |names: &Names| match names.get(shared) {
                    Some(_) => names[..=shared].join("::"),
                    None => format!("{}::self", names.join("::")),
                };
                needs.extend((*from != to).then(|| (node(from), node(&to))));
            }
        }
        let leads = |start: &String, goal: &String| {
            let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
            while let Some(at) = pending.pop() {
                let next = needs
                    .iter()
                    .filter(|(from, to)| from == at && seen.insert(to));
                pending.extend(next.map(|(_, to)| to));
            }
            seen.contains(goal)
        };
        let circular = needs.iter().filter(|(from, to)| leads(to, from));
        circular
            .map(|(from, to)| format!("{from} -> {to}"))
            .collect()
    }
}

#[test]
fn no_crate_has_a_circle() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders = fs::read_dir(root.join("crates")).unwrap();
    let folders = folders.map(|entry| entry.unwrap().path());
    let mut problems = Vec::new();
    for folder in folders.chain([root.join("instrumenter")]) {
        let src = folder.join("src");
        let files = walkdir::WalkDir::new(&src)
            .into_iter()
            .map(|entry| entry.unwrap().into_path());
        let files = files.filter(|file| file.extension().is_some_and(|it| it == "rs"));
        let files = Vec::from_iter(files.map(|file| (fs::read_to_string(&file).unwrap(), file)));
        let files = files
            .iter()
            .map(|(text, file)| (file.strip_prefix(&src).unwrap(), text.as_str()));
        let circles = Crate::parse(files).circles();
        match (
            circles.is_empty(),
            NOT_YET.iter().any(|name| folder.ends_with(name)),
        ) {
            (false, false) => problems.push(format!("{}: {circles:#?}", folder.display())),
            (true, true) => problems.push(format!("take {} out of NOT_YET", folder.display())),
            _ => {}
        }
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

#[test]
fn a_circle_through_a_re_export_is_seen() {
    let circles = |b: &str| {
        let files = [
            ("lib.rs", "mod a; mod b; pub use a::A;"),
            ("a.rs", "pub struct A(crate::b::B);"),
            ("b.rs", b),
        ];
        Crate::parse(files.map(|(path, text)| (Path::new(path), text))).circles()
    };
    assert_eq!(
        circles("use crate::{A}; pub struct B;"),
        ["a -> b", "b -> a"]
    );
    assert_eq!(circles("pub struct B;"), [""; 0]);
}
