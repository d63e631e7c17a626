//! Compares two texts with one run of parts in any order, such as the entries that `toString` prints or a query's parameters.

use itertools::Itertools;

use super::FailedAssertion;
use super::difference::{Run, runs, texts, unescaped};
use super::equality::Equality;
use crate::helper::Helper;
use crate::java::Node;
use crate::lead::Inquiry;
use crate::probe::{Actual, Probe, literal};
use crate::{Candidate, Patch};

const HELPER: Helper = Helper::SortParts;

pub(in crate::strategy) fn propose(inquiry: Inquiry) -> Vec<Candidate> {
    let Some(failed) = FailedAssertion::find(inquiry) else {
        return Vec::new();
    };
    let whole = failed
        .statement
        .calls()
        .find_map(|it| written_text(Equality::of_values(it)?.expected));
    let Some((expected, actual)) = texts(&inquiry.lead.failure.message, whole.as_deref()) else {
        return Vec::new();
    };
    let candidates = runs(&expected, &actual).into_iter().map(|run| {
        let action = format!(
            "Accept the parts between each {} in any order",
            literal(run.separator)
        );
        failed.candidates("unordered-text", &action, |call| {
            let equality = Equality::of_values(call)?;
            let is_alike = written_text(equality.expected).is_some_and(|it| {
                [&run.open, run.separator, &run.close]
                    .iter()
                    .all(|part| it.contains(part))
            });
            (failed.contains(call) || is_alike).then(|| sort_both(call, &equality, &run))?
        })
    });
    // Where a linked collection works too, that leaves the comparison exact.
    let candidates = candidates.concat().into_iter();
    candidates.map(|it| it.last_resort(true)).collect()
}

/// The value of a literal, or of literals that are joined.
fn written_text(expression: Node) -> Option<String> {
    let parts = expression.initial_value().descendants();
    let mut parts = parts.filter(|it| it.is("string_literal") || it.is("identifier"));
    let text = |it: Node| Some(unescaped(it.text().strip_prefix('"')?.strip_suffix('"')?));
    parts
        .try_fold(String::new(), |all, it| Some(all + &text(it)?))
        .filter(|it| !it.is_empty())
}

fn sort_both(call: Node, equality: &Equality, run: &Run) -> Option<Patch> {
    let (sides, mut patch) = ([equality.expected, equality.actual], Patch::default());
    if sides
        .iter()
        .filter_map(|it| it.type_name())
        .any(|it| it != "String")
    {
        return None;
    }
    let arguments = [&run.open, run.separator, &run.close]
        .map(literal)
        .join(", ");
    for side in sides {
        patch.wrap(
            side,
            &format!("{}(", HELPER.name()),
            &format!(", {arguments})"),
        );
    }
    patch.add_helper(call, HELPER)?;
    let expected = format!("new String[] {{{}, {arguments}}}", equality.expected.text());
    patch.add_probe(
        call.file,
        Probe::of(call, equality.actual, Actual::Value, expected)?,
    );
    Some(patch)
}

#[cfg(test)]
mod tests {
    use crate::fixture::Fixture;

    #[test]
    fn sorts_the_run_on_both_sides_of_each_assertion_like_it() {
        let body = "assertEquals(\"?a=1&b=2\", url()); //@failed\nassertEquals(\"?c&d\", other());\nassertEquals(\"x\", y);";
        let mut fixture = Fixture::of_method(&[], body, &[]);
        fixture.failure.message = "expected:<?[a=1&b=2]> but was:<?[b=2&a=1]>".to_owned();
        let candidates = fixture.candidates("collections", "Set.of");
        let sorted = |text: &str| format!("sortParts({text}, \"?\", \"&\", \"\")");
        let line =
            |expected, actual| format!("assertEquals({}, {});", sorted(expected), sorted(actual));
        assert_eq!(
            fixture.body_after(&candidates[1].patch),
            [
                line("\"?a=1&b=2\"", "url()"),
                line("\"?c&d\"", "other()"),
                "assertEquals(\"x\", y);".to_owned()
            ]
            .join("\n")
        );
    }
}
