//! Recognises "these two are equal" in the words of each assertion library.

use crate::java::{JavaFile, Node};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Library {
    JUnit4,
    JUnit5,
    TestNg,
    AssertJ,
    Truth,
    Hamcrest,
}

pub(super) struct Equality<'a> {
    pub library: Library,
    pub expected: Node<'a>,
    pub actual: Node<'a>,
}

impl<'a> Equality<'a> {
    /// Also `assert a.equals(b)` and `assertTrue(a.equals(b))`, whose sides can be wrapped but not matched otherwise.
    pub fn of_values(call: Node<'a>) -> Option<Self> {
        let ("equals", Some(left), &[right]) =
            (call.name(), call.receiver(), &call.arguments()[..])
        else {
            return Self::of(call);
        };
        let around = call.within("argument_list").and_then(Node::parent);
        let is_asserted =
            call.within("assert_statement").is_some() || around?.name() == "assertTrue";
        let (expected, actual) = match left.initial_value().is("string_literal") {
            true => (left, right),
            false => (right, left),
        };
        is_asserted.then_some(Self {
            library: Library::JUnit4,
            expected,
            actual,
        })
    }

    pub fn of(call: Node<'a>) -> Option<Self> {
        let arguments = call.arguments();
        let (library, expected, actual) = match (call.name(), &arguments[..]) {
            ("assertEquals" | "assertArrayEquals", arguments) => {
                let library = Library::of_plain(call)?;
                match (library, arguments) {
                    (Library::TestNg, [actual, expected] | [actual, expected, _]) => {
                        (library, *expected, *actual)
                    }
                    (Library::JUnit4, [_, expected, actual]) => (library, *expected, *actual),
                    (_, [expected, actual] | [expected, actual, _]) => {
                        (library, *expected, *actual)
                    }
                    _ => return None,
                }
            }
            ("isEqualTo", [expected]) if call.parent()?.is("expression_statement") => (
                Library::of_fluent(call.file),
                *expected,
                fluent_subject(call)?,
            ),
            ("assertThat", [.., actual, matcher]) => {
                (Library::Hamcrest, equal_to(*matcher)?, *actual)
            }
            _ => return None,
        };
        Some(Self {
            library,
            expected,
            actual,
        })
    }
}

impl Library {
    /// The class that declares a plain assertion such as `assertEquals`, unless it is inherited.
    pub fn owner(call: Node<'_>) -> Option<&str> {
        let mut imports = call.file.imports.iter();
        match call.receiver() {
            Some(class) => {
                let import = imports.find(|it| it.simple_name() == class.text());
                Some(import.map_or(class.text(), |it| &it.name))
            }
            None => call.file.static_owner(call.name()).or_else(|| {
                let wildcards = imports.filter(|it| it.is_static && it.simple_name() == "*");
                let mut owners = wildcards.map(|it| it.owner());
                owners.find(|it| it.contains("junit") || it.contains("testng"))
            }),
        }
    }

    fn of_plain(call: Node) -> Option<Self> {
        let Some(owner) = Self::owner(call) else {
            // JUnit 3's `TestCase`.
            return Some(Self::JUnit4);
        };
        let is_testng =
            owner.contains("testng") || (owner == "Assert" && call.file.imports_from("org.testng"));
        match owner.rsplit('.').next()? {
            "Assert" if is_testng => Some(Self::TestNg),
            "Assert" | "AssertJUnit" | "TestCase" => Some(Self::JUnit4),
            "Assertions" => Some(Self::JUnit5),
            _ => None,
        }
    }

    pub fn of_fluent(file: &JavaFile) -> Self {
        if file.imports_from("com.google.common.truth") {
            Self::Truth
        } else {
            Self::AssertJ
        }
    }
}

/// `x` of `assertThat(x).as("...").check()`. Any other call between them may change what is checked.
fn fluent_subject(check: Node) -> Option<Node> {
    let mut chain = std::iter::successors(check.receiver(), |call| call.receiver());
    let start = chain.find(|call| !matches!(call.name(), "as" | "describedAs" | "isNotNull"))?;
    match (start.name(), &start.arguments()[..]) {
        ("assertThat" | "that" | "then", [subject]) => Some(*subject),
        _ => None,
    }
}

/// `x` of `is(x)`, `equalTo(x)` or `is(equalTo(x))`.
fn equal_to(matcher: Node) -> Option<Node> {
    let unwrap =
        |node: &Node<'_>| matches!(node.name(), "is" | "equalTo") && node.arguments().len() == 1;
    let mut value = Some(matcher).filter(unwrap)?;
    while unwrap(&value) {
        value = value.arguments().pop()?;
    }
    Some(value)
}
