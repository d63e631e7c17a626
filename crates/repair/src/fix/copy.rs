//! A copy of the repository, in which patches are tried.

mod copier;
mod git;
mod mirror;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use crate::FileChange;
use jriffle_jvm::scratch::Scratch;
use jriffle_layout::repository_of;
use jriffle_project::Project;
use jriffle_project::command::resolved;

use super::apply::{open_in_place, overwrite};
use super::complaint::Complaint;
use super::files::{Files, canonical, canonical_or_new};
use crate::Error;
use copier::{Copier, cannot_write};
use mirror::Mirror;

pub struct Copy {
    /// The project, as it is in the copy.
    pub project: Project,
    repository: PathBuf,
    logs: PathBuf,
    mirror: Mirror,
    /// Ignored folders that the build does not seem to need.
    left_out: Vec<PathBuf>,
    /// The files that are patched now, with their first contents.
    patched: BTreeMap<PathBuf, Vec<u8>>,
    _scratch: Scratch,
}

impl Copy {
    pub fn of(project: &Project, files: &Files) -> Result<Self, Error> {
        let scratch = Scratch::new()?;
        let mirror = Mirror {
            base: canonical(scratch.path())?.join("copy"),
            top: files.top.clone(),
        };
        let left_out = Copier::copy(files, &mirror, &project.logs)?;
        let folder = canonical(&project.folder)?;
        let moved = |word: OsString| match word.to_str() {
            Some(text) => String::from_utf8_lossy(&mirror.moved(text.as_bytes()))
                .into_owned()
                .into(),
            None => word,
        };
        let command = resolved(&project.command, &project.folder)?;
        Ok(Self {
            project: Project {
                folder: mirror.place_of(&folder),
                command: command.into_iter().map(moved).collect(),
                logs: project.logs.join("fix"),
                ..project.clone()
            },
            repository: repository_of(&folder).into(),
            logs: project.logs.clone(),
            mirror,
            left_out,
            patched: BTreeMap::new(),
            _scratch: scratch,
        })
    }

    /// Adds the ignored folders. False if it has them all already.
    pub fn complete(&mut self, files: &Files) -> Result<bool, Error> {
        let folders = std::mem::take(&mut self.left_out);
        let has_more = !folders.is_empty();
        Copier::add(files, &self.mirror, &self.logs, folders)?;
        Ok(has_more)
    }

    /// Makes `changes` the only difference from the project.
    pub fn set(&mut self, changes: &[FileChange]) -> Result<Result<(), Complaint>, Error> {
        let mut wanted = self.patched.clone();
        let mut patched = BTreeMap::new();
        for change in changes {
            let (file, before, after) = (&change.file, &change.before, &change.after);
            let complaint = |words| Complaint {
                file: file.clone(),
                ..Complaint::plain(&format!("{file} {words}"))
            };
            let place = canonical_or_new(&self.mirror.place_of(&self.repository.join(file)));
            let Some(path) = place.ok().filter(|it| it.starts_with(&self.mirror.base)) else {
                return Ok(Err(complaint("is outside this build")));
            };
            if patched.insert(path.clone(), before.clone()).is_some() && wanted[&path] != *after {
                return Ok(Err(complaint("is changed under two names")));
            }
            wanted.insert(path, after.clone());
        }
        for (path, contents) in wanted {
            let contents = self.mirror.moved(&contents);
            // A file that a patch has created goes with it. Writing the same bytes would make the build compile them again.
            if contents.is_empty() {
                fs::remove_file(&path).map_err(cannot_write(&path))?;
            } else if !path.exists() {
                fs::write(&path, contents).map_err(cannot_write(&path))?;
            } else if !fs::read(&path).is_ok_and(|present| present == contents) {
                open_in_place(&path)
                    .and_then(|file| overwrite(&file, &contents))
                    .map_err(cannot_write(&path))?;
            }
        }
        self.patched = patched;
        Ok(Ok(()))
    }

    /// A file of the repository as it is in the copy. None if it names a path of the copy, which no patch may.
    pub fn read(&self, file: &str) -> Option<Vec<u8>> {
        let contents = fs::read(self.mirror.place_of(&self.repository.join(file))).ok()?;
        let base = self.mirror.base.as_os_str().as_encoded_bytes();
        memchr::memmem::find(&contents, base)
            .is_none()
            .then_some(contents)
    }

    /// `text` came from the copy. Gives it the paths of the project.
    pub fn in_users_terms(&self, text: &str) -> String {
        let folder = self.project.folder.display().to_string() + std::path::MAIN_SEPARATOR_STR;
        text.replace(&folder, "")
            .replace(&self.mirror.base.display().to_string(), "")
    }

    pub fn place_of(&self, path: &Path) -> PathBuf {
        self.mirror
            .place_of(&canonical(path).unwrap_or_else(|_| path.into()))
    }
}

#[cfg(all(test, unix))]
mod tests;
