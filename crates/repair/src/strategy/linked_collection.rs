//! Replaces a hash collection by the one that keeps the order of insertion.

use jriffle_model::Cause;

use super::lifecycle::is_around_tests;
use super::sites::{is_order, place, rewrite_each, rewrite_line};
use crate::java::{Import, Node};
use crate::lead::Inquiry;
use crate::project::is_test_source;
use crate::{Candidate, Patch};

const STRATEGY: &str = "linked-collection";

pub(super) fn at_creation(inquiry: Inquiry, cause: &Cause) -> Vec<Candidate> {
    if !has_linked_form(cause) {
        return Vec::new();
    }
    let sources = [&cause.subject_source, &cause.source].into_iter();
    let found = sources
        .filter_map(|it| inquiry.line(it))
        .find_map(|line| rewrite_line(line, link));
    Vec::from_iter(found.map(|(patch, call)| {
        let summary = format!(
            "Keep the order of insertion in the collection created at {}.",
            place(call)
        );
        Candidate::new(STRATEGY, summary, patch)
    }))
}

/// With one collection linked, the test's next one is often the next cause.
pub(super) fn throughout_test(inquiry: Inquiry) -> Vec<Candidate> {
    let method = inquiry.test_method(inquiry.lead.test);
    let Some(method) = method.filter(|_| inquiry.lead.causes.iter().any(has_linked_form)) else {
        return Vec::new();
    };
    let members = method.parent().map_or(Vec::new(), Node::children);
    let parts = members.into_iter().filter(|member| {
        *member == method
            || matches!(member.kind(), "field_declaration" | "static_initializer")
            || is_around_tests(*member)
    });
    Vec::from_iter(
        rewrite_each(parts.flat_map(Node::calls), link).map(|(patch, _)| {
            let summary = format!(
                "Keep the order of insertion in every hash collection of {} and its set-up.",
                method.name()
            );
            Candidate::new(STRATEGY, summary, patch)
        }),
    )
}

/// Concurrent, weak and identity maps have none.
fn has_linked_form(cause: &Cause) -> bool {
    let mut words = cause.api.split(|it: char| !it.is_alphanumeric());
    is_order(cause) && words.any(|word| word == "HashMap" || word == "HashSet")
}

fn link(call: Node) -> Option<Patch> {
    // Such a class of the program promises its users a plain hash table.
    let owner = call.outermost_class()?.name();
    if (owner.contains("HashMap") || owner.contains("HashSet")) && !is_test_source(&call.file.name)
    {
        return None;
    }
    if call.is_new() {
        return link_class(call.field("type")?);
    }
    if call.is("method_reference") {
        let class = *call.children().first()?;
        return link_class(class).filter(|_| call.text().ends_with("new"));
    }
    link_collector(call).or_else(|| link_guava(call))
}

fn link_class(class: Node) -> Option<Patch> {
    let (class, name) = (class.raw_type(), class.simple_name());
    if name != "HashMap" && name != "HashSet" {
        return None;
    }
    let plain = format!("java.util.{name}");
    let linked = format!("java.util.Linked{name}");
    let mut patch = Patch::default();
    let linked = if class.text() == plain {
        linked
    } else if class.text() == name && class.file.sees(&Import::class(&plain)) {
        patch.class_name(class.file, &linked)
    } else {
        return None;
    };
    patch.replace(class, &linked);
    Some(patch)
}

fn link_collector(call: Node) -> Option<Patch> {
    const OWNER: &str = "java.util.stream.Collectors";
    if !is_static_call(call, OWNER) {
        return None;
    }
    let mut patch = Patch::default();
    let class = if call.name() == "toSet" { "Set" } else { "Map" };
    let factory = patch.class_name(call.file, &format!("java.util.LinkedHash{class}")) + "::new";
    match (call.name(), &call.arguments()[..]) {
        ("toSet", []) => {
            patch.rename_static_call(call, OWNER, "toCollection")?;
            patch.append_argument(call, &factory);
        }
        ("toMap", [_, _]) => {
            // The form that takes a factory also needs a merger. This one throws, as the short form does.
            let (left, right) = (call.unused_name("left"), call.unused_name("right"));
            let merger = format!(
                "({left}, {right}) -> {{ throw new IllegalStateException(\"Duplicate key\"); }}"
            );
            patch.append_argument(call, &format!("{merger}, {factory}"));
        }
        ("toMap", [_, _, _]) => patch.append_argument(call, &factory),
        ("groupingBy", [_]) => {
            let to_list = match call.receiver() {
                Some(owner) => format!("{}.toList", owner.text()),
                None => patch.static_name(call.file, &format!("{OWNER}.toList")),
            };
            patch.append_argument(call, &format!("{factory}, {to_list}()"));
        }
        ("groupingBy", [classifier, _]) => patch.insert_after(*classifier, &format!(", {factory}")),
        _ => return None,
    }
    Some(patch)
}

fn link_guava(call: Node) -> Option<Patch> {
    let rest = call.name().strip_prefix("newHash")?;
    let owner = match rest {
        "Map" | "MapWithExpectedSize" => "com.google.common.collect.Maps",
        "Set" | "SetWithExpectedSize" => "com.google.common.collect.Sets",
        _ => return None,
    };
    if !is_static_call(call, owner) {
        return None;
    }
    let mut patch = Patch::default();
    patch.rename_static_call(call, owner, &format!("newLinkedHash{rest}"))?;
    let arguments = call.arguments();
    let is_element = |it: &Node| {
        it.type_name()
            .is_some_and(|it| it == "String" || it == "int" || it.ends_with("[]"))
    };
    // `newLinkedHashSet` has no form with varargs.
    if rest == "Set" && (arguments.len() > 1 || arguments.iter().any(is_element)) {
        let arrays = patch.class_name(call.file, "java.util.Arrays");
        patch.insert_before(*arguments.first()?, &format!("{arrays}.asList("));
        patch.insert_after(*arguments.last()?, ")");
    }
    Some(patch)
}

