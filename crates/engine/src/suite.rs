//! A project's tests: found by one stock run, then run again in any company and under any variation.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use chrono::NaiveDate;
use itertools::Itertools;
use jriffle_model::{ExecutionId, FailedTest, Run, TestId, TestRemark};
use parking_lot::Mutex;
use rayon::prelude::*;

use crate::atom::Atom;
use crate::executor::{Executor, Host, Result};
use crate::observation::{Ending, Hindrance, Observation, Step};
use crate::recover::run_to_end;

use crate::rows::{self, Cases};
use crate::scenario::{Part, Scenario, Variation};
use crate::stock_repeats::StockRepeats;

/// Which of the tests before it a test is run after.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Reach {
    Alone,
    Class,
    Jvm,
}

/// The smallest unit that can be run alone.
pub struct Method {
    pub id: TestId,
    pub jvm: usize,
    pub root: Option<String>,
    pub is_ordered: bool,
    /// The method itself, or its cases.
    pub tests: Vec<TestId>,
}

impl Method {
    fn is_in(&self, class: &TestId) -> bool {
        let (own, name) = (self.id.name.class(), class.name.0.as_str());
        let is_nested = || {
            own.strip_prefix(name)
                .is_some_and(|rest| rest.starts_with('$'))
        };
        self.id.module == class.module
            && (own == name || self.root.as_deref() == Some(name) || is_nested())
    }
}

/// What is known of a failure that is being looked for.
#[derive(Default)]
pub struct Lead {
    /// The only tests to judge.
    pub tests: Option<BTreeSet<TestId>>,
    /// These take the place of what an ID gives.
    pub order: Option<Vec<TestId>>,
    pub settings: Option<Vec<Atom>>,
}

/// Those that an ID stands for on some day, in a suite with this stock run.
pub type Settings =
    Arc<dyn Fn(ExecutionId, NaiveDate, &Observation) -> Option<Vec<Atom>> + Send + Sync>;

pub struct Suite<'a> {
    settings: Settings,
    pub lead: Lead,
    pub stock: Observation,
    pub executor: &'a dyn Executor,
    pub host: &'a dyn Host,
    pub jobs: usize,
    /// In the stock run's order.
    pub methods: Vec<Method>,
    positions: HashMap<TestId, usize>,
    cases: Cases,
    /// Methods and classes that would only hang or end the JVM again, and hold no test that passed.
    fatal: Vec<TestId>,
    /// Methods that pass only in a JVM that the build starts.
    pub(crate) need_build: Mutex<BTreeSet<TestId>>,
    /// Another kind that is on in every run, while a failure that takes two is looked into.
    pub(crate) background: Mutex<Option<Part>>,
    /// Methods that a run did not reach, and their classes.
    pub(crate) missed_lately: Mutex<BTreeSet<TestId>>,
    pub(crate) repeats: StockRepeats,
    /// The tests and classes that have passed since the stock run.
    pub(crate) passed_again: Mutex<HashSet<TestId>>,
    /// Those that have passed in a JVM that jriffle has started itself.
    pub(crate) passed_directly: Mutex<HashSet<TestId>>,
    launches: AtomicUsize,
}

impl<'a> Suite<'a> {
    /// This suite without the tests and classes that are not `wanted`.
    pub fn narrowed(&self, wanted: impl Fn(&Step) -> bool) -> Self {
        let mut stock = self.stock.clone();
        stock.edit_jvms(|steps| steps.retain(&wanted));
        Self::of(
            stock,
            self.settings.clone(),
            self.executor,
            self.host,
            self.jobs,
        )
    }

