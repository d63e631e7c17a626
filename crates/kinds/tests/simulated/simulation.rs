//! What must hold for any suite.

use std::collections::BTreeSet;

use jriffle_engine::{Executor, Scenario};
use jriffle_model::{Results, TestId, Verdict};

use crate::draw;
use crate::world::{Behaviour, World};

const SUITES: u64 = 10_000;
/// The rate that docs/test.md promises.
const COINS_FOR_EACH_MISTAKE: usize = 300;

fn behaviour_of(world: &World, test: &TestId) -> Option<Behaviour> {
    let mut tests = world.tests();
    tests.find_map(|(_, known, behaviour)| (*known == test.method()).then_some(behaviour))
}

fn depends_on_order(world: &World, test: &TestId) -> bool {
    use Behaviour::*;
    match behaviour_of(world, test) {
        None => world
            .classes
            .iter()
            .any(|class| class.id == *test && class.set_up.is_some()),
        Some(Rows) => test.name.0.ends_with("[1]"),
        Some(behaviour) => matches!(
            behaviour,
            Ordered(_)
                | InLibrary(_)
                | Polluter(_)
                | Setter(_)
                | Leftover
                | ReadsCache(_)
                | SharesCache(_)
        ),
    }
}

fn blamed(results: &Results) -> impl Iterator<Item = &TestId> {
    let findings = results.tests.iter();
    let blamed = findings.filter(|finding| finding.verdict == Verdict::Blamed("order-dependent"));
    blamed.map(|finding| &finding.test)
}

/// Each test has really run in each execution, or the results say that it has not, and why.
fn no_test_is_lost(world: &World, results: &Results) {
    let excused = results
        .unjudged
        .iter()
        .chain(&results.left_out)
        .map(|remark| &remark.test);
    let excused =
        BTreeSet::from_iter(excused.chain(results.tests.iter().map(|finding| &finding.test)));
    for (_, test, behaviour) in world.tests() {
        let is_known = results.suite.iter().any(|known| known.method() == *test);
        assert_eq!(
            is_known,
            ![Behaviour::Disabled, Behaviour::Unseen].contains(&behaviour),
            "{test}"
        );
    }
    assert_eq!(results.executions.len(), results.schedule.runs);
    for execution in &results.executions {
        for test in &results.suite {
            if execution
                .run
                .why_not_run
                .iter()
                .any(|why| why.test == *test)
            {
                assert!(
                    excused.contains(test),
                    "{test} did not run in {}",
                    execution.id
                );
            } else {
                // A finding may run unvaried, for the sake of the tests that need it.
                assert!(
                    world.state().ran.contains(&(execution.id, test.method()))
                        || blamed(results).any(|finding| finding == test),
                    "{test}"
                );
            }
        }
        for failed in &execution.run.failed {
            assert!(
                excused.contains(&failed.test) || results.knock_on.contains(&failed.test),
                "{}",
                failed.test
            );
        }
    }
}

/// Every order is swapped in `reverse`, so each test that depends on one must have come to light.
fn exit_0_hides_nothing(world: &World, results: &Results) {
    for (_, test, behaviour) in world.tests() {
        assert!(
            !matches!(behaviour, Behaviour::Unseen | Behaviour::GoesDown(_)),
            "{test} was never judged"
        );
    }
    for test in results
        .suite
        .iter()
        .chain(world.classes.iter().map(|class| &class.id))
    {
        let has_tests = || {
            results.suite.iter().any(|known| {
                known.name.class() == test.name.0
                    && known.module == test.module
                    && results
                        .stock
                        .failed
                        .iter()
                        .all(|failed| failed.test != *known)
            })
        };
        let is_hidden = match behaviour_of(world, test) {
            Some(Behaviour::ReadsCache(_)) => results.executions[0]
                .run
                .failed
                .iter()
                .any(|failed| failed.test == *test),
            Some(_) => depends_on_order(world, test),
            None => depends_on_order(world, test) && has_tests(),
        };
        assert!(!is_hidden, "exit 0 hides {test}");
    }
    for execution in &results.executions {
        for why in &execution.run.why_not_run {
            assert!(
                ["assumption", "stock JDK", "fewer cases"]
                    .iter()
                    .any(|rule| why.reason.contains(rule)),
                "{why:?}"
            );
        }
    }
}

fn replays_fail(world: &mut World, results: &Results) {
    world.loss = 0.0;
    for finding in results
        .tests
        .iter()
        .filter(|finding| depends_on_order(world, &finding.test))
    {
        let narrow = finding
            .debug
            .as_ref()
            .and_then(|found| found.replay.as_ref());
        for replay in finding.replay.iter().chain(narrow) {
            let scenario: Scenario = serde_json::from_str(replay).unwrap();
            let seen = world.run(&scenario).unwrap();
            let mut failures = seen.failures();
            assert!(
                failures.any(|(test, failure)| test.method() == finding.test.method()
                    && failure.is_same_as(&finding.failure)),
                "{replay}"
            );
        }
    }
}

/// Names the seed when an assertion fails.
struct Seed(u64);

impl Drop for Seed {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let world = draw::world(self.0);
            eprintln!("seed {}, loss {}", self.0, world.loss);
            world.tests().for_each(|(class, test, behaviour)| {
                eprintln!("{test} {behaviour:?} {:?}", class.set_up)
            });
        }
    }
}

#[test]
fn ten_thousand_suites_get_sound_verdicts() {
    let (mut coins, mut mislabelled, mut findings, mut green) = (0, 0, 0, 0);
    for seed in (0..SUITES).map(Seed) {
        let mut world = draw::world(seed.0);
        let (suite, mut results) = world.explore();
        coins += world
            .tests()
            .filter(|test| test.2 == Behaviour::Coin)
            .count();
        for test in blamed(&results) {
            let is_coin = behaviour_of(&world, test) == Some(Behaviour::Coin);
            assert!(
                is_coin || depends_on_order(&world, test),
                "{test} is correct"
            );
            mislabelled += usize::from(is_coin);
            findings += 1;
        }
        no_test_is_lost(&world, &results);
        if blamed(&results).next().is_none() && results.unjudged.is_empty() {
            exit_0_hides_nothing(&world, &results);
            green += 1;
        }

        let budget = [1, 2, 5, 100][seed.0 as usize % 4];
        let before = world.state().scenarios.len();
        World::debug(&suite, &mut results, budget).unwrap();
        let spent = Vec::from_iter(
            results
                .tests
                .iter()
                .map(|finding| finding.debug.as_ref().unwrap().launches),
        );
        assert!(spent.iter().all(|&launches| launches <= budget));
        assert_eq!(
            world.state().scenarios.len() - before,
            spent.iter().sum::<usize>()
        );
        drop(suite);
        replays_fail(&mut world, &results);
    }
    println!(
        "{findings} findings, {green} suites with exit 0, {mislabelled} of {coins} coins blamed"
    );
    assert!(findings > 5000 && green > 2000 && coins > 5000);
    assert!(mislabelled * COINS_FOR_EACH_MISTAKE < coins);
}
