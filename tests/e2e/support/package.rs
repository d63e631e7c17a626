//! What `scripts/package` makes of the binaries under test.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::process::{Run, command};
use super::scratch::run_dir;

/// The Maven repository with both plugins, built once per test run. The archive is beside it.
pub fn repository() -> &'static Path {
    static REPOSITORY: LazyLock<PathBuf> = LazyLock::new(|| {
        let out = run_dir().join("package");
        command("bash")
            .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("scripts/package"))
            .args(["--documented", "--out"])
            .arg(&out)
            .arg("--binaries")
            .arg(Path::new(env!("CARGO_BIN_EXE_jriffle")).parent().unwrap())
            .succeeds();
        out.join("repository")
    });
    &REPOSITORY
}
