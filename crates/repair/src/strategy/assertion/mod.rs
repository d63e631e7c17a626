//! The strategies that loosen assertions. Each leaves a probe, with which the runs show whether the test still means the same.

mod difference;
mod equality;
pub(super) mod json_trees;
pub(super) mod order_free;
pub(super) mod text_parts;

use super::sites::{is_order, place};
use crate::java::Node;
use crate::lead::Inquiry;
use crate::{Candidate, Patch};

/// The assertion that failed, and the method that it is in.
struct FailedAssertion<'a> {
    statement: Node<'a>,
    method: Node<'a>,
}

impl<'a> FailedAssertion<'a> {
    /// Only where an order is to blame: for any other cause, a laxer assertion would hide a fault.
    fn find(inquiry: Inquiry<'a>) -> Option<Self> {
        let (lead, is_open) = (inquiry.lead, |kind: &str| {
            matches!(kind, "collections" | "row-order")
        });
        let is_known = !lead.causes.is_empty() || is_open(lead.kind);
        if !is_known
            || !lead
                .causes
                .iter()
                .all(|it| is_order(it) || is_open(&it.kind))
        {
            return None;
        }
        inquiry.failing_lines().into_iter().find_map(|line| {
            let mut statements = line.statements().into_iter();
            let statement = statements
                .find(|it| it.is("assert_statement") || it.calls().any(Node::is_assertion))?;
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
        rewrite: impl Fn(Node<'a>) -> Option<Patch>,
    ) -> Vec<Candidate> {
        let calls = self.method.calls();
        let all = Vec::from_iter(calls.filter_map(|it| Some((self.contains(it), rewrite(it)?))));
        let failed = Vec::from_iter(all.iter().filter(|it| it.0).cloned());
        if failed.is_empty() {
            return Vec::new();
        }
        let candidate = |summary, rewrites: &[(bool, Patch)]| {
            let mut patches = rewrites.iter().map(|it| &it.1);
            let patch = patches.try_fold(Patch::default(), |all, it| all.merge(it))?;
            Some(Candidate::new(strategy, summary, patch))
        };
        let summary = format!("{action} at {}.", place(self.statement));
        let mut candidates = Vec::from_iter(candidate(summary, &failed));
        if all.len() > failed.len() {
            let (count, method) = (all.len(), self.method.name());
            let summary = format!("{action} in {count} assertions of {method}.");
            candidates.extend(candidate(summary, &all));
        }
        candidates
    }
}
