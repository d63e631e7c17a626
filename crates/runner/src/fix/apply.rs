//! Writes proved patches into the project: all of them, or none.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use jriffle_model::FixedFile;
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use crate::Error;
use crate::sources::repository_of;

pub fn digest(contents: &[u8]) -> String {
    format!("{:x}", Sha256::digest(contents))
}

/// `stored` is the folder that has each patched file under its digest.
pub fn apply<'a>(
    project: &Path,
    stored: &Path,
    files: impl IntoIterator<Item = &'a FixedFile>,
) -> Result<(), Error> {
    let read = |path: &PathBuf| {
        fs::read(path).map_err(|cause| Error::Read {
            path: path.clone(),
            cause,
        })
    };
    let mut ready = Vec::new();
    for file in files {
        let (path, source) = (
            repository_of(project).join(&file.file),
            stored.join(&file.after),
        );
        let (before, after) = (read(&path)?, read(&source)?);
        for (path, contents, expected) in [
            (&path, &before, &file.before),
            (&source, &after, &file.after),
        ] {
            if digest(contents) != *expected {
                return Err(Error::ChangedSinceProof(path.clone()));
            }
        }
        let beside = |contents: &[u8]| {
            beside(&path, contents).map_err(|cause| Error::Write {
                path: path.clone(),
                cause,
            })
        };
        ready.push((beside(&after)?, beside(&before)?, path));
    }
    let mut done: Vec<(NamedTempFile, PathBuf)> = Vec::new();
    for (patched, original, path) in ready {
        if let Err(failed) = patched.persist(&path) {
            for (original, path) in done {
                // A rename that has just worked in the other direction.
                let _ = original.persist(path);
            }
            return Err(Error::Write {
                path,
                cause: failed.error,
            });
        }
        done.push((original, path));
    }
    Ok(())
}

/// A file that can take the place of `path` in one rename.
fn beside(path: &Path, contents: &[u8]) -> io::Result<NamedTempFile> {
    let mut file = NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    file.write_all(contents)?;
    file.as_file()
        .set_permissions(fs::metadata(path)?.permissions())?;
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_changed_file_keeps_every_file_as_it_is() {
        let (project, stored) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        fs::write(stored.path().join(digest(b"new")), "new").unwrap();
        let files = ["A.java", "B.java"].map(|name| {
            fs::write(project.path().join(name), "old").unwrap();
            FixedFile {
                file: name.to_owned(),
                before: digest(b"old"),
                after: digest(b"new"),
                replacements: Vec::new(),
            }
        });
        let contents = || {
            ["A.java", "B.java"].map(|name| fs::read_to_string(project.path().join(name)).unwrap())
        };
        fs::write(project.path().join("B.java"), "edited").unwrap();
        let refusal = apply(project.path(), stored.path(), &files).unwrap_err();
        assert!(
            refusal.to_string().contains("B.java has changed"),
            "{refusal}"
        );
        assert_eq!(contents(), ["old", "edited"]);

        fs::write(project.path().join("B.java"), "old").unwrap();
        apply(project.path(), stored.path(), &files).unwrap();
        assert_eq!(contents(), ["new", "new"]);
        assert_eq!(fs::read_dir(project.path()).unwrap().count(), 2);
    }
}
