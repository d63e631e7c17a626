//! Puts a choice in words.

use jriffle_model::{Cause, Failure, KindName, TestId};

use super::advice;
use super::subject::Subject;
use crate::choice::{ANYWHERE, Choice, Site};
use crate::executor::Host;

pub fn cause(
    host: &dyn Host,
    Choice { site, mut calls }: Choice,
    subject: Subject,
    test: &TestId,
    failure: Option<&Failure>,
) -> Cause {
    let mut first = subject.call;
    let Site { api, mut frame } = site;
    if let Some(failure) = failure.filter(|_| frame == ANYWHERE) {
        // No hook sees a direct call of hashCode, so the failure is the nearest known place.
        frame.clone_from(&failure.place);
        first.stack = vec![frame.clone()];
        calls.clear();
    }
    let mut cause = Cause {
        subject: subject.name,
        subject_source: subject.source,
        kind: KindName::Collections.name().to_owned(),
        source: first
            .stack
            .iter()
            .find_map(|frame| host.source(frame, &test.module)),
        api,
        site: frame,
        calls,
        stack: first.stack,
        stock_order: first.stock_order,
        failing_order: first.failing_order,
        ..Cause::default()
    };
    cause.fix = advice::for_library(&cause).unwrap_or_else(|| host.advice(&cause.api));
    cause
}
