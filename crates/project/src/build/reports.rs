//! Keeps the build's own test reports as they were. Our builds would replace a red report, and leave shuffled ones.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use jriffle_layout::output_folders;
use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

use crate::error::Error;

/// The folders that hold nothing but reports.
const FOLDERS: [&str; 4] = [
    "surefire-reports",
    "failsafe-reports",
    "test-results",
    "reports/tests",
];
/// Files that only look like reports may be a test's data.
const NEVER_REPORTS: [&str; 8] = [
    ".git",
    ".gradle",
    "node_modules",
    "src/main",
    "src/test",
    "classes",
    "test-classes",
    "resources",
];
/// Surefire and Ant list the test JVM's properties, and so this one of ours.
const MARK: &str = "\"jriffle.session\"";
const LIST: &str = "list.json";

#[derive(PartialEq, Serialize, Deserialize)]
struct Stamp(SystemTime, u64);

impl Stamp {
    fn of(file: &Path) -> Option<Self> {
        let file = file.metadata().ok()?;
        Some(Self(file.modified().ok()?, file.len()))
    }
}

/// The reports under `top`, with a copy of each in `store`. The copies outlast a jriffle that is killed.
pub struct KeptReports {
    top: PathBuf,
    store: PathBuf,
    /// A copy is named after its place here.
    files: BTreeMap<PathBuf, Stamp>,
}

impl KeptReports {
    /// `inputs` are further files to keep. The caller holds the project's turn.
    pub fn keep(top: &Path, inputs: &[PathBuf], store: PathBuf) -> Result<Self, Error> {
        recover(&store)?;
        let files = under(top).chain(inputs.iter().flat_map(dunce::canonicalize));
        // Such a name cannot stand in the list, and no test class has one.
        let files = files.filter(|file| file.to_str().is_some());
        let files = files
            .filter_map(|file| Stamp::of(&file).map(|stamp| (file, stamp)))
            .collect();
        let kept = Self {
            top: top.into(),
            store,
            files,
        };
        kept.copy_out().map_err(|cause| jriffle_jvm::Error::Cache {
            folder: kept.store.clone(),
            cause,
        })?;
        Ok(kept)
    }

    fn copy_out(&self) -> io::Result<()> {
        if self.files.is_empty() {
            return Ok(());
        }
        fs::create_dir_all(&self.store)?;
        // A report may list passwords among the properties.
        #[cfg(unix)]
        fs::set_permissions(
            &self.store,
            std::os::unix::fs::PermissionsExt::from_mode(0o700),
        )?;
        for (at, file) in self.files.keys().enumerate() {
            match fs::copy(file, self.store.join(at.to_string())) {
                // Nor can the build change it.
                Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => {}
                copied => drop(copied?),
            }
        }
        fs::write(self.store.join(LIST), serde_json::to_vec(&self.files)?)
    }

    /// The reports that have been written since.
    pub fn written(&self) -> impl Iterator<Item = PathBuf> {
        under(&self.top).filter(|file| self.files.get(file) != Stamp::of(file).as_ref())
    }

    pub fn put_back(self) -> Result<(), Error> {
        let new = Vec::from_iter(self.written().filter(|file| !self.files.contains_key(file)));
        // Elsewhere, it may be a file that the user has just put there. A first file of coverage is the stock run's, and stays.
        let is_ours = |file: &&PathBuf| {
            is_in_folder(file, &self.top) || is_marked(file) || is_statistics(file)
        };
        for file in new.iter().filter(is_ours) {
            let _ = fs::remove_file(file);
            let emptied = file
                .ancestors()
                .skip(1)
                .take_while(|above| is_in_folder(above, &self.top));
            emptied.for_each(|folder| drop(fs::remove_dir(folder)));
        }
        copy_back(&self.store, &self.files, |_| true)
    }
}

/// Puts back the reports that the build of a killed jriffle has replaced. Those of any later build stay.
pub fn recover(store: &Path) -> Result<(), Error> {
    let listed = fs::read(store.join(LIST)).unwrap_or_default();
    copy_back(
        store,
        &serde_json::from_slice(&listed).unwrap_or_default(),
        is_marked,
    )
}

fn copy_back(
    store: &Path,
    files: &BTreeMap<PathBuf, Stamp>,
    is_wanted: impl Fn(&Path) -> bool,
) -> Result<(), Error> {
    for (at, (file, stamp)) in files.iter().enumerate() {
        let copy = || {
            let mut kept = File::open(store.join(at.to_string()))?;
            file.parent().map_or(Ok(()), fs::create_dir_all)?;
            let mut out = File::create(file)?;
            io::copy(&mut kept, &mut out)?;
            // `debug --from` orders the reports by their times. Only the owner may set one.
            let _ = out.set_modified(stamp.0);
            Ok(())
        };
        if Stamp::of(file).as_ref() != Some(stamp) && is_wanted(file) {
            copy().map_err(jriffle_jvm::Error::writing(file))?;
        }
    }
    let _ = fs::remove_dir_all(store);
    Ok(())
}

