//! The search of `clock`, on simulated tests that each read the clock three times.

use std::sync::atomic::{AtomicUsize, Ordering};

use jriffle_engine::{Atom, Entry, Executor, Observation, Result, Scenario, Step, explore};
use jriffle_kinds::KINDS;
use jriffle_model::{Finding, KindName, Results, TestId};

use crate::world::{World, ending};

const READ: &str = "read@org.joda.time.Now.get(Now.java:1)";

struct Clocks {
    tests: &'static [&'static str],
    /// How many runs have moved the clock to a boundary.
    moved: AtomicUsize,
}

impl Clocks {
    fn step(&self, name: &str, scenario: &Scenario, log: &mut Vec<Entry>) -> Step {
        let test = TestId::new("", &format!("a.B#{name}"));
        let part = scenario.variation.parts.first();
        let atoms = Vec::from_iter(part.iter().flat_map(|it| it.atoms()));
        let is_own = |it: &&&Atom| it.api == "read" && [&*test.name.0, ""].contains(&&*it.during);
        let step = atoms.iter().find(is_own);
        let is_control = atoms.iter().any(|it| it.api == "moved");
        let is_far = step.is_some_and(|it| ["next-day", "next-month"].contains(&&*it.value));
        let is_passed_at = |call| !is_control && step.is_some_and(|it| it.calls == [call]);
        let count = self
            .moved
            .fetch_add(usize::from(step.is_some()), Ordering::Relaxed);
        let reads = if name == "readsOnce" { 1 } else { 3 };
        let lines = (1..=reads).map(|call| format!("clock\t{test}\t{READ}#{call}"));
        log.extend(
            lines
                .filter(|_| part.is_some())
                .flat_map(|it| Entry::parse(&it)),
        );
        let fails = match name {
            "second" => is_passed_at(2),
            "midnight" => is_passed_at(2) && is_far,
            "expires" => is_far,
            "expiresAndRaces" => is_far || is_passed_at(1) || is_passed_at(3),
            "onlyWhenWarm" => is_passed_at(2) && scenario.warm,
            "everyOtherTime" => step.is_some() && count.is_multiple_of(2),
            _ => false,
        };
        Step::new(test, ending(fails, "AssertionError"))
    }
}

impl Executor for Clocks {
    fn run(&self, scenario: &Scenario) -> Result<Observation> {
        let mut seen = Observation::default();
        let is_asked = |name: &&&str| {
            scenario.steps.is_empty() || scenario.steps.iter().any(|it| it.name.0[4..] == ***name)
        };
        let names = self.tests.iter().filter(is_asked);
        let steps = names
            .map(|it| self.step(it, scenario, &mut seen.log))
            .collect();
        seen.add_jvm(steps);
        Ok(seen)
    }
}

/// Each finding with its step, and how many runs have moved the clock.
fn found(tests: &'static [&'static str]) -> (Vec<String>, usize) {
    let (clocks, host) = (
        Clocks {
            tests,
            moved: 0.into(),
        },
        World::new(Vec::new(), 1),
    );
    let mut results = Results {
        varied: vec![KindName("clock")],
        ..Results::default()
    };
    explore(
        KINDS,
        &KINDS.discover(&clocks, &host, 1).unwrap(),
        &mut results,
    )
    .unwrap();
    let told = |it: &Finding| {
        let json = serde_json::to_value(it).unwrap();
        format!(
            "{} {}",
            it.test,
            json["steps"][0].as_str().unwrap().replace(READ, "")
        )
    };
    (
        results.tests.iter().map(told).collect(),
        clocks.moved.into_inner(),
    )
}

#[test]
fn the_smallest_unit_is_named_and_another_date_alone_blames_nobody() {
    assert_eq!(
        found(&[
            "correct",
            "expires",
            "expiresAndRaces",
            "midnight",
            "second"
        ])
        .0,
        [
            "a.B#expiresAndRaces #3=next-second",
            "a.B#midnight #2=next-day",
            "a.B#second #2=next-second"
        ]
    );
}

#[test]
fn neither_a_warm_jvm_nor_a_rhythm_makes_a_finding() {
    assert_eq!(found(&["onlyWhenWarm"]).0, [""; 0]);
    assert_eq!(found(&["everyOtherTime"]).0, [""; 0]);
}

#[test]
fn a_test_that_reads_once_is_never_tried() {
    assert_eq!(found(&["readsOnce"]), (Vec::new(), 0));
}
