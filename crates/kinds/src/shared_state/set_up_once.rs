//! Tells a test that spoils its own second run from a class whose set-up or teardown can run only once.
//!
//! The control is the same run with the first of the two left hollow: the class is set up and torn down, and the test's
//! code does not run. A failure that is still there is not the test's doing.

use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;
use jriffle_model::TestId;

use super::twice::Runs;
use jriffle_engine::{Observation, Proof, Result, Ruling, Scenario, Step, Suite};

/// Excuses those of `rulings` whose class is at fault. `twice` makes the run of some tests with no company.
/// Returns those classes.
pub fn excuse(
    suite: &Suite,
    rulings: &mut [(TestId, Ruling)],
    twice: impl Fn(&[TestId]) -> Scenario,
) -> Result<HashSet<TestId>> {
    let proofs = rulings.iter().filter_map(|(_, ruling)| match ruling {
        Ruling::Blamed(proof) => Some(&**proof),
        _ => None,
    });
    let (mut plain, special): (Vec<&Proof>, Vec<&Proof>) =
        proofs.partition(|proof| proof.needs.is_empty() && proof.scenario.hidden.is_empty());
    let tests =
        |proofs: &[&Proof]| Vec::from_iter(proofs.iter().map(|proof| proof.step.test.clone()));
    // One launch clears most. The others are tried by class, so that none is excused for another class's teardown.
    if !plain.iter().map(|it| it.step.test.name.class()).all_equal() {
        let seen = run_hollow(suite, twice(&tests(&plain)))?;
        let runs = Runs::of(&seen);
        plain.retain(|proof| !passes_second_time(&runs, &proof.step));
    }
    let mut by_class = BTreeMap::<_, Vec<_>>::new();
    for proof in plain {
        by_class
            .entry(proof.step.test.class())
            .or_default()
            .push(proof);
    }
    let trials = by_class
        .into_values()
        .map(|proofs| (twice(&tests(&proofs)), proofs));
    let mut innocent = HashSet::new();
    for (scenario, proofs) in trials.chain(
        special
            .into_iter()
            .map(|proof| (proof.scenario.clone(), vec![proof])),
    ) {
        let seen = run_hollow(suite, scenario)?;
        let runs = Runs::of(&seen);
        let hollow = seen.all_steps().filter(|step| step.is_hollow());
        let hollow = HashSet::from_iter(hollow.map(|step| &step.test));
        let excused = proofs
            .into_iter()
            .filter(|proof| fails_regardless(&runs, &hollow, &proof.step));
        innocent.extend(excused.map(|proof| proof.step.test.clone()));
    }
    for (test, ruling) in rulings
        .iter_mut()
        .filter(|(test, _)| innocent.contains(test))
    {
        *ruling = ruling_on(test);
    }
    Ok(innocent.iter().map(TestId::class).collect())
}

/// For a test of such a class.
pub fn ruling_on(test: &TestId) -> Ruling {
    Ruling::Excused(format!(
        "It cannot be run twice, because the set-up or teardown of {} can run only once in a JVM.",
        test.name.class()
    ))
}

fn run_hollow(suite: &Suite, mut scenario: Scenario) -> Result<Observation> {
    scenario.hollow = true;
    suite.run(&scenario)
}

fn passes_second_time(runs: &Runs, failed: &Step) -> bool {
    let second = runs.second(&failed.test);
    second
        .is_some_and(|step| step.ending.why_not_run().is_none() && step.ending.failure().is_none())
}

/// Not every framework lets a test be left hollow, and then the run shows nothing.
fn fails_regardless(runs: &Runs, hollow: &HashSet<&TestId>, failed: &Step) -> bool {
    let was_hollow = match failed.test.name.is_class() {
        true => !hollow.is_empty(),
        false => hollow.contains(&failed.test),
    };
    let second = runs.second(&failed.test);
    was_hollow && second.is_some_and(|second| second.ending.is_same_as(&failed.ending))
}
