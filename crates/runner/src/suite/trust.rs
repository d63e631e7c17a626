//! Whether test JVMs that we start ourselves give the build's own results.

use jriffle_model::{TestId, TestName};

use super::{CONTROL, Observed, Suite, Trial};
use crate::Error;
use crate::build::complaint;

/// A flaky test should rarely send every later run through the build.
const CONTROL_TRIES: usize = 5;

impl Suite<'_> {
    /// Takes what `trial` showed, and runs it again through the build if that cannot be trusted.
    pub fn vetted(&self, trial: Trial, mut observed: Observed) -> Result<Observed, Error> {
        if !observed.through_build {
            self.decide_trust(&observed)?;
            if self.goes_through_build() {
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

    fn decide_trust(&self, shuffled: &Observed) -> Result<(), Error> {
        if self.trusts_direct.get().is_none() {
            let faithful = self.is_faithful(shuffled)?;
            self.trusts_direct.get_or_init(|| faithful);
        }
        Ok(())
    }

    /// A test that passed shuffled needs no control. The others must pass unshuffled, with their class or else the suite.
    fn is_faithful(&self, shuffled: &Observed) -> Result<bool, Error> {
        let mut doubted: Vec<&TestId> = self
            .stock
            .tests()
            .filter(|test| self.stock.passed(test) && !shuffled.passed(test))
            .collect();
        for attempt in 1..=CONTROL_TRIES {
            if doubted.is_empty() {
                break;
            }
            let class_of = |test: &&TestId| TestId {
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
        Ok(doubted.is_empty())
    }

    /// Whether a build that we could have skipped has to be paid for in every run.
    pub fn fell_back(&self) -> bool {
        self.goes_through_build() && self.build.tool != crate::build::Tool::Other
    }
}
