//! Every kind at once.

use std::collections::BTreeMap;

use jriffle_engine::{Executor, Scenario, verify};
use jriffle_kinds::KINDS;
use jriffle_model::{Results, Seed, Standing, TestId, Verdict};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::mixed::Mixed;

/// The rate of one kind alone, in docs/validation.md.
const COINS_FOR_EACH_MISTAKE: usize = 740;

fn explore(names: &str) -> (Mixed, Results) {
    let world = Mixed::new(names.split_whitespace(), 1);
    let results = world.explore().1;
    (world, results)
}

fn verdicts(results: &Results) -> Vec<String> {
    let line = |it: &jriffle_model::Finding| {
        let ids = it.id.iter().chain(&it.with).map(ToString::to_string);
        format!("{} {}", it.test, Vec::from_iter(ids).join(" "))
    };
    let blamed = results.tests.iter().filter(|it| it.verdict.blames());
    blamed.map(line).collect()
}

fn runs_of(world: &Mixed, name: &str, id: &str) -> usize {
    let scenarios = world.scenarios.lock().unwrap();
    let has = |it: &&Scenario| {
        it.steps.contains(&TestId::new("", name))
            && it.variation.parts.iter().any(|it| it.id.to_string() == id)
    };
    scenarios.iter().filter(has).count()
}

fn replays_fail(world: &Mixed, results: &Results) {
    for finding in results.tests.iter().filter(|it| it.verdict.blames()) {
        let scenario: Scenario = serde_json::from_str(finding.replay.as_ref().unwrap()).unwrap();
        let ids = Vec::from_iter(scenario.variation.parts.iter().map(|it| it.id));
        assert_eq!(
            ids,
            Vec::from_iter(finding.id.into_iter().chain(finding.with))
        );
        let is_coin = finding.test.name.0.contains("coin");
        assert!(
            is_coin || world.run(&scenario).unwrap().failed(&finding.test),
            "{}",
            finding.test
        );
    }
}

#[test]
fn a_clean_suite_takes_eight_launches() {
    let (_, results) = explore("A#fine1 A#fine2 B#fine");
    assert_eq!((results.launches, results.tests.len()), (8, 0));
    let ids = Vec::from_iter(results.executions.iter().map(|it| it.id.to_string()));
    assert_eq!(ids.join(" "), "all-1 all-2 all-3 all-4 all-5 all-6 rerun-1");
    for kind in KINDS.iter() {
        for id in KINDS.executions(results.schedule, kind.name) {
            assert!(
                results.executions.iter().any(|it| it.ids().contains(&id)),
                "{id}"
            );
        }
    }
    let first = &results.executions[0];
    assert_eq!(KINDS.parts(first.id, &Results::default()), first.parts);
}

#[test]
fn each_finding_has_the_id_of_its_own_kind() {
    let (world, results) = explore(
        "A#victim A#ordered A#turkish B#sleeps B#once B#thai B#fine C#pollutes D#sets D#brittle",
    );
    let expected = [
        "A#ordered reverse-1",
        "A#turkish environment-1",
        "A#victim test-order-1",
        "B#once rerun-1",
        "B#sleeps timing-1",
        "B#thai environment-4",
        "D#brittle test-order-1",
    ];
    assert_eq!(verdicts(&results), expected);
    assert_eq!(results.tests.len(), expected.len());
    assert!(results.unjudged.is_empty() && results.left_out.is_empty());
    replays_fail(&world, &results);
}

#[test]
fn suspects_of_several_kinds_share_their_controls_and_repeats() {
    let (_, results) = explore("A#ordered A#turkish B#fine");
    assert_eq!(verdicts(&results).len(), 2);
    // A warm JVM, a control, a launch for each kind, and one to name the setting.
    assert_eq!(results.launches, 8 + 5);
}

#[test]
fn a_finding_is_not_run_again_unless_it_may_pollute() {
    let (world, results) = explore("A#ordered A#orderedAndPollutes B#fine");
    assert_eq!(verdicts(&results).len(), 2);
    assert_eq!(runs_of(&world, "A#ordered", "environment-2"), 0);
    assert_eq!(runs_of(&world, "A#orderedAndPollutes", "environment-2"), 1);
    assert_eq!(runs_of(&world, "A#orderedAndPollutes", "environment-6"), 0);
    let why = &results.executions[1].run.why_not_run[0];
    assert_eq!(why.reason, "It did not run: it is a finding already.");
}

#[test]
fn a_test_that_one_kind_stops_still_meets_the_others() {
    let (world, results) = explore("A#readsRealClockAndSleeps Turkish#ordered Turkish#fine");
    let expected = [
        "A#readsRealClockAndSleeps timing-1",
        "Turkish environment-1",
        "Turkish#ordered reverse-1",
    ];
    assert_eq!(verdicts(&results), expected);
    replays_fail(&world, &results);
}

#[test]
fn a_failure_that_takes_two_kinds_is_a_finding_if_both_are_fair() {
    let world = Mixed::new(
        [
            "A#shuffledInTurkish",
            "A#shuffledOnAnotherDay",
            "A#lateOnAnotherDay",
        ],
        1,
    );
    let (suite, results) = world.explore();
    assert_eq!(
        verdicts(&results),
        ["A#shuffledInTurkish environment-1 reverse-1"]
    );
    assert_eq!((results.tests.len(), results.left_out.len()), (1, 2));
    replays_fail(&world, &results);
    let verified = verify(
        KINDS,
        &suite,
        &results,
        &[&results.tests[0]],
        Seed(1),
        jriffle_engine::Rigour::Full,
    )
    .unwrap();
    assert_eq!(verified[0].result, Standing::StillFailing);
}

