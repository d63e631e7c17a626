//! `verify`, on a simulated class whose tests have changed since they were found.

use jriffle_engine::{newly_broken, verify};
use jriffle_kinds::KINDS;
use jriffle_model::{Cause, Diagnosis, FailureKind, Finding, Seed, Standing, Verdict};

use crate::world::{Behaviour, Class, World};

const ORDERED: Behaviour = Behaviour::Ordered(FailureKind::Exception);
const BROKEN: Behaviour = Behaviour::Broken(FailureKind::Exception);

#[test]
fn each_finding_gets_the_result_of_what_became_of_it() {
    let world = |tests: &[Behaviour]| World::new(vec![Class::new("", "a.B", tests)], 1);
    let (_, last) = world(&[
        Behaviour::Correct,
        BROKEN,
        ORDERED,
        ORDERED,
        ORDERED,
        ORDERED,
        ORDERED,
    ])
    .explore();
    let findings = Vec::from_iter(last.tests.iter().filter(|it| it.verdict.blames()));

    let today = world(&[
        BROKEN,
        BROKEN,
        Behaviour::Correct,
        ORDERED,
        BROKEN,
        Behaviour::SkipsWhenShuffled,
    ]);
    let suite = KINDS.discover(&today, &today, 1).unwrap();
    let verified = verify(
        KINDS,
        &suite,
        &last,
        &findings,
        Seed(7),
        jriffle_engine::Rigour::Full,
    )
    .unwrap();
    assert_eq!(
        Vec::from_iter(verified.iter().map(|it| it.result)),
        [
            Standing::Fixed,
            Standing::StillFailing,
            Standing::Broken,
            Standing::NotRun,
            Standing::NotRun
        ],
        "{verified:#?}"
    );
    let failing = suite.lasting_failures(&|_| 2).unwrap();
    let broken = newly_broken(&last, failing).into_iter();
    assert_eq!(
        Vec::from_iter(broken.map(|it| it.test.name.0)),
        ["a.B#t0", "a.B#t4"]
    );
}

#[test]
fn a_flaky_test_with_a_cause_is_repeated_and_is_broken_only_if_it_keeps_failing() {
    let world = |test| World::new(vec![Class::new("", "a.B", &[test])], 1);
    let (_, last) = world(ORDERED).explore();
    let read = Cause {
        kind: "read".to_owned(),
        ..Cause::default()
    };
    let flaky = Finding {
        verdict: Verdict::Flaky,
        debug: Some(Diagnosis {
            causes: vec![read],
            ..Diagnosis::default()
        }),
        ..last.tests[0].clone()
    };
    for (behaviour, standing, lasting) in [
        (Behaviour::Correct, Standing::Fixed, 0),
        (Behaviour::Coin, Standing::StillFailing, 0),
        (BROKEN, Standing::StillFailing, 1),
    ] {
        let today = world(behaviour);
        let suite = KINDS.discover(&today, &today, 1).unwrap();
        let verified = verify(
            KINDS,
            &suite,
            &last,
            &[&flaky],
            Seed(7),
            jriffle_engine::Rigour::Full,
        )
        .unwrap();
        let failing = suite.lasting_failures(&|_| 8).unwrap();
        assert_eq!((verified[0].result, failing.len()), (standing, lasting));
    }
}
