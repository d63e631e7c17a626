//! Calls that may give null, and how many of their callers check.

use jriffle_classlib::access;
use rayon::prelude::*;

use super::flow::analyse;
use super::member::CalleeId;
use super::program::MethodId;
use super::solution::Solution;
use super::sources::{Role, Source};
use super::summary::NullCase;

#[derive(Clone, Copy, Default)]
pub struct Callers {
    pub checked: usize,
    pub unchecked: usize,
}

impl Callers {
    pub fn add(&mut self, is_unchecked: bool) {
        self.unchecked += usize::from(is_unchecked);
        self.checked += usize::from(!is_unchecked);
    }

    /// Two more callers are made up, who check as often as `prior` says, so that few callers say little.
    pub fn share_that_checks(self, prior: f64) -> f64 {
        (self.checked as f64 + 2.0 * prior) / (self.checked + self.unchecked + 2) as f64
    }
}

pub struct Call {
    pub source: Source,
    pub callee: CalleeId,
    pub case: NullCase,
}

impl Call {
    /// A weak sign needs a test that is there for null.
    pub fn is_tested(&self) -> bool {
        match self.case.sign.is_weak() {
            true => self.source.is_expected,
            false => self.source.is_tested,
        }
    }

    pub fn is_unchecked(&self) -> bool {
        !self.source.unchecked.is_empty()
    }
}

/// Sorted by method.
pub fn calls_by_method(
    solution: &Solution,
    is_wanted: &(dyn Fn(MethodId) -> bool + Sync),
) -> Vec<(MethodId, Vec<Call>)> {
    let methods = solution.program.method_ids().into_par_iter();
    methods
        .filter(|&id| is_wanted(id) && !solution.is_glue(id))
        .map(|id| (id, calls_in(solution, id)))
        .filter(|(_, calls)| !calls.is_empty())
        .collect()
}

/// The calls that may give null, and whose result is tested or used.
fn calls_in(solution: &Solution, id: MethodId) -> Vec<Call> {
    let (program, links) = (solution.program, solution.links);
    let method = program.method(id);
    let is_nullable = |(_, member)| solution.may_give_null(solution.callee_id(id, member));
    let mut calls = method.body.iter().flat_map(|body| body.calls());
    if !calls.any(is_nullable) {
        return Vec::new();
    }
    // A parameter is in doubt only where no caller shows what is passed.
    let doubts_parameters = links.reached_by[id as usize].is_empty()
        && !method.has(access::PRIVATE | access::SYNTHETIC);
    let sources = analyse(solution, id, true).unwrap_or_default().sources;
    let call = |source: Source| match (source.role, source.case) {
        (Role::Call(callee), Some(case)) if source.is_tested || !source.unchecked.is_empty() => {
            Some(Call {
                source,
                callee,
                case,
            })
        }
        _ => None,
    };
    // To hand a parameter to `Class.cast` is not to expect null in it.
    let has_grounds = |call: &Call| {
        !call.source.needs_null_parameter
            || doubts_parameters && links.callees[call.callee as usize].in_jdk.is_none()
    };
    sources
        .into_iter()
        .filter_map(call)
        .filter(has_grounds)
        .collect()
}
