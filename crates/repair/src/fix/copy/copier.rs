//! Fills the copy, so that nothing in it leads back to a file of the user's.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use jriffle_layout::is_under_src;

use super::git::copy_repository;
use super::mirror::Mirror;
use crate::Error;
use crate::fix::files::{Files, is_made_by_tools, is_script};

/// A larger file is data, and is not searched for paths.
const MAX_TEXT_BYTES: u64 = 4 << 20;
/// Build tools find these by themselves.
const OF_BUILD_TOOLS: [&str; 3] = [".mvn", "gradle", "buildSrc"];

pub struct Copier<'a> {
    files: &'a Files,
    mirror: &'a Mirror,
    /// Never copied.
    own_folders: [&'a Path; 2],
    /// The ignored folders that are not in the copy.
    left_out: Vec<PathBuf>,
    /// The targets of links.
    linked: Vec<PathBuf>,
    /// The place of each file that has several names.
    inodes: HashMap<(u64, u64), PathBuf>,
}

pub fn cannot_write(path: &Path) -> impl FnOnce(io::Error) -> Error {
    |cause| jriffle_jvm::Error::writing(path)(cause).into()
}

impl<'a> Copier<'a> {
    /// Gives the ignored folders that it left out, which are those that no source or script names.
    pub fn copy(
        files: &'a Files,
        mirror: &'a Mirror,
        logs: &'a Path,
    ) -> Result<Vec<PathBuf>, Error> {
        let mut copier = Self::new(files, mirror, logs);
        copier.entry(&files.top)?;
        let named = copier.named_folders();
        let (needed, others): (Vec<_>, Vec<_>) = std::mem::take(&mut copier.left_out)
            .into_iter()
            .partition(|it| named.contains(&*it.file_name().unwrap_or_default().to_string_lossy()));
        copier.whole(needed)?;
        Ok(others)
    }

    /// Adds `folders`, with all that is in them.
    pub fn add(
        files: &'a Files,
        mirror: &'a Mirror,
        logs: &'a Path,
        folders: Vec<PathBuf>,
    ) -> Result<(), Error> {
        Self::new(files, mirror, logs).whole(folders)
    }

    fn new(files: &'a Files, mirror: &'a Mirror, logs: &'a Path) -> Self {
        Self {
            files,
            mirror,
            own_folders: [logs, mirror.base.parent().unwrap_or(&mirror.base)],
            left_out: Vec::new(),
            linked: Vec::new(),
            inodes: HashMap::new(),
        }
    }

    fn whole(&mut self, folders: Vec<PathBuf>) -> Result<(), Error> {
        self.linked.extend(folders);
        while let Some(target) = self.linked.pop() {
            let is_around = self.files.top.starts_with(&target);
            let mut below_top = target
                .ancestors()
                .take_while(|it| !self.files.top.starts_with(it));
            if !is_around && !below_top.any(is_made_by_tools) {
                self.entry(&target)?;
            }
        }
        Ok(())
    }

    fn entry(&mut self, path: &Path) -> Result<(), Error> {
        let (files, to) = (self.files, self.mirror.place_of(path));
        let is_ignored = !files.unignored.contains(path);
        // The build runs as the same user, so it cannot need an ignored file that we cannot read.
        let unreadable = |source: io::Error| match is_ignored {
            true => Ok(()),
            false => Err(Error::Read {
                file: path.display().to_string(),
                source,
            }),
        };
        let facts = match fs::symlink_metadata(path) {
            Ok(facts) => facts,
            Err(cause) => return unreadable(cause),
        };
        let folder = to.parent().unwrap_or(&to);
        fs::create_dir_all(folder).map_err(cannot_write(folder))?;
        if !facts.is_dir() && to.symlink_metadata().is_ok() {
            Ok(())
        } else if path.ends_with(".git") {
            copy_repository(path, &to).map_err(cannot_write(&to))
        } else if facts.is_symlink() {
            self.link(path, &to).map_err(cannot_write(&to))
        } else if facts.is_dir() {
            let names = fs::read_dir(path).and_then(|all| all.map(|it| Ok(it?.path())).collect());
            let children: Vec<PathBuf> = match names {
                Ok(children) => children,
                Err(cause) => return unreadable(cause),
            };
            fs::create_dir_all(&to).map_err(cannot_write(&to))?;
            for child in children {
                if is_made_by_tools(&child) || self.own_folders.contains(&&*child) {
                    continue;
                }
                match !is_ignored && self.may_be_needless(&child) {
                    true => self.left_out.push(child),
                    false => self.entry(&child)?,
                }
            }
            Ok(())
        } else if facts.is_file() {
            match fs::File::open(path) {
                Ok(_) => self.file(path, &facts, &to).map_err(cannot_write(&to)),
                Err(cause) => unreadable(cause),
            }
        } else {
            Ok(())
        }
    }

