//! A test's first entry in the results.

use jriffle_model::{ExecutionId, Finding, TestId, Verdict};

use crate::observation::Step;
use crate::suite::Suite;

impl Suite<'_> {
    /// `step` is the test as it failed.
    pub fn finding(
        &self,
        test: &TestId,
        verdict: Verdict,
        id: Option<ExecutionId>,
        step: Option<&Step>,
    ) -> Finding {
        let host = self.host;
        let display = step.and_then(|step| step.display.clone());
        let says_more = |display: &String| !test.name.0.ends_with(display.trim_end_matches("()"));
        let failure = step
            .and_then(|step| step.ending.failure().cloned())
            .unwrap_or_default();
        Finding {
            test: test.clone(),
            display_name: display.filter(says_more),
            row: step.and_then(|step| step.row.clone()),
            moved_to: step.and_then(|step| step.moved_to.clone()),
            verdict,
            id,
            source: host
                .source(&failure.place, &test.module)
                .or_else(|| host.declaration(test)),
            failure,
            passes_after: Some(Vec::new()),
            ..Finding::default()
        }
    }
}