#[test]
fn a_test_that_needs_the_build_meets_each_kind_that_the_build_allows() {
    let (_, results) = explore("A#victim A#needsBuild A#needsBuildAndThai B#pollutes");
    let expected = ["A#needsBuildAndThai environment-4", "A#victim test-order-1"];
    assert_eq!(verdicts(&results), expected);
    assert_eq!((results.tests.len(), results.unjudged.len()), (2, 0));
    assert_eq!(
        results.left_out[0].reason,
        "It passes only when the build starts it, which rules out test-order and rerun."
    );
}

#[test]
fn a_time_limit_takes_the_likeliest_work_first_and_names_the_rest() {
    let names = ["A#slow1", "A#slow2", "B#ordered", "C#thai"];
    let limited = |seconds: f64| {
        let world = Mixed::new(names, 1);
        *world.clock.lock().unwrap() = Some(seconds);
        let results = world.explore().1;
        let left = world.clock.lock().unwrap().unwrap();
        assert!(results.complete && results.unjudged.is_empty());
        (results, left)
    };
    let (results, left) = limited(55.0);
    assert_eq!(
        verdicts(&results),
        ["B#ordered reverse-1", "C#thai environment-4"]
    );
    let quick = names[2..].iter().map(|name| TestId::new("", name));
    assert_eq!(results.executions[0].only, Some(quick.collect()));
    assert!(left >= 0.0, "{left}");
    assert!(results.unexplored.contains(&results.executions[0].parts[0]));

    let (results, _) = limited(1.0);
    assert_eq!(
        (results.executions.len(), results.unexplored.len()),
        (0, 33)
    );
    let (results, _) = limited(1000.0);
    assert_eq!((verdicts(&results).len(), results.unexplored.len()), (2, 0));
}

#[test]
fn a_test_that_fails_every_other_time_is_flaky() {
    for (begins_well, has_warm_jvms) in [(true, true), (true, false), (false, true), (false, false)]
    {
        for others in ["", "A#ordered", "A#fine B#turkish B#pollutes"] {
            let mut world = Mixed::new(others.split_whitespace().chain(["C#alternates"]), 1);
            (world.toggle, world.has_warm_jvms) = (begins_well.into(), has_warm_jvms);
            let verdict = world.explore().1.tests.pop().unwrap().verdict;
            assert_eq!(
                verdict,
                Verdict::Flaky,
                "{begins_well} {has_warm_jvms} {others}"
            );
        }
    }
}

/// Each behaviour, with the verdict that it must get wherever it stands.
const CERTAIN: [(&str, Option<&str>); 13] = [
    ("fine", None),
    ("failsWhenWarm", None),
    ("orderedUnlessWarm", Some("order-dependent")),
    ("sumsDelays", None),
    ("readsRealClock", None),
    ("needsBuild", None),
    ("broken", None),
    ("ordered", Some("order-dependent")),
    ("orderedAndMessy", Some("order-dependent")),
    ("turkish", Some("environment-dependent")),
    ("thai", Some("environment-dependent")),
    ("sleeps", Some("timing-dependent")),
    ("once", Some("fails-on-rerun")),
];
/// What becomes of these depends on the others.
const SOCIAL: [&str; 9] = [
    "suffers",
    "victim",
    "pollutes",
    "orderedAndPollutes",
    "sets",
    "orderedAndSets",
    "brittle",
    "fillsCache",
    "readsCache",
];

#[test]
fn random_suites_get_sound_verdicts_and_coins_are_seldom_blamed() {
    let (mut coins, mut mistaken, mut findings) = (0, 0, 0);
    for seed in 0..4000 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut behaviours = vec!["coin"; random.random_range(0..=5)];
        behaviours.extend(random.random_bool(0.5).then_some("coinOfTheJvm"));
        for _ in 0..random.random_range(1..=6) {
            behaviours.push(match random.random_bool(0.7) {
                true => CERTAIN.choose(random).unwrap().0,
                false => SOCIAL.choose(random).unwrap(),
            });
        }
        behaviours.shuffle(random);
        let names = behaviours.iter().enumerate();
        let names = Vec::from_iter(names.map(|(at, it)| format!("C{}#{it}{at}", at / 3)));
        let mut world = Mixed::new(names.iter().map(String::as_str), seed);
        world.has_warm_jvms = seed % 2 == 0;
        let results = world.explore().1;
        let verdicts = BTreeMap::from_iter(results.tests.iter().map(|it| (&it.test, it.verdict)));
        for (test, behaviour) in world.tests.iter().zip(behaviours) {
            let verdict = verdicts.get(test).copied();
            let blame = verdict.filter(|it| it.blames()).map(Verdict::name);
            let context = format!("{test} in seed {seed}: {names:?}");
            match CERTAIN.iter().find(|it| it.0 == behaviour) {
                Some((_, expected)) => assert_eq!(blame, *expected, "{context}"),
                None if behaviour.starts_with("coin") => {
                    coins += 1;
                    mistaken += usize::from(blame.is_some());
                    continue;
                }
                None if ["suffers", "pollutes", "sets", "fillsCache"].contains(&behaviour) => {
                    assert_eq!(blame, None, "{context}")
                }
                None => {}
            }
            let is_red = results.stock.failed.iter().any(|it| it.test == *test);
            assert!(is_red || verdict != Some(Verdict::Flaky), "{context}");
            assert!(
                results.unjudged.iter().all(|it| it.test != *test),
                "{context}"
            );
            findings += usize::from(blame.is_some());
        }
        replays_fail(&world, &results);
    }
    println!("{findings} findings, {mistaken} of {coins} coins blamed");
    assert!(findings > 5000 && coins > 10_000);
    assert!(mistaken * COINS_FOR_EACH_MISTAKE < coins);
}
