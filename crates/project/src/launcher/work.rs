//! How much computing some tests did in the stock run, which decides whether the optimizing compiler pays.

use std::collections::HashMap;

use jriffle_jvm::session::Record;

/// What a class takes to be loaded and to run for the first time, on a slow machine. No compiler saves any of it.
const MILLIS_PER_CLASS: u64 = 3;
/// Hot code can take a few times as long without the optimizer. Below these, that stays well within the limit for a hang.
const HEAVY_TEST_MILLIS: u64 = 2_000;
const HEAVY_SET_UP_MILLIS: u64 = 10_000;
/// Beyond this, the optimizer has the time to earn what it costs.
const LONG_RUN_MILLIS: u64 = 30_000;

#[derive(Debug, Clone, Copy, Default)]
pub struct Work {
    millis: u64,
    is_heavy: bool,
}

impl Work {
    /// For each record of one JVM. That of a test covers the set-up of its class.
    pub fn of_each(records: &[Record]) -> Vec<Self> {
        let computing = |record: &Record| match record.start.container {
            true => 0,
            false => (record.millis).saturating_sub(MILLIS_PER_CLASS * record.loaded),
        };
        let mut set_up = HashMap::<&str, i64>::new();
        for record in records {
            let name = &record.start.name;
            let sign = if name.is_class() { 1 } else { -1 };
            *set_up.entry(name.class()).or_default() += sign * computing(record) as i64;
        }
        let work = |record: &Record| Self {
            millis: computing(record),
            is_heavy: computing(record) > HEAVY_TEST_MILLIS
                || set_up[record.start.name.class()] > HEAVY_SET_UP_MILLIS as i64,
        };
        records.iter().map(work).collect()
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            millis: self.millis + other.millis,
            is_heavy: self.is_heavy || other.is_heavy,
        }
    }

    pub fn is_light(self) -> bool {
        !self.is_heavy && self.millis < LONG_RUN_MILLIS
    }
}

#[cfg(test)]
mod tests {
    use jriffle_engine::Ending;
    use jriffle_jvm::session::Start;
    use jriffle_model::TestName;

    use super::*;

    /// Whether a run of all tests among (name, millis, classes loaded) is light.
    fn is_light(records: &[(&str, u64, u64)]) -> bool {
        let records = Vec::from_iter(records.iter().map(|&(name, millis, loaded)| Record {
            start: Start {
                name: TestName(name.to_owned()),
                ..Start::default()
            },
            ending: Ending::Passed,
            millis,
            loaded,
        }));
        let tests = records.iter().zip(Work::of_each(&records));
        let tests = tests.filter(|(record, _)| !record.start.name.is_class());
        (tests.fold(Work::default(), |all, (_, work)| all.and(work))).is_light()
    }

    #[test]
    fn loading_classes_is_light_and_computing_is_not() {
        assert!(is_light(&[("a.B", 25_000, 9_000), ("a.B#c", 4_000, 1_000)]));
        assert!(!is_light(&[("a.B", 4_000, 10), ("a.B#c", 4_000, 10)]));
        assert!(!is_light(&[("a.B", 25_000, 10), ("a.B#c", 1, 0)]));
        assert!(is_light(&[("a.B#c", 1_000, 0); 20]));
        assert!(!is_light(&[("a.B#c", 1_000, 0); 40]));
    }
}
