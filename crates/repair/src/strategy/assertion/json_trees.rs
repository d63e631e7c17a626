//! Compares JSON texts as trees, in which the keys of an object have no order. Arrays keep theirs.

use super::equality::{Equality, Library};
use super::{Expectation, FailedAssertion, parentheses};
use crate::java::{JavaFile, Node};
use crate::lead::Inquiry;
use crate::{Candidate, Patch};

const GSON_PARSER: &str = "com.google.gson.JsonParser";
/// Parts of the names with which a test shows that it checks what parsing drops.
const LAYOUT_WORDS: [&str; 5] = ["indent", "pretty", "whitespace", "newline", "escap"];

#[derive(Clone, Copy)]
enum Parser {
    JsonAssert,
    Jackson2,
    Jackson3,
    /// From Gson 2.8.6 on.
    GsonStatic,
    GsonInstance,
}

pub(in crate::strategy) fn propose(inquiry: Inquiry) -> Vec<Candidate> {
    let Some(failed) =
        FailedAssertion::find(inquiry).filter(|it| !is_about_layout(inquiry, it.method))
    else {
        return Vec::new();
    };
    let message = &inquiry.lead.failure.message;
    let message_shows_json = message.contains("\":") || message.contains("':");
    let for_parser = |parser: Parser| {
        let action = format!("Compare the JSON as trees with {}", parser.library());
        failed.candidates("json-trees", &action, |call, expectation| {
            let equality = Equality::of(call)?;
            let is_json = is_json(&equality, message_shows_json && failed.contains(call));
            is_json.then(|| parser.rewrite(call, &equality, expectation))?
        })
    };
    parsers(inquiry, failed.method.file)
        .into_iter()
        .flat_map(for_parser)
        .collect()
}

/// As trees, such a test would still notice a wrong value, but no longer what it is there for.
fn is_about_layout(inquiry: Inquiry, asserting: Node) -> bool {
    let methods = inquiry
        .test_method(inquiry.lead.test)
        .into_iter()
        .chain([asserting]);
    let words = methods
        .flat_map(Node::descendants)
        .filter(|it| it.is("identifier"));
    let classes = asserting.ancestors().filter(|it| it.is_class());
    words
        .map(Node::text)
        .chain(classes.map(Node::name))
        .any(|name| {
            let name = name.to_lowercase();
            LAYOUT_WORDS.iter().any(|word| name.contains(word))
        })
}

/// Those that the project has, with the ones that the test's file already uses first.
fn parsers(inquiry: Inquiry, file: &JavaFile) -> Vec<Parser> {
    let mut parsers = Vec::new();
    if inquiry.project.library("jsonassert").is_some() {
        parsers.push(Parser::JsonAssert);
    }
    match inquiry.project.library("jackson-databind") {
        Some((3.., _)) => parsers.push(Parser::Jackson3),
        Some(_) => parsers.push(Parser::Jackson2),
        None => {}
    }
    if let Some(class) = inquiry.class(GSON_PARSER) {
        if class.members().iter().any(|it| it.name() == "parseString") {
            parsers.push(Parser::GsonStatic);
        }
        parsers.push(Parser::GsonInstance);
    } else if let Some(version) = inquiry.project.library("gson") {
        if version >= (2, 8) {
            parsers.push(Parser::GsonStatic);
        }
        if version <= (2, 8) {
            parsers.push(Parser::GsonInstance);
        }
    }
    parsers.sort_by_key(|parser| {
        let package = parser.package();
        !(file.imports_from(package) || file.package.starts_with(package))
    });
    parsers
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

impl Parser {
    fn library(self) -> &'static str {
        match self {
            Self::JsonAssert => "JSONAssert",
            Self::Jackson2 | Self::Jackson3 => "Jackson",
            Self::GsonStatic | Self::GsonInstance => "Gson",
        }
    }

    fn package(self) -> &'static str {
        match self {
            Self::JsonAssert => "org.skyscreamer.jsonassert",
            Self::Jackson2 => "com.fasterxml.jackson.databind",
            Self::Jackson3 => "tools.jackson.databind",
            Self::GsonStatic | Self::GsonInstance => "com.google.gson",
        }
    }

    fn rewrite(self, call: Node, equality: &Equality, expectation: Expectation) -> Option<Patch> {
        let mut patch = Patch::default();
        let mut class = |name| patch.class_name(call.file, &format!("{}.{name}", self.package()));
        // Inside an array, any JSON is still JSON, and never the same.
        let (open, close) = parentheses(equality.expected);
        let (spoil, spoiled) = match expectation {
            Expectation::Kept => (String::new(), String::new()),
            Expectation::Sabotaged => (format!("\"[\" + {open}"), format!("{close} + \"]\"")),
        };
        let parse = match self {
            Self::JsonAssert => {
                let name = class("JSONAssert");
                let message = equality.message.filter(|it| !it.is("lambda_expression"));
                let message = message.map_or(String::new(), |it| format!("{}, ", it.text()));
                let (expected, actual) = (equality.expected.text(), equality.actual.text());
                let arguments = format!("{message}{spoil}{expected}{spoiled}, {actual}, true");
                patch.replace(call, &format!("{name}.assertEquals({arguments})"));
                declare_thrown(&mut patch, call, "org.json.JSONException")?;
                return Some(patch);
            }
            Self::Jackson2 | Self::Jackson3 => format!("new {}().readTree(", class("ObjectMapper")),
            Self::GsonStatic => format!("{}.parseString(", class("JsonParser")),
            Self::GsonInstance => format!("new {}().parse(", class("JsonParser")),
        };
        // Jackson's nodes are iterable, and TestNG would compare only their values, in order.
        let cast = match (self, equality.library) {
            (Self::Jackson2 | Self::Jackson3, Library::TestNg) => "(Object) ",
            _ => "",
        };
        patch.wrap(
            equality.expected,
            &format!("{cast}{parse}{spoil}"),
            &format!("{spoiled})"),
        );
        patch.wrap(equality.actual, &format!("{cast}{parse}"), ")");
        if matches!(self, Self::Jackson2) {
            declare_thrown(&mut patch, call, "java.io.IOException")?;
        }
        Some(patch)
    }
}

