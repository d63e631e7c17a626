//! Kinds of null that a project's callers have the habit of not expecting.
//!
//! Such callers usually know of an invariant that no analysis sees. Only a null that is weak in itself can be
//! held back so: an ordinary one is reported however many callers miss it.

use jriffle_classlib::access;
use rustc_hash::FxHashMap;

use super::callers::{Call, Callers};
use super::ops::Body;
use super::solution::Solution;
use super::summary::Subject;

/// From here on, the checks of the callee's other callers count for more than any habit.
const CONVINCING_CONFIDENCE: f64 = 0.66;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    /// From this method, on a path that may be dead.
    Doubtful(Subject),
    /// From any getter, which tells of its object's state.
    State,
    /// From any implementation that only returns null, beside real ones.
    Stub,
}

impl Kind {
    fn is_habit(self, calls: Callers) -> bool {
        match self {
            Self::Doubtful(_) => calls.unchecked >= 4 && calls.unchecked > calls.checked,
            // A project that checks nowhere has not chosen where to check.
            Self::State | Self::Stub => calls.unchecked >= 30 && calls.checked >= 10,
        }
    }
}

pub struct Habits(FxHashMap<Kind, Callers>);

impl Habits {
    pub fn of<'a>(solution: &Solution, calls: impl Iterator<Item = &'a Call>) -> Self {
        let mut counts = FxHashMap::<_, Callers>::default();
        for call in calls {
            for kind in kinds(solution, call) {
                counts.entry(kind).or_default().add(call.is_unchecked());
            }
        }
        Self(counts)
    }

    pub fn make_unlikely(&self, solution: &Solution, call: &Call, confidence: f64) -> bool {
        !call.source.is_tested
            && confidence < CONVINCING_CONFIDENCE
            && kinds(solution, call)
                .any(|kind| self.0.get(&kind).is_some_and(|&calls| kind.is_habit(calls)))
    }
}

fn kinds(solution: &Solution, call: &Call) -> impl Iterator<Item = Kind> + use<> {
    let (program, case) = (solution.program, call.case);
    let callee = solution.callee(call.callee);
    let is_getter = |subject| {
        let ((name, descriptor), is_static) = match subject {
            Subject::Method(id) => (
                program.method(id).selector,
                program.method(id).has(access::STATIC),
            ),
            Subject::Api(id) => (solution.callee(id).member.selector, false),
        };
        !is_static
            && program.text(name).starts_with("get")
            && program.text(descriptor).starts_with("()")
    };
    let is_stub = match case.source {
        Subject::Method(id) => program.method(id).body.iter().any(Body::only_returns_null),
        Subject::Api(_) => false,
    };
    [
        case.is_doubtful.then_some(Kind::Doubtful(case.source)),
        (is_getter(case.returned_by) || is_getter(case.source)).then_some(Kind::State),
        (is_stub && callee.targets.len() > 1).then_some(Kind::Stub),
    ]
    .into_iter()
    .flatten()
}
