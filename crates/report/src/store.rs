//! A locked folder that knows which of its files jriffle wrote.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Component, Path, PathBuf};

use crate::Error;

const LOCK: &str = "jriffle.lock";
/// Not hidden, because CI services leave hidden files out of an artifact.
const LEDGER: &str = "jriffle.files";

pub(crate) struct Store {
    pub root: PathBuf,
    /// Relative paths, with `/`.
    pub owned: BTreeSet<String>,
    _lock: File,
}

impl Store {
    pub fn open(root: &Path) -> Result<Self, Error> {
        fs::create_dir_all(root).map_err(cannot_write(root))?;
        let path = root.join(LOCK);
        let lock = File::options()
            .create(true)
            .append(true)
            .read(true)
            .open(&path);
        let lock = lock.map_err(cannot_write(&path))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Error::Busy(root.to_owned()),
            TryLockError::Error(cause) => Error::Write { path, cause },
        })?;
        let path = root.join(LEDGER);
        let ledger = match fs::read_to_string(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => String::new(),
            read => read.map_err(cannot_read(&path))?,
        };
        let owned = ledger.lines().filter(|name| is_inside(root, name));
        Ok(Self {
            root: root.to_owned(),
            owned: owned.map(str::to_owned).collect(),
            _lock: lock,
        })
    }

    pub fn is_empty(&self) -> bool {
        let is_lock = |entry: fs::DirEntry| entry.file_name() == LOCK;
        fs::read_dir(&self.root).is_ok_and(|mut entries| entries.all(|e| e.is_ok_and(is_lock)))
    }

    pub fn is_foreign(&self, name: &str) -> bool {
        !self.owned.contains(name) && self.root.join(name).symlink_metadata().is_ok()
    }

    /// The ledger is written before the file, so that a crash leaves no file without an owner.
    pub fn write(
        &mut self,
        name: &str,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Error> {
        let path = self.root.join(name);
        if self.is_foreign(name) {
            return Err(Error::Foreign(path));
        }
        self.claim([name.to_owned()])?;
        replace(&path, content)
    }

    pub fn claim(&mut self, names: impl IntoIterator<Item = String>) -> Result<(), Error> {
        let before = self.owned.len();
        self.owned.extend(names);
        if self.owned.len() == before {
            return Ok(());
        }
        self.write_ledger()
    }

    /// Removes those of jriffle's files that are `unwanted`, and the folders that this empties.
    pub fn remove(&mut self, unwanted: impl Fn(&str) -> bool) -> Result<(), Error> {
        let names: Vec<_> = self.owned.extract_if(.., |name| unwanted(name)).collect();
        for name in &names {
            let path = self.root.join(name);
            match fs::remove_file(&path) {
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => {}
                removed => removed.map_err(cannot_write(&path))?,
            }
            for folder in path.ancestors().skip(1).take(name.matches('/').count()) {
                // Fails, as it should, on a folder that holds anything else.
                let _ = fs::remove_dir(folder);
            }
        }
        if names.is_empty() {
            return Ok(());
        }
        self.write_ledger()
    }

    fn write_ledger(&self) -> Result<(), Error> {
        replace(&self.root.join(LEDGER), |out| {
            let mut names = self.owned.iter();
            names.try_for_each(|name| writeln!(out, "{name}"))
        })
    }
}

/// A ledger may have come from another machine, so neither `..` nor a link may lead it outside.
fn is_inside(root: &Path, name: &str) -> bool {
    let name = Path::new(name);
    let mut folders = name.ancestors().skip(1).filter(|f| f.file_name().is_some());
    name.file_name().is_some()
        && name.components().all(|c| matches!(c, Component::Normal(_)))
        && !folders.any(|folder| root.join(folder).is_symlink())
}

/// Writes all of `path`, or leaves it as it was.
pub(crate) fn replace(
    path: &Path,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    let draft = path.with_added_extension("jriffle-tmp");
    let write = || {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        // A killed run may have left one.
        let _ = fs::remove_file(&draft);
        let mut out = BufWriter::with_capacity(1 << 16, File::create_new(&draft)?);
        content(&mut out)?;
        // Some file systems report a full disk only here.
        out.into_inner()?.sync_data()?;
        fs::rename(&draft, path)
    };
    let written = write();
    if written.is_err() {
        let _ = fs::remove_file(&draft);
    }
    written.map_err(cannot_write(path))
}

pub(crate) fn cannot_read(path: &Path) -> impl FnOnce(io::Error) -> Error {
    let path = path.to_owned();
    |cause| Error::Read { path, cause }
}

pub(crate) fn cannot_write(path: &Path) -> impl FnOnce(io::Error) -> Error {
    let path = path.to_owned();
    |cause| Error::Write { path, cause }
}
