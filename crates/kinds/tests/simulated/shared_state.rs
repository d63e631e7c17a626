//! `test-order` and `rerun` on suites whose tests use numbered variables.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Mutex;

use jriffle_engine::{
    Atom, Ending, Entry, Executor, Observation, Result, Scenario, Step, diagnose, explore,
};
use jriffle_kinds::KINDS;
use jriffle_model::{Failure, KindName, Results, TestId, TestName};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::world::World;

const TEST_ORDER: KindName = KindName("test-order");
const RERUN: KindName = KindName("rerun");
use Act::*;

#[derive(Clone, Copy)]
enum Act {
    Nothing,
    Set(usize, i32),
    Expect(usize, i32),
    /// Expects 0, and leaves 1.
    Consume(usize),
    /// Fails if the file is there, and leaves it.
    CreateFile,
    Coin,
    /// Uses what the teardown of its class closes for good.
    UsePool,
    /// A coin that is thrown once in each JVM.
    LastingCoin,
    /// Passes unless both variables are set.
    ExpectEither(usize, usize),
    /// Sets the second variable, and fails if both were set.
    ConsumeAfter(usize, usize),
}

/// What becomes of a warm scenario.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Warmth {
    RunsCold,
    Truthful,
    /// Every variable keeps its value from the scenario before, as one in a library does.
    Remembers,
    /// No test changes any variable.
    Forgets,
    /// Each test ends at random.
    Raves,
}

const WARMTHS: [Warmth; 5] = [
    Warmth::RunsCold,
    Warmth::Truthful,
    Warmth::Remembers,
    Warmth::Forgets,
    Warmth::Raves,
];

/// A class whose name starts with `Ordered` declares its order. One that starts with `Forked` has a JVM of its own.
struct Lab {
    tests: Vec<TestId>,
    acts: HashMap<TestId, Act>,
    /// Whether the tracker sees the variables.
    is_visible: bool,
    warmth: Warmth,
    remembered: Mutex<BTreeMap<usize, i32>>,
    random: Mutex<ChaCha8Rng>,
    scenarios: Mutex<Vec<Scenario>>,
}

fn lab<S: AsRef<str>>(classes: &[(S, &[Act])]) -> Lab {
    let tests = Vec::from_iter(classes.iter().flat_map(|(class, acts)| {
        acts.iter().enumerate().map(move |(at, act)| {
            let name = TestName(format!("{}#t{at}", class.as_ref()));
            (
                TestId {
                    module: String::new(),
                    name,
                },
                *act,
            )
        })
    }));
    Lab {
        tests: tests.iter().map(|(test, _)| test.clone()).collect(),
        acts: tests.into_iter().collect(),
        is_visible: true,
        warmth: Warmth::Truthful,
        remembered: Mutex::default(),
        random: ChaCha8Rng::seed_from_u64(1).into(),
        scenarios: Mutex::default(),
    }
}

