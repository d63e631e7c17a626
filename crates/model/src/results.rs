//! What `jriffle test` found. With `"schema": 1` in front, this is `report.json`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    Cause, Details, Diagnosis, ExecutionId, Failure, Fix, KindName, Options, Schedule, Shard,
    Source, TestId, TestName, Verdict,
};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub schedule: Schedule,
    /// Absent for an unsharded or merged run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// The patterns of `--tests`.
    #[serde(default)]
    pub filter: Vec<String>,
    /// `--include` and `--exclude`.
    #[serde(default)]
    pub include: Vec<String>,
    #[serde(default)]
    pub exclude: Vec<String>,
    #[serde(flatten)]
    pub options: Options,
    /// What followed `--`; empty for a build that was found.
    #[serde(default)]
    pub command: Vec<String>,
    /// False while executions or verdicts are still to come, and after an interruption.
    pub complete: bool,
    /// Why the stock run may not have reached every test. With this, the exit code is not 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stopped_early: Option<String>,
    /// Every test that passed or failed in the stock run, sorted.
    pub suite: Vec<TestId>,
    pub stock: Run,
    /// Those that have ended, in the schedule's order.
    pub executions: Vec<Execution>,
    /// Every test with a verdict, sorted. Passing tests are not listed.
    pub tests: Vec<Finding>,
    /// Tests that fail only after a finding has failed in the same JVM. They are not blamed.
    #[serde(default)]
    pub knock_on: Vec<TestId>,
    /// What the user should know about this run, a sentence each.
    #[serde(default)]
    pub notes: Vec<String>,
    #[serde(default = "released_default")]
    pub varied: Vec<KindName>,
    /// Every test JVM that the command started, debugging included. 0 if that was not counted.
    #[serde(default)]
    pub launches: usize,
    /// Tests that could not be run or judged, sorted. With any, the exit code is not 0.
    #[serde(default)]
    pub unjudged: Vec<TestRemark>,
    /// Tests that a rule kept out of some execution, sorted: their own assumption, or a finding that stops them from starting.
    #[serde(default)]
    pub left_out: Vec<TestRemark>,
    /// Tests that `jriffle debug` was asked about and could not make fail, with what it tried.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub never_failed: Vec<TestRemark>,
    /// `jriffle debug` made these results, so they judge only the tests that it was asked about.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub only_debugged: bool,
    /// What a `jriffle debug` that has not reached its end has done, by a digest of its request and of the sources.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub debug_progress: BTreeMap<String, DebugProgress>,
    /// How many tests `--changed-since` left out, since no change can reach them. They are not in `suite`.
    #[serde(default)]
    pub unaffected: usize,
    /// The executions of single kinds that `--time-limit` left out, or gave only some of the tests.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unexplored: Vec<ExecutionId>,
    /// How many findings debugging was asked for and has not reached. It stays above 0 after an interruption.
    #[serde(default)]
    pub awaiting_cause: usize,
    /// What the last `jriffle fix` proved, and the findings for which it has no patch.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fixes: Vec<Fix>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unfixed: Vec<TestRemark>,
}

fn released_default() -> Vec<KindName> {
    vec![KindName::WITH_MODES]
}

/// What the next `jriffle debug` need not do again.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct DebugProgress {
    /// The steps of its search that have ended.
    pub steps: Vec<String>,
    /// The tests whose entries in `tests` or `unjudged` it made.
    pub settled: Vec<TestId>,
    /// For the tests that are still open, what was seen of them.
    pub repeated: Vec<TestRemark>,
    pub failed_otherwise: Vec<TestRemark>,
}

/// Why a test did not run, or has no verdict.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, derive_more::From)]
pub struct TestRemark {
    #[serde(flatten)]
    pub test: TestId,
    /// One sentence.
    pub reason: String,
}

/// One run of the suite. A test of the suite that is in neither list passed, unless its execution left it out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub tests_run: usize,
    pub seconds: f64,
    pub receipts: Vec<Receipt>,
    pub failed: Vec<FailedTest>,
    /// Skipped, or never reached.
    pub not_run: Vec<TestId>,
    /// The reason for each of `not_run`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub why_not_run: Vec<TestRemark>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Execution {
    pub id: ExecutionId,
    /// If it varied several kinds, the ID of each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<ExecutionId>,
    /// Whether the build tool ran it, rather than jriffle starting the test JVMs itself.
    pub through_build: bool,
    /// If set, it ran only these tests. An earlier execution has shown that it can vary nothing in the others, or time ran out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub only: Option<Vec<TestId>>,
    #[serde(flatten)]
    pub run: Run,
}

