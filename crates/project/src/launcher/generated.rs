//! Files that the build makes anew, such as a certificate. They carry the real time, whatever a test's clock says.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::SystemTime;

use itertools::Itertools;
use jriffle_engine::Entry;
use jriffle_layout::{is_under_src, output_folders};
use walkdir::WalkDir;

pub struct Generated {
    top: PathBuf,
    began: SystemTime,
    /// The files outside the output folders, by name.
    sources: OnceLock<HashMap<OsString, Vec<PathBuf>>>,
}

impl Generated {
    /// Before the first build.
    pub fn watch(top: PathBuf) -> Self {
        Self {
            top,
            began: SystemTime::now(),
            sources: OnceLock::new(),
        }
    }

    /// Drops the notes that any other file was opened. One that has changed since `launched` is the test's own.
    pub fn keep_in(&self, log: &mut Vec<Entry>, launched: SystemTime) {
        let mut known = HashMap::new();
        log.retain(|it| {
            let holds = |file: &String| self.holds(Path::new(file), launched);
            it.atom.api != Entry::OPENED
                || *known.entry(it.subject.clone()).or_insert_with_key(holds)
        });
    }

    fn holds(&self, file: &Path, launched: SystemTime) -> bool {
        let Ok(changed) = file.metadata().and_then(|file| file.modified()) else {
            return false;
        };
        let is_output = file.starts_with(&self.top) && output_folders(file, &self.top) > 0;
        changed < launched && (is_output || changed >= self.began) && !self.is_copy(file)
    }

    fn is_copy(&self, file: &Path) -> bool {
        let sources = self.sources.get_or_init(|| {
            let is_source = |entry: &walkdir::DirEntry| {
                let is_in_src = entry.path().strip_prefix(&self.top).is_ok_and(is_under_src);
                entry.file_name() != ".git"
                    && (is_in_src || output_folders(entry.path(), &self.top) == 0)
            };
            let entries = WalkDir::new(&self.top).into_iter().filter_entry(is_source);
            let named = entries
                .flatten()
                .map(|it| (it.file_name().into(), it.into_path()));
            named.into_group_map()
        });
        let mut twins = file
            .file_name()
            .and_then(|name| sources.get(name))
            .into_iter()
            .flatten();
        let is_old = |twin: &Path| {
            twin.metadata()
                .and_then(|it| it.modified())
                .is_ok_and(|time| time < self.began)
        };
        twins.any(|twin| {
            is_old(twin) && (twin == file || fs::read(twin).ok() == fs::read(file).ok())
        })
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_copy_of_a_committed_file_is_not_generated() {
        let top = tempfile::tempdir().unwrap();
        let write = |file: &str, text: &str| {
            let path = top.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, text).unwrap();
            path
        };
        let committed = write("src/test/resources/old.p12", "old");
        write("src/test/resources/built.txt", "${time}");
        let copied = write("target/test-classes/old.p12", "old");
        let filtered = write("target/test-classes/built.txt", "12:00");
        let made = write("target/new.p12", "new");
        let later = SystemTime::now() + Duration::from_secs(60);
        let generated = Generated {
            began: later,
            ..Generated::watch(top.path().into())
        };
        let files = [&committed, &copied, &filtered, &made];
        assert_eq!(
            files.map(|file| generated.holds(file, later)),
            [false, false, true, true]
        );
        assert!(!generated.holds(&made, SystemTime::UNIX_EPOCH));
    }
}
