//! The kind `timing`, on simulated tests that each start three tasks.

use std::sync::atomic::{AtomicUsize, Ordering};

use jriffle_engine::{
    Atom, Entry, Executor, Observation, Result, Scenario, Step, Suite, diagnose, explore, verify,
};
use jriffle_kinds::KINDS;
use jriffle_model::{KindName, Mode, Results, Seed, Standing, TestId, TestName, Verdict};

use crate::world::{World, ending};

struct Threads {
    tests: Vec<&'static str>,
    launches: AtomicUsize,
    /// Stands in as the host.
    world: World,
}

fn test(name: &str) -> TestId {
    TestId {
        module: String::new(),
        name: TestName(format!("a.B#{name}")),
    }
}

impl Threads {
    fn new(tests: &[&'static str]) -> Self {
        Self {
            tests: tests.to_vec(),
            launches: 0.into(),
            world: World::new(Vec::new(), 1),
        }
    }

    fn explore(&self) -> (Suite<'_>, Results) {
        self.explore_kinds(vec![KindName("timing")])
    }

    fn explore_kinds(&self, varied: Vec<KindName>) -> (Suite<'_>, Results) {
        let suite = KINDS.discover(self, &self.world, 1).unwrap();
        let mut results = Results {
            varied,
            ..Results::default()
        };
        explore(KINDS, &suite, &mut results).unwrap();
        let found = Vec::from_iter(results.tests.iter().map(|it| it.test.clone()));
        diagnose(KINDS, &suite, &mut results, &found, 100).unwrap();
        (suite, results)
    }
}

/// How late each task of `name` is.
fn delays(name: &str, scenario: &Scenario, seen: &mut Observation) -> [u32; 3] {
    let (variation, during) = (&scenario.variation, test(name).name.0);
    if name == "alone"
        || variation
            .id()
            .is_none_or(|id| id.mode != Mode::Of(KindName("timing")))
    {
        return [0; 3];
    }
    seen.log
        .extend(Entry::parse(&format!("timing\t{during}\tthreaded")));
    [1, 2, 3].map(|call| {
        let full: Atom = format!("task@a.B.{name}#{call}=250").parse().unwrap();
        let delay = match &variation.parts[0].only {
            _ if variation.control || variation.spared.contains(&test(name)) => None,
            None => Some(full),
            Some(only) => only
                .iter()
                .map(Atom::anytime)
                .find(|it| it.with_value(250) == full),
        };
        delay.map_or(0, |delay| {
            let line = format!("timing\t{during}\t{delay}\t\t\t\t\ta.B.{name}(B.java:{call})");
            seen.log.extend(Entry::parse(&line));
            delay.value.parse().unwrap()
        })
    })
}

impl Executor for Threads {
    fn run(&self, scenario: &Scenario) -> Result<Observation> {
        let is_unlucky = self
            .launches
            .fetch_add(1, Ordering::Relaxed)
            .is_multiple_of(2);
        let (mut seen, mut steps) = (Observation::default(), Vec::new());
        let is_shuffled = scenario
            .variation
            .id()
            .is_some_and(|id| ![Mode::Off, Mode::Of(KindName("timing"))].contains(&id.mode));
        let is_asked = |name: &&&str| {
            scenario.variation.id().is_none() || scenario.steps.contains(&test(name))
        };
        for &name in self.tests.iter().filter(is_asked) {
            let late = delays(name, scenario, &mut seen);
            let sum = late.iter().sum::<u32>();
            let (fails, exception, millis) = match name {
                "sleeps" => (late[1] > 100, "AssertionError", 100),
                // As the first test of a JVM, it loads classes for a second.
                "sleepsWhenWarm" => (
                    late[1] > if steps.is_empty() { 1100 } else { 100 },
                    "AssertionError",
                    100,
                ),
                "costly" | "costlyAndSleeps" if is_shuffled => (true, "AssertionError", 1),
                "costlyAndSleeps" => (late[1] > 100, "AssertionError", 100),
                "sums" => (late[0] > 0 && late[1] > 0, "AssertionError", sum),
                "isNearItsLimit" => (sum > 200, "TimeoutException", 1800 + sum.min(200)),
                "missesASignal" if late[0] > 30 => (true, "TimeoutException", 2000),
                "races" => (is_unlucky || late[2] > 60, "AssertionError", 1),
                "sleepsLonger" => (late[1] > 400, "AssertionError", 400),
                "sleepsForAges" => (late[1] > 30_000, "AssertionError", 30_000),
                "pausesUnseen" => (late[1] > 2000, "AssertionError", 2000),
                "pollsBriefly" => (late[1] > 400, "AssertionError", late[1].min(400)),
                "pollsLong" => (late[1] > 1200, "AssertionError", late[1].clamp(600, 1200)),
                "tosses" => (is_unlucky, "AssertionError", 1),
                _ => (false, "", 1),
            };
            let is_planned = scenario.variation.parts.iter().any(|it| it.only.is_some());
            if is_planned && (name.starts_with("sleeps") || name.starts_with("polls")) {
                let line = format!("timing\t{}\tsleep@a.B.pause#1={millis}", test(name));
                seen.log.extend(Entry::parse(&line));
            }
            steps.push(Step {
                millis: millis.into(),
                ..Step::new(test(name), ending(fails, exception))
            });
        }
        seen.add_jvm(steps);
        seen.launches = 1;
        Ok(seen)
    }
}

fn late(finding: &jriffle_model::Finding, field: &str) -> u64 {
    serde_json::to_value(finding).unwrap()["late"][field]
        .as_u64()
        .unwrap()
}

/// "SUBJECT at SITE" for each cause.
fn causes(results: &Results) -> Vec<String> {
    let of = |finding: &jriffle_model::Finding| {
        let causes = finding.debug.iter().flat_map(|found| &found.causes);
        Vec::from_iter(causes.map(|cause| format!("{} at {}", cause.subject, cause.site)))
    };
    results.tests.iter().flat_map(of).collect()
}

#[test]
fn one_delay_blames_a_test_and_neither_a_sum_nor_its_own_limit_does() {
    let threads = Threads::new(&[
        "alone",
        "waits",
        "sleeps",
        "sums",
        "isNearItsLimit",
        "missesASignal",
    ]);
    let (_, results) = threads.explore();
    assert_eq!(
        causes(&results),
        [
            "delay 40 ms at a.B.missesASignal(B.java:1)",
            "delay 110 ms at a.B.sleeps(B.java:2)"
        ]
    );
    for finding in &results.tests {
        assert_eq!(
            (
                finding.verdict,
                late(finding, "failures"),
                late(finding, "replays")
            ),
            (Verdict::Blamed("timing-dependent"), 5, 5)
        );
        assert!(finding.debug.as_ref().unwrap().launches <= 15);
    }
    assert_eq!(
        Vec::from_iter(
            results
                .left_out
                .iter()
                .map(|it| format!("{}: {}", it.test, it.reason))
        ),
        [
            "a.B#isNearItsLimit: It fails under timing-1, but only because the delay uses up its own time limit.",
            "a.B#sums: It fails under timing-1, but no single delay makes it fail, only several together.",
        ]
    );
    assert_eq!(results.unjudged, []);
}

#[test]
fn later_executions_leave_out_what_uses_no_second_thread() {
    let (_, results) = Threads::new(&["alone", "waits"]).explore();
    let run = results
        .executions
        .iter()
        .map(|it| (it.run.tests_run, it.only.clone(), it.run.not_run.len()));
    let later = (1, Some(vec![test("waits")]), 0);
    assert_eq!(
        Vec::from_iter(run),
        [vec![(2, None, 0)], vec![later; 4]].concat()
    );

    let (_, results) = Threads::new(&["alone"]).explore();
    assert_eq!(
        (
            results.launches,
            results.unjudged.len(),
            results.left_out.len()
        ),
        (2, 0, 0)
    );
}

#[test]
fn a_flaky_test_gets_a_delay_as_its_cause_only_if_that_settles_it() {
    let (_, results) = Threads::new(&["races", "tosses"]).explore();
    let verdicts = results.tests.iter().map(|it| (it.verdict, it.is_blamed()));
    assert_eq!(
        Vec::from_iter(verdicts),
        [
            (Verdict::Blamed("timing-dependent"), true),
            (Verdict::Flaky, false)
        ]
    );
    assert_eq!(late(&results.tests[0], "failures"), 12);
    assert_eq!(causes(&results), ["delay 70 ms at a.B.races(B.java:3)"]);
}

#[test]
fn verify_holds_a_finding_to_the_same_rule() {
    let threads = Threads::new(&["sleeps", "sums"]);
    let (suite, last) = threads.explore();
    let mended = jriffle_model::Finding {
        test: test("sums"),
        ..last.tests[0].clone()
    };
    let verified = verify(
        KINDS,
        &suite,
        &last,
        &[&last.tests[0], &mended],
        Seed(7),
        jriffle_engine::Rigour::Full,
    )
    .unwrap();
    assert_eq!(
        Vec::from_iter(verified.iter().map(|it| it.result)),
        [Standing::StillFailing, Standing::Fixed]
    );
}

#[test]
fn verify_takes_a_proper_wait_for_a_fix_and_no_longer_sleep() {
    let (_, last) = Threads::new(&["sleeps"]).explore();
    for (today, expected) in [
        ("sleepsLonger", Standing::StillFailing),
        ("sleepsForAges", Standing::StillFailing),
        ("pausesUnseen", Standing::StillFailing),
        ("pollsBriefly", Standing::StillFailing),
        ("pollsLong", Standing::Fixed),
        ("waits", Standing::Fixed),
    ] {
        let threads = Threads::new(&[today]);
        let suite = KINDS.discover(&threads, &threads.world, 1).unwrap();
        let finding = jriffle_model::Finding {
            test: test(today),
            ..last.tests[0].clone()
        };
        let verified = verify(
            KINDS,
            &suite,
            &last,
            &[&finding],
            Seed(7),
            jriffle_engine::Rigour::Full,
        )
        .unwrap();
        assert_eq!(verified[0].result, expected, "{verified:?}");
    }
}

#[test]
fn a_test_that_one_kind_cannot_judge_is_open_for_the_next() {
    let threads = Threads::new(&["costly", "costlyAndSleeps"]);
    let (_, results) = threads.explore_kinds(vec![KindName("collections"), KindName("timing")]);
    assert_eq!(
        causes(&results),
        ["delay 110 ms at a.B.costlyAndSleeps(B.java:2)"]
    );
    assert_eq!(
        Vec::from_iter(results.unjudged.iter().map(|it| &it.test)),
        [&test("costly")]
    );
}

#[test]
fn tests_that_only_warm_the_jvm_up_are_no_partners() {
    let (_, results) = Threads::new(&["waits", "sleepsWhenWarm"]).explore();
    let [finding] = &results.tests[..] else {
        panic!("{results:#?}")
    };
    assert_eq!(
        (finding.verdict, &finding.needs[..]),
        (Verdict::Blamed("timing-dependent"), &[][..])
    );
    assert_eq!(late(finding, "failures"), 5);
}
