//! Java code for the tests: our own fixtures, and published jars.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use walkdir::WalkDir;

use super::jdks::newest;
use super::process::{Run, command};
use super::scratch::temp_dir;

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn class_path(entries: &[PathBuf]) -> OsString {
    std::env::join_paths(entries).unwrap()
}

/// The class path of JUnit 4.
pub fn junit4() -> OsString {
    class_path(&["junit:junit:4.13.2", "org.hamcrest:hamcrest-core:1.3"].map(maven_jar))
}

/// Compiles every source under `tests/fixtures/<fixture>`, once per test run. Returns the class folder.
pub fn compile(fixture: &str, release: u32, libraries: &[PathBuf]) -> PathBuf {
    type Key = (String, u32, Vec<PathBuf>);
    static COMPILED: Mutex<BTreeMap<Key, Arc<OnceLock<PathBuf>>>> = Mutex::new(BTreeMap::new());

    let key = (fixture.to_owned(), release, libraries.to_vec());
    let slot = Arc::clone(COMPILED.lock().unwrap().entry(key).or_default());
    slot.get_or_init(|| javac(fixture, release, libraries))
        .clone()
}

fn javac(fixture: &str, release: u32, libraries: &[PathBuf]) -> PathBuf {
    let classes = temp_dir().keep();
    let sources = WalkDir::new(repository().join("tests/fixtures").join(fixture))
        .into_iter()
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.extension().is_some_and(|e| e == "java"));
    let mut javac = command(newest().tool("javac"));
    javac.args([
        "-J-XX:TieredStopAtLevel=1",
        "-encoding",
        "UTF-8",
        "-proc:none",
    ]);
    // `options` warns that release 8 is old, and `classfile` about other people's jars.
    javac.args(["-Xlint:all,-options,-classfile", "-Werror"]);
    if newest().feature > 8 {
        javac.arg("--release").arg(release.to_string());
    }
    if !libraries.is_empty() {
        javac.arg("-cp").arg(class_path(libraries));
    }
    javac.arg("-d").arg(&classes).args(sources).succeeds();
    classes
}

/// The jar of `group:artifact:version[:classifier]`, fetched on first use.
pub fn maven_jar(coordinates: &str) -> PathBuf {
    // Maven's local repository is not safe for two builds at once.
    static MAVEN: Mutex<()> = Mutex::new(());
    let _alone = MAVEN.lock().unwrap_or_else(PoisonError::into_inner);
    let script = repository().join("scripts/maven-jar");
    let path = command("bash").arg(script).arg(coordinates).succeeds();
    path.trim_end().into()
}
