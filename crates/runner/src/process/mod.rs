//! Other processes: becoming one, ending one with all that it started, and being interrupted.

mod hand_over;
mod tree;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Once, OnceLock};
use std::{env, io};

pub use hand_over::hand_over;
pub use tree::{Tree, end_tree_of};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From now on Ctrl-C, SIGTERM and SIGHUP only set [`interrupted`], so that there is time to clean up.
pub fn catch_interrupts() {
    static ONCE: Once = Once::new();
    // It fails only where the embedding program has a handler of its own.
    ONCE.call_once(|| {
        drop(ctrlc::set_handler(|| {
            INTERRUPTED.store(true, Ordering::Relaxed)
        }))
    });
}

/// This program, for a build to call back. Asked once: after an upgrade, Linux would say "jriffle (deleted)".
pub fn own_path() -> io::Result<&'static Path> {
    static PATH: OnceLock<PathBuf> = OnceLock::new();
    match PATH.get() {
        Some(path) => Ok(path),
        None => env::current_exe().map(|path| PATH.get_or_init(|| path).as_path()),
    }
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}
