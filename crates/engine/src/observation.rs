//! What became of each test in one run.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jriffle_model::{Failure, FailureKind, KindName, Receipt, TestId, TestName};
use serde::{Deserialize, Serialize};

use crate::log::Entry;
use crate::read::Read;

/// What the agent throws in place of a test that it leaves hollow.
const HOLLOW: &str = "dev.jriffle.agent.run.Hollow";

#[derive(Debug, Clone, PartialEq)]
pub enum Ending {
    NotRun(Hindrance),
    /// By its own assumption.
    Skipped,
    Passed,
    Failed(Box<Failure>),
    /// A whole program has no passing and failing, only outcomes that agree or differ.
    Exited(ProgramOutcome),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Hindrance {
    /// The failure of its class, of another of its cases, or of a test that it depends on.
    Behind(TestId),
    /// Its JVM or its build ended first, and this is how.
    Lost(String),
    EndsStockJvm,
    NotOffered,
    /// An earlier execution has shown that nothing in it can be varied, or there was no time for it.
    Needless,
    /// An earlier execution has made it a finding.
    Known,
    /// Its method ran to its end with fewer cases than in the stock run.
    FewerCases,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProgramOutcome {
    /// Of the exit code and stdout.
    pub fingerprint: String,
    /// Null after a signal or a timeout.
    pub exit: Option<i32>,
}

impl Ending {
    pub fn is_same_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Failed(one), Self::Failed(other)) => one.is_same_as(other),
            _ => self == other,
        }
    }

    pub fn failure(&self) -> Option<&Failure> {
        match self {
            Self::Failed(failure) => Some(failure),
            _ => None,
        }
    }

    /// Whether it hung or ended its JVM.
    pub fn is_fatal(&self) -> bool {
        self.failure()
            .is_some_and(|failure| failure.kind != FailureKind::Exception)
    }

    /// None if it ran to its end.
    pub fn why_not_run(&self) -> Option<String> {
        Some(match self {
            Self::Skipped => "its own assumption skipped it".to_owned(),
            Self::NotRun(Hindrance::Behind(other)) => format!("{other} failed before it"),
            Self::NotRun(Hindrance::Lost(how)) => how.clone(),
            Self::NotRun(Hindrance::EndsStockJvm) => {
                "it hangs or ends the JVM on the stock JDK".to_owned()
            }
            Self::NotRun(Hindrance::NotOffered) => "the test framework did not run it".to_owned(),
            Self::NotRun(Hindrance::Needless) => "nothing in it can be varied".to_owned(),
            Self::NotRun(Hindrance::Known) => "it is a finding already".to_owned(),
            Self::NotRun(Hindrance::FewerCases) => "its method had fewer cases".to_owned(),
            Self::Passed | Self::Failed(_) | Self::Exited(_) => return None,
        })
    }

    pub(crate) fn is_needless(&self) -> bool {
        *self == Self::NotRun(Hindrance::Needless)
    }

    fn weight(&self) -> u8 {
        match self {
            Self::NotRun(_) => 0,
            Self::Skipped => 1,
            Self::Passed | Self::Exited(_) => 2,
            Self::Failed(_) => 3,
        }
    }
}

/// A test or a class that started.
#[derive(Debug, Clone)]
pub struct Step {
    pub test: TestId,
    pub ending: Ending,
    pub display: Option<String>,
    /// The outer class or the suite that it ran in.
    pub root: Option<String>,
    /// For a case of a parameterized test, what identifies it wherever it stands.
    pub row: Option<String>,
    /// The name that the framework gave a case, if the stock run had it in another place.
    pub moved_to: Option<TestName>,
    /// A parameterized method, around its cases.
    pub is_container: bool,
    /// It is marked `NoShuffle`.
    pub opts_out: bool,
    /// Its class declares the order of its tests. Only the stock run says so.
    pub is_ordered: bool,
    /// It ran on a thread of a pool, and so perhaps beside other tests.
    pub is_pooled: bool,
    /// How long it took. 0 if it never ended.
    pub millis: u64,
}

