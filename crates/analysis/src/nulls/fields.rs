//! Fields that may hold null, and the plain getters that return them.

use itertools::Itertools;
use jriffle_classlib::access;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::facts::Facts;
use super::flow::{Flow, analyse};
use super::holder::{FieldId, Holder};
use super::member::{Access, Member};
use super::ops::{Body, Name, Op};
use super::program::MethodId;
use super::sign::{FieldCause, NullField, Sign};
use super::solution::{Phase, Solution};
use super::sources::Role;
use super::state::{State, Value};
use super::summary::{NullCase, Subject};

/// How many calls below a constructor may set a field for it.
const MAX_SETTER_DEPTH: usize = 3;

impl Flow<'_> {
    pub fn notes_handovers(&self) -> bool {
        self.is_noting && self.solution.phase == Phase::Stores
    }

    pub fn hand_over(&mut self, value: &Value, state: &State, to: Holder) {
        let nulls = state.nulls(value);
        let is_sure = |index: usize| {
            let source = &self.sources[index];
            source.role == Role::Null
                || !source.needs_null_parameter && source.case.is_some_and(|it| !it.is_doubtful)
        };
        // `String name = null;` only says what leaving it out would.
        let is_initializer = self.solution.is_constructor(self.id)
            && value.if_set.is_impossible()
            && matches!(to, Holder::Field(_));
        let null = (nulls.sources().any(is_sure) && !is_initializer).then_some(Holder::Null);
        let parameters = (nulls & Facts::OF_PARAMETERS).set_parameters();
        let from = parameters
            .map(|index| Holder::Parameter(self.id, index))
            .chain(null)
            .chain(value.field().and_then(|field| self.holder_of(field)));
        let handovers = Vec::from_iter(from.map(|from| (from, to)));
        self.handovers.extend(handovers);
    }

    pub fn holder_of(&self, field: u16) -> Option<Holder> {
        let member = self.class.member(field);
        self.solution.field_id(member).map(Holder::Field)
    }
}

