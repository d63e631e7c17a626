//! Ends a process group if this process is killed, and so cannot.

use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

/// A shell that waits on a pipe from us. The kernel closes the pipe however we end.
pub struct Guard(Child);

impl Guard {
    /// None where there is no shell.
    pub fn over(group: u32) -> Option<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", &format!("read -r _; kill -s KILL -- -{group}")]);
        // In a group of its own, so that a signal to ours spares it.
        shell
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        shell.spawn().ok().map(Self)
    }
}

impl Drop for Guard {
    /// Before the pipe closes: a build's daemon may stay in the group, and is meant to.
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
