//! Names the read that makes a test flaky.

use std::path::Path;

use jriffle_instrumenter::EntropyKind;
use jriffle_model::{Cause, Diagnosis, FailureKind, Finding, TestId};
use sha2::{Digest, Sha256};

use super::bundle::{Bundle, bad};
use super::pin::{Subject, Take, pin};
use super::program::Outcome;
use super::read::{Read, by_key};
use super::secrets;
use super::tape::Tape;
use crate::Error;
use crate::suite::{CONTROL, Suite, Trial};

/// How often to run the test in the hope of seeing it both pass and fail.
const TRIES: usize = 16;

#[derive(PartialEq)]
enum Ending {
    Passed,
    /// The exception and its place.
    Failed(FailureKind, String, String),
    NotRun,
}

struct Test<'a> {
    suite: &'a Suite<'a>,
    test: &'a TestId,
    launches_before: usize,
}

impl Subject for Test<'_> {
    type Outcome = Ending;

    fn run(&self, serve: &[&Read]) -> Result<Take<Ending>, Error> {
        let tape = Tape::new(serve.iter().copied())?;
        let trial = Trial {
            jvm_flags: &[tape.flag()],
            entropy: true,
            ..Trial::of(CONTROL, std::slice::from_ref(self.test))
        };
        let observed = self.suite.run(trial)?;
        let outcome = match observed.failure(self.test).cloned() {
            Some(failure) => Ending::Failed(failure.kind, failure.exception, failure.place),
            None if observed.passed(self.test) => Ending::Passed,
            None => Ending::NotRun,
        };
        Ok(Take {
            outcome,
            reads: tape.recorded().unwrap_or_default(),
        })
    }

    fn launches(&self) -> usize {
        self.suite.launches() - self.launches_before
    }
}

pub fn diagnose(suite: &Suite, finding: &Finding, budget: usize) -> Result<Diagnosis, Error> {
    let subject = Test {
        suite,
        test: &finding.test,
        launches_before: suite.launches(),
    };
    let unexplained = |remark: &str| Diagnosis {
        launches: subject.launches(),
        remark: Some(remark.to_owned()),
        ..Diagnosis::default()
    };
    let (mut good, mut failed) = (None, None);
    while (good.is_none() || failed.is_none()) && subject.launches() < TRIES.min(budget) {
        let take = subject.run(&[])?;
        match take.outcome {
            Ending::Passed => good = Some(take),
            Ending::Failed(..) => failed = Some(take),
            Ending::NotRun => break,
        }
    }
    let (Some(good), Some(failed)) = (good, failed) else {
        return Ok(unexplained(
            "Run alone, it did not both pass and fail; it may be flaky for another reason, such as an earlier test.",
        ));
    };
    let Some(pinned) = pin(
        &subject,
        &good,
        &failed,
        budget.saturating_sub(subject.launches()),
    )?
    else {
        return Ok(unexplained(
            "No clock or random read explains it: it is flaky for another reason, such as thread timing or a file.",
        ));
    };

    let (reads, settings) = secrets::fewest(&subject, &failed)?;
    let path = suite.project.logs.join(format!(
        "reads-{:.12x}.json",
        Sha256::digest(finding.test.to_string())
    ));
    let outcome = Outcome {
        fingerprint: String::new(),
        exit: None,
    };
    Bundle {
        program: finding.test.name.0.clone(),
        arguments_digest: String::new(),
        outcome,
        reads,
    }
    .write(&path)?;
    let shown = path
        .strip_prefix(&suite.project.folder)
        .unwrap_or(&path)
        .display()
        .to_string();
    let names: Vec<&str> = settings
        .iter()
        .map(|setting| setting.name.as_str())
        .collect();

    let passing = by_key(&good.reads);
    let cause = |read: &Read| {
        Cause {
        api: read.key.source.clone(),
        site: read.key.frame(),
        calls: vec![read.key.read],
        stack: vec![read.key.frame()],
        source: suite.sources().of(&read.key.frame(), &finding.test.module),
        fix: match read.key.kind {
            EntropyKind::Time => "Pass the code a Clock that the test controls.",
            _ => "Pass the code a generator that the test seeds, or assert what holds for every value.",
        }
        .to_owned(),
        passing_value: passing.get(&read.key).map(|value| value.to_string()),
        failing_value: Some(read.value.clone()),
        ..Cause::default()
    }
    };
    Ok(Diagnosis {
        launches: subject.launches(),
        remark: (!names.is_empty())
            .then(|| format!("{shown} holds the values of {}.", names.join(", "))),
        replay: Some(suite.project.replay_command(
            CONTROL,
            &finding.test.name,
            &[],
            &["--bundle".to_owned(), shown],
        )),
        causes: pinned.reads.iter().map(cause).collect(),
        minimal: pinned.minimal,
    })
}

/// What serves a test the reads of `path`, for as long as it is kept, and the JVM flag for that.
pub fn serving(
    path: &Path,
    is_replayed: &dyn Fn(&str) -> bool,
) -> Result<(impl Sized + use<>, String), Error> {
    let bundle = Bundle::read(path)?;
    if !is_replayed(&bundle.program) {
        return Err(bad(path, format!("it was recorded for {}", bundle.program)));
    }
    let tape = Tape::new(&bundle.reads)?;
    let flag = tape.flag();
    Ok((tape, flag))
}
