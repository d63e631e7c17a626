use std::str::FromStr;

use derive_more::Display;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};
use serde::{Deserialize, Serialize};

use crate::{ExecutionId, KindName, Mode, ParseError, Seed};

/// Which executions `jriffle test` runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Schedule {
    /// For the kind with modes.
    pub runs: usize,
    /// For each other kind, in place of its default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub other_runs: Option<usize>,
    pub seed: Seed,
    /// Every execution's mode. Without one, `reverse` goes first and `seeded` follows.
    pub mode: Option<Mode>,
    #[serde(
        default = "first_seeded_mode",
        skip_serializing_if = "is_first_seeded_mode"
    )]
    pub seeded: Mode,
}

/// Results that do not name the mode were made with this one.
fn first_seeded_mode() -> Mode {
    Mode::Stable
}

fn is_first_seeded_mode(mode: &Mode) -> bool {
    *mode == first_seeded_mode()
}

impl Default for Schedule {
    fn default() -> Self {
        Self {
            runs: 3,
            other_runs: None,
            seed: Seed(1),
            mode: None,
            seeded: Mode::Stable2,
        }
    }
}

/// The other kinds count their executions up from the start of a block of seeds, so that an ID tells its place.
const BLOCK: i64 = 100_000;

impl Seed {
    /// The place in its schedule of an execution of a kind without modes, and the seed of that schedule's first.
    pub fn place(self) -> (usize, Self) {
        let place = self.0.wrapping_sub(1).rem_euclid(BLOCK);
        (place as usize, Self(self.0.wrapping_sub(place)))
    }
}

impl Schedule {
    /// The shortest default schedule that has an execution with this seed, for any kind without modes.
    pub fn ending_at(seed: Seed) -> Self {
        let (place, first) = seed.place();
        Self {
            runs: place + 1,
            other_runs: Some(place + 1),
            seed: Seed(first.0.div_euclid(BLOCK) + 1),
            ..Self::default()
        }
    }

    /// `usual` is how many the kind has by default.
    pub fn executions_of(&self, kind: KindName, usual: usize) -> Vec<ExecutionId> {
        if kind == KindName::WITH_MODES {
            return self.executions();
        }
        let mode = Mode::Of(kind);
        let first = self.seed.0.wrapping_sub(1).rem_euclid(1 << 32) * BLOCK + 1;
        let seeds = (first..).take(self.other_runs.unwrap_or(usual)).map(Seed);
        seeds.map(|seed| ExecutionId { mode, seed }).collect()
    }

    /// Those of the kind with modes. The first has the schedule's own seed. A longer schedule begins with a shorter one.
    pub fn executions(&self) -> Vec<ExecutionId> {
        let mut random = ChaCha8Rng::seed_from_u64(self.seed.0.cast_unsigned());
        let mut seen = std::collections::HashSet::from([self.seed]);
        let first = ExecutionId {
            mode: self.mode.unwrap_or(Mode::Reverse),
            seed: self.seed,
        };
        // 32 bits keep the IDs short.
        let seeds = std::iter::repeat_with(|| Seed(random.next_u32().into()));
        let mode = self.mode.unwrap_or(self.seeded);
        let later = seeds.filter(|seed| seen.insert(*seed));
        let later = later.map(|seed| ExecutionId { mode, seed });
        std::iter::once(first)
            .chain(later)
            .take(self.runs)
            .collect()
    }
}

/// `K/N`, with K from 1 to N.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display)]
#[display("{index}/{count}")]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

impl Shard {
    /// Whether this shard runs the execution at `position` of the schedule.
    pub fn holds(self, position: usize) -> bool {
        position.checked_rem(self.count).map(|rest| rest + 1) == Some(self.index)
    }
}

impl FromStr for Shard {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        text.split_once('/')
            .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)))
            .filter(|(index, count)| (1..=*count).contains(index))
            .map(|(index, count)| Self { index, count })
            .ok_or_else(|| ParseError::Shard(text.to_owned()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_seeds_of_a_schedule_never_change() {
        let ids = |schedule: Schedule| {
            Vec::from_iter(schedule.executions().iter().map(ToString::to_string))
        };
        assert_eq!(
            ids(Schedule::default()),
            ["reverse-1", "stable2-2359561649", "stable2-1728662762"]
        );
        let released = Schedule {
            seeded: first_seeded_mode(),
            ..Schedule::default()
        };
        assert_eq!(
            ids(released),
            ["reverse-1", "stable-2359561649", "stable-1728662762"]
        );
    }

    #[test]
    fn an_id_of_another_kind_parses_and_tells_its_place() {
        for seed in [1, 0, -7, i64::MIN, i64::MAX].map(Seed) {
            let ids = Schedule {
                seed,
                ..Schedule::default()
            }
            .executions_of(KindName("test-order"), 5);
            for (place, id) in ids.iter().enumerate() {
                assert_eq!(id.seed.place(), (place, ids[0].seed));
                assert_eq!(id.to_string().parse(), Ok(*id));
            }
        }
        assert_eq!(
            Schedule::default().executions_of(KindName("rerun"), 1)[0].to_string(),
            "rerun-1"
        );
    }

    #[test]
    fn each_execution_is_in_one_shard() {
        for position in 0..10 {
            let shards = (1..=3).map(|index| Shard { index, count: 3 });
            assert_eq!(shards.filter(|shard| shard.holds(position)).count(), 1);
        }
        for bad in ["0/2", "3/2", "1", "1/0", "a/b"] {
            assert!(bad.parse::<Shard>().is_err(), "{bad}");
        }
    }
}
