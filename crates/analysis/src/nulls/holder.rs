//! The places that a null is handed to, and from which it goes on.

use super::program::{ClassId, MethodId};

/// Its declaring class, and its index there.
pub type FieldId = (ClassId, usize);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Holder {
    Null,
    Parameter(MethodId, usize),
    Field(FieldId),
}

/// A null in the first gets into the second.
pub type Handover = (Holder, Holder);
