//! Sorts a map that the program writes out, and with it the texts that tests copied from a run.
//!
//! Such texts list their keys in the order of the stock `HashMap`, so a linked map fails them all. Each stays an exact
//! comparison, with the same parts.

use jriffle_model::Cause;

use super::sites::{is_order, place, rewrite_each};
use crate::java::{JavaFile, Node};
use crate::lead::Inquiry;
use crate::{Candidate, Patch};

const SEPARATORS: [&str; 5] = ["&", ", ", ",", "; ", ";"];
const TABLE_SIZES: [u32; 4] = [16, 32, 64, 128];

pub(super) fn propose(inquiry: Inquiry, cause: &Cause) -> Vec<Candidate> {
    let is_hashed = is_order(cause) && cause.api.starts_with("HashMap");
    let line = inquiry.line(&cause.source).filter(|_| is_hashed);
    let Some((mut patch, call)) = line.and_then(|it| rewrite_each(it.calls(), sort_map)) else {
        return Vec::new();
    };
    let is_of_cause = |text: &Pairs| {
        let known = |key: &&str| cause.stock_order.iter().any(|it| key_of(it) == *key);
        text.keys().filter(known).count() >= 2
    };
    let mut sorted = 0;
    for file in inquiry.project.tests_with("=") {
        let texts = copied_texts(file);
        let Some((_, example)) = texts.iter().find(|(_, it)| is_of_cause(it)) else {
            continue;
        };
        for (literal, text) in texts
            .iter()
            .filter(|it| it.1.separator == example.separator)
        {
            if text.sorted() != literal.text() {
                patch.replace(*literal, &text.sorted());
                sorted += 1;
            }
        }
    }
    let summary = format!(
        "Go through the map at {} by key, and sort the texts that tests expect of it alike.",
        place(call)
    );
    let candidate = Candidate::new("sorted-traversal", summary, patch).last_resort(true);
    Vec::from_iter((sorted > 0).then_some(candidate))
}

/// The traversal then goes over a copy, so the method must not write through it.
fn sort_map(call: Node) -> Option<Patch> {
    let map = call.receiver()?;
    let types = map
        .declaration()?
        .declared_type()?
        .child("type_arguments")?;
    let mut calls = call.enclosing_method()?.calls();
    let writes = calls.any(|it| matches!(it.name(), "setValue" | "remove" | "removeIf"));
    let traverses = matches!(call.name(), "entrySet" | "keySet" | "forEach");
    (traverses && !writes && types.children().first()?.text() == "String").then(|| {
        let mut patch = Patch::default();
        let class = patch.class_name(call.file, "java.util.TreeMap");
        patch.wrap(map, &format!("new {class}<>("), ")");
        patch
    })
}

fn copied_texts(file: &JavaFile) -> Vec<(Node<'_>, Pairs<'_>)> {
    let literals = file
        .root()
        .descendants()
        .filter(|it| it.is("string_literal"));
    // A piece of a longer text cannot be sorted by itself.
    let whole = literals.filter(|it| it.within("binary_expression").is_none());
    let texts = whole.filter_map(|it| Some((it, Pairs::of(it.text())?)));
    texts.filter(|(_, it)| it.is_in_hash_order()).collect()
}

/// A literal such as `"/find?b=1&a=2"` or `"{b=1, a=2}"`.
struct Pairs<'a> {
    head: &'a str,
    pairs: Vec<&'a str>,
    separator: &'static str,
    tail: &'a str,
}

impl<'a> Pairs<'a> {
    fn of(literal: &'a str) -> Option<Self> {
        let start = literal[..literal.find('=')?].rfind(['"', '?', '{', '['])? + 1;
        let (head, rest) = literal.split_at(start);
        let (body, tail) = rest.split_at(rest.trim_end_matches(['"', '}', ']']).len());
        SEPARATORS.into_iter().find_map(|separator| {
            let pairs = Vec::from_iter(body.split(separator));
            let is_key = |it: char| it.is_alphanumeric() || "_-.".contains(it);
            let is_pair = |it: &&str| it.contains('=') && key_of(it).chars().all(is_key);
            (pairs.len() > 1 && pairs.iter().all(is_pair)).then_some(Self {
                head,
                pairs,
                separator,
                tail,
            })
        })
    }

    fn keys(&self) -> impl Iterator<Item = &'a str> {
        self.pairs.iter().map(|it| key_of(it))
    }

    /// A text in any other order was written by hand, such as an input.
    fn is_in_hash_order(&self) -> bool {
        let hashes = self.keys().map(|key| {
            let step = |hash: u32, unit| hash.wrapping_mul(31).wrapping_add(u32::from(unit));
            let hash = key.encode_utf16().fold(0, step);
            hash ^ (hash >> 16)
        });
        let hashes = Vec::from_iter(hashes);
        TABLE_SIZES
            .iter()
            .any(|size| hashes.is_sorted_by_key(|it| it % size))
    }

    fn sorted(&self) -> String {
        let mut pairs = self.pairs.clone();
        pairs.sort_by_key(|it| key_of(it));
        format!("{}{}{}", self.head, pairs.join(self.separator), self.tail)
    }
}

fn key_of(pair: &str) -> &str {
    pair.split('=').next().unwrap_or(pair)
}

#[cfg(test)]
mod tests {
    use jriffle_model::Cause;

    use crate::fixture::Fixture;

    fn patched(traversal: &str) -> Option<String> {
        let body = format!(
            "Map<String, V> m = f();\n{traversal} //@cause\nis(\"/q?meta=t&format=j&action=q\");\nparse(\"action=q&meta=t&format=j\");"
        );
        let fixture = Fixture::of_method(&["java.util.*"], &body, &[]);
        let cause = Cause {
            stock_order: ["meta", "format", "action"].map(String::from).into(),
            ..fixture.cause("collections", "HashMap")
        };
        Some(fixture.body_after(&fixture.propose(&[cause]).ok()?[0].patch))
    }

    #[test]
    fn sorts_the_map_and_only_the_texts_in_hash_order() {
        assert_eq!(
            patched("for (String k : m.keySet()) add(k);").unwrap(),
            "Map<String, V> m = f();\nfor (String k : new TreeMap<>(m).keySet()) add(k);\nis(\"/q?action=q&format=j&meta=t\");\nparse(\"action=q&meta=t&format=j\");"
        );
    }

    #[test]
    fn copies_no_map_that_the_traversal_writes_to() {
        assert_eq!(patched("for (E e : m.entrySet()) e.setValue(1);"), None);
    }
}
