//! Puts the end of a second, a minute, a day or a month between two reads. That moves the date, so it cannot share an execution with other kinds.

use std::collections::{BTreeMap, HashMap, VecDeque};

use itertools::Itertools;
use jriffle_engine::{
    Atom, Observation, Part, REPEATS, Result, Scenario, Searched, Suite, Variation, in_turn,
};
use jriffle_model::{ExecutionId, Failure, TestId, Verdict};

use super::step::{self, BOUNDARIES, NAME, VERDICT};

/// They read the clock only when the project asks for the time.
const DATE_LIBRARIES: [&str; 5] = [
    "org.joda.time.",
    "org.threeten.",
    "kotlinx.datetime.",
    "cn.hutool.core.date.",
    "org.springframework.data.auditing.",
];
/// Of the calls at one site, so many are tried.
const CALLS_PER_SITE: u32 = 3;
/// How far the controls move all reads, in milliseconds: into the next second, and to either side of a midnight.
const INSIDE_A_SECOND: [i32; 2] = [100, 300];
const AROUND_MIDNIGHT: [i32; 2] = [-299_900, 660_100];

/// The reads that the executions have shown, by the name of their test or class.
#[derive(Default)]
pub struct Reads(HashMap<String, Vec<Atom>>);

impl Reads {
    pub fn learn(&mut self, seen: &Observation) {
        let all = seen.log_of(NAME).map(|it| it.atom.with_value(""));
        for (scope, reads) in all.unique().into_group_map_by(|it| it.during.clone()) {
            self.0.entry(scope).or_insert(reads);
        }
    }

    /// Those of `test` that come after another read, the project's own first. Two reads by libraries alone are seldom compared.
    fn later_ones(&self, suite: &Suite, test: &TestId) -> VecDeque<Atom> {
        let is_own = |read: &Atom| {
            DATE_LIBRARIES.iter().any(|it| read.site.starts_with(it))
                || suite.host.source(&read.site, &test.module).is_some()
        };
        let Some(reads) = self.0.get(&test.name.0) else {
            return VecDeque::new();
        };
        let outer = test.name.scopes().filter(|it| *it != test.name.0);
        let is_preceded = outer.filter_map(|it| self.0.get(it)).flatten().any(is_own);
        let pairs = reads.iter().tuple_windows();
        let later =
            pairs.filter_map(|(before, read)| (is_own(before) || is_own(read)).then_some(read));
        let first = reads.first().filter(|it| is_preceded && is_own(it));
        let later = later
            .chain(first)
            .filter(|it| it.calls <= vec![CALLS_PER_SITE]);
        later.sorted_by_key(|it| !is_own(it)).cloned().collect()
    }
}

/// That a boundary just before `read` fails `test`.
#[derive(Clone)]
struct Claim {
    test: TestId,
    read: Atom,
    failure: Failure,
}

struct Search<'a> {
    suite: &'a Suite<'a>,
    id: ExecutionId,
    /// What is left for trials. Proofs come on top.
    seconds: f64,
    has_begun: bool,
    untried: BTreeMap<TestId, VecDeque<Atom>>,
    searched: Searched,
}

pub fn search(
    suite: &Suite,
    id: ExecutionId,
    reads: &Reads,
    tests: &[TestId],
    seconds: f64,
) -> Result<Searched> {
    let untried = tests
        .iter()
        .map(|it| (it.clone(), reads.later_ones(suite, it)));
    let mut search = Search {
        suite,
        id,
        seconds,
        has_begun: false,
        untried: untried.filter(|(_, reads)| !reads.is_empty()).collect(),
        searched: Searched::default(),
    };
    let mut open = Vec::from_iter(search.untried.keys().cloned());
    let [second, .., month] = BOUNDARIES;
    // A test that fails on another day in any case still gets the end of a second.
    for (boundary, boundaries) in [(month, &BOUNDARIES[..]), (second, &BOUNDARIES[..1])] {
        let mut claims = search.try_out(open, boundary)?;
        for boundary in boundaries {
            search.prove(&mut claims, boundary)?;
        }
        open = claims.into_iter().map(|it| it.test).collect();
    }
    let unfinished = search.untried.values().filter(|it| !it.is_empty()).count();
    search.searched.note = (unfinished > 0).then(|| {
        let tests = if unfinished == 1 { "test has" } else { "tests have" };
        format!("{unfinished} {tests} reads of the clock before which no second or day was made to end. `--runs` and `--time-limit` buy more.")
    });
    Ok(search.searched)
}

