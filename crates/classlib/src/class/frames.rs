//! The `StackMapTable` attribute, with absolute offsets in place of its deltas.

use crate::Malformed;
use crate::reader::{Reader, Result, narrow, put_list, put_u16};

pub(super) const ATTRIBUTE: &str = "StackMapTable";

/// What the verifier knows about one value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Value {
    Top,
    Int,
    Float,
    Double,
    Long,
    Null,
    UninitializedThis,
    /// An instance of the class at this pool index.
    Object(u16),
    /// The result of the `new` at this offset.
    Uninitialized(u16),
}

/// A frame's locals and stack, relative to the frame before it.
#[derive(Debug, Clone)]
pub(super) enum Shape {
    Same,
    OneOnStack(Value),
    Chop(u8),
    Append(Vec<Value>),
    Full {
        locals: Vec<Value>,
        stack: Vec<Value>,
    },
}

#[derive(Debug, Clone)]
pub(super) struct Frame {
    pub offset: usize,
    pub shape: Shape,
}

impl Frame {
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        let (first, second): (&mut [Value], &mut [Value]) = match &mut self.shape {
            Shape::Same | Shape::Chop(_) => (&mut [], &mut []),
            Shape::OneOnStack(value) => (std::slice::from_mut(value), &mut []),
            Shape::Append(locals) => (locals, &mut []),
            Shape::Full { locals, stack } => (locals, stack),
        };
        first.iter_mut().chain(second)
    }
}

impl Value {
    fn parse(reader: &mut Reader) -> Result<Self> {
        Ok(match reader.u8()? {
            0 => Self::Top,
            1 => Self::Int,
            2 => Self::Float,
            3 => Self::Double,
            4 => Self::Long,
            5 => Self::Null,
            6 => Self::UninitializedThis,
            7 => Self::Object(reader.u16()?),
            8 => Self::Uninitialized(reader.u16()?),
            tag => return Err(Malformed(format!("verification type {tag} is unknown"))),
        })
    }

    fn write(out: &mut Vec<u8>, value: &Self) -> Result<()> {
        let (tag, operand) = match *value {
            Self::Top => (0, None),
            Self::Int => (1, None),
            Self::Float => (2, None),
            Self::Double => (3, None),
            Self::Long => (4, None),
            Self::Null => (5, None),
            Self::UninitializedThis => (6, None),
            Self::Object(class) => (7, Some(class)),
            Self::Uninitialized(offset) => (8, Some(offset)),
        };
        out.push(tag);
        out.extend(operand.into_iter().flat_map(u16::to_be_bytes));
        Ok(())
    }
}

pub(super) fn parse(attribute: &[u8]) -> Result<Vec<Frame>> {
    let mut reader = Reader::new(attribute);
    let mut earliest = 0;
    let frames = reader.list(|reader| {
        let tag = reader.u8()?;
        let delta = match tag {
            0..=127 => u16::from(tag % 64),
            128..=246 => return Err(Malformed(format!("stack frame type {tag} is unknown"))),
            247.. => reader.u16()?,
        };
        let shape = match tag {
            0..=63 | 251 => Shape::Same,
            64..=247 => Shape::OneOnStack(Value::parse(reader)?),
            248..=250 => Shape::Chop(251 - tag),
            252..=254 => Shape::Append(
                (251..tag)
                    .map(|_| Value::parse(reader))
                    .collect::<Result<_>>()?,
            ),
            255 => Shape::Full {
                locals: reader.list(Value::parse)?,
                stack: reader.list(Value::parse)?,
            },
        };
        let offset = usize::from(narrow(earliest + usize::from(delta))?);
        earliest = offset + 1;
        Ok(Frame { offset, shape })
    })?;
    reader.finish()?;
    Ok(frames)
}

/// Encodes each frame in the shortest form that its delta allows.
pub(super) fn write(frames: &[Frame]) -> Result<Vec<u8>> {
    let mut out = Vec::new();
    let mut earliest = 0;
    put_list(&mut out, frames, |out, frame| {
        let delta = frame
            .offset
            .checked_sub(earliest)
            .ok_or_else(|| Malformed::new("stack frames are out of order"))?;
        earliest = frame.offset + 1;
        let tag = match &frame.shape {
            Shape::Same if delta < 64 => delta as u8,
            Shape::OneOnStack(_) if delta < 64 => 64 + delta as u8,
            Shape::OneOnStack(_) => 247,
            Shape::Chop(count) => 251 - count,
            Shape::Same => 251,
            Shape::Append(locals) => 251 + locals.len() as u8,
            Shape::Full { .. } => 255,
        };
        out.push(tag);
        if tag >= 247 {
            put_u16(out, narrow(delta)?);
        }
        match &frame.shape {
            Shape::Same | Shape::Chop(_) => Ok(()),
            Shape::OneOnStack(value) => Value::write(out, value),
            Shape::Append(locals) => locals.iter().try_for_each(|value| Value::write(out, value)),
            Shape::Full { locals, stack } => {
                put_list(out, locals, Value::write)?;
                put_list(out, stack, Value::write)
            }
        }
    })?;
    Ok(out)
}
