//! Kinds of null that a project's callers have the habit of not expecting.
//!
//! Such callers usually know of an invariant that no analysis sees. Only a null that is weak in itself can be
//! held back so: an ordinary one is reported however many callers miss it.

use jriffle_classlib::access;
use rustc_hash::FxHashMap;

use super::ops::Op;
use super::rank::{Call, Callers};
use super::solve::Solution;
use super::summary::Subject;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    /// From this method, on a path that may be dead.
    Doubtful(Subject),
    /// From this method, which takes no argument and so tells of its object's state.
    Getter(Subject),
    /// From any getter, on a path that may be dead: mostly a property that is not set.
    UnsetProperty,
    /// From any implementation that only returns null, beside real ones.
    Stub,
}

impl Kind {
    /// How many unchecked calls make a habit.
    fn threshold(self) -> usize {
        match self {
            Self::Doubtful(_) => 4,
            Self::Getter(_) => 12,
            Self::UnsetProperty | Self::Stub => 30,
        }
    }
}

pub struct Habits(FxHashMap<Kind, Callers>);

impl Habits {
    pub fn of<'a>(solution: &Solution, calls: impl Iterator<Item = &'a Call>) -> Self {
        let mut counts = FxHashMap::<_, Callers>::default();
        for call in calls {
            for kind in kinds(solution, call) {
                counts
                    .entry(kind)
                    .or_default()
                    .add(!call.source.unchecked.is_empty());
            }
        }
        Self(counts)
    }

    /// `callers` are those of the callee itself, whose checks count for more than any habit.
    pub fn make_unlikely(&self, solution: &Solution, call: &Call, callers: Callers) -> bool {
        let is_habit = |kind: Kind| {
            let count = self.0[&kind];
            count.unchecked >= kind.threshold() && count.unchecked > count.checked
        };
        !call.source.is_tested
            && callers.checked < callers.unchecked
            && kinds(solution, call).any(is_habit)
    }
}

fn kinds(solution: &Solution, call: &Call) -> impl Iterator<Item = Kind> + use<> {
    let method = |subject| match subject {
        Subject::Method(id) => Some(solution.program.method(id)),
        Subject::Api(_) => None,
    };
    let case = call.case;
    let is_getter = |subject| {
        method(subject).is_some_and(|method| {
            !method.has(access::STATIC)
                && solution.program.text(method.selector.1).starts_with("()")
        })
    };
    let body = method(case.source).and_then(|method| method.body.as_ref());
    let is_stub = body.is_some_and(|body| matches!(body.ops[..], [Op::Null, Op::Return { .. }]))
        && solution.links.callees[call.callee as usize].targets.len() > 1;
    let has_state = !matches!(case.source, Subject::Api(_)) && is_getter(case.returned_by);
    [
        case.is_doubtful.then_some(Kind::Doubtful(case.source)),
        has_state.then_some(Kind::Getter(case.returned_by)),
        (case.is_doubtful && is_getter(case.source)).then_some(Kind::UnsetProperty),
        is_stub.then_some(Kind::Stub),
    ]
    .into_iter()
    .flatten()
}
