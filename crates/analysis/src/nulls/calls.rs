//! What a call does to the state of its caller.

use jriffle_classlib::Kind;

use super::class::{Access, Member, Shape};
use super::facts::Facts;
use super::flow::{Flow, Unchecked};
use super::link::{Callee, CalleeId};
use super::ops::{Body, Op, Spelling, Use, spell};
use super::program::MethodId;
use super::solve::Solution;
use super::state::{BAD_STACK, Flaw, State, Value};
use super::summary::{Contract, NullCase};

/// A check of one such call says nothing of the next.
const CONSUMING_VERBS: [&str; 8] = [
    "read", "poll", "next", "getNext", "take", "pop", "remove", "receive",
];
const BOXES: [&str; 9] = [
    "Boolean",
    "Byte",
    "Character",
    "Double",
    "Float",
    "Integer",
    "Long",
    "Number",
    "Short",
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
    receiver: Spelling,
    spelling: Spelling,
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
        let is_nullable = |callee: &CalleeId| !solution.callee_cases[*callee as usize].is_empty();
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
                    .any(|&later| guards(solution, callee, later))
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

/// The arguments of one call.
struct Arguments<'a> {
    shape: &'a Shape,
    values: &'a [Value],
}

impl Arguments<'_> {
    fn at(&self, index: usize) -> Value {
        self.shape
            .parameters
            .get(index)
            .map_or(Value::UNKNOWN, |&(slot, _)| self.values[slot])
    }

    fn is_reference(&self, index: usize) -> bool {
        self.shape
            .parameters
            .get(index)
            .is_some_and(|&(_, kind)| kind == Kind::Reference)
    }

    /// Turns facts about the callee's parameters into the caller's.
    fn translate(&self, facts: Facts) -> Facts {
        if facts.is_impossible() {
            return facts;
        }
        let set = facts
            .set_parameters()
            .map(|index| self.at(index).when_set());
        let unset = facts
            .unset_parameters()
            .map(|index| self.at(index).if_unset);
        set.chain(unset).fold(Facts::NONE, |all, more| all | more)
    }

    /// What holds if the call gives null in this way. An argument is null only if it is known that it can be.
    fn allow(&self, case: &NullCase, state: &State) -> Facts {
        let if_null = |index: usize| match self.at(index) {
            number if !self.is_reference(index) => number.if_unset,
            object if state.nulls(&object).is_empty() => Facts::IMPOSSIBLE,
            object => object.if_null,
        };
        let set = case
            .needs
            .set_parameters()
            .map(|index| self.at(index).if_set);
        let one_of = case
            .needs_one_of
            .unset_parameters()
            .map(if_null)
            .reduce(|a, b| a & b);
        set.chain(case.needs.unset_parameters().map(if_null))
            .chain(one_of)
            .fold(Facts::NONE, |all, more| all | more)
    }
}

