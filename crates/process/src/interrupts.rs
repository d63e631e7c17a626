//! Ctrl-C and its kin.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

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
