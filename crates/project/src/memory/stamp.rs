//! A digest of words and of the state of files, which changes when any of them does.

use std::ffi::OsStr;
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use walkdir::WalkDir;

/// Beyond this, looking costs about as much as building.
const MOST_FILES: usize = 200_000;

#[derive(Default)]
pub struct Stamp {
    digest: Sha256,
    files: usize,
}

impl Stamp {
    pub fn word(&mut self, word: impl AsRef<OsStr>) {
        self.digest.update(word.as_ref().as_encoded_bytes());
        self.digest.update([0]);
    }

    /// Takes in all under `top`, through links, and returns the files. None if some part cannot be read.
    pub fn tree(&mut self, top: &Path, skips: impl Fn(&Path) -> bool) -> Option<Vec<PathBuf>> {
        let entries = WalkDir::new(top).follow_links(true).sort_by_file_name();
        let mut files = Vec::new();
        self.word(top);
        for entry in (entries.into_iter())
            .filter_entry(|entry| !entry.file_type().is_dir() || !skips(entry.path()))
        {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) if error.io_error()?.kind() == io::ErrorKind::NotFound => continue,
                Err(_) => return None,
            };
            self.word(entry.path());
            self.files += 1;
            if self.files > MOST_FILES {
                return None;
            }
            // A folder's own time changes with what is skipped in it.
            if !entry.file_type().is_dir() {
                self.word(state(&fs::metadata(entry.path()).ok()?)?);
                files.push(entry.into_path());
            }
        }
        Some(files)
    }

    pub fn finish(self) -> String {
        format!("{:x}", self.digest.finalize())
    }
}

/// A program can set a file's modification time back, but not its change time.
#[cfg(unix)]
fn state(file: &Metadata) -> Option<String> {
    use std::os::unix::fs::MetadataExt;
    let changed = (file.ctime(), file.ctime_nsec(), file.ino());
    Some(format!(
        "{:?}",
        (file.len(), file.modified().ok()?, changed)
    ))
}

#[cfg(not(unix))]
fn state(file: &Metadata) -> Option<String> {
    let times = (file.modified().ok()?, file.created().ok()?);
    Some(format!("{:?}", (file.len(), times)))
}
