//! When garbage is collected, the number of processors, and a port that is taken. See docs/machine.md.

use chrono::NaiveDate;
use jriffle_engine::{About, Atom, Budget, Entry, Kind, Observation, Probe, Result, Suite, Words};
use jriffle_model::{Cause, Diagnosis, ExecutionId, FailureKind, Finding, Schedule, TestId};

use crate::forced;

const DEPENDENCE: &str = "depends on garbage collection, the number of processors or a free port";
/// A setting, for a build that fixes the number itself.
const KEEPS_PROCESSORS: &str = "keeps-processors";
/// As the runtime has it.
const MOST_PROCESSORS: u32 = 1024;
/// What the threads of many processors may bring on a machine that has few.
const OVERLOAD: [&str; 4] = ["timeout", "timed out", "timedout", "outofmemory"];

pub const ABOUT: About = About {
    runs: 2,
    words: Words {
        needless: Some(
            "reads no weak reference, counts no processors and listens on no fixed port",
        ),
        ..Words::new(DEPENDENCE)
    },
    admit,
    ..About::new("machine", "machine-dependent", DEPENDENCE, || {
        Box::new(Machine)
    })
};

fn admit(atom: Atom) -> std::result::Result<Atom, String> {
    let is_known = match (atom.api.as_str(), atom.value.as_str()) {
        (KEEPS_PROCESSORS, "") => return Ok(atom),
        ("collection", "now") | ("port", "taken") => true,
        ("processors", count) => matches!(count.parse(), Ok(1..=MOST_PROCESSORS)),
        _ => false,
    };
    match is_known && !atom.site.is_empty() {
        true => Ok(atom),
        false => Err(format!(
            "`{atom}` is not collection@SITE#CALL=now, port@SITE#1=taken or processors@SITE#1=COUNT, as `jriffle debug` prints it"
        )),
    }
}

fn worded(cause: Cause, entry: &Entry) -> Cause {
    let (subject, story, fix) = match (entry.atom.api.as_str(), entry.atom.value.as_str()) {
        ("collection", _) => (
            "garbage collection".to_owned(),
            "Only a weak reference holds the object that is read here, and a collection has cleared it.".to_owned(),
            "Keep the object in a field for as long as it is needed, or have it held strongly.",
        ),
        ("port", _) => (
            format!("port {}", entry.subject),
            "Another process may be listening on this port. Each test that starts this server then fails.".to_owned(),
            "Listen on port 0, and ask the server which port it has got.",
        ),
        (_, count) => (
            format!("{count} processor{}", if count == "1" { "" } else { "s" }),
            format!("The JVM is asked for its number of processors here. This machine has {}.", entry.stock.concat()),
            "Pass the number in, so that the test can fix it, or make the code hold for any number from 1 up.",
        ),
    };
    Cause {
        subject,
        // Two servers of one library are two causes.
        site: (cause.source.as_ref()).map_or(cause.site.clone(), |it| it.frame.clone()),
        calls: Vec::new(),
        story,
        fix: fix.to_owned(),
        ..cause
    }
}

fn keeps_processors(stock: &Observation) -> bool {
    stock.given.scripts.contains("ActiveProcessorCount")
}

struct Machine;

impl Kind for Machine {
    fn explain(&self, probe: &mut Probe, id: ExecutionId, _known: &[Cause]) -> Result<Diagnosis> {
        forced::explain(probe, id, worded)
    }

    fn explain_together(
        &self,
        suite: &Suite,
        budget: &Budget,
        id: ExecutionId,
        findings: &[&Finding],
    ) -> Result<Vec<(TestId, Diagnosis)>> {
        forced::explain_together(suite, budget, id, findings, worded)
    }

    fn settings(&self, _: ExecutionId, _: NaiveDate, stock: &Observation) -> Option<Vec<Atom>> {
        keeps_processors(stock).then(|| vec![Atom::setting(KEEPS_PROCESSORS, "")])
    }

    fn review(
        &self,
        _: &Suite,
        id: ExecutionId,
        findings: &mut [&mut Finding],
    ) -> Result<Vec<(TestId, String)>> {
        let has_many_processors = id.seed.place().0 % 2 == 1;
        let is_overloaded = |it: &&&mut Finding| {
            let said = format!("{} {}", it.failure.exception, it.failure.message).to_lowercase();
            it.failure.kind != FailureKind::Exception
                || OVERLOAD.iter().any(|word| said.contains(word))
        };
        let reason = format!(
            "It runs out of time or memory under {id}, which a machine that really has so many processors might not."
        );
        let excused = findings
            .iter()
            .filter(|it| has_many_processors && is_overloaded(it));
        Ok(excused
            .map(|it| (it.test.clone(), reason.clone()))
            .collect())
    }

    fn conclude(
        &self,
        suite: &Suite,
        _: Schedule,
        _: &mut [&mut Finding],
    ) -> Result<Option<String>> {
        let note = "The build fixes the number of processors, so it was not varied.";
        Ok(keeps_processors(&suite.stock).then(|| note.to_owned()))
    }
}
