//! The search for the few calls that matter, for each kind that is decided call by call.

mod advice;
mod calls;
mod describe;
mod search;
mod shared;
mod subject;

use jriffle_model::{Cause, Diagnosis, KindName};

use jriffle_engine::{Atom, NOT_REPRODUCED, Part, Probe, Result, Variation, unexplained};

use describe::cause;
pub use describe::deed;
pub use search::OTHERS;
use search::{Found, Search};
pub use shared::SharedSearch;

/// `base` varies every call. `known` holds the causes of earlier tests, of any kind.
pub fn explain(
    probe: &mut Probe,
    base: Part,
    control: Variation,
    known: &[Cause],
) -> Result<Diagnosis> {
    let kind = base.id.kind();
    let is_alike = |cause: &&Cause| cause.kind == kind.0;
    let known = &Vec::from_iter(known.iter().filter(is_alike).cloned());
    probe.warm_first(|probe| {
        let mut search = Search::new(probe, base.clone());
        let found = search.run(known, control.clone())?;
        if search.probe.cool_down() && !search.holds(&found)? {
            return Ok(None);
        }
        diagnosis(&search, kind, found).map(Some)
    })
}

fn diagnosis(search: &Search, kind: KindName, found: Found) -> Result<Diagnosis> {
    let (choices, remark) = match found {
        Found::NotReproduced => return Ok(unexplained(NOT_REPRODUCED)),
        Found::FailsUnshuffled => {
            return Ok(unexplained("It now fails without shuffling too."));
        }
        Found::StockHashes => {
            let site = calls::site("Object.hashCode", Atom::ANYWHERE);
            let remark = "It fails with every order as on the stock JDK, under any seed for identity hashes and Set.of, so no single call can be named.";
            (vec![site], Some(remark.to_owned()))
        }
        Found::Choices { choices, minimal } => {
            let launches = search.probe.budget.spent();
            let remark = format!(
                "The search stopped after {launches} launches; not all of these causes may be needed."
            );
            (choices, (!minimal).then_some(remark))
        }
    };
    let (log, name) = search.evidence(Some(&choices));
    let replay = search
        .probe
        .replay_command(search.variation(Some(&choices)), &name)?;
    let describe = |choice: Atom| {
        let (host, test) = (search.probe.suite.host, &search.probe.test);
        let failure = search.probe.failing.failure();
        let calls = calls::at(&log, &choice)
            .into_iter()
            .flat_map(|visits| &visits.varied);
        let mut subjects = subject::distinct(host, test, calls);
        // Only a finished search shows that each of them is needed.
        if subjects.is_empty() || remark.is_some() {
            subjects = vec![subject::joined(subjects)];
        }
        subjects
            .into_iter()
            .map(move |subject| cause(host, kind, choice.clone(), subject, test, failure))
    };
    Ok(Diagnosis {
        replay: Some(replay),
        causes: choices.into_iter().flat_map(describe).collect(),
        minimal: remark.is_none(),
        remark,
        ..Diagnosis::default()
    })
}
