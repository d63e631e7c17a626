//! A JVM that runs one plan after another. See docs/agent.md.

use std::fs::File;
use std::io::{self, PipeWriter, Write};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use jriffle_process::Tree;

use crate::Error;
use crate::session::Session;
use crate::supervise::{Ended, Limits, appending, watch};

/// For the tests' shutdown hooks.
const TIME_TO_END: Duration = Duration::from_secs(3);

pub struct WarmJvm {
    /// The JVM ends when this closes, however we end.
    plans: Option<PipeWriter>,
    tree: Tree,
    /// All that it prints, read as far as earlier plans have got.
    output: File,
    _session: Session,
}

impl WarmJvm {
    /// `command` runs the warm driver in `session`.
    pub fn start(mut command: Command, session: Session) -> Result<Self, Error> {
        let path = session.write("output", "")?;
        let (stdin, plans) = io::pipe().map_err(Error::TemporaryFolder)?;
        command
            .stdin(stdin)
            .stdout(appending(&path)?)
            .stderr(appending(&path)?);
        Ok(Self {
            plans: Some(plans),
            output: File::open(&path).map_err(Error::reading(&path))?,
            tree: Tree::start(command)?,
            _session: session,
        })
    }

    /// Runs the plan of `trial`, and appends what is printed meanwhile to `output`.
    pub fn run(
        &mut self,
        trial: &Session,
        output: &Path,
        limits: Limits,
        on_tests: &dyn Fn(u64),
    ) -> Result<Ended, Error> {
        let line = format!("{}\n", trial.exchange.plan_file().display());
        if let Some(plans) = &mut self.plans {
            // If the JVM has ended, watching it shows how.
            let _ = plans.write_all(line.as_bytes());
        }
        let ended = watch(&mut self.tree, &trial.exchange.logs(), limits, on_tests);
        io::copy(&mut self.output, &mut appending(output)?).map_err(Error::writing(output))?;
        ended
    }
}

impl Drop for WarmJvm {
    fn drop(&mut self) {
        self.plans = None;
        let _ = self.tree.wait(TIME_TO_END);
        self.tree.end();
    }
}
