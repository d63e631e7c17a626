//! Compares lists and arrays in any order. Duplicates still count.

use itertools::Itertools;

use super::FailedAssertion;
use super::equality::{Equality, Library};
use crate::helper::Helper;
use crate::java::Node;
use crate::lead::Inquiry;
use crate::probe::{Actual, Probe};
use crate::{Candidate, Patch};

const HELPER: Helper = Helper::CountEach;

pub(in crate::strategy) fn propose(inquiry: Inquiry) -> Vec<Candidate> {
    let Some(failed) = FailedAssertion::find(inquiry) else {
        return Vec::new();
    };
    failed.candidates(
        "order-free-assertion",
        "Accept the elements in any order",
        |call| {
            let (mut patch, probe) = match call.name() {
                "inOrder" => drop_in_order(call),
                "containsExactly" | "containsExactlyElementsOf" | "containsExactlyEntriesOf" => {
                    assertj_any_order(call)
                }
                "contains" | "arrayContaining" => hamcrest_any_order(call),
                _ => equality_in_any_order(call),
            }?;
            patch.add_probe(call.file, probe);
            Some(patch)
        },
    )
}

fn drop_in_order(call: Node) -> Option<(Patch, Probe)> {
    let check = call.receiver()?;
    if !matches!(
        check.name(),
        "containsExactly" | "containsExactlyElementsIn"
    ) {
        return None;
    }
    let mut patch = Patch::default();
    patch.splice(call.file, check.end()..call.end(), "");
    Some((patch, fluent_probe(check, expected_of(check)?)?))
}

fn assertj_any_order(call: Node) -> Option<(Patch, Probe)> {
    if Library::of_fluent(call.file) != Library::AssertJ {
        return None;
    }
    let mut patch = Patch::default();
    // A map has no duplicates to count, and its assertion lacks the other method.
    let name = match call.name() == "containsExactly" && is_of_map(call) {
        true => "containsOnly".to_owned(),
        false => call.name().replace("Exactly", "ExactlyInAnyOrder"),
    };
    patch.replace(call.field("name")?, &name);
    Some((patch, fluent_probe(call, expected_of(call)?)?))
}

/// By the type of its subject, or where the file does not show that, by what it expects.
fn is_of_map(check: Node) -> bool {
    let mut chain = std::iter::successors(check.receiver(), |it| it.receiver());
    let changes_subject = |it: &Node| {
        !["as", "describedAs", "hasSize"].contains(&it.name()) && !it.name().starts_with("is")
    };
    let start = chain
        .find(changes_subject)
        .filter(|it| matches!(it.name(), "assertThat" | "then"));
    let subject = start.and_then(|it| it.arguments().pop());
    let is_entry = |it: &Node| {
        it.initial_value().name() == "entry"
            || it.type_name().is_some_and(|it| it.ends_with("Entry"))
    };
    match subject.and_then(Node::type_name) {
        Some(name) if name.ends_with("Map") || name == "Properties" => true,
        Some(name)
            if ["List", "Set", "Collection", "]"]
                .iter()
                .any(|it| name.ends_with(it)) =>
        {
            false
        }
        _ => {
            subject.is_none_or(|it| it.name() != "entrySet")
                && check.arguments().iter().all(is_entry)
        }
    }
}

fn hamcrest_any_order(call: Node) -> Option<(Patch, Probe)> {
    const OWNER: &str = "org.hamcrest.Matchers";
    // Under `not`, any order would make the assertion stricter.
    let mut outer_calls = call.ancestors().filter(|it| it.is("method_invocation"));
    let assertion = outer_calls.find(|it| it.name() != "is")?;
    let is_matcher = call
        .receiver()
        .is_none_or(|it| it.simple_name() == "Matchers");
    let (true, "assertThat", [.., actual, _]) =
        (is_matcher, assertion.name(), &assertion.arguments()[..])
    else {
        return None;
    };
    let mut patch = Patch::default();
    patch.rename_static_call(call, OWNER, &format!("{}InAnyOrder", call.name()))?;
    let form = match call.name() {
        "contains" => Actual::Items,
        _ => Actual::Value,
    };
    Some((patch, Probe::of(call, *actual, form, expected_of(call)?)?))
}

