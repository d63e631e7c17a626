//! Has a test wait for what it checks, in place of sleeping.

use super::scene::{Scene, awaited_future, is_assertion, verification};
use crate::java::Node;
use crate::strategy::sites::place;
use crate::{Candidate, Patch};

const STRATEGY: &str = "wait";
/// A call whose name starts so can be repeated without effect.
const READS: [&str; 31] = [
    "assert",
    "get",
    "is",
    "has",
    "contains",
    "size",
    "length",
    "count",
    "equal",
    "intValue",
    "longValue",
    "sum",
    "peek",
    "toString",
    "asList",
    "of",
    "singleton",
    "stream",
    "keySet",
    "values",
    "entry",
    "not",
    "as",
    "extracting",
    "greaterThan",
    "lessThan",
    "startsWith",
    "endsWith",
    "matches",
    "exists",
    "first",
];

pub(super) fn propose(scene: &Scene) -> Vec<Candidate> {
    let at = place(scene.assertion);
    let candidate = |how: &str, patch| {
        Candidate::new(
            STRATEGY,
            format!("Wait for the other thread with {how} at {at}."),
            patch,
        )
    };
    let mut all = Vec::from_iter(for_own_work(scene).map(|(how, patch)| candidate(how, patch)));
    if let Some((how, patch)) = patient(scene, scene.assertion) {
        // Each later check may have relied on the sleep, as one that nothing more happens does.
        let is_only_check = scene
            .method
            .descendants()
            .filter(|it| is_assertion(*it))
            .all(|it| {
                it == scene.assertion || scene.sleep().is_none_or(|sleep| it.end() <= sleep.start())
            });
        let mut sleepless = patch.clone();
        let sleep = scene.sleep().filter(|_| is_only_check);
        if sleep.and_then(|it| sleepless.remove_lines(it)).is_some() {
            all.push(candidate(how, sleepless));
        }
        let mut wider = patch.clone();
        for later in scene.later().into_iter().take_while(|it| is_assertion(*it)) {
            wider.absorb(&patient(scene, later).map_or_else(Patch::default, |it| it.1));
        }
        all.extend([patch, wider].map(|it| candidate(how, it)));
    }
    all.extend(for_future(scene).map(|it| candidate("the future's get", it)));
    all
}

/// `statement`, so that it is tried until it holds.
fn patient(scene: &Scene, statement: Node) -> Option<(&'static str, Patch)> {
    let (file, mut patch) = (statement.file, Patch::default());
    if let Some(verify) = verification(statement) {
        let timeout = match verify.receiver() {
            Some(mockito) => format!("{}.timeout(5000)", mockito.text()),
            None => patch.static_name(file, "org.mockito.Mockito.timeout") + "(5000)",
        };
        match verify.arguments()[..] {
            [_] => patch.append_argument(verify, &timeout),
            [_, mode]
                if matches!(mode.name(), "times" | "atLeast" | "atLeastOnce")
                    && !mode.text().ends_with("(0)") =>
            {
                patch.replace(
                    mode,
                    &format!(
                        "{timeout}.{}{}",
                        mode.name(),
                        mode.field("arguments")?.text()
                    ),
                );
            }
            _ => return None,
        }
        return Some(("Mockito's timeout", patch));
    }
    // A call with an effect would be made again and again, until the program gets it right once.
    let only_reads = |call: Node| {
        let name = call.name();
        let is_read = READS.iter().any(|it| {
            name.strip_prefix(it)
                .is_some_and(|rest| !rest.starts_with(char::is_lowercase) || *it == "equal")
        });
        call.is_new()
            || (is_read && !name.contains("And") && !name.contains("Or")
                || name.contains("Order")
                || name.contains("OrEqual"))
            || is_getter(scene, call)
    };
    if !scene.inquiry.project.may_have("awaitility") || !statement.calls().all(only_reads) {
        return None;
    }
    let wait = patch.static_name(file, "org.awaitility.Awaitility.await");
    patch.wrap(
        statement.children().pop()?,
        &format!("{wait}().untilAsserted(() -> "),
        ")",
    );
    Some(("Awaitility", patch))
}

