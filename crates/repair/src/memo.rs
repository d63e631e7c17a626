//! What the findings of one project share. One polluter may have hundreds of victims, which all get the same candidates.

use std::cell::RefCell;
use std::collections::HashMap;

use crate::{Candidate, Patch, Project};

#[derive(Default)]
pub struct Memo {
    candidates: RefCell<HashMap<String, Vec<Candidate>>>,
    /// Each patch that was rendered, with why that failed.
    problems: RefCell<Vec<(Patch, Option<String>)>>,
}

impl Memo {
    /// `key` names all that `make` depends on.
    pub(crate) fn candidates(
        &self,
        key: String,
        make: impl FnOnce() -> Vec<Candidate>,
    ) -> Vec<Candidate> {
        let known = self.candidates.borrow().get(&key).cloned();
        known.unwrap_or_else(|| {
            let made = make();
            self.candidates.borrow_mut().insert(key, made.clone());
            made
        })
    }

    /// Why `patch` cannot be made.
    pub(crate) fn problem(&self, project: &Project, patch: &Patch) -> Option<String> {
        let mut problems = self.problems.borrow_mut();
        if let Some((_, problem)) = problems.iter().find(|it| it.0 == *patch) {
            return problem.clone();
        }
        let problem = patch.render(project).err().map(|it| it.to_string());
        problems.push((patch.clone(), problem.clone()));
        problem
    }
}
