//! Turns instructions into [`Op`]s. The numbers are the opcodes of chapter 6 of the JVM specification.

use itertools::Itertools;
use jriffle_classlib::{ClassFile, Code, Instruction, Malformed, access};
use rustc_hash::FxHashMap;

use super::member::{Access, Lambda, Member, Shape};
use super::ops::{Body, EnumSwitch, Handler, Name, Names, Op, Use, field_bit, spell};

type Result<T> = std::result::Result<T, Malformed>;

/// Of int, long, float, double and reference: the order of the typed opcodes.
const SLOTS: [u8; 5] = [1, 2, 1, 2, 1];

const NUMBER_ERRORS: [&str; 4] = [
    "java/lang/NumberFormatException",
    "java/lang/IllegalArgumentException",
    "java/lang/RuntimeException",
    "java/lang/Exception",
];

pub struct Lowering<'a> {
    file: &'a ClassFile,
    names: &'a Names,
    bootstrap_arguments: Vec<Vec<u16>>,
    member_indices: FxHashMap<(u16, Access), u16>,
    /// None once a field has been set to anything but new instances of one class.
    assigned: FxHashMap<u16, Option<Name>>,
    pub members: Vec<Member>,
    pub lambdas: Vec<Lambda>,
}

/// One method in the making.
struct Draft<'a> {
    body: Body,
    instructions: &'a [Instruction<'a>],
    written: FxHashMap<u16, u16>,
    /// Ops that set a field, with its member.
    puts: Vec<(usize, u16)>,
}

impl<'a> Lowering<'a> {
    pub fn new(file: &'a ClassFile, names: &'a Names) -> Result<Self> {
        Ok(Self {
            file,
            names,
            bootstrap_arguments: file.bootstrap_arguments()?,
            member_indices: FxHashMap::default(),
            assigned: FxHashMap::default(),
            members: Vec::new(),
            lambdas: Vec::new(),
        })
    }

    pub fn body(&mut self, code: &Code) -> Result<Body> {
        let instructions = code.instructions()?;
        let mut draft = Draft {
            body: Body::default(),
            instructions: &instructions,
            written: FxHashMap::default(),
            puts: Vec::new(),
        };
        draft.body.ops.reserve_exact(instructions.len());
        for instruction in &instructions {
            let op = self.op(instruction, &mut draft)?;
            draft.body.ops.push(op);
        }
        let from =
            |offset: u16| instructions.partition_point(|it| it.offset < offset.into()) as u16;
        for row in &code.handlers {
            let caught = self.file.pool.class(row.catches);
            let handler = Handler {
                start: from(row.start),
                end: from(row.end),
                target: draft.index_of(row.target.into())?,
                catches_null: caught == Ok("java/lang/NullPointerException"),
                catches_bad_number: NUMBER_ERRORS.iter().any(|name| caught == Ok(name)),
            };
            draft.body.handlers.push(handler);
        }
        let lines = self.file.lines(code)?.into_iter();
        draft.body.lines = lines.map(|(offset, line)| (from(offset), line)).collect();
        self.note_assignments(&draft);
        Ok(draft.body)
    }

