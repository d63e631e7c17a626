//! From all the draws that an execution forces to the few that make a test fail.

use jriffle_ddmin::Outcome;
use jriffle_engine::{Atom, Part, Probe, Result, Suite, Variation};
use jriffle_model::{ExecutionId, Finding};

use super::chance::{self, RAREST};
use super::draws::{self, Luck};
use crate::{clock, forced};

/// For the search. The estimate of the chance comes on top.
const LAUNCHES: usize = 40;

/// Stores the draws and their chance in `finding`, or says why it is not to blame.
pub fn to_likely_draws(
    suite: &Suite,
    id: ExecutionId,
    finding: &mut Finding,
) -> Result<std::result::Result<(), &'static str>> {
    suite.host.expect_launches(LAUNCHES / 4);
    suite
        .host
        .phase(&format!("weighing the draws of {}", finding.test));
    let mut probe = Probe::new(suite, finding, LAUNCHES);
    let Some((atoms, seen)) = forced::proved(&mut probe, id, |it| fewest_draws(it, id))? else {
        return Ok(Err("no draws were found that always make it fail"));
    };
    let mut variation = Variation::only(id, &atoms);
    let chance = chance::estimate(&probe, id, &atoms, &seen)?;
    if chance < RAREST {
        return Ok(Err(
            "only with draws that were not shown to happen once in a million runs",
        ));
    }
    if finding.with.is_none() {
        finding.with = clock::step_needed_by(&probe, &variation)?;
        variation.parts.extend(finding.with.map(Part::from));
    }
    forced::restate(finding, &probe, variation, &seen)?;
    let draws = atoms.iter().map(Atom::to_string).collect();
    finding.details.set(Luck::FIELD, Luck { draws, chance });
    Ok(Ok(()))
}

fn fewest_draws(probe: &Probe, id: ExecutionId) -> Result<Vec<Atom>> {
    let seen = probe.run(&probe.earlier, id.into())?;
    let atoms = forced::fewest(probe, id, &seen)?;
    // Draws at one end are equal too. If that is all that matters, any value will do, which is far likelier.
    let equal = Vec::from_iter(atoms.iter().map(draws::repeating));
    let is_enough = atoms.len() > 1
        && equal != atoms
        && forced::fails_twice(probe, id, &equal)? == Outcome::Fail;
    Ok(if is_enough { equal } else { atoms })
}
