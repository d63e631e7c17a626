//! Names the state behind findings: what their partners change, and whose undoing turns the outcome round.
//!
//! The project's own state comes first, since tracking that of libraries is slow and disturbs more.
//! Each answer rests on two runs in new JVMs, with and without the undoing, and many findings share those.

use std::collections::{BTreeMap, HashSet};
use std::slice;

use itertools::Itertools;
use jriffle_ddmin::{Outcome, Reduced};
use jriffle_model::{Diagnosis, ExecutionId, Finding, TestId};

use super::inquiry::{self, Inquiry, Tracked};
use super::layout::Layout;
use super::partners::Pairing;
use super::state::{self, Depth, Undo};
use super::{claims, twice};
use jriffle_engine::{Budget, NOT_REPRODUCED, Probe, Result, Suite, fails_if, reduce, unexplained};

/// How many answers are tried for each inquiry in shared launches.
const SHARED_ROUNDS: usize = 3;

/// What to put back for an inquiry, and what is expected of that.
enum Answer {
    /// It turns the outcome of the tests, but for those that need less of it.
    Turns(Reduced<Undo>, Vec<TestId>),
    /// Even all of this leaves the outcome as it is.
    NoneOf(Vec<Undo>),
}

impl Answer {
    fn undo(&self) -> &[Undo] {
        match self {
            Self::Turns(reduced, _) => &reduced.items,
            Self::NoneOf(all) => all,
        }
    }
}

fn track(
    pairing: &Pairing,
    inquiries: &[Inquiry],
    libraries: bool,
    undo: &[Undo],
) -> Result<Tracked> {
    let depth = match libraries {
        true => Depth::Libraries,
        false => Depth::Tests,
    };
    let scenario = state::tracking(inquiry::scenario(pairing, inquiries), depth, undo);
    let seen = pairing.suite.run_on(pairing.budget, &scenario)?;
    Ok(Tracked::of(pairing, libraries, undo, seen))
}

/// The likeliest state of the inquiry's first test, if a try costs less than a search:
/// nothing else is as likely, or the launch `is_shared` with other inquiries.
fn first_guess(inquiry: &Inquiry, base: &Tracked, is_shared: bool) -> Option<Answer> {
    let candidates = inquiry.candidates(&inquiry.open[0].test, base);
    let likeliest = candidates.chunk_by(|a, b| a.0 == b.0).next();
    let (_, undo) = &likeliest.filter(|all| is_shared || all.len() == 1)?[0];
    let reduced = Reduced {
        items: vec![undo.clone()],
        runs: 0,
        minimal: true,
    };
    Some(Answer::Turns(reduced, Vec::new()))
}

/// The fewest pieces of state that turn the inquiry's first test. None if the trials do not show its failure.
fn search(pairing: &Pairing, inquiry: &Inquiry, base: &Tracked) -> Result<Option<Answer>> {
    let (lead, inquiries) = (inquiry.open[0], slice::from_ref(inquiry));
    let turns = |undo: &[Undo]| {
        let had_effect =
            inquiry.had_effect(lead, &track(pairing, inquiries, base.libraries, undo)?);
        Ok(had_effect.map_or(Outcome::Unresolved, |it| fails_if(!it)))
    };
    let (candidates, mut tried) = (inquiry.candidates(&lead.test, base), Vec::new());
    if pairing.warm && !candidates.is_empty() && turns(&[])? != Outcome::Pass {
        return Ok(None);
    }
    for alike in candidates.chunk_by(|a, b| a.0 == b.0) {
        tried.extend(alike.iter().map(|(_, undo)| undo.clone()));
        if turns(&tried)? != Outcome::Fail {
            continue;
        }
        let (reduced, mut modest) = (reduce(&tried, pairing.budget, 1, 1, turns)?, Vec::new());
        let size = reduced.items.len();
        if size > 1 && inquiry.open.len() > 1 {
            for fewer in reduced.items.iter().cloned().combinations(size - 1) {
                let run = track(pairing, inquiries, base.libraries, &fewer)?;
                let turned = inquiry.open[1..].iter();
                let turned = turned.filter(|it| inquiry.had_effect(it, &run) == Some(false));
                modest.extend(turned.map(|it| it.test.clone()));
            }
        }
        return Ok(Some(Answer::Turns(reduced, modest)));
    }
    Ok(base.libraries.then_some(Answer::NoneOf(tried)))
}