impl Executor for Lab {
    fn run(&self, scenario: &Scenario) -> Result<Observation> {
        self.scenarios.lock().unwrap().push(scenario.clone());
        let (variation, mut seen) = (&scenario.variation, Observation::default());
        let steps = if variation.id().is_none() {
            &self.tests
        } else {
            &scenario.steps
        };
        let mut has_file = variation.id().is_some() && scenario.hidden.is_empty();
        let warmth = if scenario.warm {
            self.warmth
        } else {
            Warmth::RunsCold
        };
        for forked in [false, true] {
            let (mut values, mut ran) = (BTreeMap::new(), Vec::new());
            if warmth == Warmth::Remembers {
                values = self.remembered.lock().unwrap().clone();
            }
            let (mut begun, mut coin) = (HashSet::new(), None);
            for test in steps
                .iter()
                .filter(|test| test.name.0.starts_with("Forked") == forked)
            {
                let is_repeat = !begun.insert(test);
                if scenario.hollow && !is_repeat {
                    let hollow = Failure {
                        exception: "dev.jriffle.agent.run.Hollow".to_owned(),
                        ..Failure::default()
                    };
                    ran.push(Step::new(test.clone(), Ending::Failed(hollow.into())));
                    continue;
                }
                let (act, before) = (self.acts[test], values.clone());
                let passes = match act {
                    _ if warmth == Warmth::Raves => self.random.lock().unwrap().random(),
                    LastingCoin => {
                        *coin.get_or_insert_with(|| self.random.lock().unwrap().random())
                    }
                    ExpectEither(one, other) => {
                        !(values.contains_key(&one) && values.contains_key(&other))
                    }
                    ConsumeAfter(one, other) => {
                        values.insert(other, 1).is_none() || !values.contains_key(&one)
                    }
                    UsePool => !is_repeat,
                    Nothing => true,
                    Set(variable, value) => {
                        values.insert(variable, value);
                        true
                    }
                    Expect(variable, value) => *values.get(&variable).unwrap_or(&0) == value,
                    Consume(variable) => values.insert(variable, 1).unwrap_or(0) == 0,
                    CreateFile => {
                        seen.written = vec!["other.log".to_owned(), "once.txt".to_owned()];
                        has_file |= !scenario.hidden.is_empty()
                            && !scenario.hidden.contains(&seen.written[1]);
                        !std::mem::replace(&mut has_file, true)
                    }
                    Coin => self.random.lock().unwrap().random(),
                };
                if let (
                    Some((id, tracking)),
                    true,
                    Set(variable, _) | Expect(variable, _) | Consume(variable),
                ) = (
                    variation
                        .parts
                        .first()
                        .and_then(|it| Some((it.id, it.settings.as_ref()?))),
                    self.is_visible,
                    act,
                ) {
                    let state = format!("S.v{variable}");
                    let [old, new] = [&before, &values]
                        .map(|values| values.get(&variable).unwrap_or(&0).to_string());
                    if tracking.iter().any(|undo: &Atom| {
                        undo.value == state
                            && [&test.name.0[..], test.name.class()].contains(&&undo.during[..])
                    }) {
                        values = before;
                    }
                    let change = if old == new {
                        String::new()
                    } else {
                        format!("\t{old}\t{new}\t{new}")
                    };
                    let first = if matches!(act, Set(..)) {
                        "overwrites"
                    } else {
                        "reads"
                    };
                    for scope in [&test.name.0, test.name.class()] {
                        let line =
                            format!("{}\t{scope}\t{first}=project\t\t{state}{change}", id.kind());
                        seen.log.extend(Entry::parse(&line));
                    }
                }
                if warmth == Warmth::Forgets {
                    values.clear();
                }
                let ending = if passes {
                    Ending::Passed
                } else {
                    Ending::Failed(Box::default())
                };
                ran.push(Step {
                    is_ordered: test.name.0.starts_with("Ordered"),
                    ..Step::new(test.clone(), ending)
                });
            }
            if !ran.is_empty() {
                seen.launches += usize::from(warmth == Warmth::RunsCold);
                if warmth == Warmth::Remembers {
                    *self.remembered.lock().unwrap() = values;
                }
                seen.add_jvm(ran);
            }
        }
        Ok(seen)
    }
}

impl Lab {
    fn run_all(&self, kind: KindName, debugs: bool) -> Results {
        let host = World::new(Vec::new(), 1);
        let suite = KINDS.discover(self, &host, 1).unwrap();
        let mut results = Results {
            varied: vec![kind],
            ..Results::default()
        };
        explore(KINDS, &suite, &mut results).unwrap();
        let tests = Vec::from_iter(
            results
                .tests
                .iter()
                .filter(|_| debugs)
                .map(|finding| finding.test.clone()),
        );
        diagnose(KINDS, &suite, &mut results, &tests, 100).unwrap();
        results
    }

    fn findings(&self, kind: KindName) -> Vec<String> {
        let results = self.run_all(kind, true);
        assert_eq!(results.unjudged, []);
        let lines = results.tests.iter().map(|finding| {
            let needs = finding.needs.iter().map(|name| format!("after {name}"));
            let setters = finding
                .setters()
                .iter()
                .map(|name| format!("without {name}"));
            let causes = finding.debug.iter().flat_map(|found| &found.causes);
            let causes = causes
                .map(|cause| format!("{}{}", cause.subject, if cause.guess { "?" } else { "" }));
            let words = [finding.test.to_string(), finding.verdict.name().to_owned()].into_iter();
            Vec::from_iter(
                words
                    .chain(needs)
                    .chain(setters)
                    .chain(causes)
                    .chain(finding.leftovers.clone()),
            )
            .join(" ")
        });
        lines.collect()
    }
}

#[test]
fn a_victim_gets_its_polluter_and_a_brittle_test_its_setter() {
    let lab = lab(&[
        ("A", &[Expect(0, 0), Set(1, 5)]),
        ("B", &[Set(0, 1), Expect(1, 5)]),
    ]);
    let expected = [
        "A#t0 test-order-dependent after B#t0 S.v0",
        "B#t1 test-order-dependent without A#t1 S.v1",
    ];
    assert_eq!(lab.findings(TEST_ORDER), expected);
}

#[test]
fn a_test_that_fails_in_the_build_gets_its_polluter_from_debugging_alone() {
    let lab = lab(&[
        ("A", &[Nothing, Set(0, 1), Nothing]),
        ("B", &[Expect(0, 0), Expect(1, 1), Nothing]),
    ]);
    assert_eq!(
        lab.findings(KindName::WITH_MODES),
        [
            "B#t0 already-failing after A#t1 S.v0",
            "B#t1 already-failing"
        ]
    );
    assert_eq!(
        lab.findings(TEST_ORDER)[0],
        "B#t0 test-order-dependent after A#t1 S.v0"
    );
}

