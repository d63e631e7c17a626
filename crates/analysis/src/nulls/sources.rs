//! The ops of a method that may give null, and the earlier calls that rule that out.

use itertools::Itertools;

use super::link::Callee;
use super::member::{CalleeId, Selector};
use super::ops::{Body, Op, Spelling, Use};
use super::program::MethodId;
use super::sign::Sign;
use super::solution::Solution;
use super::summary::NullCase;
use crate::pattern::selects;

const SIZES: [&str; 2] = ["isEmpty", "size"];

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Role {
    #[default]
    Null,
    Call(CalleeId),
    /// A call such as `hasOwner()`, which settles what `getOwner()` returns. Its fact is that it has been made.
    Guard(CalleeId),
}

#[derive(Clone)]
pub struct Unchecked {
    pub op: usize,
    pub usage: Use,
    pub passed_to: Option<CalleeId>,
}

/// An op that has a fact of its own.
#[derive(Clone, Default)]
pub struct Source {
    pub op: usize,
    pub role: Role,
    pub receiver: Spelling,
    /// The member that the receiver was read from.
    pub receiver_field: Option<u16>,
    pub spelling: Spelling,
    /// How this call can give null, with these arguments.
    pub case: Option<NullCase>,
    /// It can only if the caller was passed null itself.
    pub needs_null_parameter: bool,
    pub is_tested: bool,
    /// By a test that is there for null, which `instanceof` and `equals` are not.
    pub is_expected: bool,
    pub unchecked: Vec<Unchecked>,
}

impl Source {
    pub fn all_in(solution: &Solution, method: MethodId, body: &Body) -> Vec<Self> {
        let callee_of = |member| solution.callee_id(method, member);
        let is_nullable = |callee: &CalleeId| solution.may_give_null(*callee);
        let callees = body.calls().map(|(_, member)| callee_of(member));
        let nullable = Vec::from_iter(callees.filter(is_nullable).sorted_unstable().dedup());
        let role = |op: &Op| match *op {
            Op::Null => Some(Role::Null),
            Op::Call { member } => match callee_of(member) {
                callee if is_nullable(&callee) => Some(Role::Call(callee)),
                callee => {
                    let settles = |&later: &CalleeId| {
                        guards(solution, callee, later) || prepares_lookup(solution, callee, later)
                    };
                    let is_guard = !nullable.is_empty()
                        && (asks_for_size(solution, callee) || nullable.iter().any(settles));
                    is_guard.then_some(Role::Guard(callee))
                }
            },
            _ => None,
        };
        let source = |(op, instruction)| {
            Some(Self {
                op,
                role: role(instruction)?,
                ..Self::default()
            })
        };
        body.ops.iter().enumerate().filter_map(source).collect()
    }
}

/// A caller that has asked this of an argument has seen to the empty case, for which many methods return null.
pub fn asks_for_size(solution: &Solution, id: CalleeId) -> bool {
    let member = solution.callee(id).member;
    solution.text(member.owner).starts_with("java/util/")
        && SIZES.contains(&solution.text(member.selector.0))
}

/// Whether the first asks about, or sets, what the second reads.
pub fn guards<'a>(solution: &'a Solution, first: CalleeId, second: CalleeId) -> bool {
    let [first, second] = [first, second].map(|id| solution.callee(id));
    if first.member.owner != second.member.owner {
        return false;
    }
    let text = |name| solution.program.text(name);
    let (name, descriptor) = (text(first.member.selector.0), text(first.member.selector.1));
    let property = text(second.member.selector.0).strip_prefix("get");
    let names_it = |verb: &&str| {
        name.strip_prefix(verb)
            .is_some_and(|rest| Some(rest) == property)
    };
    let asks = descriptor.ends_with(")Z") || descriptor == "()I";
    let first_body = |callee: &'a Callee| {
        let target = callee.targets.first();
        target.and_then(|&id| Some((id, solution.program.body(id)?)))
    };
    let calls = |callee, is_it: &dyn Fn(Selector) -> bool| {
        first_body(callee).is_some_and(|(id, body)| {
            body.calls()
                .any(|(_, member)| is_it(solution.program.member(id, member).selector))
        })
    };
    let is_asked_again = |inner: Selector| {
        inner == first.member.selector || SIZES.contains(&name) && SIZES.contains(&text(inner.0))
    };
    let validates = || {
        let throws = |(_, body): (_, &Body)| body.ops.iter().any(|op| matches!(op, Op::Throw));
        descriptor == "()V" && first_body(first).is_some_and(throws)
    };
    name != "<init>"
        && (first.reads & second.reads != 0 && (asks || validates())
            || first.writes & second.reads != 0
            || ["has", "is", "isSet", "set"].iter().any(names_it)
            || asks && calls(second, &is_asked_again)
            || (descriptor.ends_with(")Z") || validates())
                && calls(first, &|inner| inner == second.member.selector))
}

/// Whether the first, such as `put`, shows that the caller knows what the second will find.
pub fn prepares_lookup(solution: &Solution, first: CalleeId, second: CalleeId) -> bool {
    let [earlier, lookup] = [first, second].map(|id| solution.callee(id));
    let text = |name| solution.program.text(name);
    let (name, descriptor) = earlier.member.selector;
    if let Some(api) = lookup.known.returns_null {
        let is_it = |pattern: &String| selects(pattern, text(name), text(descriptor));
        return api.unless_after.iter().any(is_it);
    }
    let mut cases = solution.callee_cases[second as usize].iter();
    let mut is_wrapped = || cases.all(|case| matches!(case.sign, Sign::Lookup(_)));
    // A container of the input's own is filled, and then asked for a key.
    let is_filled = earlier.writes & lookup.reads != 0
        && ["add", "put"].contains(&text(name))
        && !text(lookup.member.selector.1).starts_with("()");
    earlier.member.owner == lookup.member.owner
        && !solution.may_give_null(first)
        && (is_filled || earlier.reads & lookup.reads != 0 && is_wrapped())
}
