//! Whether stored findings still fail in today's code. Nothing here depends on a line number.

mod chance;

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use jriffle_model::{
    ExecutionId, Failure, Finding, KindName, Results, Schedule, Seed, Standing, TestId, Verdict,
    Verified,
};

use crate::about::About;
use crate::executor::Result;

use crate::kind::{Arrangement, Rigour};
use crate::observation::{Observation, Step};
use crate::probe::Probe;
use crate::registry::Kinds;
use crate::scenario::{OFF, Scenario, Variation};
use crate::suite::{Reach, Suite};
use chance::Chance;

/// For the kind with modes: `reverse`, and three seeds. With its own ID, a test that depends on one pair of items slips through at most once in 32 times.
const FRESH_SHUFFLES: usize = 4;

/// One for each of `findings`, in their order. Fresh IDs follow from `seed`.
pub fn verify(
    kinds: Kinds,
    suite: &Suite,
    last: &Results,
    findings: &[&Finding],
    seed: Seed,
    rigour: Rigour,
) -> Result<Vec<Verified>> {
    let trial = try_all(kinds, suite, last, findings, seed, rigour)?;
    Ok(Vec::from_iter(findings.iter().map(|it| trial.result(it))))
}

/// Those of `findings` that pass on the stock JDK and fail under an ID, each as it fails today and with no diagnosis.
pub fn still_failing(
    kinds: Kinds,
    suite: &Suite,
    last: &Results,
    findings: &[&Finding],
    seed: Seed,
) -> Result<Vec<Finding>> {
    Ok(try_all(kinds, suite, last, findings, seed, Rigour::Patch)?.failing)
}

fn try_all<'a>(
    kinds: Kinds,
    suite: &'a Suite<'a>,
    last: &Results,
    findings: &[&Finding],
    seed: Seed,
    rigour: Rigour,
) -> Result<Trial<'a>> {
    let mut trial = Trial {
        kinds,
        suite,
        rigour,
        settled: BTreeMap::new(),
        passes: BTreeMap::new(),
        failing: Vec::new(),
        runs: Vec::new(),
    };
    let mut by_kind: BTreeMap<(KindName, Option<ExecutionId>), Vec<Target>> = BTreeMap::new();
    for &finding in findings {
        let test = present_name(suite, finding);
        let ending = suite.stock.ending(&test);
        let is_around = test.name.is_class() && !suite.positions_of(&test).is_empty();
        let mut red = last.stock.failed.iter().map(|failed| &failed.test);
        let kind = kinds.behind(finding);
        let was_red = red.any(|it| *it == finding.test)
            || !finding.verdict.blames()
            || kind.is_some_and(|it| it.nature.forces_luck);
        let has_cause = !finding.causes().is_empty();
        match (ending.failure(), ending.why_not_run(), kind) {
            (Some(failure), ..) => {
                let standing = if was_red {
                    Standing::StillFailing
                } else {
                    Standing::Broken
                };
                trial.settle(finding, standing, fails("on the stock JDK", failure));
            }
            (_, Some(why), _) if !is_around => trial.settle(
                finding,
                Standing::NotRun,
                format!("did not run, because {why}"),
            ),
            (.., None) if has_cause && rigour == Rigour::Quick => {
                trial.settle(finding, Standing::Fixed, "passes once".to_owned());
            }
            (.., None) if has_cause => match chance::try_often(suite, finding, &test)? {
                Chance::Fails(failure) => {
                    let detail = fails("when it is repeated", &failure);
                    trial.settle(finding, Standing::StillFailing, detail);
                }
                Chance::Passes(detail) => trial.settle(finding, Standing::Fixed, detail),
                Chance::Unknown(detail) => trial.settle(finding, Standing::NotRun, detail),
            },
            (.., None) => trial.settle(
                finding,
                Standing::NotRun,
                "has no execution that makes it fail, so one pass proves nothing".to_owned(),
            ),
            (.., Some(kind)) => by_kind
                .entry((kind.name, finding.with))
                .or_default()
                .push(Target { finding, test }),
        }
    }
    for ((name, with), targets) in by_kind {
        let about = kinds.get(name);
        kinds.beside(suite, with, || trial.of_kind(about, &targets, last, seed))?;
    }
    Ok(trial)
}

