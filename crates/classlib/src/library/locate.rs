//! Where JDKs, JREs and their packagers keep the class library.

use std::path::{Path, PathBuf};

/// The folder itself, then the homes inside a conda prefix (Unix, Windows) and a macOS bundle.
const HOMES: [&str; 5] = ["", "lib/jvm", "Library/lib/jvm", "Library", "Contents/Home"];

/// The image comes before the jmod: it is what the JVM runs, and it needs no inflating.
const FILES: [&str; 5] = [
    "lib/modules",
    "jre/lib/rt.jar",
    "lib/rt.jar",
    "jmods/java.base.jmod",
    "java.base.jmod",
];

/// The class library files that `input` stands for, the preferred one first.
pub fn library_files(input: &Path) -> Vec<PathBuf> {
    if input.is_file() {
        return vec![input.to_owned()];
    }
    HOMES
        .iter()
        .flat_map(|home| FILES.iter().map(move |file| input.join(home).join(file)))
        .filter(|path| path.is_file())
        .collect()
}
