//! `java.base`, and those other modules of a JDK that the catalogue names.

use crate::Catalogue;
use crate::classes::package;
use jriffle_classlib::{Error, Library};
use std::collections::{BTreeMap, BTreeSet};

pub struct Modules {
    /// On JDK 8 this is all of `rt.jar`.
    pub base: Library,
    others: BTreeMap<String, Module>,
}

struct Module {
    library: Library,
    /// The packages that rules edit. A runtime class in one of them belongs to the module too.
    packages: BTreeSet<String>,
}

impl Modules {
    /// Leaves out the modules that this JDK lacks.
    pub fn open(base: Library, catalogue: &Catalogue, feature: u16) -> Result<Self, Error> {
        let mut named: BTreeMap<&String, BTreeSet<String>> = BTreeMap::new();
        for rule in catalogue.rules(feature) {
            if let Some(module) = &rule.module {
                let packages = rule.classes.iter().map(|class| package(class).to_owned());
                named.entry(module).or_default().extend(packages);
            }
        }
        let mut others = BTreeMap::new();
        for (name, packages) in named {
            if let Some(library) = base.module(name)? {
                others.insert(name.clone(), Module { library, packages });
            }
        }
        Ok(Self { base, others })
    }

    pub fn has(&self, module: &str) -> bool {
        self.others.contains_key(module)
    }

    /// The library that holds a class of the JDK.
    pub fn holder(&self, class: &str) -> Result<Option<&Library>, Error> {
        let others = self.others.values().map(|module| &module.library);
        for library in [&self.base].into_iter().chain(others) {
            if library.has_class(class)? {
                return Ok(Some(library));
            }
        }
        Ok(None)
    }

    /// The module whose patch gets `class`, or None for the boot jar.
    pub fn patched_by(&self, class: &str) -> Option<&str> {
        self.others
            .iter()
            .find(|(_, module)| module.packages.contains(package(class)))
            .map(|(name, _)| name.as_str())
    }
}
