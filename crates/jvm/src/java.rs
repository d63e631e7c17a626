//! Finds the JDK behind a `java` command.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use jriffle_instrumenter::{Jdk, identify};

use crate::Error;

/// A `java` launcher and the JDK that it starts.
#[derive(Debug, Clone)]
pub struct Java {
    /// As found, with links and shims unresolved: a shim may depend on its own name.
    pub program: PathBuf,
    pub jdk: Jdk,
}

impl Java {
    /// Resolves `program` as a shell would, then looks through links and version managers' shims.
    pub fn find(program: &Path) -> Result<Self, Error> {
        let found = Self::locate(program)?;
        let real = dunce::canonicalize(&found).map_err(Error::reading(&found))?;
        // Asking an arbitrary program for its JDK would run it, with whatever effects it has.
        if !is_named_java(&found) && !is_named_java(&real) {
            return Err(Error::NotJava(program.into()));
        }
        let home = match enclosing_home(&real) {
            Some(home) => home.to_owned(),
            None => ask_for_home(&found)?,
        };
        Ok(Self {
            program: found,
            jdk: identify(&home)?,
        })
    }

    /// The JDK that `program` is most likely to start: its own if it is a tool such as `javac`.
    pub fn for_program(program: &Path) -> Result<Self, Error> {
        let real = dunce::canonicalize(program).unwrap_or_else(|_| program.into());
        Self::of_home_or_default(enclosing_home(&real))
    }

    /// Resolves any program as a shell would.
    pub fn locate(program: &Path) -> Result<PathBuf, Error> {
        which::which(program).map_err(|_| Error::ProgramNotFound(program.into()))
    }

    /// The launcher of `home`, else of `JAVA_HOME`, else the one on the `PATH`.
    pub fn of_home_or_default(home: Option<&Path>) -> Result<Self, Error> {
        let from_environment = env::var_os("JAVA_HOME").filter(|home| !home.is_empty());
        match home.or(from_environment.as_ref().map(Path::new)) {
            Some(home) => Self::find(&home.join("bin").join("java")),
            None => Self::find(Path::new("java")),
        }
    }
}

fn is_named_java(program: &Path) -> bool {
    let stem = program.file_stem().unwrap_or_default();
    stem.eq_ignore_ascii_case("java") || stem.eq_ignore_ascii_case("javaw")
}

/// The usual case, which costs no JVM launch: the program is `HOME/bin/java`.
fn enclosing_home(launcher: &Path) -> Option<&Path> {
    let home = launcher.parent()?.parent()?;
    ["lib/modules", "lib/rt.jar", "jre/lib/rt.jar"]
        .iter()
        .any(|library| home.join(library).is_file())
        .then_some(home)
}

/// A shim picks its JDK by folder or environment, so its answer cannot be cached.
fn ask_for_home(program: &Path) -> Result<PathBuf, Error> {
    let output = Command::new(program)
        .args([
            "-Dfile.encoding=UTF-8",
            "-Dsun.stderr.encoding=UTF-8",
            "-Dstderr.encoding=UTF-8",
        ])
        .args(["-XshowSettings:properties", "-version"])
        // These may hold an agent that has effects, or that waits for a debugger.
        .env_remove("JAVA_TOOL_OPTIONS")
        .env_remove("JDK_JAVA_OPTIONS")
        .env_remove("_JAVA_OPTIONS")
        .stdin(Stdio::null())
        .output()
        .map_err(jriffle_process::Error::starting(program))?;
    let said = String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into_owned();
    said.lines()
        .find_map(|line| line.trim_start().strip_prefix("java.home = "))
        .map(PathBuf::from)
        .ok_or_else(|| Error::UnknownHome {
            program: program.into(),
            said: said.lines().next().unwrap_or("nothing").to_owned(),
        })
}
