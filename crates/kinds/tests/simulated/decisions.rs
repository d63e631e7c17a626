//! One small suite for each decision.

use jriffle_engine::{Part, replay};
use jriffle_kinds::KINDS;
use jriffle_model::FailureKind::{Exception, Exit};
use jriffle_model::{ExecutionId, Results};

use crate::world::Behaviour::{self, *};
use crate::world::{Class, World};

fn world(behaviours: &[Behaviour]) -> World {
    World::new(vec![Class::new("", "C", behaviours)], 1)
}

fn described(results: &Results) -> Vec<String> {
    let findings = results
        .tests
        .iter()
        .map(|finding| format!("{} {}", finding.test, finding.verdict));
    let knock_on = results
        .knock_on
        .iter()
        .map(|test| format!("{test} knock-on"));
    let unjudged = results
        .unjudged
        .iter()
        .map(|remark| format!("{} unjudged", remark.test));
    let left_out = results
        .left_out
        .iter()
        .map(|remark| format!("{} left out", remark.test));
    findings
        .chain(knock_on)
        .chain(unjudged)
        .chain(left_out)
        .collect()
}

fn verdicts(behaviours: &[Behaviour]) -> Vec<String> {
    described(&world(behaviours).explore().1)
}

#[test]
fn only_the_same_failure_confirms() {
    for turns in ["PFPPPPFO", "PFPPPPFS"] {
        assert_eq!(verdicts(&[Scripted(turns)]), ["C#t0 flaky"], "{turns}");
    }
}

#[test]
fn a_test_that_passes_once_and_never_again_is_unjudged() {
    for behaviour in [
        GoesDown(b'F'),
        GoesDown(b'S'),
        Scripted("PFFO"),
        Scripted("PFFS"),
        Scripted("PPF"),
    ] {
        assert_eq!(verdicts(&[behaviour]), ["C#t0 unjudged"], "{behaviour:?}");
    }
}

#[test]
fn a_test_that_only_the_build_saw_is_unjudged() {
    assert_eq!(verdicts(&[Correct, Unseen]), ["C#t1 unjudged"]);
}

#[test]
fn a_case_that_its_method_no_longer_has_is_left_out() {
    assert_eq!(verdicts(&[ShrinkingRows]), ["C#t0[3] left out"]);
}

#[test]
fn a_test_that_suffers_from_a_finding_is_not_blamed() {
    for pair in [[Polluter(0), Victim(0)], [Setter(1), NeedsSetter(1)]] {
        assert_eq!(verdicts(&pair), ["C#t0 order-dependent", "C#t1 knock-on"]);
    }
}

#[test]
fn a_finding_names_the_tests_that_it_needs_and_debugging_cuts_them_down() {
    let world = world(&[Correct, FillsCache(0), Correct, ReadsCache(0)]);
    let (suite, mut results) = world.explore();
    assert_eq!(described(&results), ["C#t3 order-dependent"]);
    assert_eq!(results.tests[0].needs.len(), 3);
    World::debug(&suite, &mut results, 100).unwrap();
    assert_eq!(results.tests[0].with_needs()[0].name.0, "C#t1");
    assert_eq!(
        results.tests[0].debug.as_ref().unwrap().causes[0].site,
        "C.t1(X.java:1)"
    );
}

#[test]
fn a_case_keeps_its_name_when_its_rows_move() {
    let results = world(&[Rows]).explore().1;
    assert_eq!(
        described(&results),
        ["C#t0[1] order-dependent", "C#t0[2] already-failing"]
    );
    assert_eq!(results.tests[0].row.as_deref(), Some("bad"));
}

#[test]
fn what_cannot_be_judged_says_why() {
    for (behaviour, why) in [(Leftover, "C#t0.txt"), (Costly, "time limit")] {
        let results = world(&[behaviour]).explore().1;
        assert_eq!(described(&results), ["C#t0 unjudged"]);
        assert!(results.unjudged[0].reason.contains(why), "{results:?}");
    }
    let mut world = world(&[Correct]);
    world.loss = 1.0;
    assert_eq!(described(&world.explore().1), ["C#t0 unjudged"]);
}

#[test]
fn a_class_that_ends_the_jvm_hides_no_other() {
    let mut classes = vec![
        Class::new("", "A", &[Correct]),
        Class::new("", "B", &[Ordered(Exception)]),
    ];
    classes[0].set_up = Some(Exit);
    let results = World::new(classes, 1).explore().1;
    assert_eq!(
        described(&results),
        ["A order-dependent", "B#t0 order-dependent", "A#t0 left out"]
    );
}

#[test]
fn a_test_that_needs_the_build_gets_it() {
    let results = world(&[NeedsBuild, SkipsWhenShuffled]).explore().1;
    assert_eq!(described(&results), ["C#t1 left out"]);
    assert!(
        results
            .executions
            .iter()
            .all(|execution| execution.through_build)
    );
    assert!(results.notes[0].contains("C#t0"));
}

#[test]
fn interrupted_debugging_says_how_many_findings_wait() {
    let tests = [Ordered(Exception); 3];
    let mut world = world(&tests);
    world.interrupts_at = Some(self::world(&tests).explore().1.launches + 5);
    let (suite, mut results) = world.explore();
    assert!(World::debug(&suite, &mut results, 100).is_err());
    assert_eq!(world.state().saved[0].awaiting_cause, 2);
}

