//! The kind `random`, on a simulated test that makes three draws.

use jriffle_engine::{Atom, Ending, Entry, Executor, Observation, Result, Scenario, Step, explore};
use jriffle_kinds::KINDS;
use jriffle_model::{KindName, Results, TestId, TestName};

use crate::world::{Behaviour, Class, World};

struct Dice {
    /// How many values each draw can have.
    size: f64,
    /// It fails if these calls are all low.
    unlucky: &'static [u32],
    /// Whether it passes a second time in one JVM.
    can_repeat: bool,
}

impl Executor for Dice {
    fn run(&self, scenario: &Scenario) -> Result<Observation> {
        let test = TestId {
            module: String::new(),
            name: TestName("a.B#c".to_owned()),
        };
        let (variation, mut seen, mut steps) =
            (&scenario.variation, Observation::default(), Vec::new());
        let part = variation.parts.first().filter(|_| !variation.control);
        for repeat in 0..scenario.steps.len().max(1) {
            let mut low = Vec::new();
            for call in 1..=3 {
                let atom: Atom = format!("nextInt@a.B.c(B.java:1)#{call}=low").parse()?;
                let is_forced = part.is_some_and(|it| match &it.only {
                    Some(only) => only.contains(&atom),
                    None => it.id.seed.0 == 1,
                });
                if is_forced {
                    let line = format!(
                        "random\t{test}\t{atom}\t\t\t\t\t{}\t{repeat}",
                        self.size.recip()
                    );
                    seen.log.extend(Entry::parse(&line));
                    low.push(call);
                }
            }
            let fails = self.unlucky.iter().all(|call| low.contains(call))
                || repeat > 0 && !self.can_repeat;
            let ending = if fails {
                Ending::Failed(Box::default())
            } else {
                Ending::Passed
            };
            steps.push(Step::new(test.clone(), ending));
        }
        seen.launches = 1;
        seen.add_jvm(steps);
        Ok(seen)
    }
}

/// The draws and the chance, if the test is blamed.
fn luck(size: f64, unlucky: &'static [u32], can_repeat: bool) -> Option<(usize, f64)> {
    let (dice, host) = (
        Dice {
            size,
            unlucky,
            can_repeat,
        },
        World::new(Vec::new(), 1),
    );
    let mut results = Results {
        varied: vec![KindName("random")],
        ..Results::default()
    };
    explore(
        KINDS,
        &KINDS.discover(&dice, &host, 1).unwrap(),
        &mut results,
    )
    .unwrap();
    assert_eq!(
        results.tests.len() + results.left_out.len(),
        1,
        "{results:#?}"
    );
    let luck = &serde_json::to_value(results.tests.first()?).unwrap()["luck"];
    Some((
        luck["draws"].as_array().unwrap().len(),
        luck["chance"].as_f64().unwrap(),
    ))
}

#[test]
fn the_fewest_draws_are_blamed_only_if_they_come_once_in_a_million() {
    assert_eq!(luck(1024.0, &[2], true), Some((1, 1.0 / 1024.0)));
    assert_eq!(luck(512.0, &[1, 3], true), Some((2, 1.0 / 512.0 / 512.0)));
    assert_eq!(luck(1024.0, &[1, 3], true), None);
}

#[test]
fn a_failure_that_takes_real_luck_on_top_is_neither_blamed_nor_called_flaky() {
    let mut world = World::new(
        vec![Class::new("", "a.B", &[Behaviour::Scripted("PFP")])],
        1,
    );
    world.varied = vec![KindName("random")];
    let results = world.explore().1;
    assert_eq!(results.tests, []);
    assert!(
        results.left_out[0].reason.contains("by chance on top"),
        "{results:#?}"
    );
}

#[test]
fn a_test_that_cannot_be_repeated_does_not_seem_likelier_to_fail() {
    assert_eq!(luck(1024.0, &[2], false), Some((1, 1.0 / 1024.0)));
    assert_eq!(luck(1024.0, &[1, 3], false), None);
}

#[test]
fn a_failure_that_real_draws_would_have_shown_by_now_comes_from_forcing_itself() {
    assert_eq!(luck(2.0, &[2], true), None);
}
