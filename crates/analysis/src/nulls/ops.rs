//! Bytecode, reduced to what matters for null. The stack is counted in slots, as the JVM counts it.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;
use serde::Serialize;

pub type Name = lasso::Spur;
pub type Names = lasso::ThreadedRodeo<Name, FxBuildHasher>;

/// Equal for two expressions that are spelled alike.
pub type Spelling = u64;

pub fn spell(parts: impl Hash) -> Spelling {
    FxBuildHasher.hash_one(parts)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Use {
    Call,
    Field,
    Array,
    Unboxing,
    Throw,
    Synchronized,
    Argument,
}

/// Jump targets are indices of ops.
#[derive(Debug, Clone, Copy)]
pub enum Op {
    /// Computes something that is not followed.
    Other {
        pop: u16,
        push: u8,
    },
    Null,
    Int(i16),
    Constant(Spelling),
    New(Name),
    Cast,
    InstanceOf,
    /// `written` is the latest store to the slot above it in the code, which tells two variables apart.
    Load {
        slot: u16,
        written: u16,
    },
    Store(u16),
    /// Changes a number in a slot.
    Overwrite {
        slot: u16,
        pop: u8,
    },
    /// Copies the top `count` slots to below `skip` further ones.
    Dup {
        count: u8,
        skip: u8,
    },
    Swap,
    /// Needs the deepest slot that it pops to be an object.
    Dereference {
        usage: Use,
        pop: u8,
        push: u8,
    },
    /// `field` indexes the class's members.
    Get {
        field: u16,
        is_static: bool,
        push: u8,
    },
    Put {
        field: u16,
        is_static: bool,
        pop: u8,
    },
    Call {
        member: u16,
    },
    /// Against zero or null.
    Test {
        target: u16,
        jumps_if_true: bool,
    },
    Same {
        target: u16,
        jumps_if_same: bool,
    },
    /// The method's `jumps[first..][..count]` are the targets.
    Jump {
        pop: u8,
        first: u32,
        count: u16,
        falls_through: bool,
    },
    Subroutine(u16),
    Return {
        pop: u8,
    },
    Throw,
    /// The end of a subroutine. Its caller has gone on by itself.
    Stop,
}

#[derive(Debug, Clone, Copy)]
pub struct Handler {
    pub start: u16,
    pub end: u16,
    pub target: u16,
    pub catches_null: bool,
    /// It catches what `Integer.parseInt` throws for null.
    pub catches_bad_number: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct EnumSwitch {
    pub op: usize,
    /// The member that is its enum's `ordinal`.
    pub ordinal: u16,
    pub cases: usize,
    pub default: u16,
}

#[derive(Debug, Default)]
pub struct Body {
    pub enum_switches: Vec<EnumSwitch>,
    pub ops: Vec<Op>,
    pub jumps: Vec<u16>,
    pub handlers: Vec<Handler>,
    /// Pairs of an op and the line that starts there.
    pub lines: Vec<(u16, u16)>,
    pub locals: usize,
    /// A bit for each field's name, shared by chance.
    pub reads: u128,
    pub writes: u128,
}

impl Body {
    pub fn line(&self, op: usize) -> Option<u16> {
        let row = (self.lines).partition_point(|&(start, _)| usize::from(start) <= op);
        row.checked_sub(1).map(|row| self.lines[row].1)
    }

    pub fn targets<'a>(&'a self, op: &'a Op) -> &'a [u16] {
        match op {
            Op::Test { target, .. } | Op::Same { target, .. } | Op::Subroutine(target) => {
                std::slice::from_ref(target)
            }
            Op::Jump { first, count, .. } => &self.jumps[*first as usize..][..usize::from(*count)],
            _ => &[],
        }
    }

    /// Sorted pairs of a loop's first op and its last.
    pub fn loops(&self) -> Vec<(u16, u16)> {
        let ops = self.ops.iter().zip(0..);
        let jumps =
            ops.flat_map(|(op, at)| self.targets(op).iter().map(move |&target| (target, at)));
        let mut loops = Vec::from_iter(jumps.filter(|(target, at)| target <= at));
        loops.sort_unstable_by_key(|&(first, last)| (first, std::cmp::Reverse(last)));
        loops.dedup_by_key(|(first, _)| *first);
        loops
    }

    pub fn only_returns_null(&self) -> bool {
        matches!(self.ops[..], [Op::Null, Op::Return { .. }])
    }

    pub fn handlers_at(&self, op: usize) -> impl Iterator<Item = &Handler> {
        let covers = move |row: &&Handler| (row.start.into()..row.end.into()).contains(&op);
        self.handlers.iter().filter(covers)
    }

    /// The ops that call, with their members.
    pub fn calls(&self) -> impl Iterator<Item = (usize, u16)> {
        let ops = self.ops.iter().enumerate();
        ops.filter_map(|(at, op)| match op {
            Op::Call { member } => Some((at, *member)),
            _ => None,
        })
    }
}

/// The bit of a field in what a `Body` reads or writes.
pub fn field_bit(name: &str) -> u128 {
    1 << (spell(name) % 128)
}
