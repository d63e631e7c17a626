use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Mutex;

use jriffle_ddmin::{Options, Outcome, Reduced, minimize};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn fails_if(fails: bool) -> Outcome {
    if fails { Outcome::Fail } else { Outcome::Pass }
}

/// Also checks what holds for every search: no list twice, never the input, and an honest count.
fn reduce(
    len: usize,
    options: &Options,
    test: impl Fn(&[usize]) -> Outcome + Sync,
) -> Reduced<usize> {
    let seen = Mutex::new(HashSet::new());
    let reduced = minimize(&Vec::from_iter(0..len), options, |list| {
        assert!(list.len() < len && list.is_sorted());
        assert!(options.test_empty || !list.is_empty());
        assert!(seen.lock().unwrap().insert(list.to_vec()), "{list:?} again");
        Ok::<_, ()>(test(list))
    })
    .unwrap();
    assert_eq!(reduced.runs, seen.into_inner().unwrap().len());
    reduced
}

fn needs(needed: &[usize]) -> impl Fn(&[usize]) -> Outcome + Sync {
    |list| fails_if(needed.iter().all(|item| list.binary_search(item).is_ok()))
}

/// Any outcome for any list that holds `needed`: as far from monotone as a test can be.
fn erratic(seed: u64, needed: &[usize]) -> impl Fn(&[usize]) -> Outcome + Sync {
    move |list| {
        let mut hasher = DefaultHasher::new();
        (seed, list).hash(&mut hasher);
        match hasher.finish() % (2 + seed % 5) {
            0 => needs(needed)(list),
            1 => Outcome::Unresolved,
            _ => Outcome::Pass,
        }
    }
}

#[test]
fn one_needed_item_takes_a_binary_search_and_one_more_trial() {
    for len in (1..=70_usize).chain([1000, 10_000]) {
        let most = len.next_power_of_two().ilog2() as usize + usize::from(len > 1);
        for needed in (0..len).step_by(1 + len / 100) {
            let reduced = reduce(len, &Options::default(), needs(&[needed]));
            assert_eq!(reduced.items, [needed]);
            assert!(reduced.runs <= most, "{needed} of {len}: {reduced:?}");
        }
    }
}

#[test]
fn a_list_that_is_all_needed_takes_about_two_trials_an_item() {
    let reduced = reduce(300, &Options::default(), |_| Outcome::Pass);
    assert_eq!(reduced.items.len(), 300);
    assert!(reduced.runs <= 620, "{}", reduced.runs);
}

#[test]
fn the_empty_list_is_a_result_only_on_request() {
    for (len, test_empty, left) in [(9, true, 0), (9, false, 1), (1, true, 0), (0, false, 0)] {
        let options = Options {
            test_empty,
            ..Options::default()
        };
        assert_eq!(reduce(len, &options, |_| Outcome::Fail).items.len(), left);
    }
}

#[test]
fn brackets_that_can_only_go_in_pairs_go() {
    let text = b"(a(b)((c)d))((e)(f(X)g))(h(i))";
    let reduced = reduce(text.len(), &Options::default(), |list| {
        let mut depths = list.iter().scan(0, |depth, &index| {
            *depth += i32::from(text[index] == b'(') - i32::from(text[index] == b')');
            Some(*depth)
        });
        match depths.try_fold(0, |_, depth| (depth >= 0).then_some(depth)) {
            Some(0) => fails_if(list.iter().any(|&index| text[index] == b'X')),
            _ => Outcome::Unresolved,
        }
    });
    let left = String::from_iter(reduced.items.iter().map(|&index| char::from(text[index])));
    assert_eq!(left.trim_matches(['(', ')']), "X", "{left}");
}

#[test]
fn only_an_error_that_one_job_would_meet_ends_the_search() {
    let items = Vec::from_iter(0..64);
    let asked = Mutex::new(HashSet::new());
    reduce(64, &Options::default(), |list| {
        asked.lock().unwrap().insert(list.to_vec());
        needs(&[9, 40])(list)
    });
    let asked = asked.into_inner().unwrap();
    let options = Options {
        jobs: 4,
        ..Options::default()
    };
    let reduced = minimize(&items, &options, |list| {
        asked
            .contains(list)
            .then(|| needs(&[9, 40])(list))
            .ok_or("a guess")
    })
    .unwrap();
    assert_eq!(reduced.items, [9, 40]);
    assert!(reduced.runs > asked.len());
    assert_eq!(minimize(&items, &options, |_| Err("broken")), Err("broken"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 128,
        ..ProptestConfig::default()
    })]

    #[test]
    fn finds_exactly_the_needed_items(needed in prop::collection::btree_set(0..200_usize, 1..40)) {
        let needed = Vec::from_iter(needed);
        prop_assert_eq!(&reduce(200, &Options::default(), needs(&needed)).items, &needed);
    }

    #[test]
    fn the_result_fails_and_is_1_minimal(
        seed: u64,
        test_empty: bool,
        len in 20..60_usize,
        needed in prop::collection::vec(0..20_usize, 0..9),
    ) {
        let test = erratic(seed, &needed);
        let reduced = reduce(len, &Options { test_empty, ..Options::default() }, &test);
        prop_assert!(reduced.minimal);
        prop_assert!(reduced.items.len() == len || test(&reduced.items) == Outcome::Fail);
        for index in 0..reduced.items.len() {
            let mut fewer = reduced.items.clone();
            fewer.remove(index);
            prop_assert!(test(&fewer) != Outcome::Fail || (fewer.is_empty() && !test_empty));
        }
    }

    #[test]
    fn jobs_do_not_change_the_result(
        seed: u64,
        jobs in 2..9_usize,
        budget in prop::option::of(0..40_usize),
        needed in prop::collection::vec(0..24_usize, 0..4),
    ) {
        let test = erratic(seed, &needed);
        let options = Options { budget, ..Options::default() };
        let alone = reduce(24, &options, &test);
        let together = reduce(24, &Options { jobs, ..options }, &test);
        prop_assert_eq!((alone.items, alone.minimal), (together.items, together.minimal));
    }

    #[test]
    fn a_budget_keeps_the_best_so_far(budget in 0..40_usize) {
        let test = needs(&[7, 300]);
        let enough = reduce(500, &Options::default(), &test).runs;
        let reduced = reduce(500, &Options { budget: Some(budget), ..Options::default() }, &test);
        prop_assert_eq!((reduced.runs, reduced.minimal), (budget.min(enough), budget >= enough));
        prop_assert_eq!(test(&reduced.items), Outcome::Fail);
        prop_assert!(budget < 2 || reduced.items.len() < 500);
    }
}
