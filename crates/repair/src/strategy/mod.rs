//! The kinds of repair. Each returns its candidates best first, and none where it does not apply.

mod assertion;
mod environment;
mod linked_collection;
mod property_order;
mod restore_state;
mod sorted_listing;

use jriffle_model::Cause;

use crate::java::Node;
use crate::lead::Inquiry;
use crate::{Candidate, Patch};

type CauseStrategy = fn(Inquiry, &Cause) -> Vec<Candidate>;
type TestStrategy = fn(Inquiry) -> Vec<Candidate>;

/// These remove one cause.
pub(crate) const FOR_CAUSE: &[CauseStrategy] = &[
    linked_collection::at_creation,
    environment::propose,
    property_order::propose,
    sorted_listing::propose,
];

/// These change a test so that it stands all its causes.
pub(crate) const FOR_TEST: &[TestStrategy] = &[
    linked_collection::throughout_test,
    assertion::order_free::propose,
    assertion::json_trees::propose,
    restore_state::propose,
];

/// Whether the cause is an order that the JDK leaves open. Stored results may lack the kind.
fn is_order(cause: &Cause) -> bool {
    matches!(cause.kind.as_str(), "collections" | "")
}

/// The rewrites of all the calls that have one, with the first of those calls.
fn rewrite_each<'a>(
    calls: impl IntoIterator<Item = Node<'a>>,
    rewrite: impl Fn(Node<'a>) -> Option<Patch>,
) -> Option<(Patch, Node<'a>)> {
    let mut rewrites = calls.into_iter().filter_map(|it| Some((rewrite(it)?, it)));
    let (mut patch, first) = rewrites.next()?;
    rewrites.for_each(|(other, _)| patch.absorb(&other));
    Some((patch, first))
}

/// As `B.java:12`, for a summary.
fn place(node: Node) -> String {
    let file = node.file.name.rsplit('/').next().unwrap_or("");
    format!("{file}:{}", node.first_line())
}
