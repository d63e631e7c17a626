//! `jriffle entropy check`: the reads behind a program's outcome.

use std::path::PathBuf;

use jriffle_model::{Details, Diagnosis, TestId, Verdict};
use serde::Serialize;

use super::pin::{Recording, pin};
use super::secrets::{self, Setting};
use crate::executor::{Executor, Host, Result};
use crate::observation::{Ending, Observation, ProgramOutcome, Step};
use crate::probe::Probe;
use crate::read::{Key, Read};
use crate::registry::Kinds;
use crate::suite::Suite;

#[derive(Debug, Clone)]
pub struct Check {
    pub runs: usize,
    pub minimize: bool,
    /// Launches for the search.
    pub budget: usize,
    /// Where to store the run that stands out, if outcomes differ.
    pub bundle: Option<PathBuf>,
}

#[derive(Debug, Default, Serialize)]
pub struct Checked {
    /// One for each run.
    pub outcomes: Vec<ProgramOutcome>,
    pub bundle: Option<PathBuf>,
    /// The outcome that the bundle replays.
    pub bundled: Option<ProgramOutcome>,
    /// The variables and properties whose values the bundle holds.
    pub bundled_settings: Vec<Setting>,
    #[serde(skip)]
    pub bundled_reads: Vec<Read>,
    pub causes: Vec<Key>,
    /// False if the budget ran out, so that some causes may be innocent.
    pub minimal: bool,
    /// The outcomes differ for a reason that no recorded read explains.
    pub unattributed: bool,
    /// What explains them then, if a kind does, with the outcome that its replay gives.
    #[serde(skip)]
    pub cured: Option<(Diagnosis, ProgramOutcome)>,
    #[serde(flatten)]
    pub details: Details,
    /// The budget ended before a cause was confirmed or ruled out.
    pub out_of_budget: bool,
    /// In the first run.
    pub reads: usize,
    pub launches: usize,
}

impl Checked {
    pub fn agrees(&self) -> bool {
        self.outcomes.windows(2).all(|pair| pair[0] == pair[1])
    }
}

/// A program is a suite of one test, which `executor` runs as the step `program`. The caller writes the bundle.
pub fn check(
    kinds: Kinds,
    executor: &dyn Executor,
    host: &dyn Host,
    program: &TestId,
    check: &Check,
) -> Result<Checked> {
    let mut stock = Observation::default();
    stock.add_jvm(vec![Step::new(program.clone(), Ending::Passed)]);
    let suite = Suite::of(stock, kinds.settings(), executor, host, 1);
    let finding = suite.finding(program, Verdict::Flaky, None, None);
    // Only the search has a limit. Keeping secrets out of the bundle is no part of it.
    let [mut search, free] =
        [check.budget, usize::MAX].map(|limit| Probe::new(&suite, &finding, limit));
    let outcome = |recording: &Recording| match &recording.ending {
        Ending::Exited(outcome) => Some(outcome.clone()),
        _ => None,
    };
    let first = free.serve(Vec::new())?;
    let mut checked = Checked {
        outcomes: Vec::from_iter(outcome(&first)),
        reads: first.reads.len(),

        ..Checked::default()
    };
    let mut other = None;
    while free.budget.spent() < check.runs && !(check.minimize && other.is_some()) {
        let next = free.serve(Vec::new())?;

        checked.outcomes.extend(outcome(&next));
        other = other.or(Some(next).filter(|next| next.ending != first.ending));
    }
    checked.launches = free.budget.spent();
    let Some(other) = other else {
        return Ok(checked);
    };
    let succeeded = |recording| outcome(recording).is_some_and(|outcome| outcome.exit == Some(0));
    let (good, bad) = match !succeeded(&first) && succeeded(&other) {
        true => (&other, &first),
        false => (&first, &other),
    };

    let pinned = check
        .minimize
        .then(|| pin(&mut search, checked.launches, good, bad))
        .transpose()?
        .flatten();
    checked.out_of_budget = search.budget.has_refused();
    if let Some(pinned) = pinned {
        checked.minimal = pinned.minimal;
        checked.causes = pinned.items.iter().map(|read| read.key()).collect();
    } else if check.minimize && !checked.out_of_budget {
        checked.unattributed = true;
    } else if check.bundle.is_some() {
        checked.unattributed = free.serve(bad.reads.clone())?.ending != bad.ending;
    }
    if checked.unattributed {
        (search.passing, search.failing) = (good.ending.clone(), bad.ending.clone());
        if let (Some(diagnosis), Ending::Exited(outcome)) =
            (kinds.cure(&mut search)?, &search.failing)
        {
            checked.cured = Some((diagnosis, outcome.clone()));
            checked.details = search.finding.details.clone();
        }
    }
    if check.bundle.is_some()
        && !checked.unattributed
        && let Some(stored) = secrets::fewest(&free, bad)?
    {
        (checked.bundled_reads, checked.bundled_settings) = stored;
        (checked.bundle, checked.bundled) = (check.bundle.clone(), outcome(bad));
    }
    checked.launches = search.budget.spent() + free.budget.spent();
    Ok(checked)
}
