//! Splits bytecode into instructions, decoding no more than their extent.

use crate::reader::{Reader, Result};
use crate::{Kind, Malformed};

/// The opcodes that editing needs by name.
pub mod opcode {
    pub const NOP: u8 = 0;
    pub const LDC: u8 = 18;
    pub const LDC_W: u8 = 19;
    pub const ILOAD: u8 = 21;
    pub const ISTORE: u8 = 54;
    pub const ASTORE: u8 = 58;
    pub const ISTORE_0: u8 = 59;
    pub const ASTORE_3: u8 = 78;
    pub const POP: u8 = 87;
    pub const ALOAD_0: u8 = 42;
    pub const DUP: u8 = 89;
    pub const IINC: u8 = 132;
    pub const IFEQ: u8 = 153;
    pub const JSR: u8 = 168;
    pub const TABLESWITCH: u8 = 170;
    pub const LOOKUPSWITCH: u8 = 171;
    pub const IRETURN: u8 = 172;
    pub const RETURN: u8 = 177;
    pub const GETSTATIC: u8 = 178;
    pub const PUTSTATIC: u8 = 179;
    pub const GETFIELD: u8 = 180;
    pub const PUTFIELD: u8 = 181;
    pub const INVOKEVIRTUAL: u8 = 182;
    pub const INVOKESTATIC: u8 = 184;
    pub const INVOKEINTERFACE: u8 = 185;
    pub const INVOKEDYNAMIC: u8 = 186;
    pub const NEW: u8 = 187;
    pub const ANEWARRAY: u8 = 189;
    pub const ATHROW: u8 = 191;
    pub const CHECKCAST: u8 = 192;
    pub const INSTANCEOF: u8 = 193;
    pub const WIDE: u8 = 196;
    pub const MULTIANEWARRAY: u8 = 197;
    pub const IFNULL: u8 = 198;
    pub const IFNONNULL: u8 = 199;
    pub const GOTO_W: u8 = 200;
    pub const JSR_W: u8 = 201;
}

use opcode::*;

/// One whole instruction of a method.
#[derive(Debug, Clone, Copy)]
pub struct Instruction<'a> {
    /// Its distance in bytes from the start of the code.
    pub offset: usize,
    bytes: &'a [u8],
}

impl<'a> Instruction<'a> {
    pub(crate) fn decode_all(code: &'a [u8]) -> Result<Vec<Self>> {
        let mut reader = Reader::new(code);
        let mut all = Vec::new();
        while !reader.rest().is_empty() {
            let offset = code.len() - reader.rest().len();
            let bytes = reader.take(length(reader.rest(), offset)?)?;
            all.push(Self { offset, bytes });
        }
        Ok(all)
    }

    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    pub fn opcode(&self) -> u8 {
        self.bytes[0]
    }

    /// The offset of the next instruction.
    pub fn end(&self) -> usize {
        self.offset + self.bytes.len()
    }

    pub fn is_return(&self) -> bool {
        (IRETURN..=RETURN).contains(&self.opcode())
    }

    /// The pool index of the method called, for every call but `invokedynamic`.
    pub fn callee(&self) -> Option<u16> {
        self.constant()
            .filter(|_| (INVOKEVIRTUAL..=INVOKEINTERFACE).contains(&self.opcode()))
    }

    /// The pool index of the member, class or one-slot constant that it names.
    pub fn constant(&self) -> Option<u16> {
        match *self.bytes {
            [LDC, index] => Some(index.into()),
            [
                LDC_W | GETSTATIC..=NEW | ANEWARRAY | CHECKCAST | INSTANCEOF | MULTIANEWARRAY,
                high,
                low,
                ..,
            ] => Some(u16::from_be_bytes([high, low])),
            _ => None,
        }
    }

    /// The offsets that it may jump to, with a switch's default last. Damaged code may name ones outside the method.
    pub fn targets(&self) -> Vec<i64> {
        let wide = |at: usize| Reader::at(self.bytes, at).and_then(|mut rest| rest.i32());
        let distances = match *self.bytes {
            [IFEQ..=JSR | IFNULL | IFNONNULL, high, low] => {
                vec![i16::from_be_bytes([high, low]).into()]
            }
            [GOTO_W | JSR_W, ..] => Vec::from_iter(wide(1)),
            [op @ (TABLESWITCH | LOOKUPSWITCH), ..] => {
                let default = 1 + padding(self.offset);
                let step = if op == TABLESWITCH { 4 } else { 8 };
                let cases = (default + 12..self.bytes.len()).step_by(step);
                cases.chain([default]).flat_map(wide).collect()
            }
            _ => Vec::new(),
        };
        let target = |distance: i32| self.offset as i64 + i64::from(distance);
        distances.into_iter().map(target).collect()
    }

    /// The local-variable slot that it stores to, and what it stores.
    pub(crate) fn store(&self) -> Option<(usize, Kind)> {
        const KINDS: [Kind; 5] = [
            Kind::Int,
            Kind::Long,
            Kind::Float,
            Kind::Double,
            Kind::Reference,
        ];
        let (slot, kind) = match *self.bytes {
            [op @ ISTORE..=ASTORE, slot] => (slot.into(), op - ISTORE),
            [op @ ISTORE_0..=ASTORE_3] => (((op - ISTORE_0) % 4).into(), (op - ISTORE_0) / 4),
            [WIDE, op @ ISTORE..=ASTORE, high, low] => {
                (u16::from_be_bytes([high, low]).into(), op - ISTORE)
            }
            _ => return None,
        };
        Some((slot, KINDS[usize::from(kind)]))
    }
}

/// The bytes between the opcode of a switch at `offset` and its aligned operands.
pub(crate) fn padding(offset: usize) -> usize {
    3 - offset % 4
}

fn length(code: &[u8], offset: usize) -> Result<usize> {
    let mut reader = Reader::new(code);
    Ok(match reader.u8()? {
        16 | LDC | ILOAD..=25 | ISTORE..=ASTORE | 169 | 188 => 2,
        17 | LDC_W | 20 | IINC | IFEQ..=JSR | GETSTATIC..=INVOKESTATIC => 3,
        NEW | ANEWARRAY | CHECKCAST | INSTANCEOF | IFNULL | IFNONNULL => 3,
        MULTIANEWARRAY => 4,
        INVOKEINTERFACE | INVOKEDYNAMIC | GOTO_W | JSR_W => 5,
        WIDE if reader.u8()? == IINC => 6,
        WIDE => 4,
        op @ (TABLESWITCH | LOOKUPSWITCH) => {
            reader.take(padding(offset) + 4)?;
            let first = i64::from(reader.i32()?);
            let (header, cases, case_size) = if op == TABLESWITCH {
                (12, i64::from(reader.i32()?) - first + 1, 4)
            } else {
                (8, first, 8)
            };
            let cases = u16::try_from(cases)
                .map_err(|_| Malformed(format!("a switch has {cases} cases")))?;
            1 + padding(offset) + header + usize::from(cases) * case_size
        }
        unknown @ 202.. => return Err(Malformed(format!("opcode {unknown} is unknown"))),
        _ => 1,
    })
}
