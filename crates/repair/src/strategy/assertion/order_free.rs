//! Compares lists and arrays in any order. Duplicates still count.

use super::equality::{Equality, Library};
use super::{Expectation, FailedAssertion, parentheses};
use crate::java::Node;
use crate::lead::Inquiry;
use crate::{Candidate, Patch};

const HELPER: &str = "countEach";

pub(in crate::strategy) fn propose(inquiry: Inquiry) -> Vec<Candidate> {
    let Some(failed) = FailedAssertion::find(inquiry) else {
        return Vec::new();
    };
    failed.candidates(
        "order-free-assertion",
        "Accept the elements in any order",
        |call, expectation| match call.name() {
            "inOrder" => drop_in_order(call, expectation),
            "containsExactly" | "containsExactlyElementsOf" => assertj_any_order(call, expectation),
            "contains" | "arrayContaining" => hamcrest_any_order(call, expectation),
            _ => equality_in_any_order(call, expectation),
        },
    )
}

fn drop_in_order(call: Node, expectation: Expectation) -> Option<Patch> {
    let check = call.receiver()?;
    let mut patch = Patch::default();
    patch.splice(call.file, check.end()..call.end(), "");
    match check.name() {
        "containsExactly" => expect_elements(&mut patch, check, expectation)?,
        "containsExactlyElementsIn" => {
            expect_collection(&mut patch, check.arguments().pop()?, expectation)
        }
        _ => return None,
    }
    Some(patch)
}

fn assertj_any_order(call: Node, expectation: Expectation) -> Option<Patch> {
    if Library::of_fluent(call.file) != Library::AssertJ {
        return None;
    }
    let mut patch = Patch::default();
    let name = call.name().replace("Exactly", "ExactlyInAnyOrder");
    patch.replace(call.field("name")?, &name);
    match call.name() {
        "containsExactly" => expect_elements(&mut patch, call, expectation)?,
        _ => expect_collection(&mut patch, call.arguments().pop()?, expectation),
    }
    Some(patch)
}

fn hamcrest_any_order(call: Node, expectation: Expectation) -> Option<Patch> {
    const OWNER: &str = "org.hamcrest.Matchers";
    // Under `not`, any order would make the assertion stricter.
    let mut outer_calls = call.ancestors().filter(|it| it.is("method_invocation"));
    let is_asserted = outer_calls.find(|it| it.name() != "is")?.name() == "assertThat";
    let is_matcher = call
        .receiver()
        .is_none_or(|it| it.simple_name() == "Matchers");
    if !(is_asserted && is_matcher) {
        return None;
    }
    let mut patch = Patch::default();
    patch.rename_static_call(call, OWNER, &format!("{}InAnyOrder", call.name()))?;
    expect_elements(&mut patch, call, expectation)?;
    Some(patch)
}

fn equality_in_any_order(call: Node, expectation: Expectation) -> Option<Patch> {
    let Equality {
        library,
        expected,
        actual,
        ..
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
        _ => return compare_counts(call, [expected, actual], is_array, expectation),
    };
    patch.replace(call.field("name")?, name);
    expect_collection(&mut patch, expected, expectation);
    Some(patch)
}

/// JUnit and TestNG have no such assertion for lists, and a comparison of sets would miss duplicates.
fn compare_counts(
    call: Node,
    [expected, actual]: [Node; 2],
    is_array: bool,
    expectation: Expectation,
) -> Option<Patch> {
    let mut patch = Patch::default();
    if call.name() == "assertArrayEquals" {
        patch.rename_static_call(call, Library::owner(call)?, "assertEquals")?;
    }
    let (open, close) = match is_array {
        true => (
            patch.class_name(call.file, "java.util.Arrays") + ".asList(",
            ")",
        ),
        false => (String::new(), ""),
    };
    let (spoil, spoiled) = match expectation {
        Expectation::Kept => (String::new(), String::new()),
        Expectation::Sabotaged => (
            "new java.util.ArrayList<Object>(".to_owned(),
            format!(
                ").subList(1, {open}{}{close}.size())",
                receiver_text(expected)
            ),
        ),
    };
    patch.wrap(
        expected,
        &format!("{HELPER}({spoil}{open}"),
        &format!("{close}{spoiled})"),
    );
    patch.wrap(actual, &format!("{HELPER}({open}"), &format!("{close})"));
    add_helper(&mut patch, call)?;
    Some(patch)
}

fn add_helper(patch: &mut Patch, call: Node) -> Option<()> {
    let class = call
        .ancestors()
        .filter(|it| it.is("class_declaration"))
        .last()?;
    if class.members().iter().any(|it| it.name() == HELPER) {
        return Some(());
    }
    let map = patch.class_name(call.file, "java.util.Map");
    let hash_map = patch.class_name(call.file, "java.util.HashMap");
    let helper = format!(
        "\n\t/** How often each item occurs, to compare collections in any order. */\n\
         \tprivate static {map}<Object, Integer> {HELPER}(Iterable<?> items) {{\n\
         \t\t{map}<Object, Integer> counts = new {hash_map}<Object, Integer>();\n\
         \t\tfor (Object item : items) {{\n\
         \t\t\tcounts.put(item, counts.containsKey(item) ? counts.get(item) + 1 : 1);\n\
         \t\t}}\n\
         \t\treturn counts;\n\
         \t}}\n"
    );
    let brace = class.end() - 1;
    patch.splice(
        call.file,
        brace..brace,
        &helper.replace('\t', call.file.indent_unit()),
    );
    Some(())
}

