//! Gives a query that is written in the source an `ORDER BY`.

use std::sync::LazyLock;

use itertools::Itertools;
use jriffle_model::Cause;
use regex_lite::Regex;

use super::sites::place;
use crate::java::Node;
use crate::lead::Inquiry;
use crate::{Candidate, Patch};

pub(super) fn propose(inquiry: Inquiry, cause: &Cause) -> Vec<Candidate> {
    let Some(line) = inquiry
        .line(&cause.source)
        .filter(|_| cause.kind == "row-order")
    else {
        return Vec::new();
    };
    let query = words(&cause.subject);
    // A helper may run what its caller has written.
    let callers = cause
        .stack
        .iter()
        .filter_map(|it| inquiry.project.frame(it, &line.file.name));
    let mut written = [line].into_iter().chain(callers).filter_map(|line| {
        let texts = line.file.root().descendants();
        let texts = texts.filter(|it| it.is("string_literal") || it.is("binary_expression"));
        let same = texts
            .filter(|it| words(&text_of(*it)) == query && it.within("binary_expression").is_none());
        same.min_by_key(|it| it.first_line().abs_diff(line.number))
    });
    let Some(written) = written.next() else {
        return Vec::new();
    };
    let Some(last) = written
        .descendants()
        .filter(|it| it.is("string_literal"))
        .last()
    else {
        return Vec::new();
    };
    let end = last.start()
        + last
            .text()
            .trim_end_matches('"')
            .trim_end()
            .trim_end_matches(';')
            .len();
    let clause = if last.file.text[written.start()..]
        .trim_start_matches(['"', ' ', '\r', '\n', '\t'])
        .starts_with('s')
    {
        "order by"
    } else {
        "ORDER BY"
    };
    let ordered = keys(&text_of(written)).into_iter().map(|key| {
        let mut patch = Patch::default();
        patch.splice(last.file, end..end, &format!(" {clause} {key}"));
        Candidate::new(
            "order-by",
            format!("Order the rows by {key} at {}.", place(last)),
            patch,
        )
    });
    ordered.collect()
}

fn text_of(expression: Node) -> String {
    let parts = expression
        .descendants()
        .filter(|it| it.is("string_literal"));
    parts
        .map(|it| it.text().trim_matches('"').replace("\\n", " "))
        .collect()
}

/// A query without its layout, and without the values, which the cause does not keep.
fn words(query: &str) -> String {
    static VALUES: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"'[^']*'|\b\d+\b|[?;\s]").expect("it is valid"));
    VALUES.replace_all(query, "").to_lowercase()
}

/// Only those that leave no ties between rows that differ: rows under an `ORDER BY` are never varied, so no run would show one.
fn keys(query: &str) -> Vec<String> {
    let shape =
        Regex::new(r"(?is)^\s*select\s+(distinct\s+)?(.+?)\s+from\s+(.*)$").expect("it is valid");
    let ends_otherwise =
        Regex::new(r"(?i)\b(limit|fetch|offset|union|intersect|except|for\s+update)\b")
            .expect("it is valid");
    let combines = Regex::new(r"(?i)\b(join|group\s+by)\b|^\w+(\s+\w+)?\s*,").expect("it is valid");
    let Some(parts) = shape
        .captures(query)
        .filter(|_| !ends_otherwise.is_match(query))
    else {
        return Vec::new();
    };
    let has_id = parts.get(1).is_none() && !combines.is_match(&parts[3]);
    let columns = Vec::from_iter(
        parts[2]
            .split(',')
            .filter_map(|it| it.split_whitespace().last()),
    );
    let are_plain = columns.iter().all(|it| {
        it.chars()
            .all(|it| it.is_alphanumeric() || "_.".contains(it))
    });
    let all = are_plain.then(|| columns.join(", "));
    has_id
        .then(|| "id".to_owned())
        .into_iter()
        .chain(all)
        .unique()
        .collect()
}

#[cfg(test)]
mod tests {
    use crate::fixture::Fixture;

    fn patched(sql: &str, subject: &str) -> Vec<String> {
        let fixture = Fixture::of_method(&[], &format!("run({sql}); //@cause"), &[]);
        let candidates = fixture
            .propose(&[fixture.cause("row-order", subject)])
            .unwrap_or_default();
        candidates
            .iter()
            .map(|it| fixture.body_after(&it.patch))
            .collect()
    }

    #[test]
    fn orders_by_the_key_or_by_every_column() {
        assert_eq!(
            patched(
                r#""select a, b from t " + "where c = 3;""#,
                "select a, b from t where c = ?"
            ),
            ["id", "a, b"].map(|key| format!(
                r#"run("select a, b from t " + "where c = 3 order by {key};");"#
            ))
        );
        let join = "SELECT * FROM t JOIN u ON t.a = u.a";
        assert_eq!(patched(&format!("\"{join}\""), join), [""; 0]);
    }
}