    /// Ignored files are always copied: one may change what a test does without making it fail.
    fn may_be_needless(&self, path: &Path) -> bool {
        path.is_dir()
            && !self.files.unignored.contains(path)
            && !is_under_src(path.strip_prefix(&self.files.top).unwrap_or(path))
            && !OF_BUILD_TOOLS
                .iter()
                .chain(&[".git"])
                .any(|name| path.ends_with(name))
    }

    /// The names of left-out folders that stand in a source or a script as a part of a path would.
    fn named_folders(&self) -> HashSet<String> {
        let names = self
            .left_out
            .iter()
            .filter_map(|it| it.file_name()?.to_str());
        let names = HashSet::<_>::from_iter(names);
        let scripts = self
            .files
            .unignored
            .iter()
            .filter(|it| !names.is_empty() && is_script(it) && it.is_file());
        let mut named = HashSet::new();
        for bytes in scripts.flat_map(fs::read) {
            let text = String::from_utf8_lossy(&bytes);
            let parts = text
                .split(['"', '\'', '/', '\\', '<', '>', '=', ':', ',', '\n'])
                .map(str::trim);
            named.extend(parts.filter(|it| names.contains(it)).map(str::to_owned));
        }
        named
    }

    fn file(&mut self, path: &Path, facts: &fs::Metadata, to: &Path) -> io::Result<()> {
        // A patch to one name reaches the others in the project, so it must in the copy.
        if let Some(inode) = shared_inode(facts) {
            let first = self.inodes.entry(inode).or_insert(to.into());
            if first != to {
                return fs::hard_link(first, to);
            }
        }
        if facts.len() > MAX_TEXT_BYTES {
            return fs::copy(path, to).map(drop);
        }
        let bytes = fs::read(path)?;
        match bytes.contains(&0) {
            true => fs::write(to, bytes)?,
            false => fs::write(to, self.mirror.moved(&bytes))?,
        }
        fs::set_permissions(to, facts.permissions())
    }

    #[cfg(unix)]
    fn link(&mut self, path: &Path, to: &Path) -> io::Result<()> {
        let written = path.with_file_name("").join(fs::read_link(path)?);
        let target = dunce::canonicalize(path).unwrap_or(written);
        // Such as /dev/null.
        if target.exists() && !target.is_file() && !target.is_dir() {
            return jriffle_jvm::scratch::link(&target, to);
        }
        let place = self.mirror.place_of(&target);
        let relative = pathdiff::diff_paths(&place, to.with_file_name(""));
        let relative = relative.filter(|it| !it.as_os_str().is_empty());
        self.linked.push(target);
        jriffle_jvm::scratch::link(&relative.unwrap_or(place), to)
    }

    /// Windows lets few users make links.
    #[cfg(not(unix))]
    fn link(&mut self, path: &Path, to: &Path) -> io::Result<()> {
        for entry in walkdir::WalkDir::new(path)
            .follow_links(true)
            .into_iter()
            .flatten()
        {
            let inside = entry.path().strip_prefix(path).map_err(io::Error::other)?;
            let place = PathBuf::from_iter(to.iter().chain(inside));
            match entry.file_type().is_dir() {
                true => fs::create_dir_all(place)?,
                false => drop(fs::copy(entry.path(), place)?),
            }
        }
        Ok(())
    }
}

#[cfg(unix)]
fn shared_inode(facts: &fs::Metadata) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    (facts.nlink() > 1).then(|| (facts.dev(), facts.ino()))
}

#[cfg(not(unix))]
fn shared_inode(_: &fs::Metadata) -> Option<(u64, u64)> {
    None
}