fn equality_in_any_order(call: Node) -> Option<(Patch, Probe)> {
    let Equality {
        library,
        expected,
        actual,
    } = Equality::of(call)?;
    let types = Vec::from_iter([expected, actual].into_iter().filter_map(Node::type_name));
    let is_array = call.name() == "assertArrayEquals" || types.iter().any(|it| it.ends_with("[]"));
    let is_list = types.iter().any(|it| it.ends_with("List"));
    let is_primitive = types.iter().any(|it| it.starts_with(char::is_lowercase));
    if !(is_array || is_list) || is_primitive || has_no_order(expected) {
        return None;
    }
    let mut patch = Patch::default();
    let name = match (library, is_array) {
        (Library::AssertJ, true) => "containsExactlyInAnyOrder",
        (Library::AssertJ, false) => "containsExactlyInAnyOrderElementsOf",
        (Library::Truth, true) => "asList().containsExactlyElementsIn",
        (Library::Truth, false) => "containsExactlyElementsIn",
        _ => return compare_counts(call, [expected, actual], is_array),
    };
    patch.replace(call.field("name")?, name);
    Some((patch, fluent_probe(call, expected.text().to_owned())?))
}

/// JUnit and TestNG have no such assertion for lists, and a comparison of sets would miss duplicates.
fn compare_counts(
    call: Node,
    [expected, actual]: [Node; 2],
    is_array: bool,
) -> Option<(Patch, Probe)> {
    let mut patch = Patch::default();
    if call.name() == "assertArrayEquals" {
        patch.rename_static_call(call, Library::owner(call)?, "assertEquals")?;
    }
    let (open, close, form) = match is_array {
        true => {
            let arrays = patch.class_name(call.file, "java.util.Arrays");
            (arrays + ".asList(", "))", Actual::Value)
        }
        false => (String::new(), ")", Actual::Items),
    };
    for side in [expected, actual] {
        patch.wrap(side, &format!("{}({open}", HELPER.name()), close);
    }
    patch.add_helper(call, HELPER)?;
    let probe = Probe::of(call, actual, form, expected.text().to_owned())?;
    Some((patch, probe))
}

fn fluent_probe(check: Node, expected: String) -> Option<Probe> {
    Probe::of(check, check.receiver()?, Actual::Subject, expected)
}

/// The elements that `check` expects, as one expression. None if they are too few to have an order.
fn expected_of(check: Node) -> Option<String> {
    match &check.arguments()[..] {
        [all]
            if is_array(*all)
                || check.name().contains("Elements")
                || check.name().contains("Entries") =>
        {
            Some(all.text().to_owned())
        }
        [] | [_] => None,
        each => {
            let each = each.iter().map(|it| it.text()).join(", ");
            Some(format!("new Object[] {{{each}}}"))
        }
    }
}

fn is_array(expression: Node) -> bool {
    expression.type_name().is_some_and(|it| it.ends_with("[]"))
}

/// Null, or a list that is written out with fewer than two elements.
fn has_no_order(expected: Node) -> bool {
    expected.is("null_literal")
        || matches!(expected.name(), "emptyList" | "singletonList")
        || (matches!(expected.name(), "asList" | "of")
            && match &expected.arguments()[..] {
                [] => true,
                [only] => only.kind().ends_with("_literal"),
                _ => false,
            })
}

#[cfg(test)]
mod tests {
    use crate::fixture::Fixture;

    const ASSERTJ: &str = "static org.assertj.core.api.Assertions.assertThat";
    const TRUTH: &str = "static com.google.common.truth.Truth.assertThat";

    /// The line as repaired, what its probe watches, and what the probe expects.
    fn rewritten(import: &str, line: &str) -> [String; 3] {
        let fixture = Fixture::of_method(&[import], &format!("{line} //@failed"), &[]);
        let patch = &fixture.candidates("collections", "HashMap")[0].patch;
        let mut probed = patch
            .render_unshared(&fixture.project, Some("log".as_ref()))
            .unwrap();
        let probed = String::from_utf8(probed.remove(0).after).unwrap();
        let between = |start: &str, end: &str| {
            let rest = probed.split_once(start).unwrap().1;
            rest.split_once(end).unwrap().0.to_owned()
        };
        let actual = between("? null : (", "))").replace("assertThat(x", "assertThat(x)");
        [
            fixture.body_after(patch),
            actual,
            between("\"begin\", ", ") : "),
        ]
    }

