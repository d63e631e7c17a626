//! What strategies ask of a cause, and of the calls at its site.

use jriffle_model::Cause;

use crate::Patch;
use crate::java::{Line, Node};

/// Whether the cause is an order that the JDK leaves open. Stored results may lack the kind.
pub(super) fn is_order(cause: &Cause) -> bool {
    matches!(cause.kind.as_str(), "collections" | "")
}

/// The rewrites of all the calls that have one, with the first of those calls.
pub(super) fn rewrite_each<'a>(
    calls: impl IntoIterator<Item = Node<'a>>,
    rewrite: impl Fn(Node<'a>) -> Option<Patch>,
) -> Option<(Patch, Node<'a>)> {
    let mut rewrites = calls.into_iter().filter_map(|it| Some((rewrite(it)?, it)));
    let (mut patch, first) = rewrites.next()?;
    rewrites.for_each(|(other, _)| patch.absorb(&other));
    Some((patch, first))
}

/// Of the calls on `line`, else of those in its statements, else of those that gave its variables their values.
pub(super) fn rewrite_line(
    line: Line,
    rewrite: fn(Node) -> Option<Patch>,
) -> Option<(Patch, Node)> {
    let places = [Line::calls, Line::statement_calls, Line::origin_calls];
    places
        .iter()
        .find_map(|calls| rewrite_each(calls(line), rewrite))
}

/// As `B.java:12`, for a summary.
pub(super) fn place(node: Node) -> String {
    let file = node.file.name.rsplit('/').next().unwrap_or("");
    format!("{file}:{}", node.first_line())
}
