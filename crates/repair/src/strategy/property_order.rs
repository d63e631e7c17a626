//! Declares the order in which Jackson or JAXB writes the properties of a class.

use itertools::Itertools;
use jriffle_model::Cause;

use super::sites::is_order;
use crate::java::Node;
use crate::lead::Inquiry;
use crate::{Candidate, Patch};

const LISTINGS: [&str; 4] = [
    "getDeclaredFields",
    "getDeclaredMethods",
    "getFields",
    "getMethods",
];
/// Longer lists of names are written one to a line.
const MAX_INLINE_BYTES: usize = 70;

pub(super) fn propose(inquiry: Inquiry, cause: &Cause) -> Vec<Candidate> {
    if !is_order(cause) || !LISTINGS.iter().any(|it| cause.api.ends_with(it)) {
        return Vec::new();
    }
    let is_on_stack = |part| {
        cause
            .stack
            .iter()
            .chain([&cause.site])
            .any(|it| it.contains(part))
    };
    let (mut patch, mut names) = (Patch::default(), Vec::new());
    for class in cause
        .subject
        .split(", ")
        .filter_map(|name| inquiry.class(name))
    {
        let annotated = if is_on_stack(".jackson.") {
            for_jackson(inquiry, class)
        } else if is_on_stack(".xml.bind.") || is_on_stack(".jaxb.") {
            for_jaxb(inquiry, class)
        } else {
            None
        };
        if let Some(annotated) = annotated {
            patch.absorb(&annotated);
            names.push(class.name());
        }
    }
    let summary = format!(
        "Declare the order of the properties of {}.",
        names.join(" and ")
    );
    Vec::from_iter((!names.is_empty()).then(|| Candidate::new("property-order", summary, patch)))
}

fn for_jackson(inquiry: Inquiry, class: Node) -> Option<Patch> {
    if class.annotation("JsonPropertyOrder").is_some() {
        return None;
    }
    // Jackson writes listed properties first, so the inherited ones must be listed to stay in front.
    let lineage = inquiry.lineage(class);
    let members = Vec::from_iter(lineage.into_iter().rev().flat_map(instance_members));
    let ignored = members
        .iter()
        .filter(|it| it.node.annotation("JsonIgnore").is_some());
    let ignored = Vec::from_iter(ignored.map(|it| &it.property));
    let is_visible =
        |it: &Member| it.node.has_modifier("public") || it.has_annotation_like("@Json");
    let has_getter = |name: &str| members.iter().any(|it| it.is_getter && it.property == name);
    // Lombok and the mapper's settings can expose a private field, and Jackson passes over unknown names.
    let fields = members.iter().filter(|it| {
        !it.is_getter && (!it.node.has_modifier("transient") || has_getter(&it.property))
    });
    let getters = members.iter().filter(|it| it.is_getter && is_visible(it));
    let names = fields
        .chain(getters)
        .map(|it| &it.property)
        .filter(|it| !ignored.contains(it));
    let list = array_literal(class, names)?;
    let mut patch = Patch::default();
    let annotation = patch.class_name(
        class.file,
        "com.fasterxml.jackson.annotation.JsonPropertyOrder",
    );
    patch.annotate(class, &format!("@{annotation}({list})"));
    Some(patch)
}

/// JAXB rejects a list that lacks an element or names anything else, and leaves out inherited ones.
fn for_jaxb(inquiry: Inquiry, class: Node) -> Option<Patch> {
    let members = instance_members(class);
    let access = class
        .annotation("XmlAccessorType")
        .map_or("PUBLIC_MEMBER", Node::text);
    let has_setter = |property: &str| {
        let mut methods = class.members().into_iter();
        methods.any(|it| {
            it.name()
                .strip_prefix("set")
                .is_some_and(|it| property_name(it) == property)
        })
    };
    let is_bound = |it: &&Member| {
        let is_exposed = access.contains("PUBLIC_MEMBER") && it.node.has_modifier("public");
        it.has_annotation_like("@Xml")
            || match it.is_getter {
                true => (is_exposed || access.contains("PROPERTY")) && has_setter(&it.property),
                false => {
                    (is_exposed || access.contains("FIELD")) && !it.node.has_modifier("transient")
                }
            }
    };
    let is_element = |it: &&Member| {
        ![
            "@XmlTransient",
            "@XmlAttribute",
            "@XmlAnyAttribute",
            "@XmlValue",
        ]
        .iter()
        .any(|name| it.has_annotation_like(name))
    };
    let elements = members.iter().filter(is_bound).filter(is_element);
    let list = array_literal(class, elements.map(|it| &it.property))?;
    let mut patch = Patch::default();
    match class.annotation("XmlType") {
        Some(existing) if existing.text().contains("propOrder") => return None,
        Some(existing) if existing.is("marker_annotation") => {
            patch.insert_after(existing, &format!("(propOrder = {list})"))
        }
        Some(existing) => patch.append_argument(existing, &format!("propOrder = {list}")),
        None => {
            let is_jakarta = class.file.imports_from("jakarta.xml.bind")
                || inquiry.project.library("jakarta.xml.bind-api") >= Some((3, 0));
            let vendor = if is_jakarta { "jakarta" } else { "javax" };
            let annotation =
                patch.class_name(class.file, &format!("{vendor}.xml.bind.annotation.XmlType"));
            patch.annotate(class, &format!("@{annotation}(propOrder = {list})"));
        }
    }
    Some(patch)
}

