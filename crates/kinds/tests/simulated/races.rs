//! The search of `timing`, on simulated tests in which two threads each read a field and then write it.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use jriffle_engine::{
    Atom, Entry, Executor, Observation, Result, Scenario, Step, diagnose, explore, verify,
};
use jriffle_kinds::KINDS;
use jriffle_model::{Finding, KindName, Results, Seed, Standing, TestId, Verdict};

use crate::world::{World, ending};

const READ: &str = "read@a.C.add/count";
const WRITE: &str = "write@a.C.add/count";

struct Races {
    tests: Vec<String>,
    coin: AtomicU64,
    /// How often some test has been traced.
    traces: AtomicUsize,
    /// Stands in as the host.
    world: World,
}

fn test(name: &str) -> TestId {
    TestId::new("", &format!("a.B#{name}"))
}

impl Races {
    fn new(tests: &[&str]) -> Self {
        Self {
            tests: tests.iter().map(ToString::to_string).collect(),
            coin: 1.into(),
            traces: 0.into(),
            world: World::new(Vec::new(), 1),
        }
    }

    fn explore(&self) -> Results {
        let suite = KINDS.discover(self, &self.world, 1).unwrap();
        let mut results = Results {
            varied: vec![KindName("timing")],
            ..Results::default()
        };
        explore(KINDS, &suite, &mut results).unwrap();
        let blamed = results.tests.iter().filter(|it| it.is_blamed());
        let blamed = Vec::from_iter(blamed.map(|it| it.test.clone()));
        diagnose(KINDS, &suite, &mut results, &blamed, 100).unwrap();
        results
    }

    fn toss(&self) -> bool {
        let step = |state: u64| Some(state.wrapping_mul(6_364_136_223_846_793_005) + 1);
        let state = self
            .coin
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, step);
        state.unwrap() >> 63 == 1
    }

    fn step(&self, name: &str, scenario: &Scenario, log: &mut Vec<Entry>) -> Step {
        let (variation, during) = (&scenario.variation, test(name).name.0);
        let chosen = variation
            .parts
            .iter()
            .flat_map(|it| it.only.iter().flatten());
        let own = chosen.filter(|it| it.during.is_empty() || it.during == during);
        let holds = Vec::from_iter(own.filter(|_| !variation.control).map(Atom::anytime));
        let has = |start: &str| holds.iter().any(|it| it.to_string().starts_with(start));
        let is_reversed = holds
            .iter()
            .any(|it| it.api == "start" && it.value.ends_with("last-first"));
        let is_overtaken = has(WRITE) && !is_reversed;

        let mut lines = Vec::from_iter(
            holds
                .iter()
                .map(|it| format!("{it}\t\t\t\t\ta.C.add(C.java:2)")),
        );
        if name != "alone" {
            lines.extend(["threaded".to_owned(), "own-threads=250".to_owned()]);
        }
        lines.extend((name == "marked").then(|| "in-depth".to_owned()));
        if variation.traced {
            self.traces.fetch_add(1, Ordering::Relaxed);
            let steps: &[_] = match is_overtaken {
                true => &[
                    (1, READ, ""),
                    (1, WRITE, "held"),
                    (2, READ, ""),
                    (2, WRITE, ""),
                    (1, WRITE, ""),
                ],
                false => &[(1, READ, ""), (1, WRITE, ""), (2, READ, ""), (2, WRITE, "")],
            };
            // These two have far more sites than a default run tries.
            let sites = if ["marked", "wide"].contains(&name) {
                150
            } else {
                1
            };
            let all = (0..sites).flat_map(|site| steps.iter().map(move |step| (site, step)));
            for (sequence, (site, (thread, key, held))) in all.enumerate() {
                let (act, line) = if *key == READ {
                    ("read", 1)
                } else {
                    ("write", 2)
                };
                let suffix = if sites == 1 {
                    String::new()
                } else {
                    format!("/{site}")
                };
                lines.push(format!(
                    "{key}{suffix}#{thread}\t\ta.C.count\t\t\ta.C.add(C.java:{line})\t{sequence}\t{thread}\t{site}\t1\t{act}\t\t{held}"
                ));
            }
        }
        let is_on = variation.id().is_some_and(|id| id.kind().0 == "timing");
        let lines = lines.iter().filter(|_| is_on);
        log.extend(lines.flat_map(|line| Entry::parse(&format!("timing\t{during}\t{line}"))));

        let fails = match name {
            "loses" => has(WRITE),
            "needsItsOrder" => is_overtaken,
            "onlyWhenWarm" => has(WRITE) && scenario.warm,
            "losesByItself" => has(WRITE) || holds.is_empty() && self.toss(),
            "marked" | "wide" => has(&format!("{WRITE}/149#")),
            _ => name.starts_with("coin") && self.toss(),
        };
        Step::new(test(name), ending(fails, "AssertionError"))
    }
}