    fn op(&mut self, instruction: &Instruction, draft: &mut Draft) -> Result<Op> {
        let other = |pop: u8, push: u8| Op::Other {
            pop: pop.into(),
            push,
        };
        let dereference = |usage, pop, push| Op::Dereference { usage, pop, push };
        let slots = |kind: u8| SLOTS.get(usize::from(kind)).copied().unwrap_or(1);
        let constant = instruction.constant().unwrap_or_default();
        let pool = &self.file.pool;
        let (opcode, slot) = match *instruction.bytes() {
            [196, opcode @ (21..=25 | 54..=58 | 132 | 169), high, low, ..] => {
                (opcode, u16::from_be_bytes([high, low]))
            }
            [short @ 26..=45] => (21 + (short - 26) / 4, u16::from((short - 26) % 4)),
            [short @ 59..=78] => (54 + (short - 59) / 4, u16::from((short - 59) % 4)),
            [opcode, operand, ..] => (opcode, operand.into()),
            _ => (instruction.opcode(), 0),
        };
        Ok(match opcode {
            0 => other(0, 0),
            1 => Op::Null,
            2..=8 => Op::Int(i16::from(opcode) - 3),
            9 | 10 | 14 | 15 | 20 => other(0, 2),
            11..=13 => other(0, 1),
            16 | 17 => Op::Int(match *instruction.bytes() {
                [_, high, low] => i16::from_be_bytes([high, low]),
                _ => (slot as i8).into(),
            }),
            18 | 19 => Op::Constant(pool.string(constant).map_or(spell(constant), spell)),
            21 | 25 => draft.load(slot),
            22..=24 => other(0, slots(opcode - 21)),
            46..=53 => dereference(Use::Array, 2, slots(opcode - 46)),
            54 | 58 => Op::Store(draft.write(slot)),
            55..=57 | 132 => Op::Overwrite {
                slot: draft.write(slot),
                pop: if opcode == 132 { 0 } else { slots(opcode - 54) },
            },
            79..=86 => dereference(Use::Array, 2 + slots(opcode - 79), 0),
            87 | 88 => other(opcode - 86, 0),
            89..=94 => Op::Dup {
                count: 1 + (opcode - 89) / 3,
                skip: (opcode - 89) % 3,
            },
            95 => Op::Swap,
            96..=115 | 126..=131 => other(2 * slots(opcode % 2), slots(opcode % 2)),
            116..=119 => other(slots(opcode % 2), slots(opcode % 2)),
            120..=125 => other(1 + slots(opcode % 2), slots(opcode % 2)),
            133 | 135 | 140 | 141 => other(1, 2),
            134 | 139 | 145..=147 | 188 | 189 => other(1, 1),
            136 | 137 | 142 | 144 | 149 | 150 => other(2, 1),
            138 | 143 => other(2, 2),
            148 | 151 | 152 => other(4, 1),
            153 | 154 | 198 | 199 => Op::Test {
                target: draft.target(instruction)?,
                jumps_if_true: matches!(opcode, 154 | 199),
            },
            155..=158 => draft.jump(instruction, 1, true)?,
            159..=164 => draft.jump(instruction, 2, true)?,
            165 | 166 => Op::Same {
                target: draft.target(instruction)?,
                jumps_if_same: opcode == 165,
            },
            167 | 200 => draft.jump(instruction, 0, false)?,
            168 | 201 => Op::Subroutine(draft.target(instruction)?),
            169 => Op::Stop,
            170 | 171 => {
                self.mark_enum_switch(instruction, draft)?;
                draft.jump(instruction, 1, false)?
            }
            172..=176 => Op::Return {
                pop: slots(opcode - 172),
            },
            177 => Op::Return { pop: 0 },
            178..=181 => self.field(opcode, constant, draft)?,
            182 | 185 => self.call(constant, Access::Virtual, draft)?,
            183 => self.call(constant, Access::Special, draft)?,
            184 => self.call(constant, Access::Static, draft)?,
            186 => self.dynamic_call(constant)?,
            187 => Op::New(self.names.get_or_intern(pool.class(constant)?)),
            190 => dereference(Use::Array, 1, 1),
            191 => Op::Throw,
            192 => Op::Cast,
            193 => Op::InstanceOf,
            194 => dereference(Use::Synchronized, 1, 0),
            195 => other(1, 0),
            197 => other(instruction.bytes()[3], 1),
            _ => return Err(Malformed::new(format!("opcode {opcode} is out of place"))),
        })
    }

    /// javac switches on `table[e.ordinal()]`, or on the ordinal itself.
    fn mark_enum_switch(&self, switch: &Instruction, draft: &mut Draft) -> Result<()> {
        let ([.., Op::Call { member }] | [.., Op::Call { member }, Op::Dereference { .. }]) =
            draft.body.ops[..]
        else {
            return Ok(());
        };
        let mut targets = switch.targets();
        if let (Some(default), "ordinal") = (
            targets.pop(),
            &self.names[self.members[usize::from(member)].selector.0],
        ) {
            let switch = EnumSwitch {
                op: draft.body.ops.len(),
                ordinal: member,
                cases: targets.iter().filter(|&&target| target != default).count(),
                default: draft.index_of(default)?,
            };
            draft.body.enum_switches.push(switch);
        }
        Ok(())
    }

    fn field(&mut self, opcode: u8, constant: u16, draft: &mut Draft) -> Result<Op> {
        let named = self.file.pool.member(constant)?;
        let size = if matches!(named.descriptor, "J" | "D") {
            2
        } else {
            1
        };
        let is_static = opcode < 180;
        let field = self.member(constant, Access::Field)?;
        let bit = field_bit(named.name);
        if opcode.is_multiple_of(2) {
            draft.body.reads |= bit;
            // An assertion counts as a check.
            return Ok(match named.name {
                "$assertionsDisabled" if is_static => Op::Int(0),
                _ => Op::Get {
                    field,
                    is_static,
                    push: size,
                },
            });
        }
        draft.body.writes |= bit;
        draft.puts.push((draft.body.ops.len(), field));
        Ok(Op::Put {
            field,
            is_static,
            pop: size,
        })
    }