/// A field or a getter.
struct Member<'a> {
    node: Node<'a>,
    property: String,
    is_getter: bool,
}

impl Member<'_> {
    fn has_annotation_like(&self, prefix: &str) -> bool {
        self.node
            .child("modifiers")
            .is_some_and(|it| it.text().contains(prefix))
    }
}

fn instance_members(class: Node) -> Vec<Member> {
    let mut members = Vec::new();
    for node in class
        .members()
        .into_iter()
        .filter(|it| !it.has_modifier("static"))
    {
        if node.is("field_declaration") {
            let variables = node
                .children()
                .into_iter()
                .filter(|it| it.is("variable_declarator"));
            members.extend(variables.map(|it| Member {
                node,
                property: it.name().to_owned(),
                is_getter: false,
            }));
        } else if node
            .field("parameters")
            .is_some_and(|it| it.children().is_empty())
            && let Some(rest) = node
                .name()
                .strip_prefix("get")
                .or(node.name().strip_prefix("is"))
            && rest.starts_with(char::is_uppercase)
        {
            members.push(Member {
                node,
                property: property_name(rest),
                is_getter: true,
            });
        }
    }
    members
}

fn property_name(capitalized: &str) -> String {
    let capitals = capitalized.find(|it: char| !it.is_uppercase());
    let (head, tail) = capitalized.split_at(capitals.unwrap_or(capitalized.len()));
    head.to_lowercase() + tail
}

/// `None` for fewer than two names, which have no order.
fn array_literal<'a>(class: Node, names: impl Iterator<Item = &'a String>) -> Option<String> {
    let quoted = Vec::from_iter(names.unique().map(|name| format!("\"{name}\"")));
    let inline = quoted.join(", ");
    let (outer, unit) = (class.indentation(), class.file.indent_unit());
    (quoted.len() > 1).then(|| match inline.len() <= MAX_INLINE_BYTES {
        true => format!("{{{inline}}}"),
        false => format!(
            "{{\n{outer}{unit}{}\n{outer}}}",
            quoted.join(&format!(",\n{outer}{unit}"))
        ),
    })
}

#[cfg(test)]
mod tests {
    use crate::fixture::Fixture;

    fn annotated(class: &str, subject: &str, frame: &str) -> Option<String> {
        let base = "package a;\nclass Base { public int id; }";
        let fixture = Fixture::new(
            &[
                ("src/main/java/a/P.java", class),
                ("src/main/java/a/Base.java", base),
            ],
            &[],
        );
        let mut cause = fixture.cause("collections", "Class.getDeclaredFields");
        (cause.subject, cause.stack) = (subject.to_owned(), vec![frame.to_owned()]);
        Some(fixture.after(&fixture.propose(&[cause]).ok()?[0].patch))
    }

    #[test]
    fn lists_inherited_and_declared_properties_for_jackson() {
        let members = "{\n    static int N;\n    int z, b;\n    @JsonIgnore int c;\n    public int getSum() { return 0; }\n  }\n}\n";
        let class = format!(
            "package a;\n\nclass P {{\n  /** Doc. */\n  static class Q extends Base {members}"
        );
        assert_eq!(
            annotated(
                &class,
                "java.lang.Object, a.P$Q",
                "com.fasterxml.jackson.databind.X.y(X.java:1)"
            )
            .unwrap(),
            format!(
                "package a;\n\nimport com.fasterxml.jackson.annotation.JsonPropertyOrder;\n\nclass P {{\n  /** Doc. */\n  \
             @JsonPropertyOrder({{\"id\", \"z\", \"b\", \"sum\"}})\n  static class Q extends Base {members}"
            )
        );
        assert_eq!(
            annotated(&class, "a.P$Q", "com.google.gson.X.y(X.java:1)"),
            None
        );
    }

    #[test]
    fn lists_only_its_own_elements_for_jaxb() {
        let class = |xml_type: &str| {
            format!(
                "package a;\n@XmlAccessorType(FIELD) @XmlType({xml_type})\nclass P extends Base {{ int z; @XmlAttribute int a; transient int t; int b; }}\n"
            )
        };
        assert_eq!(
            annotated(
                &class("name = \"p\""),
                "a.P",
                "com.sun.xml.bind.X.y(X.java:1)"
            ),
            Some(class("name = \"p\", propOrder = {\"z\", \"b\"}"))
        );
    }
}