impl Executor for Races {
    fn run(&self, scenario: &Scenario) -> Result<Observation> {
        let mut seen = Observation::default();
        let is_asked =
            |name: &&String| scenario.steps.is_empty() || scenario.steps.contains(&test(name));
        let names = self.tests.iter().filter(is_asked);
        let steps = names
            .map(|name| self.step(name, scenario, &mut seen.log))
            .collect();
        seen.add_jvm(steps);
        seen.launches = usize::from(!scenario.warm);
        Ok(seen)
    }
}

fn holds(finding: &Finding) -> String {
    let json = serde_json::to_value(finding).unwrap();
    format!(
        "{} {}",
        finding.test,
        json["late"]["delay"].as_str().unwrap_or("none")
    )
}

#[test]
fn a_race_gets_the_fewest_holds_that_owe_nothing_to_luck() {
    let results = Races::new(&[
        "alone",
        "guarded",
        "loses",
        "losesByItself",
        "needsItsOrder",
    ])
    .explore();
    let hold = format!("{WRITE}#1=1000,turn-2,each,last-first");
    assert_eq!(
        Vec::from_iter(results.tests.iter().map(holds)),
        [
            format!("a.B#loses {hold}"),
            format!("a.B#losesByItself {hold}"),
            format!("a.B#needsItsOrder start@*#1-999=1000,turn-1;{hold}"),
        ]
    );
    let cause = &results.tests[0].causes()[0];
    assert_eq!(cause.subject, "a.C.count");
    assert_eq!(
        cause.story,
        "Thread 1 reads C.count at C.java:1, then is held at C.java:2. Thread 2 reads C.count at C.java:1, then writes C.count at C.java:2. \
         Thread 1 writes C.count at C.java:2. The test then fails at B.java:9."
    );
    assert_eq!((results.left_out.len(), results.unjudged.len()), (0, 0));
}

#[test]
fn a_failure_that_no_new_jvm_shows_is_told_and_not_blamed() {
    let results = Races::new(&["onlyWhenWarm"]).explore();
    assert_eq!(results.tests, []);
    assert!(
        results.left_out[0]
            .reason
            .starts_with("It failed while threads were held")
    );
}

#[test]
fn a_test_with_one_thread_is_never_traced() {
    let races = Races::new(&["alone"]);
    assert_eq!(
        (races.explore().launches, races.traces.into_inner()),
        (2, 0)
    );
}

#[test]
fn a_marked_test_is_explored_in_depth_and_an_unfinished_one_is_counted() {
    let results = Races::new(&["marked", "wide"]).explore();
    let found = Vec::from_iter(results.tests.iter().map(|it| &it.test));
    assert_eq!(found, [&test("marked")]);
    assert!(results.notes[0].starts_with("1 test with threads has more interleavings"));
}

#[test]
fn the_search_blames_hardly_any_coin() {
    let names = Vec::from_iter((0..20).map(|number| format!("coin{number}")));
    let races = Races::new(&Vec::from_iter(names.iter().map(String::as_str)));
    let findings = (0..50).flat_map(|_| races.explore().tests);
    let is_searched = |it: &Finding| it.verdict != Verdict::Flaky && holds(it).contains("turn");
    let (blamed, others): (Vec<_>, Vec<_>) = findings.partition(is_searched);
    assert!(others.len() > 900, "{}", others.len());
    assert!(blamed.len() <= 2, "{} of 1,000", blamed.len());
}

#[test]
fn verify_holds_the_threads_again() {
    let last = Races::new(&["loses"]).explore();
    for (today, expected) in [
        ("loses", Standing::StillFailing),
        ("guarded", Standing::Fixed),
    ] {
        let races = Races::new(&[today]);
        let suite = KINDS.discover(&races, &races.world, 1).unwrap();
        let mut finding = last.tests[0].clone();
        finding.test = test(today);
        // The edit has renamed the method, so the stored holds are never reached.
        let text = serde_json::to_string(&finding)
            .unwrap()
            .replace("a.C.add/", "a.C.old/");
        let finding = serde_json::from_str(&text).unwrap();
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
