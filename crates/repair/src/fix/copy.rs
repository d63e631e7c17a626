//! A copy of the repository, in which patches are tried.

mod copier;
mod git;
mod mirror;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;

use crate::FileChange;
use jriffle_jvm::scratch::Scratch;
use jriffle_layout::{name_in, repository_of};
use jriffle_model::{Finding, Source};
use jriffle_project::Project;
use jriffle_project::command::resolved;

use super::apply::{open_in_place, overwrite};
use super::files::{Files, canonical};
use crate::Error;
use copier::{Copier, cannot_write};
use mirror::Mirror;

pub struct Copy {
    /// The project, as it is in the copy.
    pub project: Project,
    /// A file for the probes to write to.
    pub probe_log: PathBuf,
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
            probe_log: scratch.path().join("probes"),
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

    /// Makes `changes` the only difference from the project. The inner error says why not, in words that follow "it".
    pub fn set(&mut self, changes: &[FileChange]) -> Result<Result<(), String>, Error> {
        let mut wanted = self.patched.clone();
        let mut patched = BTreeMap::new();
        for change in changes {
            let (file, before, after) = (&change.file, &change.before, &change.after);
            let place = canonical(&self.mirror.place_of(&self.repository.join(file)));
            let Some(path) = place.ok().filter(|it| it.starts_with(&self.mirror.base)) else {
                return Ok(Err(format!("changes {file}, which is outside this build")));
            };
            if patched.insert(path.clone(), before.clone()).is_some() && wanted[&path] != *after {
                return Ok(Err(format!("changes {file} under two names")));
            }
            wanted.insert(path, after.clone());
        }
        for (path, contents) in wanted {
            let contents = self.mirror.moved(&contents);
            // Writing the same bytes would make the build compile them again.
            if !fs::read(&path).is_ok_and(|present| present == contents) {
                open_in_place(&path)
                    .and_then(|file| overwrite(&file, &contents))
                    .map_err(cannot_write(&path))?;
            }
        }
        self.patched = patched;
        Ok(Ok(()))
    }

    /// `text` came from the copy. Gives it the paths of the project.
    pub fn in_users_terms(&self, text: &str) -> String {
        let folder = self.project.folder.display().to_string() + std::path::MAIN_SEPARATOR_STR;
        text.replace(&folder, "")
            .replace(&self.mirror.base.display().to_string(), "")
    }

    /// `finding` was made in the copy, with `changes`. Gives it the files and lines of the project.
    pub fn trace_back(&self, mut finding: Finding, changes: &[FileChange]) -> Finding {
        let causes = finding.debug.iter_mut().flat_map(|it| &mut it.causes);
        let sources = causes.flat_map(|it| [&mut it.source, &mut it.subject_source]);
        for source in sources.chain([&mut finding.source]) {
            *source = source.take().and_then(|it| self.original_of(it, changes));
        }
        // Their frames have the copy's lines.
        finding.failure.trace.clear();
        finding.failure.place.clear();
        finding
    }

    fn original_of(&self, source: Source, changes: &[FileChange]) -> Option<Source> {
        let copied = repository_of(&self.project.folder).join(&source.file);
        let file = name_in(&self.repository, &self.mirror.original_of(&copied)?)?;
        let line = match changes.iter().find(|it| it.file == file) {
            Some(change) => change.original_line(source.line)?,
            None => source.line,
        };
        Some(Source {
            file,
            line,
            ..source
        })
    }
}

#[cfg(all(test, unix))]
mod tests;