    #[test]
    fn uses_the_words_of_assertj_truth_and_hamcrest() {
        let both = "new Object[] {a, b}";
        assert_eq!(
            rewritten(ASSERTJ, "assertThat(x).containsExactly(a, b);"),
            [
                "assertThat(x).containsExactlyInAnyOrder(a, b);",
                "assertThat(x)",
                both
            ]
        );
        assert_eq!(
            rewritten(ASSERTJ, "List<T> e = f(); assertThat(x).isEqualTo(e);"),
            [
                "List<T> e = f(); assertThat(x).containsExactlyInAnyOrderElementsOf(e);",
                "assertThat(x)",
                "e"
            ]
        );
        assert_eq!(
            rewritten(TRUTH, "assertThat(x).containsExactly(a, b).inOrder();"),
            [
                "assertThat(x).containsExactly(a, b);",
                "assertThat(x)",
                both
            ]
        );
        assert_eq!(
            rewritten(
                "static org.hamcrest.Matchers.contains",
                "assertAll(() -> assertThat(x, contains(a, b)));"
            ),
            [
                "assertAll(() -> assertThat(x, containsInAnyOrder(a, b)));",
                "x",
                both
            ]
        );
    }

    #[test]
    fn a_map_gets_the_method_that_its_assertion_has() {
        for (before, after) in [
            (
                "Map<K, V> m = f(); assertThat(m).containsExactly(a, b);",
                "containsOnly(a, b)",
            ),
            (
                "assertThat(f()).containsExactly(entry(a, 1), entry(b, 2));",
                "containsOnly(entry",
            ),
            (
                "assertThat(m.entrySet()).containsExactly(entry(a, 1), entry(b, 2));",
                "containsExactlyInAnyOrder(",
            ),
            (
                "assertThat(m).containsExactlyEntriesOf(e);",
                "containsExactlyInAnyOrderEntriesOf(e)",
            ),
        ] {
            assert!(rewritten(ASSERTJ, before)[0].contains(after), "{before}");
        }
    }

    #[test]
    fn knows_where_each_framework_puts_the_expected_value() {
        for (owner, arguments) in [
            ("org.junit.Assert", "m, e, x"),
            ("org.junit.jupiter.api.Assertions", "e, x, m"),
            ("org.testng.Assert", "x, e, m"),
        ] {
            let line = |arguments: &str| format!("List<T> e = f(); assertEquals({arguments});");
            let counted = arguments
                .replace('e', "countEach(e)")
                .replace('x', "countEach(x)");
            assert_eq!(
                rewritten(&format!("static {owner}.*"), &line(arguments)),
                [&line(&counted), "x", "e"]
            );
        }
    }

    #[test]
    fn counts_the_elements_of_arrays_with_one_helper() {
        let body =
            "assertArrayEquals(e, x); //@failed\nassertArrayEquals(f, y);\nassertEquals(2, n);";
        let imports = [
            "static org.junit.Assert.assertArrayEquals",
            "static org.junit.Assert.assertEquals",
        ];
        let fixture = Fixture::of_method(&imports, body, &[]);
        let candidates = fixture.candidates("collections", "HashMap");
        assert_eq!(
            Vec::from_iter(candidates.iter().map(|it| it.patch.loosened().len())),
            [1, 2]
        );
        assert_eq!(
            fixture.after(&candidates[1].patch),
            "package a;

import static org.junit.Assert.assertEquals;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

class BTest {
  void c() {
    assertEquals(countEach(Arrays.asList(e)), countEach(Arrays.asList(x)));
    assertEquals(countEach(Arrays.asList(f)), countEach(Arrays.asList(y)));
    assertEquals(2, n);
  }

  /** How often each item occurs, to compare collections in any order. */
  private static Map<Object, Integer> countEach(Iterable<?> items) {
    Map<Object, Integer> counts = new HashMap<Object, Integer>();
    for (Object item : items) {
      counts.put(item, counts.containsKey(item) ? counts.get(item) + 1 : 1);
    }
    return counts;
  }
}
"
        );
    }

    #[test]
    fn finds_the_assertion_in_the_trace() {
        let mut fixture = Fixture::of_method(
            &[ASSERTJ],
            "assertThat(x)\n  .containsExactly(a, b); //@here",
            &[],
        );
        let line = fixture.marked("here").unwrap().line;
        fixture.failure.trace =
            format!("Error\n\tat lib.C.d(C.java:1)\n\tat app//a.BTest.c(BTest.java:{line})\n");
        let patch = &fixture.candidates("collections", "HashMap")[0].patch;
        assert_eq!(
            fixture.body_after(patch),
            "assertThat(x)\n  .containsExactlyInAnyOrder(a, b);"
        );
    }

    #[test]
    fn weakens_nothing_for_a_cause_that_is_no_order() {
        let fixture = Fixture::of_method(
            &[ASSERTJ],
            "assertThat(x).containsExactly(a, b); //@failed",
            &[],
        );
        assert!(
            fixture
                .propose(&[fixture.cause("environment", "locale")])
                .is_err()
        );
    }
}
