//! Gives a sort a second key, so that equal items no longer keep the order in which they came.

use jriffle_model::Cause;

use super::sites::{is_order, place};
use crate::java::Node;
use crate::lead::Inquiry;
use crate::{Candidate, Patch};

/// Getters that usually tell items apart.
const KEYS: [&str; 6] = ["getId", "id", "getName", "name", "getKey", "key"];
/// The sort is in the method that walks the collection, or in one of its nearest callers.
const MOST_METHODS: usize = 3;

pub(super) fn propose(inquiry: Inquiry, cause: &Cause) -> Vec<Candidate> {
    let near = cause.source.as_ref().map_or("", |it| &it.file);
    let lines = cause
        .stack
        .iter()
        .filter_map(|frame| inquiry.project.frame(frame, near));
    let lines = inquiry
        .line(&cause.source)
        .into_iter()
        .chain(lines)
        .filter(|_| is_order(cause));
    let mut calls = lines
        .filter_map(|it| it.method())
        .take(MOST_METHODS + 1)
        .flat_map(Node::calls);
    let Some(sort) = calls.find(|it| {
        matches!(it.name(), "sort" | "sorted" | "max" | "min")
            && !it.arguments().is_empty()
            && !it.callee().starts_with("Math.")
    }) else {
        return Vec::new();
    };
    let patches = sort
        .arguments()
        .pop()
        .map_or(Vec::new(), |it| with_second_key(inquiry, it));
    let candidate = |(key, patch)| {
        Candidate::new(
            "tie-break",
            format!("Break ties by {key} in the sort at {}.", place(sort)),
            patch,
        )
    };
    patches.into_iter().map(candidate).collect()
}

/// Each with words for its key.
fn with_second_key(inquiry: Inquiry, comparator: Node) -> Vec<(String, Patch)> {
    let (file, text) = (comparator.file, comparator.text());
    let of_entries = text.contains("getValue") || text.contains("comparingByValue");
    let referred = comparator
        .descendants()
        .find(|it| it.is("method_reference"));
    let class =
        referred.and_then(|it| inquiry.class_in(file, it.children().first()?.simple_name()));
    let getters = class
        .into_iter()
        .flat_map(Node::members)
        .filter(|it| KEYS.contains(&it.name()) && !text.contains(it.name()));
    let mut keys = Vec::from_iter(getters.map(|it| it.name()));
    keys.extend(match (of_entries, keys.is_empty()) {
        (true, _) => &["getKey"][..],
        (false, true) => &[""],
        (false, false) => &[],
    });
    let patch = |key: &str| {
        let mut patch = Patch::default();
        if comparator.is("lambda_expression") {
            let (body, names) = (
                comparator.field("body")?,
                comparator.field("parameters")?.children(),
            );
            let call = if key.is_empty() {
                String::new()
            } else {
                format!(".{key}()")
            };
            let [left, right] = [names.first()?, names.get(1)?]
                .map(|it| it.text().rsplit(' ').next().unwrap_or("").to_owned() + &call);
            let (order, indentation) = (comparator.unused_name("order"), comparator.indentation());
            let inner = format!("\n{indentation}{}", file.indent_unit());
            let rest = format!(
                ";{inner}return {order} != 0 ? {order} : {left}.compareTo({right});\n{indentation}}}"
            );
            (!body.is("block"))
                .then(|| patch.wrap(body, &format!("{{{inner}int {order} = "), &rest))?;
            return Some(patch);
        }
        // The first call of a chain gets no types for its lambda.
        if comparator
            .descendants()
            .any(|it| it.is("lambda_expression") && it.child("formal_parameters").is_none())
        {
            return None;
        }
        let second = match (key, class) {
            ("", _) => patch.class_name(file, "java.util.Comparator") + ".naturalOrder()",
            (key, Some(class)) => format!("{}::{key}", class.name()),
            (key, None) => format!("{0} -> {0}.{key}()", comparator.unused_name("item")),
        };
        if text.contains("comparingByValue") && !text.contains(".<") {
            witness(&mut patch, comparator)?;
        }
        patch.insert_after(comparator, &format!(".thenComparing({second})"));
        comparator.is("method_invocation").then_some(patch)
    };
    let words = |key: &str| {
        if key.is_empty() {
            "the items' own order".to_owned()
        } else {
            format!("{key}()")
        }
    };
    keys.into_iter()
        .filter_map(|key| Some((words(key), patch(key)?)))
        .collect()
}

/// Java infers no types for the first call of a chain, so `comparingByValue` needs those of the map.
fn witness(patch: &mut Patch, comparator: Node) -> Option<()> {
    let entries = comparator
        .enclosing_method()?
        .calls()
        .find(|it| it.name() == "entrySet")?;
    let types = entries
        .receiver()?
        .declaration()?
        .declared_type()?
        .child("type_arguments")?;
    let call = comparator
        .calls()
        .find(|it| it.name() == "comparingByValue")?;
    patch.insert_before(call.field("name")?, types.text());
    Some(())
}

#[cfg(test)]
mod tests {
    use crate::fixture::Fixture;

    fn first(body: &str) -> String {
        let fixture = Fixture::of_method(&[], &format!("{body} //@cause"), &[]);
        fixture.body_after(&fixture.candidates("collections", "Set.of")[0].patch)
    }

    #[test]
    fn adds_a_key_to_a_lambda_or_a_chain() {
        assert_eq!(
            first("names.sort((x, y) -> n(y) - n(x));"),
            "names.sort((x, y) -> {\n  int order = n(y) - n(x);\n  return order != 0 ? order : x.compareTo(y);\n});"
        );
        assert_eq!(
            first("Map<K, V> m = f(); m.entrySet().stream().sorted(Entry.comparingByValue());"),
            "Map<K, V> m = f(); m.entrySet().stream().sorted(Entry.<K, V>comparingByValue().thenComparing(item -> item.getKey()));"
        );
    }
}
