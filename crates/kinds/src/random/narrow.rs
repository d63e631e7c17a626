//! From all the draws that an execution forces to the few that make a test fail.

use jriffle_ddmin::Outcome;
use jriffle_engine::{Atom, Probe, Result, Suite, Variation, reduce};
use jriffle_model::{ExecutionId, Finding};

use super::chance::{self, RAREST};
use super::draws::{self, Luck};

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
    let (atoms, seen) = probe.warm_first(|probe| {
        let atoms = fewest_draws(probe, id)?;
        let is_unproved = probe.cool_down();
        let seen = suite.run(&probe.scenario(&probe.earlier, Variation::only(id, &atoms)))?;
        let holds = !atoms.is_empty() && probe.outcome(&seen) == Outcome::Fail;
        Ok((holds || !is_unproved).then_some((atoms, seen)))
    })?;
    if atoms.is_empty() || probe.outcome(&seen) != Outcome::Fail {
        return Ok(Err("no draws were found that always make it fail"));
    }
    let variation = Variation::only(id, &atoms);
    let chance = chance::estimate(&probe, id, &atoms, &seen)?;
    if chance < RAREST {
        return Ok(Err(
            "only with draws that were not shown to happen once in a million runs",
        ));
    }
    finding.replay = Some(probe.replay_command(variation, &seen.lasting_name(&probe.test))?);
    finding.failure = seen.failure(&probe.test).cloned().unwrap_or_default();
    finding.tried_with_others = false;
    let draws = atoms.iter().map(Atom::to_string).collect();
    finding.details.set(Luck::FIELD, Luck { draws, chance });
    Ok(Ok(()))
}

fn fewest_draws(probe: &Probe, id: ExecutionId) -> Result<Vec<Atom>> {
    let seen = probe.run(&probe.earlier, id.into())?;
    let mut atoms = Vec::new();
    for draw in draws::forced(probe, &seen) {
        atoms.extend(Some(draw.atom.anytime()).filter(|it| !atoms.contains(it)));
    }
    // The other draws are real ones, so a single failure may be luck.
    let fails = |atoms: &[Atom]| match probe.ends(&Variation::only(id, atoms))? {
        Outcome::Fail => probe.ends(&Variation::only(id, atoms)),
        other => Ok(other),
    };
    let atoms = reduce(&atoms, &probe.budget, 2, 1, fails)?.items;
    // Draws at one end are equal too. If that is all that matters, any value will do, which is far likelier.
    let equal = Vec::from_iter(atoms.iter().map(draws::repeating));
    let is_enough = atoms.len() > 1 && equal != atoms && fails(&equal)? == Outcome::Fail;
    Ok(if is_enough { equal } else { atoms })
}