impl Suite<'_> {
    /// What fails in the stock run and then in as many repeats as `repeats` gives it, each with words that follow "it".
    pub fn lasting_failures(
        &self,
        repeats: &dyn Fn(&TestId) -> usize,
    ) -> Result<BTreeMap<TestId, String>> {
        let mut doubted = Vec::from_iter(self.stock.failures().map(|(test, _)| test.clone()));
        let mut passed = BTreeSet::new();
        for done in 0.. {
            doubted.retain(|test| repeats(test) > done);
            if doubted.is_empty() {
                break;
            }
            // In the same company, since one that a polluter fails would pass alone.
            let scenario = self.in_company(OFF.into(), &doubted, Reach::Jvm, &BTreeSet::new());
            let seen = self.run(&scenario)?;
            passed.extend(doubted.extract_if(.., |test| seen.passed(test)));
        }
        let lasting = self.stock.failures().filter(|it| !passed.contains(it.0));
        let told =
            lasting.map(|(test, failure)| (test.clone(), fails("on the stock JDK", failure)));
        Ok(told.collect())
    }
}

/// Those of `failing` that are not known to have failed before.
pub fn newly_broken(last: &Results, failing: BTreeMap<TestId, String>) -> Vec<Verified> {
    let red = last.stock.failed.iter().map(|failed| &failed.test);
    let red_in_proofs = last.fixes.iter().flat_map(|fix| &fix.proof.already_failing);
    let red = BTreeSet::from_iter(red.chain(red_in_proofs));
    let classes = BTreeSet::from_iter(last.suite.iter().map(TestId::class));
    let broken = failing.into_iter().filter(|(test, _)| !red.contains(test));
    let verified = broken.map(|(test, detail)| Verified {
        detail: match last.suite.contains(&test) || classes.contains(&test) {
            true => detail,
            false => {
                format!("is not in the last results, so it may have failed before. Now it {detail}")
            }
        },
        test,
        result: Standing::Broken,
    });
    verified.collect()
}

/// A fix may move a case of a parameterized test to another position.
fn present_name(suite: &Suite, finding: &Finding) -> TestId {
    let has_row = |step: &Step| finding.row.is_some() && step.row == finding.row;
    if suite.stock.step(&finding.test).is_some_and(has_row) {
        return finding.test.clone();
    }
    let mut steps = suite.stock.steps();
    let moved = steps.find(|step| step.test.method() == finding.test.method() && has_row(step));
    moved.map_or(&finding.test, |step| &step.test).clone()
}

fn fresh_ids(
    kind: &About,
    last: Schedule,
    seed: Seed,
    own: &BTreeSet<ExecutionId>,
) -> Vec<ExecutionId> {
    // The other kinds multiply the seed, and an ID should stay short. The default schedule has the seed 1.
    let seed = Seed(seed.0.rem_euclid(100_000) + 2);
    let mut schedule = Schedule {
        runs: FRESH_SHUFFLES,
        other_runs: None,
        seed,
        mode: None,
        ..last
    };
    // Only these modes show a test that needs two traversals to agree.
    let full = own.iter().find(|id| id.mode.draws_anew());
    schedule.seeded = full.map_or(schedule.seeded, |id| id.mode);
    schedule.executions_of(kind.name, kind.runs)
}

/// In words that follow "it".
pub fn fails(under: &str, failure: &Failure) -> String {
    let words = failure.message.split_whitespace().join(" ");
    let said = match words.is_empty() {
        true => failure.exception.clone(),
        false => words.chars().take(160).collect(),
    };
    format!("fails {under}: {said}")
}

fn tests_of<'t>(targets: impl IntoIterator<Item = &'t Target<'t>>) -> Vec<TestId> {
    targets.into_iter().map(|it| it.test.clone()).collect()
}

struct Target<'a> {
    finding: &'a Finding,
    /// Its name in today's stock run.
    test: TestId,
}

struct Trial<'a> {
    kinds: Kinds,
    suite: &'a Suite<'a>,
    rigour: Rigour,
    settled: BTreeMap<TestId, (Standing, String)>,
    /// The IDs under which each finding has passed.
    passes: BTreeMap<TestId, BTreeSet<ExecutionId>>,
    failing: Vec<Finding>,
    /// Those of the kind that is being tried.
    runs: Vec<Observation>,
}

