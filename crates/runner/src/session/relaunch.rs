//! What a build's JVMs call back for: the shuffled form of a test JVM's command.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

use super::folder::{Plan, TOOL_OPTIONS};
use crate::launch::words;
use crate::{Error, Invocation, Java, hand_over};

/// Starts the parent JVM again, as the session's plan has it. The parent waits, and then exits likewise.
pub fn relaunch(session: &Path) -> Result<ExitCode, Error> {
    let plan = Plan::read(session)?;
    let (program, arguments) = parent_command().ok_or_else(|| Error::Read {
        path: "the command line of the test JVM".into(),
        cause: io::ErrorKind::NotFound.into(),
    })?;
    let mut invocation = Invocation::inheriting(arguments);
    // JVMs that the tests start must not get the agent, nor print that they picked it up.
    if let Some(value) = invocation.variables.get_mut(TOOL_OPTIONS)
        && let Some(mut options) = words::of_variable(value.as_encoded_bytes())
    {
        let ours = plan.agent_flags(Some(session));
        options.retain(|option| !ours.contains(option));
        *value = words::to_variable(&options);
    }
    let java = Java::find(&program)?;
    hand_over(
        plan.apply(invocation, &java, Some(session))?
            .command(&program),
    )
}

/// The options for a test JVM that Gradle is about to start.
pub fn jvm_arguments(
    session: &Path,
    java: &Path,
    arguments: Vec<OsString>,
) -> Result<Vec<OsString>, Error> {
    let invocation = Invocation {
        arguments,
        ..Invocation::default()
    };
    Ok(Plan::read(session)?
        .apply(invocation, &Java::find(java)?, Some(session))?
        .with_optional_sharing()
        .arguments)
}

fn parent_command() -> Option<(PathBuf, Vec<OsString>)> {
    let mut system = System::new().ok()?;
    let details = ProcessRefreshKind::nothing()
        .without_tasks()
        .with_cmd(UpdateKind::Always)
        .with_exe(UpdateKind::Always);
    let mut pid = sysinfo::get_current_pid().ok()?;
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, details);
    pid = system.process(pid)?.parent()?;
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, details);
    let parent = system.process(pid)?;
    // On Linux, sysinfo drops empty arguments and trims the others.
    let words = match std::fs::read(format!("/proc/{pid}/cmdline")) {
        Ok(bytes) => bytes
            .strip_suffix(b"\0")?
            .split(|&byte| byte == 0)
            .map(words::os_string)
            .collect(),
        Err(_) => parent.cmd().to_vec(),
    };
    Some((parent.exe()?.to_owned(), words.get(1..)?.to_vec()))
}
