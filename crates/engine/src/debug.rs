//! `jriffle debug`: a diagnosis for each finding, from the kind that it depends on.

use std::collections::{BTreeSet, HashMap, VecDeque};

use jriffle_model::{FailureKind, Finding, Results, TestId, Verdict};

use crate::executor::Result;
use crate::kind::{Kind, NOT_REPRODUCED, reads, unexplained};
use crate::probe::Probe;
use crate::suite::Suite;

/// With fewer findings left, debugging each costs little, and names its single calls too.
const FEWEST_OTHERS: usize = 3;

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
    let (mut known, mut tried) = (Vec::new(), BTreeSet::new());
    let places = HashMap::<_, _>::from_iter(
        results
            .tests
            .iter()
            .map(|finding| finding.test.clone())
            .zip(0..),
    );
    let mut waiting =
        VecDeque::from_iter(tests.iter().filter_map(|test| places.get(test).copied()));
    loop {
        results.awaiting_cause = waiting.len();
        results.launches = counted + suite.launches() - before;
        suite.host.save(results)?;
        let Some(at) = waiting.pop_front() else {
            return Ok(());
        };
        let finding = &results.tests[at];
        suite.host.phase(&format!(
            "debugging {} ({} of {})",
            finding.test,
            tests.len() - waiting.len(),
            tests.len()
        ));
        let mut probe = Probe::new(suite, finding, budget);
        let id = finding.id.filter(|_| finding.verdict == kind.verdict());
        let mut diagnosis = match (finding.verdict, id) {
            (Verdict::AlreadyFailing, _) => unexplained("It fails without shuffling."),
            (_, Some(id)) => kind.explain(&mut probe, id, &known)?,
            _ => reads::explain(&probe)?,
        };
        if diagnosis.causes.is_empty() && probe.budget.has_refused() {
            diagnosis = unexplained(&format!(
                "The budget of {budget} launches ran out before a cause was found."
            ));
        }

        let is_alike = |other: &&Finding| {
            (other.id, other.verdict, other.failure.kind)
                == (id, kind.verdict(), FailureKind::Exception)
                && other.needs.is_empty()
        };
        let others = Vec::from_iter(
            waiting
                .iter()
                .map(|&at| &results.tests[at])
                .filter(is_alike),
        );
        if let (Some(id), [cause], true) = (
            id,
            &diagnosis.causes[..],
            diagnosis.minimal && others.len() >= FEWEST_OTHERS,
        ) && tried.insert((id, cause.api.clone(), cause.site.clone()))
        {
            for (test, alike) in kind.explain_alike(&probe, id, cause, &others)? {
                waiting.retain(|&at| at != places[&test]);
                results.tests[places[&test]].debug = Some(alike);
            }
        }

        let finding = &mut results.tests[at];
        if diagnosis.minimal {
            known.extend(diagnosis.causes.iter().cloned());
        }
        if !diagnosis.causes.is_empty() {
            finding.needs = probe.earlier.iter().map(|test| test.name.clone()).collect();
        }
        diagnosis.launches = probe.budget.spent();
        finding.debug = Some(diagnosis);
    }
}
