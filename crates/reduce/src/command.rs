//! Runs the user's command on one candidate.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File, Permissions};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::{self, ExitStatus, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

use std::time::{Duration, Instant};

use jriffle_ddmin::Outcome;
use tempfile::TempDir;

use super::Error;
use jriffle_process::Tree;

const PLACEHOLDER: &str = "{}";
/// "Cannot tell", as for `git bisect run`.
const UNRESOLVED: i32 = 125;
const FIRST_LIMIT: Duration = Duration::from_secs(600);
const QUOTED_BYTES: u64 = 2000;

pub struct Command<'a> {
    words: &'a [OsString],
    input: &'a Path,
    permissions: Permissions,
    limit: Duration,
    runs: AtomicUsize,
    timeouts: AtomicUsize,
}

impl<'a> Command<'a> {
    /// Runs it on the whole input, which must show the failure. That run sets the default time limit.
    pub fn first_run(
        words: &'a [OsString],
        input: &'a Path,
        content: super::files::Input,
        timeout: Option<Duration>,
    ) -> Result<Self, Error> {
        if !words
            .iter()
            .any(|word| word.to_str().is_some_and(|word| word.contains(PLACEHOLDER)))
        {
            return Err(Error::NoPlaceholder);
        }
        let mut command = Self {
            words,
            input,
            permissions: content.permissions,
            limit: timeout.unwrap_or(FIRST_LIMIT),
            runs: AtomicUsize::new(0),
            timeouts: AtomicUsize::new(0),
        };
        let log = tempfile::tempfile().map_err(Error::Scratch)?;
        let started = Instant::now();
        let (path, limit) = (input.into(), command.limit);
        match command.run(&content.bytes, Some(&log))? {
            None => Err(Error::InputHangs { path, limit }),
            Some(status) if !status.success() => {
                let said = tail(log).map_err(Error::Scratch)?;
                Err(Error::NoFailure { path, status, said })
            }
            Some(_) => {
                command.limit = timeout.unwrap_or(started.elapsed() * 10 + Duration::from_secs(2));
                Ok(command)
            }
        }
    }

    pub fn runs(&self) -> usize {
        self.runs.load(Ordering::Relaxed)
    }

    pub fn timeouts(&self) -> usize {
        self.timeouts.load(Ordering::Relaxed)
    }

    pub fn test(&self, candidate: &[u8]) -> Result<Outcome, Error> {
        let status = match self.run(candidate, None) {
            // The candidate is itself the program, and has lost its header.
            Err(Error::Start { .. }) if self.words[0] == PLACEHOLDER => None,
            status => status?,
        };
        Ok(match status.and_then(|status| status.code()) {
            Some(0) => Outcome::Fail,
            Some(UNRESOLVED) | None => Outcome::Unresolved,
            Some(_) => Outcome::Pass,
        })
    }

    /// None if it ran out of time.
    fn run(&self, candidate: &[u8], log: Option<&File>) -> Result<Option<ExitStatus>, Error> {
        let (_folder, path) = self.write(candidate).map_err(Error::Scratch)?;
        let output = || match log {
            Some(log) => log.try_clone().map(Stdio::from).map_err(Error::Scratch),
            None => Ok(Stdio::null()),
        };
        let mut command = process::Command::new(fill(&self.words[0], &path));
        command.args(self.words[1..].iter().map(|word| fill(word, &path)));
        command
            .stdin(Stdio::null())
            .stdout(output()?)
            .stderr(output()?);
        let mut tree = Tree::start(command).map_err(|error| match error {
            jriffle_process::Error::Start { program, cause } => Error::Start { program, cause },
            other => other.into(),
        })?;
        self.runs.fetch_add(1, Ordering::Relaxed);
        let status = tree.wait(self.limit);
        // Even after a clean exit: what it left in the background would pile up over many runs.
        tree.end();
        let status = status?;
        self.timeouts
            .fetch_add(usize::from(status.is_none()), Ordering::Relaxed);
        Ok(status)
    }

    /// Under the input's own name, since tools such as javac go by it.
    fn write(&self, candidate: &[u8]) -> io::Result<(TempDir, PathBuf)> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix("jriffle-reduce-").tempdir()?;
        let path = folder
            .path()
            .join(self.input.file_name().unwrap_or_default());
        fs::write(&path, candidate)?;
        fs::set_permissions(&path, self.permissions.clone())?;
        Ok((folder, path))
    }
}

fn fill(word: &OsStr, path: &Path) -> OsString {
    match word.to_str() {
        Some(word) => {
            Vec::from_iter(word.split(PLACEHOLDER).map(OsStr::new)).join(path.as_os_str())
        }
        None => word.into(),
    }
}

fn tail(mut log: File) -> io::Result<String> {
    let start = log.metadata()?.len().saturating_sub(QUOTED_BYTES);
    log.seek(SeekFrom::Start(start))?;
    let mut bytes = Vec::new();
    log.take(QUOTED_BYTES).read_to_end(&mut bytes)?;
    Ok(match String::from_utf8_lossy(&bytes).trim() {
        "" => String::new(),
        said => format!(", and said:\n{said}"),
    })
}
