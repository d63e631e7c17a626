//! Replaces a `ConcurrentHashMap`, which has no linked form, by the concurrent map that is sorted.

use jriffle_model::Cause;

use super::sites::{is_order, place, rewrite_line};
use crate::java::Node;
use crate::lead::Inquiry;
use crate::{Candidate, Patch};

/// Their order agrees with their `equals`.
const KEYS: [&str; 4] = ["String", "Integer", "Long", "Character"];

pub(super) fn propose(inquiry: Inquiry, cause: &Cause) -> Vec<Candidate> {
    let is_concurrent = is_order(cause) && cause.api.starts_with("ConcurrentHashMap");
    let line = inquiry
        .line(&cause.subject_source)
        .filter(|_| is_concurrent);
    let found = line.and_then(|it| rewrite_line(it, sort));
    Vec::from_iter(found.map(|(patch, call)| {
        let summary = format!("Keep the map created at {} sorted by key.", place(call));
        // Its lookups take longer.
        Candidate::new("sorted-collection", summary, patch).last_resort(true)
    }))
}

fn sort(call: Node) -> Option<Patch> {
    let class = call
        .field("type")
        .filter(|it| it.simple_name() == "ConcurrentHashMap")?;
    let assigned = || {
        call.within("assignment_expression")?
            .field("left")?
            .declaration()
    };
    let declared = call
        .within("variable_declarator")
        .or_else(assigned)?
        .declared_type()?;
    let key = *declared.child("type_arguments")?.children().first()?;
    if !["Map", "ConcurrentMap"].contains(&declared.simple_name()) || !KEYS.contains(&key.text()) {
        return None;
    }
    let mut patch = Patch::default();
    let sorted = patch.class_name(call.file, "java.util.concurrent.ConcurrentSkipListMap");
    patch.replace(class.raw_type(), &sorted);
    // It takes no capacity. One argument may also be a map to copy.
    match &call.arguments()[..] {
        [] => {}
        [one] if one.type_name()?.ends_with("Map") => {}
        _ => patch.replace(call.field("arguments")?, "()"),
    }
    Some(patch)
}

#[cfg(test)]
mod tests {
    use crate::fixture::Fixture;

    fn sorted(line: &str) -> Option<String> {
        let fixture = Fixture::of_method(
            &["java.util.concurrent.*"],
            &format!("{line} //@subject"),
            &[],
        );
        let candidates = fixture
            .propose(&[fixture.cause("collections", "ConcurrentHashMap")])
            .ok()?;
        Some(fixture.body_after(&candidates[0].patch))
    }

    #[test]
    fn sorts_a_map_whose_keys_have_an_order_and_keeps_what_it_copies() {
        assert_eq!(
            sorted("Map<Integer, V> m; m = new ConcurrentHashMap<>(size(), 1);").unwrap(),
            "Map<Integer, V> m; m = new ConcurrentSkipListMap<>();"
        );
        assert_eq!(
            sorted("Map<String, V> a, m = new ConcurrentHashMap<>(a);").unwrap(),
            "Map<String, V> a, m = new ConcurrentSkipListMap<>(a);"
        );
        assert_eq!(
            sorted("Map<String, V> m = new ConcurrentHashMap<>(f());"),
            None
        );
        assert_eq!(sorted("Map<K, V> m = new ConcurrentHashMap<>();"), None);
    }
}
