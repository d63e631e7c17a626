//! What the partners of some findings change, and what it says about a finding when that is put back.

use std::collections::{BTreeSet, HashMap, HashSet};

use itertools::Itertools;
use jriffle_model::{Cause, Details, Diagnosis, Source, TestId, TestName};

use super::partners::Pairing;
use super::state::{self, Owner, StateUse, Undo};
use super::twice::{self, Runs, Twice};
use jriffle_engine::{Ending, Observation, Probe, Result, Scenario};

/// The field of a cause whose line makes the test pass.
const SETS_UP: &str = "sets_up";
const TABLE: &str = "table ";
const MOCK: &str = " mock of ";

pub fn deed(cause: &Cause) -> String {
    let state = cause.what();
    // All but a field are named in words.
    let the = if state.split('[').next().is_some_and(|it| it.contains(' ')) {
        "the "
    } else {
        ""
    };
    match cause.details.get(SETS_UP) {
        Some(true) => format!("sets up {the}{state} for another test"),
        _ if state.contains(MOCK) => format!("never closes its {state}"),
        _ if state.starts_with("file ") => format!("leaves the {state} behind"),
        _ => format!("leaves {the}{state} changed"),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Dependence {
    FailsAfter,
    PassesAfter,
    FailsAgain,
}

/// The likeliest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likelihood {
    /// The test uses it, and it is the project's or the JDK's.
    Near,
    Held,
    InLibrary,
    /// A refused write also ends the partner early, so all else that it may change must be ruled out first.
    Table,
    Unused,
}

/// A run with the state tracked.
pub struct Tracked {
    /// Whether the static fields of libraries were tracked too.
    pub libraries: bool,
    seen: Observation,
    by_scope: HashMap<TestName, Vec<StateUse>>,
    /// The tests that passed and ran again.
    ran_twice: HashSet<TestId>,
    /// If writes to a table were refused, which fails a first run: how the second run of each test ended.
    after_refusal: HashMap<TestId, Ending>,
}

impl Tracked {
    pub fn of(pairing: &Pairing, libraries: bool, undo: &[Undo], seen: Observation) -> Self {
        let uses = state::uses(&seen, pairing.id.kind()).into_iter();
        let runs = Runs::of(&seen);
        let tests = || seen.steps().map(|step| &step.test);
        let ran_twice = tests().filter(|test| !matches!(runs.twice(test), Twice::Untried));
        let refuses = |test: &&TestId| {
            let is_own = |it: &Undo| it.scope.0 == test.name.method();
            undo.iter()
                .any(|it| is_own(it) && it.state.starts_with(TABLE))
        };
        let second = |test: &TestId| Some((test.clone(), runs.second(test)?.ending.clone()));
        Self {
            after_refusal: tests().filter(refuses).filter_map(second).collect(),
            by_scope: uses.into_group_map_by(|it| it.scope.clone()),
            ran_twice: ran_twice.cloned().collect(),
            libraries,
            seen,
        }
    }

    fn uses(&self, scope: &str) -> &[StateUse] {
        let uses = self.by_scope.get(&TestName(scope.to_owned()));
        uses.map_or(&[], Vec::as_slice)
    }
}

/// Findings with the same partners, or one that is its own.
pub struct Inquiry<'a> {
    dependence: Dependence,
    partners: Vec<TestId>,
    pub tests: Vec<TestId>,
    /// Those that have no diagnosis yet.
    pub open: Vec<&'a Probe<'a>>,
    /// Whether a class may stand for its test. Two tests that run twice in one launch may share a set-up.
    pub counts_set_up: bool,
}

/// Runs all tests of `inquiries`, each after its partners.
pub fn scenario(pairing: &Pairing, inquiries: &[Inquiry]) -> Scenario {
    if pairing.id.kind() == twice::KIND {
        let partners = inquiries.iter().map(|it| it.partners.clone()).concat();
        let tests = inquiries.iter().map(|it| it.tests.clone()).concat();
        let steps = twice::steps(pairing.suite, pairing.layout, &partners, &tests, false);
        return pairing.arranged(steps);
    }
    let steps = inquiries.iter().flat_map(|it| it.steps(pairing));
    pairing.arranged(steps.unique().collect())
}

