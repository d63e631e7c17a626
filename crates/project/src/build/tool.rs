//! Which build tool a command starts.

use std::ffi::OsStr;
use std::path::Path;

use super::{gradle, maven};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Maven,
    Gradle,
    /// Ant, a script, a console launcher: anything that starts JVMs.
    Other,
}

impl Tool {
    pub fn of(program: &Path) -> Self {
        match program.file_stem().and_then(|stem| stem.to_str()) {
            Some("mvn" | "mvnw" | "mvnd") => Self::Maven,
            Some("gradle" | "gradlew") => Self::Gradle,
            _ => Self::Other,
        }
    }

    /// By the main class or the jar that `java` is given.
    pub fn of_jvm(program: &OsStr) -> Self {
        let name = Path::new(program)
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        let is_gradles_jar = name.starts_with("gradle-") && name.ends_with(".jar");
        match &*name {
            main if maven::MAINS.contains(&main) => Self::Maven,
            main if gradle::MAINS.contains(&main) || is_gradles_jar => Self::Gradle,
            _ => Self::Other,
        }
    }
}
