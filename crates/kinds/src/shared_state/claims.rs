//! Proves that tests depend on their partners, for many partners in the same launches.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use jriffle_model::TestId;

use super::files;
use super::partners::{Pairing, Partners};
use jriffle_engine::{Observation, Proof, REPEATS, Result, Step, Suite, in_turn};

/// Forwards and backwards. A hint that is a coin's doing seldom lasts that long.
pub const HINT_TURNS: usize = 2;
/// For the proof after a hint has failed, which gives a coin a second chance.
pub const LATER_REPEATS: usize = REPEATS + 2;

/// That each of `tests` fails on one side of `partners`, and passes on the other.
#[derive(Clone)]
pub struct Claim {
    pub partners: Partners,
    pub tests: Vec<TestId>,
}

/// The classes and methods that some items of a batch run.
#[derive(Default)]
struct Taken {
    /// With whether all items that use the class lie wholly in it.
    classes: HashMap<String, bool>,
    methods: HashSet<TestId>,
}

/// Splits `items` so that those of one batch can run one after the other, in either direction.
/// A framework keeps a class together, so two items may share one only if neither has another.
pub fn batches<T>(suite: &Suite, items: Vec<T>, steps: impl Fn(&T) -> Vec<TestId>) -> Vec<Vec<T>> {
    let class = |method: &TestId| {
        let at = suite.positions_of(method).first().copied();
        let root = at.and_then(|at| suite.methods[at].root.as_deref());
        format!(
            "{}:{}",
            method.module,
            root.unwrap_or(method.name.outermost_class())
        )
    };
    let mut batches = Vec::<(Taken, Vec<T>)>::new();
    let items = items.into_iter().map(|item| (steps(&item), item));
    for (steps, item) in items.sorted_by_cached_key(|(steps, _)| steps.first().map(class)) {
        let classes = Vec::from_iter(steps.iter().map(class).unique());
        let is_within = classes.len() == 1;
        let fits = |(taken, _): &(Taken, _)| {
            let mut shared = classes.iter().filter_map(|it| taken.classes.get(it));
            shared.all(|&others_are| others_are && is_within)
                && !steps.iter().any(|step| taken.methods.contains(step))
        };
        let at = batches.iter().position(fits).unwrap_or_else(|| {
            batches.push(Default::default());
            batches.len() - 1
        });
        let (taken, batch) = &mut batches[at];
        (taken.classes).extend(classes.into_iter().map(|it| (it, is_within)));
        taken.methods.extend(steps);
        batch.push(item);
    }
    batches.into_iter().map(|(_, batch)| batch).collect()
}

/// Keeps in `claims` the tests that bear them out in `turns` runs with their partners and as many without. Gives their failures.
/// Every other turn goes backwards, so that all that always precedes a test is its own partners.
pub fn try_out(
    pairing: &Pairing,
    claims: &mut Vec<Claim>,
    turns: usize,
) -> Result<HashMap<TestId, Step>> {
    let mut failures = HashMap::<TestId, Step>::new();
    for turn in 0..turns {
        for with_partners in in_turn(turn, [true, false]) {
            let steps = claims.iter().flat_map(|Claim { partners, tests }| {
                pairing.steps(if with_partners { &partners.tests } else { &[] }, tests)
            });
            let scenario = pairing.arranged(steps.unique().collect());
            let seen = pairing.suite.run_on(pairing.budget, &scenario)?;
            for Claim { partners, tests } in claims.iter_mut() {
                tests.retain(|test| match partners.pollute == with_partners {
                    true => fails_as_before(&seen, test, &mut failures),
                    false => seen.passed(test),
                });
            }
            claims.retain(|claim| !claim.tests.is_empty());
        }
        claims.reverse();
        claims.iter_mut().for_each(|claim| claim.tests.reverse());
    }
    Ok(failures)
}

fn fails_as_before(
    seen: &Observation,
    test: &TestId,
    failures: &mut HashMap<TestId, Step>,
) -> bool {
    let failed = seen.step(test).filter(|_| seen.failed(test));
    failed.is_some_and(|step| {
        let first = failures.entry(test.clone()).or_insert_with(|| step.clone());
        first.ending.is_same_as(&step.ending)
    })
}

/// The proofs of those tests that bear out their claims `repeats` times, each time in new JVMs.
pub fn prove(pairing: &Pairing, claims: Vec<Claim>, repeats: usize) -> Result<Vec<Proof>> {
    let pairing = Pairing {
        warm: false,
        ..*pairing
    };
    let mut proofs = Vec::new();
    let steps = |claim: &Claim| pairing.steps(&claim.partners.tests, &claim.tests);
    for mut batch in batches(pairing.suite, claims, steps) {
        let methods = batch.iter().flat_map(|it| &it.tests).map(TestId::method);
        let tried_with_others = !methods.into_iter().all_equal();
        let failures = try_out(&pairing, &mut batch, repeats)?;
        for Claim { partners, tests } in &batch {
            for test in tests {
                let step = failures[test].clone();
                proofs.push(proof(&pairing, partners, step, tried_with_others)?);
            }
        }
    }
    Ok(proofs)
}

fn proof(
    pairing: &Pairing,
    partners: &Partners,
    step: Step,
    tried_with_others: bool,
) -> Result<Proof> {
    let (needs, passes_after) = match partners.pollute {
        true => (partners.tests.clone(), Vec::new()),
        false => (Vec::new(), partners.tests.clone()),
    };
    let tests = [step.test.clone()];
    let mut scenario = pairing.scenario(&needs, &tests);
    if !scenario.hidden.is_empty() {
        let passing = pairing.scenario(&passes_after, &tests);
        scenario.hidden = files::fewest(pairing.suite, &passing, |seen| seen.passed(&step.test))?;
    }
    Ok(Proof {
        step,
        scenario,
        needs,
        passes_after,
        tried_with_others,
    })
}