/// For a call that lists the expected elements. Sabotage expects the first one twice.
fn expect_elements(patch: &mut Patch, call: Node, expectation: Expectation) -> Option<()> {
    match &call.arguments()[..] {
        [array] if is_array(*array) => expect_collection(patch, *array, expectation),
        [] | [_] => return None,
        [first, ..] if expectation == Expectation::Sabotaged => {
            // Truth lists a map as keys and values in turn, so two arguments are repeated there.
            let count = if Library::of_fluent(call.file) == Library::Truth {
                2
            } else {
                1
            };
            let repeated = call.arguments().into_iter().take(count);
            patch.insert_before(
                *first,
                &String::from_iter(repeated.map(|it| format!("{}, ", it.text()))),
            );
        }
        _ => {}
    }
    Some(())
}

/// For an expected collection or array. Sabotage leaves out its first element.
fn expect_collection(patch: &mut Patch, expected: Node, expectation: Expectation) {
    if expectation == Expectation::Kept {
        return;
    }
    let value = receiver_text(expected);
    let wrong = if is_array(expected) {
        format!("java.util.Arrays.copyOfRange({value}, 1, {value}.length)")
    } else if expected.type_name().is_some_and(|it| it.ends_with("List")) {
        format!("{value}.subList(1, {value}.size())")
    } else {
        format!("new java.util.ArrayList<>({value}).subList(1, {value}.size())")
    };
    patch.replace(expected, &wrong);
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

fn receiver_text(expression: Node) -> String {
    let (open, close) = parentheses(expression);
    format!("{open}{}{close}", expression.text())
}

#[cfg(test)]
mod tests {
    use crate::fixture::Fixture;

    const ASSERTJ: &str = "static org.assertj.core.api.Assertions.assertThat";
    const TRUTH: &str = "static com.google.common.truth.Truth.assertThat";

    /// The line as repaired, and as sabotaged.
    fn rewritten(import: &str, line: &str) -> [String; 2] {
        let fixture = Fixture::of_method(&[import], &format!("{line} //@failed"), &[]);
        let candidate = &fixture.candidates("collections", "HashMap")[0];
        [&candidate.patch, &candidate.sabotage[0]].map(|it| fixture.body_after(it))
    }

    #[test]
    fn uses_the_words_of_assertj_truth_and_hamcrest() {
        assert_eq!(
            rewritten(ASSERTJ, "assertThat(x).containsExactly(a, b);"),
            [
                "assertThat(x).containsExactlyInAnyOrder(a, b);",
                "assertThat(x).containsExactlyInAnyOrder(a, a, b);"
            ]
        );
        assert_eq!(
            rewritten(ASSERTJ, "List<T> e = f(); assertThat(x).isEqualTo(e);"),
            [
                "List<T> e = f(); assertThat(x).containsExactlyInAnyOrderElementsOf(e);",
                "List<T> e = f(); assertThat(x).containsExactlyInAnyOrderElementsOf(e.subList(1, e.size()));"
            ]
        );
        assert_eq!(
            rewritten(TRUTH, "assertThat(x).containsExactly(a, b).inOrder();"),
            [
                "assertThat(x).containsExactly(a, b);",
                "assertThat(x).containsExactly(a, b, a, b);"
            ]
        );
        assert_eq!(
            rewritten(
                "static org.hamcrest.Matchers.contains",
                "assertThat(x, contains(a, b));"
            ),
            [
                "assertThat(x, containsInAnyOrder(a, b));",
                "assertThat(x, containsInAnyOrder(a, a, b));"
            ]
        );
    }

    #[test]
    fn knows_where_each_framework_puts_the_expected_value() {
        let wrong = "countEach(new java.util.ArrayList<Object>(e).subList(1, e.size()))";
        for (owner, arguments, sabotaged) in [
            (
                "org.junit.Assert",
                "m, e, x",
                format!("m, {wrong}, countEach(x)"),
            ),
            (
                "org.junit.jupiter.api.Assertions",
                "e, x, m",
                format!("{wrong}, countEach(x), m"),
            ),
            (
                "org.testng.Assert",
                "x, e, m",
                format!("countEach(x), {wrong}, m"),
            ),
        ] {
            let line = |arguments: &str| format!("List<T> e = f(); assertEquals({arguments});");
            let kept = sabotaged.replace(wrong, "countEach(e)");
            assert_eq!(
                rewritten(&format!("static {owner}.*"), &line(arguments)),
                [line(&kept), line(&sabotaged)]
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
            Vec::from_iter(candidates.iter().map(|it| it.sabotage.len())),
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
