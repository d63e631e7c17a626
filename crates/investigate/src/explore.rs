//! `jriffle test`.

use jriffle_engine::{Suite, diagnose};
use jriffle_kinds::KINDS;
use jriffle_model::{KindName, Results, Schedule, Shard, Verdict};
use jriffle_project::command::without_secrets;
use jriffle_project::{Changes, Error, Observer, Project, StockRun, with_suite};

#[derive(Debug, Clone)]
pub struct Exploration {
    pub project: Project,
    pub schedule: Schedule,
    /// In the order of the registry, and not empty.
    pub vary: Vec<KindName>,
    pub shard: Option<Shard>,
    /// A Git commit or branch. Only the tests that a change since then can reach are explored.
    pub changed_since: Option<String>,
    /// To go on and debug each finding, with this many launches for each.
    pub debug: Option<usize>,
}

/// Results are saved as they come, so an error or an interruption loses none.
pub fn explore(
    source: StockRun,
    exploration: &Exploration,
    observer: &dyn Observer,
) -> Result<Results, Error> {
    let project = &exploration.project;
    let changes = exploration
        .changed_since
        .as_ref()
        .map(|reference| Changes::since(project, reference))
        .transpose()?;
    with_suite(project, source, observer, |whole, launcher, notes| {
        let run = |suite: &Suite, note: Option<String>| -> Result<Results, Error> {
            let mut results = Results {
                schedule: exploration.schedule,
                varied: exploration.vary.clone(),
                shard: exploration.shard,
                filter: project.filter.clone(),
                include: project.include.clone(),
                options: project.options.clone(),
                exclude: project.exclude.clone(),
                command: without_secrets(&project.command),
                unaffected: whole.stock.tests().count() - suite.stock.tests().count(),
                stopped_early: launcher.stopped_early(&whole.stock),
                notes: notes.iter().cloned().chain(note).collect(),
                ..Results::default()
            };
            jriffle_engine::explore(KINDS, suite, &mut results)?;
            Ok(results)
        };
        let needs_others = |&it| KINDS.get(it).nature.needs_others;
        let narrowed = |changes: Changes| match exploration.vary.iter().any(needs_others) {
            true => (
                None,
                "Every test was explored, because a changed test may pollute any other.".to_owned(),
            ),
            false => changes.narrow(whole),
        };
        let (narrow, note) = changes.map(narrowed).unzip();
        let narrow = narrow.flatten();
        let mut suite = narrow.as_ref().unwrap_or(whole);
        let mut results = run(suite, note)?;
        if results.unaffected > 0 && may_need_others(&results) {
            let (note, spent) = (
                "Every test was explored, because some may need tests that no change can reach.",
                suite.launches() - whole.launches(),
            );
            suite = whole;
            results = run(suite, Some(note.to_owned()))?;
            results.launches += spent;
        }
        launcher.remember(&results);
        if let Some(budget) = exploration.debug {
            let findings = results
                .tests
                .iter()
                .filter(|finding| finding.verdict != Verdict::AlreadyFailing);
            let tests = Vec::from_iter(findings.map(|finding| finding.test.clone()));
            diagnose(KINDS, suite, &mut results, &tests, budget)?;
        }
        Ok(results)
    })
}

/// Whether some test did worse than in the stock run, and not from an order.
fn may_need_others(results: &Results) -> bool {
    let mut findings = results.tests.iter();
    findings.any(|finding| finding.verdict == Verdict::Flaky && finding.id.is_some())
        || !results.unjudged.is_empty()
        || !results.left_out.is_empty()
}
