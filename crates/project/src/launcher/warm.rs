//! Scenarios that run in a JVM which has run others.

use std::path::Path;
use std::sync::Arc;

use jriffle_engine::{Observation, Scenario};
use jriffle_jvm::session::{Fitness, Session, Setup};
use jriffle_jvm::supervise::Ended;
use jriffle_jvm::warm::WarmJvm;
use jriffle_model::Failure;
use jriffle_process::holds_anything;
use parking_lot::Mutex;

use super::Launcher;
use super::fork::{Fork, WARM_DRIVER};
use crate::error::Error;

/// Each keeps the memory of a test JVM.
const MOST_IDLE: usize = 6;
/// What a second loader causes, where one loader would not.
const LOADER_TROUBLE: [&str; 3] = ["FreshLoader", "loader constraint", "IllegalAccessError"];

/// What a JVM cannot change once it has started.
struct Start {
    fork: Arc<Fork>,
    arguments: Vec<String>,
    needs_boot_jar: bool,
    edits: Vec<String>,
}

impl Start {
    fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.fork, &other.fork)
            && self.arguments == other.arguments
            && self.needs_boot_jar == other.needs_boot_jar
            && self.edits == other.edits
    }
}

struct Idle {
    start: Start,
    jvm: WarmJvm,
    /// Whether we know that it holds no port and no lock.
    is_harmless: bool,
}

#[derive(Default)]
pub struct WarmJvms {
    /// The one that has waited longest comes first.
    idle: Mutex<Vec<Idle>>,
    /// Their tests have been seen not to work with a second loader.
    unfit: Mutex<Vec<Arc<Fork>>>,
}

impl WarmJvms {
    fn admit(&self, fork: &Arc<Fork>) -> bool {
        !fork.has_module_path() && !self.unfit.lock().iter().any(|it| Arc::ptr_eq(it, fork))
    }

    fn take(&self, start: &Start) -> Option<WarmJvm> {
        let mut idle = self.idle.lock();
        let at = idle.iter().rposition(|it| it.start.is(start))?;
        Some(idle.remove(at).jvm)
    }

    fn put_back(&self, idle: Idle) {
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

impl Launcher<'_> {
    /// Runs this fork's part of `scenario`. None if that takes a new JVM after all.
    pub(super) fn run_warm(
        &self,
        fork: &Arc<Fork>,
        setup: &Setup,
        scenario: &Scenario,
        seen: &mut Observation,
    ) -> Result<Option<(Session, Ended)>, Error> {
        let is_plain = scenario.hidden.is_empty() && scenario.debugger.is_none();
        if !(scenario.warm && is_plain && self.warm.admit(fork)) {
            return Ok(None);
        }
        let own = self.own_classes(fork);
        let start = Start {
            fork: fork.clone(),
            arguments: fork.arguments(&scenario.steps, &own)?,
            needs_boot_jar: setup.plan.needs_boot_jar,
            edits: setup.plan.edits().map(str::to_owned).collect(),
        };
        let mut jvm = match self.warm.take(&start) {
            Some(jvm) => jvm,
            None => {
                let session = Session::new(Setup {
                    plan: setup.plan.for_warm_jvm(),
                    ..setup.clone()
                })?;
                let reloaded = own.reloaded().iter().map(|entry| entry.display());
                session.exchange.add("fresh", reloaded)?;
                let arguments = start.arguments.clone();
                let command = fork.command(&session, arguments, WARM_DRIVER, &fork.folder)?;
                seen.launches += 1;
                WarmJvm::start(command, session)?
            }
        };

        let trial = self.session(setup, scenario)?;
        trial.exchange.add("warm", [true])?;
        fork.plan(&trial, &scenario.steps, true)?;
        let run = |output: &Path, limits| jvm.run(&trial, output, limits, self.on_tests);
        let ended = match self.supervised(run, &trial, scenario) {
            Err(Error::Agent(_) | Error::NoReceipt { .. }) => None,
            ended => Some(ended?),
        };
        let Some(ended) = ended.filter(is_telling) else {
            self.warm.unfit.lock().push(fork.clone());
            return Ok(None);
        };
        let log = &ended.jvms[0];
        let holds = (log.fitness == Some(Fitness::Fit)).then(|| holds_anything(log.jvm.pid));
        if let Some(holds @ (None | Some(false))) = holds {
            let is_harmless = holds.is_some();
            self.warm.put_back(Idle {
                start,
                jvm,
                is_harmless,
            });
        }
        Ok(Some((trial, ended)))
    }
}

/// Whether a new JVM would likely have shown the same.
fn is_telling(ended: &Ended) -> bool {
    let [log] = &ended.jvms[..] else {
        return false;
    };
    let comes_from_loader = |failure: &Failure| {
        let mut words = LOADER_TROUBLE.iter();
        words.any(|word| {
            failure
                .trace
                .lines()
                .any(|line| !line.starts_with('\t') && line.contains(word))
        })
    };
    let mut failures = log.records.iter().filter_map(|it| it.ending.failure());
    log.fitness != Some(Fitness::Unfit) && !failures.any(comes_from_loader)
}
