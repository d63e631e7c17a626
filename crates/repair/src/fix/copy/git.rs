//! A repository for the copy, since builds ask Git for versions and may write to it.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// The objects are shared. The others are large, or belong to other work trees.
const NOT_COPIED: [&str; 8] = [
    "objects",
    "lfs",
    "modules",
    "worktrees",
    "logs",
    "commondir",
    "gitdir",
    "config.worktree",
];

/// `from` is a `.git` folder, or the file that a linked work tree or a submodule has in its place.
pub fn copy_repository(from: &Path, to: &Path) -> io::Result<()> {
    let own = pointed_to(from, "gitdir:").unwrap_or(from.into());
    let common = pointed_to(&own.join("commondir"), "").unwrap_or(own.clone());
    let mut folders = vec![&common, &own];
    folders.dedup();
    for folder in folders {
        let walk = WalkDir::new(folder).follow_links(true).into_iter();
        let wanted = walk.filter_entry(|it| {
            it.depth() != 1 || NOT_COPIED.iter().all(|name| it.file_name() != *name)
        });
        // Git's own lock files come and go.
        for entry in wanted.flatten() {
            let inside = entry.path().strip_prefix(folder);
            let place = to.join(inside.map_err(io::Error::other)?);
            if entry.file_type().is_dir() {
                fs::create_dir_all(place)?;
            } else if entry.file_type().is_file() && entry.depth() > 0 {
                fs::copy(entry.path(), place).or_else(|it| match it.kind() {
                    io::ErrorKind::NotFound => Ok(0),
                    _ => Err(it),
                })?;
            }
        }
    }
    fs::create_dir_all(to.join("objects/info"))?;
    let objects = format!("{}\n", common.join("objects").display());
    fs::write(to.join("objects/info/alternates"), objects)?;
    let config = fs::read(to.join("config")).unwrap_or_default();
    let leads_back = |line: &&[u8]| {
        let key = line.split(|byte| *byte == b'=').next().unwrap_or_default();
        matches!(key.trim_ascii(), b"worktree" | b"bare" | b"hooksPath")
    };
    let lines = config.split_inclusive(|byte| *byte == b'\n');
    fs::write(
        to.join("config"),
        Vec::from_iter(lines.filter(|it| !leads_back(it))).concat(),
    )
}

fn pointed_to(file: &Path, prefix: &str) -> Option<PathBuf> {
    let text = fs::read_to_string(file).ok()?;
    dunce::canonicalize(file.parent()?.join(text.strip_prefix(prefix)?.trim())).ok()
}
