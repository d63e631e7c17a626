//! The few instructions that glue is made of.

use jriffle_classlib::{Kind, Malformed, MemberRef, Pool, Type, opcode};

/// Appends instructions to a piece of glue, and their constants to the class's pool.
pub struct Assembler<'a> {
    pub pool: &'a mut Pool,
    pub bytes: &'a mut Vec<u8>,
}

impl Assembler<'_> {
    fn with_operand(&mut self, opcode: u8, operand: u16) {
        self.bytes.push(opcode);
        self.bytes.extend(operand.to_be_bytes());
    }

    /// Parameters take at most 255 slots, so no `wide` form is needed.
    pub fn load(&mut self, kind: Kind, slot: u8) {
        self.bytes.extend([opcode::ILOAD + kind as u8, slot]);
    }

    pub fn string(&mut self, text: &str) -> Result<(), Malformed> {
        self.pool
            .add_string(text)
            .map(|index| self.with_operand(opcode::LDC_W, index))
    }

    pub fn int(&mut self, value: i32) -> Result<(), Malformed> {
        self.pool
            .add_integer(value)
            .map(|index| self.with_operand(opcode::LDC_W, index))
    }

    pub fn member(&mut self, opcode: u8, member: MemberRef) -> Result<(), Malformed> {
        self.pool
            .add_member(member)
            .map(|index| self.with_operand(opcode, index))
    }

    pub fn cast(&mut self, to: &Type) -> Result<(), Malformed> {
        self.pool
            .add_class(to.constant_name())
            .map(|index| self.with_operand(opcode::CHECKCAST, index))
    }

    /// Emits `code` after a conditional branch over it.
    pub fn skip_if(&mut self, condition: u8, code: &[u8]) {
        self.with_operand(condition, 3 + code.len() as u16);
        self.bytes.extend(code);
    }

    pub fn return_value(&mut self, kind: Kind) {
        self.bytes.push(opcode::IRETURN + kind as u8);
    }
}
