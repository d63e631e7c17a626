//! What each op but a call does to the state.

use super::facts::Facts;
use super::flow::Flow;
use super::member::CalleeId;
use super::ops::{Op, Use, spell};
use super::sources::{Role, Unchecked};
use super::state::{Flaw, Home, State, Value};

impl Flow<'_> {
    /// Says whether the next op follows.
    pub fn step(&mut self, at: usize, state: &mut State) -> Result<bool, Flaw> {
        let before = state.facts;
        match self.body.ops[at] {
            Op::Other { pop, push } => state.replace(pop.into(), push, Value::UNKNOWN)?,
            Op::Null => {
                let nulls = self.source_at(at).map_or(Facts::NONE, Facts::source);
                state.facts = state.facts.without(nulls);
                state.stack.push(Value {
                    nulls,
                    if_null: Facts::NONE,
                    ..Value::UNSET
                });
            }
            Op::Int(number @ 0) => state.stack.push(Value::UNSET.spelled(spell(number))),
            Op::Int(number) => state.stack.push(Value::SET.spelled(spell(number))),
            Op::Constant(spelling) => state.stack.push(Value::SET.spelled(spelling)),
            Op::New(class) => state.stack.push(Value {
                class: Some(class),
                ..Value::SET.spelled(spell(at))
            }),
            Op::Cast => self.may_throw(at, before, state)?,
            Op::InstanceOf => {
                let value = state.pop()?;
                self.note_tested(value.nulls, false);
                state.stack.push(Value {
                    if_set: value.when_set(),
                    ..Value::UNKNOWN
                });
            }
            Op::Load { slot, written } => {
                let value = state.locals[usize::from(slot)].spelled(spell((slot, written)));
                state.stack.push(Value {
                    home: Some(Home::Slot(slot)),
                    ..value
                });
            }
            Op::Store(slot) => {
                let value = state.pop()?;
                let replaced = state.locals[usize::from(slot)].nulls;
                state.store(slot, value);
                self.forget(replaced, state);
            }
            Op::Overwrite { slot, pop } => {
                state.replace(pop.into(), 0, Value::UNKNOWN)?;
                state.store(slot, Value::UNKNOWN);
            }
            Op::Dup { count, skip } => {
                let (count, place) = (usize::from(count), state.below((count + skip).into())?);
                state.stack.extend_from_within(state.stack.len() - count..);
                state.stack[place..].rotate_right(count);
            }
            Op::Swap => {
                let place = state.below(2)?;
                state.stack.swap(place, place + 1);
            }
            Op::Dereference { usage, pop, push } => {
                let operands = &state.stack[state.below(pop.into())?..];
                let spelling = operands
                    .iter()
                    .fold(0, |all, operand| spell((all, operand.spelling)));
                let object = operands[0];
                self.dereference(at, &object, usage, None, state);
                self.may_throw(at, before, state)?;
                state.replace(pop.into(), push, Value::UNKNOWN.spelled(spelling))?;
            }
            Op::Get {
                field,
                is_static,
                push,
            } => {
                let object = if is_static {
                    Value::UNKNOWN
                } else {
                    state.pop()?
                };
                self.dereference(at, &object, Use::Field, None, state);
                let class = self.class.field_classes[usize::from(field)];
                let kind = self.solution.text(self.class.member(field).selector.1);
                let if_unset = Facts::DOUBTFUL.only_if(kind.len() > 1);
                let value = Value {
                    class,
                    if_unset,
                    home: Some(Home::Field(field)),
                    ..Value::UNKNOWN.spelled(spell((object.spelling, field, 0)))
                };
                state.replace(0, push, value)?;
            }
            Op::Put {
                field,
                is_static,
                pop,
            } => {
                let value = state.pop()?;
                state.replace(usize::from(pop) - 1, 0, Value::UNKNOWN)?;
                if self.notes_handovers()
                    && let Some(holder) = self.holder_of(field)
                {
                    self.hand_over(&value, state, holder);
                }
                if !is_static {
                    let object = state.pop()?;
                    self.dereference(at, &object, Use::Field, None, state);
                    self.may_throw(at, before, state)?;
                }
            }
            Op::Call { member } => self.call(at, member, state)?,
            Op::Test {
                target,
                jumps_if_true,
            } => {
                let value = state.pop()?;
                self.test(&value, target, jumps_if_true, state)?;
            }
            Op::Same {
                target,
                jumps_if_same,
            } => {
                let pair = [state.pop()?, state.pop()?];
                self.compare(pair, target, jumps_if_same, state)?;
            }
            Op::Jump {
                pop, falls_through, ..
            } => {
                state.replace(pop.into(), 0, Value::UNKNOWN)?;
                let dead = self.dead_default(at);
                for &target in self.body.targets(&self.body.ops[at]) {
                    if Some(target) != dead {
                        self.go(target, state)?;
                    }
                }
                return Ok(falls_through);
            }
            Op::Subroutine(target) => {
                state.stack.push(Value::UNKNOWN);
                self.go(target, state)?;
                state.pop()?;
            }
            Op::Return { pop } => {
                let value = if pop == 1 {
                    state.pop()?
                } else {
                    Value::UNKNOWN
                };
                if self.is_noting {
                    self.returns.push((at, state.facts, value));
                }
                return Ok(false);
            }
            Op::Throw => {
                let thrown = state.pop()?;
                self.dereference(at, &thrown, Use::Throw, None, state);
                self.may_throw(at, before, state)?;
                return Ok(false);
            }
            Op::Stop => return Ok(false),
        }
        Ok(true)
    }

    /// The default of a switch that has a case for each constant of its enum.
    fn dead_default(&self, op: usize) -> Option<u16> {
        let switch = self
            .body
            .enum_switches
            .iter()
            .find(|switch| switch.op == op)?;
        let program = self.solution.program;
        let class = program
            .by_name
            .get(&self.class.member(switch.ordinal).owner)?;
        (program.classes[*class].enum_constants == switch.cases).then_some(switch.default)
    }

    /// A `null` that nothing holds any more becomes a fact, which a flag that is set beside it carries along.
    fn forget(&self, replaced: Facts, state: &mut State) {
        for source in replaced
            .sources()
            .filter(|&source| self.sources[source].role == Role::Null)
        {
            let own = Facts::source(source);
            if !state
                .locals
                .iter()
                .chain(&state.stack)
                .any(|value| value.nulls.meets(own))
            {
                state.facts |= own;
            }
        }
    }

    fn test(
        &mut self,
        value: &Value,
        target: u16,
        jumps_if_set: bool,
        state: &mut State,
    ) -> Result<(), Flaw> {
        if !self.guards_only_close() {
            self.note_tested(value.nulls, true);
        }
        self.suspect(value);
        let (facts, slot) = (state.facts, value.slot().map(usize::from));
        let local = slot.map(|slot| (slot, state.locals[slot]));
        state.assume(value, jumps_if_set);
        self.go(target, state)?;
        state.facts = facts;
        if let Some((slot, local)) = local {
            state.locals[slot] = local;
        }
        state.assume(value, !jumps_if_set);
        Ok(())
    }

    /// javac writes such a test for `try (...)`, and people for a `finally`, whatever they expect of the value.
    fn guards_only_close(&self) -> bool {
        match self.body.ops[self.at + 1..] {
            [Op::Load { .. }, Op::Call { member }, ..]
            | [
                Op::Load { .. },
                Op::Test { .. },
                Op::Load { .. },
                Op::Call { member },
                ..,
            ] => {
                let (name, _) = self.class.member(member).selector;
                self.solution.program.text(name) == "close"
            }
            _ => false,
        }
    }

    fn compare(
        &mut self,
        pair: [Value; 2],
        target: u16,
        jumps_if_same: bool,
        state: &mut State,
    ) -> Result<(), Flaw> {
        if let Some(null) = pair.iter().position(|value| value.if_set.is_impossible()) {
            return self.test(&pair[1 - null], target, !jumps_if_same, state);
        }
        // Being the same as some other object is taken for a check.
        let if_same = (pair[0].nulls | pair[1].nulls) & Facts::OF_SOURCES;
        let (jumping, staying) = if jumps_if_same {
            (if_same, Facts::NONE)
        } else {
            (Facts::NONE, if_same)
        };
        self.enter(target, state.facts | jumping, &state.locals, &state.stack)?;
        state.facts |= staying;
        Ok(())
    }

    pub fn dereference(
        &mut self,
        op: usize,
        value: &Value,
        usage: Use,
        passed_to: Option<CalleeId>,
        state: &mut State,
    ) {
        let nulls = state.nulls(value);
        if self.is_noting && !nulls.is_empty() {
            if self.is_caught(op, passed_to) {
                self.note_tested(nulls, true);
            } else {
                for source in nulls.sources() {
                    self.sources[source].unchecked.push(Unchecked {
                        op,
                        usage,
                        passed_to,
                    });
                }
            }
        }
        // Only where the value is that parameter on every path.
        if !value.if_set.is_impossible() {
            let parameters = (nulls & value.if_set).set_parameters();
            state.facts |= parameters.map(Facts::dereferenced).collect();
        }
        state.assume(value, true);
    }

    fn is_caught(&self, op: usize, passed_to: Option<CalleeId>) -> bool {
        let parses = passed_to.is_some_and(|callee| self.is_of_box(self.solution.callee(callee)));
        self.body
            .handlers_at(op)
            .any(|handler| handler.catches_null || parses && handler.catches_bad_number)
    }

    pub fn note_tested(&mut self, nulls: Facts, is_for_null: bool) {
        for source in nulls.only_if(self.is_noting).sources() {
            self.sources[source].is_tested = true;
            self.sources[source].is_expected |= is_for_null;
        }
    }

    pub fn suspect(&mut self, value: &Value) {
        self.suspects |= value.nulls.set_parameters().map(Facts::is_unset).collect();
    }

    pub fn source_at(&self, op: usize) -> Option<usize> {
        self.sources
            .binary_search_by_key(&op, |source| source.op)
            .ok()
    }
}
