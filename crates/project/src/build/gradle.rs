//! Gradle. A warm daemon has its own environment, so the agent travels in an init script.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use jriffle_jvm::session::Session;
use walkdir::WalkDir;

use crate::Error;

pub const MAINS: [&str; 2] = [
    "org.gradle.launcher.GradleMain",
    "org.gradle.wrapper.GradleWrapperMain",
];

pub fn is_in(folder: &Path) -> bool {
    has_settings(folder) || has_script(folder, "build")
}

pub fn has_settings(folder: &Path) -> bool {
    has_script(folder, "settings")
}

fn has_script(folder: &Path, name: &str) -> bool {
    let mut scripts = ["gradle", "gradle.kts"].iter();
    scripts.any(|ending| folder.join(format!("{name}.{ending}")).is_file())
}

pub fn options(session: &Path) -> Result<Vec<OsString>, Error> {
    // A script may start several Gradles at once.
    let script = session.join(format!("init-{}.gradle", std::process::id()));
    std::fs::write(&script, include_str!("init.gradle"))
        .map_err(jriffle_jvm::Error::TemporaryFolder)?;
    Ok(with_script(session, script))
}

/// The init script has the test tasks write their reports into the session.
pub fn reports(session: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(session.join("reports")).into_iter().flatten();
    entries.map(walkdir::DirEntry::into_path)
}

/// The options that apply an init script, which finds `folder` in the property `jriffle.session`.
pub fn with_script(folder: &Path, script: PathBuf) -> Vec<OsString> {
    let folder = OsString::from_iter(["-Djriffle.session=".as_ref(), folder.as_os_str()]);
    vec![
        folder,
        "--init-script".into(),
        script.into(),
        "--continue".into(),
        // Gradle would refuse a second --console.
        "-Dorg.gradle.console=plain".into(),
    ]
}

/// From the file in which the init script lists the test tasks that did not run, each with its own test sources.
pub fn left_out(session: &Session, program: &str) -> Option<String> {
    const NAMED: usize = 5;
    let listed = std::fs::read_to_string(session.path().join("other-tasks")).ok()?;
    let tasks = Vec::from_iter(listed.lines().filter_map(|line| line.split_once('\t')));
    let describe = |(task, sources): &(&str, &str)| {
        let mut sources = sources.split_terminator('\t');
        let named = sources.by_ref().take(NAMED).collect_vec();
        match (named.join(", "), sources.count()) {
            _ if named.is_empty() => task.to_string(),
            (named, 0) => format!("{task} ({named})"),
            (named, more) => format!("{task} ({named} and {more} more)"),
        }
    };
    let described = tasks.iter().map(describe).join(", ");
    let names = tasks.iter().map(|(task, _)| task).join(" ");
    (!tasks.is_empty()).then(|| format!("These test tasks were left out: {described}. To include them, run `jriffle test -- {program} test {names}`."))
}
