//! Calls that may give null, and how many of their callers check.

use super::member::CalleeId;
use super::sources::Source;
use super::summary::NullCase;

#[derive(Clone, Copy, Default)]
pub struct Callers {
    pub checked: usize,
    pub unchecked: usize,
}

impl Callers {
    pub fn add(&mut self, is_unchecked: bool) {
        self.unchecked += usize::from(is_unchecked);
        self.checked += usize::from(!is_unchecked);
    }
}

pub struct Call {
    pub source: Source,
    pub callee: CalleeId,
    pub case: NullCase,
}
