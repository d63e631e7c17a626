//! Adds a set-up or tear-down method in the words of the test's framework.

use crate::Patch;
use crate::java::Node;
use crate::lead::Inquiry;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum When {
    BeforeEach,
    AfterEach,
    AfterAll,
}

#[derive(Clone, Copy, PartialEq)]
enum Framework {
    JUnit3,
    JUnit4,
    Jupiter,
    TestNg,
}

/// What to run, and when.
#[derive(Clone)]
pub(super) struct Step {
    pub when: When,
    /// For its method.
    pub name: String,
    /// A declaration without modifiers, which keeps the old value.
    pub field: Option<String>,
    pub statements: String,
    pub throws: bool,
}

impl Step {
    pub fn new(when: When, name: &str, statements: String) -> Self {
        Self {
            when,
            name: name.to_owned(),
            field: None,
            statements,
            throws: false,
        }
    }
}

const ONCE: [&str; 2] = ["BeforeClass", "BeforeAll"];
const AROUND: [&str; 10] = [
    "Before",
    "BeforeEach",
    "BeforeMethod",
    "BeforeClass",
    "BeforeAll",
    "After",
    "AfterEach",
    "AfterMethod",
    "AfterClass",
    "AfterAll",
];

pub(super) fn is_around_tests(method: Node) -> bool {
    matches!(method.name(), "setUp" | "tearDown")
        || AROUND.iter().any(|it| method.annotation(it).is_some())
}

/// When to undo what `code` does.
pub(super) fn undoing(code: Node) -> When {
    let is_once = |it: Node| {
        it.is("static_initializer") || ONCE.iter().any(|name| it.annotation(name).is_some())
    };
    match code.ancestors().chain([code]).any(is_once) {
        true => When::AfterAll,
        false => When::AfterEach,
    }
}

fn framework(inquiry: Inquiry, class: Node) -> Option<Framework> {
    inquiry.lineage(class).into_iter().find_map(|class| {
        let has = |text| class.file.text.contains(text);
        let parent = class.field("superclass").map_or("", Node::text);
        match () {
            () if has("org.junit.jupiter") => Some(Framework::Jupiter),
            () if has("org.testng.annotations") => Some(Framework::TestNg),
            () if has("org.junit.Test") || has("org.junit.*") || has("org.junit.Before") => {
                Some(Framework::JUnit4)
            }
            () if has("junit.framework") && parent.ends_with("TestCase") => Some(Framework::JUnit3),
            () => None,
        }
    })
}

/// `patch` has the imports that the step's code needs.
pub(super) fn add(mut patch: Patch, inquiry: Inquiry, class: Node, step: &Step) -> Option<Patch> {
    let (framework, file) = (framework(inquiry, class)?, class.file);
    let modifier = if step.when == When::AfterAll {
        "static "
    } else {
        ""
    };
    let field = step
        .field
        .iter()
        .map(|it| format!("private {modifier}final {it}"));
    let body = |statements: &str| {
        format!("\n{statements}").replace('\n', &format!("\n{}", file.indent_unit()))
    };
    let annotation = match (framework, step.when) {
        (Framework::JUnit3, When::AfterAll) => return None,
        (Framework::JUnit3, when) => {
            let name = if when == When::BeforeEach {
                "setUp"
            } else {
                "tearDown"
            };
            let own = class.members().into_iter().find(|it| it.name() == name);
            let method = match own.and_then(|it| it.field("body")?.children().pop()) {
                Some(last) => {
                    patch.insert_lines_after(last, &step.statements);
                    None
                }
                None => {
                    let body = body(&format!("super.{name}();\n{}", step.statements));
                    Some(format!(
                        "@Override\nprotected void {name}() throws Exception {{{body}\n}}"
                    ))
                }
            };
            let members = Vec::from_iter(field.chain(method));
            if !members.is_empty() {
                patch.add_leading_members(class, &members.join("\n\n"))?;
            }
            return Some(patch);
        }
        (Framework::JUnit4, When::BeforeEach) => "org.junit.Before",
        (Framework::JUnit4, When::AfterEach) => "org.junit.After",
        (Framework::JUnit4, When::AfterAll) => "org.junit.AfterClass",
        (Framework::Jupiter, When::BeforeEach) => "org.junit.jupiter.api.BeforeEach",
        (Framework::Jupiter, When::AfterEach) => "org.junit.jupiter.api.AfterEach",
        (Framework::Jupiter, When::AfterAll) => "org.junit.jupiter.api.AfterAll",
        (Framework::TestNg, When::BeforeEach) => "org.testng.annotations.BeforeMethod",
        (Framework::TestNg, When::AfterEach) => "org.testng.annotations.AfterMethod",
        (Framework::TestNg, When::AfterAll) => "org.testng.annotations.AfterClass",
    };
    let annotation = patch.class_name(file, annotation);
    let is_public = framework != Framework::Jupiter
        || (class.members().into_iter())
            .any(|it| it.annotation("Test").is_some() && it.has_modifier("public"));
    let (access, throws) = (
        if is_public { "public " } else { "" },
        if step.throws { " throws Exception" } else { "" },
    );
    // A method of the same name would override an inherited one, or call itself.
    let is_taken = |name: &str| {
        let mut members = inquiry.lineage(class).into_iter().flat_map(Node::members);
        members.any(|it| it.name() == name) || file.static_owner(name).is_some()
    };
    let suffix = if step.when == When::BeforeEach {
        "BeforeTest"
    } else {
        "AfterTest"
    };
    let name = format!(
        "{}{}",
        step.name,
        if is_taken(&step.name) { suffix } else { "" }
    );
    let method = format!(
        "@{annotation}\n{access}{modifier}void {name}(){throws} {{{}\n}}",
        body(&step.statements)
    );
    patch.add_leading_members(class, &Vec::from_iter(field.chain([method])).join("\n\n"))?;
    Some(patch)
}
