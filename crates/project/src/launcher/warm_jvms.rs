//! The warm JVMs that wait for a scenario.

use std::sync::Arc;

use jriffle_jvm::warm::WarmJvm;
use parking_lot::Mutex;

use super::fork::Fork;

/// Each keeps the memory of a test JVM.
const MOST_IDLE: usize = 6;

/// What a JVM cannot change once it has started.
pub struct Start {
    pub fork: Arc<Fork>,
    pub arguments: Vec<String>,
    pub needs_boot_jar: bool,
    pub edits: Vec<String>,
}

impl Start {
    fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.fork, &other.fork)
            && self.arguments == other.arguments
            && self.needs_boot_jar == other.needs_boot_jar
            && self.edits == other.edits
    }
}

pub struct Idle {
    pub start: Start,
    pub jvm: WarmJvm,
    /// Whether we know that it holds no port and no lock.
    pub is_harmless: bool,
}

#[derive(Default)]
pub struct WarmJvms {
    /// The one that has waited longest comes first.
    idle: Mutex<Vec<Idle>>,
    /// Their tests have been seen not to work with a second loader.
    unfit: Mutex<Vec<Arc<Fork>>>,
}

impl WarmJvms {
    pub fn admit(&self, fork: &Arc<Fork>) -> bool {
        !fork.has_module_path() && !self.unfit.lock().iter().any(|it| Arc::ptr_eq(it, fork))
    }

    pub fn refuse(&self, fork: &Arc<Fork>) {
        self.unfit.lock().push(fork.clone());
    }

    pub fn take(&self, start: &Start) -> Option<WarmJvm> {
        let mut idle = self.idle.lock();
        let at = idle.iter().rposition(|it| it.start.is(start))?;
        Some(idle.remove(at).jvm)
    }

    pub fn put_back(&self, idle: Idle) {
        let mut all = self.idle.lock();
        all.push(idle);
        let oldest = (all.len() > MOST_IDLE).then(|| all.remove(0));
        // Ending a JVM takes a while.
        drop(all);
        drop(oldest);
    }

    /// A test in a new JVM must not fail for a port or a lock that a warm one has kept.
    pub fn make_way(&self) {
        self.idle.lock().retain(|idle| idle.is_harmless);
    }
}
