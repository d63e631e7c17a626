//! `jriffle replay`: builds the project if need be, then runs some of its tests under one ID.

use std::path::PathBuf;
use std::str::FromStr;

use jriffle_engine::{Only, Variation, is_named};
use jriffle_model::{
    Delay, ExecutionId, FailedTest, Finding, Mode, Receipt, Results, TestId, TestName,
};
use serde::Serialize;

use crate::entropy::Bundle;
use crate::host::with_suite;
use crate::launcher::StockRun;
use crate::{Error, Observer, Progress, Project, shell_word};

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
    /// With `only`, the seed of the other identity hashes and `Set.of` orders.
    pub others: u32,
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

/// As [`replay`]. A test that passes alone, and that `last` has tried only with other findings, then runs with those.
pub fn replay_as_tried(
    request: &Replay,
    last: &Results,
    observer: &dyn Observer,
) -> Result<Replayed, Error> {
    let alone = replay(request, observer)?;
    let is_target = |finding: &&Finding| {
        let (name, row) = (&finding.test.name, finding.row.as_deref());
        request
            .test
            .as_ref()
            .is_some_and(|wanted| is_named(name, row, wanted))
    };
    let shared = |finding: &&Finding| finding.tried_with_others && finding.id == Some(request.id);
    let (targets, others): (Vec<_>, Vec<_>) = last.tests.iter().filter(shared).partition(is_target);
    if !alone.failed.is_empty()
        || targets.is_empty()
        || others.is_empty()
        || request.id.mode.arranges_tests()
        || request.debugger.is_some()
    {
        return Ok(alone);
    }
    observer.progress(Progress::Line(
        "it passes alone, but was confirmed together with other findings",
    ));
    let mut request = request.clone();
    request.after.extend(
        others
            .iter()
            .map(|other| other.test.name.method().to_owned()),
    );
    replay(&request, observer)
}

/// With no failure, it is an error unless the test passed and every choice of `only` was made.
pub fn replay(replay: &Replay, observer: &dyn Observer) -> Result<Replayed, Error> {
    let replayed = replay_among(replay, false, observer)?;
    // With no partner named, only the whole order shows that the failure is gone.
    let lacks_partner =
        replay.id.mode == Mode::TestOrder && replay.test.is_some() && replay.after.is_empty();
    if lacks_partner && replayed.failed.is_empty() && replay.debugger.is_none() {
        observer.progress(Progress::Line(
            "it passes alone; running the whole suite in that order",
        ));
        return replay_among(replay, true, observer);
    }
    Ok(replayed)
}

fn parsed<T: FromStr<Err: ToString>>(only: &[String]) -> Result<Vec<T>, Error> {
    let entries = only.iter().flat_map(|entries| entries.split(';'));
    entries
        .map(|entry| {
            entry
                .parse()
                .map_err(|wrong: T::Err| Error::BadChoice(wrong.to_string()))
        })
        .collect()
}

fn replay_among(
    replay: &Replay,
    all_tests: bool,
    observer: &dyn Observer,
) -> Result<Replayed, Error> {
    let (id, wanted) = (replay.id, replay.test.as_deref());
    let mut project = replay.project.clone();
    let target = replay.test.as_ref().filter(|_| !all_tests);
    if let Some(test) = target {
        project.filter = replay.after.iter().chain([test]).cloned().collect();
    }
    let mut variation = Variation::from(id);
    let mut ide_flags = Vec::new();
    if id.mode == Mode::Environment && !replay.only.is_empty() {
        variation.surroundings = Some(parsed(&replay.only)?);
    } else if id.mode == Mode::Timing && !replay.only.is_empty() {
        let delays = parsed::<Delay>(&replay.only)?;
        variation.delays = Some(delays.into_iter().map(Into::into).collect());
        ide_flags.push(format!("-Djriffle.late={}", replay.only.join(";")));
    } else if !replay.only.is_empty() {
        variation.only = Some(Only {
            choices: parsed(&replay.only)?,
            others: replay.others,
        });
        ide_flags.push(format!("-Djriffle.only={}", replay.only.join(";")));
        ide_flags.push(format!("-Djriffle.others={}", replay.others));
    }
    if let Some(path) = &replay.bundle {
        let fits = |test: &str| {
            wanted.is_none_or(|wanted| is_named(&TestName(test.to_owned()), None, wanted))
        };
        variation.reads = Some(Bundle::read_for(path, fits)?.reads);
    }

    let attempt = |source| {
        with_suite(&project, source, observer, |suite, launcher, _| {
            observer.progress(Progress::Phase(&id.to_string()));
            let log = launcher.log(Some(id));
            let _ = std::fs::remove_file(&log);
            // Otherwise the filter has left only what is wanted, and it knows suites too.
            let wanted = wanted.filter(|wanted| {
                all_tests || !replay.after.is_empty() || wanted.contains(['[', '#'])
            });
            let replayed = jriffle_engine::replay(
                suite,
                variation.clone(),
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
            let ide = launcher
                .ide_flags(id, replayed.surroundings, ide_flags.clone())?
                .into_iter()
                .map(|(java_home, invocation)| {
                    let flags = invocation
                        .arguments
                        .iter()
                        .map(|flag| shell_word(flag).replace('\'', "\""));
                    let flags = Vec::from_iter(flags).join(" ");
                    IdeFlags { java_home, flags }
                });
            Ok(Some(Replayed {
                id,
                tests_run: replayed.tests_run,
                receipts: replayed.receipts,
                also_on_stock: failed
                    .filter(|test| suite.stock.ending(test).failure().is_some())
                    .collect(),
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
