//! Seeded mutation fuzzing under an allocation limit. The instrumenter's tests share this file.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

/// Twice the largest class that a container may claim to hold.
const MAX_ALLOCATION: usize = 2 * jriffle_classlib::MAX_CLASS_SIZE;

thread_local! {
    static LARGEST: Cell<usize> = const { Cell::new(0) };
}

struct Watched;

// SAFETY: every call goes to the system allocator unchanged.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LARGEST.set(LARGEST.get().max(layout.size()));
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Watched = Watched;

/// Feeds `parse` damaged copies of `seed`; it says whether it accepted one.
/// `JRIFFLE_FUZZ_SCALE=N` runs N times as many cases.
pub fn fuzz(seed: &[u8], cases: u32, parse: impl Fn(&[u8]) -> bool) {
    assert!(parse(seed), "the undamaged input is refused");
    let scale = std::env::var("JRIFFLE_FUZZ_SCALE").map_or(1, |scale| scale.parse().unwrap());
    let config = Config {
        cases: cases * scale,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let byte = prop_oneof![
        any::<u8>(),
        0..16_u8,
        Just(0),
        Just(0x7F),
        Just(0x80),
        Just(0xFF)
    ];
    let overwrite = (
        any::<Index>(),
        byte,
        prop_oneof![3 => Just(1), 1 => 2..=4_usize],
    );
    let damage = (
        prop::collection::vec(overwrite, 1..4),
        prop::option::weighted(0.1, any::<Index>()),
    );

    let refused = Cell::new(0);
    let outcome = TestRunner::new(config).run(&damage, |(overwrites, cut)| {
        let mut bytes = seed.to_vec();
        for (at, byte, width) in overwrites {
            bytes
                .iter_mut()
                .skip(at.index(seed.len()))
                .take(width)
                .for_each(|old| *old = byte);
        }
        bytes.truncate(cut.map_or(seed.len(), |at| at.index(seed.len())));
        LARGEST.set(0);
        refused.set(refused.get() + u32::from(!parse(&bytes)));
        prop_assert!(
            LARGEST.get() <= MAX_ALLOCATION,
            "allocated {} bytes at once",
            LARGEST.get()
        );
        Ok(())
    });
    outcome.unwrap();
    assert!(refused.get() > 0, "no damage was noticed");
}
