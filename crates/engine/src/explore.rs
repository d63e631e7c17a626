//! `jriffle test`: the executions, and a verdict for each test that failed in one.

use std::collections::HashMap;

use itertools::Itertools;
use jriffle_model::{Execution, ExecutionId, Results};

use crate::executor::Result;
use crate::judge::{Course, Judge};
use crate::kind::Effort;
use crate::observation::Observation;
use crate::pace::Pace;
use crate::registry::{Kinds, Round};
use crate::scenario::Scenario;
use crate::suite::Suite;

/// Fills in `results`, which holds the request. They are saved as they come, so an error or an interruption loses none.
pub fn explore(kinds: Kinds, suite: &Suite, results: &mut Results) -> Result<()> {
    results.suite = suite.stock.tests().cloned().collect();
    results.stock = suite.to_run(&suite.stock);
    let rounds = kinds.own_rounds(results);
    let mut explorer = Explorer {
        suite,
        judge: Judge::new(kinds, suite, results.schedule),
        pace: Pace::of(suite),
        places: rounds.iter().map(|round| round.id).zip(0..).collect(),
        begun: 0,
        results,
    };
    explorer.save()?;

    let repeats_tests = |round: &Round| kinds.of(round.parts[0]).nature.repeats_tests;
    let (mut apart, joint): (Vec<_>, Vec<_>) = rounds.into_iter().partition(repeats_tests);
    // The first round finds the most, which counts if time is short.
    let ahead = usize::from(explorer.pace.is_some()).min(joint.len());
    explorer.run_and_judge(&joint[..ahead])?;
    // One run in the stock order comes early, for what the other kinds can learn from it. Those have the first say on its failures.
    let mut early = Vec::new();
    if !joint.is_empty() && !apart.is_empty() {
        let parts = joint.iter().flat_map(|round| &round.parts).copied();
        let watched = Vec::from_iter(parts.unique_by(|id| id.kind()));
        early = explorer.run(&[apart.remove(0)], &watched)?;
    }
    explorer.run_and_judge(&joint[ahead..])?;
    explorer.judge(early)?;
    explorer.run_and_judge(&apart)?;
    explorer.search(kinds, &joint)?;

    let notes = explorer.judge.finish(&explorer.results.varied)?;
    explorer.results.notes.extend(notes);
    explorer.results.complete = true;
    explorer.save()
}

struct Explorer<'a> {
    suite: &'a Suite<'a>,
    judge: Judge<'a>,
    pace: Option<Pace<'a>>,
    /// Of each round in the schedule.
    places: HashMap<ExecutionId, usize>,
    begun: usize,
    results: &'a mut Results,
}

/// An execution that waits for its verdicts.
struct Opened {
    course: Course,
    opening: Scenario,
    seen: Observation,
}

impl Explorer<'_> {
    fn run_and_judge(&mut self, rounds: &[Round]) -> Result<()> {
        for side_by_side in rounds.chunks(self.suite.jobs) {
            let opened = self.run(side_by_side, &[])?;
            self.judge(opened)?;
        }
        Ok(())
    }

    /// Of several shards, the one with a kind's first execution makes its search.
    fn search(&mut self, kinds: Kinds, rounds: &[Round]) -> Result<()> {
        for name in self.results.varied.clone() {
            let ids = kinds.executions(self.results.schedule, name);
            let is_own = |id: &&ExecutionId| rounds.iter().any(|it| it.parts.contains(id));
            if let Some(&first) = ids.first().filter(is_own) {
                let effort = Effort {
                    runs: ids.len(),
                    is_alone: self.results.varied.len() == 1,
                };
                self.results.notes.extend(self.judge.search(first, effort)?);
            }
        }
        self.save()
    }

    fn run(&mut self, rounds: &[Round], watched: &[ExecutionId]) -> Result<Vec<Opened>> {
        let (host, total) = (self.suite.host, self.places.len());
        host.expect_tests((total - self.begun) * self.results.suite.len());
        self.begun += rounds.len();
        let courses = rounds.iter().filter_map(|it| self.plan(it).transpose());
        let courses = courses.collect::<Result<Vec<_>>>()?;
        if courses.is_empty() {
            return Ok(Vec::new());
        }
        let ids = courses.iter().map(|course| course.round.id).join(", ");
        host.phase(&format!("{ids} ({} of {total})", self.begun));
        let openings = Vec::from_iter(courses.iter().map(|it| self.judge.opening(it, watched)));
        let runs = self.suite.run_all(&openings)?;
        let mut opened = Vec::new();
        for ((course, opening), mut seen) in courses.into_iter().zip(openings).zip(runs) {
            host.say(&seen.summary(&course.round.id.to_string()));
            if let Some(pace) = &mut self.pace {
                pace.measure(&opening.steps, seen.seconds);
            }
            self.judge.watched(watched, &seen);
            self.judge.mark_absent(&opening.steps, &mut seen);
            self.store(&course.round, &seen)?;
            opened.push(Opened {
                course,
                opening,
                seen,
            });
        }
        Ok(opened)
    }

    /// As much of `round` as there is time for, if that is anything.
    fn plan(&mut self, round: &Round) -> Result<Option<Course>> {
        // Some orders take a launch to plan.
        let has_time = self.pace.as_ref().is_none_or(|pace| pace.room() > 0.0);
        let mut course = has_time
            .then(|| self.judge.course(round.clone()))
            .transpose()?;
        let is_whole = course.as_mut().is_some_and(|course| {
            let promise = |method: &_| self.judge.promise(round, method);
            (self.pace.as_mut()).is_none_or(|pace| pace.fit(&mut course.order, promise))
        });
        if !is_whole {
            self.results.unexplored.extend(&round.parts);
        }
        Ok(course.filter(|course| is_whole || !course.order.is_empty()))
    }

    fn judge(&mut self, opened: Vec<Opened>) -> Result<()> {
        for mut it in opened {
            let launches = self.suite.launches();
            self.judge
                .execution(&it.course, &it.opening, &mut it.seen)?;
            if self.suite.launches() > launches {
                self.store(&it.course.round, &it.seen)?;
            }
        }
        Ok(())
    }

    fn store(&mut self, Round { id, parts }: &Round, seen: &Observation) -> Result<()> {
        let meant = Vec::from_iter(self.suite.meant_for(seen));
        let is_thinned = meant.len() < self.results.suite.len();
        let execution = Execution {
            id: *id,
            parts: Vec::from_iter(parts.iter().copied().filter(|part| part != id)),
            only: is_thinned.then(|| meant.into_iter().cloned().collect()),
            through_build: seen.through_build,
            run: self.suite.to_run(seen),
        };
        let executions = &mut self.results.executions;
        match executions.binary_search_by_key(&self.places[id], |it| self.places[&it.id]) {
            Ok(at) => executions[at] = execution,
            Err(at) => executions.insert(at, execution),
        }
        self.save()
    }

    fn save(&mut self) -> Result<()> {
        self.judge.fill(self.results);
        self.results.launches = self.suite.launches();
        self.suite.host.save(self.results)
    }
}
