//! The gate itself, and one step of its build.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use jriffle_history::History;
use jriffle_model::TestId;
use jriffle_process::Tree;
use jriffle_project::build::{Build, Tool};
use jriffle_project::command::resolved;
use jriffle_report::{Baseline, Gated, GatedCase, Listing};
use sha2::{Digest, Sha256};

use crate::judge::Judge;
use crate::session::{self, Settings};
use crate::{Error, command};

pub struct Gate<'a> {
    pub folder: &'a Path,
    /// Empty for the Maven or Gradle build in `folder`.
    pub command: &'a [OsString],
    pub baseline: Option<&'a Baseline>,
}

impl Gate<'_> {
    /// All that the build prints goes to stderr.
    pub fn run(&self) -> Result<Gated, Error> {
        let build = Build::in_folder(self.folder, &resolved(self.command, self.folder)?)?;
        let settings = Settings {
            folder: dunce::canonicalize(self.folder)
                .map_err(jriffle_jvm::Error::reading(self.folder))?,
            has_baseline: self.baseline.is_some(),
        };
        let listed = self.baseline.map(Baseline::text).unwrap_or_default();
        let session = settings.write(listed.as_bytes())?;
        let in_force = self
            .baseline
            .map(Baseline::entries_in_force)
            .unwrap_or_default();
        let digest = format!("{:.16x}", Sha256::digest(in_force.join("\n")));
        let mut command = command::gated(&build, session.path(), &digest)?;
        command
            .stdin(std::process::Stdio::null())
            .stdout(io::stderr());
        let (started, mut tree) = (SystemTime::now(), Tree::start(command)?);
        let status = tree.wait(Duration::MAX)?;
        let mut suites = session::suites(session.path())?;
        let has_passed = status.is_some_and(|it| it.success());
        if suites.is_empty() && (build.tool == Tool::Other || !has_passed) {
            // No step has asked, so no test can be tried again. The reports still tell a failed test from a broken build.
            let mut judge = Judge::new("", has_passed, &|_| Listing::OutOfReach);
            judge.see(&History::written_since(&[self.folder.into()], started));
            suites.extend((!judge.suite.cases.is_empty()).then_some(judge.suite));
        }
        Ok(Gated { suites, has_passed })
    }
}

/// The answer to a goal or task of `module`: a word, and after `retry` a line for each test. `reports` are the folders
/// of its attempts, in which files from before `since` are stale. `has_reruns` says that the goal or task may try tests again by itself.
pub fn step(
    session: &Path,
    module: &Path,
    since: Duration,
    has_reruns: bool,
    reports: &[PathBuf],
) -> Result<String, Error> {
    let settings = Settings::read(session)?;
    let baseline = settings
        .has_baseline
        .then(|| Baseline::read(&session::baseline_in(session)))
        .transpose()?;
    let listing = |test: &TestId| {
        baseline
            .as_ref()
            .map_or(Listing::Unlisted, |it| it.listing(test))
    };
    let module = dunce::canonicalize(module)
        .ok()
        .and_then(|it| jriffle_layout::name_in(&settings.folder, &it));
    let mut judge = Judge::new(&module.unwrap_or_default(), has_reruns, &listing);
    let mut is_whole = true;
    for folder in reports {
        let attempt = History::written_since(std::slice::from_ref(folder), UNIX_EPOCH + since);
        // A report that cannot be read may hold any failure.
        let damaged = attempt
            .unread
            .iter()
            .filter(|it| Path::new(&it.file) != folder);
        judge
            .suite
            .unread
            .extend(damaged.map(|it| format!("{}: {}", it.file, it.problem)));
        is_whole &= judge.suite.unread.is_empty();
        judge.see(&attempt);
    }
    let again = judge.to_retry();
    if is_whole && !again.is_empty() {
        let tests = again
            .iter()
            .map(|(class, method)| format!("{class}\t{method}\n"));
        return Ok(format!("retry\n{}", String::from_iter(tests)));
    }
    session::add(session, &judge.suite)?;
    let has = |is: fn(&GatedCase) -> bool| judge.suite.cases.iter().any(is);
    let word = match () {
        () if has(GatedCase::has_failed) || !is_whole => "failed\n",
        () if has(GatedCase::is_cleared) => "cleared\n",
        () => "passed\n",
    };
    Ok(word.to_owned())
}
