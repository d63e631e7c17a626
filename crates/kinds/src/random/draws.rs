//! Forced draws as atoms, such as `nextInt@a.B.c(B.java:12)#1=low`, and in words.
//!
//! The value says where in its range a draw falls. Calls are counted within one test.

use jriffle_engine::{Atom, Entry, Observation, Probe};
use jriffle_model::{Cause, Details, Finding, KindName};
use serde::{Deserialize, Serialize};

use crate::forced::{answers, cause_of, concerns};

pub const NAME: KindName = KindName("random");
const EDGES: [&str; 2] = ["low", "high"];
/// These are only there to make draws equal.
const REPEATS: [&str; 2] = ["middle", "fifth"];
const FIX: &str = "Make the code hold for this value too, or keep it out of the range. If the value does not matter, use a fixed one or a seeded generator.";
const FIX_FOR_REPEATS: &str = "Do not rely on random values to differ: count upwards, use a whole UUID, or draw again after a repeat.";
/// Further values are left out of a subject.
const SHOWN: usize = 8;

pub fn admit(atom: Atom) -> Result<Atom, String> {
    let places = [EDGES, REPEATS].concat();
    match atom.calls.len() == 1 && places.contains(&&*atom.value) {
        true => Ok(atom),
        false => Err(format!(
            "`{atom}` is not a draw; a draw is API@SITE#CALL=PLACE, and the places are {}",
            places.join(", ")
        )),
    }
}

pub fn repeating(atom: &Atom) -> Atom {
    if is_repeat(atom) {
        atom.clone()
    } else {
        atom.with_value(REPEATS[0])
    }
}

pub fn is_repeat(atom: &Atom) -> bool {
    REPEATS.contains(&&*atom.value)
}

/// At least this many draws were made at the site of `atom`. The runtime notes each power of two.
pub fn count(probe: &Probe, seen: &Observation, atom: &Atom) -> u32 {
    let own = seen.log_of(NAME).filter(|it| {
        it.atom.api == atom.api
            && it.atom.site == atom.site
            && concerns(it, &probe.test, &probe.earlier)
    });
    own.flat_map(|it| &it.atom.calls)
        .copied()
        .max()
        .unwrap_or(1)
}

/// How much likelier a real generator is to give the value of `draw` than the runtime was.
pub fn weight(draw: &Entry) -> f64 {
    draw.extra(0).parse().unwrap_or(0.0)
}

/// Which repeat of the steps made `draw`, counted from 0.
pub fn repeat(draw: &Entry) -> usize {
    draw.extra(1).parse().unwrap_or(0)
}

/// The field `luck` of a finding.
#[derive(Serialize, Deserialize)]
pub struct Luck {
    /// The fewest that make it fail.
    pub draws: Vec<String>,
    /// Of failing so in a real run.
    pub chance: f64,
}

impl Luck {
    pub const FIELD: &str = "luck";

    pub fn of(finding: &Finding) -> Option<Self> {
        finding.details.get(Self::FIELD)
    }

    pub fn atoms(&self) -> Vec<Atom> {
        self.draws.iter().flat_map(|it| it.parse()).collect()
    }

    pub fn in_words(&self) -> String {
        format!(
            "A real run fails in this way about once in {}.",
            self.runs()
        )
    }

    /// To two digits, since it is an estimate.
    fn runs(&self) -> u64 {
        let runs = self.chance.recip().round().max(1.0) as u64;
        let unit = 10_u64.pow(runs.ilog10().saturating_sub(1));
        (runs + unit / 2) / unit * unit
    }

    /// One for each site that `seen` has a forced draw at.
    pub fn causes(&self, probe: &Probe, seen: &Observation) -> Vec<Cause> {
        let mut draws = answers(NAME, probe, seen);
        let is_shared = draws.len() > 1;
        draws.sort_by_key(|it| (&it.atom.site, &it.atom.api));
        let at_sites =
            draws.chunk_by(|a, b| a.atom.site == b.atom.site && a.atom.api == b.atom.api);
        let cause = |draws: &[&Entry]| {
            let (first, mut details) = (draws[0], Details::default());
            details.set("chance", self.chance);
            let mut values = Vec::from_iter(draws.iter().map(|it| it.varied.concat()));
            values.dedup();
            values.truncate(SHOWN);
            let repeats = is_repeat(&first.atom) && is_shared;
            let story = match (draws.len(), repeats) {
                (1, false) => String::new(),
                (1, true) => "This draw repeats the value of another.".to_owned(),
                (count, true) => format!("{count} draws here repeat a value."),
                (count, false) => format!("{count} draws here are at an end of their range."),
            };
            Cause {
                subject: format!("{} = {}", first.subject, values.join(", ")),
                calls: draws
                    .iter()
                    .flat_map(|it| &it.atom.calls)
                    .copied()
                    .collect(),
                story,
                fix: if repeats { FIX_FOR_REPEATS } else { FIX }.to_owned(),
                details,
                ..cause_of(probe.suite, &probe.test, first)
            }
        };
        at_sites.map(cause).collect()
    }
}
