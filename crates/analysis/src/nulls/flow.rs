//! Follows every path through one method.

use std::collections::BTreeSet;

use jriffle_classlib::{Kind, access};

use super::calls::{Role, Source};
use super::class::{Class, Shape};
use super::facts::{Facts, SOURCES_PER_PASS};
use super::link::CalleeId;
use super::ops::{Body, Op, Use, spell};
use super::program::MethodId;
use super::solve::Solution;
use super::state::{BAD_STACK, Flaw, State, Value};
use super::summary::{Contract, NullCase, Subject};

/// Blocks times slots, which is 160 MB of states.
const MAX_VALUES: usize = 2_000_000;
const MAX_WORK: usize = 500_000_000;
const TOO_LARGE: Flaw = "it has too many branches and variables";

pub struct Unchecked {
    pub op: usize,
    pub usage: Use,
    pub passed_to: Option<CalleeId>,
}

#[derive(Default)]
pub struct Outcome {
    pub contract: Contract,
    pub cases: Vec<NullCase>,
    pub sources: Vec<Source>,
}

pub struct Flow<'a> {
    pub solution: &'a Solution<'a>,
    pub id: MethodId,
    pub class: &'a Class,
    pub body: &'a Body,
    shape: &'a Shape,
    /// By op.
    pub sources: &'a mut [Source],
    /// Sorted ops at which paths meet.
    blocks: &'a [u16],
    entries: Vec<Option<State>>,
    pending: BTreeSet<usize>,
    /// Once the states are final, one more pass takes the notes.
    pub is_noting: bool,
    /// The parameters, as `is_unset`, on whose being null something turns.
    pub suspects: Facts,
    returns: Vec<(usize, Facts, Value)>,
    work: usize,
}

/// With `follow_nulls` off, only the contract is worked out.
pub fn analyse(solution: &Solution, id: MethodId, follow_nulls: bool) -> Result<Outcome, Flaw> {
    let method = solution.program.method(id);
    let Some(body) = &method.body else {
        return Ok(Outcome::default());
    };
    let shape = solution
        .links
        .shapes
        .get(&method.selector.1)
        .ok_or(BAD_STACK)?;
    let jumps = body.ops.iter().flat_map(|op| body.targets(op)).copied();
    let mut blocks = Vec::from_iter(
        jumps
            .chain(body.handlers.iter().map(|row| row.target))
            .chain([0]),
    );
    blocks.sort_unstable();
    blocks.dedup();

    let mut sources = if follow_nulls {
        Source::all_in(solution, id, body)
    } else {
        Vec::new()
    };
    let mut outcome = Outcome::default();
    let mut work = 0;
    for first in (0..sources.len().max(1)).step_by(SOURCES_PER_PASS) {
        let end = sources.len().min(first + SOURCES_PER_PASS);
        let mut flow = Flow {
            solution,
            id,
            class: solution.program.class_of(id),
            body,
            shape,
            sources: &mut sources[first..end],
            blocks: &blocks,
            entries: vec![None; blocks.len()],
            pending: BTreeSet::new(),
            is_noting: false,
            suspects: Facts::NONE,
            returns: Vec::new(),
            work,
        };
        flow.run(!method.has(access::STATIC))?;
        work = flow.work;
        outcome.contract = flow.contract();
        if follow_nulls && shape.result == Some(Kind::Reference) {
            outcome.cases.extend(flow.cases());
        }
    }
    outcome.sources = sources;
    Ok(outcome)
}