#[test]
fn later_orders_get_past_tests_that_clean_up() {
    let mut classes =
        Vec::from_iter((0..40).map(|at| (format!("C{at}"), &[Set(0, 0), Set(0, 0)][..])));
    classes[5].1 = &[Set(0, 7), Set(0, 0)];
    classes[30].1 = &[Expect(0, 0), Set(0, 0)];
    assert_eq!(
        lab(&classes).findings(TEST_ORDER),
        ["C30#t0 test-order-dependent after C5#t0 S.v0"]
    );
}

#[test]
fn declared_orders_and_separate_jvms_are_kept() {
    let lab = lab(&[
        ("A", &[Expect(1, 0), Nothing][..]),
        ("Ordered", &[Consume(0), Expect(0, 1), Set(0, 0)]),
        ("Forked", &[Set(1, 1)]),
    ]);
    for kind in [TEST_ORDER, RERUN] {
        assert_eq!(lab.findings(kind), [""; 0]);
    }
    for scenario in &lab.scenarios.lock().unwrap()[1..] {
        let mut classes = Vec::from_iter(scenario.steps.iter().map(|step| step.name.class()));
        classes.dedup();
        assert!(classes.len() <= 3, "{classes:?}");
    }
}

#[test]
fn many_victims_of_one_polluter_cost_what_one_does() {
    let launches = |victims: usize| {
        let results = lab(&[("A", &vec![Expect(0, 0); victims][..]), ("B", &[Set(0, 1)])])
            .run_all(TEST_ORDER, true);
        assert_eq!(
            results
                .tests
                .iter()
                .filter(|it| it.debug.as_ref().unwrap().causes.len() == 1)
                .count(),
            victims
        );
        results.launches
    };
    assert!(launches(28) <= launches(1));
}

#[test]
fn one_polluter_among_ten_thousand_tests_takes_few_launches() {
    // The stock run, five executions and the survey. Eight more confirm the pair.
    const BESIDES: usize = 7 + 8;
    for (is_visible, warmth, most) in [
        (false, Warmth::Truthful, 0),
        (true, Warmth::RunsCold, 6),
        (false, Warmth::RunsCold, 24),
    ] {
        let mut classes =
            Vec::from_iter((0..1000).map(|at| (format!("C{at}"), &[Nothing; 10][..])));
        classes[0].1 = &[Expect(0, 0)];
        classes[617].1 = &[Set(0, 1)];
        let results = Lab {
            is_visible,
            warmth,
            ..lab(&classes)
        }
        .run_all(TEST_ORDER, false);
        assert_eq!(results.tests[0].needs, [TestName("C617#t0".to_owned())]);
        assert!(results.launches <= BESIDES + most, "{}", results.launches);
    }
}

#[test]
fn a_rerun_blames_only_those_that_pollute_themselves() {
    let lab = lab(&[(
        "A",
        &[
            Consume(0),
            Consume(1),
            Consume(2),
            Consume(3),
            Expect(0, 1),
            Set(4, 1),
            CreateFile,
        ],
    )]);
    let mut expected = Vec::from_iter((0..4).map(|at| format!("A#t{at} fails-on-rerun S.v{at}")));
    expected.push("A#t6 fails-on-rerun once.txt".to_owned());
    assert_eq!(lab.findings(RERUN), expected);
    assert!(
        lab.run_all(KindName::WITH_MODES, false).unjudged[0]
            .reason
            .contains("once.txt")
    );
    let results = lab.run_all(TEST_ORDER, false);
    assert!(
        results.left_out[0].reason.contains("once.txt"),
        "{:?}",
        results.left_out
    );
}

#[test]
fn a_coin_is_rarely_blamed() {
    for (coin, warmth) in [Coin, LastingCoin]
        .into_iter()
        .flat_map(|coin| WARMTHS.map(|it| (coin, it)))
    {
        let lab = Lab {
            warmth,
            ..lab(&[("A", &[Nothing, coin, Nothing]), ("B", &[Nothing])])
        };
        for kind in [TEST_ORDER, RERUN] {
            let runs = (0..500).map(|_| lab.run_all(kind, false));
            let blamed = runs
                .filter(|results| results.tests.iter().any(|it| it.verdict.blames()))
                .count();
            assert!(blamed <= 2, "{kind:?} {warmth:?}: {blamed}");
        }
    }
}

