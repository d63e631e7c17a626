//! Every class in some folders, jars and jars within jars, read on all cores.

use std::fs;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use walkdir::WalkDir;
use zip::ZipArchive;

use crate::{ClassFile, Error, MAX_CLASS_SIZE, Malformed};

const ARCHIVES: [&str; 5] = [".jar", ".war", ".ear", ".jmod", ".zip"];
/// An ear holds a war, which holds a jar.
const MAX_NESTING: usize = 4;
const MAX_NESTED_JAR_SIZE: u64 = 1 << 30;

/// A class, or something that should have held classes and cannot be read.
#[derive(Debug)]
pub struct Visited<T> {
    /// A file, with `!/` before each entry within it.
    pub origin: String,
    pub result: Result<T, String>,
}

type Visit<'a, T> = &'a (dyn Fn(&ClassFile) -> Result<T, Malformed> + Sync);

/// The results are in a fixed order. Only a path that is missing, or a named file that is no class or jar, is an error.
pub fn visit_classes<T: Send>(
    paths: &[PathBuf],
    visit: Visit<T>,
) -> Result<Vec<Visited<T>>, Error> {
    let mut visited = Vec::new();
    let mut files = Vec::new();
    for path in paths {
        let metadata = fs::metadata(path).map_err(|cause| Error::Unreadable {
            path: path.clone(),
            cause,
        })?;
        if !metadata.is_dir() {
            files.push((path.clone(), true));
            continue;
        }
        for entry in WalkDir::new(path).follow_links(true).sort_by_file_name() {
            match entry {
                Ok(entry)
                    if entry.file_type().is_file()
                        && holds_classes(&entry.file_name().to_string_lossy()) =>
                {
                    files.push((entry.into_path(), false))
                }
                Ok(_) => {}
                Err(cause) => visited.push(failed(
                    cause.path().unwrap_or(path).display().to_string(),
                    cause,
                )),
            }
        }
    }
    let by_file: Vec<_> = files
        .par_iter()
        .map(|(path, is_named)| visit_file(path, *is_named, visit))
        .collect();
    for file in by_file {
        visited.extend(file?);
    }
    Ok(visited)
}

fn holds_classes(name: &str) -> bool {
    // macOS keeps a file's metadata beside it, under `._` and its name.
    let is_metadata = name
        .rsplit('/')
        .next()
        .is_some_and(|name| name.starts_with("._"));
    !is_metadata
        && (is_class(name)
            || ARCHIVES
                .iter()
                .any(|ending| name.to_ascii_lowercase().ends_with(ending)))
}

fn is_class(name: &str) -> bool {
    name.ends_with(".class")
}

fn failed<T>(origin: String, cause: impl ToString) -> Visited<T> {
    Visited {
        origin,
        result: Err(cause.to_string()),
    }
}

fn visit_file<T: Send>(
    path: &Path,
    is_named: bool,
    visit: Visit<T>,
) -> Result<Vec<Visited<T>>, Error> {
    let origin = path.display().to_string();
    let visited = match fs::read(path) {
        Ok(bytes) => visit_bytes(origin.clone(), &bytes, 0, visit),
        Err(cause) => vec![failed(origin.clone(), cause)],
    };
    match &visited[..] {
        [
            Visited {
                origin: whole,
                result: Err(reason),
            },
        ] if is_named && *whole == origin => Err(Error::NoClasses {
            path: path.into(),
            reason: reason.clone(),
        }),
        _ => Ok(visited),
    }
}

fn visit_bytes<T: Send>(
    origin: String,
    bytes: &[u8],
    depth: usize,
    visit: Visit<T>,
) -> Vec<Visited<T>> {
    if is_class(&origin) {
        let result = ClassFile::parse(bytes).and_then(|class| visit(&class));
        return vec![Visited {
            origin,
            result: result.map_err(|cause| cause.to_string()),
        }];
    }
    if depth >= MAX_NESTING {
        return vec![failed(
            origin,
            format!("archives are nested more than {MAX_NESTING} deep"),
        )];
    }
    let archive = match ZipArchive::new(Cursor::new(bytes)) {
        Ok(archive) => archive,
        Err(cause) => return vec![failed(origin, cause)],
    };
    let names =
        (0..archive.len()).filter_map(|index| Some((index, archive.name_for_index(index)?)));
    let entries: Vec<_> = names.filter(|(_, name)| holds_classes(name)).collect();
    let visit_entry = |archive: &mut ZipArchive<_>, &(index, name): &(usize, &str)| {
        let origin = format!("{origin}!/{name}");
        let limit = if is_class(name) {
            MAX_CLASS_SIZE as u64
        } else {
            MAX_NESTED_JAR_SIZE
        };
        let mut bytes = Vec::new();
        match archive
            .by_index(index)
            .and_then(|entry| Ok(entry.take(limit + 1).read_to_end(&mut bytes)?))
        {
            Ok(size) if size as u64 > limit => vec![failed(
                origin,
                format!("it is larger than {} MiB", limit >> 20),
            )],
            Ok(_) => visit_bytes(origin, &bytes, depth + 1, visit),
            Err(cause) => vec![failed(origin, cause)],
        }
    };
    entries
        .par_iter()
        .map_init(|| archive.clone(), visit_entry)
        .flatten_iter()
        .collect()
}
