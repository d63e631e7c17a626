//! The part of a class path that is the project's own.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use jriffle_classlib::{ClassFile, jar_packages, package_of, visit_classes};
use jriffle_layout::output_folders;

/// A class that names one of these may test what the verifier refuses, or load bytecode of its own making.
const SIGNS_OF_BYTECODE: [&str; 4] = [
    "VerifyError",
    "LinkageError",
    "defineClass",
    "defineHiddenClass",
];

pub struct OwnClasses {
    class_path: Vec<PathBuf>,
    /// Folders, and the jars that the build has made.
    entries: BTreeSet<PathBuf>,
    /// With slashes.
    pub packages: BTreeSet<String>,
    pub needs_verifier: bool,
    reloaded: OnceLock<Vec<PathBuf>>,
}

impl OwnClasses {
    pub fn of(class_path: &[PathBuf], top: &Path) -> Self {
        let is_built = |jar: &Path| jar.starts_with(top) && output_folders(jar, top) > 0;
        let is_own = |entry: &&PathBuf| entry.is_dir() || entry.is_file() && is_built(entry);
        let entries = Vec::from_iter(class_path.iter().filter(is_own).cloned());
        let describe = |class: &ClassFile| {
            let mut signs = SIGNS_OF_BYTECODE.iter();
            let has_sign = signs.any(|sign| class.pool.texts().any(|text| text.contains(sign)));
            Ok((package_of(class.name()).to_owned(), has_sign))
        };
        let visited = visit_classes(&entries, &describe);
        let mut own = Self {
            class_path: class_path.to_vec(),
            entries: entries.into_iter().collect(),
            packages: BTreeSet::new(),
            needs_verifier: visited.is_err(),
            reloaded: OnceLock::new(),
        };
        for class in visited.into_iter().flatten() {
            if let Ok((package, has_sign)) = class.result {
                own.packages.insert(package);
                own.needs_verifier |= has_sign;
            }
        }
        own
    }

    /// Those that lie within no other.
    pub fn outermost_packages(&self) -> impl Iterator<Item = &str> {
        self.packages.iter().map(String::as_str).filter(|package| {
            let mut around = package.match_indices('/').map(|(at, _)| &package[..at]);
            !around.any(|outer| self.packages.contains(outer))
        })
    }

    /// What a warm JVM loads anew. A jar that shares a package with the project must share its loader too.
    pub fn reloaded(&self) -> &[PathBuf] {
        let shares_package = |jar: &Path| !jar_packages(jar).is_disjoint(&self.packages);
        let is_reloaded = |entry: &&PathBuf| self.entries.contains(*entry) || shares_package(entry);
        (self.reloaded).get_or_init(|| {
            self.class_path
                .iter()
                .filter(is_reloaded)
                .cloned()
                .collect()
        })
    }
}
