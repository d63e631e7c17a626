//! Sets of facts that hold at a point of one method, one bit each.
//!
//! A value is *set* if it is not null or not zero, so that one rule serves references and booleans.

use derive_more::{BitAnd, BitOr, BitOrAssign};
use serde::{Deserialize, Serialize};

/// Later parameters are not followed.
pub const MAX_PARAMETERS: usize = 16;
/// A method with more sources of null is analysed in several passes.
pub const SOURCES_PER_PASS: usize = 75;
const FIRST_SOURCE: usize = 3 * MAX_PARAMETERS;

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, BitAnd, BitOr, BitOrAssign,
)]
pub struct Facts(u128);

impl Facts {
    pub const NONE: Self = Self(0);
    /// Everything follows from what cannot happen.
    pub const IMPOSSIBLE: Self = Self(u128::MAX);
    /// The path may be dead: it skips a loop, or finds null where none is known to come from.
    pub const DOUBTFUL: Self = Self(1 << 124);
    pub const IN_HANDLER: Self = Self(1 << 125);
    pub const SOME_PARAMETER_IS_NULL: Self = Self(1 << 126);
    pub const OF_PARAMETERS: Self = Self((1 << FIRST_SOURCE) - 1);
    pub const OF_SOURCES: Self = Self(((1 << SOURCES_PER_PASS) - 1) << FIRST_SOURCE);

    fn of_parameter(kind: usize, parameter: usize) -> Self {
        match parameter {
            ..MAX_PARAMETERS => Self(1 << (kind * MAX_PARAMETERS + parameter)),
            _ => Self::NONE,
        }
    }

    pub fn is_set(parameter: usize) -> Self {
        Self::of_parameter(0, parameter)
    }

    pub fn is_unset(parameter: usize) -> Self {
        Self::of_parameter(1, parameter)
    }

    pub fn dereferenced(parameter: usize) -> Self {
        Self::of_parameter(2, parameter)
    }

    /// That source's latest value is not null.
    pub fn source(index: usize) -> Self {
        Self(1 << (FIRST_SOURCE + index))
    }

    pub fn is_impossible(self) -> bool {
        self.0 >> 127 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn includes(self, other: Self) -> bool {
        self & other == other
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn only_if(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }

    /// What a caller can use.
    pub fn exported(self) -> Self {
        if self.is_impossible() {
            Self::IMPOSSIBLE
        } else {
            self & Self::OF_PARAMETERS
        }
    }

    pub fn set_parameters(self) -> impl Iterator<Item = usize> {
        self.bits(0, MAX_PARAMETERS)
    }

    pub fn unset_parameters(self) -> impl Iterator<Item = usize> {
        self.bits(MAX_PARAMETERS, MAX_PARAMETERS)
    }

    pub fn dereferenced_parameters(self) -> impl Iterator<Item = usize> {
        self.bits(2 * MAX_PARAMETERS, MAX_PARAMETERS)
    }

    pub fn sources(self) -> impl Iterator<Item = usize> {
        self.bits(FIRST_SOURCE, SOURCES_PER_PASS)
    }

    fn bits(self, first: usize, count: usize) -> impl Iterator<Item = usize> {
        let mut rest = (self.0 >> first) & ((1 << count) - 1);
        std::iter::from_fn(move || {
            let lowest = (rest != 0).then(|| rest.trailing_zeros() as usize);
            rest &= rest.wrapping_sub(1);
            lowest
        })
    }
}

/// All of them hold.
impl FromIterator<Self> for Facts {
    fn from_iter<I: IntoIterator<Item = Self>>(each: I) -> Self {
        each.into_iter().fold(Self::NONE, |all, more| all | more)
    }
}