/// What `undone`, the run with `answer` put back, shows of the probe's test. None if that is not what was expected.
fn conclude(
    pairing: &Pairing,
    (inquiry, probe): (&Inquiry, &Probe),
    answer: &Answer,
    [undone, base]: [&Tracked; 2],
) -> Result<Option<Diagnosis>> {
    // The findings of an inquiry may be of several IDs.
    let pairing = &Pairing {
        id: probe
            .finding
            .id
            .filter(|it| it.kind() == pairing.id.kind())
            .unwrap_or(pairing.id),
        ..*pairing
    };
    let (test, had_effect) = (&probe.test, inquiry.had_effect(probe, undone));
    let cause = |undo: &Undo| inquiry.cause(pairing, test, undo, [undone, base]);
    let (causes, remark) = match answer {
        Answer::Turns(reduced, modest) if had_effect == Some(false) && !modest.contains(test) => (
            reduced.items.iter().map(cause).collect(),
            (!reduced.minimal)
                .then_some("The search stopped early; not all of this state may matter."),
        ),
        Answer::NoneOf(_) if pairing.budget.has_refused() => return Ok(None),
        Answer::NoneOf(_) if had_effect != Some(false) && inquiry.counts_set_up => (
            Vec::new(),
            Some(
                "No field, mock, table, system property or JDK default explains it. The state may be in a file, another process or a class that is initialized only once.",
            ),
        ),
        _ => return Ok(None),
    };
    inquiry.diagnosis(pairing, test, causes, remark).map(Some)
}

/// Tries one answer for each inquiry in one launch. Takes the findings that this explains out of their inquiries.
fn try_answers(
    pairing: &Pairing,
    inquiries: &mut [Inquiry],
    answers: &[Option<Answer>],
    base: &Tracked,
) -> Result<Vec<(TestId, Diagnosis)>> {
    let undo = Vec::from_iter(answers.iter().flatten().flat_map(Answer::undo).cloned());
    let undone = (!undo.is_empty()).then(|| track(pairing, inquiries, base.libraries, &undo));
    let undone = undone.transpose()?;
    let (runs, mut explained) = ([undone.as_ref().unwrap_or(base), base], Vec::new());
    for (inquiry, answer) in inquiries.iter_mut().zip(answers) {
        let Some(answer) = answer else { continue };
        for probe in std::mem::take(&mut inquiry.open) {
            match conclude(pairing, (inquiry, probe), answer, runs)? {
                Some(diagnosis) => explained.push((probe.test.clone(), diagnosis)),
                None => inquiry.open.push(probe),
            }
        }
    }
    Ok(explained)
}

/// The same tests run as in `base`, so that only the undoing can turn an outcome.
fn settle(
    pairing: &Pairing,
    inquiries: &mut [Inquiry],
    base: &Tracked,
) -> Result<Vec<(TestId, Diagnosis)>> {
    let warm = Pairing {
        warm: true,
        ..*pairing
    };
    // For each inquiry, the test that the last search was for.
    let (mut explained, mut searched) = (Vec::new(), vec![None; inquiries.len()]);
    let is_shared = inquiries.len() > 1;
    for round in 0..SHARED_ROUNDS {
        let mut answers = Vec::new();
        for (inquiry, searched) in inquiries.iter_mut().zip(&mut searched) {
            inquiry
                .open
                .retain(|probe| Some(&probe.test) != searched.as_ref());
            let lead = inquiry.open.first().map(|probe| probe.test.clone());
            let guess =
                (round == 0 && lead.is_some()).then(|| first_guess(inquiry, base, is_shared));
            answers.push(match guess.flatten() {
                None if lead.is_some() => {
                    *searched = lead;
                    search(&warm, inquiry, base)?
                }
                guess => guess,
            });
        }
        explained.extend(try_answers(pairing, inquiries, &answers, base)?);
    }
    Ok(explained)
}

