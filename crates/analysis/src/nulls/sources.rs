//! The ops of a method that may give null, and the earlier calls that rule that out.

use super::flow::{Flow, Unchecked};
use super::link::CalleeId;
use super::ops::{Body, Op, Spelling, spell};
use super::program::MethodId;
use super::solve::Solution;
use super::state::{State, Value};
use super::summary::NullCase;

use super::calls::Arguments;

/// A check of one such call says nothing of the next.
const CONSUMING_VERBS: [&str; 8] = [
    "read", "poll", "next", "getNext", "take", "pop", "remove", "receive",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Null,
    Call(CalleeId),
    /// A call such as `hasOwner()`, which settles what `getOwner()` returns. Its fact is that it has been made.
    Guard(CalleeId),
}

/// An op that has a fact of its own.
pub struct Source {
    pub op: usize,
    pub role: Role,
    pub receiver: Spelling,
    pub spelling: Spelling,
    /// How this call can give null, with these arguments.
    pub case: Option<NullCase>,
    /// It can only if the caller was passed null itself.
    pub needs_null_parameter: bool,
    pub is_tested: bool,
    pub unchecked: Vec<Unchecked>,
}

impl Source {
    pub fn all_in(solution: &Solution, method: MethodId, body: &Body) -> Vec<Self> {
        let callee_of = |member| {
            solution
                .links
                .callee_id(solution.program.class_id(method), member)
        };
        let is_nullable = |callee: &CalleeId| solution.may_give_null(*callee);
        let mut nullable = Vec::from_iter(
            body.calls()
                .map(|(_, member)| callee_of(member))
                .filter(is_nullable),
        );
        nullable.sort_unstable();
        nullable.dedup();
        let role = |op: &Op| match *op {
            Op::Null => Some(Role::Null),
            Op::Call { member } => match callee_of(member) {
                callee if is_nullable(&callee) => Some(Role::Call(callee)),
                callee => nullable
                    .iter()
                    .any(|&later| {
                        asks_for_size(solution, callee) || guards(solution, callee, later)
                    })
                    .then_some(Role::Guard(callee)),
            },
            _ => None,
        };
        let source = |(op, instruction)| {
            Some(Self {
                op,
                role: role(instruction)?,
                receiver: 0,
                spelling: 0,
                case: None,
                needs_null_parameter: false,
                is_tested: false,
                unchecked: Vec::new(),
            })
        };
        body.ops.iter().enumerate().filter_map(source).collect()
    }
}

/// A caller that has asked this of an argument has seen to the empty case, for which many methods return null.
fn asks_for_size(solution: &Solution, id: CalleeId) -> bool {
    let member = solution.links.callees[id as usize].member;
    solution
        .program
        .text(member.owner)
        .starts_with("java/util/")
        && ["isEmpty", "size"].contains(&solution.program.text(member.selector.0))
}

/// Whether the first asks about, or sets, what the second reads.
fn guards(solution: &Solution, first: CalleeId, second: CalleeId) -> bool {
    let [first, second] = [first, second].map(|id| &solution.links.callees[id as usize]);
    let text = |name| solution.program.text(name);
    let (name, descriptor) = (text(first.member.selector.0), text(first.member.selector.1));
    let property = text(second.member.selector.0).strip_prefix("get");
    let names_it = |verb: &&str| {
        name.strip_prefix(verb)
            .is_some_and(|rest| Some(rest) == property)
    };
    let asks = descriptor.ends_with(")Z") || descriptor == "()I";
    first.member.owner == second.member.owner
        && name != "<init>"
        && (asks && first.reads & second.reads != 0
            || first.writes & second.reads != 0
            || ["has", "is", "isSet", "set"].iter().any(names_it))
}

impl Flow<'_> {
    /// Whether an earlier call on this path has shown that this one gives no null.
    pub fn is_settled(
        &self,
        index: usize,
        id: CalleeId,
        arguments: &Arguments,
        state: &State,
    ) -> bool {
        let callee = &self.solution.links.callees[id as usize];
        let this = &self.sources[index];
        let name = self.solution.program.text(callee.member.selector.0);
        let repeats = !CONSUMING_VERBS.iter().any(|verb| name.starts_with(verb));
        let settles = |earlier: &Source| match earlier.role {
            Role::Call(_) => repeats && earlier.spelling == this.spelling,
            Role::Guard(guard) => {
                let is_asked = |value: &Value| value.spelling == earlier.receiver;
                asks_for_size(self.solution, guard) && arguments.values.iter().any(is_asked)
                    || earlier.receiver == this.receiver && guards(self.solution, guard, id)
            }
            Role::Null => false,
        };
        let mut excepted = callee
            .known
            .returns_null
            .iter()
            .flat_map(|api| &api.except_for);
        excepted.any(|key| spell(key.as_str()) == arguments.at(0).spelling)
            || repeats
                && self.sources[..index]
                    .iter()
                    .any(|earlier| self.was_filled_in(earlier, this))
            || state
                .facts
                .sources()
                .any(|earlier| earlier != index && self.sources.get(earlier).is_some_and(settles))
    }

    /// `if (find(key) == null) add(key)`, and then `find(key)` again.
    fn was_filled_in(&self, earlier: &Source, this: &Source) -> bool {
        let owner = |at: usize| match self.body.ops[at] {
            Op::Call { member } => Some(self.class.members[usize::from(member)].owner),
            _ => None,
        };
        earlier.spelling == this.spelling
            && matches!(
                self.body.ops.get(earlier.op + 1),
                Some(Op::Test {
                    jumps_if_true: true,
                    ..
                })
            )
            && (earlier.op + 1..this.op).any(|at| owner(at) == owner(this.op))
    }
}
