//! What the threads of a traced run did to the things that they share, in the order in which they did it.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use jriffle_engine::{Atom, Entry, Observation};
use jriffle_model::TestId;

use super::hold::NAME;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Act {
    Read,
    Write,
    /// A write to an unsynchronised collection, which has a site inside it too.
    Change,
    /// The same for a hash table, which has a further site where it grows.
    Hashing,
    Lock,
    /// Of one of the program's methods. It is logged only where a thread is held.
    Call,
    /// It hands work over to another thread.
    Start,
    /// It has just woken another.
    Signal,
}

/// A thread. Where tests run side by side, one worker is another actor in each.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Actor<'o> {
    pub thread: &'o str,
    /// Empty unless tests run side by side.
    pub test: &'o str,
}

impl<'o> Actor<'o> {
    pub fn of(entry: &'o Entry, tests: &[TestId]) -> Self {
        let thread = entry.extra(2);
        let is_apart = tests.len() > 1 && thread.starts_with('*');
        let test = if is_apart { &entry.atom.during } else { "" };
        Self { thread, test }
    }

    pub fn runs_test(&self) -> bool {
        self.thread.starts_with('*')
    }
}

#[derive(Debug, Clone)]
pub struct Access<'o> {
    /// The call at which it can be held.
    pub atom: &'o Atom,
    pub frame: &'o str,
    pub subject: &'o str,
    pub actor: Actor<'o>,
    pub act: Act,
    /// The same for one field or element of one object.
    pub place: &'o str,
    /// How often its thread had been at the site, this time included.
    pub visit: u32,
    locks: Vec<String>,
    /// It was only about to be made, when its thread was held.
    pub is_held: bool,
    /// It is a read that the test has made on its own thread, in its own code or close below that.
    pub is_check: bool,
    sequence: u64,
}

impl<'o> Access<'o> {
    fn parse(entry: &'o Entry, tests: &[TestId]) -> Option<Self> {
        let act = match entry.extra(5) {
            "read" => Act::Read,
            "write" => Act::Write,
            "change" => Act::Change,
            "hashing" => Act::Hashing,
            "lock" => Act::Lock,
            "call" => Act::Call,
            "start" => Act::Start,
            "signal" => Act::Signal,
            _ => return None,
        };
        Some(Self {
            atom: &entry.atom,
            frame: entry.extra(0),
            subject: &entry.subject,
            actor: Actor::of(entry, tests),
            act,
            place: entry.extra(3),
            visit: entry.extra(4).parse().ok()?,
            locks: Entry::items(entry.extra(6)),
            is_held: entry.extra(7) == "held",
            is_check: entry.extra(7) == "check",
            sequence: entry.extra(1).parse().ok()?,
        })
    }

    pub fn is_of_data(&self) -> bool {
        !matches!(self.act, Act::Lock | Act::Call) && self.is_at_site()
    }

    /// The others are at the points that the executions delay.
    pub fn is_at_site(&self) -> bool {
        !matches!(self.act, Act::Start | Act::Signal)
    }

    /// Whether it may matter which of the two comes first.
    pub fn touches(&self, other: &Self) -> bool {
        self.place == other.place
            && self.actor != other.actor
            && (self.act != Act::Read || other.act != Act::Read)
    }

    /// Whether `other` can also go ahead while a thread is held here.
    pub fn can_be_overtaken_by(&self, other: &Self) -> bool {
        self.touches(other) && !self.locks.iter().any(|lock| other.locks.contains(lock))
    }

    /// Whether the two would overtake the same accesses.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.actor, self.act, self.is_check) == (other.actor, other.act, other.is_check)
            && self.locks == other.locks
    }
}

/// The log of one run, by test and class.
pub struct Traces<'o>(HashMap<&'o str, Vec<&'o Entry>>);

impl<'o> Traces<'o> {
    pub fn of(seen: &'o Observation) -> Self {
        Self(
            seen.log_of(NAME)
                .into_group_map_by(|it| it.atom.during.as_str()),
        )
    }

    /// The accesses made in `tests`, and the starts in the set-up around them.
    pub fn of_tests(&self, tests: &[TestId]) -> Vec<Access<'o>> {
        let own = HashSet::<_>::from_iter(tests.iter().map(|test| test.name.0.as_str()));
        let scopes = tests.iter().flat_map(|test| test.name.scopes()).unique();
        let entries = scopes.filter_map(|scope| self.0.get(scope)).flatten();
        let accesses = entries.filter_map(|entry| Access::parse(entry, tests));
        let accesses = accesses.filter(|it| it.act == Act::Start || own.contains(&*it.atom.during));
        accesses.sorted_by_key(|access| access.sequence).collect()
    }
}
