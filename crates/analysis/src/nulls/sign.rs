//! The reasons to think that a method returns null, and how much each says alone.

use super::ops::Name;

/// In percent: how likely an unchecked use is to meet the null, before any caller is asked.
pub type Chance = u8;

pub const EVEN: Chance = 50;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Sign {
    /// A `null` in the input's code, or an entry of `specs/nulls` without a chance.
    Written,
    Annotated,
    Field(NullField),
    /// An entry of `specs/nulls` with `unless_after`.
    Lookup(Chance),
    /// The JDK's code returns it, or a correction says so.
    Jdk(Chance),
    /// A lookup's or a getter's result, which a method tests and still returns.
    Tested,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct NullField {
    pub name: Name,
    pub cause: FieldCause,
    pub is_tested: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FieldCause {
    Unset,
    Stored,
    Annotated,
}

impl Sign {
    /// A weak sign is listed only where the code's own beliefs bear it out.
    pub fn is_weak(self) -> bool {
        match self {
            Self::Written | Self::Annotated | Self::Tested => false,
            Self::Jdk(chance) => chance < EVEN,
            Self::Field(_) | Self::Lookup(_) => true,
        }
    }

    /// The others are weighed as a whole, so a test that finds their null is no dead path.
    pub fn is_certain(self) -> bool {
        !self.is_weak() && self != Self::Tested
    }

    pub fn chance(self) -> Chance {
        match self {
            Self::Written | Self::Annotated | Self::Tested => EVEN,
            Self::Lookup(chance) | Self::Jdk(chance) => chance,
            Self::Field(field) => match (field.cause, field.is_tested) {
                (FieldCause::Annotated, _) => EVEN,
                (FieldCause::Stored, true) => 40,
                (FieldCause::Unset, true) => 35,
                (FieldCause::Stored, false) => 25,
                (FieldCause::Unset, false) => 20,
            },
        }
    }

    /// For choosing between two.
    pub fn strength(self) -> (bool, bool, Chance) {
        (self == Self::Written, !self.is_weak(), self.chance())
    }
}

/// `annotation` is a descriptor. Any package counts, since there are dozens.
pub fn means_nullable(annotation: &str) -> bool {
    let mut parts = annotation.trim_end_matches(';').rsplit(['/', '$']);
    let name = parts.next().unwrap_or_default();
    // A class in no package still has the descriptor's `L`.
    let name = match parts.next() {
        Some(_) => name,
        None => name.get(1..).unwrap_or_default(),
    };
    [
        "Nullable",
        "CheckForNull",
        "NullableDecl",
        "NullableType",
        "RecentlyNullable",
    ]
    .contains(&name)
}
