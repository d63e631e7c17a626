//! Finds the line that gives a number, where no stack leads to it.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use jriffle_layout::{is_under_src, name_in};
use jriffle_model::Source;

use super::Sources;

const SETTINGS: [&str; 5] = ["properties", "yml", "yaml", "conf", "xml"];

pub(super) fn holds_settings(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    is_under_src(path) && SETTINGS.iter().any(|it| extension == *it)
}

impl Sources {
    /// The first in the `likeliest` files, or else in the configuration of `module`, or else in its code. Those of its tests go first.
    pub fn mention(&self, number: &str, likeliest: &[String], module: &str) -> Option<Source> {
        let folder = self.project.join(module);
        let in_module = |paths: Vec<&PathBuf>| {
            let own = paths
                .into_iter()
                .filter_map(|it| it.strip_prefix(&folder).ok());
            let own = own.sorted_by_key(|it| (!it.iter().any(|part| part == "test"), *it));
            Vec::from_iter(own.map(|it| folder.join(it)))
        };
        let likeliest = likeliest.iter().map(|it| self.repository.join(it));
        let code = self.by_name.values().flatten().collect();
        let mut files = likeliest
            .chain(in_module(self.resources.iter().collect()))
            .chain(in_module(code));
        files.find_map(|path| {
            let bytes = fs::read(&path).ok()?;
            let text = String::from_utf8_lossy(&bytes);
            let mut lines = text.trim_start_matches('\u{feff}').lines().zip(1..);
            let (found, line) = lines.find(|(line, _)| gives(line, number))?;
            Some(Source {
                frame: format!("({}:{line})", path.file_name()?.display()),
                file: name_in(&self.repository, &path)?,
                line,
                text: self.shown(found),
            })
        })
    }
}

/// A URL only says where a client looks for it.
fn gives(line: &str, number: &str) -> bool {
    let is_comment = line.trim_start().starts_with(['*', '/', '#']);
    let mut words = line.split(|c: char| !c.is_alphanumeric() && c != '.');
    !is_comment && !line.contains("://") && words.any(|word| word == number)
}
