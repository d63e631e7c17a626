//! A folder for one run of the test binary.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use tempfile::TempDir;

/// The folder, and the lock that marks it as in use.
static RUN: LazyLock<(PathBuf, File)> = LazyLock::new(|| {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("e2e");
    fs::create_dir_all(&root).unwrap();
    let sweeping = File::create(root.with_extension("lock")).unwrap();
    sweeping.lock().unwrap();
    // Statics are never dropped, so each run removes the folders of the runs that have ended.
    for old in fs::read_dir(&root).unwrap() {
        let old = old.unwrap().path();
        if File::open(old.join("lock")).is_ok_and(|lock| lock.try_lock().is_ok()) {
            fs::remove_dir_all(old).unwrap();
        }
    }
    let folder = TempDir::with_prefix_in("run-", root).unwrap().keep();
    let lock = File::create(folder.join("lock")).unwrap();
    lock.lock().unwrap();
    (folder, lock)
});

pub fn run_dir() -> &'static Path {
    &RUN.0
}

/// An empty folder that is removed when dropped.
pub fn temp_dir() -> TempDir {
    TempDir::with_prefix_in("tmp-", run_dir()).unwrap()
}
