//! Writes proved patches into the project: all of them, or none.
//!
//! Each file is written in place, since a new file could not have its owner, its links and all its attributes.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use jriffle_layout::repository_of;
use jriffle_model::FixedFile;

use super::files::{canonical_or_new, digest};
use crate::Error;

struct Rewrite {
    path: PathBuf,
    file: File,
    permissions: fs::Permissions,
    present: Vec<u8>,
    wanted: Vec<u8>,
}

/// `stored` is the folder that has each file under its digest, with and without its patch.
/// It completes the work of a call that was killed.
pub fn apply<'a>(
    project: &Path,
    stored: &Path,
    files: impl IntoIterator<Item = &'a FixedFile>,
) -> Result<(), Error> {
    let read = |path: &Path| fs::read(path).map_err(jriffle_jvm::Error::reading(path));
    let mut planned = Vec::new();
    for file in files {
        let path = canonical_or_new(&repository_of(project).join(&file.file))?;
        let is_new = file.before == digest(&[]) && !path.exists();
        let present = if is_new { Vec::new() } else { read(&path)? };
        let wanted = read(&stored.join(&file.after))?;
        if digest(&wanted) != file.after {
            return Err(Error::ChangedSinceProof(stored.join(&file.after)));
        }
        let is_begun = || {
            read(&stored.join(&file.before))
                .is_ok_and(|before| is_between(&before, &present, &wanted))
        };
        if !(digest(&present) == file.before || present == wanted || is_begun()) {
            return Err(Error::ChangedSinceProof(path));
        }
        if present != wanted {
            planned.push((path, present, wanted));
        }
    }
    // Ctrl-C must not come between two files.
    jriffle_process::catch_interrupts();
    let created = Vec::from_iter(
        planned
            .iter()
            .map(|it| it.0.clone())
            .filter(|it| !it.exists()),
    );
    let open = |(path, present, wanted): (PathBuf, _, _)| {
        let file = if path.exists() {
            open_in_place(&path)
        } else {
            File::create_new(&path)
        };
        let opened = file.and_then(|it| Ok((it.metadata()?.permissions(), it)));
        let (permissions, file) = opened.map_err(jriffle_jvm::Error::writing(&path))?;
        Ok(Rewrite {
            path,
            file,
            permissions,
            present,
            wanted,
        })
    };
    let rewrites = planned
        .into_iter()
        .map(open)
        .collect::<Result<Vec<_>, Error>>();
    let written = rewrites.and_then(|it| write_all_or_none(&it));
    written.inspect_err(|_| created.iter().for_each(|it| drop(fs::remove_file(it))))
}

fn write_all_or_none(rewrites: &[Rewrite]) -> Result<(), Error> {
    for (at, rewrite) in rewrites.iter().enumerate() {
        if let Err(cause) = rewrite.write(&rewrite.wanted) {
            for begun in &rewrites[..=at] {
                // The old contents have just had room there.
                let _ = begun.write(&begun.present);
            }
            return Err(jriffle_jvm::Error::writing(&rewrite.path)(cause).into());
        }
    }
    Ok(())
}

impl Rewrite {
    fn write(&self, contents: &[u8]) -> io::Result<()> {
        overwrite(&self.file, contents)?;
        // A write clears the set-ID bits.
        if self.file.metadata()?.permissions() != self.permissions {
            self.file.set_permissions(self.permissions.clone())?;
        }
        self.file.sync_all()
    }
}

/// The file is never empty in between.
pub fn overwrite(mut file: &File, contents: &[u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(0))?;
    file.write_all(contents)?;
    file.set_len(contents.len() as u64)
}

/// A file that is marked read-only is writable just for as long as it takes to open it.
pub fn open_in_place(path: &Path) -> io::Result<File> {
    let open = || File::options().write(true).open(path);
    open().or_else(|refusal| {
        let permissions = fs::metadata(path)?.permissions();
        if fs::set_permissions(path, writable(&permissions)).is_err() {
            return Err(refusal);
        }
        let file = open();
        fs::set_permissions(path, permissions).and(file)
    })
}

#[cfg(unix)]
fn writable(permissions: &fs::Permissions) -> fs::Permissions {
    use std::os::unix::fs::PermissionsExt;
    fs::Permissions::from_mode(permissions.mode() | 0o200)
}

