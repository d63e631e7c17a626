//! Real builds, in a scratch copy of their fixture.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

pub use super::jdks::jdk;
use super::process::{Run, command, jriffle};
use super::scratch::temp_dir;

const MAVEN: &str = "3.9.16";
/// Builds that share the local repository must lock it. Maven's own classes need no verifying.
const MAVEN_OPTS: &str = "-Daether.syncContext.named.factory=file-lock -Daether.syncContext.named.nameMapper=file-gav \
    -Xverify:none -XX:-PrintWarnings -Xmn128m";

/// The classes of the default Maven and of javac, from one build. It is kept with that Maven.
static MAVEN_ARCHIVE: LazyLock<PathBuf> = LazyLock::new(|| {
    let project = Project::new("modules");
    let archive = project.tool.with_file_name("classes.jsa");
    if !archive.exists() {
        let fresh = archive.with_extension(std::process::id().to_string());
        let options = format!("{MAVEN_OPTS} -XX:ArchiveClassesAtExit={}", fresh.display());
        let mut mvn = project.command_with("mvn", &options);
        mvn.args(["--batch-mode", "test", "-pl", "bare"]).run();
        // Maven runs without the archive too, and after an update of the JDK ignores it.
        let _ = fs::rename(fresh, &archive);
    }
    archive
});

/// The path of a pinned Maven or Gradle, installed on first use.
pub fn build_tool(name: &str, version: &str) -> PathBuf {
    static INSTALLING: Mutex<()> = Mutex::new(());
    let _alone = INSTALLING.lock().unwrap_or_else(PoisonError::into_inner);
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("scripts/build-tool");
    command("bash")
        .arg(script)
        .args([name, version])
        .succeeds()
        .trim_end()
        .into()
}

pub struct Project {
    _scratch: TempDir,
    pub folder: PathBuf,
    pub java_home: PathBuf,
    tool: PathBuf,
}

impl Project {
    /// `tests/fixtures/builds/<fixture>` under a folder with a space and an accent, for Maven 3.9 on JDK 17.
    pub fn new(fixture: &str) -> Self {
        let scratch = temp_dir();
        let folder = scratch.path().join("a b/é");
        let source = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/fixtures/builds")
            .join(fixture);
        for entry in WalkDir::new(&source) {
            let entry = entry.unwrap();
            let copy = folder.join(entry.path().strip_prefix(&source).unwrap());
            if entry.file_type().is_dir() {
                fs::create_dir_all(copy).unwrap();
            } else {
                fs::copy(entry.path(), copy).unwrap();
            }
        }
        Self {
            _scratch: scratch,
            folder,
            java_home: jdk(17).home.clone(),
            tool: build_tool("maven", MAVEN),
        }
    }

    /// Maven itself cannot read an accent under `LC_ALL=C`.
    pub fn in_ascii_folder(self) -> Self {
        let folder = self.folder.with_file_name("plain");
        fs::rename(&self.folder, &folder).unwrap();
        Self { folder, ..self }
    }

    pub fn with(self, tool: &str, version: &str, feature: u32) -> Self {
        Self {
            tool: build_tool(tool, version),
            java_home: jdk(feature).home.clone(),
            ..self
        }
    }

    /// A command in the project, with its build tool, its JDK and `jriffle` on the path.
    pub fn command(&self, program: &str) -> Command {
        let mut options = MAVEN_OPTS.to_owned();
        if self.java_home == jdk(17).home && self.tool == build_tool("maven", MAVEN) {
            options += &format!(" -XX:SharedArchiveFile={}", MAVEN_ARCHIVE.display());
        }
        self.command_with(program, &options)
    }

    fn command_with(&self, program: &str, maven_options: &str) -> Command {
        let mut command = command(program);
        command.envs(
            jriffle()
                .get_envs()
                .filter_map(|(name, value)| Some((name, value?))),
        );
        let ours = [
            self.tool.parent().unwrap(),
            Path::new(env!("CARGO_BIN_EXE_jriffle")).parent().unwrap(),
            &self.java_home.join("bin"),
        ]
        .map(PathBuf::from);
        let path = std::env::var_os("PATH").unwrap();
        command.env(
            "PATH",
            std::env::join_paths(ours.into_iter().chain(std::env::split_paths(&path))).unwrap(),
        );
        command
            .env("JAVA_HOME", &self.java_home)
            .env("LC_ALL", "C.UTF-8");
        command.env("MAVEN_OPTS", maven_options);
        // These JVMs are too brief to gain from the optimizing compiler.
        command.env(
            "JAVA_TOOL_OPTIONS",
            "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
        );
        command.current_dir(&self.folder);
        command
    }

    /// One kind is enough for most tests, so `test` varies `collections` unless it names the kinds.
    pub fn jriffle(&self, arguments: &[&str]) -> Command {
        let mut jriffle = self.command("jriffle");
        match arguments {
            ["test", rest @ ..] if !rest.contains(&"--vary") => {
                jriffle.args(["test", "--vary", "collections"]).args(rest)
            }
            _ => jriffle.args(arguments),
        };
        jriffle
    }

    /// Runs a printed command as a user would paste it.
    pub fn paste(&self, line: &str) -> Command {
        let mut shell = self.command("sh");
        shell.args(["-c", line]);
        shell
    }

    pub fn report(&self) -> Value {
        serde_json::from_slice(&fs::read(self.folder.join(".jriffle/report.json")).unwrap())
            .unwrap()
    }

    pub fn write(&self, file: &str, text: &str) {
        fs::write(self.folder.join(file), text).unwrap();
    }
}

/// Gradle's daemons are shared, and stopping them stops them all.
pub fn gradle_turn() -> MutexGuard<'static, ()> {
    static GRADLE: Mutex<()> = Mutex::new(());
    GRADLE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// "module name verdict" for each listed test.
pub fn verdicts(report: &Value) -> Vec<String> {
    let line = |test: &Value| {
        let words = ["module", "name", "verdict"]
            .into_iter()
            .filter_map(|key| test[key].as_str());
        words.collect::<Vec<_>>().join(" ")
    };
    report["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect()
}

pub fn finding<'a>(report: &'a Value, name: &str) -> &'a Value {
    let tests = report["tests"].as_array().unwrap();
    tests
        .iter()
        .find(|test| test["name"] == name)
        .unwrap_or_else(|| panic!("no {name} in {report:#}"))
}