fn is_static_call(call: Node, owner: &str) -> bool {
    match call.receiver() {
        Some(receiver) => owner.rsplit('.').next() == Some(receiver.simple_name()),
        None => call
            .file
            .sees(&Import::member(&format!("{owner}.{}", call.name()))),
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::{Fixture, test_class};

    fn linked(imports: &[&str], line: &str) -> String {
        let fixture = Fixture::of_method(imports, &format!("{line} //@subject"), &[]);
        fixture.body_after(&fixture.candidates("collections", "HashMap")[0].patch)
    }

    #[test]
    fn swaps_the_class_and_its_import() {
        let fixture = Fixture::of_method(
            &["java.util.HashMap", "java.util.Map"],
            "Map<K, V> m = new HashMap<>(4); //@subject",
            &[],
        );
        let candidates = fixture.candidates("collections", "HashMap");
        assert_eq!(candidates.len(), 1);
        assert_eq!(
            candidates[0].summary,
            "Keep the order of insertion in the collection created at BTest.java:8."
        );
        assert_eq!(
            fixture.after(&candidates[0].patch),
            test_class(
                &["java.util.LinkedHashMap", "java.util.Map"],
                "Map<K, V> m = new LinkedHashMap<>(4);"
            )
        );
    }

    #[test]
    fn links_collectors() {
        for (before, after) in [
            (
                "Collectors.toSet()",
                "Collectors.toCollection(LinkedHashSet::new)",
            ),
            ("toSet()", "toCollection(LinkedHashSet::new)"),
            (
                "toCollection(HashSet::new)",
                "toCollection(LinkedHashSet::new)",
            ),
            ("toMap(k, v, m)", "toMap(k, v, m, LinkedHashMap::new)"),
            (
                "toMap(k, left)",
                "toMap(k, left, (left2, right) -> { throw new IllegalStateException(\"Duplicate key\"); }, LinkedHashMap::new)",
            ),
            (
                "Collectors.groupingBy(k)",
                "Collectors.groupingBy(k, LinkedHashMap::new, Collectors.toList())",
            ),
            (
                "groupingBy(k, counting())",
                "groupingBy(k, LinkedHashMap::new, counting())",
            ),
        ] {
            let imports = ["java.util.*", "static java.util.stream.Collectors.*"];
            assert_eq!(
                linked(&imports, &format!("s.collect({before});")),
                format!("s.collect({after});")
            );
        }
    }

    #[test]
    fn links_guava_factories() {
        assert_eq!(
            linked(&[], "m = Maps.newHashMap();"),
            "m = Maps.newLinkedHashMap();"
        );
        assert_eq!(
            linked(&[], "s = Sets.newHashSet(list);"),
            "s = Sets.newLinkedHashSet(list);"
        );
        assert_eq!(
            linked(&[], "s = Sets.newHashSet(a, b);"),
            "s = Sets.newLinkedHashSet(Arrays.asList(a, b));"
        );
    }

    #[test]
    fn follows_the_traversed_variable_and_then_offers_the_whole_test() {
        let body = "Set<K> s = new HashSet<>();\nSet<K> t;\nt = new HashSet<>();\nuse(t); //@cause";
        let fixture = Fixture::of_method(&["java.util.*"], body, &[]);
        let candidates = fixture.candidates("collections", "HashMap");
        assert_eq!(
            Vec::from_iter(candidates.iter().map(|it| fixture.body_after(&it.patch))),
            [
                "Set<K> s = new HashSet<>();\nSet<K> t;\nt = new LinkedHashSet<>();\nuse(t);",
                "Set<K> s = new LinkedHashSet<>();\nSet<K> t;\nt = new LinkedHashSet<>();\nuse(t);"
            ]
        );
    }

    #[test]
    fn leaves_a_class_alone_that_is_named_after_its_hash_table() {
        let class = "import java.util.*;\nclass MultiHashMap {\nMap<K, V> m = new HashMap<>(); //@subject\n}";
        for (name, has_patch) in [("MultiHashMap", false), ("Index", true)] {
            let (file, text) = (
                format!("src/main/java/{name}.java"),
                class.replace("MultiHashMap", name),
            );
            let fixture = Fixture::new(&[(&file, &text)], &[]);
            let proposed = fixture.propose(&[fixture.cause("collections", "HashMap")]);
            assert_eq!(proposed.is_ok(), has_patch);
        }
    }

    #[test]
    fn leaves_other_classes_and_other_maps_alone() {
        for (import, api) in [
            ("io.vavr.collection.HashMap", "HashMap"),
            ("java.util.HashMap", "ConcurrentHashMap"),
        ] {
            let fixture = Fixture::of_method(&[import], "m = new HashMap<>(); //@subject", &[]);
            let reason = fixture
                .propose(&[fixture.cause("collections", api)])
                .unwrap_err();
            assert!(
                reason.ends_with("look at src/test/java/a/BTest.java:7."),
                "{reason}"
            );
        }
    }
}
