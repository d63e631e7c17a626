//! The XML files of a run, in a folder or in zip archives. An archive is only ever read into memory.

use std::fs::File;
use std::io::{BufReader, Cursor, ErrorKind, Read, Seek};
use std::path::Path;
use std::time::UNIX_EPOCH;

use chrono::NaiveDate;
use walkdir::{DirEntry, WalkDir};
use zip::ZipArchive;

use crate::Unread;

const MOST_FILE_BYTES: u64 = 256 << 20;
/// Of all that one archive on disk unpacks to.
const MOST_UNPACKED_BYTES: u64 = 8 << 30;
/// CI services put an uploaded archive into one of their own.
const MOST_ARCHIVES_DEEP: usize = 3;

pub struct XmlFile<'a> {
    /// An archive's path is followed by `!/` and the entry's.
    pub name: &'a str,
    /// In milliseconds since 1970.
    pub written: i64,
    pub bytes: &'a [u8],
}

type Visit<'v> = &'v mut dyn FnMut(Result<XmlFile, Unread>);

fn ends_in(name: &str, extension: &str) -> bool {
    Path::new(name)
        .extension()
        .is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

/// Visits those that were written at `since` or later.
pub fn each(path: &Path, since: i64, visit: Visit) {
    // A project's folder holds jriffle's own results, which are no part of the run.
    let is_hidden =
        |it: &DirEntry| it.depth() > 0 && it.file_name().as_encoded_bytes().starts_with(b".");
    let (entries, mut bytes) = (
        WalkDir::new(path).sort_by_file_name().into_iter(),
        Vec::new(),
    );
    for entry in entries.filter_entry(|it| !is_hidden(it)) {
        let entry = match entry {
            Ok(entry) => entry,
            Err(cause) => {
                let problem = match cause.io_error() {
                    Some(io) if io.kind() == ErrorKind::NotFound => {
                        "there is no such file or folder".to_owned()
                    }
                    Some(io) => io.to_string(),
                    None => cause.to_string(),
                };
                visit(Err(Unread::new(
                    cause.path().unwrap_or(path).display(),
                    problem,
                )));
                continue;
            }
        };
        let name = entry.path().to_string_lossy();
        let is_wanted = entry.depth() == 0 || ends_in(&name, "xml") || ends_in(&name, "zip");
        // Opening a pipe or a device could wait for ever.
        let is_file =
            entry.file_type().is_file() || (entry.path_is_symlink() && entry.path().is_file());
        if is_wanted
            && is_file
            && let Err(problem) = on_disk(entry.path(), since, &mut bytes, visit)
        {
            visit(Err(Unread::new(name, problem)));
        }
    }
}

fn on_disk(path: &Path, since: i64, bytes: &mut Vec<u8>, visit: Visit) -> Result<(), String> {
    let name = &path.to_string_lossy();
    let file = File::open(path).map_err(|it| it.to_string())?;
    let metadata = file.metadata().map_err(|it| it.to_string())?;
    let written = metadata
        .modified()
        .ok()
        .and_then(|it| it.duration_since(UNIX_EPOCH).ok());
    let written = written.unwrap_or_default().as_millis() as i64;
    if written < since {
        return Ok(());
    }
    if ends_in(name, "zip") {
        return in_archive(
            name,
            BufReader::new(file),
            (1, &mut { MOST_UNPACKED_BYTES }),
            visit,
        );
    }
    fill(bytes, file, metadata.len())?;
    visit(Ok(XmlFile {
        name,
        written,
        bytes,
    }));
    Ok(())
}

/// An archive may lie about `size`.
fn fill(bytes: &mut Vec<u8>, from: impl Read, size: u64) -> Result<(), String> {
    bytes.clear();
    if size <= MOST_FILE_BYTES {
        bytes.reserve(size as usize + 1);
        let read = from.take(MOST_FILE_BYTES + 1).read_to_end(bytes);
        read.map_err(|it| it.to_string())?;
    }
    match size.max(bytes.len() as u64) > MOST_FILE_BYTES {
        true => Err(format!("it is larger than {} MiB", MOST_FILE_BYTES >> 20)),
        false => Ok(()),
    }
}

/// `left` is how many bytes may still be unpacked.
fn in_archive(
    name: &str,
    from: impl Read + Seek,
    (depth, left): (usize, &mut u64),
    visit: Visit,
) -> Result<(), String> {
    if depth > MOST_ARCHIVES_DEEP {
        return Err(format!(
            "it lies in more than {MOST_ARCHIVES_DEEP} archives"
        ));
    }
    let mut archive =
        ZipArchive::new(from).map_err(|it| format!("it is no readable zip archive: {it}"))?;
    // A Mac adds a file with each file's attributes, under the same ending.
    let is_wanted =
        |it: &&str| (ends_in(it, "xml") || ends_in(it, "zip")) && !it.starts_with("__MACOSX/");
    let mut entries = Vec::from_iter(archive.file_names().filter(is_wanted).map(str::to_owned));
    entries.sort();
    let mut bytes = Vec::new();
    for entry in entries {
        let name = &format!("{name}!/{entry}");
        let read = archive
            .by_name(&entry)
            .map_err(|it| it.to_string())
            .and_then(|file| {
                let (written, size) = (file.last_modified().and_then(millis_of), file.size());
                fill(&mut bytes, file, size).map(|()| written.unwrap_or(0))
            });
        *left = (left.checked_sub(bytes.len() as u64)).ok_or(format!(
            "it unpacks to more than {} GiB",
            MOST_UNPACKED_BYTES >> 30
        ))?;
        let visited = read.and_then(|written| match ends_in(&entry, "zip") {
            true => in_archive(name, Cursor::new(&bytes), (depth + 1, left), visit),
            false => {
                visit(Ok(XmlFile {
                    name,
                    written,
                    bytes: &bytes,
                }));
                Ok(())
            }
        });
        if let Err(problem) = visited {
            visit(Err(Unread::new(name, problem)));
        }
    }
    Ok(())
}

fn millis_of(time: zip::DateTime) -> Option<i64> {
    let day = NaiveDate::from_ymd_opt(time.year().into(), time.month().into(), time.day().into())?;
    let time = day.and_hms_opt(
        time.hour().into(),
        time.minute().into(),
        time.second().into(),
    )?;
    Some(time.and_utc().timestamp_millis())
}