impl Search<'_> {
    fn run<'c>(
        &self,
        reads: impl Iterator<Item = (&'c TestId, &'c Atom)>,
        boundary: &str,
        moved: Option<i32>,
    ) -> Result<Observation> {
        let (tests, atoms): (Vec<_>, Vec<_>) = reads
            .map(|(test, read)| (test, read.with_value(boundary)))
            .unzip();
        let part = Part {
            id: self.id,
            settings: moved.map(|it| vec![Atom::setting("moved", it)]),
            only: Some(atoms),
        };
        self.suite.run(&Scenario {
            warm: true,
            ..self.suite.scenario(part, tests)
        })
    }

    /// The quickest of `tests` that fit into the time that is left, with the set-up of their classes.
    fn affordable(&self, tests: &[TestId]) -> Vec<TestId> {
        let (suite, mut room, mut fitting) = (self.suite, self.seconds, Vec::new());
        let classes = tests
            .iter()
            .cloned()
            .into_group_map_by(TestId::class)
            .into_iter();
        let costs = classes.map(|(class, own)| {
            let all = suite.methods_of([&class]);
            let all = all.iter().flat_map(|it| &suite.method(it).tests);
            let set_up = (suite.stock.seconds_of([&class]) - suite.stock.seconds_of(all)).max(0.0);
            (set_up + suite.stock.seconds_of(&own), own)
        });
        for (cost, own) in costs.sorted_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))) {
            room -= cost;
            fitting.extend(own.into_iter().filter(|_| room > 0.0));
        }
        fitting
    }

    /// Gives each test one read after another, until it fails.
    fn try_out(&mut self, mut open: Vec<TestId>, boundary: &str) -> Result<Vec<Claim>> {
        let mut claims = Vec::new();
        loop {
            open.retain(|it| !self.untried[it].is_empty());
            open = self.affordable(&open);
            if open.is_empty() {
                return Ok(claims);
            }
            if !self.has_begun {
                let phase = format!("ending a month between the reads of {} tests", open.len());
                self.suite.announce(REPEATS, &phase);
            }
            let next = |it: &TestId| Some((it.clone(), self.untried.get_mut(it)?.pop_front()?));
            let reads = BTreeMap::from_iter(open.iter().filter_map(next));
            let seen = self.run(reads.iter(), boundary, None)?;
            // A warm JVM's first trial also loads what later ones use.
            self.seconds -= if self.has_begun {
                seen.seconds
            } else {
                seen.seconds_of(&open)
            };
            self.has_begun = true;
            let failed = open.extract_if(.., |it| seen.failed(it) && !seen.ending(it).is_fatal());
            claims.extend(failed.map(|test| Claim {
                read: reads[&test].clone(),
                failure: seen.failure(&test).cloned().unwrap_or_default(),
                test,
            }));
            open.retain(|it| seen.passed(it));
        }
    }

    /// Takes out of `claims` those that `boundary` always fails, and the same moves of the clock beside it never do.
    fn prove(&mut self, claims: &mut Vec<Claim>, boundary: &str) -> Result<()> {
        let moves = if BOUNDARIES[..2].contains(&boundary) {
            INSIDE_A_SECOND
        } else {
            AROUND_MIDNIGHT
        };
        let mut held = claims.clone();
        let turns = (0..REPEATS).flat_map(|turn| in_turn(turn, [Some(moves[turn % 2]), None]));
        for (turn, moved) in [None].into_iter().chain(turns).enumerate() {
            if held.is_empty() {
                return Ok(());
            }
            if turn == 1 {
                let phase = format!(
                    "confirming that {} tests fail in the {}",
                    held.len(),
                    boundary.replace('-', " ")
                );
                self.suite.announce(2 * REPEATS + held.len(), &phase);
            }
            let seen = self.run(held.iter().map(|it| (&it.test, &it.read)), boundary, moved)?;
            held.retain(|it| match moved {
                Some(_) => seen.passed(&it.test),
                None => seen.fails_like(&it.test, &it.failure),
            });
        }
        let alike = |it: &Claim| (it.test.method(), it.read.anytime());
        for cases in held.chunk_by(|a, b| alike(a) == alike(b)) {
            let blamed = self.in_new_jvm(cases, cases[0].read.anytime().with_value(boundary))?;
            claims.retain(|it| !blamed.contains(&it.test));
        }
        Ok(())
    }

    /// Runs what the replay command will run. Returns the tests that are settled.
    fn in_new_jvm(&mut self, cases: &[Claim], atom: Atom) -> Result<Vec<TestId>> {
        let (suite, mut settled) = (self.suite, Vec::new());
        let scenario = suite.scenario(Variation::only(self.id, [&atom]), [&cases[0].test]);
        let is_late = suite.host.seconds_left().is_some_and(|left| left <= 0.0);
        let seen = (!is_late).then(|| suite.run(&scenario)).transpose()?;
        for Claim { test, failure, .. } in cases {
            match &seen {
                None => {
                    let reason = "It failed when a second or a day ended between two of its reads of the clock, and no time was left to prove that.";
                    self.searched
                        .left_out
                        .push((test.clone(), reason.to_owned()));
                }
                Some(seen) if seen.fails_like(test, failure) => {
                    let mut finding = suite.finding(
                        test,
                        Verdict::Blamed(VERDICT),
                        Some(self.id),
                        seen.step(test),
                    );
                    let target = test.sibling(&seen.lasting_name(test).0);
                    finding.replay = Some(suite.host.replay_command(&scenario, &target)?);
                    step::store(&mut finding, std::slice::from_ref(&atom));
                    self.searched.findings.push(finding);
                }
                Some(_) => continue,
            }
            self.untried.remove(test);
            settled.push(test.clone());
        }
        Ok(settled)
    }
}
