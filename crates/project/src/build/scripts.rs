//! The text of a build's POMs and Gradle scripts.

use std::fs;
use std::path::Path;

use jriffle_layout::is_build_output;
use walkdir::WalkDir;

/// How far below the top of a build its scripts are looked for.
const DEPTH: usize = 4;

pub fn under(top: &Path) -> String {
    let is_script = |name: &str| {
        name == "pom.xml"
            || name == "gradle.properties"
            || name.ends_with(".gradle")
            || name.ends_with(".gradle.kts")
    };
    let entries = WalkDir::new(top).max_depth(DEPTH).into_iter();
    let entries = entries.filter_entry(|entry| {
        let is_of_a_tool = entry.file_name() == "node_modules" || entry.file_name() == ".git";
        entry.depth() == 0 || !(is_of_a_tool || is_build_output(entry.path()))
    });
    let files = entries
        .flatten()
        .filter(|entry| entry.file_name().to_str().is_some_and(is_script));
    files
        .flat_map(|file| fs::read(file.path()))
        .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
        .collect()
}
