//! Further victims of a known polluter. An order that puts a cleaner between the two hides them.

use std::collections::HashSet;

use itertools::Itertools;
use jriffle_engine::{Ruling, Scenario, Suite};
use jriffle_model::{ExecutionId, TestId};

/// Each costs a run of its JVM's tests.
const MOST_POLLUTERS: usize = 3;

/// The new polluters of `rulings` that break tests of several classes on their own, and so are likely to break more.
pub fn far_reaching(rulings: &[(TestId, Ruling)], known: &HashSet<TestId>) -> Vec<TestId> {
    let pairs = rulings.iter().filter_map(|(victim, ruling)| match ruling {
        Ruling::Blamed(proof) if proof.needs.len() == 1 => {
            Some((&proof.needs[0], victim.name.class()))
        }
        _ => None,
    });
    let classes = pairs.unique().counts_by(|(polluter, _)| polluter);
    let new = classes
        .into_iter()
        .filter(|(polluter, count)| *count > 1 && !known.contains(polluter));
    let worst_first = new.sorted_by(|a, b| b.1.cmp(&a.1).then(a.0.cmp(b.0)));
    Vec::from_iter(worst_first.take(MOST_POLLUTERS).map(|it| it.0.clone()))
}

/// The polluter, and then the tests of the other classes in its JVM that are still open.
pub fn after_polluter(
    suite: &Suite,
    id: ExecutionId,
    polluter: &TestId,
    is_open: &dyn Fn(&TestId) -> bool,
) -> Scenario {
    let jvm = suite.method(polluter).jvm;
    let others = suite.methods.iter().filter(|it| {
        it.jvm == jvm
            && it.id.name.outermost_class() != polluter.name.outermost_class()
            && (it.is_ordered || it.tests.iter().any(is_open))
    });
    let steps = [polluter].into_iter().chain(others.map(|it| &it.id));
    suite.arranged(id.into(), steps.cloned().collect())
}
