//! From the surroundings of a failure to the one setting that matters, and the line that reads it.

use std::collections::BTreeMap;

use chrono::{Datelike, Days, NaiveDate};
use itertools::Itertools;
use jriffle_ddmin::Outcome;
use jriffle_model::{Cause, Diagnosis, ExecutionId, Finding, Schedule, TestId};

use super::surroundings::{
    Aspect, NAME, RUNS, Surrounding, resolved, stored, surrounded, surroundings_of,
};
use crate::sites::{self, SharedSearch};
use jriffle_engine::{
    Budget, Ending, NOT_REPRODUCED, Probe, REPEATS, Result, Suite, reduce, sharing, unexplained,
};

/// Late, so that a test which expires during a day fails on that day.
const LATE: &str = "23:00";
/// How many days ago a test that has expired may still have passed.
const DAYS_BACK: [u64; 3] = [3, 400, 3650];

fn worded(cause: Cause, setting: &Surrounding) -> Cause {
    Cause {
        kind: NAME.to_string(),
        subject: setting.subject(),
        api: setting.aspect.name().to_owned(),
        passing_value: cause
            .stock_order
            .first()
            .filter(|value| !value.is_empty())
            .cloned(),
        failing_value: Some(setting.value.clone()),
        stock_order: Vec::new(),
        failing_order: Vec::new(),
        calls: Vec::new(),
        fix: setting.aspect.fix().to_owned(),
        ..cause
    }
}

/// A cause for each read of `settings` that decides the probe's ending. Where no read does, the failing line stands in.
fn reads(
    probe: &mut Probe,
    id: ExecutionId,
    settings: &[Surrounding],
    known: &[Cause],
) -> Result<Vec<Cause>> {
    let (earlier, ending) = (probe.earlier.clone(), probe.failing.clone());
    let mut known = known.to_vec();
    known.retain(|cause| settings.iter().any(|it| it.aspect.name() == cause.api));
    let found = sites::explain(
        probe,
        surrounded(id, settings).parts.remove(0),
        surrounded(id, &[]),
        &known,
    )?;
    if !found.minimal {
        (probe.earlier, probe.failing) = (earlier, ending);
    }
    let mut causes = Vec::new();
    for setting in settings {
        let own = found
            .causes
            .iter()
            .filter(|cause| found.minimal && cause.api == setting.aspect.name());
        let before = causes.len();
        causes.extend(own.map(|cause| worded(cause.clone(), setting)));
        if causes.len() == before {
            let failure = probe.failing.failure().or(probe.passing.failure());
            let site = failure
                .map(|failure| failure.place.clone())
                .unwrap_or_default();
            let source = probe.suite.host.source(&site, &probe.test.module);
            let cause = Cause {
                site,
                source,
                ..Cause::default()
            };
            causes.push(worded(cause, setting));
        }
    }
    Ok(causes)
}

fn fewest(probe: &Probe, id: ExecutionId, settings: &[Surrounding]) -> Result<Vec<Surrounding>> {
    Ok(reduce(settings, &probe.budget, 0, 1, |some| {
        probe.ends(&surrounded(id, some))
    })?
    .items)
}

/// For a test that fails for good from some day between `good` and `bad` on: that day.
fn first_failing_day(
    probe: &Probe,
    id: ExecutionId,
    mut good: NaiveDate,
    mut bad: NaiveDate,
) -> Result<Option<NaiveDate>> {
    let fails_on = |day| -> Result<Option<bool>> {
        let seen = probe.run(
            &probe.earlier,
            surrounded(id, &[Surrounding::on(day, LATE)]),
        )?;
        Ok((probe.outcome(&seen) != Outcome::Unresolved)
            .then(|| *seen.ending(&probe.test) != Ending::Passed))
    };
    let later = bad + Days::new(45);
    for (day, expected) in [
        (later.with_day(17).unwrap_or(later), true),
        (bad, true),
        (good, false),
    ] {
        if fails_on(day)? != Some(expected) {
            return Ok(None);
        }
    }
    while (bad - good).num_days() > 1 {
        let middle = good + (bad - good) / 2;
        match fails_on(middle)? {
            Some(true) => bad = middle,
            Some(false) => good = middle,
            None => return Ok(None),
        }
    }
    Ok(Some(bad))
}

fn diagnosis(
    probe: &Probe,
    id: ExecutionId,
    failing: &[Surrounding],
    causes: Vec<Cause>,
    remark: Option<String>,
) -> Result<Diagnosis> {
    let lacks_line = causes.iter().any(|cause| cause.stack.is_empty());
    let line = lacks_line
        .then(|| "No single read of it could be named, so the failing line is shown.".to_owned());
    let remarks = Vec::from_iter(remark.into_iter().chain(line));
    Ok(Diagnosis {
        replay: Some(probe.replay_command(surrounded(id, failing), &probe.test.name)?),
        minimal: !lacks_line && !probe.budget.has_refused(),
        causes,
        remark: (!remarks.is_empty()).then(|| remarks.join(" ")),
        ..Diagnosis::default()
    })
}

