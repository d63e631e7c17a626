//! Everything that the instrumenter writes.

use crate::modules::Modules;
use crate::{BUILD_ID, Error};
use jriffle_classlib::{Library, Release, library_files, write_jar};
use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// The entry that marks a boot jar, and says what made it.
pub const MARKER: &str = "META-INF/jriffle.properties";

fn unwritable(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::Unwritable {
        path: path.to_owned(),
        cause,
    }
}

/// Refuses an output whose replacement would do harm.
pub fn check_destination(input: &Path, out: &Path) -> Result<(), Error> {
    let Ok(existing) = fs::metadata(out) else {
        return Ok(());
    };
    if !existing.is_file() {
        let what = if existing.is_dir() {
            "it is a folder"
        } else {
            "it is not a regular file"
        };
        return Err(unwritable(out)(io::Error::other(what)));
    }
    let is_out = |file: &_| same_file::is_same_file(file, out).unwrap_or(false);
    if let Some(input) = library_files(input)
        .into_iter()
        .find(|file| is_out(file.as_path()))
    {
        return Err(Error::OutputIsInput {
            out: out.to_owned(),
            input,
        });
    }
    let is_stock = |library: Library| {
        library.release().is_ok() && matches!(library.has_entry(MARKER), Ok(false))
    };
    if Library::open(out).is_ok_and(is_stock) {
        return Err(Error::OutputIsLibrary {
            out: out.to_owned(),
        });
    }
    // A rename would replace it regardless.
    if existing.permissions().readonly() {
        return Err(unwritable(out)(io::Error::new(
            io::ErrorKind::PermissionDenied,
            "it is read-only",
        )));
    }
    Ok(())
}

/// A patch, as internal class names and their bytes.
pub type Patch<'a> = Vec<(&'a str, &'a [u8])>;

/// Writes `MODULE.jar` in `folder` for each module, and returns the jars by module.
pub fn write_module_jars(
    folder: &Path,
    release: &Release,
    patches: BTreeMap<&str, Patch>,
) -> Result<BTreeMap<String, PathBuf>, Error> {
    fs::create_dir_all(folder).map_err(unwritable(folder))?;
    let mut jars = BTreeMap::new();
    for (module, classes) in patches {
        let jar = folder.join(format!("{module}.jar"));
        write_patch(&jar, release, classes)?;
        jars.insert(module.to_owned(), jar);
    }
    Ok(jars)
}

pub fn write_patch(out: &Path, release: &Release, classes: Patch) -> Result<(), Error> {
    let marker = format!(
        "build={BUILD_ID}\njava.runtime.version={}\n",
        release.runtime_version
    );
    let mut entries: BTreeMap<_, _> = classes
        .into_iter()
        .map(|(name, bytes)| (format!("{name}.class"), bytes))
        .collect();
    entries.insert(MARKER.to_owned(), marker.as_bytes());
    replace_jar(out, &entries)
}

/// Writes a jar in one step, with its entries in the order of their names.
pub fn replace_jar(out: &Path, entries: &BTreeMap<String, &[u8]>) -> Result<(), Error> {
    write_jar(entries.iter().map(|(name, &bytes)| (name.as_str(), bytes)))
        .and_then(|jar| replace(out, &jar))
        .map_err(unwritable(out))
}

/// Replaces `path` in one step, so that no JVM ever sees half a jar.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    // Opened here rather than by tempfile, so that the umask decides who can read the jar.
    let mut file = tempfile::Builder::new()
        .prefix(".jriffle-")
        .make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(bytes)?;
    file.as_file().sync_data()?;
    file.persist(path)?;
    Ok(())
}

/// Writes each changed class to `before/` and `after/` in `folder`, for `javap` and `diff`.
pub fn dump(
    folder: &Path,
    modules: &Modules,
    changed: &BTreeMap<String, Vec<u8>>,
) -> Result<(), Error> {
    for (name, after) in changed {
        let library = modules.holder(name)?.unwrap_or(&modules.base);
        let before = library.class_bytes(name)?.unwrap_or_default();
        for (side, bytes) in [("before", &before), ("after", after)] {
            let path = folder.join(side).join(format!("{name}.class"));
            fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| fs::write(&path, bytes))
                .map_err(unwritable(&path))?;
        }
    }
    Ok(())
}
