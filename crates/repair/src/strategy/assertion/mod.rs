//! The strategies that rewrite assertions, and the sabotage that shows that those still check something.

mod equality;
pub(super) mod json_trees;
pub(super) mod order_free;

use super::sites::{is_order, place};
use crate::java::Node;
use crate::lead::Inquiry;
use crate::{Candidate, Patch};

#[derive(Clone, Copy, PartialEq)]
enum Expectation {
    Kept,
    Sabotaged,
}

/// The assertion that failed, and the method that it is in.
struct FailedAssertion<'a> {
    statement: Node<'a>,
    method: Node<'a>,
}

impl<'a> FailedAssertion<'a> {
    /// Only where an order is to blame: for any other cause, a laxer assertion would hide a fault.
    fn find(inquiry: Inquiry<'a>) -> Option<Self> {
        if !inquiry.lead.causes.iter().all(is_order) || is_about_order(inquiry.lead.test) {
            return None;
        }
        inquiry.failing_lines().into_iter().find_map(|line| {
            let mut statements = line.statements().into_iter();
            let statement = statements.find(|it| it.calls().any(Node::is_assertion))?;
            Some(Self {
                statement,
                method: line.method()?,
            })
        })
    }

    fn contains(&self, call: Node) -> bool {
        self.statement.start() <= call.start() && call.end() <= self.statement.end()
    }

    /// One candidate for this assertion alone, and then one for all like it in the method, since the next may fail next.
    fn candidates(
        &self,
        strategy: &'static str,
        action: &str,
        rewrite: impl Fn(Node<'a>, Expectation) -> Option<Patch>,
    ) -> Vec<Candidate> {
        let rewrites = Vec::from_iter(self.method.calls().filter_map(|call| {
            Some(Rewrite {
                has_failed: self.contains(call),
                kept: rewrite(call, Expectation::Kept)?,
                sabotaged: rewrite(call, Expectation::Sabotaged)?,
            })
        }));
        let failed = Vec::from_iter(rewrites.iter().filter(|it| it.has_failed).cloned());
        if failed.is_empty() {
            return Vec::new();
        }
        let summary = format!("{action} at {}.", place(self.statement));
        let mut candidates = Vec::from_iter(candidate(strategy, summary, &failed));
        if rewrites.len() > failed.len() {
            let (count, method) = (rewrites.len(), self.method.name());
            let summary = format!("{action} in {count} assertions of {method}.");
            candidates.extend(candidate(strategy, summary, &rewrites));
        }
        candidates
    }
}

/// Such a test would still notice a wrong value, but no longer what it is there for.
fn is_about_order(test: &str) -> bool {
    let method = test.split(['#', '(', '[']).nth(1).unwrap_or_default();
    let method = method.to_lowercase();
    ["order", "sort"].iter().any(|word| method.contains(word))
}

#[derive(Clone)]
struct Rewrite {
    has_failed: bool,
    kept: Patch,
    sabotaged: Patch,
}

fn candidate(strategy: &'static str, summary: String, rewrites: &[Rewrite]) -> Option<Candidate> {
    let sabotaging = |victim: Option<usize>| {
        let mut rewrites = rewrites.iter().enumerate();
        rewrites.try_fold(Patch::default(), |patch, (index, rewrite)| {
            patch.merge(if victim == Some(index) {
                &rewrite.sabotaged
            } else {
                &rewrite.kept
            })
        })
    };
    let sabotage = (0..rewrites.len()).map(|index| sabotaging(Some(index)));
    Some(Candidate {
        strategy,
        summary,
        patch: sabotaging(None)?,
        sabotage: sabotage.collect::<Option<_>>()?,
    })
}

/// The parentheses, if any, that an expression needs to be an operand or a receiver.
fn parentheses(expression: Node) -> (&'static str, &'static str) {
    match expression.kind() {
        "ternary_expression" | "cast_expression" | "assignment_expression" => ("(", ")"),
        _ => ("", ""),
    }
}

#[cfg(test)]
mod tests {
    use super::is_about_order;

    #[test]
    fn only_the_name_of_the_method_tells_that_a_test_is_about_order() {
        let tests = [
            "a.B#testPropertyOrder",
            "a.B#sortsKeys[1]",
            "a.OrderTest#total",
            "a.B#c[order]",
        ];
        assert_eq!(tests.map(is_about_order), [true, true, false, false]);
    }
}
