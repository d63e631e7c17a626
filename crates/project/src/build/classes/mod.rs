//! A build's main classes and their dependencies.

pub mod gradle;
pub mod maven;

use std::collections::HashSet;
use std::path::PathBuf;

use walkdir::WalkDir;

#[derive(Debug, Default)]
pub struct ClassPath {
    /// The folders of main classes, of every module.
    pub classes: Vec<PathBuf>,
    /// The jars and class folders that they need to compile or to run.
    pub libraries: Vec<PathBuf>,
}

impl ClassPath {
    /// Builds also name folders that they never made, and dependencies such as POMs and native libraries.
    fn new(mut classes: Vec<PathBuf>, mut libraries: Vec<PathBuf>) -> Self {
        let mut known = HashSet::new();
        classes.retain(|path| path.is_dir() && known.insert(path.clone()));
        libraries.retain(|path| {
            let is_jar = path.is_file() && path.extension().is_some_and(|it| it == "jar");
            (is_jar || path.is_dir()) && known.insert(path.clone())
        });
        Self { classes, libraries }
    }

    pub(crate) fn has_classes(&self) -> bool {
        let mut files = self.classes.iter().flat_map(WalkDir::new).flatten();
        files.any(|file| file.path().extension().is_some_and(|it| it == "class"))
    }
}