fn declare_thrown(patch: &mut Patch, call: Node, exception: &str) -> Option<()> {
    let method = call.enclosing_method()?;
    let declared = method.child("throws").map_or(Vec::new(), Node::children);
    let covers = |it: &Node| {
        let name = it.simple_name();
        name == "Exception" || name == "Throwable" || exception.rsplit('.').next() == Some(name)
    };
    if declared.iter().any(covers) {
        return Some(());
    }
    match declared.last() {
        Some(last) => {
            let name = patch.class_name(call.file, exception);
            patch.insert_after(*last, &format!(", {name}"));
        }
        None => patch.insert_after(method.field("parameters")?, " throws Exception"),
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use crate::fixture::{Fixture, TEST_FILE, test_class};

    const BODY: &str = r#"assertEquals("{'a':1,'b':2}", json); //@failed"#;

    fn bodies(body: &str, library: &str) -> Vec<String> {
        let fixture = Fixture::of_method(&[], body, &[library]);
        let candidates = fixture.propose(&[fixture.cause("collections", "HashMap")]);
        Vec::from_iter(
            candidates
                .iter()
                .flatten()
                .map(|it| fixture.body_after(&it.patch)),
        )
    }

    #[test]
    fn looks_into_a_text_with_computed_parts() {
        let body = r#"assertEquals("{'a':" + inner + "}", s); //@failed"#;
        let expected = r#"assertEquals(JsonParser.parseString("{'a':" + inner + "}"), JsonParser.parseString(s));"#;
        assert_eq!(bodies(body, "gson-2.10.jar"), [expected]);
    }

    #[test]
    fn uses_the_parser_of_the_gson_version() {
        let new = r#"assertEquals(JsonParser.parseString("{'a':1,'b':2}"), JsonParser.parseString(json));"#;
        let old = r#"assertEquals(new JsonParser().parse("{'a':1,'b':2}"), new JsonParser().parse(json));"#;
        assert_eq!(bodies(BODY, "gson-2.10.1.jar"), [new]);
        assert_eq!(bodies(BODY, "gson-2.8.5.jar"), [new, old]);
        assert_eq!(bodies(BODY, "gson-2.2.jar"), [old]);
        assert!(bodies(BODY, "gson-extras-2.2.jar").is_empty());
    }

    #[test]
    fn asks_jsonassert_for_a_strict_comparison() {
        let body = "assertThat(toJson(x)).isEqualTo(expected); //@failed";
        assert_eq!(
            bodies(body, "jsonassert-1.5.1.jar"),
            ["JSONAssert.assertEquals(expected, toJson(x), true);"]
        );
    }

    #[test]
    fn declares_the_exception_of_jackson_and_sabotages_with_valid_json() {
        let fixture = Fixture::of_method(&[], BODY, &["jackson-databind-2.15.0.jar"]);
        let candidate = &fixture.candidates("collections", "HashMap")[0];
        let class = |expected: &str| {
            let body = format!(
                "assertEquals(new ObjectMapper().readTree({expected}), new ObjectMapper().readTree(json));"
            );
            test_class(&["com.fasterxml.jackson.databind.ObjectMapper"], &body)
                .replace("c()", "c() throws Exception")
        };
        assert_eq!(fixture.after(&candidate.patch), class(r#""{'a':1,'b':2}""#));
        assert_eq!(
            fixture.after(&candidate.sabotage[0]),
            class(r#""[" + "{'a':1,'b':2}" + "]""#)
        );
    }

    #[test]
    fn leaves_a_test_of_the_layout() {
        let after = |line: &str| bodies(&format!("{line}\n{BODY}"), "gson-2.10.jar").len();
        assert_eq!(after("setIndentionStep(2);"), 0);
        assert_eq!(after("gson = builder.disableHtmlEscaping().create();"), 0);
        assert_eq!(after(r#"name = "pretty";"#), 1);

        for (class, method, patches) in [("PrettyTest", "c", 0), ("B", "indents", 0), ("B", "c", 1)]
        {
            let source = test_class(&[], BODY)
                .replace("class BTest", &format!("class {class}"))
                .replace("c()", &format!("{method}()"));
            let fixture = Fixture::new(&[(TEST_FILE, &source)], &["gson-2.10.jar"]);
            let proposed = fixture.propose(&[fixture.cause("collections", "HashMap")]);
            assert_eq!(proposed.unwrap_or_default().len(), patches, "{source}");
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
            assert!(
                bodies(
                    &format!("assertEquals({arguments}); //@failed"),
                    "gson-2.10.jar"
                )
                .is_empty(),
                "{arguments}"
            );
        }
    }
}
