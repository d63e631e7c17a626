//! Closes a mock of static methods or constructors.

use super::clean_up::calling;
use super::polluter::Polluter;
use crate::java::Node;
use crate::strategy::sites::place;
use crate::{Candidate, Patch};

const STRATEGY: &str = "close-mock";

pub(super) fn close(polluter: Polluter) -> Option<Candidate> {
    let opens = |it: &Node| it.name() == "mockStatic" || it.name().starts_with("mockConstruction");
    let call = polluter.calls().into_iter().find(opens)?;
    let holder = call.parent()?;
    let field = holder
        .field("left")
        .and_then(Node::declaration)
        .unwrap_or(holder);
    if field.within("field_declaration").is_some() {
        let (name, unit) = (field.name(), call.file.indent_unit());
        // A test may open it, where a set-up always does.
        let code = match call
            .enclosing_method()
            .is_some_and(|it| it.annotation("Test").is_some())
        {
            true => format!("if ({name} != null) {{\n{unit}{name}.closeOnDemand();\n}}"),
            false => format!("{name}.close();"),
        };
        let mut undoing = calling(polluter, Patch::default(), ("close", name), code, false);
        (undoing.strategy, undoing.action) = (STRATEGY, format!("Close the mock {name}"));
        return polluter.undo(&undoing);
    }
    let mut patch = Patch::default();
    let statement = call.ancestors().find(|it| it.within("block").is_some())?;
    let semicolon = statement.end() - 1..statement.end();
    if call.initialized_local().is_some() {
        patch.insert_before(statement, "try (");
        patch.splice(call.file, semicolon, ") {");
    } else {
        let class = if call.name() == "mockStatic" {
            "MockedStatic"
        } else {
            "MockedConstruction"
        };
        let class = patch.class_name(call.file, &format!("org.mockito.{class}"));
        let mocked = call.arguments().first()?.text().strip_suffix(".class")?;
        let (name, is_whole) = (call.unused_name("mocked"), holder == statement);
        let opening = format!("try ({class}<{mocked}> {name} = {}) {{", call.text());
        match is_whole {
            true => patch.replace(statement, &opening),
            false if call.start() == statement.start() => {
                let inner = format!("{}{}", statement.indentation(), call.file.indent_unit());
                patch.replace(call, &format!("{opening}\n{inner}{name}"));
            }
            false => return None,
        }
    }
    indent_rest(&mut patch, statement)?;
    let summary = format!("Close the mock that is opened at {}.", place(call));
    Some(Candidate::new(STRATEGY, summary, patch))
}

/// Puts what follows `statement` in its block into the braces that now end it. It only inserts, and so merges with other edits.
fn indent_rest(patch: &mut Patch, statement: Node) -> Option<()> {
    let (file, block) = (statement.file, statement.parent()?);
    let rest = file.text[statement.end()..block.end() - 1].trim_end();
    if block
        .descendants()
        .any(|it| it.is("multiline_string_fragment"))
    {
        return None;
    }
    for (offset, _) in rest.match_indices('\n') {
        let at = statement.end() + offset + 1;
        if !file.text[at..].starts_with(['\r', '\n']) {
            patch.splice(file, at..at, file.indent_unit());
        }
    }
    let end = statement.end() + rest.len();
    let closing = format!("\n{}}}", statement.indentation());
    (!rest.is_empty()).then(|| patch.splice(file, end..end, &closing))
}
