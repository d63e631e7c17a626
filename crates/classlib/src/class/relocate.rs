//! Inserts bytes into a method and moves everything that holds a code offset.

use super::frames::{self, Frame, Shape, Value};
use super::instruction::padding;
use crate::opcode::{GOTO_W, IFEQ, IFNONNULL, IFNULL, JSR, JSR_W, LOOKUPSWITCH, TABLESWITCH};
use crate::reader::{Reader, Result, narrow, put_rows};
use crate::{Attribute, Code, Handler, Instruction, MAX_CODE_SIZE, Malformed, Pool};
use std::collections::BTreeMap;

/// Changes to one method. Keys are offsets of instructions in the unpatched code.
/// Inserted code is copied as it is, so it must hold no switch and branch only within itself.
#[derive(Debug, Default, Clone)]
pub struct Patch {
    /// Runs once, on entry: a branch to the first instruction skips it.
    pub entry: Vec<u8>,
    pub entry_frame: Option<EntryFrame>,
    /// Runs before an instruction, however that is reached.
    pub before: BTreeMap<usize, Vec<u8>>,
    /// Runs in place of an instruction.
    pub replace: BTreeMap<usize, Vec<u8>>,
    pub finally: Option<Finally>,
    /// The most that the inserted code adds to the operand stack.
    pub extra_stack: u16,
}

/// The frame of a branch target inside [`Patch::entry`]. Its locals are the method's parameters.
#[derive(Debug, Clone, Copy)]
pub struct EntryFrame {
    pub offset: usize,
    /// The pool index of the class of the one value on the stack, if there is one.
    pub stack: Option<u16>,
}

/// A handler for every exception that the method's own handlers let through.
/// It does not cover [`Patch::before`] code, which is the same clean-up on the normal way out.
#[derive(Debug, Clone)]
pub struct Finally {
    /// The first instruction covered.
    pub from: usize,
    /// Starts with the exception on the stack and no locals, and must end by throwing.
    pub code: Vec<u8>,
}

/// Where an instruction went.
#[derive(Clone, Copy)]
struct Place {
    /// The start of the code inserted before it, where control now arrives.
    arrival: usize,
    instruction: usize,
}

/// The new place of every old offset that starts an instruction or ends the code.
struct Layout(Vec<Option<Place>>);

impl Layout {
    fn new(instructions: &[Instruction], old_length: usize, patch: &Patch) -> Self {
        let mut places = vec![None; old_length + 1];
        let mut next = patch.entry.len();
        for old in instructions {
            let instruction = next + patch.before.get(&old.offset).map_or(0, Vec::len);
            places[old.offset] = Some(Place {
                arrival: next,
                instruction,
            });
            next = instruction
                + match (patch.replace.get(&old.offset), old.opcode()) {
                    (Some(replacement), _) => replacement.len(),
                    (None, TABLESWITCH | LOOKUPSWITCH) => {
                        old.bytes().len() - padding(old.offset) + padding(instruction)
                    }
                    (None, _) => old.bytes().len(),
                };
        }
        places[old_length] = Some(Place {
            arrival: next,
            instruction: next,
        });
        Self(places)
    }

    fn place(&self, old: usize) -> Result<Place> {
        self.0
            .get(old)
            .copied()
            .flatten()
            .ok_or_else(|| Malformed(format!("no instruction starts at offset {old}")))
    }

    fn arrival(&self, old: impl Into<usize>) -> Result<u16> {
        narrow(self.place(old.into())?.arrival)
    }

    /// As `arrival`, but entry code belongs to the first line and sees the parameters.
    fn debug_start(&self, old: u16) -> Result<u16> {
        if old == 0 { Ok(0) } else { self.arrival(old) }
    }

    /// The new distance of a jump from the instruction at `from`.
    fn jump(&self, from: usize, distance: i32) -> Result<i32> {
        let target = from
            .checked_add_signed(distance as isize)
            .ok_or_else(|| Malformed::new("a branch leaves the method"))?;
        Ok(i32::from(self.arrival(target)?) - i32::from(narrow(self.place(from)?.instruction)?))
    }
}

impl Code {
    /// This body with `patch` applied.
    ///
    /// Only stack frames and the line and local-variable tables are carried over. Other attributes
    /// of the code, type annotations among them, hold offsets that would now be wrong.
    pub fn patched(&self, pool: &mut Pool, patch: &Patch) -> Result<Self> {
        let instructions = self.instructions()?;
        let layout = Layout::new(&instructions, self.bytes.len(), patch);
        for &offset in patch.before.keys().chain(patch.replace.keys()) {
            layout.place(offset)?;
        }

        let mut bytes = patch.entry.clone();
        for instruction in &instructions {
            bytes.extend(patch.before.get(&instruction.offset).into_iter().flatten());
            match patch.replace.get(&instruction.offset) {
                Some(replacement) => bytes.extend(replacement),
                None => move_instruction(instruction, &layout, &mut bytes)?,
            }
        }
        let mut handlers = self
            .handlers
            .iter()
            .map(|row| move_handler(row, &layout))
            .collect::<Result<Vec<_>>>()?;
        let mut frames = move_frames(self.frames(pool)?, patch.entry_frame, &layout)?;

        if let Some(finally) = &patch.finally {
            let target = narrow(bytes.len())?;
            let rows = finally_rows(&instructions, patch, finally.from, target, &layout)?;
            if !rows.is_empty() {
                let stack = vec![Value::Object(pool.add_class("java/lang/Throwable")?)];
                frames.push(Frame {
                    offset: bytes.len(),
                    shape: Shape::Full {
                        locals: Vec::new(),
                        stack,
                    },
                });
                bytes.extend(&finally.code);
                handlers.extend(rows);
            }
        }
        if bytes.len() > MAX_CODE_SIZE {
            return Err(Malformed(format!(
                "the method would grow past {MAX_CODE_SIZE} bytes"
            )));
        }

        let attributes = self.move_attributes(pool, &frames, &layout)?;
        let max_stack = narrow(usize::from(self.max_stack) + usize::from(patch.extra_stack))?;
        Ok(Self {
            max_stack,
            max_locals: self.max_locals,
            bytes,
            handlers,
            attributes,
        })
    }

