//! Simulated tests that depend on any kind, or on two. A test's name says what it does.

use std::collections::{BTreeSet, HashMap};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use jriffle_engine::{
    Atom, Ending, Entry, Executor, Host, Observation, Result, Scenario, Step, Suite, Variation,
    explore,
};
use jriffle_kinds::KINDS;
use jriffle_model::{Failure, Mode, Results, TestId};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub struct Mixed {
    /// Such as `A#locale`. A digit at the end only tells two apart.
    pub tests: Vec<TestId>,
    /// The seconds that are left. Each launch takes one, and each test whose name has `slow` ten more.
    pub clock: Mutex<Option<f64>>,
    pub scenarios: Mutex<Vec<Scenario>>,
    pub has_warm_jvms: bool,
    /// The coin that the warm JVM has thrown for itself, once it has started.
    warm_coin: Mutex<Option<bool>>,
    /// As a file would, it outlasts JVMs.
    pub toggle: AtomicBool,
    random: Mutex<ChaCha8Rng>,
}

#[derive(Default)]
struct Jvm {
    coin: bool,
    is_reused: bool,
    flags: BTreeSet<&'static str>,
    runs: HashMap<TestId, usize>,
}

/// What one test meets.
struct Inputs<'v> {
    variation: &'v Variation,
    test: &'v TestId,
}

impl Inputs<'_> {
    fn part(&self, kind: &str) -> Option<&jriffle_engine::Part> {
        let mut parts = self.variation.parts.iter();
        parts
            .find(|it| it.id.kind().0 == kind && it.id.mode != Mode::Off && !self.variation.control)
    }

    fn is_spared(&self) -> bool {
        self.variation.spared.contains(self.test)
    }

    fn is_shuffled(&self) -> bool {
        !self.is_spared() && self.part("collections").is_some_and(|it| it.only.is_none())
    }

    fn setting(&self, name: &str) -> Option<&str> {
        let mut settings = self.part("environment")?.settings.iter().flatten();
        Some(&settings.find(|it| it.api == name)?.value)
    }

    fn is_in(&self, locale: &str) -> bool {
        self.setting("locale") == Some(locale)
    }

    /// How many of its two tasks are late.
    fn late(&self, seen: &mut Observation) -> usize {
        let Some(part) = self.part("timing").filter(|_| !self.is_spared()) else {
            return 0;
        };
        let during = &self.test.name;
        seen.log
            .extend(Entry::parse(&format!("timing\t{during}\tthreaded")));
        let site = during.0.replace('#', ".");
        let delays = [1, 2].map(|call| format!("task@{site}#{call}=250"));
        let is_chosen = |delay: &&String| {
            let is_it = |atom: &Atom| atom.anytime().to_string() == **delay;
            part.only.as_ref().is_none_or(|only| only.iter().any(is_it))
        };
        let lines = delays.iter().filter(is_chosen);
        let lines =
            Vec::from_iter(lines.flat_map(|it| Entry::parse(&format!("timing\t{during}\t{it}"))));
        seen.log.extend(lines.iter().cloned());
        lines.len()
    }
}

fn passes_if(holds: bool) -> Ending {
    match holds {
        true => Ending::Passed,
        false => Ending::Failed(Box::new(Failure {
            exception: "AssertionError".to_owned(),
            ..Failure::default()
        })),
    }
}

