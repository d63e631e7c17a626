//! A launcher's use of the last `jriffle test`'s stock run, in place of a build.

use std::sync::atomic::Ordering;

use jriffle_engine::{Observation, Scenario};
use jriffle_model::Results;

use super::Launcher;
use super::recalled::{Recalled, StockRun};
use crate::memory;
use crate::memory::Draft;

impl Launcher<'_> {
    pub(super) fn prepare(&mut self, source: StockRun) {
        let (project, cache) = (self.project, &self.setup.cache);
        let record = memory::recall(project, &self.build, cache);
        if let Some(phase) = record.as_ref().and_then(|record| record.phase.clone()) {
            self.build.know_phase(phase);
        }
        let record = match source {
            StockRun::Build => None,
            StockRun::BuildAndRemember => {
                self.stock.lock().draft = Draft::begin(project, &self.build, cache);
                None
            }
            StockRun::Recall => record,
            StockRun::RecallWhole | StockRun::RecallForReplay => {
                record.filter(|record| record.covers(&project.filter))
            }
        };
        self.recalled = record.and_then(|mut record| {
            let (logs, mut stock) = (record.logs(&project.filter)?, Observation::default());
            // Which of two classes of one name is called after its folder depends on which came first.
            for whole in record.first_starts() {
                self.modules.tests_of(&whole);
            }
            for log in &logs {
                self.modules.observe(log, &mut stock);
            }
            self.stock.lock().recall(logs, &record, &self.modules);
            if source != StockRun::RecallForReplay {
                record.confirmed.clear();
            }
            let confirmed = record.confirmed;
            Some(Recalled { stock, confirmed })
        });
    }

    pub fn is_recalled(&self) -> bool {
        self.recalled.is_some()
    }

    /// Whether a control run failed a test, which the remembered stock run had passed.
    pub fn is_contradicted(&self) -> bool {
        self.is_contradicted.load(Ordering::Relaxed)
    }

    /// What is known of `scenario` with no launch.
    pub(super) fn remembered(&self, scenario: &Scenario) -> Option<Observation> {
        let recalled = self.recalled.as_ref()?;
        let is_vouched_for = scenario.variation.control && self.is_expected.load(Ordering::Relaxed);
        (scenario.variation.id().is_none() || is_vouched_for).then(|| recalled.stock.clone())
    }

    pub(super) fn compare_with_memory(&self, scenario: &Scenario, seen: &Observation) {
        let Some(recalled) = &self.recalled else {
            return;
        };
        let mut failures = seen.failures().peekable();
        let has_failure = failures.peek().is_some();
        if scenario.variation.control {
            self.is_contradicted
                .fetch_or(has_failure, Ordering::Relaxed);
        }
        let is_confirmed = failures.all(|(test, failure)| {
            let mut confirmed = recalled.confirmed.iter();
            confirmed.any(|known| known.test == *test && known.failure.is_same_as(failure))
        });
        (self.is_expected).store(has_failure && is_confirmed, Ordering::Relaxed);
    }

    /// Without the record, the next command only runs the build again, so a failure to store it is no error.
    pub fn remember(&self, results: &Results) {
        if let Some(draft) = self.stock.lock().finished_draft() {
            let _ = draft.store(results, &self.secrets, self.project, &self.setup.cache);
        }
    }
}
