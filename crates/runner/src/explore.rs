//! `jriffle test`.

use jriffle_engine::{Collections, diagnose};
use jriffle_model::{Results, Schedule, Shard, Verdict};

use crate::changes::Changes;
use crate::command::without_secrets;
use crate::error::Error;
use crate::host::with_suite;
use crate::project::{Observer, Project};

#[derive(Debug, Clone)]
pub struct Exploration {
    pub project: Project,
    pub schedule: Schedule,
    pub shard: Option<Shard>,
    /// A Git commit or branch. Only the tests that a change since then can reach are explored.
    pub changed_since: Option<String>,
    /// To go on and debug each finding, with this many launches for each.
    pub debug: Option<usize>,
}

/// Results are saved as they come, so an error or an interruption loses none.
pub fn explore(exploration: &Exploration, observer: &dyn Observer) -> Result<Results, Error> {
    let project = &exploration.project;
    let changes = exploration
        .changed_since
        .as_ref()
        .map(|reference| Changes::since(project, reference))
        .transpose()?;
    with_suite(project, observer, |mut suite, _, mut notes| {
        let mut unaffected = 0;
        if let Some(changes) = &changes {
            let note;
            (unaffected, note) = changes.narrow(&mut suite);
            notes.push(note);
        }
        let mut results = Results {
            schedule: exploration.schedule,
            shard: exploration.shard,
            filter: project.filter.clone(),
            include: project.include.clone(),
            exclude: project.exclude.clone(),
            command: without_secrets(&project.command),
            unaffected,
            notes,
            ..Results::default()
        };
        jriffle_engine::explore(&suite, &Collections, &mut results)?;
        if let Some(budget) = exploration.debug {
            let findings = results
                .tests
                .iter()
                .filter(|finding| finding.verdict != Verdict::AlreadyFailing);
            let tests = Vec::from_iter(findings.map(|finding| finding.test.clone()));
            diagnose(&suite, &Collections, &mut results, &tests, budget)?;
        }
        Ok(results)
    })
}
