//! Draws a simulated suite from a seed.

use jriffle_model::FailureKind::{self, Exception, Exit, Timeout};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::world::{Behaviour, Class, World};

const WAYS: [FailureKind; 4] = [Exception, Exception, Timeout, Exit];

pub fn world(seed: u64) -> World {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    // Most suites have few faults, so that exit 0 is put to the test.
    let oddness = *[0.05, 0.2, 0.6].choose(random).unwrap();
    let mut classes = Vec::new();
    for module in 0..random.random_range(1..=2) {
        // Names repeat between modules.
        for class in 0..random.random_range(1..=3) {
            let tests = (0..random.random_range(1..=4)).map(|_| behaviour(random, oddness));
            let mut class = Class::new(
                &format!("m{module}"),
                &format!("p.C{class}"),
                &Vec::from_iter(tests),
            );
            if random.random_bool(oddness / 6.0) {
                class.set_up = WAYS.choose(random).copied();
            }
            classes.push(class);
        }
    }
    let mut world = World::new(classes, seed);
    world.loss = *[0.0, 0.0, 0.0, 0.02, 0.5].choose(random).unwrap();
    world
}

fn behaviour(random: &mut ChaCha8Rng, oddness: f64) -> Behaviour {
    use Behaviour::*;
    if !random.random_bool(oddness) {
        return *[Correct, Correct, Correct, Correct, Victim(0), Coin]
            .choose(random)
            .unwrap();
    }
    let way = *WAYS.choose(random).unwrap();
    let odd = [
        Ordered(way),
        Ordered(way),
        InLibrary(0),
        InLibrary(0),
        SharesCache(2),
        Broken(way),
        Polluter(0),
        FillsCache(0),
        ReadsCache(0),
        Setter(1),
        NeedsSetter(1),
        Leftover,
        SkipsWhenShuffled,
        Disabled,
        NeedsBuild,
        Costly,
        Scripted("PFFO"),
        Scripted("PFPPPPFS"),
        Rows,
        ShrinkingRows,
        GoesDown(b'F'),
        GoesDown(b'S'),
        Unseen,
    ];
    *odd.choose(random).unwrap()
}
