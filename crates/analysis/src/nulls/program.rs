//! The classes of the input, each once, and a number for each method.

use std::path::PathBuf;

use jriffle_classlib::{Error, Visited, visit_classes};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::class::{Class, Method};
use super::findings::{Duplicate, Findings};
use super::member::Member;
use super::ops::{Body, Name, Names};
use crate::problem::{Problem, no_classes};

pub type ClassId = usize;
pub type MethodId = u32;

const VERSIONED: &str = "META-INF/versions/";

pub struct Program {
    pub names: lasso::RodeoResolver<Name>,
    pub classes: Vec<Class>,
    /// So many come from the paths to report on. The libraries' follow.
    pub own_classes: usize,
    pub origins: Vec<String>,
    pub by_name: FxHashMap<Name, ClassId>,
    /// Each one's class, and its index there.
    pub methods: Vec<(ClassId, usize)>,
}

impl Program {
    pub fn load(paths: &[PathBuf], libraries: &[PathBuf]) -> Result<(Self, Findings), Error> {
        let names = Names::with_hasher(FxBuildHasher);
        let read = |paths| visit_classes(paths, &|file| Class::read(file, &names));
        let (own, libraries) = (read(paths)?, read(libraries)?);
        let (program, findings) = Self::of(names, own, libraries);
        if program.own_classes == 0 {
            return Err(no_classes(paths, &findings.problems));
        }
        Ok((program, findings))
    }

    /// The first of two classes with one name wins, as on a class path.
    pub fn of(
        names: Names,
        own: Vec<Visited<Class>>,
        libraries: Vec<Visited<Class>>,
    ) -> (Self, Findings) {
        let mut findings = Findings::default();
        let mut program = Self {
            names: names.into_resolver(),
            classes: Vec::new(),
            own_classes: 0,
            origins: Vec::new(),
            by_name: FxHashMap::default(),
            methods: Vec::new(),
        };
        findings.duplicates = program.add_all(own, &mut findings.problems);
        program.own_classes = program.classes.len();
        findings.unread = findings.problems.len();
        // Libraries often repeat each other, which is nothing that this report's reader asked about.
        program.add_all(libraries, &mut findings.problems);
        findings.classes = program.classes.len();
        (program, findings)
    }

    fn add_all(
        &mut self,
        mut visited: Vec<Visited<Class>>,
        problems: &mut Vec<Problem>,
    ) -> Vec<Duplicate> {
        // Of a multi-release jar, the base version is read.
        visited.sort_by_cached_key(|entry| entry.origin.contains(VERSIONED));
        let mut duplicates = Vec::new();
        for Visited { origin, result } in visited {
            match result {
                Ok(class) => duplicates.extend(self.add(class, origin)),
                Err(problem) => problems.push(Problem { origin, problem }),
            }
        }
        duplicates
    }

    fn add(&mut self, class: Class, origin: String) -> Option<Duplicate> {
        if let Some(&first) = self.by_name.get(&class.name) {
            let is_expected = origin.contains(VERSIONED) || origin.ends_with("-info.class");
            return (!is_expected).then(|| Duplicate {
                class: self.dotted(class.name),
                used: self.origins[first].clone(),
                ignored: origin,
            });
        }
        let id = self.classes.len();
        self.by_name.insert(class.name, id);
        self.methods
            .extend((0..class.methods.len()).map(|index| (id, index)));
        self.classes.push(class);
        self.origins.push(origin);
        None
    }

    pub fn class_id(&self, method: MethodId) -> ClassId {
        self.methods[method as usize].0
    }

    pub fn class_of(&self, method: MethodId) -> &Class {
        &self.classes[self.class_id(method)]
    }

    pub fn method(&self, method: MethodId) -> &Method {
        let (class, index) = self.methods[method as usize];
        &self.classes[class].methods[index]
    }

    /// The field or method that an op of `method` names by `index`.
    pub fn member(&self, method: MethodId, index: u16) -> &Member {
        self.class_of(method).member(index)
    }

    pub fn body(&self, method: MethodId) -> Option<&Body> {
        self.method(method).body.as_ref()
    }

    pub fn descriptor_of(&self, method: MethodId) -> &str {
        self.text(self.method(method).selector.1)
    }

    pub fn name_of(&self, method: MethodId) -> &str {
        self.text(self.method(method).selector.0)
    }

    pub fn method_ids(&self) -> std::ops::Range<MethodId> {
        0..self.methods.len() as MethodId
    }

    pub fn text(&self, name: Name) -> &str {
        self.names.resolve(&name)
    }

    pub fn dotted(&self, class: Name) -> String {
        self.text(class).replace('/', ".")
    }
}
