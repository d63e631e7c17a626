//! Makes a collection or a counter safe for the threads that the test itself starts.

use jriffle_model::Cause;

use crate::java::Node;
use crate::lead::Inquiry;
use crate::project::is_test_source;
use crate::strategy::sites::place;
use crate::{Candidate, Patch};

/// A task that takes one of these may be there to test that it keeps the threads apart.
const GUARDS: [&str; 6] = ["lock", "acquire", "enter", "await", "take", "borrow"];

pub(super) fn propose(inquiry: Inquiry, cause: &Cause) -> Option<Candidate> {
    let line = inquiry
        .line(&cause.source)
        .filter(|it| is_test_source(&it.file.name))?;
    let names = line
        .file
        .root()
        .descendants()
        .filter(|it| it.is("identifier") && it.first_line() == line.number);
    names.filter(|it| is_in_own_task(*it)).find_map(|name| {
        let variable = name
            .declaration()
            .filter(|it| it.is("variable_declarator"))?;
        let patch = match name.parent()?.receiver() == Some(name) {
            true => collection(variable),
            false => counter(variable),
        }?;
        let summary = format!(
            "Make {} safe for the test's threads at {}.",
            variable.name(),
            place(variable)
        );
        Some(Candidate::new("thread-safe", summary, patch))
    })
}

/// Whether the JDK runs it, on threads of the test. Where the program calls back, it may have promised to do so on one thread at a time.
fn is_in_own_task(code: Node) -> bool {
    let mut above = code.ancestors();
    let task = above
        .find(|it| it.is("lambda_expression") || (it.is_new() && it.child("class_body").is_some()));
    task.is_some_and(|task| {
        let is_guarded = task.calls().any(|it| {
            let is_of_jdk = it
                .receiver()
                .and_then(Node::type_name)
                .is_some_and(|it| it == "CountDownLatch" || it == "CyclicBarrier");
            !is_of_jdk
                && GUARDS
                    .iter()
                    .any(|word| it.name().to_lowercase().contains(word))
        });
        let held = task.within("variable_declarator").map(|it| it.name());
        let scope = task.enclosing_method().unwrap_or(task);
        let mut takers = scope.calls().filter(|it| {
            it.arguments()
                .iter()
                .any(|it| *it == task || Some(it.text()) == held)
        });
        !is_guarded && (task.callee() == "new Thread" || takers.next().is_some_and(starts_threads))
    })
}

fn starts_threads(call: Node) -> bool {
    let is_pool = |it: Node| {
        it.assigned_values().into_iter().chain([it]).any(|it| {
            it.callee().starts_with("Executors.") || it.callee().ends_with("ThreadPoolExecutor")
        })
    };
    let is_parallel = |it: Node| it.calls().any(|it| it.name().starts_with("parallel"));
    matches!(
        &*call.callee(),
        "new Thread" | "CompletableFuture.runAsync" | "CompletableFuture.supplyAsync"
    ) || call
        .receiver()
        .is_some_and(|it| is_pool(it) || is_parallel(it))
}

fn collection(variable: Node) -> Option<Patch> {
    let (created, mut patch) = (
        variable.field("value").filter(|it| it.is_new())?,
        Patch::default(),
    );
    let (class, declared) = (created.field("type")?, variable.declared_type()?);
    if class.simple_name() == "StringBuilder" {
        patch.replace(class, "StringBuffer");
        if declared.text() == "StringBuilder" {
            patch.replace(declared, "StringBuffer");
        }
        return Some(patch);
    }
    // Unlike the concurrent collections, these wrappers keep the order and allow null.
    let interface = match class.simple_name() {
        "ArrayList" | "LinkedList" => "List",
        "HashSet" | "LinkedHashSet" | "TreeSet" => "Set",
        "HashMap" | "LinkedHashMap" | "TreeMap" => "Map",
        _ => return None,
    };
    if declared.simple_name() == class.simple_name() {
        let name = patch.class_name(variable.file, &format!("java.util.{interface}"));
        patch.replace(declared.raw_type(), &name);
    }
    let collections = patch.class_name(variable.file, "java.util.Collections");
    patch.wrap(
        created,
        &format!("{collections}.synchronized{interface}("),
        ")",
    );
    Some(patch)
}

/// A field such as `int count`, or a local `int[] count = {0}`.
fn counter(variable: Node) -> Option<Patch> {
    let (declared, file, mut patch) = (variable.declared_type()?, variable.file, Patch::default());
    let (is_array, value) = (declared.is("array_type"), variable.field("value"));
    let atomic = match declared.text().trim_end_matches("[]") {
        "int" => "AtomicInteger",
        "long" => "AtomicLong",
        _ => return None,
    };
    let starts_at_zero = value.is_none_or(|it| {
        let text = String::from_iter(
            it.text()
                .chars()
                .filter(|it| !it.is_whitespace() && *it != 'L'),
        );
        text == "0" || text.ends_with("{0}") || text.ends_with("[1]")
    });
    if !starts_at_zero
        || variable
            .parent()?
            .children()
            .iter()
            .filter(|it| it.is("variable_declarator"))
            .count()
            > 1
    {
        return None;
    }
    let (atomic, name) = (
        patch.class_name(file, &format!("java.util.concurrent.atomic.{atomic}")),
        variable.name(),
    );
    patch.splice(
        file,
        declared.start()..variable.end(),
        &format!("{atomic} {name} = new {atomic}()"),
    );
    let names = file
        .root()
        .descendants()
        .filter(|it| it.is("identifier") && it.text() == name);
    for name in
        names.filter(|it| it.parent() != Some(variable) && it.declaration() == Some(variable))
    {
        let whole = name
            .within("field_access")
            .filter(|it| it.field("field") == Some(name))
            .unwrap_or(name);
        let used = if is_array {
            whole.within("array_access")?
        } else {
            whole
        };
        let (around, name) = (used.parent()?, whole.text());
        let operator = around.field("operator").map_or("", Node::text);
        match around.kind() {
            "update_expression" => {
                let (is_up, is_read) = (
                    around.text().contains("++"),
                    around.within("expression_statement").is_none(),
                );
                let method = match (is_read && around.start() == used.start(), is_up) {
                    (true, true) => "getAndIncrement",
                    (true, false) => "getAndDecrement",
                    (false, true) => "incrementAndGet",
                    (false, false) => "decrementAndGet",
                };
                patch.replace(around, &format!("{name}.{method}()"));
            }
            "assignment_expression" if around.field("left") == Some(used) => {
                let right = around.field("right")?;
                let is_plain = !right.descendants().any(|it| it.text() == variable.name());
                let method = match operator {
                    "+=" if is_plain => "addAndGet",
                    "=" if is_plain => "set",
                    _ => return None,
                };
                patch.replace(around, &format!("{name}.{method}({})", right.text()));
            }
            _ => patch.replace(used, &format!("{name}.get()")),
        }
    }
    Some(patch)
}