impl Trial<'_> {
    fn settle(&mut self, finding: &Finding, standing: Standing, detail: String) {
        self.settled
            .entry(finding.test.clone())
            .or_insert((standing, detail));
    }

    fn open<'t>(&self, targets: impl IntoIterator<Item = &'t Target<'t>>) -> Vec<&'t Target<'t>> {
        let targets = targets.into_iter();
        targets
            .filter(|it| !self.settled.contains_key(&it.finding.test))
            .collect()
    }

    fn of_kind(
        &mut self,
        about: &About,
        targets: &[Target],
        last: &Results,
        seed: Seed,
    ) -> Result<()> {
        let (suite, kind) = (self.suite, (about.make)());
        let own = BTreeSet::from_iter(targets.iter().filter_map(|it| it.finding.own_id()));
        let mut fresh = fresh_ids(about, last.schedule, seed, &own);
        if let Some(arrangement) = kind.arrangement() {
            return self.in_orders(arrangement, targets, &own, fresh[0]);
        }
        if last.executions.iter().any(|it| it.through_build) {
            suite.vet(&Variation::control(fresh[0]), tests_of(targets))?;
        }
        self.runs.clear();
        let are_searched = targets
            .iter()
            .all(|it| !(about.searched)(it.finding).is_empty());
        match self.rigour {
            Rigour::Quick if are_searched => return self.as_searched(about, targets, fresh[0]),
            Rigour::Patch if are_searched => fresh.truncate(1),
            _ => {}
        }
        self.in_company(last, targets, &fresh)?;
        if self.rigour == Rigour::Quick {
            return Ok(());
        }
        for Target { finding, test } in self.open(targets) {
            let mut probe = Probe::new(suite, finding, usize::MAX);
            probe.test = test.clone();
            if let Some(detail) = kind.recheck(&probe, fresh[0], &self.runs, self.rigour)? {
                self.settle(finding, Standing::StillFailing, detail);
            }
        }
        Ok(())
    }

    /// All in one launch, each with the answers that were found for it.
    fn as_searched(&mut self, about: &About, targets: &[Target], fresh: ExecutionId) -> Result<()> {
        let atoms = Vec::from_iter(
            targets
                .iter()
                .flat_map(|it| (about.searched)(it.finding))
                .unique(),
        );
        let id = targets[0].finding.own_id().unwrap_or(fresh);
        let needed = targets.iter().flat_map(|it| it.finding.with_needs());
        let tests = Vec::from_iter(needed.chain(tests_of(targets)));
        let scenario = self.suite.scenario(Variation::only(id, &atoms), &tests);
        self.run(&scenario, &Vec::from_iter(targets))
    }

    /// Each runs with the findings that it was confirmed with, under its own variation and under the fresh ones.
    fn in_company(
        &mut self,
        last: &Results,
        targets: &[Target],
        fresh: &[ExecutionId],
    ) -> Result<()> {
        let mut variations: Vec<Variation> = Vec::new();
        for finding in targets.iter().map(|it| it.finding) {
            let Some(id) = finding.own_id() else { continue };
            // What an ID stands for may move with the calendar.
            let variation = match &(self.kinds.of(id).stored)(finding)[..] {
                [] => id.into(),
                settings => Variation::set(id, settings),
            };
            if !variations.contains(&variation) {
                variations.push(variation);
            }
        }
        variations.extend(fresh.iter().copied().map(Variation::from));
        for variation in variations {
            let open = self.open(targets);
            if open.is_empty() {
                break;
            }
            let others = last
                .tests
                .iter()
                .filter(|it| it.tried_with_others && it.id == variation.id());
            let needed = open
                .iter()
                .map(|it| it.finding)
                .chain(others)
                .flat_map(Finding::with_needs);
            let tests = Vec::from_iter(needed.chain(tests_of(open.iter().copied())));
            self.run(&self.suite.scenario(variation, &tests), &open)?;
        }
        Ok(())
    }

    /// Each runs after the tests that it needs, and then in whole orders, which also find a partner that was renamed.
    fn in_orders(
        &mut self,
        kind: &dyn Arrangement,
        targets: &[Target],
        own: &BTreeSet<ExecutionId>,
        fresh: ExecutionId,
    ) -> Result<()> {
        let mut groups: BTreeMap<(Vec<TestId>, Option<&TestId>), Vec<&Target>> = BTreeMap::new();
        for target in targets {
            let needs = target.test.siblings(&target.finding.needs);
            let alone = (needs.is_empty() && self.kinds.of(fresh).nature.needs_others)
                .then_some(&target.test);
            groups.entry((needs, alone)).or_default().push(target);
        }
        for ((mut needs, _), mut group) in groups {
            needs.retain(|test| !self.suite.positions_of(test).is_empty());
            let id = group[0].finding.own_id().unwrap_or(fresh);
            // A victim that fails may clean up for those after it, so they run again without it.
            while !group.is_empty() {
                let tests = tests_of(group.iter().copied());
                self.run(&kind.replay(self.suite, id.into(), &tests, &needs), &group)?;
                let open = self.open(group.iter().copied());
                group = if open.len() < group.len() {
                    open
                } else {
                    Vec::new()
                };
            }
        }
        // A kind with one execution would only repeat it under another name.
        let is_new = own.is_empty() || self.kinds.of(fresh).runs > 1;
        for &id in own.iter().chain(is_new.then_some(&fresh)) {
            let open = self.open(targets);
            if !open.is_empty() && self.rigour != Rigour::Quick {
                self.run(&kind.execution(self.suite, id)?, &open)?;
            }
        }
        Ok(())
    }

    fn run(&mut self, scenario: &Scenario, targets: &[&Target]) -> Result<()> {
        let Some(id) = scenario.variation.id() else {
            return Ok(());
        };
        self.suite.host.phase(&format!("verifying under {id}"));
        let seen = self.suite.run(scenario)?;
        let acquitted = self.acquitted(id, &seen, targets)?;
        for Target { finding, test } in targets {
            let failure = seen.failure(test).filter(|_| !acquitted.contains(test));
            match (failure, self.why_not_run(test, &seen)) {
                (Some(failure), _) => {
                    let detail = fails(&format!("under {id}"), failure);
                    self.settle(finding, Standing::StillFailing, detail);
                    let verdict = Verdict::Blamed(self.kinds.of(id).verdict);
                    self.failing.push(Finding {
                        needs: finding.needs.clone(),
                        // Under another ID they would name what it did not fail with.
                        details: Some(finding.details.clone())
                            .filter(|_| finding.id == Some(id))
                            .unwrap_or_default(),
                        ..self.suite.finding(test, verdict, Some(id), seen.step(test))
                    });
                }
                (None, Some(why)) => self.settle(
                    finding,
                    Standing::NotRun,
                    format!("did not run under {id}, because {why}"),
                ),
                (None, None) => drop(
                    self.passes
                        .entry(finding.test.clone())
                        .or_default()
                        .insert(id),
                ),
            }
        }
        self.runs.push(seen);
        Ok(())
    }

    /// Those that failed in `seen` in a way for which `jriffle test` would not blame them.
    fn acquitted(
        &self,
        id: ExecutionId,
        seen: &Observation,
        targets: &[&Target],
    ) -> Result<Vec<TestId>> {
        let about = self.kinds.of(id);
        let failed = targets
            .iter()
            .filter(|_| about.nature.forces_luck && self.rigour != Rigour::Quick)
            .filter_map(|it| {
                Some(Finding {
                    test: it.test.clone(),
                    failure: seen.failure(&it.test)?.clone(),
                    ..it.finding.clone()
                })
            });
        let mut failed = Vec::from_iter(failed);
        if failed.is_empty() {
            return Ok(Vec::new());
        }
        let excuses = (about.make)().review(self.suite, id, &mut Vec::from_iter(&mut failed))?;
        Ok(excuses.into_iter().map(|(test, _)| test).collect())
    }

    /// A class has run if one of its tests has.
    fn why_not_run(&self, test: &TestId, seen: &Observation) -> Option<String> {
        let inside = self.suite.methods_of([test]);
        let has_run =
            test.name.is_class() && seen.tests().any(|ran| inside.contains(&ran.method()));
        seen.ending(test).why_not_run().filter(|_| !has_run)
    }

    fn result(&self, finding: &Finding) -> Verified {
        let (result, detail) = self.settled.get(&finding.test).cloned().unwrap_or_else(|| {
            let mut ids = self.passes.get(&finding.test).into_iter().flatten();
            let detail = format!("passes on the stock JDK and under {}", ids.join(", "));
            (Standing::Fixed, detail)
        });
        Verified {
            test: finding.test.clone(),
            result,
            detail,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_of_several_lines_is_told_on_one() {
        let told = |message: &str| {
            let failure = Failure {
                exception: "a.Error".to_owned(),
                message: message.to_owned(),
                ..Failure::default()
            };
            fails("here", &failure)
        };
        assert_eq!(
            told("\nexpected:<[\r\n  1]>"),
            "fails here: expected:<[ 1]>"
        );
        assert_eq!(told(" \n"), "fails here: a.Error");
    }
}
