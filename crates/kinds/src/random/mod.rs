//! The values of generators that the program did not seed. See docs/random.md.

mod chance;
mod draws;
mod narrow;

use jriffle_engine::{
    About, Kind, NOT_REPRODUCED, Nature, Probe, Result, Suite, Variation, Words, unexplained,
};
use jriffle_model::{Cause, Diagnosis, ExecutionId, Finding, TestId};

use crate::{clock, forced};
use draws::Luck;

const DEPENDENCE: &str = "fails on an unlucky random value";

pub const ABOUT: About = About {
    runs: 6,
    words: Words {
        deed: |cause| format!("can draw {}", cause.what()),
        needless: Some("draws no random value"),
        ..Words::new(DEPENDENCE)
    },
    nature: Nature {
        forces_luck: true,
        fixes_luck: true,
        has_near_misses: true,
        ..Nature::PLAIN
    },
    admit: draws::admit,
    remarks: |finding| Vec::from_iter(Luck::of(finding).map(|luck| luck.in_words())),
    ..About::new(draws::NAME.0, "random-dependent", DEPENDENCE, || {
        Box::new(Random)
    })
};

struct Random;

impl Kind for Random {
    fn explain(&self, probe: &mut Probe, id: ExecutionId, _known: &[Cause]) -> Result<Diagnosis> {
        let Some(luck) = Luck::of(&probe.finding) else {
            return Ok(unexplained(NOT_REPRODUCED));
        };
        let mut found =
            forced::explain_narrowed(probe, id, &luck.atoms(), |it, seen| luck.causes(it, seen))?;
        if found.minimal {
            found.causes.extend(clock::causes_beside(
                probe,
                Variation::only(id, &luck.atoms()),
            )?);
        }
        Ok(found)
    }

    fn review(
        &self,
        suite: &Suite,
        id: ExecutionId,
        findings: &mut [&mut Finding],
    ) -> Result<Vec<(TestId, String)>> {
        let mut excused = Vec::new();
        for finding in findings {
            if let Err(why) = narrow::to_likely_draws(suite, id, finding)? {
                excused.push((
                    finding.test.clone(),
                    format!("It fails under {id}, but {why}."),
                ));
            }
        }
        Ok(excused)
    }
}