fn under(top: &Path) -> impl Iterator<Item = PathBuf> {
    let may_hold_any = |entry: &DirEntry| {
        entry.depth() == 0
            || !NEVER_REPORTS
                .iter()
                .any(|name| entry.path().ends_with(name))
    };
    let entries = WalkDir::new(top)
        .into_iter()
        .filter_entry(may_hold_any)
        .flatten();
    let files = entries
        .filter(|entry| entry.file_type().is_file())
        .map(DirEntry::into_path);
    files.filter(move |file| is_junit_xml(file) || is_statistics(file) || is_in_output(file, top))
}

fn name(file: &Path) -> &str {
    file.file_name()
        .and_then(|name| name.to_str())
        .unwrap_or_default()
}

pub fn is_junit_xml(file: &Path) -> bool {
    name(file).starts_with("TEST-") && name(file).ends_with(".xml")
}

/// From these, Surefire runs the failed or the slowest tests first.
fn is_statistics(file: &Path) -> bool {
    name(file).starts_with(".surefire-")
}

/// Whether it is a report, or JaCoCo's data, in a build's output folder.
fn is_in_output(file: &Path, top: &Path) -> bool {
    (is_in_folder(file, top) || name(file).ends_with(".exec")) && output_folders(file, top) > 0
}

fn is_in_folder(path: &Path, top: &Path) -> bool {
    let mut above = path.strip_prefix(top).into_iter().flat_map(Path::ancestors);
    above.any(|folder| FOLDERS.iter().any(|name| folder.ends_with(name)))
}

fn is_marked(file: &Path) -> bool {
    fs::read(file).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(MARK))
}

#[cfg(test)]
mod tests {
    use super::*;

    const RED: &str = "a/target/surefire-reports/TEST-a.RedTest.xml";

    fn write(top: &Path, file: &str, text: &str) {
        fs::create_dir_all(top.join(file).parent().unwrap()).unwrap();
        fs::write(top.join(file), text).unwrap();
    }

    fn contents(top: &Path) -> Vec<String> {
        let files = WalkDir::new(top).sort_by_file_name().into_iter().flatten();
        let text = |entry: DirEntry| {
            Some(format!(
                "{} {}",
                name(entry.path()),
                fs::read_to_string(entry.path()).ok()?
            ))
        };
        files.filter_map(text).collect()
    }

    #[test]
    fn a_build_that_cleans_and_reports_leaves_the_old_reports_and_the_users_new_files() {
        let [top, cache] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let top = top.path();
        for file in [RED, "a/target/ci/given.xml", "a/target/jacoco.exec"] {
            write(top, file, "old");
        }
        for pom in ["a/pom.xml", "b/pom.xml"] {
            write(top, pom, "");
        }
        let kept = KeptReports::keep(
            top,
            &[top.join("a/target/ci/given.xml")],
            cache.path().join("kept"),
        )
        .unwrap();
        fs::remove_dir_all(top.join("a/target")).unwrap();
        write(
            top,
            "b/target/failsafe-reports/failsafe-summary.xml",
            "shuffled",
        );
        write(top, "custom/TEST-a.Other.xml", MARK);
        write(top, "custom/TEST-a.Downloaded.xml", "new");
        kept.put_back().unwrap();
        assert_eq!(
            contents(top),
            [
                "pom.xml ",
                "given.xml old",
                "jacoco.exec old",
                "TEST-a.RedTest.xml old",
                "pom.xml ",
                "TEST-a.Downloaded.xml new"
            ]
        );
        assert!(
            !top.join("b/target/failsafe-reports").exists() && contents(cache.path()).is_empty()
        );
    }

    #[test]
    fn after_a_kill_only_what_our_build_replaced_comes_back() {
        for (written, expected) in [(MARK, "old"), ("a later build", "a later build")] {
            let [top, cache] = [(); 2].map(|()| tempfile::tempdir().unwrap());
            write(top.path(), RED, "old");
            drop(KeptReports::keep(top.path(), &[], cache.path().into()).unwrap());
            write(top.path(), RED, written);
            recover(cache.path()).unwrap();
            assert_eq!(fs::read_to_string(top.path().join(RED)).unwrap(), expected);
        }
    }
}