impl Flow<'_> {
    pub fn call(&mut self, at: usize, member: u16, state: &mut State) -> Result<(), Flaw> {
        let solution = self.solution;
        let id = solution
            .links
            .callee_id(solution.program.class_id(self.id), member);
        let callee = &solution.links.callees[id as usize];
        let shape = solution
            .links
            .shapes
            .get(&callee.member.selector.1)
            .ok_or(BAD_STACK)?;
        let values = state.stack.split_off(state.below(shape.slots)?);
        let arguments = Arguments {
            shape,
            values: &values,
        };
        let receiver = if callee.member.access == Access::Static {
            Value::UNKNOWN
        } else {
            state.pop()?
        };
        let exact = receiver
            .class
            .filter(|_| callee.member.access == Access::Virtual);
        let exact = exact.map(|owner| {
            solution.exactly(
                id,
                Member {
                    owner,
                    access: Access::Special,
                    ..callee.member
                },
            )
        });
        let (contract, cases) = match &exact {
            Some((contract, cases)) => (*contract, cases),
            None => (
                solution.callee_contracts[id as usize],
                &solution.callee_cases[id as usize],
            ),
        };

        let before = state.facts;
        let usage = if !receiver.nulls.is_empty() && self.unboxes(callee) {
            Use::Unboxing
        } else {
            Use::Call
        };
        self.dereference(at, &receiver, usage, None, state);
        if !contract.on_return.is_impossible() {
            for index in contract.on_return.dereferenced_parameters() {
                self.dereference(at, &arguments.at(index), Use::Argument, Some(id), state);
            }
        }
        self.may_throw(at, before, state)?;
        self.apply(contract, &arguments, state);

        let spelling = values
            .iter()
            .fold(spell((receiver.spelling, member)), |all, value| {
                spell((all, value.spelling))
            });
        let mut result = Value {
            if_set: arguments.translate(contract.if_true),
            if_unset: arguments.translate(contract.if_false),
            ..Value::UNKNOWN.spelled(spelling)
        };
        // A result that is always null must not end the path, or it would hide the uses after it.
        if shape.result == Some(Kind::Reference) && result.if_set.is_impossible() {
            result.if_set = Facts::NONE;
        }
        if let Some(index) = self.source_at(at).filter(|_| !state.facts.is_impossible()) {
            (self.sources[index].receiver, self.sources[index].spelling) =
                (receiver.spelling, spelling);
            let own = Facts::source(index);
            let is_nullable = self.sources[index].role == Role::Call(id)
                && !self.is_settled(index, id, &arguments, state);
            state.facts = if self.sources[index].role == Role::Guard(id) {
                state.facts | own
            } else {
                state.facts.without(own)
            };
            if is_nullable {
                result.if_null = self.choose_case(index, cases, &arguments, state);
                if !result.if_null.is_impossible() {
                    result.nulls = own;
                    result.if_set |= own;
                }
            }
        }
        state.replace(0, shape.result_slots(), result)
    }

    fn apply(&mut self, contract: Contract, arguments: &Arguments, state: &mut State) {
        let possible = [contract.on_return, contract.if_true, contract.if_false]
            .into_iter()
            .filter(|facts| !facts.is_impossible());
        for index in possible
            .fold(Facts::NONE, |all, more| all | more)
            .set_parameters()
        {
            if !contract.on_return.meets(Facts::dereferenced(index)) {
                self.note_tested(arguments.at(index).nulls);
                self.suspect(&arguments.at(index));
            }
        }
        state.facts |= arguments.translate(contract.on_return);
    }

    /// Whether an earlier call on this path has shown that this one gives no null.
    fn is_settled(&self, index: usize, id: CalleeId, arguments: &Arguments, state: &State) -> bool {
        let callee = &self.solution.links.callees[id as usize];
        let this = &self.sources[index];
        let name = self.solution.program.text(callee.member.selector.0);
        let repeats = !CONSUMING_VERBS.iter().any(|verb| name.starts_with(verb));
        let settles = |earlier: &Source| match earlier.role {
            Role::Call(_) => repeats && earlier.spelling == this.spelling,
            Role::Guard(guard) => {
                earlier.receiver == this.receiver && guards(self.solution, guard, id)
            }
            Role::Null => false,
        };
        let mut excepted = callee
            .known
            .returns_null
            .iter()
            .flat_map(|api| &api.except_for);
        excepted.any(|key| spell(key.as_str()) == arguments.at(0).spelling)
            || state
                .facts
                .sources()
                .any(|earlier| earlier != index && self.sources.get(earlier).is_some_and(settles))
    }

    /// What holds if the call gives null.
    fn choose_case(
        &mut self,
        index: usize,
        cases: &[NullCase],
        arguments: &Arguments,
        state: &State,
    ) -> Facts {
        let mut if_null = Facts::IMPOSSIBLE;
        let mut chosen = None;
        for case in cases {
            let when = arguments.allow(case, state);
            if when.is_impossible() {
                continue;
            }
            (case.needs | case.needs_one_of)
                .unset_parameters()
                .for_each(|at| self.suspect(&arguments.at(at)));
            if_null = if_null & when;
            let rank = (
                when.without(state.facts)
                    .meets(Facts::SOME_PARAMETER_IS_NULL),
                !case.from_handler,
            );
            if chosen.is_none_or(|(best, _)| rank < best) {
                chosen = Some((rank, *case));
            }
        }
        self.sources[index].case = chosen.map(|(_, case)| case);
        self.sources[index].needs_null_parameter = chosen.is_some_and(|((needs, _), _)| needs);
        if_null
    }

    fn unboxes(&self, callee: &Callee) -> bool {
        let text = |name| self.solution.program.text(name);
        let class = text(callee.member.owner).strip_prefix("java/lang/");
        class.is_some_and(|class| BOXES.contains(&class))
            && text(callee.member.selector.0).ends_with("Value")
    }
}
