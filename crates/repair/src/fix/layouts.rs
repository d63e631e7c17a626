//! What the build's own formatter has made of patched files.

use std::cell::RefCell;
use std::collections::HashMap;

use crate::FileChange;

#[derive(Default)]
pub struct Layouts(RefCell<HashMap<Vec<u8>, Vec<u8>>>);

impl Layouts {
    pub fn learn(&self, rendered: &FileChange, formatted: Vec<u8>) {
        let rendered = rendered.after.clone();
        self.0.borrow_mut().insert(rendered, formatted);
    }

    /// `rendered`, with each file as the formatter has left it.
    pub fn applied(&self, rendered: &[FileChange]) -> Vec<FileChange> {
        let known = self.0.borrow();
        let formatted = |change: &FileChange| FileChange {
            after: known.get(&change.after).unwrap_or(&change.after).clone(),
            ..change.clone()
        };
        rendered.iter().map(formatted).collect()
    }
}
