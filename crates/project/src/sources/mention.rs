//! Where to look for the line that gives a number, if no stack leads to it.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use jriffle_layout::is_under_src;

const SETTINGS: [&str; 5] = ["properties", "yml", "yaml", "conf", "xml"];

pub(super) fn holds_settings(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    is_under_src(path) && SETTINGS.iter().any(|it| extension == *it)
}

/// Those of `paths` that lie in `folder`, with the tests' first.
pub(super) fn tests_first<'p>(
    folder: &Path,
    paths: impl Iterator<Item = &'p PathBuf>,
) -> Vec<PathBuf> {
    let own = paths.filter_map(|it| it.strip_prefix(folder).ok());
    let own = own.sorted_by_key(|it| (!it.iter().any(|part| part == "test"), *it));
    own.map(|it| folder.join(it)).collect()
}

/// A URL only says where a client looks for it.
pub(super) fn gives(line: &str, number: &str) -> bool {
    let is_comment = line.trim_start().starts_with(['*', '/', '#']);
    let mut words = line.split(|c: char| !c.is_alphanumeric() && c != '.');
    !is_comment && !line.contains("://") && words.any(|word| word == number)
}
