//! What a build's JVMs call back for: the shuffled form of a test JVM's command, or the contained form of a build tool's.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use jriffle_jvm::Java;
use jriffle_jvm::invocation::options::program_at;
use jriffle_jvm::invocation::{Invocation, words};
use jriffle_jvm::session::{RELAUNCHED, Setup, TOOL_OPTIONS};
use jriffle_process::hand_over;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

use crate::Error;
use crate::build::{Tool, contained};

/// A build that another build starts, as the Invoker plugin does, is that one's test and runs as it was asked to.
const IN_BUILD: &str = "JRIFFLE_IN_BUILD";

/// Starts the parent JVM again, as the session's setup has it. The parent waits, and then exits likewise.
pub fn relaunch(session: &Path) -> Result<ExitCode, Error> {
    let setup = Setup::read(session)?;
    let (program, arguments) = parent_command().ok_or_else(|| jriffle_jvm::Error::Read {
        path: "the command line of the test JVM".into(),
        cause: io::ErrorKind::NotFound.into(),
    })?;
    let at = program_at(&arguments);
    let command = match at.map(|at| (Tool::of_jvm(&arguments[at]), arguments.split_at(at + 1))) {
        Some((tool @ (Tool::Maven | Tool::Gradle), (jvm, users))) => {
            let start = |keeps_agent: bool| {
                let mut invocation = Invocation::inheriting([&[RELAUNCHED.into()], jvm].concat());
                if !keeps_agent {
                    invocation = without_agent(invocation, &setup, session);
                }
                invocation.command(&program)
            };
            build_tool(tool, users, (session, &setup), start)?
        }
        _ => {
            // JVMs that the tests start must not get the agent, nor print that they picked it up.
            let invocation = without_agent(Invocation::inheriting(arguments), &setup, session);
            setup
                .apply(invocation, &Java::find(&program)?, Some(session))?
                .command(&program)
        }
    };
    Ok(hand_over(command)?)
}

/// A Maven or a Gradle that the user's script has started.
fn build_tool(
    tool: Tool,
    users: &[OsString],
    place: (&Path, &Setup),
    start: impl Fn(bool) -> Command,
) -> Result<Command, Error> {
    // Gradle gets the agent from the init script, and its daemon would outlive the session.
    let mut command = start(tool == Tool::Maven);
    if std::env::var_os(IN_BUILD).is_some() {
        command.args(users);
    } else {
        let arguments = contained::arguments(tool, users, Path::new("."), place, || start(false))?;
        command.args(arguments).env(IN_BUILD, "true");
    }
    Ok(command)
}

fn without_agent(mut invocation: Invocation, setup: &Setup, session: &Path) -> Invocation {
    if let Some(value) = invocation.variables.get_mut(TOOL_OPTIONS)
        && let Some(mut options) = words::of_variable(value.as_encoded_bytes())
    {
        let ours = setup.agent_flags(Some(session));
        options.retain(|option| !ours.contains(option));
        *value = words::to_variable(&options);
    }
    invocation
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
    Ok(Setup::read(session)?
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
