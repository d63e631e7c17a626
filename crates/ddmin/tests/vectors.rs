//! The cases that the Java `DeltaDebug` runs too. The file explains its columns.

use jriffle_ddmin::{Options, Outcome, minimize};

#[test]
fn gives_the_same_results_in_the_same_number_of_runs() {
    let vectors = include_str!("../../../tests/data/reduce-vectors.txt");
    let options = Options {
        test_empty: true,
        ..Options::default()
    };
    let numbers = |column: &str| {
        Vec::from_iter(
            column
                .split_whitespace()
                .map(|n| n.parse::<usize>().unwrap()),
        )
    };
    for vector in vectors.lines().filter(|line| !line.starts_with('#')) {
        let [len, needed, modulus, result, runs] =
            &Vec::from_iter(vector.split('|').map(numbers))[..]
        else {
            panic!("not five columns: {vector}");
        };
        let input = Vec::from_iter(1..=len[0]);
        let remainder = |list: &[usize]| list.iter().sum::<usize>() % modulus[0];
        let reduced = minimize(&input, &options, |list| {
            Ok::<_, ()>(if remainder(list) != remainder(&input) {
                Outcome::Unresolved
            } else if needed.iter().all(|item| list.contains(item)) {
                Outcome::Fail
            } else {
                Outcome::Pass
            })
        })
        .unwrap();
        assert_eq!(
            (&reduced.items, reduced.runs + 1),
            (result, runs[0]),
            "{vector}"
        );
    }
}