pub fn explain(probe: &mut Probe, id: ExecutionId, known: &[Cause]) -> Result<Diagnosis> {
    let mut given = stored(&probe.finding);
    if given.is_empty() {
        given = resolved(probe.suite, id);
    }
    if probe.reproduce(&surrounded(id, &given))?.is_none() {
        return Ok(unexplained(NOT_REPRODUCED));
    }
    let (mut settings, mut remark) = (fewest(probe, id, &given)?, None);
    let today = probe.suite.host.today();
    if let [date] = &mut settings[..]
        && let Some(day) = date.day().filter(|day| *day > today)
        && let Some(first) = first_failing_day(probe, id, today, day)?
    {
        *date = Surrounding::on(first, LATE);
        remark = Some(format!("It fails from {first} on."));
    }
    let causes = reads(probe, id, &settings, known)?;
    diagnosis(probe, id, &settings, causes, remark)
}

/// The probe is inverted: it looks for a pass.
pub fn cure(probe: &mut Probe) -> Result<Option<Diagnosis>> {
    let ids = Schedule::default().executions_of(NAME, RUNS);
    let today = probe.suite.host.today();
    let id = ids[0];
    let usual = Vec::from_iter(Aspect::ALL.into_iter().filter_map(Aspect::usual));
    let earlier = DAYS_BACK.map(|days| vec![Surrounding::on(today - Days::new(days), "12:00")]);
    let others = ids.iter().map(|id| {
        let mut listed = surroundings_of(id.seed, today);
        listed.retain(|it| it.aspect != Aspect::Date);
        listed
    });
    for candidate in [usual].into_iter().chain(earlier).chain(others) {
        if probe.ends(&surrounded(id, &candidate))? != Outcome::Fail {
            continue;
        }
        let passing = fewest(probe, id, &candidate)?;
        if !probe.is_steady(&surrounded(id, &passing), &surrounded(id, &[]), REPEATS)? {
            return Ok(None);
        }
        let mut subjects = passing.iter().map(Surrounding::subject);
        let mut remark = format!("It passes with {}.", subjects.join(" and "));
        let mut date = Surrounding::on(today, "12:00");
        if let Some(day) = passing[0].day()
            && let Some(first) = first_failing_day(probe, id, day, today)?
        {
            date = Surrounding::on(first, LATE);
            remark = format!("It fails from {first} on, and passes before.");
        }
        let (mut causes, mut failing) = (reads(probe, id, &passing, &[])?, Vec::new());
        for cause in &mut causes {
            std::mem::swap(&mut cause.passing_value, &mut cause.failing_value);
            let here = cause
                .failing_value
                .as_ref()
                .and_then(|value| format!("{}={value}", cause.api).parse().ok());
            let here = here.or((cause.api == Aspect::Date.name()).then(|| date.clone()));
            cause.subject = here
                .as_ref()
                .map_or(cause.api.clone(), Surrounding::subject);
            failing.extend(here);
        }
        failing.dedup();
        let mut found = diagnosis(probe, id, &failing, causes, Some(remark))?;
        // With no setting named, the command would take those of the ID.
        found.replay = found.replay.filter(|_| !failing.is_empty());
        return Ok(Some(found));
    }
    Ok(None)
}

/// Those with one setting share launches. The first day of an expiry is each test's own.
pub fn explain_together(
    suite: &Suite,
    budget: &Budget,
    id: ExecutionId,
    findings: &[&Finding],
) -> Result<Vec<(TestId, Diagnosis)>> {
    let (mut alike, mut explained) = (BTreeMap::<Surrounding, Vec<_>>::new(), Vec::new());
    let can_share = |it: &Finding| {
        it.needs.is_empty() && matches!(&stored(it)[..], [one] if one.aspect != Aspect::Date)
    };
    for finding in sharing(suite, findings, can_share) {
        alike
            .entry(stored(finding).remove(0))
            .or_default()
            .push(finding);
    }
    for (setting, findings) in alike.into_iter().filter(|(_, findings)| findings.len() > 1) {
        let base = surrounded(id, std::slice::from_ref(&setting))
            .parts
            .remove(0);
        let search = SharedSearch {
            suite,
            budget,
            base,
        };
        for (test, mut diagnosis) in search.run(&findings)? {
            let causes = diagnosis.causes.into_iter();
            diagnosis.causes = causes.map(|cause| worded(cause, &setting)).collect();
            let finding = findings.iter().find(|finding| finding.test == test);
            diagnosis.replay = finding.and_then(|finding| finding.replay.clone());
            explained.push((test, diagnosis));
        }
    }
    Ok(explained)
}