#[cfg(not(unix))]
#[expect(clippy::permissions_set_readonly_false)]
fn writable(permissions: &fs::Permissions) -> fs::Permissions {
    let mut permissions = permissions.clone();
    permissions.set_readonly(false);
    permissions
}

/// Whether `present` is what [`overwrite`] leaves if it is stopped on the way from `before` to `after`.
fn is_between(before: &[u8], present: &[u8], after: &[u8]) -> bool {
    let written = present
        .iter()
        .zip(after)
        .take_while(|(a, b)| a == b)
        .count();
    present.len() >= before.len()
        && present[written..] == *before.get(written..).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    const NAMES: [&str; 2] = ["A.java", "B.java"];
    const OLD: &str = "class Old {}";
    const NEW: &str = "import a; class New {}";

    struct Patched {
        project: TempDir,
        stored: TempDir,
    }

    impl Patched {
        fn new() -> Self {
            let [project, stored] = [(); 2].map(|()| tempfile::tempdir().unwrap());
            for (name, text) in NAMES.into_iter().zip([OLD, NEW]) {
                fs::write(project.path().join(name), OLD).unwrap();
                fs::write(stored.path().join(digest(text.as_bytes())), text).unwrap();
            }
            Self { project, stored }
        }

        fn path(&self, name: &str) -> PathBuf {
            self.project.path().join(name)
        }

        fn apply(&self) -> Result<(), Error> {
            let files = NAMES.map(|name| FixedFile {
                file: name.to_owned(),
                before: digest(OLD.as_bytes()),
                after: digest(NEW.as_bytes()),
                replacements: Vec::new(),
            });
            apply(self.project.path(), self.stored.path(), &files)
        }

        fn contents(&self) -> [String; 2] {
            NAMES.map(|name| fs::read_to_string(self.path(name)).unwrap())
        }
    }

    #[test]
    fn one_changed_file_keeps_every_file_as_it_is() {
        let patched = Patched::new();
        for edited in ["edited", "", "import a;"] {
            fs::write(patched.path("B.java"), edited).unwrap();
            let refusal = patched.apply().unwrap_err().to_string();
            assert!(refusal.contains("B.java has changed"), "{refusal}");
            assert_eq!(patched.contents(), [OLD, edited]);
        }
    }

    #[test]
    fn the_work_of_a_killed_call_is_completed() {
        for torn in ["impor Old {}".to_owned(), NEW[..15].to_owned()] {
            let patched = Patched::new();
            fs::write(patched.path("A.java"), NEW).unwrap();
            fs::write(patched.path("B.java"), torn).unwrap();
            patched.apply().unwrap();
            assert_eq!(patched.contents(), [NEW, NEW]);
        }
    }

    #[test]
    fn a_failed_write_undoes_the_earlier_ones() {
        let patched = Patched::new();
        let rewrite = |name, file: fn(&Path) -> io::Result<File>| Rewrite {
            file: file(&patched.path(name)).unwrap(),
            permissions: fs::metadata(patched.path(name)).unwrap().permissions(),
            path: patched.path(name),
            present: OLD.into(),
            wanted: NEW.into(),
        };
        let rewrites = [
            rewrite("A.java", open_in_place),
            rewrite("B.java", |it| File::open(it)),
        ];
        assert!(write_all_or_none(&rewrites).is_err());
        assert_eq!(patched.contents(), [OLD, OLD]);
    }

    #[cfg(unix)]
    #[test]
    fn only_the_contents_change() {
        use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
        let patched = Patched::new();
        let (a, b) = (patched.path("A.java"), patched.path("B.java"));
        fs::hard_link(&a, patched.path("twin")).unwrap();
        fs::set_permissions(&a, fs::Permissions::from_mode(0o2454)).unwrap();
        fs::rename(&b, patched.path("target")).unwrap();
        symlink("target", &b).unwrap();
        // The owner and the extended attributes belong to the inode.
        let facts = || {
            let of = |it: fs::Metadata| (it.ino(), it.mode(), it.nlink(), it.uid(), it.gid());
            [&a, &b, &patched.path("target")].map(|it| of(fs::symlink_metadata(it).unwrap()))
        };
        let before = facts();
        patched.apply().unwrap();
        assert_eq!(
            (facts(), patched.contents()),
            (before, [NEW, NEW].map(String::from))
        );
        assert_eq!(fs::read_to_string(patched.path("twin")).unwrap(), NEW);
        assert_eq!(fs::read_dir(&patched.project).unwrap().count(), 4);
    }
}
