//! `jriffle replay`: builds the project if need be, then runs some of its tests under one ID.

use std::path::PathBuf;

use jriffle_kinds::KINDS;
use jriffle_model::{
    ExecutionId, FailedTest, Finding, Receipt, Results, TestId, TestName, is_named,
};
use jriffle_project::bundle::Bundle;
use jriffle_project::{Error, Observer, Progress, Project, StockRun, shell_word, with_suite};
use serde::Serialize;

#[derive(Debug, Clone)]
pub struct Replay {
    pub project: Project,
    pub id: ExecutionId,
    /// A name or a pattern; None for every test.
    pub test: Option<String>,
    /// Patterns of tests to run as well, whose outcome does not count.
    pub after: Vec<String>,
    /// If any, the only choices to change, as `jriffle debug` prints them.
    pub only: Vec<String>,
    /// What another kind varies as well.
    pub with: Option<ExecutionId>,
    /// Clock and random reads to serve, from `jriffle debug`.
    pub bundle: Option<PathBuf>,
    /// The port on this machine at which the JVM waits for a debugger.
    pub debugger: Option<u16>,
}

#[derive(Debug, Serialize)]
pub struct Replayed {
    pub id: ExecutionId,
    pub tests_run: usize,
    pub receipts: Vec<Receipt>,
    pub failed: Vec<FailedTest>,
    /// Those of `failed` that failed on the stock JDK too.
    pub also_on_stock: Vec<TestId>,
    pub ide: Vec<IdeFlags>,
    /// What the JVMs printed.
    #[serde(skip)]
    pub log: PathBuf,
}

/// JVM options that replay the execution in an IDE.
#[derive(Debug, Serialize)]
pub struct IdeFlags {
    pub java_home: PathBuf,
    pub flags: String,
}

/// With no failure, it is an error unless the test passed and every choice of `only` was made.
/// `last` are the last results, which a fresh clone does not have.
pub fn replay(replay: &Replay, last: &Results, observer: &dyn Observer) -> Result<Replayed, Error> {
    let mut ids = KINDS.parts(replay.id, last);
    ids.sort_by_key(|&id| !KINDS.of(id).arranges_tests());
    let alone = replay_among(replay, &ids, None, observer)?;
    if !alone.failed.is_empty() || !may_need_others(replay, &ids, last) {
        return Ok(alone);
    }
    observer.progress(Progress::Line(
        "it passes alone; running it among the other tests",
    ));
    let among = replay_among(replay, &ids, Some(&last.filter), observer)?;
    Ok(if among.failed.is_empty() {
        alone
    } else {
        among
    })
}

/// A finding may have been confirmed only beside others, and then one pass alone does not show that it is gone.
fn may_need_others(replay: &Replay, ids: &[ExecutionId], last: &Results) -> bool {
    let Some(wanted) = &replay.test else {
        return false;
    };
    let is_target = |it: &&Finding| it.id == Some(replay.id) && it.is_named(wanted);
    let mut known = last.tests.iter().filter(is_target).peekable();
    // Single calls and reads are only ever tried alone, and are counted otherwise among other tests.
    let names_calls =
        replay.only.iter().any(|entry| entry.contains('#')) || replay.bundle.is_some();
    let needs_others = ids.len() > 1 || KINDS.of(ids[0]).nature.needs_others;
    if names_calls || replay.debugger.is_some() {
        false
    } else if needs_others && replay.after.is_empty() {
        true
    } else {
        known.peek().is_none() && replay.after.is_empty()
            || known.any(|it| it.tried_with_others) && !needs_others
    }
}

/// With `others`, the whole suite runs, or what those patterns leave of it.
fn replay_among(
    replay: &Replay,
    ids: &[ExecutionId],
    others: Option<&[String]>,
    observer: &dyn Observer,
) -> Result<Replayed, Error> {
    let (id, wanted) = (replay.id, replay.test.as_deref());
    let mut project = replay.project.clone();
    let all_tests = others.is_some();
    let target = replay.test.as_ref().filter(|_| !all_tests);
    if let Some(patterns) =
        others.filter(|patterns| project.filter.is_empty() && !patterns.is_empty())
    {
        project.filter = patterns.iter().chain(&replay.test).cloned().collect();
    }
    if let Some(test) = target {
        project.filter = replay.after.iter().chain([test]).cloned().collect();
    }
    let parts = KINDS
        .narrowed(ids, &replay.only)
        .map_err(Error::BadChoice)?;
    let mut reads = None;
    if let Some(path) = &replay.bundle {
        let fits = |test: &str| {
            wanted.is_none_or(|wanted| is_named(&TestName(test.to_owned()), None, wanted))
        };
        reads = Some(Bundle::read_for(path, fits)?.reads);
    }

    let attempt = |source| {
        with_suite(&project, source, observer, |suite, launcher, _| {
            observer.progress(Progress::Phase(&id.to_string()));
            let log = launcher.log(Some(ids[0]));
            let _ = std::fs::remove_file(&log);
            // Otherwise the filter has left only what is wanted, and it knows suites too.
            let wanted = wanted.filter(|wanted| {
                all_tests || !replay.after.is_empty() || wanted.contains(['[', '#'])
            });
            let mut parts = parts.clone();
            if let Some(with) = replay.with {
                let is_other = !with.is_combined() && ids.iter().all(|it| it.kind() != with.kind());
                let part = is_other.then(|| KINDS.background(suite, with)).flatten();
                let refusal = || Error::BadChoice(format!("{id} cannot be replayed with {with}"));
                parts.push(part.ok_or_else(refusal)?);
            }
            let mut replayed = jriffle_engine::replay(
                KINDS,
                suite,
                parts,
                reads.as_deref(),
                wanted,
                target.map(|_| &replay.after[..]),
                replay.debugger,
            )?;
            let is_open = replayed.doubt.is_some() && replayed.failed.is_empty();
            // Whoever has stepped through the test does not want to attach again.
            if launcher.is_recalled()
                && (launcher.is_contradicted() || is_open)
                && replay.debugger.is_none()
            {
                return Ok(None);
            }
            if let Some(doubt) = replayed.doubt.filter(|_| replayed.failed.is_empty()) {
                return Err(Error::Inconclusive(doubt));
            }
            let failed = replayed.failed.iter().map(|failed| failed.test.clone());
            // An IDE chooses the order of tests itself.
            (replayed.variation.parts).retain(|part| !KINDS.of(part.id).arranges_tests());
            let ide = launcher.ide_flags(replayed.variation)?.into_iter().map(
                |(java_home, invocation)| {
                    let flags = invocation
                        .arguments
                        .iter()
                        .map(|flag| shell_word(flag).replace('\'', "\""));
                    let flags = Vec::from_iter(flags).join(" ");
                    IdeFlags { java_home, flags }
                },
            );
            Ok(Some(Replayed {
                id,
                tests_run: replayed.tests_run,
                receipts: replayed.receipts,
                also_on_stock: failed.filter(|test| suite.stock.failed(test)).collect(),
                failed: replayed.failed,
                ide: ide.collect(),
                log,
            }))
        })
    };
    match attempt(StockRun::RecallForReplay)? {
        Some(replayed) => Ok(replayed),
        None => Ok(attempt(StockRun::Build)?.expect("only a recalled stock run is given up")),
    }
}
