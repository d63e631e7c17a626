//! A copy of the build, in which patches are tried.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use jriffle_model::{Finding, Source};
use jriffle_repair::FileChange;
use regex_lite::{Captures, Regex};
use walkdir::WalkDir;

use crate::build::Build;
use crate::command::resolved;
use crate::sources::{is_build_output, repository_of};
use crate::{Error, Project, Scratch};

pub struct Copy {
    /// The project, as it is in the copy.
    pub project: Project,
    repository: PathBuf,
    original: PathBuf,
    root: PathBuf,
    /// The files that are patched now, with their first contents.
    patched: BTreeMap<PathBuf, Vec<u8>>,
    _scratch: Scratch,
}

fn cannot_write(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::Write {
        path: path.into(),
        cause,
    }
}

fn canonical(path: &Path) -> Result<PathBuf, Error> {
    dunce::canonicalize(path).map_err(|cause| Error::Read {
        path: path.into(),
        cause,
    })
}

impl Copy {
    pub fn of(project: &Project) -> Result<Self, Error> {
        let command = resolved(&project.command, &project.folder)?;
        let original = Build::of(project, &command)?.root();
        let scratch = Scratch::new()?;
        // Gradle names a project after its folder.
        let root =
            canonical(scratch.path())?.join(original.file_name().unwrap_or("project".as_ref()));
        let is_wanted = |entry: &walkdir::DirEntry| {
            entry.depth() == 0
                || !(is_build_output(entry)
                    || entry.file_name() == ".gradle"
                    || entry.path() == scratch.path())
        };
        for entry in WalkDir::new(&original).into_iter().filter_entry(is_wanted) {
            let entry = entry.map_err(|cause| Error::Read {
                path: cause.path().unwrap_or(&original).into(),
                cause: cause.into(),
            })?;
            let to = root.join(
                entry
                    .path()
                    .strip_prefix(&original)
                    .expect("the walk stays inside"),
            );
            copy_entry(&entry, &to).map_err(cannot_write(&to))?;
        }
        let folder = canonical(&project.folder)?;
        let logs = project.logs.join("fix");
        fs::create_dir_all(&logs).map_err(cannot_write(&logs))?;
        Ok(Self {
            project: Project {
                folder: root.join(folder.strip_prefix(&original).unwrap_or(Path::new(""))),
                command: moved(&command, &original, &root),
                logs,
                ..project.clone()
            },
            repository: repository_of(&folder).into(),
            original,
            root,
            patched: BTreeMap::new(),
            _scratch: scratch,
        })
    }

    /// Makes `changes` the only difference from the project. Gives the file that the copy does not hold, if there is one.
    pub fn set(&mut self, changes: &[FileChange]) -> Result<Option<String>, Error> {
        let mut wanted = self.patched.clone();
        let mut patched = BTreeMap::new();
        for change in changes {
            let source = self.repository.join(&change.file);
            let path = source
                .strip_prefix(&self.original)
                .ok()
                .and_then(|inside| canonical(&self.root.join(inside)).ok());
            // A link may lead back into the user's own files.
            let Some(path) = path.filter(|path| path.starts_with(&self.root)) else {
                return Ok(Some(change.file.clone()));
            };
            patched.insert(path.clone(), change.before.clone());
            wanted.insert(path, change.after.clone());
        }
        for (path, contents) in wanted {
            // Writing the same bytes would make the build compile them again.
            if !fs::read(&path).is_ok_and(|present| present == contents) {
                fs::remove_file(&path)
                    .and_then(|()| fs::write(&path, contents))
                    .map_err(cannot_write(&path))?;
            }
        }
        self.patched = patched;
        Ok(None)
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
        let original = self.original.join(copied.strip_prefix(&self.root).ok()?);
        let file = original.strip_prefix(&self.repository).ok()?;
        let file = file.to_string_lossy().replace('\\', "/");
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

fn copy_entry(entry: &walkdir::DirEntry, to: &Path) -> io::Result<()> {
    #[cfg(unix)]
    if entry.path_is_symlink() {
        return std::os::unix::fs::symlink(fs::read_link(entry.path())?, to);
    }
    if entry.path().is_dir() {
        fs::create_dir_all(to)
    } else if entry.path().is_file() {
        fs::copy(entry.path(), to).map(drop)
    } else {
        Ok(())
    }
}

/// `command`, with each path under `from` put under `to`.
fn moved(command: &[OsString], from: &Path, to: &Path) -> Vec<OsString> {
    let pattern = format!(
        r"{}([/\\:;,]|$)",
        regex_lite::escape(&from.to_string_lossy())
    );
    let pattern = Regex::new(&pattern).expect("it is escaped");
    let each = |word: &OsString| match word.to_str() {
        Some(text) => pattern
            .replace_all(text, |found: &Captures| {
                format!("{}{}", to.display(), &found[1])
            })
            .into_owned()
            .into(),
        None => word.clone(),
    };
    command.iter().map(each).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_paths_inside_the_build_move() {
        let command = [
            "/a/app/mvnw",
            "-f",
            "/a/app",
            "-Dlib=/a/app-lib/x.jar:/a/app/y.jar",
        ];
        assert_eq!(
            moved(
                &command.map(OsString::from),
                Path::new("/a/app"),
                Path::new("/t/$1")
            ),
            [
                "/t/$1/mvnw",
                "-f",
                "/t/$1",
                "-Dlib=/a/app-lib/x.jar:/t/$1/y.jar"
            ]
        );
    }
}
