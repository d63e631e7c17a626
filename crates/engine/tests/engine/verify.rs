//! `verify`, on a simulated class whose tests have changed since they were found.

use jriffle_engine::{Suite, newly_broken, verify};
use jriffle_model::{FailureKind, Seed, Standing};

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
    let suite = Suite::discover(&today, &today, 1).unwrap();
    let verified = verify(&suite, &last, &findings, Seed(7)).unwrap();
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
    let broken = newly_broken(&suite, &last).into_iter();
    assert_eq!(
        Vec::from_iter(broken.map(|it| it.test.name.0)),
        ["a.B#t0", "a.B#t4"]
    );
}
