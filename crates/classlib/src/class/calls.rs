//! The methods that a method calls or refers to, with their lines.

use crate::opcode::INVOKEDYNAMIC;
use crate::reader::{Reader, Result};
use crate::{Attribute, ClassFile, Code, Malformed, MemberRef};

#[derive(Debug, Clone, Copy)]
pub struct Call<'a> {
    /// An index into the class's methods.
    pub caller: usize,
    pub callee: MemberRef<'a>,
    /// None without a line table.
    pub line: Option<u16>,
    /// A method reference, whose call comes later.
    pub is_reference: bool,
}

impl ClassFile {
    pub fn source_file(&self) -> Option<&str> {
        let attribute = Attribute::among(&self.attributes, &self.pool, "SourceFile")?;
        self.pool
            .utf8(Reader::new(&attribute.bytes).u16().ok()?)
            .ok()
    }

    /// Each call of a method that is `wanted`, in the order of the code.
    pub fn calls(&self, wanted: impl Fn(MemberRef) -> bool) -> Result<Vec<Call<'_>>> {
        let mut calls = Vec::new();
        // Most classes name no such method, and their code need not be decoded.
        if !self.pool.members().any(&wanted) {
            return Ok(calls);
        }
        let bootstrap_arguments = self.bootstrap_arguments()?;
        for caller in 0..self.methods.len() {
            let Some(code) = self.code(caller)? else {
                continue;
            };
            let lines = self.lines(&code)?;
            for instruction in code.instructions()? {
                let handles = match instruction.bytes() {
                    &[INVOKEDYNAMIC, high, low, ..] => {
                        let bootstrap = self.pool.bootstrap_of(u16::from_be_bytes([high, low]))?;
                        let arguments = bootstrap_arguments.get(usize::from(bootstrap)).cloned();
                        arguments.ok_or_else(|| Malformed::new("a bootstrap method is missing"))?
                    }
                    _ => Vec::from_iter(instruction.constant()),
                };
                let (called, is_reference) = (instruction.callee(), instruction.callee().is_none());
                let referred = handles.iter().filter_map(|&it| self.pool.handle_target(it));
                for callee in called.into_iter().chain(referred.filter(|_| is_reference)) {
                    let callee = self.pool.member(callee)?;
                    if wanted(callee) {
                        let row = lines.partition_point(|&(start, _)| {
                            usize::from(start) <= instruction.offset
                        });
                        let line = row.checked_sub(1).map(|row| lines[row].1);
                        calls.push(Call {
                            caller,
                            callee,
                            line,
                            is_reference,
                        });
                    }
                }
            }
        }
        Ok(calls)
    }

    /// Pairs of an offset and the line that starts there, by offset.
    pub fn lines(&self, code: &Code) -> Result<Vec<(u16, u16)>> {
        let mut rows = Vec::new();
        for table in code
            .attributes
            .iter()
            .filter(|attribute| attribute.is(&self.pool, "LineNumberTable"))
        {
            rows.extend(Reader::new(&table.bytes).list(|row| Ok((row.u16()?, row.u16()?)))?);
        }
        rows.sort_by_key(|&(start, _)| start);
        Ok(rows)
    }

    /// For each bootstrap method, the pool indices of its static arguments.
    pub fn bootstrap_arguments(&self) -> Result<Vec<Vec<u16>>> {
        let table = Attribute::among(&self.attributes, &self.pool, "BootstrapMethods");
        table.map_or(Ok(Vec::new()), |table| {
            Reader::new(&table.bytes)
                .list(|method| method.u16().and_then(|_| method.list(Reader::u16)))
        })
    }
}
