//! The JDKs under test, as `scripts/lib/env.sh` names them.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, OnceLock};

use super::process::{Run, command, instrument};
use super::scratch::run_dir;

const HINT: &str = "run scripts/test, or `source scripts/lib/env.sh` before `cargo test`";

#[derive(Debug, Clone)]
pub struct Jdk {
    pub feature: u32,
    pub home: PathBuf,
    boot_jar: OnceLock<PathBuf>,
}

static INSTALLED: LazyLock<Vec<Jdk>> = LazyLock::new(|| {
    let jdk = |feature| {
        Some(Jdk {
            feature,
            home: env::var_os(format!("JRIFFLE_JDK_{feature}"))?.into(),
            boot_jar: OnceLock::new(),
        })
    };
    [8, 11, 17, 21, 25].into_iter().filter_map(jdk).collect()
});

static UNDER_TEST: LazyLock<Vec<Jdk>> = LazyLock::new(|| {
    let only = env::var("JRIFFLE_ONLY_JDKS").unwrap_or_default();
    let only = Vec::from_iter(only.split_whitespace().map(|n| n.parse::<u32>().unwrap()));
    let mut found = INSTALLED.clone();
    found.retain(|jdk| only.is_empty() || only.contains(&jdk.feature));
    assert!(!found.is_empty(), "no JDK to test on: {HINT}");
    found
});

/// Every JDK under test, oldest first. `JRIFFLE_ONLY_JDKS="8 25"` narrows them.
pub fn jdks() -> &'static [Jdk] {
    &UNDER_TEST
}

/// For a test that needs this one, whichever are under test.
pub fn jdk(feature: u32) -> &'static Jdk {
    let found = jdks()
        .iter()
        .chain(&*INSTALLED)
        .find(|jdk| jdk.feature == feature);
    found.unwrap_or_else(|| panic!("this test needs JDK {feature}: {HINT}"))
}

pub fn newest() -> &'static Jdk {
    jdks().last().unwrap()
}

/// For tests that are too slow to run on every JDK.
pub fn oldest_and_newest() -> impl Iterator<Item = &'static Jdk> {
    jdks().iter().step_by((jdks().len() - 1).max(1))
}

impl Jdk {
    /// The path of a program in `bin`.
    pub fn tool(&self, name: &str) -> PathBuf {
        let file = format!("{name}{}", env::consts::EXE_SUFFIX);
        self.home.join("bin").join(file)
    }

    /// The stock `java`.
    pub fn java(&self) -> Command {
        command(self.tool("java"))
    }

    /// `java` on the boot jar, under one execution ID.
    pub fn shuffled(&self, id: &str) -> Command {
        let mut java = self.java();
        java.args(self.boot_flags())
            .arg(format!("-Djriffle.id={id}"));
        java
    }

    pub fn boot_flags(&self) -> Vec<OsString> {
        let mut flag = OsString::from(match self.feature {
            8 => "-Xbootclasspath/p:",
            _ => "--patch-module=java.base=",
        });
        flag.push(self.boot_jar());
        vec![flag]
    }

    /// Made by the `instrument` binary, once per test run.
    pub fn boot_jar(&self) -> &Path {
        self.boot_jar.get_or_init(|| {
            let jar = run_dir().join(format!("boot-{}.jar", self.feature));
            instrument().arg(&self.home).arg(&jar).succeeds();
            jar
        })
    }
}
