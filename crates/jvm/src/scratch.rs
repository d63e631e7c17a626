//! Temporary folders. They hold a test JVM's environment, so they are private, and a killed run's are removed by the next.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::{env, io};

use tempfile::TempDir;

use crate::error::Error;

const PREFIX: &str = "jriffle-";
/// Locked for as long as the folder is in use.
const LOCK: &str = "scratch.lock";

pub struct Scratch {
    _lock: File,
    folder: TempDir,
}

impl Scratch {
    pub fn new() -> Result<Self, Error> {
        static SWEPT: Once = Once::new();
        SWEPT.call_once(remove_abandoned);
        Self::create().map_err(Error::TemporaryFolder)
    }

    fn create() -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix(PREFIX).tempdir()?;
        // Locked before it has its name, or another run could take the folder for abandoned.
        let lock = tempfile::NamedTempFile::new_in(&folder)?;
        lock.as_file().lock()?;
        let _lock = lock.persist(folder.path().join(LOCK))?;
        Ok(Self { _lock, folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Leaves the folder for the user to read, until the next run.
    pub fn keep(mut self) {
        self.folder.disable_cleanup(true);
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<PathBuf, Error> {
        let path = self.path().join(name);
        fs::write(&path, contents).map_err(Error::TemporaryFolder)?;
        Ok(path)
    }
}

/// Another user's folders cannot be opened, and so are left alone.
fn remove_abandoned() {
    for entry in fs::read_dir(env::temp_dir())
        .into_iter()
        .flatten()
        .flatten()
    {
        let is_ours = entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry.file_type().is_ok_and(|kind| kind.is_dir());
        if is_ours && File::open(entry.path().join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok())
        {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

#[cfg(unix)]
pub fn link(from: &Path, to: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(from, to)
}

#[cfg(windows)]
pub fn link(from: &Path, to: &Path) -> io::Result<()> {
    match from.is_dir() {
        true => std::os::windows::fs::symlink_dir(from, to),
        false => std::os::windows::fs::symlink_file(from, to),
    }
}