pub fn explain(probe: &Probe, id: ExecutionId) -> Result<Diagnosis> {
    let pairing = &Pairing {
        suite: probe.suite,
        layout: &Layout::of(probe.suite),
        budget: &probe.budget,
        id,
        hidden: &probe.finding.leftovers,
        warm: false,
    };
    let inquiry = || [Inquiry::new(pairing, vec![probe])];
    let [only] = &inquiry();
    let base = track(pairing, &inquiry(), false, &[])?;
    if only.had_effect(probe, &base) == Some(true)
        && let Some((_, diagnosis)) = settle(pairing, &mut inquiry(), &base)?.pop()
    {
        return Ok(diagnosis);
    }
    let base = track(pairing, &inquiry(), true, &[])?;
    if only.had_effect(probe, &base) != Some(true) {
        let plain = probe
            .suite
            .run_on(&probe.budget, &inquiry::scenario(pairing, &inquiry()))?;
        let remark = "It ends in another way while state is tracked, so the state cannot be named.";
        return match only.had_effect(probe, &Tracked::of(pairing, false, &[], plain)) {
            Some(true) => only.diagnosis(pairing, &probe.test, Vec::new(), Some(remark)),
            _ => Ok(unexplained(NOT_REPRODUCED)),
        };
    }
    let mut explained = settle(pairing, &mut inquiry(), &base)?;
    if explained.is_empty() {
        let answer = search(pairing, only, &base)?;
        explained = try_answers(pairing, &mut inquiry(), &[answer], &base)?;
    }
    match explained.pop() {
        Some((_, diagnosis)) => Ok(diagnosis),
        None if probe.budget.has_refused() => Ok(unexplained(NOT_REPRODUCED)),
        None => {
            let remark = "Putting state back does not always have the same effect on it, so the state cannot be named.";
            only.diagnosis(pairing, &probe.test, Vec::new(), Some(remark))
        }
    }
}

/// Explains those of `findings` that need no hidden files and can run with another.
pub fn explain_together(
    suite: &Suite,
    budget: &Budget,
    id: ExecutionId,
    findings: &[&Finding],
) -> Result<Vec<(TestId, Diagnosis)>> {
    let pairing = &Pairing {
        suite,
        layout: &Layout::of(suite),
        budget,
        id,
        hidden: &[],
        warm: false,
    };
    let is_rerun = id.kind() == twice::KIND;
    let can_share = |it: &&&Finding| {
        it.leftovers.is_empty() && (!is_rerun || it.needs.is_empty() && !it.test.name.is_class())
    };
    let probes = Vec::from_iter(
        findings
            .iter()
            .filter(can_share)
            .map(|it| Probe::new(suite, it, 0)),
    );
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for probe in &probes {
        let own = is_rerun.then(|| probe.test.method());
        let key = (&probe.earlier, &probe.setters, own);
        groups.entry(key).or_default().push(probe);
    }
    let mut inquiries = Vec::from_iter(groups.into_values().map(|it| Inquiry::new(pairing, it)));
    let batches = match is_rerun {
        true => {
            inquiries.iter_mut().for_each(|it| it.counts_set_up = false);
            vec![inquiries]
        }
        false => claims::batches(suite, inquiries, |it| it.steps(pairing)),
    };
    let mut explained = Vec::new();
    for mut batch in batches {
        let all = Vec::from_iter(batch.iter().map(|it| it.open.clone()));
        let mut done = HashSet::new();
        for libraries in [false, true] {
            let count = all.iter().flatten().count() - done.len();
            if count < 2 {
                break;
            }
            suite.announce(
                1 + SHARED_ROUNDS,
                &format!("debugging {count} findings together"),
            );
            let base = track(pairing, &batch, libraries, &[])?;
            for (inquiry, probes) in batch.iter_mut().zip(&all) {
                let is_open = |it: &&Probe| {
                    !done.contains(&it.test) && inquiry.had_effect(it, &base) == Some(true)
                };
                inquiry.open = probes.iter().copied().filter(is_open).collect();
            }
            let settled = settle(pairing, &mut batch, &base)?;
            done.extend(settled.iter().map(|(test, _)| test.clone()));
            explained.extend(settled);
        }
    }
    Ok(explained)
}
