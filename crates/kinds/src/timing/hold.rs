//! Holds as atoms, such as `task@a.B.c#1=250` or `write@a.B.c/count#1=250,turn-2,each`, and what the runtime logs of them.
//!
//! The API is a point of `specs/timing/points.toml`, or what the thread is about to do. The site is the program's method, with no line,
//! so that an edit keeps a replay working. Calls are counted within one test. The value is the most milliseconds, and the manner.

use std::collections::HashMap;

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

/// The turn of a hold that only puts threads in an order, and the first of those that wait for sleepers too.
pub const BRIEF: u32 = 1;
pub const FIRST_TURN: u32 = 2;
const LAST_TURN: u32 = 9;
/// The APIs of a hold in the middle of a collection's method, as `specs/timing/collections.toml` names them.
pub const INSIDE: [&str; 2] = ["inside", "resizing"];
/// That of a hold at the start of a test that runs beside others.
pub const TEST: &str = "test";
/// The points at which another thread begins late.
const STARTS: [&str; 4] = ["thread", "task", "stage", "timer"];

/// The holds that make a test fail, and how often they did so when that was tried.
#[derive(Serialize, Deserialize)]
pub struct Lateness {
    /// As `--only` takes them.
    pub delay: String,
    pub failures: usize,
    pub replays: usize,
    /// Which of the search's trials of the test has shown the failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trial: Option<usize>,
    /// The first exception that has ended another thread in that failure, and its place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub died: Option<String>,
    /// Only the build tool runs its tests side by side.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub through_build: bool,
}

impl Lateness {
    pub const FIELD: &str = "late";

    /// `test` has failed under `holds` in `seen`, and in so many of so many runs.
    pub fn of(
        holds: &[Atom],
        seen: &Observation,
        test: &TestId,
        [failures, replays]: [usize; 2],
    ) -> Self {
        let death = notes(seen, test, "died").next();
        Self {
            delay: holds.iter().join(";"),
            failures,
            replays,
            trial: None,
            through_build: false,
            died: death.map(|it| format!("{} at {}", exception(it), frame(it))),
        }
    }

    pub fn stored(finding: &Finding) -> Option<Self> {
        finding.details.get(Self::FIELD)
    }

    pub fn store(self, finding: &mut Finding) {
        finding.details.set(Self::FIELD, self);
    }

    pub fn holds_of(finding: &Finding) -> Vec<Atom> {
        let holds = Self::stored(finding).map(|it| it.delay).unwrap_or_default();
        Vec::from_iter(holds.split(';').filter_map(|hold| hold.parse().ok()))
    }
}

/// When a hold ends. With no turn it is a delay, which lasts in full.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Manner {
    /// It ends once no other thread can run, and no hold has an earlier turn.
    pub turn: u32,
    /// Its calls are counted for each thread.
    is_for_each: bool,
    /// Within its turn, the thread that came last goes first.
    is_last_first: bool,
}

impl Manner {
    pub fn turn(turn: u32) -> Self {
        Self {
            turn,
            ..Self::default()
        }
    }

    fn parse(value: &str) -> Option<Self> {
        let mut manner = Self::default();
        for word in value.split(',').skip(1) {
            match word {
                "each" => manner.is_for_each = true,
                "last-first" => manner.is_last_first = true,
                _ => {
                    manner.turn = (word.strip_prefix("turn-")?.parse().ok())
                        .filter(|it| (BRIEF..=LAST_TURN).contains(it))?
                }
            }
        }
        Some(manner)
    }

    pub fn of(hold: &Atom) -> Self {
        Self::parse(&hold.value).unwrap_or_default()
    }

    pub fn last_first(self) -> Self {
        Self {
            is_last_first: true,
            ..self
        }
    }

    /// The last to come goes first, since in their own order the threads would only do what they do with no hold.
    pub fn for_each(self) -> Self {
        Self {
            is_for_each: true,
            ..self.last_first()
        }
    }

