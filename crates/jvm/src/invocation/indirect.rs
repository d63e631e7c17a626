//! Shuffles the JVMs that another program starts, through the variable that every JVM reads.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

use jriffle_process::{catch_interrupts, end_tree_of, interrupted};

use super::{Invocation, OPTION_VARIABLES, words};
use crate::plan::Plan;
use crate::{Error, Java};

/// How a program that starts JVMs ended.
pub struct Tally {
    pub status: ExitStatus,
    /// How many JVMs started on the boot jar.
    pub jvms: u64,
}

/// Runs `program`, whose JVMs must all be of `java`'s JDK, and waits for it.
pub fn run_indirectly(
    program: &Path,
    arguments: &[OsString],
    java: &Java,
    boot_jar: &Path,
    plan: &Plan,
) -> Result<Tally, Error> {
    let folder = tempfile::TempDir::with_prefix("jriffle-").map_err(Error::TemporaryFolder)?;
    let roll = folder.path().join("roll");
    let mut invocation =
        Invocation::inheriting(Vec::new()).shuffled(java.jdk.feature, boot_jar, plan, None)?;

    let mut flags = std::mem::replace(&mut invocation.arguments, arguments.to_vec());
    flags.push(OsString::from_iter([
        "-Djriffle.roll=".as_ref(),
        roll.as_os_str(),
    ]));
    let tool_options = invocation.variables.entry(OPTION_VARIABLES[0]).or_default();
    if !tool_options.is_empty() {
        tool_options.push(" ");
    }
    tool_options.push(words::to_variable(&flags));

    catch_interrupts();
    let status = invocation
        .applied_to(Command::new(program))
        .spawn()
        .and_then(wait)
        .map_err(jriffle_process::Error::starting(program))?;
    if interrupted() {
        return Err(jriffle_process::Error::Interrupted.into());
    }
    let jvms = fs::metadata(roll).map_or(0, |roll| roll.len());
    Ok(Tally { status, jvms })
}

/// The program stays in our process group, so that it can read the terminal.
fn wait(mut child: Child) -> std::io::Result<ExitStatus> {
    const POLL: Duration = Duration::from_millis(10);
    /// Ctrl-C reaches the program too, which gets this long to end by itself.
    const GRACE: Duration = Duration::from_secs(2);
    let mut since_interrupt = Duration::ZERO;
    while since_interrupt < GRACE {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        std::thread::sleep(POLL);
        if interrupted() {
            since_interrupt += POLL;
        }
    }
    end_tree_of(child.id(), std::time::SystemTime::now());
    child.kill()?;
    child.wait()
}
