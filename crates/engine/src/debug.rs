//! `jriffle debug`: a diagnosis for each finding, from the kind that it depends on.

use jriffle_model::{Diagnosis, Finding, Results, TestId, Verdict};

use crate::executor::Result;
use crate::kind::{Kind, NOT_REPRODUCED, reads, unexplained};
use crate::probe::Probe;
use crate::suite::Suite;

/// Whether the failure did not come back, so that a run of more tests may be worth it.
pub fn is_unreproduced(finding: &Finding) -> bool {
    let remark = finding
        .debug
        .as_ref()
        .and_then(|found| found.remark.as_deref());
    remark == Some(NOT_REPRODUCED)
}

/// Spends at most `budget` launches on each of `tests`, and saves after each.
pub fn diagnose(
    suite: &Suite,
    kind: &dyn Kind,
    results: &mut Results,
    tests: &[TestId],
    budget: usize,
) -> Result<()> {
    let (counted, before) = (results.launches, suite.launches());
    let mut known = Vec::new();
    for done in 0..=tests.len() {
        results.awaiting_cause = tests.len() - done;
        results.launches = counted + suite.launches() - before;
        suite.host.save(results)?;
        let Some(finding) = results
            .tests
            .iter_mut()
            .find(|finding| tests.get(done) == Some(&finding.test))
        else {
            continue;
        };
        suite.host.phase(&format!(
            "debugging {} ({} of {})",
            finding.test,
            done + 1,
            tests.len()
        ));
        let mut probe = Probe::new(suite, finding, budget);
        let diagnosis = match (finding.verdict, finding.id) {
            (Verdict::AlreadyFailing, _) => unexplained("It fails without shuffling."),
            (verdict, Some(id)) if verdict == kind.verdict() => {
                kind.explain(&mut probe, id, &known)?
            }
            _ => reads::explain(&probe)?,
        };
        let ran_out = diagnosis.causes.is_empty() && probe.budget.has_refused();
        let diagnosis = Diagnosis {
            launches: probe.budget.spent(),
            ..if ran_out {
                unexplained(&format!(
                    "The budget of {budget} launches ran out before a cause was found."
                ))
            } else {
                diagnosis
            }
        };
        if diagnosis.minimal {
            known.extend(diagnosis.causes.iter().cloned());
        }
        if !diagnosis.causes.is_empty() {
            finding.needs = probe.earlier.iter().map(|test| test.name.clone()).collect();
        }
        finding.debug = Some(diagnosis);
    }
    Ok(())
}
