//! The JDKs under test. The instrumenter's tests share this file.

use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Jdk {
    pub feature: u16,
    pub home: PathBuf,
}

/// The JDKs in `JRIFFLE_JDK_8` and its siblings, oldest first; never none.
pub fn all() -> Vec<Jdk> {
    let found = |feature| {
        let home =
            std::env::var_os(format!("JRIFFLE_JDK_{feature}")).filter(|home| !home.is_empty())?;
        Some(Jdk {
            feature,
            home: home.into(),
        })
    };
    let jdks: Vec<_> = [8, 11, 17, 21, 25].into_iter().filter_map(found).collect();
    assert!(
        !jdks.is_empty(),
        "no JRIFFLE_JDK_* variable is set: run scripts/test"
    );
    jdks
}

impl Jdk {
    pub fn tool(&self, name: &str) -> Command {
        Command::new(self.home.join("bin").join(name))
    }

    /// A `java` that verifies boot classes too, with `jar` in front of them.
    pub fn java_booting(&self, jar: &Path) -> Command {
        let flag = if self.feature == 8 {
            "-Xbootclasspath/p:"
        } else {
            "--patch-module=java.base="
        };
        let mut java = self.tool("java");
        java.arg("-Xverify:all")
            .arg(format!("{flag}{}", jar.display()));
        java
    }
}

/// The stdout of a command that must succeed.
pub fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let stdout = String::from_utf8_lossy(&output.stdout).replace("\r\n", "\n");
    assert!(
        output.status.success(),
        "{command:?}\n{stdout}{}",
        String::from_utf8_lossy(&output.stderr)
    );
    stdout
}