impl<'a> Inquiry<'a> {
    pub fn new(pairing: &Pairing, probes: Vec<&'a Probe<'a>>) -> Self {
        let dependence = match pairing.id.kind() {
            twice::KIND => Dependence::FailsAgain,
            _ if probes[0].setters.is_empty() => Dependence::FailsAfter,
            _ => Dependence::PassesAfter,
        };
        Self {
            dependence,
            partners: [&probes[0].earlier[..], &probes[0].setters].concat(),
            tests: probes.iter().map(|probe| probe.test.clone()).collect(),
            open: probes,
            counts_set_up: true,
        }
    }

    pub fn steps(&self, pairing: &Pairing) -> Vec<TestId> {
        pairing.steps(&self.partners, &self.tests)
    }

    /// Whether the partners had their effect on the test in `run`. None if it ended in a third way.
    pub fn had_effect(&self, probe: &Probe, run: &Tracked) -> Option<bool> {
        let second = run.after_refusal.get(&probe.test);
        if self.dependence == Dependence::FailsAgain
            && second.is_none()
            && !run.ran_twice.contains(&probe.test)
        {
            return None;
        }
        let ending = second.unwrap_or(run.seen.ending(&probe.test));
        // How a victim fails may depend on the other victims before it.
        let is_shared = self.dependence == Dependence::FailsAfter && self.tests.len() > 1;
        let has_failed =
            ending.is_same_as(&probe.failing) || is_shared && ending.failure().is_some();
        (has_failed || *ending == Ending::Passed)
            .then_some(has_failed != (self.dependence == Dependence::PassesAfter))
    }

    /// Whose changes count. A class stands for its test, unless the finding needs that set-up itself.
    fn scopes<'t>(&'t self, test: &'t TestId) -> BTreeSet<&'t str> {
        let is_rerun = self.dependence == Dependence::FailsAgain;
        let writers = match is_rerun {
            true => std::slice::from_ref(test),
            false => &self.partners,
        };
        let scopes = writers.iter().map(|TestId { name, .. }| {
            match self.counts_set_up && (is_rerun || name.class() != test.name.class()) {
                true => name.class(),
                false => name.method(),
            }
        });
        scopes.collect()
    }

    /// What may be behind the outcome of `test` in `run`.
    pub fn candidates(&self, test: &TestId, run: &Tracked) -> Vec<(Likelihood, Undo)> {
        let class = test.name.class();
        let shares_class = self.partners.iter().any(|it| it.name.class() == class);
        let own = [test.name.method()]
            .into_iter()
            .chain((!shares_class).then_some(class));
        let used = HashSet::<_>::from_iter(own.flat_map(|it| run.uses(it)).map(|it| &it.state));
        let uses = self.scopes(test).into_iter().flat_map(|it| run.uses(it));
        // Both runs of a test need what the set-up of its class writes to a table.
        let is_moved = |it: &&StateUse| {
            self.dependence == Dependence::FailsAgain && it.owner == Owner::Database
        };
        let uses = uses
            .filter(|it| !is_moved(it))
            .chain(run.uses(test.name.method()).iter().filter(is_moved));
        let matters = |it: &&StateUse| {
            let needs_reader = matches!(it.owner, Owner::Held | Owner::Database);
            it.change.is_some() && (!needs_reader || used.contains(&it.state))
        };
        let ranked = uses.filter(matters).map(|it| {
            let likelihood = match (it.owner, used.contains(&it.state)) {
                (Owner::Jdk, _) | (Owner::Project, true) => Likelihood::Near,
                (Owner::Held, _) => Likelihood::Held,
                (Owner::Library, true) => Likelihood::InLibrary,
                // A set-up may create every table.
                (Owner::Database, _)
                    if it
                        .change
                        .as_ref()
                        .is_some_and(|it| it.after.ends_with("CREATE")) =>
                {
                    Likelihood::Unused
                }
                (Owner::Database, _) => Likelihood::Table,
                _ => Likelihood::Unused,
            };
            let (scope, state) = (it.scope.clone(), it.state.clone());
            (likelihood, Undo { scope, state })
        });
        let ranked = ranked.filter(|it| run.libraries || it.0 <= Likelihood::Held);
        ranked.sorted().dedup().collect()
    }

