//! Scenarios that run in a JVM which has run others.

use std::path::Path;
use std::sync::Arc;

use jriffle_engine::{Observation, Scenario};
use jriffle_jvm::session::{Fitness, Session, Setup};
use jriffle_jvm::supervise::Ended;
use jriffle_jvm::warm::WarmJvm;
use jriffle_model::Failure;
use jriffle_process::holds_anything;

use super::Launcher;
use super::fork::{Fork, WARM_DRIVER};
use super::warm_jvms::{Idle, Start};
use crate::error::Error;

/// What a second loader causes, where one loader would not.
const LOADER_TROUBLE: [&str; 4] = [
    "FreshLoader",
    "classloading issues",
    "loader constraint",
    "IllegalAccessError",
];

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
        self.plan(fork, &trial, scenario, true)?;
        let run = |output: &Path, limits| jvm.run(&trial, output, limits, self.on_tests);
        let ended = match self.supervised(run, &trial, scenario) {
            Err(Error::Agent(_) | Error::NoReceipt { .. }) => None,
            ended => Some(ended?),
        };
        let Some(ended) = ended.filter(is_telling) else {
            self.warm.refuse(fork);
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