    fn call(&mut self, constant: u16, access: Access, draft: &Draft) -> Result<Op> {
        let at = draft.body.ops.len();
        let opcode = |at: usize| draft.instructions.get(at).map(Instruction::opcode);
        // javac's own test of the receiver in `r::method` and `r.new Inner()`, which is no check by the programmer.
        if opcode(at.wrapping_sub(1)) == Some(89) && opcode(at + 1) == Some(87) {
            let named = self.file.pool.member(constant)?;
            if named.name == "requireNonNull" && named.owner == "java/util/Objects" {
                return Ok(Op::Dereference {
                    usage: Use::Call,
                    pop: 1,
                    push: 1,
                });
            }
        }
        Ok(Op::Call {
            member: self.member(constant, access)?,
        })
    }

    fn dynamic_call(&mut self, constant: u16) -> Result<Op> {
        let pool = &self.file.pool;
        let (name, descriptor) = pool.dynamic_call(constant)?;
        let shape = Shape::parse(descriptor)?;
        let arguments = self
            .bootstrap_arguments
            .get(usize::from(pool.bootstrap_of(constant)?));
        if let Some(&[erased, handle, ..]) = arguments.map(Vec::as_slice)
            && let (Some(erased), Some(body)) =
                (pool.method_type(erased), pool.handle_target(handle))
            && let Some((_, interface)) = descriptor.trim_end_matches(';').rsplit_once(")L")
        {
            let intern = |text: &str| self.names.get_or_intern(text);
            self.lambdas.push(Lambda {
                interface: intern(interface),
                selector: (intern(name), intern(erased)),
                body: self.intern(body, Access::Special)?,
            });
        }
        Ok(Op::Other {
            pop: shape.slots as u16,
            push: shape.result_slots(),
        })
    }

    fn member(&mut self, constant: u16, access: Access) -> Result<u16> {
        if let Some(&index) = self.member_indices.get(&(constant, access)) {
            return Ok(index);
        }
        let index = u16::try_from(self.members.len())
            .map_err(|_| Malformed::new("it names too many members"))?;
        self.members.push(self.intern(constant, access)?);
        self.member_indices.insert((constant, access), index);
        Ok(index)
    }

    fn intern(&self, constant: u16, access: Access) -> Result<Member> {
        let named = self.file.pool.member(constant)?;
        let intern = |text: &str| self.names.get_or_intern(text);
        Ok(Member {
            access,
            owner: intern(named.owner),
            selector: (intern(named.name), intern(named.descriptor)),
        })
    }

    fn note_assignments(&mut self, draft: &Draft) {
        for &(at, field) in &draft.puts {
            let made = match draft.body.ops.get(at.wrapping_sub(1)) {
                Some(&Op::Call { member }) if !draft.body.jumps.contains(&(at as u16)) => {
                    Some(self.members[usize::from(member)])
                        .filter(|call| &self.names[call.selector.0] == "<init>")
                }
                _ => None,
            };
            let class = made.map(|constructor| constructor.owner);
            let known = self.assigned.entry(field).or_insert(class);
            *known = known.filter(|_| *known == class);
        }
    }

    pub fn field_classes(&self) -> Vec<Option<Name>> {
        let mut classes = vec![None; self.members.len()];
        for (&field, &class) in self.assigned.iter().filter(|(_, class)| class.is_some()) {
            let member = self.members[usize::from(field)];
            let mut finals = self
                .file
                .fields
                .iter()
                .filter(|field| field.has(access::FINAL));
            if &self.names[member.owner] == self.file.name()
                && finals.any(|field| self.file.name_of(field) == &self.names[member.selector.0])
            {
                classes[usize::from(field)] = class;
            }
        }
        classes
    }
}

impl Draft<'_> {
    fn index_of(&self, offset: i64) -> Result<u16> {
        let found = self
            .instructions
            .binary_search_by_key(&offset, |it| it.offset as i64);
        found
            .map(|index| index as u16)
            .map_err(|_| Malformed::new(format!("a jump to {offset} meets no instruction")))
    }

    fn target(&self, instruction: &Instruction) -> Result<u16> {
        self.index_of(instruction.targets().first().copied().unwrap_or(-1))
    }

    fn jump(&mut self, instruction: &Instruction, pop: u8, falls_through: bool) -> Result<Op> {
        let targets = Vec::from_iter(instruction.targets().into_iter().sorted_unstable().dedup());
        let first = self.body.jumps.len() as u32;
        for &target in &targets {
            self.body.jumps.push(self.index_of(target)?);
        }
        Ok(Op::Jump {
            pop,
            first,
            count: targets.len() as u16,
            falls_through,
        })
    }

    fn load(&mut self, slot: u16) -> Op {
        self.body.locals = self.body.locals.max(usize::from(slot) + 1);
        let written = self.written.get(&slot).copied().unwrap_or_default();
        Op::Load { slot, written }
    }

    fn write(&mut self, slot: u16) -> u16 {
        self.body.locals = self.body.locals.max(usize::from(slot) + 1);
        self.written.insert(slot, self.body.ops.len() as u16);
        slot
    }
}