impl Solution<'_> {
    /// Each plain getter of a field that may hold null.
    pub fn getter_cases(&self) -> Vec<(MethodId, NullCase)> {
        let program = self.program;
        let methods = || program.method_ids().into_par_iter();
        let tested: FxHashSet<_> = methods()
            .flat_map_iter(|id| self.fields_tested_in(id))
            .collect();
        let stored = self.holders_of_null();
        let case = |id: MethodId| {
            let body = program.body(id)?;
            let field = self.field_id(self.program.member(id, returned_field(body)?))?;
            let declared = &program.classes[field.0].fields[field.1];
            let cause = if declared.is_annotated {
                FieldCause::Annotated
            } else if stored.contains(&Holder::Field(field)) {
                FieldCause::Stored
            } else if self.is_left_unset(field) {
                FieldCause::Unset
            } else {
                return None;
            };
            let sign = Sign::Field(NullField {
                name: declared.name,
                cause,
                is_tested: tested.contains(&field),
            });
            let line = body.line(body.ops.len() - 1);
            Some((id, NullCase::always(Subject::Method(id), line, sign)))
        };
        // An accessor is the compiler's way to read a field, and a read is no call to report.
        let getters = methods().filter(|&id| !self.is_glue(id));
        getters.filter_map(case).collect()
    }

    /// Whether the method that gives this null does nothing but read a field.
    pub fn is_getter(&self, case: &NullCase) -> bool {
        matches!(case.sign, Sign::Field(_)) && case.returned_by == case.source
    }

    fn field_id(&self, member: &Member) -> Option<FieldId> {
        let declared_in = |class: &Name| {
            let class = *self.program.by_name.get(class)?;
            let mut fields = self.program.classes[class].fields.iter();
            Some((class, fields.position(|it| it.name == member.selector.0)?))
        };
        let mut ancestors = self.hierarchy.ancestors(&member.owner).iter();
        ancestors.find_map(declared_in)
    }

    fn is_constructor(&self, id: MethodId) -> bool {
        self.program.name_of(id).starts_with('<')
    }

    /// The fields and parameters that some code hands a null to.
    fn holders_of_null(&self) -> FxHashSet<Holder> {
        let may_hand_over = |&id: &MethodId| {
            let is_involved = |op: &Op| matches!(op, Op::Null | Op::Put { .. });
            let mut ops = self.program.method(id).body.iter().flat_map(|it| &it.ops);
            self.is_constructor(id) || ops.any(is_involved)
        };
        let methods = self.program.method_ids().into_par_iter();
        let handovers: Vec<_> = methods
            .filter(may_hand_over)
            .flat_map_iter(|id| analyse(self, id, true).unwrap_or_default().handovers)
            .collect();
        let mut onward = handovers.into_iter().into_group_map();
        let (mut reached, mut pending) = (FxHashSet::default(), vec![Holder::Null]);
        while let Some(holder) = pending.pop() {
            let next = onward.remove(&holder).into_iter().flatten();
            pending.extend(next.filter(|next| reached.insert(*next)));
        }
        reached
    }

    fn is_left_unset(&self, field: FieldId) -> bool {
        let class = &self.program.classes[field.0];
        let name = match class.fields[field.1].is_static {
            true => "<clinit>",
            false => "<init>",
        };
        let constructors = class
            .methods
            .iter()
            .filter(|method| self.program.text(method.selector.0) == name)
            .filter_map(|method| self.hierarchy.resolve(class.name, method.selector));
        let mut constructors = constructors.peekable();
        constructors.peek().is_none() || constructors.any(|id| self.can_skip(id, field))
    }

    /// Whether some path through a constructor never sets the field.
    fn can_skip(&self, id: MethodId, field: FieldId) -> bool {
        let Some(body) = &self.program.method(id).body else {
            return false;
        };
        let (mut seen, mut pending) = (vec![false; body.ops.len()], vec![0]);
        while let Some(at) = pending.pop() {
            let Some(op) = body.ops.get(at) else { continue };
            if std::mem::replace(&mut seen[at], true)
                || self.sets(id, body, at, field, MAX_SETTER_DEPTH)
            {
                continue;
            }
            pending.extend(body.targets(op).iter().map(|&target| usize::from(target)));
            match op {
                Op::Return { .. } => return true,
                Op::Throw
                | Op::Stop
                | Op::Jump {
                    falls_through: false,
                    ..
                } => {}
                _ => pending.push(at + 1),
            }
        }
        false
    }

    /// Whether that op sets the field, or calls a method of its class that may.
    fn sets(&self, id: MethodId, body: &Body, at: usize, field: FieldId, depth: usize) -> bool {
        match body.ops[at] {
            Op::Put { field: put, .. } => {
                let member = self.program.member(id, put);
                member.selector.0 == self.program.classes[field.0].fields[field.1].name
                    && self.field_id(member) == Some(field)
                    && !matches!(body.ops[..at], [.., Op::Null])
            }
            Op::Call { member } if depth > 0 => {
                let Member {
                    owner,
                    selector,
                    access,
                } = *self.program.member(id, member);
                let is_own = owner == self.program.classes[field.0].name;
                let callee = is_own.then(|| self.hierarchy.resolve(owner, selector));
                callee.flatten().is_some_and(|callee| {
                    // `this(...)` is judged as a constructor of its own.
                    let delegates = access == Access::Special
                        && self.is_constructor(callee)
                        && self.program.name_of(id) == "<init>";
                    delegates
                        || self.program.method(callee).body.iter().any(|body| {
                            (0..body.ops.len())
                                .any(|at| self.sets(callee, body, at, field, depth - 1))
                        })
                })
            }
            _ => false,
        }
    }

    /// Tests that only lead to a `throw`, or that make or close the field's object, show no null for others to meet.
    fn fields_tested_in(&self, id: MethodId) -> Vec<FieldId> {
        let method = self.program.method(id);
        let Some(body) = &method.body else {
            return Vec::new();
        };
        if self.checks_by_rote(id) || method.has(access::SYNTHETIC) {
            return Vec::new();
        }
        let tested = (0..body.ops.len()).filter_map(|at| match body.ops[at..] {
            [Op::Get { .. }, Op::Test { .. }, Op::New(_), ..] => None,
            [Op::Get { field, .. }, Op::Test { .. }, ..]
            | [Op::Get { field, .. }, Op::Null, Op::Same { .. }, ..]
            | [
                Op::Null,
                Op::Load { .. },
                Op::Get { field, .. },
                Op::Same { .. },
                ..,
            ] => Some(field),
            _ => None,
        });
        let is_written = |tested: &u16| {
            let puts = |op: &Op| matches!(op, Op::Put { field, .. } if field == tested);
            body.ops.iter().any(puts)
        };
        tested
            .filter_map(|field| Some((field, self.field_id(self.program.member(id, field))?)))
            .filter(|(field, _)| !is_written(field))
            .map(|(_, id)| id)
            .collect()
    }
}

fn returned_field(body: &Body) -> Option<u16> {
    let ops = match &body.ops[..] {
        [Op::Load { slot: 0, .. }, rest @ ..] | rest => rest,
    };
    match ops {
        [Op::Get { field, .. }, Op::Return { .. }]
        | [Op::Get { field, .. }, Op::Cast, Op::Return { .. }] => Some(*field),
        _ => None,
    }
}