/// Whether it calls a method of the project that only returns something.
fn is_getter(scene: &Scene, call: Node) -> bool {
    let class = call
        .receiver()
        .and_then(|it| scene.inquiry.class_in(call.file, &it.type_name()?));
    let mut methods = class
        .into_iter()
        .flat_map(Node::members)
        .filter(|it| it.name() == call.name());
    methods.any(|it| {
        let body = it.field("body").map_or(Vec::new(), Node::children);
        let is_plain = |it: Node| matches!(it.name(), "get" | "size" | "copyOf" | "unmodifiableList" | "sum") || it.is_new();
        matches!(body[..], [only] if only.is("return_statement") && only.calls().all(is_plain) && !only.text().contains("++"))
    })
}

/// Waits for the threads and tasks that the test itself has started, where it slept or else before the assertion.
fn for_own_work(scene: &Scene) -> Option<(&'static str, Patch)> {
    let (mut patch, mut waits, mut how) = (Patch::default(), Vec::new(), "join");
    let block = scene.assertion.parent()?;
    let is_joined = |name: &str| {
        scene.earlier_calls().any(|it| {
            matches!(it.name(), "join" | "get") && it.receiver().is_some_and(|it| it.text() == name)
        })
    };
    for call in scene.earlier_calls() {
        let statement = call.ancestors().find(|it| it.within("block").is_some())?;
        let (is_whole, receiver) = (call.parent() == Some(statement), call.receiver());
        let is_thread = call.name() == "start" && receiver.is_some_and(|it| it.has_type("Thread"));
        let is_task = matches!(call.name(), "submit" | "runAsync" | "supplyAsync");
        if !(is_thread || is_task) {
            continue;
        }
        if statement.parent() != Some(block) {
            return None;
        }
        let name = match (receiver.filter(|_| is_thread), call.initialized_local()) {
            (Some(thread), _) if !thread.is_new() => thread.text().to_owned(),
            (Some(thread), _) => {
                let name = call.unused_name(&format!("worker{}", "2".repeat(waits.len().min(1))));
                patch.insert_before(statement, &format!("Thread {name} = "));
                patch.insert_after(thread, &format!(";\n{}{name}", statement.indentation()));
                name
            }
            (None, Some((_, name))) => name.to_owned(),
            (None, None) if is_whole => {
                let name = call.unused_name(&format!("task{}", "2".repeat(waits.len().min(1))));
                let future = patch.class_name(call.file, "java.util.concurrent.Future");
                patch.insert_before(statement, &format!("{future}<?> {name} = "));
                name
            }
            (None, None) => return None,
        };
        if !is_joined(&name) {
            how = if is_thread { how } else { "the future's get" };
            waits.push(if is_thread {
                format!("{name}.join();")
            } else {
                get(&mut patch, call, &name)
            });
        }
    }
    if waits.is_empty() {
        return None;
    }
    match scene.sleep() {
        Some(sleep) => patch.replace(sleep, &waits.join(&format!("\n{}", sleep.indentation()))),
        None => patch.insert_lines_before(scene.assertion, &waits.join("\n")),
    }
    allow_exceptions(&mut patch, scene.method, how == "join")?;
    Some((how, patch))
}

fn for_future(scene: &Scene) -> Option<Patch> {
    let (future, mut patch) = (awaited_future(scene.assertion)?, Patch::default());
    let wait = get(&mut patch, future, future.text());
    patch.insert_lines_before(scene.assertion, &wait);
    allow_exceptions(&mut patch, scene.method, false)?;
    Some(patch)
}

fn get(patch: &mut Patch, near: Node, future: &str) -> String {
    let unit = patch.class_name(near.file, "java.util.concurrent.TimeUnit");
    format!("{future}.get(10, {unit}.SECONDS);")
}

fn allow_exceptions(patch: &mut Patch, method: Node, is_only_interrupted: bool) -> Option<()> {
    let is_enough = |it: &Node| {
        matches!(it.text(), "Exception" | "Throwable")
            || (is_only_interrupted && it.text() == "InterruptedException")
    };
    match method.child("throws") {
        Some(declared) if declared.children().iter().any(is_enough) => {}
        Some(declared) => patch.replace(declared, "throws Exception"),
        None => patch.insert_after(method.field("parameters")?, " throws Exception"),
    }
    Some(())
}
