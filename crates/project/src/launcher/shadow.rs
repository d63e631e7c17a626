//! A temporary stand-in for a JVM's folder: links to all that it holds, but for some hidden files.

use std::path::{Path, PathBuf};
use std::{fs, io};

use jriffle_jvm::scratch::{Scratch, link};

use crate::error::Error;

pub struct Shadow {
    _scratch: Scratch,
    pub folder: PathBuf,
}

impl Shadow {
    /// `hidden` is relative to `folder`.
    pub fn of(folder: &Path, hidden: &[String]) -> Result<Self, Error> {
        let scratch = Scratch::new()?;
        let shadow = scratch
            .path()
            .join("shadow")
            .join(folder.file_name().unwrap_or_default());
        let hidden = Vec::from_iter(hidden.iter().map(Path::new));
        mirror(folder, &shadow, &hidden).map_err(jriffle_jvm::Error::TemporaryFolder)?;
        Ok(Self {
            _scratch: scratch,
            folder: shadow,
        })
    }
}

/// Each folder on the way to a hidden file is a real one, so that nothing in that file's place reaches the project.
fn mirror(real: &Path, shadow: &Path, hidden: &[&Path]) -> io::Result<()> {
    fs::create_dir_all(shadow)?;
    for entry in fs::read_dir(real)? {
        let name = entry?.file_name();
        let (from, to) = (real.join(&name), shadow.join(&name));
        let inside = Vec::from_iter(
            hidden
                .iter()
                .filter_map(|path| path.strip_prefix(&name).ok()),
        );
        if inside.is_empty() {
            link(&from, &to)?;
        } else if from.is_dir() && !inside.contains(&Path::new("")) {
            mirror(&from, &to, &inside)?;
        }
    }
    Ok(())
}
