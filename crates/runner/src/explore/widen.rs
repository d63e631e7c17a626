//! Suspects that do not fail alone: they may need earlier tests, or suffer from one that failed.

use std::collections::{BTreeMap, BTreeSet};

use jriffle_model::{ExecutionId, TestId, Verdict};

use super::judge::{Judge, fails_again};
use super::repeat::{Pattern, REPEATS, steadily};
use crate::Error;
use crate::suite::{CONTROL, Observed, Trial};

#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Class,
    Jvm,
}

impl Judge<'_> {
    /// Tries each suspect after the earlier tests of its class, then of its JVM. Returns those that never fail again.
    pub(super) fn widen(
        &mut self,
        id: ExecutionId,
        seen: &Observed,
        mut suspects: Vec<TestId>,
    ) -> Result<Vec<TestId>, Error> {
        let mut unsteady = Vec::new();
        for (reach, with_findings) in [
            (Reach::Class, false),
            (Reach::Class, true),
            (Reach::Jvm, false),
            (Reach::Jvm, true),
        ] {
            let mut groups: BTreeMap<(String, String), Vec<TestId>> = BTreeMap::new();
            for test in suspects.drain(..) {
                let class = if reach == Reach::Class {
                    test.name.class()
                } else {
                    ""
                };
                groups
                    .entry((test.module.clone(), class.to_owned()))
                    .or_default()
                    .push(test);
            }
            for group in groups.into_values() {
                let run: BTreeSet<&TestId> = group
                    .iter()
                    .flat_map(|test| self.earlier(test, seen, reach, with_findings))
                    .chain(&group)
                    .collect();
                let run: Vec<TestId> = run.into_iter().cloned().collect();
                // Without a finding in it, this run was the one before.
                if with_findings && !run.iter().any(|test| self.is_blamed(test, seen)) {
                    suspects.extend(group);
                    continue;
                }
                let again = self.suite.run(Trial::of(id, &run))?;
                let (failing, passing): (Vec<_>, Vec<_>) = group
                    .into_iter()
                    .partition(|test| fails_again(test, seen, &again));
                suspects.extend(passing);
                if with_findings {
                    self.knock_on.extend(failing);
                    continue;
                }
                let controlled = steadily(
                    self.suite,
                    Pattern::Passes,
                    CONTROL,
                    &run,
                    &failing,
                    REPEATS,
                )?;
                let confirmed =
                    steadily(self.suite, Pattern::Fails, id, &run, &controlled, REPEATS)?;
                for test in failing {
                    if confirmed.contains(&test) {
                        let needs = self
                            .earlier(&test, seen, reach, false)
                            .map(|earlier| earlier.name.clone())
                            .collect();
                        self.record(&test, Verdict::OrderDependent, Some(id), seen, needs);
                    } else if reach == Reach::Class && !controlled.contains(&test) {
                        // It may need another class to pass at all.
                        suspects.push(test);
                    } else {
                        unsteady.push(test);
                    }
                }
            }
        }
        unsteady.extend(suspects);
        Ok(unsteady)
    }

    fn earlier<'o>(
        &self,
        test: &TestId,
        seen: &'o Observed,
        reach: Reach,
        with_findings: bool,
    ) -> impl Iterator<Item = &'o TestId> {
        seen.before(test).iter().filter(move |earlier| {
            (reach == Reach::Jvm || earlier.name.class() == test.name.class())
                && (with_findings || !self.is_blamed(earlier, seen))
        })
    }

    fn is_blamed(&self, test: &TestId, seen: &Observed) -> bool {
        seen.failure(test).is_some()
            && self
                .findings
                .get(test)
                .is_some_and(|finding| finding.verdict == Verdict::OrderDependent)
    }
}