    fn move_attributes(
        &self,
        pool: &mut Pool,
        frames: &[Frame],
        layout: &Layout,
    ) -> Result<Vec<Attribute>> {
        let mut moved = Vec::new();
        for attribute in &self.attributes {
            let bytes = match pool.utf8(attribute.name)? {
                frames::ATTRIBUTE => frames::write(frames)?,
                "LineNumberTable" => move_lines(&attribute.bytes, layout)?,
                "LocalVariableTable" | "LocalVariableTypeTable" => {
                    move_variables(&attribute.bytes, layout)?
                }
                _ => continue,
            };
            moved.push(Attribute {
                name: attribute.name,
                bytes,
            });
        }
        if !frames.is_empty() && Attribute::among(&moved, pool, frames::ATTRIBUTE).is_none() {
            moved.push(Attribute {
                name: pool.add_utf8(frames::ATTRIBUTE)?,
                bytes: frames::write(frames)?,
            });
        }
        Ok(moved)
    }
}

fn move_instruction(instruction: &Instruction, layout: &Layout, out: &mut Vec<u8>) -> Result<()> {
    let (from, opcode) = (instruction.offset, instruction.opcode());
    let mut operands = Reader::at(instruction.bytes(), 1)?;
    let wide_jump =
        |operands: &mut Reader| layout.jump(from, operands.i32()?).map(i32::to_be_bytes);
    out.push(opcode);
    match opcode {
        IFEQ..=JSR | IFNULL | IFNONNULL => {
            let distance = layout.jump(from, i16::from_be_bytes(operands.array()?).into())?;
            let distance = i16::try_from(distance)
                .map_err(|_| Malformed::new("a branch would span more than 32767 bytes"))?;
            out.extend(distance.to_be_bytes());
        }
        GOTO_W | JSR_W => out.extend(wide_jump(&mut operands)?),
        TABLESWITCH | LOOKUPSWITCH => {
            operands.take(padding(from))?;
            out.resize(out.len().next_multiple_of(4), 0);
            out.extend(wide_jump(&mut operands)?);
            let (bounds, key) = if opcode == TABLESWITCH {
                (8, 0)
            } else {
                (4, 4)
            };
            out.extend(operands.take(bounds)?);
            while !operands.rest().is_empty() {
                out.extend(operands.take(key)?);
                out.extend(wide_jump(&mut operands)?);
            }
        }
        _ => out.extend(operands.rest()),
    }
    Ok(())
}

fn move_handler(row: &Handler, layout: &Layout) -> Result<Handler> {
    Ok(Handler {
        start: layout.arrival(row.start)?,
        end: layout.arrival(row.end)?,
        target: layout.arrival(row.target)?,
        catches: row.catches,
    })
}

/// One row for each run of instructions, from `from` on, that has nothing inserted before it.
fn finally_rows(
    instructions: &[Instruction],
    patch: &Patch,
    from: usize,
    target: u16,
    layout: &Layout,
) -> Result<Vec<Handler>> {
    let mut rows = Vec::new();
    for run in instructions.split(|old| old.offset < from || patch.before.contains_key(&old.offset))
    {
        if let (Some(first), Some(last)) = (run.first(), run.last()) {
            rows.push(Handler {
                start: layout.arrival(first.offset)?,
                end: layout.arrival(last.end())?,
                target,
                catches: 0,
            });
        }
    }
    Ok(rows)
}

fn move_frames(
    mut frames: Vec<Frame>,
    entry: Option<EntryFrame>,
    layout: &Layout,
) -> Result<Vec<Frame>> {
    for frame in &mut frames {
        frame.offset = layout.place(frame.offset)?.arrival;
        for value in frame.values_mut() {
            if let Value::Uninitialized(new) = value {
                *new = narrow(layout.place(usize::from(*new))?.instruction)?;
            }
        }
    }
    // It leaves the locals as they start, so the frames after it still build on the right ones.
    if let Some(EntryFrame { offset, stack }) = entry {
        let shape = stack.map_or(Shape::Same, |class| Shape::OneOnStack(Value::Object(class)));
        frames.insert(0, Frame { offset, shape });
    }
    Ok(frames)
}

fn move_lines(table: &[u8], layout: &Layout) -> Result<Vec<u8>> {
    move_rows(table, |row| {
        Ok([layout.debug_start(row.u16()?)?, row.u16()?])
    })
}

fn move_variables(table: &[u8], layout: &Layout) -> Result<Vec<u8>> {
    move_rows(table, |row| {
        let (start, length) = (row.u16()?, row.u16()?);
        let end = layout.arrival(usize::from(start) + usize::from(length))?;
        let start = layout.debug_start(start)?;
        Ok([start, end - start, row.u16()?, row.u16()?, row.u16()?])
    })
}

fn move_rows<const N: usize>(
    table: &[u8],
    row: impl FnMut(&mut Reader) -> Result<[u16; N]>,
) -> Result<Vec<u8>> {
    let rows = Reader::new(table).list(row)?;
    let mut out = Vec::with_capacity(table.len());
    put_rows(&mut out, rows.into_iter())?;
    Ok(out)
}
