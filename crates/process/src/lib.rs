//! Other processes: becoming one, ending one with all that it started, and being interrupted.

mod error;
#[cfg(unix)]
mod guard;
mod hand_over;
mod holdings;
mod interrupts;
mod tree;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, io};

pub use error::Error;
pub use hand_over::hand_over;
pub use holdings::holds_anything;
pub use interrupts::{catch_interrupts, interrupted};
pub use tree::{Tree, end_tree_of};

/// This program, for a build to call back. Asked once: after an upgrade, Linux would say "jriffle (deleted)".
pub fn own_path() -> io::Result<&'static Path> {
    static PATH: OnceLock<PathBuf> = OnceLock::new();
    match PATH.get() {
        Some(path) => Ok(path),
        None => env::current_exe().map(|path| PATH.get_or_init(|| path).as_path()),
    }
}
