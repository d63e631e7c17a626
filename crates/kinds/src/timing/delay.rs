//! Delays as atoms, such as `task@a.B.c#1=250`, and what the runtime logs of them.
//!
//! The API is a point of `specs/timing/points.toml`. The site is the program's method that reached it, with no line,
//! so that an edit keeps a replay working. Calls are counted within one test, and the value is in milliseconds.

use itertools::Itertools;
use jriffle_engine::{Atom, Entry, Observation};
use jriffle_model::{Finding, KindName, TestId};
use serde::{Deserialize, Serialize};

pub const NAME: KindName = KindName("timing");
pub const VERDICT: &str = "timing-dependent";
/// For one delay and for their sum: ten minutes.
pub const LONGEST: u32 = 600_000;
/// The notes of a sleep and of a timeout that the test's own thread saw to their end. They are logged only beside chosen delays.
const SLEEP: &str = "sleep";
const TIMEOUT: &str = "timeout";

/// The one delay that makes a test fail, and how often it did so when that was tried.
#[derive(Serialize, Deserialize)]
pub struct Lateness {
    pub delay: String,
    pub failures: usize,
    pub replays: usize,
}

impl Lateness {
    pub const FIELD: &str = "late";

    pub fn delay_of(finding: &Finding) -> Option<Atom> {
        finding.details.get::<Self>(Self::FIELD)?.delay.parse().ok()
    }

    pub fn store(finding: &mut Finding, delay: &Atom, failures: usize, replays: usize) {
        let delay = delay.to_string();
        finding.details.set(
            Self::FIELD,
            Self {
                delay,
                failures,
                replays,
            },
        );
    }
}

pub fn millis(atom: &Atom) -> u32 {
    atom.value.parse().unwrap_or(0)
}

pub fn admit(atom: Atom) -> Result<Atom, String> {
    match atom.calls.len() == 1 && (1..=LONGEST).contains(&millis(&atom)) {
        true => Ok(atom),
        false => Err(format!(
            "`{atom}` is not a delay; a delay is POINT@METHOD#CALL=MILLIS, as `jriffle test` prints it"
        )),
    }
}

/// The first frame outside the JDK.
pub fn frame(call: &Entry) -> &str {
    call.extra(0)
}

pub fn is_sleep(wait: &Atom) -> bool {
    wait.api == SLEEP
}

fn is_wait(atom: &Atom) -> bool {
    is_sleep(atom) || atom.api == TIMEOUT
}

/// Those made in `test`, and then those in the set-up around it. Each once, and at its full length, which the sum may have cut.
pub fn late_for<'o>(seen: &'o Observation, test: &TestId) -> Vec<&'o Entry> {
    let late = seen
        .log_of(NAME)
        .filter(|it| !it.atom.site.is_empty() && !is_wait(&it.atom));
    let calls = late
        .filter(|call| call.is_around(test))
        .sorted_by_key(|call| call.atom.during != test.name.0);
    calls.unique_by(|call| call.atom.anytime()).collect()
}

/// The site of each is a whole frame.
pub fn waits_of<'o>(seen: &'o Observation, test: &'o TestId) -> impl Iterator<Item = &'o Atom> {
    let around = seen.log_of(NAME).filter(|it| it.is_around(test));
    around.map(|it| &it.atom).filter(|atom| is_wait(atom))
}

pub fn uses_threads(seen: &Observation, test: &TestId) -> bool {
    seen.log_of(NAME).any(|it| it.is_around(test))
}