impl Mixed {
    pub fn new<'n>(names: impl IntoIterator<Item = &'n str>, seed: u64) -> Self {
        Self {
            tests: names.into_iter().map(|it| TestId::new("", it)).collect(),
            clock: None.into(),
            scenarios: Mutex::default(),
            has_warm_jvms: true,
            warm_coin: None.into(),
            toggle: true.into(),
            random: ChaCha8Rng::seed_from_u64(seed).into(),
        }
    }

    pub fn explore(&self) -> (Suite<'_>, Results) {
        let suite = KINDS.discover(self, self, 1).unwrap();
        let mut results = Results {
            varied: KINDS.iter().map(|kind| kind.name).collect(),
            ..Results::default()
        };
        explore(KINDS, &suite, &mut results).unwrap();
        (suite, results)
    }

    fn run_test(
        &self,
        inputs: &Inputs,
        through_build: bool,
        jvm: &mut Jvm,
        seen: &mut Observation,
    ) -> bool {
        let name = &inputs.test.name.0;
        let behaviour =
            name[name.find('#').unwrap() + 1..].trim_end_matches(|c: char| c.is_ascii_digit());
        let runs = jvm.runs.entry(inputs.test.clone()).or_default();
        *runs += 1;
        let is_repeat = *runs > 1;
        let mut set = |flag, is_set: bool| jvm.flags.extend(is_set.then_some(flag));
        match behaviour {
            "pollutes" => set("dirty", true),
            "orderedAndPollutes" => set("dirty", true),
            "sets" => set("ready", true),
            "orderedAndSets" => set("ready", !inputs.is_shuffled()),
            "orderedAndMessy" => set("messy", inputs.is_shuffled()),
            "fillsCache" => set("cached", inputs.is_shuffled()),
            _ => {}
        }
        let tracks = |part: &jriffle_engine::Part| part.atoms().any(|it| it.api == "track");
        if behaviour.to_lowercase().ends_with("pollutes")
            && inputs.variation.parts.iter().any(tracks)
        {
            let line = format!("test-order\t{name}\toverwrites=project\t\ta.B.dirty\t\t\t1");
            seen.log.extend(Entry::parse(&line));
        }
        let has_date = inputs.setting("date").is_some();
        match behaviour {
            "coin" => self.random.lock().unwrap().random(),
            "alternates" => self.toggle.fetch_not(Ordering::Relaxed),
            "coinOfTheJvm" => jvm.coin,
            "orderedUnlessWarm" => jvm.is_reused || !inputs.is_shuffled(),
            "failsWhenWarm" => !jvm.is_reused,
            "turkish" => !inputs.is_in("tr-TR"),
            "thai" => !inputs.is_in("th-TH"),
            "victim" => !jvm.flags.contains("dirty"),
            "brittle" => jvm.flags.contains("ready"),
            "suffers" => !jvm.flags.contains("messy"),
            "readsCache" => !jvm.flags.contains("cached"),
            "once" => !is_repeat,
            "sleeps" => inputs.late(seen) == 0,
            "sumsDelays" => inputs.late(seen) < 2,
            "readsRealClock" => !has_date,
            "readsRealClockAndSleeps" => inputs.late(seen) == 0 && !has_date,
            "shuffledInTurkish" => !(inputs.is_shuffled() && inputs.is_in("tr-TR")),
            "shuffledOnAnotherDay" => !(inputs.is_shuffled() && has_date),
            "lateOnAnotherDay" => !(inputs.late(seen) > 0 && has_date),
            "needsBuild" => through_build,
            "needsBuildAndThai" => through_build && !inputs.is_in("th-TH"),
            "broken" => false,
            _ => !(behaviour.starts_with("ordered") && inputs.is_shuffled()),
        }
    }
}

impl Executor for Mixed {
    fn run(&self, scenario: &Scenario) -> Result<Observation> {
        self.scenarios.lock().unwrap().push(scenario.clone());
        let (variation, mut seen) = (&scenario.variation, Observation::default());
        seen.through_build = scenario.through_build || variation.parts.is_empty();
        let tests = match variation.parts.is_empty() {
            true => &self.tests,
            false => &scenario.steps,
        };
        let (mut jvm, mut steps, mut seconds) = (Jvm::default(), Vec::new(), 1.0);
        jvm.coin = self.random.lock().unwrap().random();
        if scenario.warm && self.has_warm_jvms && !seen.through_build {
            let mut coin = self.warm_coin.lock().unwrap();
            jvm.is_reused = coin.is_some();
            jvm.coin = *coin.get_or_insert(jvm.coin);
        }
        for members in tests.chunk_by(|a, b| a.name.class() == b.name.class()) {
            let class = members[0].class();
            let inputs = |test| Inputs { variation, test };
            let is_set_up = !(class.name.0 == "Turkish" && inputs(&class).is_in("tr-TR"));
            steps.push(Step::new(class.clone(), passes_if(is_set_up)));
            for test in members.iter().filter(|_| is_set_up) {
                let is_hollow = scenario.hollow && !steps.iter().any(|it: &Step| it.test == *test);
                let passes = is_hollow
                    || self.run_test(&inputs(test), seen.through_build, &mut jvm, &mut seen);
                let millis = if test.name.0.contains("slow") {
                    10_000
                } else {
                    0
                };
                seconds += millis as f64 / 1000.0;
                steps.push(Step {
                    millis,
                    ..Step::new(test.clone(), passes_if(passes))
                });
            }
        }
        (self.clock.lock().unwrap().iter_mut()).for_each(|left| *left -= seconds);
        (seen.seconds, seen.launches) = (seconds, usize::from(!jvm.is_reused));
        seen.add_jvm(steps);
        Ok(seen)
    }
}

impl Host for Mixed {
    fn today(&self) -> chrono::NaiveDate {
        "2026-06-10".parse().unwrap()
    }

    fn seconds_left(&self) -> Option<f64> {
        self.clock.lock().unwrap().map(|left| left.max(0.0))
    }

    /// The scenario itself, so that a test can run it.
    fn replay_command(&self, scenario: &Scenario, _: &TestId) -> Result<String> {
        Ok(serde_json::to_string(scenario)?)
    }
}
