//! Compares JSON texts with the members of each object in any order.
//!
//! The helper only moves members. A library's tree would also forgive what follows the first value, a repeated key,
//! lenient syntax, rounded numbers, and any layout or escaping.

use super::FailedAssertion;
use super::equality::Equality;
use crate::helper::Helper;
use crate::java::Node;
use crate::lead::Inquiry;
use crate::probe::{Actual, Probe};
use crate::{Candidate, Patch};

const HELPER: Helper = Helper::SortKeys;

pub(in crate::strategy) fn propose(inquiry: Inquiry) -> Vec<Candidate> {
    let Some(failed) = FailedAssertion::find(inquiry) else {
        return Vec::new();
    };
    let message = &inquiry.lead.failure.message;
    let message_shows_json = message.contains("\":") || message.contains("':");
    // A map's `toString` has the same braces and commas, and `sortParts` takes no nested ones.
    let shows_maps = !message_shows_json && message.contains("={");
    if shows_maps {
        return failed.candidates(
            "unordered-text",
            "Accept the entries of each printed map in any order",
            |call| {
                let equality = Equality::of_values(call).filter(|_| failed.contains(call))?;
                sort_both(call, equality.expected, equality.actual)
            },
        );
    }
    let action = "Accept the keys of each JSON object in any order";
    failed.candidates("json-trees", action, |call| {
        let equality = Equality::of_values(call)?;
        is_json(&equality, message_shows_json && failed.contains(call))
            .then(|| sort_both(call, equality.expected, equality.actual))?
    })
}

fn sort_both(call: Node, expected: Node, actual: Node) -> Option<Patch> {
    let mut patch = Patch::default();
    for side in [expected, actual] {
        patch.wrap(side, &format!("{}(", HELPER.name()), ")");
    }
    patch.add_helper(call, HELPER)?;
    let probe = Probe::of(call, actual, Actual::Value, expected.text().to_owned())?;
    patch.add_probe(call.file, probe);
    Some(patch)
}

/// Whether both sides are text, and it is JSON with keys that could change places.
fn is_json(equality: &Equality, failure_shows_json: bool) -> bool {
    let sides = [equality.expected, equality.actual];
    if sides
        .iter()
        .filter_map(|it| it.type_name())
        .any(|it| it != "String")
    {
        return false;
    }
    let mut values = sides.iter().map(|side| side.initial_value());
    if let Some(text) = values.clone().find_map(literal_text) {
        let is_structure = text.trim_start().starts_with(['{', '[']);
        return is_structure
            && text.contains('{')
            && text.contains(':')
            && (text.contains(',') || failure_shows_json);
    }
    let yields_json = |value: Node| {
        let name = if value.name().is_empty() {
            value.text()
        } else {
            value.name()
        };
        let name = name.to_lowercase();
        let is_json = name.trim_end_matches("string").ends_with("json");
        (is_json && name != "fromjson") || name == "writevalueasstring"
    };
    failure_shows_json || values.any(yields_json)
}

/// A text that starts with a literal. A comma stands for each computed part, which may hold several keys.
fn literal_text(expression: Node) -> Option<String> {
    let parts = expression.descendants().filter_map(|it| match it.kind() {
        "string_literal" => Some(it.text().trim_matches('"')),
        "identifier" => Some(","),
        _ => None,
    });
    expression.text().starts_with('"').then(|| parts.collect())
}

#[cfg(test)]
mod tests {
    use crate::fixture::Fixture;

    fn bodies(assertion: &str) -> Vec<String> {
        let fixture = Fixture::of_method(&[], &format!("{assertion} //@failed"), &[]);
        let candidates = fixture.propose(&[fixture.cause("collections", "HashMap")]);
        let patches = candidates.iter().flatten().map(|it| &it.patch);
        patches.map(|it| fixture.body_after(it)).collect()
    }

    #[test]
    fn sorts_the_keys_on_both_sides() {
        assert_eq!(
            bodies(r#"assertEquals("{'a':" + inner + "}", s);"#),
            [r#"assertEquals(sortKeys("{'a':" + inner + "}"), sortKeys(s));"#]
        );
        assert_eq!(
            bodies("assertThat(toJson(x)).isEqualTo(expected);"),
            ["assertThat(sortKeys(toJson(x))).isEqualTo(sortKeys(expected));"]
        );
    }

    #[test]
    fn takes_an_asserted_equals_but_no_negated_one() {
        for (form, count) in [
            ("assert $;", 1),
            ("assertTrue($);", 1),
            ("assert !$;", 0),
            ("assertFalse($);", 0),
        ] {
            let sorted = form.replace('$', r#"sortKeys(s).equals(sortKeys("{'a':1,'b':2}"))"#);
            let found = bodies(&form.replace('$', r#"s.equals("{'a':1,'b':2}")"#));
            assert_eq!(found, vec![sorted; count]);
        }
    }

    #[test]
    fn leaves_text_that_is_not_a_json_object() {
        for arguments in [
            r#""{a=1, b=2}", m.toString()"#,
            r#""[1,2]", toJson(x)"#,
            "x, gson.fromJson(s)",
            "2, json.size()",
        ] {
            let assertion = format!("assertEquals({arguments});");
            assert!(bodies(&assertion).is_empty(), "{arguments}");
        }
    }
}
