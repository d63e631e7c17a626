//! `jriffle replay`: builds the project, then runs some of its tests under one ID.

use std::path::PathBuf;

use jriffle_model::{ExecutionId, FailedTest, Receipt, TestId, TestName};
use serde::Serialize;
use wildmatch::WildMatchPattern;

use crate::entropy::flaky;
use crate::suite::Trial;
use crate::{Error, Observer, Progress, Project, explore, shell_word};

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

pub fn replay(replay: &Replay, observer: &dyn Observer) -> Result<Replayed, Error> {
    let mut project = replay.project.clone();
    if let Some(test) = &replay.test {
        project.filter = replay.after.iter().chain([test]).cloned().collect();
    }
    let is_replayed = |name: &str| {
        let test = TestId {
            module: String::new(),
            name: TestName(name.to_owned()),
        };
        replay
            .test
            .as_ref()
            .is_none_or(|wanted| is_named(&test, wanted))
    };
    let serving = replay
        .bundle
        .as_ref()
        .map(|path| flaky::serving(path, &is_replayed))
        .transpose()?;
    let suite = explore::discover(&project, observer)?;
    let counts = |test: &TestId| match &replay.test {
        Some(wanted) if !replay.after.is_empty() || wanted.contains('[') => is_named(test, wanted),
        _ => true,
    };
    if !suite.stock.tests().any(counts) {
        return Err(Error::NoTests {
            filter: replay.test.iter().cloned().collect(),
            said: String::new(),
            log: suite.log(None),
        });
    }

    observer.progress(Progress::Phase(&replay.id.to_string()));
    let _ = std::fs::remove_file(suite.log(Some(replay.id)));
    let mut flags = Vec::new();
    if !replay.only.is_empty() {
        flags.push(format!("-Djriffle.only={}", replay.only.join(";")));
        flags.push(format!("-Djriffle.others={}", replay.others));
    }
    let with_reads = Vec::from_iter(
        flags
            .iter()
            .chain(serving.as_ref().map(|(_, flag)| flag))
            .cloned(),
    );
    let trial = Trial {
        jvm_flags: &with_reads,
        entropy: serving.is_some(),
        ..Trial::all(replay.id)
    };
    let mut observed = suite.vetted(trial, suite.run(trial)?)?;
    if let Some(port) = replay.debugger {
        observer.progress(Progress::Line(&format!(
            "waiting for a debugger at 127.0.0.1:{port}"
        )));
        let agent = format!(
            "-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,quiet=y,address=127.0.0.1:{port}"
        );
        let trial = Trial {
            jvm_flags: &[&with_reads[..], &[agent]].concat(),
            slack: None,
            ..trial
        };
        observed = suite.vetted(trial, suite.run(trial)?)?;
    }

    let mut run = observed.to_run(&[]);
    run.failed.retain(|failed| counts(&failed.test));
    let also_on_stock = run
        .failed
        .iter()
        .map(|failed| &failed.test)
        .filter(|test| suite.stock.failure(test).is_some());
    let ide = suite
        .ide_flags(replay.id, &flags)?
        .into_iter()
        .map(|(java_home, invocation)| IdeFlags {
            java_home,
            flags: invocation
                .arguments
                .iter()
                .map(|flag| shell_word(flag).replace('\'', "\""))
                .collect::<Vec<_>>()
                .join(" "),
        });
    Ok(Replayed {
        id: replay.id,
        tests_run: run.tests_run,
        receipts: run.receipts,
        also_on_stock: also_on_stock.cloned().collect(),
        failed: run.failed,
        ide: ide.collect(),
        log: suite.log(Some(replay.id)),
    })
}

/// Whether `wanted`, in which `*` is any text, is the test, its method or a class around it, with or without the package.
/// A failing class counts for its tests.
pub(crate) fn is_named(test: &TestId, wanted: &str) -> bool {
    let name = &test.name;
    let wanted = if name.is_class() {
        wanted.split('#').next().unwrap_or(wanted)
    } else {
        wanted
    };
    let package = name.class().rfind('.').map_or(0, |dot| dot + 1);
    let outer = name.class().match_indices('$').map(|(at, _)| &name.0[..at]);
    let dotted = name.method().replace('#', ".");
    let mut spellings = [&name.0, name.method(), &dotted, name.class()]
        .into_iter()
        .chain(outer);
    let pattern = WildMatchPattern::<'*', '\0'>::new(wanted);
    spellings.any(|spelling| {
        pattern.matches(spelling)
            || spelling
                .get(package..)
                .is_some_and(|short| pattern.matches(short))
    })
}