#[test]
fn a_warm_jvm_that_lies_changes_no_finding() {
    for warmth in WARMTHS {
        let lab = |classes: &[(&str, &[Act])]| Lab {
            warmth,
            ..lab(classes)
        };
        let orders = lab(&[
            ("A", &[Expect(0, 0), Set(1, 5), ExpectEither(2, 3)][..]),
            ("B", &[Set(0, 1), Expect(1, 5)]),
            ("C", &[Set(2, 1), Nothing]),
            ("D", &[Nothing, Set(3, 1)]),
        ]);
        let expected = [
            "A#t0 test-order-dependent after B#t0 S.v0",
            "A#t2 test-order-dependent after D#t1 after C#t0",
            "B#t1 test-order-dependent without A#t1 S.v1",
        ];
        let found = orders.findings(TEST_ORDER);
        assert_eq!(found.len(), expected.len(), "{warmth:?}: {found:?}");
        assert_eq!(
            [&found[0], &found[2]],
            [expected[0], expected[2]],
            "{warmth:?}"
        );
        // Putting back either variable is enough.
        let named = found[1].strip_prefix(expected[1]);
        assert!(
            matches!(named, Some(" S.v2" | " S.v3")),
            "{warmth:?}: {found:?}"
        );

        let reruns = lab(&[
            ("A", &[Nothing, Set(0, 1)]),
            ("B", &[Nothing, ConsumeAfter(0, 1)]),
        ]);
        assert_eq!(
            reruns.findings(RERUN),
            ["B#t1 fails-on-rerun after A#t1"],
            "{warmth:?}"
        );
    }
}

#[test]
fn victims_of_many_polluters_share_their_launches() {
    let launches = |pairs: usize| {
        let victims = (0..pairs).map(|at| (format!("A{at}"), vec![Expect(at, 0)]));
        let polluters = (0..pairs).map(|at| (format!("B{at}"), vec![Set(at, 1)]));
        let within = (pairs..2 * pairs).flat_map(|at| [Expect(at, 0), Set(at, 1)]);
        let classes = Vec::from_iter(
            victims
                .chain(polluters)
                .chain([("C".to_owned(), within.collect())]),
        );
        let classes = Vec::from_iter(classes.iter().map(|(name, acts)| (name, &acts[..])));
        let lab = lab(&classes);
        let results = lab.run_all(TEST_ORDER, true);
        assert_eq!(results.tests.len(), 2 * pairs);
        for finding in &results.tests {
            let Expect(variable, _) = lab.acts[&finding.test] else {
                panic!("{} is correct", finding.test);
            };
            let needs = finding.test.siblings(&finding.needs);
            assert!(
                matches!(&needs[..], [only] if matches!(lab.acts[only], Set(it, _) if it == variable))
            );
            assert_eq!(finding.causes()[0].subject, format!("S.v{variable}"));
        }
        results.launches
    };
    assert_eq!(launches(12), launches(1));
}

#[test]
fn a_partner_in_the_own_class_starts_no_other_class() {
    for (kind, acts) in [
        (TEST_ORDER, [Nothing, Expect(0, 0), Set(0, 1)]),
        (RERUN, [Nothing, Set(0, 1), ConsumeAfter(0, 1)]),
    ] {
        let lab = Lab {
            is_visible: false,
            ..lab(&[("A", &[Nothing][..]), ("M", &acts), ("Z", &[Nothing])])
        };
        assert_eq!(lab.run_all(kind, true).tests[0].needs.len(), 1);
        for scenario in lab.scenarios.lock().unwrap().iter() {
            let has = |class| scenario.steps.iter().any(|step| step.name.class() == class);
            assert_eq!(
                has("A"),
                has("Z"),
                "only an execution runs both: {scenario:?}"
            );
        }
    }
}

#[test]
fn thousands_of_victims_in_a_large_suite_are_found() {
    let mut classes = Vec::from_iter((0..2000).map(|at| (format!("C{at}"), &[Nothing; 10][..])));
    classes[..500]
        .iter_mut()
        .for_each(|class| class.1 = &[Expect(0, 0); 10]);
    classes[1617].1 = &[Set(0, 1)];
    let results = lab(&classes).run_all(TEST_ORDER, true);
    assert_eq!(
        results
            .tests
            .iter()
            .filter(|it| it.causes().len() == 1)
            .count(),
        5000
    );
    // One of them looks for further victims of the polluter.
    assert!(results.launches <= 18, "{}", results.launches);
}

#[test]
fn a_class_that_can_be_torn_down_only_once_is_left_out_of_a_rerun() {
    let lab = lab(&[("A", &[UsePool, UsePool]), ("B", &[Consume(0), Nothing])]);
    assert_eq!(lab.findings(RERUN), ["B#t0 fails-on-rerun S.v0"]);
    let left_out = lab.run_all(RERUN, false).left_out;
    assert_eq!(left_out.len(), 2);
    assert!(
        left_out[0]
            .reason
            .contains("teardown of A can run only once"),
        "{left_out:?}"
    );
}