impl Step {
    pub fn new(test: TestId, ending: Ending) -> Self {
        Self {
            test,
            ending,
            display: None,
            root: None,
            row: None,
            moved_to: None,
            is_container: false,
            opts_out: false,
            is_ordered: false,
            is_pooled: false,
            millis: 0,
        }
    }

    /// Whether it counts as a test that ran. A container does only if it failed.
    pub fn is_test(&self) -> bool {
        let counts = self.ending.failure().is_some() || !self.is_container;
        counts && !self.test.name.is_class() && self.ending.why_not_run().is_none()
    }

    pub fn is_hollow(&self) -> bool {
        self.ending
            .failure()
            .is_some_and(|failure| failure.exception == HOLLOW)
    }

    /// A name that finds it again in another build.
    pub fn lasting_name(&self) -> TestName {
        match (&self.moved_to, &self.row) {
            (Some(_), Some(row)) => self.test.name.with_row(row),
            _ => self.test.name.clone(),
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Observation {
    /// Each JVM's steps, in the order that they started.
    jvms: Vec<Vec<Step>>,
    /// For a test that ran twice, the step with the worse ending.
    index: BTreeMap<TestId, (usize, usize)>,
    /// The scenario's tests that have no step.
    pub(crate) unreached: BTreeMap<TestId, Ending>,
    pub receipts: Vec<Receipt>,
    pub seconds: f64,
    /// The JVMs that were started for it, which is none if a warm one ran it.
    pub launches: usize,
    pub through_build: bool,
    /// How a JVM or the build ended, if that may have been before its last test.
    pub cut_short: Option<String>,
    /// What the kinds really did.
    pub log: Vec<Entry>,
    /// Those that were made, if the scenario asked for them.
    pub reads: Vec<Read>,
    /// Where in `reads` each repeat of the steps begins.
    pub repeats: Vec<usize>,
    /// For the stock run: the files that came into being while tests ran, relative to their JVM's folder.
    pub written: Vec<String>,
    /// For the stock run: the tests that the build ran and the agent could not follow.
    pub unseen: BTreeSet<TestName>,
    pub given: Given,
}

/// For the stock run: what the build has chosen for its test JVMs. Tests may rely on that.
#[derive(Debug, Clone, Default)]
pub struct Given {
    /// The names of the properties on their command lines, but for those that the user's environment adds.
    pub flags: BTreeSet<String>,
    /// The names of the properties that it sets later, and of the variables that it changes.
    pub settings: BTreeSet<String>,
    /// The text of its scripts.
    pub scripts: Arc<str>,
    /// It passes its own locale and charset as flags, whether or not a script asks for that.
    pub passes_own_defaults: bool,
}

impl Observation {
    pub fn add_jvm(&mut self, steps: Vec<Step>) {
        let jvm = self.jvms.len();
        self.jvms.push(steps);
        for (at, step) in self.jvms[jvm].iter().enumerate() {
            let kept = self.index.entry(step.test.clone()).or_insert((jvm, at));
            if step.ending.weight() > self.jvms[kept.0][kept.1].ending.weight() {
                *kept = (jvm, at);
            }
        }
    }

    /// Whether all of it ran in warm JVMs that had run other scenarios.
    pub fn has_reused_jvms(&self) -> bool {
        self.launches == 0
    }

    pub fn jvms(&self) -> &[Vec<Step>] {
        &self.jvms
    }

    /// Every step of every JVM, repeats included, in the order that they started.
    pub fn all_steps(&self) -> impl Iterator<Item = &Step> {
        self.jvms.iter().flatten()
    }

    pub(crate) fn edit_jvms(&mut self, edit: impl Fn(&mut Vec<Step>)) {
        self.index.clear();
        for mut steps in std::mem::take(&mut self.jvms) {
            edit(&mut steps);
            self.add_jvm(steps);
        }
    }

    /// Drops the steps that a later run is to replace.
    pub(crate) fn forget(&mut self, is_replaced: impl Fn(&Step) -> bool) {
        self.edit_jvms(|steps| steps.retain(|step| !is_replaced(step)));
    }

    /// Says `why` those of `tests` did not run that have no ending yet.
    pub(crate) fn leave_out(&mut self, tests: &[TestId], why: &Hindrance) {
        for test in tests.iter().filter(|test| !self.index.contains_key(test)) {
            let ending = self.unreached.entry(test.clone());
            ending.or_insert_with(|| Ending::NotRun(why.clone()));
        }
    }

    /// Takes in a later run of the tests that this one did not reach.
    pub(crate) fn absorb(&mut self, later: Self) {
        later.jvms.into_iter().for_each(|steps| self.add_jvm(steps));
        self.unreached.extend(later.unreached);
        self.receipts.extend(later.receipts);
        self.seconds += later.seconds;
        self.launches += later.launches;
        self.through_build |= later.through_build;
        self.cut_short = later.cut_short;
        self.log.extend(later.log);
        self.reads.extend(later.reads);

        self.written.extend(later.written);
        self.unseen.extend(later.unseen);
        self.given = later.given;
    }

    pub fn log_of(&self, kind: KindName) -> impl DoubleEndedIterator<Item = &Entry> + Clone {
        self.log.iter().filter(move |entry| entry.kind == kind)
    }

    pub fn step(&self, test: &TestId) -> Option<&Step> {
        self.index.get(test).map(|&(jvm, at)| &self.jvms[jvm][at])
    }

    /// Whether a JVM has run some of `method`, and then the rest of its class to the end.
    pub(crate) fn has_finished(&self, method: &TestId) -> bool {
        let class = method.class();
        self.index.get(method).is_some_and(|&(jvm, _)| {
            let mut runs = self.jvms[jvm].iter().filter(|step| step.test == class);
            runs.next_back()
                .is_some_and(|step| step.ending == Ending::Passed)
        })
    }

    /// One for each test and class, sorted.
    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.index.values().map(|&(jvm, at)| &self.jvms[jvm][at])
    }

    pub fn ending(&self, test: &TestId) -> &Ending {
        let started = self.step(test).map(|step| &step.ending);
        let ending = started.or_else(|| self.unreached.get(test));
        ending.unwrap_or(&Ending::NotRun(Hindrance::NotOffered))
    }

    /// A name that finds `test` again in another build.
    pub fn lasting_name(&self, test: &TestId) -> TestName {
        self.step(test)
            .map_or(test.name.clone(), Step::lasting_name)
    }

    pub fn failure(&self, test: &TestId) -> Option<&Failure> {
        self.ending(test).failure()
    }

    pub fn failed(&self, test: &TestId) -> bool {
        self.failure(test).is_some()
    }

    pub fn seconds_of<'t>(&self, tests: impl IntoIterator<Item = &'t TestId>) -> f64 {
        let steps = tests.into_iter().filter_map(|test| self.step(test));
        steps.map(|step| step.millis as f64 / 1000.0).sum()
    }

    pub fn passed(&self, test: &TestId) -> bool {
        *self.ending(test) == Ending::Passed
    }

    /// Whether `test` ended here as it did in `other`.
    pub fn agrees_on(&self, test: &TestId, other: &Self) -> bool {
        self.ending(test).is_same_as(other.ending(test))
    }

    pub fn fails_like(&self, test: &TestId, expected: &Failure) -> bool {
        self.failure(test).is_some_and(|it| it.is_same_as(expected))
    }

    pub fn failures(&self) -> impl Iterator<Item = (&TestId, &Failure)> {
        self.steps()
            .filter_map(|step| Some((&step.test, step.ending.failure()?)))
    }

    /// The tests that passed or failed, sorted. Classes are left out.
    pub fn tests(&self) -> impl Iterator<Item = &TestId> {
        let ran = self.steps().filter(|step| step.is_test());
        ran.map(|step| &step.test)
    }

    /// A line for the screen.
    pub fn summary(&self, label: &str) -> String {
        let (tests, failed) = (self.tests().count(), self.failures().count());
        let seconds = self.seconds;
        format!("{label}: {tests} tests, {failed} failed, {seconds:.1} s")
    }
}
