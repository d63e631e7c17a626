//! What the judge remembers for one kind.

use std::collections::BTreeSet;

use jriffle_model::TestId;

use crate::about::About;
use crate::kind::Kind;
use crate::log::Scopes;
use crate::observation::Observation;

pub(super) struct Desk {
    pub about: &'static About,
    pub kind: Box<dyn Kind>,
    /// The methods in which it has nothing to vary. None until an execution has shown that.
    pub needless: Option<BTreeSet<TestId>>,
    /// The tests that it has had its say on.
    pub settled: BTreeSet<TestId>,
    /// Methods that it fails or stops for a known reason, which would hide what other kinds do to them.
    pub spared: BTreeSet<TestId>,
}

impl Desk {
    pub fn new(about: &'static About) -> Self {
        Self {
            about,
            kind: (about.make)(),
            needless: None,
            settled: BTreeSet::new(),
            spared: BTreeSet::new(),
        }
    }

    pub fn has_use_for(&self, method: &TestId) -> bool {
        self.needless.as_ref().is_none_or(|it| !it.contains(method))
    }

    /// Where it has acted in `seen`. None if its log does not tell.
    pub fn scopes<'o>(&self, seen: &'o Observation) -> Option<Scopes<'o>> {
        let is_told = self.about.words.needless.is_some();
        is_told.then(|| Scopes::of(seen.log_of(self.about.name)))
    }

    /// Shows an execution to the kind. From its first, notes the methods that have passed, and around which it has logged nothing.
    pub fn learn(&mut self, seen: &Observation) {
        self.kind.ran(seen);
        let Some(scopes) = self.scopes(seen).filter(|_| self.needless.is_none()) else {
            return;
        };
        let (touched, others): (Vec<_>, Vec<_>) = (seen.steps().filter(|step| step.is_test()))
            .partition(|step| {
                !seen.passed(&step.test)
                    || scopes.surround(&step.test, step.root.as_deref())
                    || self.spared.contains(&step.test.method())
            });
        let [touched, others] = [touched, others]
            .map(|steps| BTreeSet::from_iter(steps.iter().map(|step| step.test.method())));
        self.needless = Some(&others - &touched);
    }
}
