//! Whether test JVMs that we start ourselves give the build's own results.

use jriffle_model::{TestId, TestName};

use super::{CONTROL, Observed, Selection, Suite, Trial};
use crate::Error;
use crate::build::{Tool, complaint};

/// A flaky test should rarely send later runs through the build.
const CONTROL_TRIES: usize = 5;

impl Suite<'_> {
    /// Takes what `trial` showed, and runs it again through the build if that cannot be trusted.
    pub fn vetted(&self, trial: Trial, mut observed: Observed) -> Result<Observed, Error> {
        if !observed.through_build {
            self.decide_trust(&observed)?;
            if self.goes_through_build(&Selection::new(trial.tests)) {
                observed = self.run(Trial {
                    on_tests: &|_| {},
                    ..trial
                })?;
            }
        }
        if observed.tests().next().is_none() && observed.failures().next().is_none() {
            let log = self.log(Some(trial.id));
            return Err(Error::NoReceipt {
                id: trial.id,
                said: complaint(&log),
                log,
            });
        }
        Ok(observed)
    }

    /// For callers that run only a few tests at a time.
    pub fn settle_trust(&self) -> Result<(), Error> {
        self.decide_trust(&Observed::default())
    }

    /// A test that passed shuffled needs no control. The others must pass unshuffled, with their class or else the suite.
    fn decide_trust(&self, shuffled: &Observed) -> Result<(), Error> {
        if self.need_build.get().is_some() {
            return Ok(());
        }
        let is_doubted = |test: &&TestId| self.stock.passed(test) && !shuffled.passed(test);
        let mut doubted: Vec<TestId> = self.stock.tests().filter(is_doubted).cloned().collect();
        for attempt in 1..=CONTROL_TRIES {
            if doubted.is_empty() {
                break;
            }
            let class_of = |test: &TestId| TestId {
                module: test.module.clone(),
                name: TestName(test.name.class().to_owned()),
            };
            let classes: Vec<TestId> = doubted.iter().map(class_of).collect();
            let tests = (attempt < CONTROL_TRIES).then_some(&classes[..]);
            let control = self.run(Trial {
                tests,
                ..Trial::all(CONTROL)
            })?;
            doubted.retain(|test| !control.passed(test));
        }
        self.need_build.get_or_init(|| doubted);
        Ok(())
    }

    /// Only a run that holds a test which needs the build pays for it.
    pub(super) fn goes_through_build(&self, selection: &Selection) -> bool {
        let mut need_build = self.need_build.get().into_iter().flatten();
        need_build.any(|test| selection.holds(&test.module, &test.name))
    }

    /// Why a build that could have been skipped was not.
    pub fn fallback_note(&self) -> Option<String> {
        let tests = self
            .need_build
            .get()
            .filter(|_| self.build.tool != Tool::Other)?;
        let others = match tests.len().checked_sub(1)? {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        Some(format!(
            "Each execution ran the build, because these tests do not pass without it: {}{others}.",
            tests[0]
        ))
    }
}