    /// The first of `runs` that shows the change describes it. Only state that is undone has its write looked for.
    pub fn cause(
        &self,
        pairing: &Pairing,
        test: &TestId,
        undo: &Undo,
        mut runs: [&Tracked; 2],
    ) -> Cause {
        // A refusal ends the partner at its first write, which may only create the table.
        if undo.state.starts_with(TABLE) {
            runs.reverse();
        }
        let uses = runs.into_iter().flat_map(|run| run.uses(&undo.scope.0));
        let mut uses = uses.filter(|it| it.state == undo.state);
        let change = uses.find_map(|it| it.change.clone()).unwrap_or_default();
        let host = pairing.suite.host;
        let own = change.stack.iter();
        let own = Vec::from_iter(own.filter_map(|frame| host.source(frame, &test.module)));
        // The edit goes where the partner makes its call, and not into the setter that it calls.
        let class = undo.scope.outermost_class();
        let is_partners = |it: &&Source| {
            let rest = it.frame.strip_prefix(class);
            rest.is_some_and(|rest| rest.starts_with(['.', '$']))
        };
        let source = own.iter().find(is_partners).or(own.last()).cloned();
        let source = source.or_else(|| host.declaration(&test.sibling(&undo.scope.0)));
        let (mut passing, mut failing) = (change.before, change.after);
        let mut path = &*change.path;
        if let Some(collection) = path.strip_suffix(".size()") {
            (path, passing, failing) = (
                collection,
                format!("size {passing}"),
                format!("size {failing}"),
            );
        }
        let mut details = Details::default();
        let fix = match self.dependence {
            Dependence::PassesAfter => {
                std::mem::swap(&mut passing, &mut failing);
                details.set(SETS_UP, true);
                "Set it in the set-up of the test that needs it."
            }
            _ if undo.state.starts_with("file ") => {
                "Write into a temporary folder of the test's own, or delete the file in its tear-down."
            }
            _ if undo.state.starts_with(TABLE) => {
                "Roll the test's changes back, or remove its rows in its tear-down."
            }
            _ if undo.state.contains(MOCK) => {
                "Close the mock, in a try-with-resources or in the tear-down."
            }
            Dependence::FailsAfter => {
                "Put it back in the tear-down of the test that changes it, or reset it in the set-up of those that read it."
            }
            Dependence::FailsAgain => "Reset it in the test's set-up or tear-down.",
        };
        let site = source.as_ref().map(|it| &it.frame).or(change.stack.first());
        Cause {
            kind: pairing.id.kind().to_string(),
            subject: format!("{}{path}", undo.state),
            api: undo.state.clone(),
            site: site.cloned().unwrap_or_default(),
            details,
            stack: change.stack,
            source,
            passing_value: Some(passing),
            failing_value: Some(failing),
            fix: fix.to_owned(),
            ..Cause::default()
        }
    }

    pub fn diagnosis(
        &self,
        pairing: &Pairing,
        test: &TestId,
        causes: Vec<Cause>,
        remark: Option<&str>,
    ) -> Result<Diagnosis> {
        let replayed = Inquiry {
            partners: match self.dependence {
                Dependence::PassesAfter => Vec::new(),
                _ => self.partners.clone(),
            },
            tests: vec![test.clone()],
            open: Vec::new(),
            ..*self
        };
        let scenario = scenario(pairing, &[replayed]);
        Ok(Diagnosis {
            replay: Some(pairing.suite.host.replay_command(&scenario, test)?),
            causes,
            minimal: remark.is_none(),
            remark: remark.map(str::to_owned),
            ..Diagnosis::default()
        })
    }
}
