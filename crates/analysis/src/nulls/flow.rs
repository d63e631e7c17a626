//! Follows every path through one method.

use std::collections::BTreeSet;

use itertools::Itertools;
use jriffle_classlib::{Kind, access};

use super::class::Class;
use super::facts::{Facts, SOURCES_PER_PASS};
use super::holder::Handover;
use super::member::Shape;
use super::ops::Body;
use super::program::MethodId;
use super::solution::Solution;
use super::sources::Source;
use super::state::{Flaw, State, Value};
use super::summary::{Contract, NullCase};

/// Blocks times slots, which is 160 MB of states.
const MAX_VALUES: usize = 2_000_000;
const MAX_WORK: usize = 500_000_000;
/// Each pass sees so many sources of the one before, since they may hold the check for its own.
const SHARED_SOURCES: usize = 25;
const TOO_LARGE: Flaw = "it has too many branches and variables";

#[derive(Default)]
pub struct Outcome {
    pub contract: Contract,
    pub cases: Vec<NullCase>,
    pub sources: Vec<Source>,
    pub handovers: Vec<Handover>,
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
    loops: &'a [(u16, u16)],
    /// Two to a block. A loop's first round has a state of its own, to show what needs a loop to be skipped.
    entries: Vec<Option<State>>,
    pub at: usize,
    /// In a first round, until its first branch: the loop's last op.
    entered_loop: Option<u16>,
    pending: BTreeSet<usize>,
    /// Once the states are final, one more pass takes the notes.
    pub is_noting: bool,
    /// The parameters, as `is_unset`, on whose being null something turns.
    pub suspects: Facts,
    pub returns: Vec<(usize, Facts, Value)>,
    pub handovers: Vec<Handover>,
    work: usize,
}

/// With `follow_nulls` off, only the contract is worked out.
pub fn analyse(solution: &Solution, id: MethodId, follow_nulls: bool) -> Result<Outcome, Flaw> {
    let method = solution.program.method(id);
    let Some(body) = &method.body else {
        return Ok(Outcome::default());
    };
    let shape = solution.links.shape(method.selector)?;
    let jumps = body.ops.iter().flat_map(|op| body.targets(op)).copied();
    let handlers = body.handlers.iter().map(|row| row.target);
    let blocks = Vec::from_iter(jumps.chain(handlers).chain([0]).sorted_unstable().dedup());

    let loops = body.loops();

    let mut sources = if follow_nulls {
        Source::all_in(solution, id, body)
    } else {
        Vec::new()
    };
    let mut outcome = Outcome::default();
    let mut work = 0;
    let starts = 0..sources.len().saturating_sub(SHARED_SOURCES).max(1);
    for first in starts.step_by(SOURCES_PER_PASS - SHARED_SOURCES) {
        let end = sources.len().min(first + SOURCES_PER_PASS);
        let shared = if first == 0 { 0 } else { SHARED_SOURCES };
        let done = sources[first..first + shared].to_vec();
        let mut flow = Flow {
            solution,
            id,
            class: solution.program.class_of(id),
            body,
            shape,
            sources: &mut sources[first..end],
            blocks: &blocks,
            loops: &loops,
            entries: vec![None; 2 * blocks.len()],
            at: 0,
            entered_loop: None,
            pending: BTreeSet::new(),
            is_noting: false,
            suspects: Facts::NONE,
            returns: Vec::new(),
            handovers: Vec::new(),
            work,
        };
        flow.run(!method.has(access::STATIC))?;
        work = flow.work;
        outcome.handovers.append(&mut flow.handovers);
        outcome.contract = flow.contract();
        if follow_nulls && shape.result == Some(Kind::Reference) {
            outcome.cases.extend(flow.cases());
        }
        sources[first..first + shared].clone_from_slice(&done);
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
        if self.blocks.len() > 1 || !self.loops.is_empty() {
            self.pending.insert(0);
        }
        while let Some(entry) = self.pending.pop_first() {
            self.walk(entry)?;
        }
        self.is_noting = true;
        (0..self.entries.len()).try_for_each(|entry| self.walk(entry))
    }

    fn walk(&mut self, entry: usize) -> Result<(), Flaw> {
        let Some(mut state) = self.entries[entry].clone() else {
            return Ok(());
        };
        let block = entry / 2;
        let heads = self
            .loops
            .binary_search_by_key(&self.blocks[block], |&(first, _)| first);
        self.entered_loop = heads
            .ok()
            .filter(|_| entry.is_multiple_of(2))
            .map(|index| self.loops[index].1);
        let next = self.blocks.get(block + 1).copied();
        for at in self.blocks[block].into()..next.map_or(self.body.ops.len(), usize::from) {
            self.at = at;
            self.work += 1 + self.body.handlers.len() / 8;
            if !self.step(at, &mut state)? || state.facts.is_impossible() {
                return Ok(());
            }
        }
        self.go(next.ok_or("its code runs past its end")?, &state)
    }

    pub fn go(&mut self, target: u16, state: &State) -> Result<(), Flaw> {
        let skips_loop = self.entered_loop.take().is_some_and(|last| target > last);
        let facts = state.facts | Facts::DOUBTFUL.only_if(skips_loop);
        self.enter(target, facts, &state.locals, &state.stack)
    }

    pub fn enter(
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
        if self.work > MAX_WORK || slots * (self.blocks.len() + self.loops.len()) > MAX_VALUES {
            return Err(TOO_LARGE);
        }
        let block = self.blocks.partition_point(|&start| start < target);
        let entry = 2 * block + usize::from(usize::from(target) <= self.at);
        let changed = match &mut self.entries[entry] {
            Some(known) => known.join(facts, locals, stack)?,
            unreached => {
                *unreached = Some(State::settled(facts, locals, stack));
                true
            }
        };
        if changed {
            self.pending.insert(entry);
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
}
