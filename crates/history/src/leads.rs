//! What `jriffle debug --from` can learn from runs.

use std::collections::HashSet;

use itertools::Itertools;
use jriffle_engine::{CiFailure, CiMachine, CiRun, CiTest};

use crate::{Error, Failed, History, Key, Mark, Record, Records, Run, Status, Unread};

/// Of the runs whose order is tried, and whose surroundings are. Each costs launches.
const MOST_RUNS: usize = 3;
/// Of a test's failures, the latest.
const MOST_FAILURES: usize = 20;

impl History {
    /// For one run, all that failed in it. For several, the flaky tests, the worst first.
    pub fn leads(&self) -> Result<CiRun, Error> {
        let [run] = &self.runs[..] else {
            return self.of_flaky_tests();
        };
        if run.failures.is_empty() {
            let clean = || Unread::new(&run.name, "no test failed in it");
            return Err(Error::NoRun(
                self.unread.first().cloned().unwrap_or_else(clean),
            ));
        }
        let failures = run.failures.iter().into_group_map_by(|it| it.test);
        let test = |key: &Key| CiTest {
            failures: failures
                .get(key)
                .into_iter()
                .flatten()
                .map(|it| self.ci_failure(it))
                .collect(),
            ..self.ci_test(*key)
        };
        let mut tests = Vec::from_iter(run.tests.iter().unique().map(test));
        let orders = vec![(0..tests.len()).collect()];
        tests.extend(run.skipped.iter().map(|it| CiTest {
            is_skipped: true,
            ..self.ci_test(*it)
        }));
        Ok(CiRun {
            orders,
            tests,
            machines: machines([run]),
        })
    }

    fn of_flaky_tests(&self) -> Result<CiRun, Error> {
        let records = Records::of(self);
        let flaky = Vec::from_iter(records.tests.iter().filter(|it| it.status == Status::Flaky));
        let numbers = &records.tests_of_keys;
        let is_of = |record: &Record, key: Key| numbers.names[numbers.number(key)] == record.name;
        let (mut keys, mut tests) = (Vec::new(), Vec::new());
        for record in &flaky {
            let runs = record.failed_runs().into_iter().rev();
            let failures = runs
                .flat_map(|at| &self.runs[at].failures)
                .filter(|it| is_of(record, it.test));
            let failures = Vec::from_iter(failures.take(MOST_FAILURES));
            keys.push(failures[0].test);
            tests.push(CiTest {
                failures: failures.iter().map(|it| self.ci_failure(it)).collect(),
                rate: Some(record.failures as f64 / record.runs as f64),
                ..self.ci_test(failures[0].test)
            });
        }
        let Some(latest) = self.runs.last().filter(|_| !flaky.is_empty()) else {
            return Err(Error::NoneFlaky(self.runs.len()));
        };
        let ordered = flaky
            .iter()
            .zip(&keys)
            .filter(|(record, key)| self.order_tells(&records, record, **key));
        let telling = covering(ordered.map(|it| *it.0).collect());
        // The other tests tell which class a display name belongs to.
        let others = telling
            .iter()
            .map(|&at| &self.runs[at])
            .chain([latest])
            .flat_map(|it| &it.tests);
        let keys = Vec::from_iter(
            keys.iter()
                .chain(others)
                .copied()
                .unique_by(|it| numbers.number(*it)),
        );
        tests.extend(keys[tests.len()..].iter().map(|it| self.ci_test(*it)));
        let places = std::collections::HashMap::<_, _>::from_iter(
            keys.iter().map(|it| numbers.number(*it)).zip(0..),
        );
        let order = |at: usize| {
            Vec::from_iter(
                self.runs[at]
                    .tests
                    .iter()
                    .map(|it| places[&numbers.number(*it)]),
            )
        };
        Ok(CiRun {
            orders: telling.into_iter().map(order).collect(),
            tests,
            machines: machines(covering(flaky).into_iter().map(|at| &self.runs[at])),
        })
    }

    /// False if every run in which it failed has the same tests before it as one in which it passed.
    fn order_tells(&self, records: &Records, record: &Record, test: Key) -> bool {
        let numbers = &records.tests_of_keys;
        let before = |at: usize| {
            let earlier = self.runs[at].tests.iter().map(|it| numbers.number(*it));
            let earlier = earlier.take_while(|it| *it != numbers.number(test));
            earlier.fold(0_usize, |sum, it| {
                sum.wrapping_mul(1_000_003).wrapping_add(it + 1)
            })
        };
        let passing = HashSet::<_>::from_iter(
            record
                .marks
                .iter()
                .positions(|it| *it == Mark::Passed)
                .map(before),
        );
        record
            .failed_runs()
            .into_iter()
            .any(|at| !passing.contains(&before(at)))
    }

    pub(crate) fn ci_test(&self, key: Key) -> CiTest {
        let entry = self.entry(key);
        CiTest {
            class: entry.class.to_owned(),
            name: entry.name.to_owned(),
            within: entry.within.map(str::to_owned),
            ..CiTest::default()
        }
    }

    fn ci_failure(&self, failed: &Failed) -> CiFailure {
        CiFailure {
            exception: failed.exception.clone(),
            message: failed.message.clone(),
            frames: self.frames(failed.frames).map(str::to_owned).collect(),
        }
    }
}

/// A few runs, the latest where there is a choice, in which as many of the tests have failed as can be.
fn covering(mut open: Vec<&Record>) -> Vec<usize> {
    let mut runs = Vec::new();
    while runs.len() < MOST_RUNS {
        let counts = open.iter().flat_map(|it| it.failed_runs()).counts();
        let Some((best, _)) = counts.into_iter().max_by_key(|&(at, count)| (count, at)) else {
            break;
        };
        open.retain(|it| !matches!(it.marks[best], Mark::Failed | Mark::Hidden));
        runs.push(best);
    }
    runs
}

fn machines<'r>(runs: impl IntoIterator<Item = &'r Run>) -> Vec<CiMachine> {
    let machines = runs.into_iter().flat_map(|it| &it.machines);
    let each = machines.map(|it| CiMachine {
        properties: it.properties.clone(),
        time: it.time.clone(),
    });
    each.collect()
}
