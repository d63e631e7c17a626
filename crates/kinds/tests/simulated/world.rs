//! Simulated tests, and the executor and host that stand in for JVMs and files.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, MutexGuard};

use jriffle_engine::{
    Atom, Ending, Entry, Executor, Hindrance, Host, Observation, Result, Scenario, Step, Suite,
    Variation, diagnose, explore,
};
use jriffle_kinds::KINDS;
use jriffle_model::{ExecutionId, Failure, FailureKind, KindName, Mode, Results, TestId, TestName};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A `usize` names a piece of state in the JVM.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Behaviour {
    Correct,
    Broken(FailureKind),
    Coin,
    Ordered(FailureKind),
    /// Depends on an order at a site that it shares with other tests.
    InLibrary(usize),
    /// Depends on an order, and leaves the state dirty when it fails.
    Polluter(usize),
    Victim(usize),
    /// Passes, and stores the order that it saw.
    FillsCache(usize),
    ReadsCache(usize),
    /// Asserts on an order that the first such test draws and caches.
    SharesCache(usize),
    /// Depends on an order, and sets the state only if it passes.
    Setter(usize),
    NeedsSetter(usize),
    /// Depends on an order, and leaves a file when it fails.
    Leftover,
    SkipsWhenShuffled,
    Disabled,
    NeedsBuild,
    /// Correct, but too slow for the work of an execution.
    Costly,
    /// Ends in these ways in turn, and then always in the last: Passed, Failed, Other failure, Skipped.
    Scripted(&'static str),
    /// Three cases that are shuffled. One depends on an order, and one always fails.
    Rows,
    /// Three cases that are shuffled and cannot be told apart. One always fails.
    LookAlikeRows,
    /// Correct, with three cases in the stock order and two in any other.
    ShrinkingRows,
    /// Passes in the stock run, and ends in this way ever after, as `Scripted` spells it.
    GoesDown(u8),
    /// The build runs it, and the agent does not see it.
    Unseen,
    /// Sets the state, and fails once by chance.
    UnluckySetter(usize),
    /// Needs the state, and depends on an order too.
    OrderedAfterSetter(usize),
}

#[derive(Debug, Clone)]
pub struct Class {
    pub id: TestId,
    /// How its set-up fails when shuffled.
    pub set_up: Option<FailureKind>,
    /// Its framework runs all of its tests, whichever is asked for.
    pub is_indivisible: bool,
    pub tests: Vec<(TestId, Behaviour)>,
}

impl Class {
    pub fn new(module: &str, name: &str, behaviours: &[Behaviour]) -> Self {
        let (module, name) = (module.to_owned(), TestName(name.to_owned()));
        let id = TestId { module, name };
        let test = |(at, behaviour): (usize, &Behaviour)| {
            (id.sibling(&format!("{}#t{at}", id.name)), *behaviour)
        };
        let tests = behaviours.iter().enumerate().map(test).collect();
        Self {
            id,
            set_up: None,
            is_indivisible: false,
            tests,
        }
    }
}

pub struct State {
    random: ChaCha8Rng,
    files: BTreeSet<TestId>,
    calls: BTreeMap<TestId, usize>,
    pub scenarios: Vec<Scenario>,
    /// What really passed or failed under each ID, with nothing held back.
    pub ran: BTreeSet<(ExecutionId, TestId)>,
    pub saved: Vec<Results>,
}

pub struct World {
    pub classes: Vec<Class>,
    /// The chance that a JVM is killed at any one test.
    pub loss: f64,
    /// After this many scenarios, the user presses Ctrl-C.
    pub interrupts_at: Option<usize>,
    pub varied: Vec<KindName>,
    state: Mutex<State>,
}

#[derive(Default)]
struct Jvm {
    dirty: BTreeSet<usize>,
    set: BTreeSet<usize>,
    cached: BTreeMap<usize, bool>,
}

/// Whether the order that `test` leans on is another than the stock one under `id`.
pub fn is_swapped(test: &TestId, id: ExecutionId) -> bool {
    let sum = test.name.0.bytes().map(i64::from).sum::<i64>();
    id.mode == Mode::Reverse || (id.mode != Mode::Off && (sum + id.seed.0 / 2) % 2 == 0)
}

fn failed(kind: FailureKind, exception: &str) -> Ending {
    let exception = exception.to_owned();
    Ending::Failed(Box::new(Failure {
        kind,
        exception,
        ..Failure::default()
    }))
}

fn passes_if(holds: bool) -> Ending {
    if holds {
        Ending::Passed
    } else {
        failed(FailureKind::Exception, "AssertionError")
    }
}

impl World {
    pub fn new(classes: Vec<Class>, seed: u64) -> Self {
        let state = State {
            random: ChaCha8Rng::seed_from_u64(seed),
            files: BTreeSet::new(),
            calls: BTreeMap::new(),
            scenarios: Vec::new(),
            ran: BTreeSet::new(),
            saved: Vec::new(),
        };
        Self {
            classes,
            loss: 0.0,
            interrupts_at: None,
            varied: vec![KindName("collections")],
            state: state.into(),
        }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn tests(&self) -> impl Iterator<Item = (&Class, &TestId, Behaviour)> {
        let classes = self.classes.iter();
        classes.flat_map(|class| {
            class
                .tests
                .iter()
                .map(move |(test, behaviour)| (class, test, *behaviour))
        })
    }

    pub fn explore(&self) -> (Suite<'_>, Results) {
        let suite = KINDS.discover(self, self, 1).unwrap();
        let mut results = Results {
            varied: self.varied.clone(),
            ..Results::default()
        };
        explore(KINDS, &suite, &mut results).unwrap();
        (suite, results)
    }

    pub fn debug(suite: &Suite, results: &mut Results, budget: usize) -> Result<()> {
        let tests = Vec::from_iter(results.tests.iter().map(|finding| finding.test.clone()));
        diagnose(KINDS, suite, results, &tests, budget)
    }

    /// One call by `owner`, at the site of `place`.
    fn walk(owner: &TestId, place: &str, variation: &Variation, seen: &mut Observation) -> bool {
        let site = Atom {
            site: format!("{place}(X.java:1)").replace('#', "."),
            ..Atom::setting("HashMap", "")
        };
        let mut only = variation.parts.iter().flat_map(|part| &part.only);
        let chosen = only.all(|only| only.iter().any(|choice| choice.site == site.site));
        if variation.traced {
            let stack = if chosen { &site.site[..] } else { "" };
            seen.log.extend(Entry::parse(&format!(
                "collections\t{}\t{site}#1\t{stack}",
                owner.name
            )));
        }
        chosen
            && !variation.control
            && !variation.spared.contains(owner)
            && variation.id().is_some_and(|id| is_swapped(owner, id))
    }

    fn run_test(
        test: &TestId,
        behaviour: Behaviour,
        swapped: bool,
        scenario: &Scenario,
        jvm: &mut Jvm,
        state: &mut State,
    ) -> Vec<Step> {
        let id = scenario.variation.id();
        let ending = match behaviour {
            Behaviour::Correct => Ending::Passed,
            Behaviour::Unseen => return Vec::new(),
            Behaviour::GoesDown(_) if id.is_none() => Ending::Passed,
            Behaviour::GoesDown(b'S') => Ending::Skipped,
            Behaviour::GoesDown(_) => failed(FailureKind::Exception, "ConnectException"),
            Behaviour::ShrinkingRows => {
                let case = |number| {
                    Step::new(
                        test.sibling(&format!("{}[{number}]", test.name)),
                        Ending::Passed,
                    )
                };
                let method = Step {
                    is_container: true,
                    ..Step::new(test.clone(), Ending::Passed)
                };
                return [method]
                    .into_iter()
                    .chain((1..=3 - usize::from(swapped)).map(case))
                    .collect();
            }
            Behaviour::Broken(kind) => failed(kind, "Broken"),
            Behaviour::Coin => passes_if(state.random.random()),
            Behaviour::Ordered(kind) if swapped => failed(kind, "AssertionError"),
            Behaviour::Ordered(_) => Ending::Passed,
            Behaviour::InLibrary(_) => passes_if(!swapped),
            Behaviour::Polluter(key) => {
                jvm.dirty.extend(swapped.then_some(key));
                passes_if(!swapped)
            }
            Behaviour::Victim(key) => passes_if(!jvm.dirty.contains(&key)),
            Behaviour::FillsCache(key) => {
                jvm.cached.insert(key, swapped);
                Ending::Passed
            }
            Behaviour::ReadsCache(key) => passes_if(jvm.cached.get(&key) != Some(&true)),
            Behaviour::SharesCache(key) => match *jvm.cached.entry(key).or_insert(swapped) {
                true => Ending::Failed(Box::new(Failure {
                    message: "expected: <a, b> but was: <b, a>".to_owned(),
                    ..Failure::default()
                })),
                false => Ending::Passed,
            },
            Behaviour::Setter(key) => {
                jvm.set.extend((!swapped).then_some(key));
                passes_if(!swapped)
            }
            Behaviour::NeedsSetter(key) => passes_if(jvm.set.contains(&key)),
            Behaviour::Leftover if state.files.contains(test) => {
                failed(FailureKind::Exception, "FileExists")
            }
            Behaviour::Leftover => {
                state.files.extend(swapped.then(|| test.clone()));
                passes_if(!swapped)
            }
            Behaviour::SkipsWhenShuffled if !swapped => Ending::Passed,
            Behaviour::SkipsWhenShuffled | Behaviour::Disabled => Ending::Skipped,
            Behaviour::NeedsBuild => passes_if(scenario.through_build || id.is_none()),
            Behaviour::Costly => passes_if(id.is_none_or(|id| id.mode == Mode::Off)),
            Behaviour::Scripted(turns) => {
                let calls = state.calls.entry(test.clone()).or_default();
                *calls += 1;
                match turns.as_bytes()[turns.len().min(*calls) - 1] {
                    b'O' => failed(FailureKind::Exception, "ConnectException"),
                    b'S' => Ending::Skipped,
                    turn => passes_if(turn == b'P'),
                }
            }
            Behaviour::UnluckySetter(key) => {
                jvm.set.insert(key);
                passes_if(id.is_none() || state.calls.insert(test.clone(), 1).is_some())
            }
            Behaviour::OrderedAfterSetter(key) if jvm.set.contains(&key) => passes_if(!swapped),
            Behaviour::OrderedAfterSetter(_) => failed(FailureKind::Exception, "NotReady"),
            Behaviour::Rows | Behaviour::LookAlikeRows => {
                let mut rows = match behaviour {
                    Behaviour::Rows => [("bad", !swapped), ("broken", false), ("good", true)],
                    _ => [("same", true), ("same", false), ("same", true)],
                };
                rows.rotate_left(usize::from(swapped));
                let case = |(number, (row, passes)): (usize, (&str, bool))| Step {
                    row: Some(row.to_owned()),
                    ..Step::new(
                        test.sibling(&format!("{}[{number}]", test.name)),
                        passes_if(passes),
                    )
                };
                return (1..).zip(rows).map(case).collect();
            }
        };
        vec![Step::new(test.clone(), ending)]
    }

    fn run_jvm(
        &self,
        tests: &[(&Class, &TestId, Behaviour)],
        scenario: &Scenario,
        seen: &mut Observation,
    ) {
        let (state, variation) = (&mut *self.state(), &scenario.variation);
        let (mut jvm, mut steps) = (Jvm::default(), Vec::<Step>::new());
        'jvm: for members in tests.chunk_by(|a, b| a.0.id == b.0.id) {
            let class = members[0].0;
            let set_up = class
                .set_up
                .filter(|_| Self::walk(&class.id, &class.id.name.0, variation, seen));
            steps.push(Step::new(
                class.id.clone(),
                set_up.map_or(Ending::Passed, |kind| failed(kind, "SetUp")),
            ));
            for &(_, test, behaviour) in members.iter().filter(|_| set_up.is_none()) {
                if variation.id().is_some() && state.random.random_bool(self.loss) {
                    let lost = Ending::NotRun(Hindrance::Lost("killed".to_owned()));
                    let has_started = state.random.random()
                        && !matches!(
                            behaviour,
                            Behaviour::Rows | Behaviour::ShrinkingRows | Behaviour::Unseen
                        );
                    steps.extend(has_started.then(|| Step::new(test.clone(), lost)));
                    seen.cut_short = Some("killed".to_owned());
                    break 'jvm;
                }
                seen.unseen
                    .extend((behaviour == Behaviour::Unseen).then(|| test.name.clone()));
                let place = match behaviour {
                    Behaviour::InLibrary(site) | Behaviour::SharesCache(site) => {
                        format!("lib.L.m{site}")
                    }
                    _ => test.name.0.clone(),
                };
                let is_cached = matches!(behaviour, Behaviour::SharesCache(key) if jvm.cached.contains_key(&key));
                let swapped = !is_cached && Self::walk(test, &place, variation, seen);
                steps.extend(Self::run_test(
                    test, behaviour, swapped, scenario, &mut jvm, state,
                ));
                let last = &steps[steps.len() - 1].ending;
                if behaviour != Behaviour::Unseen
                    && last.why_not_run().is_none()
                    && !variation.control
                    && variation.parts.iter().all(|part| part.only.is_none())
                    && !variation.spared.contains(test)
                {
                    state
                        .ran
                        .extend(variation.id().map(|id| (id, test.clone())));
                }
                if last.is_fatal() {
                    break;
                }
            }
            if steps[steps.len() - 1].ending.is_fatal() {
                seen.cut_short = Some("ended".to_owned());
                break;
            }
        }
        seen.launches += 1;
        seen.add_jvm(steps);
    }
}

impl Executor for World {
    fn run(&self, scenario: &Scenario) -> Result<Observation> {
        if self.interrupts_at == Some(self.state().scenarios.len()) {
            return Err("interrupted".into());
        }
        self.state().scenarios.push(scenario.clone());
        let named = |step: &TestId| self.tests().find(|(_, test, _)| *test == step);
        let mut tests = match scenario.variation.id() {
            None => Vec::from_iter(self.tests()),
            Some(_) => scenario.steps.iter().filter_map(named).collect(),
        };
        if let Some((whole, ..)) = tests.first().filter(|(class, ..)| class.is_indivisible) {
            tests = self
                .tests()
                .filter(|(class, ..)| class.id == whole.id)
                .collect();
        }
        tests.retain(|(class, test, _)| {
            !scenario.avoid.contains(test) && !scenario.avoid.contains(&class.id)
        });
        let mut seen = Observation::default();
        seen.through_build = scenario.through_build;
        for module in tests.chunk_by(|a, b| a.1.module == b.1.module) {
            self.run_jvm(module, scenario, &mut seen);
        }
        Ok(seen)
    }
}

impl Host for World {
    fn today(&self) -> chrono::NaiveDate {
        "2026-06-10".parse().unwrap()
    }

    fn save(&self, results: &Results) -> Result<()> {
        self.state().saved = vec![results.clone()];
        Ok(())
    }

    fn leftovers(&self, _: &str) -> Vec<String> {
        self.state()
            .files
            .iter()
            .map(|test| format!("{test}.txt"))
            .collect()
    }

    /// The scenario itself, so that a test can run it.
    fn replay_command(&self, scenario: &Scenario, _: &TestId) -> Result<String> {
        Ok(serde_json::to_string(scenario)?)
    }
}

/// Every test that fails does so at one line.
pub fn ending(fails: bool, exception: &str) -> Ending {
    let failure = Failure {
        exception: exception.into(),
        place: "a.B.c(B.java:9)".into(),
        ..Failure::default()
    };
    match fails {
        true => Ending::Failed(failure.into()),
        false => Ending::Passed,
    }
}
