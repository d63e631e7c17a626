//! The `Code` attribute.

use super::frames::{self, Frame};
use crate::reader::{Reader, Result, put_block, put_list, put_rows, put_u16s};
use crate::{Attribute, Instruction, Malformed, Pool};

/// The JVM's limit on the bytecode of one method.
pub const MAX_CODE_SIZE: usize = 65_535;

/// A row of the exception table. Positions are byte offsets.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Handler {
    pub start: u16,
    pub end: u16,
    pub target: u16,
    /// The pool index of the class caught, or 0 for all.
    pub catches: u16,
}

/// A method's body.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Code {
    pub max_stack: u16,
    pub max_locals: u16,
    pub bytes: Vec<u8>,
    pub handlers: Vec<Handler>,
    pub attributes: Vec<Attribute>,
}

impl Code {
    pub(crate) fn parse(attribute: &[u8]) -> Result<Self> {
        let mut reader = Reader::new(attribute);
        let (max_stack, max_locals, bytes) = (reader.u16()?, reader.u16()?, reader.block()?);
        if !(1..=MAX_CODE_SIZE).contains(&bytes.len()) {
            return Err(Malformed(format!(
                "a method has {} bytes of code",
                bytes.len()
            )));
        }
        let handlers = reader.list(|row| {
            Ok(Handler {
                start: row.u16()?,
                end: row.u16()?,
                target: row.u16()?,
                catches: row.u16()?,
            })
        })?;
        let attributes = reader.list(Attribute::parse)?;
        reader.finish()?;
        Ok(Self {
            max_stack,
            max_locals,
            bytes: bytes.to_vec(),
            handlers,
            attributes,
        })
    }

    pub(crate) fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut out = Vec::new();
        put_u16s(&mut out, &[self.max_stack, self.max_locals]);
        put_block(&mut out, &self.bytes)?;
        let row = |it: &Handler| [it.start, it.end, it.target, it.catches];
        put_rows(&mut out, self.handlers.iter().map(row))?;
        put_list(&mut out, &self.attributes, Attribute::write)?;
        Ok(out)
    }

    pub fn instructions(&self) -> Result<Vec<Instruction<'_>>> {
        Instruction::decode_all(&self.bytes)
    }

    pub(super) fn frames(&self, pool: &Pool) -> Result<Vec<Frame>> {
        let table = Attribute::among(&self.attributes, pool, frames::ATTRIBUTE);
        table.map_or(Ok(Vec::new()), |table| frames::parse(&table.bytes))
    }
}
