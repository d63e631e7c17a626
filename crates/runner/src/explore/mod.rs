//! `jriffle test`: the stock run, the executions, and a verdict for each test that failed.

mod judge;
mod repeat;
mod unsteady;
mod widen;

use std::sync::atomic::{AtomicU64, Ordering};

use jriffle_model::{Execution, ExecutionId, Results, Schedule, Shard, Verdict};

use crate::debug::diagnose_all;
use crate::suite::{Suite, Trial};
use crate::{Error, Observer, Progress, Project, parallel};
use judge::Judge;

#[derive(Debug, Clone)]
pub struct Exploration {
    pub project: Project,
    pub schedule: Schedule,
    pub shard: Option<Shard>,
    /// To go on and debug each finding, with this many launches for each.
    pub debug: Option<usize>,
}

/// Results are saved as they come, so an error or an interruption loses none.
pub fn explore(exploration: &Exploration, observer: &dyn Observer) -> Result<Results, Error> {
    let suite = discover(&exploration.project, observer)?;
    explore_suite(exploration, &suite, observer)
}

pub(crate) fn discover<'a>(
    project: &'a Project,
    observer: &dyn Observer,
) -> Result<Suite<'a>, Error> {
    observer.progress(Progress::Phase("stock run"));
    let suite = Suite::discover(project, &counter(observer, 0, None))?;
    observer.progress(Progress::Line(&summary("stock run", &suite.stock)));
    Ok(suite)
}

fn explore_suite(
    exploration: &Exploration,
    suite: &Suite,
    observer: &dyn Observer,
) -> Result<Results, Error> {
    let Exploration {
        project,
        schedule,
        shard,
        debug,
    } = exploration;
    let tests: Vec<_> = suite.stock.tests().cloned().collect();
    let mut results = Results {
        schedule: *schedule,
        shard: *shard,
        filter: project.filter.clone(),
        include: project.include.clone(),
        exclude: project.exclude.clone(),
        command: project
            .command
            .iter()
            .map(|word| word.to_string_lossy().into_owned())
            .collect(),
        complete: false,
        stock: suite.stock.to_run(&tests),
        suite: tests,
        executions: Vec::new(),
        tests: Vec::new(),
        knock_on: Vec::new(),
        notes: Vec::new(),
        varied: vec![jriffle_model::KindName::Collections],
        launches: 0,
        unjudged: Vec::new(),
        left_out: Vec::new(),
        awaiting_cause: 0,
    };
    let save = |results: &Results| observer.save(results).map_err(Error::Save);
    save(&results)?;

    let positions = schedule.executions().into_iter().enumerate();
    let ids: Vec<ExecutionId> = positions
        .filter(|(position, _)| shard.is_none_or(|shard| shard.holds(*position)))
        .map(|(_, id)| id)
        .collect();
    let size = results.suite.len() as u64;
    let on_tests = counter(observer, size, Some(size * (ids.len() as u64 + 1)));
    let trial = |id: ExecutionId| Trial {
        on_tests: &on_tests,
        ..Trial::all(id)
    };
    let mut judge = Judge::new(suite, *schedule, observer);
    let mut left = &ids[..];
    while !left.is_empty() {
        let side_by_side;
        (side_by_side, left) = left.split_at(suite.jobs().min(left.len()));
        let names: Vec<_> = side_by_side.iter().map(ToString::to_string).collect();
        observer.progress(Progress::Phase(&names.join(", ")));
        let runs = parallel::map(suite.jobs(), side_by_side, |&id| suite.run(trial(id)))?;
        let mut vetted = Vec::new();
        for (&id, observed) in side_by_side.iter().zip(runs) {
            let observed = suite.vetted(trial(id), observed)?;
            observer.progress(Progress::Line(&summary(&id.to_string(), &observed)));
            results.executions.push(Execution {
                id,
                through_build: observed.through_build,
                run: observed.to_run(&results.suite),
            });
            save(&results)?;
            vetted.push((id, observed));
        }
        for (id, observed) in vetted {
            if judge.execution(id, &observed)? {
                judge.fill(&mut results);
                save(&results)?;
            }
        }
    }
    judge.finish()?;
    judge.fill(&mut results);
    results.notes.extend(suite.fallback_note());
    results.complete = true;
    save(&results)?;
    if let Some(budget) = *debug {
        let findings = results
            .tests
            .iter()
            .filter(|finding| finding.verdict != Verdict::AlreadyFailing);
        let findings: Vec<_> = findings.map(|finding| finding.test.clone()).collect();
        diagnose_all(suite, &mut results, &findings, budget, observer)?;
    }
    Ok(results)
}

fn counter(observer: &dyn Observer, start: u64, total: Option<u64>) -> impl Fn(u64) + Sync {
    let count = AtomicU64::new(start);
    move |more| {
        let done = count.fetch_add(more, Ordering::Relaxed) + more;
        observer.progress(Progress::Tests {
            done: done.min(total.unwrap_or(done)),
            total,
        });
    }
}

fn summary(label: &str, observed: &crate::suite::Observed) -> String {
    let (tests, failed) = (observed.tests().count(), observed.failures().count());
    format!(
        "{label}: {tests} tests, {failed} failed, {:.1} s",
        observed.seconds
    )
}
