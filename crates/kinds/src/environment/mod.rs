//! The locale, time zone, charset and date.

mod explain;
mod machine;
mod review;
mod surroundings;

use chrono::NaiveDate;
use itertools::Itertools;
use jriffle_engine::{
    About, Atom, Budget, Kind, Nature, Observation, Part, Probe, Result, Suite, Words,
};
use jriffle_model::{Cause, Diagnosis, ExecutionId, Finding, Schedule, TestId, Verdict};

use surroundings::{Aspect, Surrounding, stored, surroundings_of};

const DEPENDENCE: &str = "depends on the locale, zone, charset or date";

pub const ABOUT: About = About {
    runs: surroundings::RUNS,
    words: Words {
        deed: |cause| format!("depends on the machine's settings ({})", cause.what()),
        ..Words::new(DEPENDENCE)
    },
    nature: Nature {
        is_global: true,
        ..Nature::PLAIN
    },
    admit: |atom| Ok(Atom::from(&atom.to_string().parse::<Surrounding>()?)),
    properties: machine::properties,
    reported: Some(machine::reported),
    stored: |finding| stored(finding).iter().map(Atom::from).collect(),
    remarks: |finding| {
        let settings = stored(finding).iter().join(" and ").replace('=', " ");
        let is_news = !settings.is_empty() && finding.debug.is_none();
        Vec::from_iter(is_news.then(|| format!("Fails with {settings}.")))
    },
    ..About::new(
        surroundings::NAME.0,
        "environment-dependent",
        DEPENDENCE,
        || Box::new(Environment),
    )
};

struct Environment;

impl Kind for Environment {
    fn explain(&self, probe: &mut Probe, id: ExecutionId, known: &[Cause]) -> Result<Diagnosis> {
        explain::explain(probe, id, known)
    }

    fn explain_together(
        &self,
        suite: &Suite,
        budget: &Budget,
        id: ExecutionId,
        findings: &[&Finding],
    ) -> Result<Vec<(TestId, Diagnosis)>> {
        explain::explain_together(suite, budget, id, findings)
    }

    fn cure(&self, probe: &mut Probe) -> Result<Option<Diagnosis>> {
        match probe.finding.verdict {
            Verdict::AlreadyFailing => probe.inverted(explain::cure),
            _ => Ok(None),
        }
    }

    fn settings(
        &self,
        id: ExecutionId,
        today: NaiveDate,
        stock: &Observation,
    ) -> Option<Vec<Atom>> {
        let (listed, pinned) = (surroundings_of(id.seed, today), machine::pinned(stock));
        let free = listed.iter().filter(|it| !pinned.contains(&it.aspect));
        Some(free.map(Atom::from).collect())
    }

    /// A shifted clock can fail a correct test, which only this kind's own review finds out.
    fn as_background(&self, mut part: Part) -> Option<Part> {
        (part.settings.iter_mut()).for_each(|all| all.retain(|it| it.api != Aspect::Date.name()));
        Some(part)
    }

    fn review(
        &self,
        suite: &Suite,
        id: ExecutionId,
        findings: &mut [&mut Finding],
    ) -> Result<Vec<(TestId, String)>> {
        review::review(suite, id, findings)
    }

    fn conclude(
        &self,
        suite: &Suite,
        _: Schedule,
        _: &mut [&mut Finding],
    ) -> Result<Option<String>> {
        let pinned = machine::pinned(&suite.stock)
            .iter()
            .map(|it| it.name())
            .join(", ");
        Ok((!pinned.is_empty()).then(|| {
            format!("The build or its JDK fixes these, so they were not varied: {pinned}.")
        }))
    }
}
