//! Other processes: becoming one, ending one with all that it started, and being interrupted.

mod hand_over;
mod tree;

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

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

pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}
