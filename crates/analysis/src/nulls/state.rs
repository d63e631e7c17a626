//! What is known at one point of a method.

use super::facts::Facts;
use super::ops::{Name, Spelling};

/// Why a method cannot be followed.
pub type Flaw = &'static str;
pub const BAD_STACK: Flaw = "its operand stack is inconsistent";

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Value {
    /// The sources and parameters whose null it may be. A fact of the state cancels its bit here.
    pub nulls: Facts,
    /// What holds if it is one of those nulls.
    pub if_null: Facts,
    pub if_set: Facts,
    pub if_unset: Facts,
    pub spelling: Spelling,
    /// Its class, if that is known exactly.
    pub class: Option<Name>,
    pub home: Option<Home>,
}

/// Where a value was just loaded from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Home {
    Slot(u16),
    /// An index of the class's members.
    Field(u16),
}

impl Value {
    pub const UNKNOWN: Self = Self {
        nulls: Facts::NONE,
        if_null: Facts::IMPOSSIBLE,
        if_set: Facts::NONE,
        if_unset: Facts::NONE,
        spelling: 0,
        class: None,
        home: None,
    };
    pub const SET: Self = Self {
        if_unset: Facts::IMPOSSIBLE,
        ..Self::UNKNOWN
    };
    pub const UNSET: Self = Self {
        if_set: Facts::IMPOSSIBLE,
        ..Self::UNKNOWN
    };

    pub fn spelled(self, spelling: Spelling) -> Self {
        Self { spelling, ..self }
    }

    pub fn slot(&self) -> Option<u16> {
        match self.home {
            Some(Home::Slot(slot)) => Some(slot),
            _ => None,
        }
    }

    pub fn field(&self) -> Option<u16> {
        match self.home {
            Some(Home::Field(field)) => Some(field),
            _ => None,
        }
    }

    /// What follows from its being set.
    pub fn when_set(&self) -> Facts {
        self.if_set | (self.nulls & Facts::OF_SOURCES)
    }

    /// With the facts of its path folded in, so that it can be joined with one from another path.
    fn under(self, facts: Facts) -> Self {
        let nulls = self.nulls.without(facts);
        Self {
            nulls,
            if_null: if nulls.is_empty() {
                Facts::IMPOSSIBLE
            } else {
                self.if_null | facts
            },
            if_set: self.if_set | facts,
            if_unset: self.if_unset | facts,
            ..self
        }
    }

    fn join(self, other: Self) -> Self {
        // A doubtful null and a parameter's do not add up to a sure one.
        let is_doubtful = [(self, other), (other, self)].iter().any(|(one, two)| {
            !one.if_null.is_impossible()
                && one.if_null.meets(Facts::DOUBTFUL)
                && two.if_null.meets(Facts::SOME_PARAMETER_IS_NULL)
        });
        Self {
            nulls: self.nulls | other.nulls,
            if_null: self.if_null & other.if_null | Facts::DOUBTFUL.only_if(is_doubtful),
            if_set: self.if_set & other.if_set,
            if_unset: self.if_unset & other.if_unset,
            spelling: self.spelling,
            class: self.class.filter(|_| self.class == other.class),
            home: self.home.filter(|_| self.home == other.home),
        }
    }
}

#[derive(Debug, Clone)]
pub struct State {
    pub facts: Facts,
    pub locals: Vec<Value>,
    pub stack: Vec<Value>,
}

impl State {
    /// For keeping at the start of a block.
    pub fn settled(facts: Facts, locals: &[Value], stack: &[Value]) -> Self {
        let settle = |values: &[Value]| values.iter().map(|value| value.under(facts)).collect();
        Self {
            facts,
            locals: settle(locals),
            stack: settle(stack),
        }
    }

    /// Joins another path into a settled state, and says whether that changed it.
    pub fn join(&mut self, facts: Facts, locals: &[Value], stack: &[Value]) -> Result<bool, Flaw> {
        if self.stack.len() != stack.len() {
            return Err(BAD_STACK);
        }
        let mut changed = !facts.includes(self.facts);
        self.facts = self.facts & facts;
        for (own, other) in self
            .locals
            .iter_mut()
            .zip(locals)
            .chain(self.stack.iter_mut().zip(stack))
        {
            let joined = own.join(other.under(facts));
            changed |= joined != *own;
            *own = joined;
        }
        Ok(changed)
    }

    pub fn nulls(&self, value: &Value) -> Facts {
        value.nulls.without(self.facts)
    }

    pub fn assume(&mut self, value: &Value, is_set: bool) {
        self.facts |= if is_set {
            value.when_set()
        } else {
            value.if_unset
        };
        if let Some(slot) = value.slot() {
            let local = &mut self.locals[usize::from(slot)];
            if is_set {
                local.nulls = Facts::NONE;
                local.if_unset = Facts::IMPOSSIBLE;
            } else {
                local.if_set = Facts::IMPOSSIBLE;
            }
        }
    }

    pub fn store(&mut self, slot: u16, value: Value) {
        for earlier in self
            .stack
            .iter_mut()
            .filter(|earlier| earlier.slot() == Some(slot))
        {
            earlier.home = None;
        }
        self.locals[usize::from(slot)] = Value {
            home: None,
            ..value
        };
    }

    pub fn pop(&mut self) -> Result<Value, Flaw> {
        self.stack.pop().ok_or(BAD_STACK)
    }

    /// The index of the deepest of the top `count` slots.
    pub fn below(&self, count: usize) -> Result<usize, Flaw> {
        self.stack.len().checked_sub(count).ok_or(BAD_STACK)
    }

    pub fn replace(&mut self, pop: usize, push: u8, value: Value) -> Result<(), Flaw> {
        self.stack.truncate(self.below(pop)?);
        self.stack.extend(std::iter::repeat_n(value, push.into()));
        Ok(())
    }
}
