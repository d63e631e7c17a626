//! Reads of a default that must stay as they are.

use crate::java::Node;

/// Whether a `getDefault` call only keeps the default, for the file to put it back later.
pub(super) fn saves_default(call: Node) -> bool {
    let variable = call
        .parent()
        .and_then(|it| it.field("name").or(it.field("left")));
    variable.is_some_and(|variable| {
        let setters = call
            .file
            .root()
            .calls()
            .filter(|it| it.name() == "setDefault");
        setters
            .flat_map(Node::arguments)
            .any(|it| it.simple_name() == variable.simple_name())
    })
}
