//! `jriffle test`.

use std::collections::HashSet;

use jriffle_engine::{Suite, diagnose};
use jriffle_kinds::KINDS;
use jriffle_model::{Execution, KindName, Results, Schedule, Shard, TestId, Verdict};
use jriffle_project::command::without_secrets;
use jriffle_project::{
    Changes, Error, Launcher, Observer, Project, StockRun, Unaffected, with_suite,
};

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
    let recorded = Project {
        footprints_of: changes.as_ref().map(Changes::packages),
        ..project.clone()
    };
    with_suite(&recorded, source, observer, |whole, launcher, notes| {
        let (varied, unvaried) = possible(&exploration.vary, launcher);
        let run = |suite: &Suite, note: Option<String>| -> Result<Results, Error> {
            let mut results = Results {
                schedule: exploration.schedule,
                varied: varied.clone(),
                shard: exploration.shard,
                filter: project.filter.clone(),
                include: project.include.clone(),
                options: project.options.clone(),
                exclude: project.exclude.clone(),
                command: without_secrets(&project.command),
                unaffected: whole.stock.tests().count() - suite.stock.tests().count(),
                stopped_early: launcher.stopped_early(&whole.stock),
                notes: notes.iter().chain(&unvaried).cloned().chain(note).collect(),
                ..Results::default()
            };
            jriffle_engine::explore(KINDS, suite, &mut results)?;
            Ok(results)
        };
        let (mut narrow, mut note) = (None, None);
        let unaffected = changes.as_ref().map(|it| it.unaffected(&whole.stock));
        let unaffected = unaffected.and_then(|it| it.map_err(|why| note = Some(why)).ok());
        let mut results = match changes.as_ref().zip(unaffected) {
            None => run(whole, note)?,
            Some((changes, unaffected)) => {
                let mut run_with = |helpers: &HashSet<TestId>| {
                    let suite = narrow.insert(whole.narrowed(|step| {
                        !unaffected.holds(step) || helpers.contains(&step.test.class())
                    }));
                    let (all, kept) = (whole.stock.tests().count(), suite.stock.tests().count());
                    run(suite, Some(changes.note(all - kept, all)))
                };
                let first = run_with(&HashSet::new())?;
                match needed_company(whole, &unaffected, &first) {
                    helpers if helpers.is_empty() => first,
                    helpers => {
                        let mut results = run_with(&helpers)?;
                        results.launches += first.launches - whole.launches();
                        results
                    }
                }
            }
        };
        let suite = narrow.as_ref().unwrap_or(whole);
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

/// The classes that were left out and ran before a test that has passed in no execution without them.
/// It may need state that footprints do not show, such as rows in a database.
fn needed_company(whole: &Suite, unaffected: &Unaffected, results: &Results) -> HashSet<TestId> {
    let unblamed = results.tests.iter().filter(|it| !it.verdict.blames());
    let remarks = results.unjudged.iter().chain(&results.left_out);
    let doubted = (unblamed.map(|it| &it.test)).chain(remarks.map(|it| &it.test));
    let mut needy = HashSet::<_>::from_iter(doubted.filter(|test| whole.stock.passed(test)));
    for Execution { only, run, .. } in &results.executions {
        let failed = run.failed.iter().map(|it| &it.test);
        let bad = HashSet::<_>::from_iter(failed.chain(&run.not_run));
        let meant = only.as_ref().map(HashSet::<_>::from_iter);
        needy.retain(|test| {
            bad.contains(test) || meant.as_ref().is_some_and(|it| !it.contains(test))
        });
    }
    let earlier = whole.stock.jvms().iter().flat_map(|steps| {
        let last = steps.iter().rposition(|step| needy.contains(&step.test));
        &steps[..last.unwrap_or(0)]
    });
    let left_out = earlier.filter(|step| unaffected.holds(step));
    left_out.map(|step| step.test.class()).collect()
}

/// Those of `asked` that this build allows, with a note on the others. If it allows none, trying them gives the error.
fn possible(asked: &[KindName], launcher: &Launcher) -> (Vec<KindName>, Option<String>) {
    let is_possible =
        |kind: &KindName| launcher.can_arrange() || !KINDS.get(*kind).arranges_tests();
    let (possible, others): (Vec<_>, Vec<_>) = asked.iter().copied().partition(is_possible);
    if possible.is_empty() || others.is_empty() {
        return (asked.to_vec(), None);
    }
    let names = Vec::from_iter(others.iter().map(|kind| kind.0)).join(" and ");
    let note = format!(
        "jriffle cannot start this build's test JVMs itself, so the build chooses the order of tests, which rules out {names}."
    );
    (possible, Some(note))
}
