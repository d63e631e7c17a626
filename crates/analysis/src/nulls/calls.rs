//! What a call does to the state of its caller.

use std::cmp::Reverse;

use jriffle_classlib::Kind;

use super::facts::Facts;
use super::flow::Flow;
use super::holder::Holder;
use super::link::Callee;
use super::member::{Access, Shape};
use super::ops::{Op, Use, spell};
use super::sign::Sign;
use super::sources::Role;
use super::state::{Flaw, State, Value};
use super::summary::{Contract, NullCase, Subject};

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
        set.chain(unset).collect()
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
            .collect()
    }
}

impl Flow<'_> {
    pub fn call(&mut self, at: usize, member: u16, state: &mut State) -> Result<(), Flaw> {
        let solution = self.solution;
        let id = solution.callee_id(self.id, member);
        let callee = solution.callee(id);
        let shape = solution.links.shape(callee.member.selector)?;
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
        let exact = exact.map(|owner| solution.exactly(id, owner));
        let (contract, cases) = match &exact {
            Some((contract, cases)) => (*contract, cases),
            None => (
                solution.callee_contracts[id as usize],
                &solution.callee_cases[id as usize],
            ),
        };

        if self.notes_handovers()
            && let [target] = callee.targets[..]
        {
            for index in (0..shape.parameters.len()).filter(|&at| shape.takes_reference(at)) {
                let parameter = Holder::Parameter(target, index);
                self.hand_over(&arguments.at(index), state, parameter);
            }
        }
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
        self.apply(callee, contract, &arguments, state);

        // A call is the same through `super` or another type.
        let owner = (callee.member.access == Access::Static).then_some(callee.member.owner);
        let start = spell((receiver.spelling, owner, callee.member.selector));
        let spelling = values
            .iter()
            .fold(start, |all, value| spell((all, value.spelling)));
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
            let source = &mut self.sources[index];
            (source.receiver, source.receiver_field) = (receiver.spelling, receiver.field());
            source.spelling = spelling;
            let own = Facts::source(index);
            let is_nullable = self.sources[index].role == Role::Call(id)
                && !self.is_settled(index, id, &values, state);
            state.facts = state.facts.without(own) | own.only_if(!is_nullable);
            if is_nullable {
                // Whoever writes `Shop.class.getPackage()` knows that class.
                let is_literal =
                    shape.slots == 0 && matches!(self.body.ops[..at], [.., Op::Constant(_)]);
                let applies = |case: &&NullCase| match case.sign {
                    Sign::Field(field) => {
                        !receiver.class.is_some_and(|class| self.fills(class))
                            && !self.has_seen_to(field.name, &receiver, at)
                    }
                    Sign::Lookup(_) => !self.has_asked_about(&receiver, at),
                    Sign::Jdk(_) => !is_literal,
                    _ => true,
                };
                let cases = Vec::from_iter(cases.iter().filter(applies).copied());
                result.if_null = self.choose_case(index, &cases, &arguments, state);
                if !result.if_null.is_impossible() {
                    result.nulls = own;
                    result.if_set |= own;
                    // Of other signs, the cases are not known to be the only ways to null.
                    let case = self.sources[index].case;
                    if callee.in_jdk.is_none() && case.is_some_and(|it| it.sign == Sign::Written) {
                        result.if_unset = arguments.translate(contract.if_false)
                            | result
                                .if_null
                                .without(Facts::OF_SOURCES | Facts::IN_HANDLER);
                    }
                }
            }
        }
        state.replace(0, shape.result_slots(), result)
    }

    fn apply(
        &mut self,
        callee: &Callee,
        contract: Contract,
        arguments: &Arguments,
        state: &mut State,
    ) {
        let name = self.solution.program.text(callee.member.selector.0);
        let is_for_null = !name.starts_with("equals") && name != "isInstance";
        let possible = [contract.on_return, contract.if_true, contract.if_false]
            .into_iter()
            .filter(|facts| !facts.is_impossible());
        for index in Facts::from_iter(possible).set_parameters() {
            if !contract.on_return.meets(Facts::dereferenced(index)) {
                self.note_tested(arguments.at(index).nulls, is_for_null);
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
        let mut chosen: Option<(_, _, _)> = None;
        for case in cases {
            let when = arguments.allow(case, state) | Facts::DOUBTFUL.only_if(case.is_doubtful);
            if when.is_impossible() {
                continue;
            }
            (case.needs | case.needs_one_of)
                .unset_parameters()
                .for_each(|at| self.suspect(&arguments.at(at)));
            if_null = if_null & when;
            let passed_on = self.passed_on(case, arguments, state);
            let case = passed_on.map_or(*case, |(_, case)| case);
            let rank = (
                when.without(state.facts)
                    .meets(Facts::SOME_PARAMETER_IS_NULL),
                case.sign.is_weak(),
                when.meets(Facts::DOUBTFUL) && case.sign.is_certain(),
                Reverse(case.sign.strength()),
                !case.from_handler,
            );
            if chosen.is_none_or(|(best, ..)| rank < best) {
                chosen = Some((rank, case, passed_on));
            }
        }
        if let Some(((needs_null_parameter, _, is_doubtful, ..), case, passed_on)) = chosen {
            self.sources[index].case = Some(NullCase {
                is_doubtful,
                ..case
            });
            self.sources[index].needs_null_parameter = needs_null_parameter;
            if let Some((argument, _)) = passed_on {
                self.sources[index].receiver_field = self.sources[argument].receiver_field;
            }
        }
        if_null
    }

    /// The argument's source and its null, where that says more than the callee's case.
    ///
    /// `trim(x)` is no surer to be null than `x` is, and nobody looks for a null in `Class.cast`.
    fn passed_on(
        &self,
        case: &NullCase,
        arguments: &Arguments,
        state: &State,
    ) -> Option<(usize, NullCase)> {
        let needed = (case.needs | case.needs_one_of).unset_parameters();
        let sources = needed.flat_map(|at| state.nulls(&arguments.at(at)).sources());
        let nulls = sources.filter_map(|index| Some((index, self.case_of(index)?)));
        let (index, strongest) = nulls.max_by_key(|(_, case)| case.sign.strength())?;
        let only_passes = case.is_argument && matches!(case.returned_by, Subject::Api(_));
        let says_more = only_passes || strongest.sign.strength() < case.sign.strength();
        (says_more && self.sources[index].role != Role::Null).then_some((index, strongest))
    }

    pub fn is_of_box(&self, callee: &Callee) -> bool {
        let owner = self.solution.text(callee.member.owner);
        let class = owner.strip_prefix("java/lang/");
        class.is_some_and(|class| BOXES.contains(&class))
    }

    fn asks_for_property(&self, callee: &Callee) -> bool {
        let text = |name| self.solution.program.text(name);
        let (name, descriptor) = callee.member.selector;
        text(descriptor) == "()Z" && text(name).starts_with("has") && !callee.targets.is_empty()
    }

    fn unboxes(&self, callee: &Callee) -> bool {
        let name = self.solution.text(callee.member.selector.0);
        self.is_of_box(callee) && name.ends_with("Value")
    }
}
