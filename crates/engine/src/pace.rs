//! Fits executions into `--time-limit`.

use std::collections::{BTreeMap, HashSet};

use jriffle_model::TestId;

use crate::suite::Suite;

/// The share of the time after the stock run that is kept for judging what fails.
const FOR_JUDGING: f64 = 0.2;
const START_UP_SECONDS: f64 = 0.5;
/// How many times as long as in the stock run tests are taken to need, until an execution has shown it.
const FIRST_GUESS: f64 = 1.5;

pub struct Pace<'a> {
    suite: &'a Suite<'a>,
    /// What each class took in the stock run apart from its tests.
    set_up_seconds: BTreeMap<TestId, f64>,
    reserve: f64,
    /// The last execution's time, against what the stock run suggests.
    slowness: f64,
}

impl<'a> Pace<'a> {
    /// None if there is no limit.
    pub fn of(suite: &'a Suite<'a>) -> Option<Self> {
        let reserve = suite.host.seconds_left()? * FOR_JUDGING;
        let mut set_up_seconds = BTreeMap::new();
        for method in &suite.methods {
            let class = set_up_seconds.entry(method.id.class());
            let rest = class.or_insert_with_key(|class| suite.stock.seconds_of([class]));
            *rest = (*rest - suite.stock.seconds_of(&method.tests)).max(0.0);
        }
        Some(Self {
            suite,
            set_up_seconds,
            reserve,
            slowness: FIRST_GUESS,
        })
    }

    /// For each class of `order`, its steps and their seconds in the stock run, with its set-up.
    fn classes<'o>(&self, order: &'o [TestId]) -> BTreeMap<TestId, (Vec<&'o TestId>, f64)> {
        let mut classes = BTreeMap::new();
        for step in order {
            let class = classes.entry(step.class());
            let (steps, seconds) =
                class.or_insert_with_key(|class| (Vec::new(), self.set_up_seconds[class]));
            steps.push(step);
            *seconds += self.suite.stock.seconds_of(&self.suite.method(step).tests);
        }
        classes
    }

    pub fn measure(&mut self, order: &[TestId], seconds: f64) {
        let usual: f64 = self.classes(order).values().map(|class| class.1).sum();
        if !order.is_empty() {
            self.slowness = seconds / (START_UP_SECONDS + usual);
        }
    }

    /// For how many seconds of the stock run's work there is time.
    pub fn room(&self) -> f64 {
        let left = self.suite.host.seconds_left().unwrap_or(f64::INFINITY);
        (left - self.reserve) / self.slowness - START_UP_SECONDS
    }

    /// Keeps the classes of `order` that there is time for: those with the most `promise` for each second. False if any had to go.
    pub fn fit(&mut self, order: &mut Vec<TestId>, promise: impl Fn(&TestId) -> usize) -> bool {
        let mut room = self.room();
        let classes = self.classes(order).into_iter();
        let mut classes = Vec::from_iter(classes.map(|(class, (steps, seconds))| {
            let worth: usize = steps.into_iter().map(|step| 1 + 4 * promise(step)).sum();
            (seconds / worth as f64, seconds, class)
        }));
        classes.sort_by(|a, b| a.0.total_cmp(&b.0));
        let fitting = classes.into_iter().filter(|(_, seconds, _)| {
            let fits = *seconds < room;
            room -= if fits { *seconds } else { 0.0 };
            fits
        });
        let fitting = HashSet::<_>::from_iter(fitting.map(|(.., class)| class));
        let whole = order.len();
        order.retain(|step| fitting.contains(&step.class()));
        if order.is_empty() && whole > 0 {
            // No later execution would find room either.
            self.reserve = f64::INFINITY;
        }
        order.len() == whole
    }
}
