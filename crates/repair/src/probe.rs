//! What surrounds a loosened assertion while it is being proved. The agent's `AssertionVisit` does the work.

use std::fmt::Write;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::java::Node;

/// Joins the outermost class. It is in the test's own file, because a build may check each new file for a licence.
pub(crate) const CLASS: &str = include_str!("probe.java.in");

/// How an assertion gets its actual value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Actual {
    Value,
    /// As any iterable, whatever its declared type.
    Items,
    /// Inside the object of a fluent assertion.
    Subject,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Probe {
    /// The file, the line and an offset, with colons between them.
    pub site: String,
    pub class_end: usize,
    statement: (usize, usize),
    is_lambda_body: bool,
    actual: (usize, usize),
    form: Actual,
    /// An expression for the expected value.
    expected: String,
}

/// In the order in which texts are written that share an offset.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Layer {
    AfterActual,
    BeforeStatement,
    Insertion,
    AfterStatement,
    BeforeActual,
    Replacement,
}

impl Probe {
    /// None unless `call` is part of a statement of its own, or of the body of a lambda.
    pub fn of(call: Node, actual: Node, form: Actual, expected: String) -> Option<Self> {
        let mut outward = std::iter::once(call).chain(call.ancestors());
        let whole = outward.find(|it| {
            let is_part = |above: Node| above.is("method_invocation") || above.is("argument_list");
            !it.parent().is_some_and(is_part)
        })?;
        let above = whole.parent()?;
        let statement = match above.kind() {
            "expression_statement" | "assert_statement" => above,
            "lambda_expression" => whole,
            _ => return None,
        };
        Some(Self {
            site: format!("{}:{}:{}", call.file.name, call.first_line(), actual.end()),
            class_end: call.outermost_class()?.end() - 1,
            statement: (statement.start(), statement.end()),
            is_lambda_body: statement == whole,
            actual: (actual.start(), actual.end()),
            form,
            expected,
        })
    }

    /// The texts that make the assertion run in a loop. Its actual value is computed once.
    pub fn insertions(&self, log: &Path) -> [(usize, Layer, String); 4] {
        let probe = format!("jriffleProbe{}", self.actual.1);
        let asks = |step: &str| format!("{probe}.asks(\"{step}\", \"\")");
        let (log, site) = (literal(&log.to_string_lossy()), literal(&self.site));
        let (method, step) = match self.form {
            Actual::Value => ("passes", "value"),
            Actual::Items => ("passesItems", "value"),
            Actual::Subject => ("passes", "subject"),
        };
        let (is_first, expected) = (asks("isFirst"), &self.expected);
        let semicolon = if self.is_lambda_body { ";" } else { "" };
        let texts = [
            format!(
                "{{ final JriffleProbe {probe} = new JriffleProbe({log}, {site}); do {{ try {{ "
            ),
            format!("{probe}.{method}(\"{step}\", !{is_first} ? null : ("),
            "))".to_owned(),
            format!(
                "{semicolon} }} catch (AssertionError {probe}Error) {{ if ({}) {{ throw {probe}Error; }} }} }} \
                 while ({is_first} ? {probe}.asks(\"begin\", {expected}) : {}); }}",
                asks("isRealFailure"),
                asks("again")
            ),
        ];
        let [open, before, after, close] = texts;
        [
            (self.statement.0, Layer::BeforeStatement, open),
            (self.actual.0, Layer::BeforeActual, before),
            (self.actual.1, Layer::AfterActual, after),
            (self.statement.1, Layer::AfterStatement, close),
        ]
    }
}

/// In ASCII, so that it suits a source file of any encoding.
pub(crate) fn literal(text: &str) -> String {
    let mut literal = String::from('"');
    for unit in text.encode_utf16() {
        let _ = match u8::try_from(unit) {
            Ok(byte @ (b'"' | b'\\')) => write!(literal, "\\{}", char::from(byte)),
            Ok(b'\n') => write!(literal, "\\n"),
            Ok(byte @ ..b' ') => write!(literal, "\\{byte:03o}"),
            Ok(byte @ ..0x7f) => write!(literal, "{}", char::from(byte)),
            _ => write!(literal, "\\u{unit:04x}"),
        };
    }
    literal + "\""
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_path_is_a_literal() {
        assert_eq!(super::literal("C:\\u\"é"), r#""C:\\u\"\u00e9""#);
    }
}
