//! What inserted code may assume about local variables in the middle of a method.

use super::frames::{Shape, Value};
use crate::reader::Result;
use crate::{Code, Kind, Pool, Type, opcode};

/// A local as the frames describe it: still the method's parameter of this index, or redeclared.
#[derive(Clone, Copy)]
enum Local {
    Parameter(usize),
    Declared(Value),
}

impl Code {
    /// Whether the verifier lets code at `offset` load `parameters[index]` with its declared type.
    ///
    /// `parameters` starts with the receiver, if there is one. javac keeps every parameter alive to
    /// the end, but an optimizer may drop one from the frames or reuse its slot.
    pub fn can_load(
        &self,
        pool: &Pool,
        parameters: &[Type],
        index: usize,
        offset: usize,
    ) -> Result<bool> {
        let wanted = &parameters[index];
        let slot: usize = parameters[..index]
            .iter()
            .map(|earlier| usize::from(earlier.kind().slots()))
            .sum();

        let mut locals: Vec<_> = (0..parameters.len()).map(Local::Parameter).collect();
        let mut block = 0;
        for frame in self
            .frames(pool)?
            .into_iter()
            .take_while(|frame| frame.offset <= offset)
        {
            block = frame.offset;
            match frame.shape {
                Shape::Same | Shape::OneOnStack(_) => {}
                Shape::Chop(count) => locals.truncate(locals.len().saturating_sub(count.into())),
                Shape::Append(more) => locals.extend(more.into_iter().map(Local::Declared)),
                Shape::Full { locals: all, .. } => {
                    locals = all.into_iter().map(Local::Declared).collect()
                }
            }
        }

        let mut position = 0;
        let local = locals.into_iter().find(|local| {
            let here = position;
            position += match *local {
                Local::Parameter(index) => usize::from(parameters[index].kind().slots()),
                Local::Declared(Value::Long | Value::Double) => 2,
                Local::Declared(_) => 1,
            };
            here == slot
        });
        let declared = match local {
            Some(Local::Parameter(_)) => true,
            Some(Local::Declared(value)) => holds(pool, value, wanted),
            None => false,
        };

        let end = slot + usize::from(wanted.kind().slots());
        let overwritten = self
            .instructions()?
            .iter()
            .filter(|instruction| (block..offset).contains(&instruction.offset))
            .filter_map(|instruction| instruction.store())
            .any(|(at, kind)| {
                at < end
                    && slot < at + usize::from(kind.slots())
                    && (at, kind) != (slot, wanted.kind())
            });
        Ok(declared && !overwritten)
    }

    /// In a constructor, the index of the `super(...)` or `this(...)` call among the instructions.
    /// The receiver is unusable up to there. `Object`'s constructor has no such call.
    pub fn constructor_call(&self, pool: &Pool) -> Result<Option<usize>> {
        let mut unconstructed = 0_usize;
        for (index, instruction) in self.instructions()?.iter().enumerate() {
            if instruction.opcode() == opcode::NEW {
                unconstructed += 1;
            } else if let Some(callee) = instruction.callee()
                && pool.member(callee)?.name == "<init>"
            {
                match unconstructed.checked_sub(1) {
                    Some(fewer) => unconstructed = fewer,
                    None => return Ok(Some(index)),
                }
            }
        }
        Ok(None)
    }
}

fn holds(pool: &Pool, value: Value, wanted: &Type) -> bool {
    match (value, wanted.kind()) {
        (Value::Object(class), Kind::Reference) => pool.class(class) == Ok(wanted.constant_name()),
        // Whether the receiver has been constructed by then is for `constructor_call` to say.
        (Value::Null | Value::UninitializedThis, Kind::Reference)
        | (Value::Int, Kind::Int)
        | (Value::Long, Kind::Long)
        | (Value::Float, Kind::Float)
        | (Value::Double, Kind::Double) => true,
        _ => false,
    }
}
