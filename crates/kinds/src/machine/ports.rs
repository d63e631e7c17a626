//! Takes the port of one server after another. An execution only notes them, since a server that cannot start may fail the whole suite.

use std::collections::HashMap;

use itertools::Itertools;
use jriffle_engine::{
    Atom, Entry, Observation, Probe, REPEATS, Result, Searched, Suite, Variation, in_turn,
    is_in_framework,
};
use jriffle_model::{Cause, ExecutionId, Failure, Finding, KindName, TestId, Verdict};

use crate::forced::cause_of;

pub const NAME: KindName = KindName("machine");
pub const VERDICT: &str = "machine-dependent";
/// The field of a finding that has the atom which takes its port.
const FIELD: &str = "taken";
/// Of the tests that call one line of the project for one port, each in its own way.
const MOST_TESTS_FOR_A_LINE: usize = 3;
/// A failure that says one of these is no coin's.
const SIGNS: [&str; 2] = ["BindException", "already in use"];

pub fn stored(finding: &Finding) -> Option<Atom> {
    finding.details.get::<String>(FIELD)?.parse().ok()
}

/// A server's stack often has no line of the project, or only one that passes the number on.
pub fn with_its_line(cause: Cause, probe: &Probe) -> Cause {
    let (host, test) = (probe.suite.host, &probe.test);
    let callers = cause
        .stack
        .iter()
        .filter_map(|it| host.source(it, &test.module));
    let own = Vec::from_iter(callers.chain(host.declaration(test)));
    let port = cause.subject.trim_start_matches("port ");
    let files = Vec::from_iter(own.iter().map(|it| it.file.clone()));
    let called = own.iter().find(|it| it.text.contains(port)).cloned();
    let source = called.or_else(|| host.mention(port, &files, &test.module));
    Cause {
        source: source.or(own.into_iter().next()),
        ..cause
    }
}

/// The first bind of each fixed port through each chain of calls.
pub fn noted(seen: &Observation) -> impl Iterator<Item = &Entry> {
    (seen.log_of(NAME)).filter(|it| it.atom.api == "port" && it.atom.value.is_empty())
}

pub fn search(
    suite: &Suite,
    id: ExecutionId,
    servers: &[Entry],
    tests: &[TestId],
) -> Result<Searched> {
    let (mut searched, mut tries, mut late) = (Searched::default(), HashMap::<_, usize>::new(), 0);
    // Each JVM of a build has noted its own.
    let callers = |it: &Entry| {
        Vec::from_iter(
            it.stack
                .iter()
                .take_while(|it| !is_in_framework(it))
                .cloned(),
        )
    };
    for server in servers.iter().unique_by(|it| (&it.subject, callers(it))) {
        let Some(test) = tests
            .iter()
            .find(|it| server.is_around(it) && suite.stock.passed(it))
        else {
            continue;
        };
        let line = cause_of(suite, test, server).source.map(|it| it.frame);
        let count = tries.entry((&server.subject, line)).or_default();
        *count += 1;
        if *count > MOST_TESTS_FOR_A_LINE {
            continue;
        }
        if suite.host.seconds_left().is_some_and(|left| left <= 0.0) {
            late += 1;
            continue;
        }
        suite.announce(2, &format!("taking port {} from {test}", server.subject));
        let atom = server.atom.anytime().with_value("taken");
        searched.findings.extend(prove(suite, id, test, atom)?);
    }
    searched.note = (late > 0).then(|| {
        format!("Servers on a fixed port that were not tried within the time limit: {late}.")
    });
    Ok(searched)
}

/// The finding is `test`, or the class whose set-up starts the server.
fn prove(suite: &Suite, id: ExecutionId, test: &TestId, atom: Atom) -> Result<Option<Finding>> {
    let variation = Variation::only(id, [&atom]);
    let [taken, control] =
        [variation.clone(), variation.into_control()].map(|it| suite.scenario(it, [test]));
    let seen = suite.run(&taken)?;
    let is_own = |it: &TestId| it == test || test.name.scopes().any(|scope| scope == it.name.0);
    let Some((failed, failure)) = seen.failures().find(|it| is_own(it.0)) else {
        return Ok(None);
    };
    let is_plain = |Failure { trace, .. }: &Failure| SIGNS.iter().any(|it| trace.contains(it));
    let turns = (1..REPEATS).filter(|_| !is_plain(failure));
    for is_control in [true]
        .into_iter()
        .chain(turns.flat_map(|it| in_turn(it, [true, false])))
    {
        let is_as_expected = match is_control {
            true => suite.run(&control)?.passed(test),
            false => suite.run(&taken)?.fails_like(failed, failure),
        };
        if !is_as_expected {
            return Ok(None);
        }
    }
    let mut finding = suite.finding(
        failed,
        Verdict::Blamed(VERDICT),
        Some(id),
        seen.step(failed),
    );
    let target = failed.sibling(&seen.lasting_name(failed).0);
    finding.replay = Some(suite.host.replay_command(&taken, &target)?);
    finding.details.set(FIELD, atom.to_string());
    Ok(Some(finding))
}
