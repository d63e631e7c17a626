//! What a caller needs to know of a method.

use derive_more::{BitAnd, BitOr};

use super::facts::Facts;
use super::member::CalleeId;
use super::program::MethodId;
use super::sign::Sign;

/// What a normal return tells of the arguments.
/// As with facts, `a | b` is what follows if both hold, and `a & b` if one of the two does.
#[derive(Debug, Clone, Copy, Default, PartialEq, BitAnd, BitOr)]
pub struct Contract {
    pub on_return: Facts,
    pub if_true: Facts,
    pub if_false: Facts,
}

impl Contract {
    pub const NEVER_RETURNS: Self = Self {
        on_return: Facts::IMPOSSIBLE,
        if_true: Facts::IMPOSSIBLE,
        if_false: Facts::IMPOSSIBLE,
    };
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Subject {
    Method(MethodId),
    /// One that is not in the input.
    Api(CalleeId),
}

/// One way in which a method returns null.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct NullCase {
    /// All of these hold of the parameters.
    pub needs: Facts,
    /// One of these parameters, as `is_unset`, is null.
    pub needs_one_of: Facts,
    pub sign: Sign,
    pub from_handler: bool,
    pub is_doubtful: bool,
    /// The null is an argument, handed back.
    pub is_argument: bool,
    /// The method that returns it to its caller.
    pub returned_by: Subject,
    pub source: Subject,
    pub source_line: Option<u16>,
}

impl NullCase {
    pub fn always(subject: Subject, source_line: Option<u16>, sign: Sign) -> Self {
        Self {
            needs: Facts::NONE,
            needs_one_of: Facts::NONE,
            sign,
            from_handler: false,
            is_doubtful: false,
            is_argument: false,
            returned_by: subject,
            source: subject,
            source_line,
        }
    }

    fn covers(&self, other: &Self) -> bool {
        other.needs.includes(self.needs)
            && (self.needs_one_of.is_empty()
                || !other.needs_one_of.is_empty() && self.needs_one_of.includes(other.needs_one_of))
            && self.sign.strength() >= other.sign.strength()
            && (!self.is_doubtful || other.is_doubtful)
            && (self.from_handler || !other.from_handler || other.sign.is_weak())
    }
}

/// Bounds the work on a method with many returns. Dropping a case can only hide a finding.
const MAX_CASES: usize = 8;

/// Says whether the case adds anything.
pub fn add_case(cases: &mut Vec<NullCase>, case: NullCase) -> bool {
    if cases.iter().any(|known| known.covers(&case)) {
        return false;
    }
    cases.retain(|known| !case.covers(known));
    let fits = cases.len() < MAX_CASES;
    if fits {
        cases.push(case);
    }
    fits
}
