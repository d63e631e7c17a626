//! Process trees.

use std::path::PathBuf;
use std::process::{Command, ExitStatus};
use std::thread::sleep;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use process_wrap::std::{ChildWrapper, CommandWrap};
use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

use crate::Error;

/// A child in a process group, or a job object, of its own.
pub struct Tree {
    program: PathBuf,
    child: Box<dyn ChildWrapper>,
    #[cfg(unix)]
    _guard: Option<crate::guard::Guard>,
}

impl Tree {
    pub fn start(command: Command) -> Result<Self, Error> {
        super::catch_interrupts();
        let program = PathBuf::from(command.get_program());
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        match command.spawn() {
            Ok(child) => Ok(Self {
                #[cfg(unix)]
                _guard: crate::guard::Guard::over(child.id()),
                program,
                child,
            }),
            Err(cause) => Err(Error::Start { program, cause }),
        }
    }

    /// None while it runs.
    pub fn status(&mut self) -> Result<Option<ExitStatus>, Error> {
        self.child
            .try_wait()
            .map_err(Error::starting(&self.program))
    }

    /// None if it is still running after `limit`.
    pub fn wait(&mut self, limit: Duration) -> Result<Option<ExitStatus>, Error> {
        let started = Instant::now();
        loop {
            let status = self.status()?;
            if super::interrupted() {
                return Err(Error::Interrupted);
            } else if status.is_some() || started.elapsed() > limit {
                return Ok(status);
            }
            // A quick command is not kept waiting, and a slow one costs few wake-ups.
            let nap = started.elapsed() / 16;
            sleep(nap.clamp(Duration::from_micros(200), Duration::from_millis(20)));
        }
    }

    pub fn end(&mut self) {
        // It fails only if all of them have already ended.
        let _ = self.child.kill();
    }
}

/// Ends a process that need not be our child, with its descendants. Says whether it was still running.
///
/// One that started after `known_at` has only inherited the number, and is spared.
pub fn end_tree_of(pid: u32, known_at: SystemTime) -> bool {
    let known_at = known_at
        .duration_since(UNIX_EPOCH)
        .unwrap_or_default()
        .as_secs();
    let Ok(mut system) = System::new() else {
        return false;
    };
    let details = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::All, false, details);
    let root = system.process(Pid::from_u32(pid));
    let root = root.filter(|root| {
        pid != 0 && root.start_time() <= known_at + 1 && root.status() != ProcessStatus::Zombie
    });
    let mut doomed = Vec::from_iter(root);
    while let Some(process) = doomed.pop() {
        doomed.extend(
            system
                .processes()
                .values()
                .filter(|child| child.parent() == Some(process.pid())),
        );
        process.kill();
    }
    root.is_some()
}
