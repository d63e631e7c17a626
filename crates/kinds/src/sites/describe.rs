//! Puts a choice in words.

use jriffle_model::{Cause, Failure, KindName, TestId};

use super::advice;
use super::subject::Subject;

use jriffle_engine::{Atom, Host};

pub fn deed(cause: &Cause) -> String {
    match cause.api.split_once(".get") {
        Some(("Class", members)) => {
            let members = members.trim_start_matches("Declared").to_lowercase();
            format!(
                "relies on the order of the {members} of a class ({})",
                cause.api
            )
        }
        _ if cause.api.to_lowercase().contains("hashcode") => {
            format!("relies on the value of {}", cause.api)
        }
        _ => format!("relies on the order of {}", cause.api),
    }
}

pub fn cause(
    host: &dyn Host,
    kind: KindName,
    Atom {
        api,
        site: mut frame,
        mut calls,
        ..
    }: Atom,
    subject: Subject,
    test: &TestId,
    failure: Option<&Failure>,
) -> Cause {
    let first = subject.call.map(|it| (it.stack, it.stock, it.varied));
    let (mut stack, stock_order, failing_order) = first.unwrap_or_default();
    if let Some(failure) = failure.filter(|_| frame == Atom::ANYWHERE) {
        // No hook sees a direct call of hashCode, so the failure is the nearest known place.
        frame.clone_from(&failure.place);
        stack = vec![frame.clone()];
        calls.clear();
    }
    let mut cause = Cause {
        subject: subject.name,
        subject_source: subject.source,
        kind: kind.to_string(),
        source: stack
            .iter()
            .find_map(|frame| host.source(frame, &test.module)),
        api,
        site: frame,
        calls,
        stack,
        stock_order,
        failing_order,
        ..Cause::default()
    };
    cause.fix = advice::for_library(&cause).unwrap_or_else(|| host.advice(&cause.api));
    cause
}
