//! When garbage is collected, the number of processors, and a port that is taken. See docs/machine.md.

mod ports;

use std::collections::BTreeMap;

use chrono::NaiveDate;
use jriffle_engine::{
    About, Atom, Budget, Effort, Entry, Kind, Observation, Probe, Result, Rigour, Searched, Suite,
    Words, fails,
};
use jriffle_model::{Cause, Diagnosis, ExecutionId, FailureKind, Finding, Schedule, TestId};
use parking_lot::Mutex;

use crate::forced;
use ports::{NAME, VERDICT};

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
    searched: |it| Vec::from_iter(ports::stored(it)),
    ..About::new(NAME.0, VERDICT, DEPENDENCE, || Box::new(Machine::default()))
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
        // One line may listen on several ports.
        api: format!("{} {}", cause.api, entry.subject)
            .trim_end()
            .to_owned(),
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

#[derive(Default)]
struct Machine {
    /// As the first execution has noted them.
    servers: Mutex<Option<Vec<Entry>>>,
}

impl Kind for Machine {
    fn explain(&self, probe: &mut Probe, id: ExecutionId, _known: &[Cause]) -> Result<Diagnosis> {
        match ports::stored(&probe.finding) {
            Some(atom) => forced::explain_narrowed(probe, id, &[atom], |it, seen| {
                let causes = forced::causes(id, it, seen, worded).into_iter();
                causes
                    .map(|cause| ports::with_its_line(cause, it))
                    .collect()
            }),
            None => forced::explain(probe, id, worded),
        }
    }

    fn explain_together(
        &self,
        suite: &Suite,
        budget: &Budget,
        id: ExecutionId,
        findings: &[&Finding],
    ) -> Result<Vec<(TestId, Diagnosis)>> {
        let mut findings = findings.to_vec();
        findings.retain(|it| ports::stored(it).is_none());
        forced::explain_together(suite, budget, id, &findings, worded)
    }

    fn ran(&self, seen: &Observation) {
        (self.servers.lock()).get_or_insert_with(|| ports::noted(seen).cloned().collect());
    }

    fn search(
        &self,
        suite: &Suite,
        id: ExecutionId,
        _: Effort,
        mut tests: Vec<TestId>,
        findings: &BTreeMap<TestId, Finding>,
    ) -> Result<Searched> {
        tests.retain(|it| !findings.get(it).is_some_and(Finding::is_blamed));
        ports::search(
            suite,
            id,
            self.servers.lock().as_deref().unwrap_or_default(),
            &tests,
        )
    }

    fn recheck(
        &self,
        probe: &Probe,
        id: ExecutionId,
        _: &[Observation],
        _: Rigour,
    ) -> Result<Option<String>> {
        if ports::stored(&probe.finding).is_none() {
            return Ok(None);
        }
        // Beside other findings, the first of those would have started a server that they share.
        let seen = probe.run(&probe.earlier, id.into())?;
        let servers = Vec::from_iter(ports::noted(&seen).cloned());
        let tests = Vec::from_iter(seen.tests().cloned());
        let searched = ports::search(probe.suite, id, &servers, &tests)?;
        Ok((searched.findings.first())
            .map(|it| fails(&format!("under {id} when its port is taken"), &it.failure)))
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
