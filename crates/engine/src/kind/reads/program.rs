//! `jriffle entropy check`: the reads behind a program's outcome.

use std::path::PathBuf;

use jriffle_model::TestId;
use serde::Serialize;

use super::pin::{Recording, Replayer, pin};
use super::secrets::{self, Setting};
use crate::executor::{Budget, Executor, Result};
use crate::kind::timing::{self, LateCause};
use crate::observation::{Ending, ProgramOutcome};
use crate::read::{Key, Read};
use crate::scenario::{Scenario, Variation};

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
    /// What explains them then, if a late thread does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub late: Option<LateCause>,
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

/// `executor` runs `program` as its one step. The caller writes the bundle.
pub fn check(executor: &dyn Executor, program: &TestId, check: &Check) -> Result<Checked> {
    let scenario = |variation| Scenario {
        steps: vec![program.clone()],
        variation,
        ..Scenario::default()
    };
    let run_on = |executor: &dyn Executor, reads| -> Result<Recording> {
        Ok(Recording::of(
            program,
            executor.run(&scenario(Variation::serving(reads)))?,
        ))
    };
    let outcome = |recording: &Recording| match &recording.ending {
        Ending::Exited(outcome) => Some(outcome.clone()),
        _ => None,
    };
    let first = run_on(executor, Vec::new())?;
    let mut checked = Checked {
        outcomes: Vec::from_iter(outcome(&first)),
        reads: first.reads.len(),
        launches: 1,
        ..Checked::default()
    };
    let mut other = None;
    while checked.launches < check.runs && !(check.minimize && other.is_some()) {
        let next = run_on(executor, Vec::new())?;
        checked.launches += 1;
        checked.outcomes.extend(outcome(&next));
        other = other.or(Some(next).filter(|next| next.ending != first.ending));
    }
    let Some(other) = other else {
        return Ok(checked);
    };
    let succeeded = |recording| outcome(recording).is_some_and(|outcome| outcome.exit == Some(0));
    let (good, bad) = match !succeeded(&first) && succeeded(&other) {
        true => (&other, &first),
        false => (&first, &other),
    };

    // Keeping secrets out of the bundle is no part of the search, and has no limit.
    let [search, storing] = [check.budget, usize::MAX].map(|limit| Budget::new(executor, limit));
    let (searching_run, storing_run) = (
        |reads| run_on(&search, reads),
        |reads| run_on(&storing, reads),
    );
    let replayer = |run, budget| Replayer {
        run,
        budget,
        launches_before: checked.launches,
    };
    let (searcher, storer) = (
        replayer(&searching_run, &search),
        replayer(&storing_run, &storing),
    );
    let pinned = check
        .minimize
        .then(|| pin(&searcher, good, bad))
        .transpose()?
        .flatten();
    checked.out_of_budget = search.has_refused();
    if let Some(pinned) = pinned {
        checked.minimal = pinned.minimal;
        checked.causes = pinned.items.iter().map(|read| read.key()).collect();
    } else if check.minimize && !checked.out_of_budget {
        checked.unattributed = true;
    } else if check.bundle.is_some() {
        checked.unattributed = storing_run(bad.reads.clone())?.ending != bad.ending;
    }
    if checked.unattributed {
        let run = |variation| {
            search.run(&scenario(Variation {
                reads: Some(Vec::new()),
                ..variation
            }))
        };
        checked.late = timing::decisive_delay(&run, program, &good.ending)?;
    }
    if check.bundle.is_some()
        && !checked.unattributed
        && let Some(stored) = secrets::fewest(&storer, bad)?
    {
        (checked.bundled_reads, checked.bundled_settings) = stored;
        (checked.bundle, checked.bundled) = (check.bundle.clone(), outcome(bad));
    }
    checked.launches += search.spent() + storing.spent();
    Ok(checked)
}
