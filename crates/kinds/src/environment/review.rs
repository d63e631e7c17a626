//! Narrows each finding to one setting, and acquits those that only compare the shifted clock with a real one.

use std::collections::BTreeSet;
use std::ops::Deref;

use chrono::{Datelike, Days, TimeDelta, Utc};
use jriffle_model::{ExecutionId, Finding, TestId};

use super::surroundings::{Aspect, Surrounding, resolved, store, surrounded};
use jriffle_engine::{Entry, Observation, Result, Scenario, Suite, Variation};

/// The API of the runtime's note that a test has read a file's time, or talked to a server or a process.
const OUTSIDE: &str = "outside";

fn run(
    suite: &Suite,
    variation: Variation,
    findings: &[impl Deref<Target = Finding>],
) -> Result<Observation> {
    let tests = Vec::from_iter(findings.iter().flat_map(|finding| finding.with_needs()));
    let mut scenario = suite.scenario(variation, &tests);
    scenario.patient = scenario.variation.traced;
    suite.run(&scenario)
}

fn fails(seen: &Observation, finding: &Finding) -> bool {
    seen.fails_like(&finding.test, &finding.failure)
}

pub fn review(
    suite: &Suite,
    id: ExecutionId,
    findings: &mut [&mut Finding],
) -> Result<Vec<(TestId, String)>> {
    let all = resolved(suite, id);
    findings.iter_mut().for_each(|finding| store(finding, &all));
    let (dates, undated): (Vec<_>, Vec<_>) = all
        .iter()
        .cloned()
        .partition(|it| it.aspect == Aspect::Date);
    let mut parts = Vec::from_iter(undated.iter().map(|one| vec![one.clone()]));
    parts.extend([undated, dates.clone()]);
    parts.dedup();
    let mut open = Vec::from_iter(findings.iter_mut().map(|it| &mut **it));
    let mut dated = Vec::new();
    parts.retain(|part| !part.is_empty());
    put_likeliest_first(suite, id, &mut parts, &open)?;
    for part in &parts {
        let variation = surrounded(id, part);
        let seen = run(suite, variation.clone(), &open)?;
        for finding in open.extract_if(.., |finding| fails(&seen, finding)) {
            let scenario = suite.scenario(variation.clone(), &finding.with_needs());
            let target = finding.test.sibling(&seen.lasting_name(&finding.test).0);
            finding.replay = Some(suite.host.replay_command(&scenario, &target)?);
            store(finding, part);
            dated.extend((*part == dates).then_some(finding));
        }
    }
    dated.extend(open.into_iter().filter(|_| !dates.is_empty()));
    if dated.is_empty() {
        return Ok(Vec::new());
    }
    let reason = format!(
        "It fails under {id} only because it compares the shifted clock with one outside the JVM, such as a file's time or a file that the build generates."
    );
    Ok(compare_with_real_clocks(suite, id, &all, &dated)?
        .into_iter()
        .map(|test| (test, reason.clone()))
        .collect())
}

/// Asks a warm JVM, if there is one, which single settings matter to some finding.
fn put_likeliest_first(
    suite: &Suite,
    id: ExecutionId,
    parts: &mut [Vec<Surrounding>],
    findings: &[&mut Finding],
) -> Result<()> {
    let tests = Vec::from_iter(findings.iter().flat_map(|finding| finding.with_needs()));
    let (mut open, mut likely) = (Vec::from_iter(findings), Vec::new());
    for part in parts
        .iter()
        .filter(|it| it.len() == 1 && it[0].aspect != Aspect::Date)
    {
        let scenario = suite.scenario(surrounded(id, part), &tests);
        if open.is_empty() || scenario.through_build {
            break;
        }
        let seen = suite.run(&Scenario {
            warm: true,
            ..scenario
        })?;
        if open.extract_if(.., |it| fails(&seen, it)).count() > 0 {
            likely.push(part.clone());
        }
        if !seen.has_reused_jvms() {
            break;
        }
    }
    parts.sort_by_key(|part| !likely.contains(part));
    Ok(())
}

/// Those that fail on any other day than today, and those that look outside the JVM and fail on an ordinary day as far off.
fn compare_with_real_clocks(
    suite: &Suite,
    id: ExecutionId,
    all: &[Surrounding],
    findings: &[&mut Finding],
) -> Result<BTreeSet<TestId>> {
    let at = |date: Surrounding| {
        let moved = |it: &Surrounding| match it.aspect {
            Aspect::Date => date.clone(),
            _ => it.clone(),
        };
        surrounded(id, &Vec::from_iter(all.iter().map(moved)))
    };
    let on = |day| at(Surrounding::on(day, "12:00"));
    let failing = |seen: &Observation| {
        let failing = findings.iter().filter(|it| fails(seen, it));
        BTreeSet::from_iter(failing.map(|it| it.test.clone()))
    };
    let today = suite.host.today();
    let mut acquitted = failing(&run(suite, on(today + Days::new(2)), findings)?);
    let soon = today.and_time(Utc::now().time()) + TimeDelta::hours(2);
    let soon = at(Surrounding::on(
        soon.date(),
        &soon.format("%H:%M:%SZ").to_string(),
    ));
    // One of the two days may be special by chance. And what expires before them has not expired yet.
    for either in [
        vec![on(today + Days::new(5))],
        vec![soon, on(today - Days::new(3))],
    ] {
        let mut also = BTreeSet::new();
        for variation in either {
            if !acquitted.is_subset(&also) {
                also.extend(failing(&run(suite, variation, findings)?));
            }
        }
        acquitted = &acquitted & &also;
    }
    let far = all.iter().find_map(Surrounding::day).unwrap_or(today);
    let further = if far < today {
        far - Days::new(45)
    } else {
        far + Days::new(45)
    };
    let traced = Variation {
        traced: true,
        ..on(further.with_day(17).unwrap_or(further))
    };
    let mut open = Vec::from_iter(findings.iter().map(|it| &**it));
    open.retain(|it| !acquitted.contains(&it.test));
    // A test may keep what it has read outside for the next, so the others run again without it.
    while !open.is_empty() {
        let seen = run(suite, traced.clone(), &open)?;
        let outside = seen
            .log_of(id.kind())
            .filter(|it| [OUTSIDE, Entry::OPENED].contains(&&*it.atom.api));
        let scopes = BTreeSet::from_iter(outside.filter_map(|it| it.atom.during.split('[').next()));
        let looks_outside = |test: TestId| {
            let outer = test.name.outermost_class();
            [test.name.method(), test.name.class(), outer]
                .iter()
                .any(|scope| scopes.contains(scope))
        };
        open.retain(|it| fails(&seen, it));
        let before = acquitted.len();
        let innocent = open.extract_if(.., |it| it.with_needs().into_iter().any(looks_outside));
        acquitted.extend(innocent.map(|it| it.test.clone()));
        if acquitted.len() == before {
            break;
        }
    }
    Ok(acquitted)
}
