//! What a process holds that another one could be refused.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

const SOCKET_TABLES: [&str; 4] = ["tcp", "tcp6", "udp", "udp6"];
const INODE_COLUMN: usize = 9;

/// Whether it or a descendant has a network socket or a lock on a file. None where the system does not tell.
pub fn holds_anything(pid: u32) -> Option<bool> {
    look(&PathBuf::from(format!("/proc/{pid}"))).ok()
}

fn look(process: &Path) -> io::Result<bool> {
    // Threads end and files are closed while we look.
    let text = |path: PathBuf| fs::read_to_string(path).unwrap_or_default();
    let mut sockets = Vec::new();
    for descriptor in fs::read_dir(process.join("fd"))?.flatten() {
        let target = fs::read_link(descriptor.path()).unwrap_or_default();
        let target = target.to_string_lossy();
        if let Some(inode) = target.strip_prefix("socket:[") {
            sockets.push(inode.trim_end_matches(']').to_owned());
        // Each JVM locks a file of its own there.
        } else if !target.contains("/hsperfdata_")
            && text(process.join("fdinfo").join(descriptor.file_name())).contains("\nlock:")
        {
            return Ok(true);
        }
    }
    let lists_socket = |table: &str| {
        let rows = text(process.join("net").join(table));
        let mut inodes = (rows.lines()).filter_map(|row| row.split_whitespace().nth(INODE_COLUMN));
        inodes.any(|inode| sockets.iter().any(|own| own == inode))
    };
    let threads = fs::read_dir(process.join("task"))?.flatten();
    let children = String::from_iter(threads.map(|thread| text(thread.path().join("children"))));
    let mut children = children.split_whitespace().filter_map(|it| it.parse().ok());
    Ok(
        !sockets.is_empty() && SOCKET_TABLES.into_iter().any(lists_socket)
            || children.any(|child| holds_anything(child) == Some(true)),
    )
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::net::TcpListener;
    use std::os::fd::OwnedFd;
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn a_listening_socket_is_held_and_a_plain_file_is_not() {
        let holds = |stdin: Stdio| {
            let mut child = Command::new("sleep")
                .arg("60")
                .stdin(stdin)
                .spawn()
                .unwrap();
            let holds = holds_anything(child.id());
            child.kill().unwrap();
            child.wait().unwrap();
            holds
        };
        assert_eq!(holds(Stdio::null()), Some(false));
        let socket = OwnedFd::from(TcpListener::bind("127.0.0.1:0").unwrap());
        assert_eq!(holds(socket.into()), Some(true));
    }
}
