//! What a call does to the state of its caller.

use jriffle_classlib::Kind;

use super::facts::Facts;
use super::flow::Flow;
use super::link::Callee;
use super::member::{Access, CalleeId, Member, Shape};
use super::ops::{Op, Use, spell};
use super::sources::{Role, Source, asks_for_size, guards};
use super::state::{BAD_STACK, Flaw, State, Value};
use super::summary::{Contract, NullCase};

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

/// A check of one such call says nothing of the next.
const CONSUMING_VERBS: [&str; 8] = [
    "read", "poll", "next", "getNext", "take", "pop", "remove", "receive",
];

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
            number if !self.shape.takes_reference(index) => number.if_unset,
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
        // A null from code that shows none, or a property that `hasOwner()` finds unset.
        let is_unset_in_doubt = shape.result == Some(Kind::Reference) && !callee.targets.is_empty()
            || self.asks_for_property(callee);
        let mut result = Value {
            if_set: arguments.translate(contract.if_true),
            if_unset: arguments.translate(contract.if_false)
                | Facts::DOUBTFUL.only_if(is_unset_in_doubt),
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
                    result.if_unset = arguments.translate(contract.if_false)
                        | result
                            .if_null
                            .without(Facts::OF_SOURCES | Facts::IN_HANDLER);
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
            let when = arguments.allow(case, state) | Facts::DOUBTFUL.only_if(case.is_doubtful);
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
                when.meets(Facts::DOUBTFUL),
                !case.from_handler,
            );
            if chosen.is_none_or(|(best, _)| rank < best) {
                chosen = Some((rank, *case));
            }
        }
        if let Some(((needs_null_parameter, is_doubtful, _), case)) = chosen {
            self.sources[index].case = Some(NullCase {
                is_doubtful,
                ..case
            });
            self.sources[index].needs_null_parameter = needs_null_parameter;
        }
        if_null
    }

    pub fn is_of_box(&self, callee: &Callee) -> bool {
        let class = self
            .solution
            .program
            .text(callee.member.owner)
            .strip_prefix("java/lang/");
        class.is_some_and(|class| BOXES.contains(&class))
    }

    fn asks_for_property(&self, callee: &Callee) -> bool {
        let text = |name| self.solution.program.text(name);
        let (name, descriptor) = callee.member.selector;
        text(descriptor) == "()Z" && text(name).starts_with("has") && !callee.targets.is_empty()
    }

    fn unboxes(&self, callee: &Callee) -> bool {
        self.is_of_box(callee)
            && self
                .solution
                .program
                .text(callee.member.selector.0)
                .ends_with("Value")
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