impl Execution {
    /// One for each kind that it varied.
    pub fn ids(&self) -> &[ExecutionId] {
        match self.parts.is_empty() {
            true => std::slice::from_ref(&self.id),
            false => &self.parts,
        }
    }
}

/// Proof from one test JVM that it ran as asked.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Receipt {
    /// As the runtime inside the JVM reports it. Absent in the stock run.
    pub id: Option<ExecutionId>,
    pub jdk: String,
    pub module: String,
    pub tests: usize,
    pub choices: u64,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FailedTest {
    #[serde(flatten)]
    pub test: TestId,
    pub failure: Failure,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    #[serde(flatten)]
    pub test: TestId,
    /// The framework's name for the test, where that says more.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub display_name: Option<String>,
    /// For a case of a parameterized test, what tells it from the others wherever it stands: its arguments.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub row: Option<String>,
    /// The name that the framework gave that case under `id`, if it is not its name in the stock run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moved_to: Option<TestName>,
    pub verdict: Verdict,
    /// Where it first failed; for a blamed test, the ID of the kind that it depends on. Null if it failed in the stock run.
    pub id: Option<ExecutionId>,
    /// What another kind must vary as well for it to fail.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub with: Option<ExecutionId>,
    /// A command that can be pasted into a shell. Null unless the test is blamed.
    pub replay: Option<String>,
    pub failure: Failure,
    /// The line of the project at which it failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    /// It fails in `full` and in no other mode: it assumes that two traversals agree.
    #[serde(default)]
    pub only_in_full: bool,
    /// The tests that must run before it. Empty if it fails alone.
    #[serde(default)]
    pub needs: Vec<TestName>,
    /// The tests that it needs run at the same time, and not before it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub runs_beside: bool,
    /// For a test that fails alone: the fewest earlier tests that make it pass. None in results that were stored without it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub passes_after: Option<Vec<TestName>>,
    /// Files that a run leaves behind, and that had to be hidden to judge it. They are relative to its JVM's folder.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub leftovers: Vec<String>,
    /// Its replay was tried together with the other findings that have this, and not alone.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub tried_with_others: bool,
    /// It is flaky, and counts as a finding because debugging has proved its cause.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub proved: bool,
    /// The baseline holds it.
    #[serde(default)]
    pub accepted: bool,
    /// Present once `jriffle debug` has looked at it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub debug: Option<Diagnosis>,
    #[serde(flatten)]
    pub details: Details,
}

impl Finding {
    /// The kind that it is blamed for.
    pub fn kind(&self) -> Option<KindName> {
        Some(self.id.filter(|_| self.verdict.blames())?.kind())
    }

    /// Its ID, unless that varies several kinds.
    pub fn own_id(&self) -> Option<ExecutionId> {
        self.id.filter(|id| !id.is_combined())
    }

    pub fn causes(&self) -> &[Cause] {
        self.debug.as_ref().map_or(&[], |found| &found.causes)
    }

    pub fn is_named(&self, pattern: &str) -> bool {
        crate::pattern::is_named(&self.test.name, self.row.as_deref(), pattern)
    }

    pub fn explain(&mut self, diagnosis: Diagnosis) {
        self.proved =
            self.verdict == Verdict::Flaky && diagnosis.causes.iter().any(|cause| !cause.guess);
        self.debug = Some(diagnosis);
    }

    /// Whether it counts as a finding.
    pub fn is_blamed(&self) -> bool {
        self.verdict.blames() || self.proved
    }

    /// The tests of `passes_after`.
    pub fn setters(&self) -> &[TestName] {
        self.passes_after.as_deref().unwrap_or_default()
    }

    /// The earlier tests that decide whether it passes.
    pub fn partners(&self) -> Vec<TestId> {
        self.test.siblings(&[&self.needs, self.setters()].concat())
    }

    /// The tests that it needs, and then the test itself.
    pub fn with_needs(&self) -> Vec<TestId> {
        let names = self.needs.iter().chain([&self.test.name]);
        names.map(|name| self.test.sibling(&name.0)).collect()
    }
}