    pub fn hold(self, call: &Atom, millis: u32) -> Atom {
        let words = [
            Some(millis.min(LONGEST).to_string()),
            (self.turn > 0).then(|| format!("turn-{}", self.turn)),
            self.is_for_each.then(|| "each".to_owned()),
            self.is_last_first.then(|| "last-first".to_owned()),
        ];
        call.with_value(words.into_iter().flatten().join(","))
    }
}

pub fn millis(atom: &Atom) -> u32 {
    let first = atom.value.split(',').next().unwrap_or_default();
    first.parse().unwrap_or(0)
}

/// The same hold, for at most so long.
pub fn lasting(hold: &Atom, millis: u32) -> Atom {
    Manner::of(hold).hold(hold, millis)
}

pub fn key(atom: &Atom) -> String {
    format!("{}@{}", atom.api, atom.site)
}

/// Whether it only makes threads or tests begin one after another.
pub fn is_order(hold: &Atom) -> bool {
    Manner::of(hold).turn == BRIEF
}

pub fn is_start(atom: &Atom) -> bool {
    STARTS.contains(&&*atom.api)
}

/// Whether it is at one of the points that the executions delay, and not at a site.
pub fn is_point(atom: &Atom) -> bool {
    is_start(atom) || atom.api == "signal"
}

/// The one of `holds`, if it is a delay.
pub fn as_delay(holds: &[Atom]) -> Option<&Atom> {
    let only = holds.iter().exactly_one().ok();
    only.filter(|it| Manner::of(it).turn == 0)
}

/// Of the `calls` at each site, the `first` few and the last.
pub fn first_and_last<'a>(calls: impl Iterator<Item = &'a Atom>, first: usize) -> Vec<&'a Atom> {
    let calls = Vec::from_iter(calls);
    let last = HashMap::<_, _>::from_iter(calls.iter().map(|it| (key(it), *it)));
    let is_early = |atom: &Atom| atom.calls.iter().all(|&call| call as usize <= first);
    Vec::from_iter(
        calls
            .into_iter()
            .filter(|it| is_early(it) || last[&key(it)] == *it),
    )
}

pub fn admit(atom: Atom) -> Result<Atom, String> {
    let has_calls = |manner: Manner| match manner.turn {
        0 => atom.calls.len() == 1 && manner == Manner::default(),
        _ => !atom.calls.is_empty(),
    };
    match Manner::parse(&atom.value).is_some_and(has_calls)
        && (1..=LONGEST).contains(&millis(&atom))
    {
        true => Ok(atom),
        false => Err(format!(
            "`{atom}` is not a hold; a hold is POINT@METHOD#CALL=MILLIS[,turn-N][,each][,last-first], as `jriffle test` prints it"
        )),
    }
}

fn notes<'o>(seen: &'o Observation, test: &TestId, api: &str) -> impl Iterator<Item = &'o Entry> {
    (seen.log_of(NAME)).filter(move |it| it.atom.api == api && it.is_around(test))
}

pub fn has_cycle(seen: &Observation, test: &TestId) -> bool {
    notes(seen, test, "deadlock").next().is_some()
}

/// Whether a thread was held inside the collection that is called at `call`.
pub fn was_inside(seen: &Observation, call: &Atom) -> bool {
    (seen.log_of(NAME)).any(|it| INSIDE.contains(&&*it.atom.api) && it.atom.site == call.site)
}

/// That of a note that a thread has died, in short.
pub fn exception(death: &Entry) -> String {
    const LONGEST_MESSAGE: usize = 120;
    match String::from_iter(death.extra(3).chars().take(LONGEST_MESSAGE)) {
        message if message.is_empty() => death.subject.clone(),
        message => format!("{} ({message})", death.subject),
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
        .filter(|it| !it.atom.site.is_empty() && millis(&it.atom) > 0 && !is_wait(&it.atom));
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