#[test]
fn a_replay_is_clear_only_if_the_test_ran_with_every_choice() {
    let id: ExecutionId = "reverse-1".parse().unwrap();
    let replayed = |behaviour, only: Option<&str>| {
        let world = world(&[behaviour]);
        let only = only.map(|choice| vec![choice.parse().unwrap()]);
        let part = Part { only, ..id.into() };
        let replayed = replay(
            KINDS,
            &world.explore().0,
            vec![part],
            None,
            None,
            None,
            None,
        )
        .unwrap();
        (replayed.failed.len(), replayed.doubt.is_some())
    };
    assert_eq!(
        replayed(Correct, Some("HashMap@C.t0(X.java:1)#1")),
        (0, false)
    );
    assert_eq!(
        replayed(Correct, Some("HashMap@C.t0(X.java:1)#2")),
        (0, true)
    );
    assert_eq!(
        replayed(Ordered(Exception), Some("HashMap@D.gone(X.java:1)")),
        (0, true)
    );
    assert_eq!(
        replayed(Ordered(Exception), Some("HashMap@C.t0(X.java:7)")).0,
        1
    );
    assert_eq!(replayed(SkipsWhenShuffled, None), (0, true));
}

#[test]
fn a_test_between_two_findings_that_set_it_up_is_not_blamed() {
    let expected = [
        "C#t0 order-dependent",
        "C#t2 order-dependent",
        "C#t1 knock-on",
    ];
    assert_eq!(verdicts(&[Setter(1), NeedsSetter(1), Setter(1)]), expected);
}

#[test]
fn a_flaky_test_that_sets_up_a_finding_does_not_hide_it() {
    assert_eq!(
        verdicts(&[UnluckySetter(1), OrderedAfterSetter(1)]),
        ["C#t0 flaky", "C#t1 order-dependent"]
    );
}

#[test]
fn a_failing_case_that_looks_like_the_others_is_not_blamed_in_its_new_place() {
    assert_eq!(verdicts(&[LookAlikeRows]), ["C#t0[2] already-failing"]);
}

#[test]
fn a_test_that_cannot_be_parted_from_a_finding_is_not_blamed() {
    let mut world = world(&[Polluter(0), Victim(0)]);
    world.classes[0].is_indivisible = true;
    assert_eq!(
        described(&world.explore().1),
        ["C#t0 order-dependent", "C#t1 unjudged"]
    );
}

#[test]
fn ten_times_the_findings_from_three_causes_add_few_launches() {
    for behaviour in [InLibrary, SharesCache] {
        let launches = [60, 600].map(|findings| {
            let world = world(&Vec::from_iter((0..findings).map(|at| behaviour(at % 3))));
            let (suite, mut results) = world.explore();
            World::debug(&suite, &mut results, 100).unwrap();
            assert_eq!(results.tests.len(), findings);
            for finding in &results.tests {
                let number: usize = finding.test.name.0["C#t".len()..].parse().unwrap();
                assert_eq!(
                    finding.debug.as_ref().unwrap().causes[0].site,
                    format!("lib.L.m{}(X.java:1)", number % 3)
                );
            }
            results.launches
        });
        assert!(
            launches[0] <= 25 && launches[1] <= launches[0] + 10,
            "{launches:?}"
        );
    }
}

#[test]
fn a_failure_of_the_stock_run_is_repeated_in_the_launches_that_confirm() {
    let launches = [Correct, Broken(Exception)].map(|other| {
        let classes = vec![
            Class::new("", "A", &[other]),
            Class::new("", "B", &[InLibrary(0); 4]),
        ];
        let results = World::new(classes, 1).explore().1;
        assert_eq!(
            described(&results).contains(&"A#t0 already-failing".to_owned()),
            other != Correct
        );
        results.launches
    });
    assert_eq!(launches[0], launches[1]);
}

#[test]
fn a_victim_of_findings_that_share_a_cache_is_not_blamed() {
    let results = world(&[
        SharesCache(0),
        SharesCache(0),
        Polluter(0),
        Victim(0),
        SharesCache(0),
    ])
    .explore()
    .1;
    assert_eq!((results.tests.len(), results.knock_on.len()), (4, 1));
}

#[test]
fn a_victim_among_many_findings_is_not_blamed() {
    for (culprit, victim) in [(Polluter(0), Victim(0)), (Setter(1), NeedsSetter(1))] {
        for place in 1..12 {
            let mut tests = [culprit; 12];
            tests[place] = victim;
            let results = world(&tests).explore().1;
            assert_eq!(
                (results.tests.len(), results.knock_on.len()),
                (11, 1),
                "{victim:?} at {place}"
            );
        }
    }
}

#[test]
fn a_debugger_gets_every_call_at_the_site_and_cannot_make_a_failure_look_gone() {
    let id: ExecutionId = "reverse-1".parse().unwrap();
    let choices = vec!["HashMap@C.t0(X.java:1)#1".parse().unwrap()];
    let part = Part {
        only: Some(choices),
        ..id.into()
    };
    let debugged = |world: &World| {
        let suite = KINDS.discover(world, world, 1).unwrap();
        replay(
            KINDS,
            &suite,
            vec![part.clone()],
            None,
            None,
            None,
            Some(5005),
        )
        .unwrap()
    };
    let ordered = world(&[Ordered(Exception)]);
    assert_eq!(debugged(&ordered).failed.len(), 1);
    let last = ordered.state().scenarios.pop().unwrap();
    assert!(
        last.debugger.is_some()
            && last.variation.parts[0]
                .atoms()
                .next()
                .unwrap()
                .calls
                .is_empty()
    );

    // The stock run, the replay, its control, the run with every call, and the debugger's.
    let disturbed = debugged(&world(&[Scripted("PFPFP")]));
    assert!(disturbed.failed.is_empty() && disturbed.doubt.unwrap().contains("no debugger"));
}