    /// This suite with `executor` in place of its own, and with the endings of `seen` in place of the stock run's.
    pub fn as_seen<'b>(&self, seen: &Observation, executor: &'b dyn Executor) -> Suite<'b>
    where
        'a: 'b,
    {
        let mut stock = self.stock.clone();
        stock.edit_jvms(|steps| {
            for step in steps {
                if seen.step(&step.test).is_some() || seen.unreached.contains_key(&step.test) {
                    step.ending = seen.ending(&step.test).clone();
                }
            }
        });
        stock.launches = 0;
        let suite = Suite::of(stock, self.settings.clone(), executor, self.host, self.jobs);
        suite.need_build.lock().clone_from(&self.need_build.lock());
        suite
    }

    pub(crate) fn of(
        stock: Observation,
        settings: Settings,
        executor: &'a dyn Executor,
        host: &'a dyn Host,
        jobs: usize,
    ) -> Self {
        let (mut methods, mut positions) = (Vec::new(), HashMap::new());
        let mut crashed = HashMap::new();
        for (jvm, steps) in stock.jvms().iter().enumerate() {
            // A JVM that went on after a crash counts as the same: without the crash, it is.
            let module = steps.first().map(|step| &step.test.module);
            let jvm = crashed.remove(&module).unwrap_or(jvm);
            if steps.iter().any(|step| step.ending.is_fatal()) {
                crashed.insert(module, jvm);
            }
            for step in steps.iter().filter(|step| step.is_test()) {
                let at = *positions
                    .entry(step.test.method())
                    .or_insert_with_key(|id| {
                        methods.push(Method {
                            id: id.clone(),
                            jvm,
                            root: step.root.clone(),
                            is_ordered: step.is_ordered,
                            tests: Vec::new(),
                        });
                        methods.len() - 1
                    });
                methods[at].tests.push(step.test.clone());
            }
        }
        let mut suite = Self {
            settings,
            lead: Lead::default(),
            launches: stock.launches.into(),
            cases: rows::cases_of(&stock),
            repeats: StockRepeats::of(&stock),
            stock,
            executor,
            host,
            jobs: jobs.max(1),
            methods,
            positions,
            fatal: Vec::new(),
            need_build: Mutex::default(),
            missed_lately: Mutex::default(),
            passed_again: Mutex::default(),
            passed_directly: Mutex::default(),
            background: Mutex::default(),
        };
        let fatal = suite.stock.steps().filter(|step| step.ending.is_fatal());
        let has_passed = |at: usize| {
            suite.methods[at]
                .tests
                .iter()
                .any(|test| suite.stock.passed(test))
        };
        let fatal =
            fatal.filter(|step| !suite.positions_of(&step.test).into_iter().any(has_passed));
        suite.fatal = fatal.map(|step| step.test.method()).collect();
        suite
    }

    /// Starts a phase that takes about so many `launches`.
    pub fn announce(&self, launches: usize, phase: &str) {
        self.host.expect_launches(launches);
        self.host.phase(phase);
    }

    /// Every test JVM so far, the stock run's included.
    pub fn launches(&self) -> usize {
        self.launches.load(Ordering::Relaxed)
    }

    /// # Panics
    /// If the stock run had no such method.
    pub fn method(&self, id: &TestId) -> &Method {
        &self.methods[self.positions[id]]
    }

    /// Of a test's method, or of each method that runs inside a class.
    pub fn positions_of(&self, test: &TestId) -> Vec<usize> {
        if test.name.is_class() {
            let all = 0..self.methods.len();
            all.filter(|&at| self.methods[at].is_in(test)).collect()
        } else {
            Vec::from_iter(self.positions.get(&test.method()).copied())
        }
    }

    /// The methods that the stock run had before `test`.
    pub fn company(&self, test: &TestId, reach: Reach) -> Vec<&TestId> {
        let first = self.positions_of(test).first().copied();
        let Some(first) = first.filter(|_| reach != Reach::Alone) else {
            return Vec::new();
        };
        let earlier = self.methods[..first].iter().filter(|method| {
            method.jvm == self.methods[first].jvm
                && !self.fatal.contains(&method.id)
                && (reach == Reach::Jvm || method.id.name.class() == test.name.class())
        });
        earlier.map(|method| &method.id).collect()
    }

    /// Each once, and in the stock run's order.
    pub fn methods_of<'t>(&self, tests: impl IntoIterator<Item = &'t TestId>) -> Vec<TestId> {
        let positions = tests.into_iter().flat_map(|test| self.positions_of(test));
        let positions = positions.sorted().dedup();
        positions.map(|at| self.methods[at].id.clone()).collect()
    }

    /// Adds, at the end, the failures of the stock run that are still to be repeated. That saves launches of their own.
    pub(crate) fn with_stock_failures(&self, mut scenario: Scenario) -> Scenario {
        let classes = BTreeSet::from_iter(scenario.steps.iter().map(|step| step.name.class()));
        let mut riders = self.methods_of(&self.repeats.waiting());
        // Those would run amid the others, or need another JVM.
        riders.retain(|rider| {
            let Method { jvm, root, .. } = &self.methods[self.positions[rider]];
            let mut steps = scenario
                .steps
                .iter()
                .map(|step| &self.methods[self.positions[step]]);
            !classes.contains(rider.name.class())
                && steps.clone().any(|step| step.jvm == *jvm)
                && (root.is_none() || steps.all(|step| step.root != *root))
        });
        scenario.steps.extend(riders);
        scenario
    }

    /// Runs the methods of `tests`, each once and in the stock run's order.
    pub fn scenario<'t>(
        &self,
        variation: impl Into<Variation>,
        tests: impl IntoIterator<Item = &'t TestId>,
    ) -> Scenario {
        let steps = self.methods_of(tests);
        let need_build = self.need_build.lock();
        Scenario {
            through_build: steps.iter().any(|step| need_build.contains(step)),
            steps,
            variation: self.resolved(variation.into()),
            ..Scenario::default()
        }
    }

    /// From now on, the build starts each run that has one of `tests`.
    pub fn require_build<'t>(&self, tests: impl IntoIterator<Item = &'t TestId>) {
        self.need_build.lock().extend(self.methods_of(tests));
    }

    /// With the background, and with the settings that its IDs stand for here.
    pub fn resolved(&self, mut variation: Variation) -> Variation {
        if let Some(mut other) = self.background.lock().clone()
            && (variation.parts.iter()).all(|part| part.id.kind() != other.id.kind())
        {
            other.settings.take_if(|_| variation.control);
            variation.parts.push(other);
        }
        for part in variation
            .parts
            .iter_mut()
            .filter(|it| it.settings.is_none())
        {
            let usual = (self.settings)(part.id, self.host.today(), &self.stock);
            part.settings = usual.map(|usual| match variation.control {
                true => Vec::new(),
                false => self.lead.settings.clone().unwrap_or(usual),
            });
        }
        variation
    }

    /// Runs `steps` as they stand, which only a JVM that jriffle starts can do.
    pub fn arranged(&self, variation: Variation, mut steps: Vec<TestId>) -> Scenario {
        steps.retain(|step| self.positions.contains_key(step));
        Scenario {
            steps,
            variation: self.resolved(variation),
            ..Scenario::default()
        }
    }

    pub fn run(&self, scenario: &Scenario) -> Result<Observation> {
        self.run_on(self.executor, scenario)
    }

    /// Every test of the scenario has an ending in the result.
    pub fn run_on(&self, executor: &dyn Executor, scenario: &Scenario) -> Result<Observation> {
        let mut asked = scenario.clone();
        asked.steps.retain(|step| !self.fatal.contains(step));
        asked.avoid.clone_from(&self.fatal);
        let mut seen = Observation::default();
        if !asked.steps.is_empty() {
            self.host.launching();
            let is_stopped =
                |step: &TestId, seen: &Observation| self.failed_class(step, seen).is_some();
            seen = run_to_end(executor, asked, is_stopped)?;
        }
        self.launches.fetch_add(seen.launches, Ordering::Relaxed);
        seen.edit_jvms(|steps| {
            rows::align(&self.cases, steps);
            name_blockers(steps);
        });
        self.take_note(scenario, &seen);
        let methods = scenario
            .steps
            .iter()
            .map(|step| &self.methods[self.positions[step]]);
        for method in methods {
            let mut why = None;
            for test in &method.tests {
                if seen.step(test).is_none() {
                    let ending = why
                        .get_or_insert_with(|| self.unreached(method, &seen))
                        .clone();
                    seen.unreached.insert(test.clone(), ending);
                }
                if let Ending::NotRun(Hindrance::Lost(_) | Hindrance::NotOffered) =
                    seen.ending(test)
                {
                    self.missed_lately
                        .lock()
                        .extend([test.method(), test.class()]);
                }
            }
        }
        Ok(seen)
    }

    fn take_note(&self, scenario: &Scenario, seen: &Observation) {
        if !scenario.hollow {
            self.repeats.count(&self.stock, seen);
        }
        if scenario.warm && seen.has_reused_jvms() {
            return;
        }
        let direct = (!seen.through_build).then_some(&self.passed_directly);
        for list in direct.into_iter().chain([&self.passed_again]) {
            let mut known = list.lock();
            for step in seen.all_steps().filter(|it| it.ending == Ending::Passed) {
                if !known.contains(&step.test) {
                    known.insert(step.test.clone());
                }
            }
        }
    }

    /// The steps of what runs around a method: the method as a container, its class, the outer classes, and the suite.
    fn around<'o>(&self, method: &TestId, seen: &'o Observation) -> Vec<&'o Step> {
        let class = method.name.class();
        let outer = class.match_indices('$').map(|(at, _)| &class[..at]);
        let root = self.methods[self.positions[method]].root.as_deref();
        let names = [&method.name.0, class].into_iter().chain(outer).chain(root);
        names
            .filter_map(|name| seen.step(&method.sibling(name)))
            .collect()
    }

    fn failed_class<'o>(&self, method: &TestId, seen: &'o Observation) -> Option<&'o Step> {
        let mut around = self.around(method, seen).into_iter();
        around.find(|step| step.ending.failure().is_some())
    }

    /// Why a test of `method` has no step.
    fn unreached(&self, method: &Method, seen: &Observation) -> Ending {
        let fatal_case = || {
            method
                .tests
                .iter()
                .find(|case| seen.ending(case).is_fatal())
        };
        let failed = self.failed_class(&method.id, seen).map(|step| &step.test);
        let is_skipped = |step: &&Step| step.ending == Ending::Skipped;
        Ending::NotRun(match failed.or_else(fatal_case) {
            _ if self.fatal.contains(&method.id) => Hindrance::EndsStockJvm,
            Some(other) => Hindrance::Behind(other.clone()),
            None if self.around(&method.id, seen).iter().any(is_skipped) => return Ending::Skipped,
            None if seen.has_finished(&method.id) => Hindrance::FewerCases,
            None => (seen.cut_short.clone()).map_or(Hindrance::NotOffered, Hindrance::Lost),
        })
    }

    /// The results are in the order of `scenarios`, and at most `jobs` run at once.
    pub fn run_all(&self, scenarios: &[Scenario]) -> Result<Vec<Observation>> {
        let run = |scenario| self.run(scenario);
        match self.jobs.min(scenarios.len()) {
            0 | 1 => scenarios.iter().map(run).collect(),
            threads => rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()?
                .install(|| scenarios.par_iter().with_max_len(1).map(run).collect()),
        }
    }

    /// Runs `scenario` up to `times` times. Returns those of `watched` that always end in one way, with that way.
    pub fn steady(
        &self,
        scenario: &Scenario,
        watched: &[TestId],
        times: usize,
    ) -> Result<BTreeMap<TestId, Ending>> {
        let mut steady: Option<BTreeMap<TestId, Ending>> = None;
        for side_by_side in vec![scenario.clone(); times].chunks(self.jobs) {
            if watched.is_empty() || steady.as_ref().is_some_and(BTreeMap::is_empty) {
                break;
            }
            for seen in self.run_all(side_by_side)? {
                let first = |test: &TestId| (test.clone(), seen.ending(test).clone());
                steady
                    .get_or_insert_with(|| watched.iter().map(first).collect())
                    .retain(|test, ending| ending.is_same_as(seen.ending(test)));
            }
        }
        Ok(steady.unwrap_or_default())
    }

    /// Runs `doubted` unvaried, after their classes and then after all that came before them. Those that pass only through the build go through it
    /// from now on. Returns the ones that do not pass either way, each with its last ending.
    pub fn vet(
        &self,
        control: &Variation,
        mut doubted: Vec<TestId>,
    ) -> Result<BTreeMap<TestId, Ending>> {
        let (mut seen, mut last) = (Observation::default(), None);
        for (reach, through_build) in [
            (Reach::Class, false),
            (Reach::Jvm, false),
            (Reach::Jvm, true),
        ] {
            if doubted.is_empty() || through_build && seen.through_build {
                break;
            }
            let mut scenario = self.in_company(control.clone(), &doubted, reach, &BTreeSet::new());
            scenario.through_build |= through_build;
            let is_alone = reach == Reach::Class && scenario.steps == self.methods_of(&doubted);
            if is_alone || last.replace(scenario.clone()).as_ref() == Some(&scenario) {
                continue;
            }
            seen = self.run(&scenario)?;
            let passed = Vec::from_iter(doubted.extract_if(.., |test| seen.passed(test)));
            if through_build {
                self.require_build(&passed);
            }
        }
        let with_ending = |test: TestId| (test.clone(), seen.ending(&test).clone());
        Ok(doubted.into_iter().map(with_ending).collect())
    }

    /// Runs `tests` after the company of each, less the `unwanted` methods.
    pub fn in_company(
        &self,
        variation: Variation,
        tests: &[TestId],
        reach: Reach,
        unwanted: &BTreeSet<TestId>,
    ) -> Scenario {
        // The company of the last test of a class or a JVM holds that of the others.
        let mut last = HashMap::new();
        let firsts = tests
            .iter()
            .filter_map(|test| self.positions_of(test).first().copied());
        for at in firsts.sorted() {
            let Method { id, jvm, .. } = &self.methods[at];
            last.insert((jvm, (reach == Reach::Class).then(|| id.name.class())), id);
        }
        let earlier = last
            .into_values()
            .flat_map(|test| self.company(test, reach));
        self.scenario(
            variation,
            earlier.filter(|test| !unwanted.contains(test)).chain(tests),
        )
    }

    /// The tests that the execution `seen` has not left out.
    pub(crate) fn meant_for<'s>(
        &'s self,
        seen: &'s Observation,
    ) -> impl Iterator<Item = &'s TestId> {
        self.stock
            .tests()
            .filter(|test| !seen.ending(test).is_needless())
    }

    /// `seen` as it is stored.
    pub(crate) fn to_run(&self, seen: &Observation) -> Run {
        let failed = seen.failures().map(|(test, failure)| FailedTest {
            test: test.clone(),
            failure: failure.clone(),
        });
        let why_not_run = Vec::from_iter(self.meant_for(seen).filter_map(|test| {
            let reason = format!("It did not run: {}.", seen.ending(test).why_not_run()?);
            Some(TestRemark::from((test.clone(), reason)))
        }));
        Run {
            tests_run: seen.tests().count(),
            seconds: seen.seconds,
            receipts: seen.receipts.clone(),
            failed: failed.collect(),
            not_run: why_not_run.iter().map(|why| why.test.clone()).collect(),
            why_not_run,
        }
    }
}

/// A framework that holds a test back does not say for whom. The last failure before it is the likeliest.
fn name_blockers(steps: &mut [Step]) {
    let mut last_failed = None;
    for step in steps {
        match (&step.ending, &last_failed) {
            (Ending::Failed(_), _) => last_failed = Some(step.test.clone()),
            (Ending::NotRun(Hindrance::NotOffered), Some(other)) => {
                step.ending = Ending::NotRun(Hindrance::Behind(other.clone()));
            }
            _ => {}
        }
    }
}
