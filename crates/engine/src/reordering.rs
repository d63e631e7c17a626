//! Whether an assertion got the right things in a wrong order.

use jriffle_model::Failure;

/// What the assertion libraries put before their first value, and between the two.
const OPENINGS: [&str; 4] = ["Expected: is", "Expecting actual:", "Expected:", "expected"];
const MIDDLES: [&str; 5] = [
    "but was",
    "but: was",
    "but found",
    "to be equal to:",
    "to contain exactly (and in same order):",
];
/// What AssertJ adds after the second value.
const CLOSINGS: [&str; 2] = ["\nbut there were differences", "\nbut was not"];

/// Such a test leans on an order itself, even if an earlier test drew that order and left it in a cache.
pub fn shows_reordering(failure: &Failure) -> bool {
    // JUnit 4 puts brackets around the difference, in the middle of a word if need be.
    let message = failure.message.replace(['[', ']'], "");
    let closed = CLOSINGS.iter().find_map(|end| message.split_once(end));
    let message = closed.map_or(&message[..], |(start, _)| start);
    MIDDLES.iter().any(|middle| {
        let Some((start, second)) = message.split_once(middle) else {
            return false;
        };
        let opened = OPENINGS.iter().find_map(|word| start.split_once(word));
        opened.is_some_and(|(_, first)| are_permutations(first, second))
    })
}

fn are_permutations(first: &str, second: &str) -> bool {
    let [mut first, mut second] = [first, second].map(|text| {
        let words = text.split(|letter: char| !letter.is_alphanumeric());
        Vec::from_iter(words.filter(|word| !word.is_empty()))
    });
    let differ = first != second;
    first.sort_unstable();
    second.sort_unstable();
    differ && first == second
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shows(message: &str) -> bool {
        shows_reordering(&Failure {
            message: message.to_owned(),
            ..Failure::default()
        })
    }

    #[test]
    fn each_librarys_message_is_understood() {
        for message in [
            "tags ==> expected: <[a, b]> but was: <[b, a]>",
            "Response content expected:<{\"k[1\":1,\"k2\":2]}> but was:<{\"k[2\":2,\"k1\":1]}>",
            "expected [a b] but found [b a]",
            "\nExpected: is \"a b\"\n     but: was \"b a\"",
            "\nexpected: \"a b\"\n but was: \"b a\"",
            "\nExpecting actual:\n  [b, a]\nto contain exactly (and in same order):\n  [a, b]\nbut there were differences at these indexes:\n  - element at index 0: expected a but was b",
        ] {
            assert!(shows(message), "{message}");
        }
    }

    #[test]
    fn other_differences_are_no_reordering() {
        for message in [
            "expected: <12> but was: <21>",
            "expected: <[a, b]> but was: <[b, a, c]>",
            "expected: <[a, b]> but was: <[a; b]>",
            "a b but was b a",
            "",
        ] {
            assert!(!shows(message), "{message}");
        }
    }
}