impl Flow<'_> {
    fn run(&mut self, has_receiver: bool) -> Result<(), Flaw> {
        let mut locals = vec![Value::UNKNOWN; self.body.locals];
        for (index, &(slot, kind)) in self.shape.parameters.iter().enumerate() {
            let (set, unset) = (Facts::is_set(index), Facts::is_unset(index));
            let value = match kind {
                Kind::Reference if !set.is_empty() => {
                    let is_null = unset | Facts::SOME_PARAMETER_IS_NULL;
                    Value {
                        nulls: set,
                        if_null: is_null,
                        if_set: set,
                        if_unset: is_null,
                        ..Value::UNKNOWN
                    }
                }
                _ => Value {
                    if_set: set,
                    if_unset: unset,
                    ..Value::UNKNOWN
                },
            };
            if let Some(local) = locals.get_mut(slot + usize::from(has_receiver)) {
                *local = value;
            }
        }
        self.entries[0] = Some(State::settled(Facts::NONE, &locals, &[]));
        // Straight code needs no fixed point.
        if self.blocks.len() > 1
            || self
                .body
                .ops
                .iter()
                .any(|op| !self.body.targets(op).is_empty())
        {
            self.pending.insert(0);
        }
        while let Some(block) = self.pending.pop_first() {
            self.walk(block)?;
        }
        self.is_noting = true;
        (0..self.blocks.len()).try_for_each(|block| self.walk(block))
    }

    fn walk(&mut self, block: usize) -> Result<(), Flaw> {
        let Some(mut state) = self.entries[block].clone() else {
            return Ok(());
        };
        let next = self.blocks.get(block + 1).copied();
        for at in self.blocks[block].into()..next.map_or(self.body.ops.len(), usize::from) {
            self.work += 1 + self.body.handlers.len() / 8;
            if !self.step(at, &mut state)? || state.facts.is_impossible() {
                return Ok(());
            }
        }
        self.go(next.ok_or("its code runs past its end")?, &state)
    }

    fn go(&mut self, target: u16, state: &State) -> Result<(), Flaw> {
        self.enter(target, state.facts, &state.locals, &state.stack)
    }

    fn enter(
        &mut self,
        target: u16,
        facts: Facts,
        locals: &[Value],
        stack: &[Value],
    ) -> Result<(), Flaw> {
        if self.is_noting || facts.is_impossible() {
            return Ok(());
        }
        let slots = locals.len() + stack.len();
        self.work += 1 + slots;
        if self.work > MAX_WORK || slots * self.blocks.len() > MAX_VALUES {
            return Err(TOO_LARGE);
        }
        let block = self.blocks.partition_point(|&start| start < target);
        let changed = match &mut self.entries[block] {
            Some(known) => known.join(facts, locals, stack)?,
            unreached => {
                *unreached = Some(State::settled(facts, locals, stack));
                true
            }
        };
        if changed {
            self.pending.insert(block);
        }
        Ok(())
    }

    /// `before` are the facts before the op's own dereferences.
    pub fn may_throw(&mut self, at: usize, before: Facts, state: &State) -> Result<(), Flaw> {
        // A null that this op meets is reported here, not again in a `finally`. Parameters keep their doubt.
        let facts = before | (state.facts & Facts::OF_SOURCES) | Facts::IN_HANDLER;
        let facts = if state.facts.is_impossible() {
            before | Facts::IN_HANDLER
        } else {
            facts
        };
        for handler in self.body.handlers_at(at) {
            self.enter(handler.target, facts, &state.locals, &[Value::SET])?;
        }
        Ok(())
    }

    /// Says whether the next op follows.
    fn step(&mut self, at: usize, state: &mut State) -> Result<bool, Flaw> {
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
            Op::Int(number) => state.stack.push(
                if number == 0 {
                    Value::UNSET
                } else {
                    Value::SET
                }
                .spelled(spell(number)),
            ),
            Op::Constant(spelling) => state.stack.push(Value::SET.spelled(spelling)),
            Op::New(class) => state.stack.push(Value {
                class: Some(class),
                ..Value::SET.spelled(spell(at))
            }),
            Op::Cast => self.may_throw(at, before, state)?,
            Op::InstanceOf => {
                let value = state.pop()?;
                self.note_tested(value.nulls);
                state.stack.push(Value {
                    if_set: value.when_set(),
                    ..Value::UNKNOWN
                });
            }
            Op::Load { slot, written } => {
                let value = state.locals[usize::from(slot)].spelled(spell((slot, written)));
                state.stack.push(Value {
                    slot: Some(slot),
                    ..value
                });
            }
            Op::Store(slot) => {
                let value = state.pop()?;
                state.store(slot, value);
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
                state.replace(
                    0,
                    push,
                    Value {
                        class,
                        ..Value::UNKNOWN.spelled(spell((object.spelling, field, 0)))
                    },
                )?;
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
                for &target in self.body.targets(&self.body.ops[at]) {
                    self.go(target, state)?;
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

    fn test(
        &mut self,
        value: &Value,
        target: u16,
        jumps_if_set: bool,
        state: &mut State,
    ) -> Result<(), Flaw> {
        self.note_tested(value.nulls);
        self.suspect(value);
        let (facts, local) = (
            state.facts,
            value
                .slot
                .map(|slot| (usize::from(slot), state.locals[usize::from(slot)])),
        );
        state.assume(value, jumps_if_set);
        self.go(target, state)?;
        state.facts = facts;
        if let Some((slot, local)) = local {
            state.locals[slot] = local;
        }
        state.assume(value, !jumps_if_set);
        Ok(())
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
            if self
                .body
                .handlers_at(op)
                .any(|handler| handler.catches_null)
            {
                self.note_tested(nulls);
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
            for parameter in (nulls & value.if_set).set_parameters() {
                state.facts |= Facts::dereferenced(parameter);
            }
        }
        state.assume(value, true);
    }

    pub fn note_tested(&mut self, nulls: Facts) {
        if self.is_noting {
            nulls
                .sources()
                .for_each(|source| self.sources[source].is_tested = true);
        }
    }

    pub fn suspect(&mut self, value: &Value) {
        value
            .nulls
            .set_parameters()
            .for_each(|parameter| self.suspects |= Facts::is_unset(parameter));
    }

    pub fn source_at(&self, op: usize) -> Option<usize> {
        self.sources
            .binary_search_by_key(&op, |source| source.op)
            .ok()
    }

    fn contract(&self) -> Contract {
        self.returns
            .iter()
            .fold(Contract::NEVER_RETURNS, |all, (_, facts, value)| {
                all.or(Contract {
                    on_return: facts.exported(),
                    if_true: (*facts | value.if_set).exported(),
                    if_false: (*facts | value.if_unset).exported(),
                })
            })
    }

    fn cases(&mut self) -> Vec<NullCase> {
        let own = Subject::Method(self.id);
        let is_glue = self.solution.is_glue(self.id);
        let mut cases = Vec::new();
        for (at, facts, value) in std::mem::take(&mut self.returns) {
            let (nulls, when) = (value.nulls.without(facts), value.if_null | facts);
            if nulls.is_empty() || when.is_impossible() {
                continue;
            }
            self.suspect(&value);
            let from_source = nulls
                .sources()
                .find_map(|index| match &self.sources[index] {
                    Source {
                        role: Role::Null,
                        op,
                        ..
                    } => Some(NullCase::always(own, self.body.line(*op))),
                    source => source.case,
                });
            let case = from_source.unwrap_or(NullCase {
                is_argument: true,
                ..NullCase::always(own, self.body.line(at))
            });
            let mut needs = Facts::NONE;
            when.set_parameters()
                .for_each(|parameter| needs |= Facts::is_set(parameter));
            when.unset_parameters()
                .for_each(|parameter| needs |= Facts::is_unset(parameter));
            let is_vague = when.meets(Facts::SOME_PARAMETER_IS_NULL) && !needs.meets(self.suspects);
            cases.push(NullCase {
                needs,
                needs_one_of: if is_vague { self.suspects } else { Facts::NONE },
                from_handler: case.from_handler || when.meets(Facts::IN_HANDLER),
                returned_by: if is_glue { case.returned_by } else { own },
                ..case
            });
        }
        cases
    }
}
