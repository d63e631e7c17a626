//! From all of a failing run's choices to the few that matter: call sites first, then the calls at them.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::{AtomicBool, Ordering};

use jriffle_ddmin::Outcome;
use jriffle_model::{Cause, TestId, TestName};
use parking_lot::Mutex;

use super::calls::{self, Calls};
use jriffle_engine::{Atom, Observation, Part, Probe, Result, Variation, is_in_framework, reduce};

/// Past this many calls, the sites alone are the answer.
const MOST_CALLS: usize = 4_000_000;
/// How many seeds to try for the choices that have no stock answer to go back to.
const OTHER_SEEDS: u32 = 12;
/// The setting that holds such a seed. A kind that has settings of its own has no such choices.
pub const OTHERS: &str = "others";

pub enum Found {
    Choices {
        choices: Vec<Atom>,
        minimal: bool,
    },
    /// It fails whatever order and hash seed it gets, and passes on the stock JDK.
    StockHashes,
    FailsUnshuffled,
    NotReproduced,
}

/// What a failing run chose, and what it called the test.
type Evidence = (Calls, TestName);

pub struct Search<'p, 'a> {
    pub probe: &'p mut Probe<'a>,
    /// Varies every site.
    base: Part,
    others: u32,
    /// Whether the test has been seen to pass with these `others`.
    can_pass: AtomicBool,
    evidence: Mutex<HashMap<Option<Vec<Atom>>, Evidence>>,
}

impl<'p, 'a> Search<'p, 'a> {
    pub fn new(probe: &'p mut Probe<'a>, base: Part) -> Self {
        Self {
            probe,
            base,
            others: 0,
            can_pass: false.into(),
            evidence: Mutex::default(),
        }
    }

    pub fn run(&mut self, known: &[Cause], control: Variation) -> Result<Found> {
        let mut minimal = true;
        let mut choices = self.guess(known)?;
        if choices.is_empty() {
            let Some(seen) = self.probe.reproduce(&self.variation(None))? else {
                return Ok(Found::NotReproduced);
            };
            self.keep(None, seen);
            // One at a time, so that the evidence that is kept is the last failing trial's.
            let test = |earlier: &[TestId]| self.outcome(earlier, None);
            let earlier = reduce(&self.probe.earlier, &self.probe.budget, 0, 1, test)?;
            (self.probe.earlier, minimal) = (earlier.items, earlier.minimal);
            choices = self.likely_sites()?;
            if !self.find_passing_others()? && self.probe.budget.left() > 0 {
                return Ok(match self.probe.ends(&control)? == Outcome::Pass {
                    true => Found::StockHashes,
                    false => Found::FailsUnshuffled,
                });
            }
        }
        let (budget, jobs) = (&self.probe.budget, self.probe.suite.jobs);
        let sites = reduce(&choices, budget, 0, jobs, |choices| self.with(choices))?;
        let (choices, calls_minimal) = self.reduce_calls(sites.items)?;
        minimal &= sites.minimal && calls_minimal && self.can_pass.load(Ordering::Relaxed);
        Ok(Found::Choices { choices, minimal })
    }

    /// Whether the test fails with the choices that were `found`, and passes with none.
    pub fn holds(&self, found: &Found) -> Result<bool> {
        let Found::Choices { choices, .. } = found else {
            return Ok(false);
        };
        Ok(self.with(choices)? == Outcome::Fail && self.with(&[])? == Outcome::Pass)
    }

    /// With only `choices` changed, or with all.
    pub fn variation(&self, choices: Option<&[Atom]>) -> Variation {
        let mut part = Part {
            only: choices.map(<[_]>::to_vec),
            ..self.base.clone()
        };
        if choices.is_some() && self.others > 0 && part.settings.is_none() {
            part.settings = Some(vec![Atom::setting(OTHERS, self.others)]);
        }
        Variation {
            traced: true,
            ..part.into()
        }
    }

    fn outcome(&self, earlier: &[TestId], choices: Option<&[Atom]>) -> Result<Outcome> {
        let seen = self.probe.run(earlier, self.variation(choices))?;
        let outcome = self.probe.outcome(&seen);
        self.can_pass.fetch_or(
            outcome == Outcome::Pass && choices.is_some(),
            Ordering::Relaxed,
        );
        if outcome == Outcome::Fail {
            self.keep(choices, seen);
        }
        Ok(outcome)
    }

    fn with(&self, choices: &[Atom]) -> Result<Outcome> {
        self.outcome(&self.probe.earlier, Some(choices))
    }

    fn keep(&self, choices: Option<&[Atom]>, seen: Observation) {
        let name = seen.lasting_name(&self.probe.test);
        self.keep_evidence(choices, (calls::of(&seen, self.base.id.kind()), name));
    }

    fn keep_evidence(&self, choices: Option<&[Atom]>, evidence: Evidence) {
        let mut kept = self.evidence.lock();
        kept.insert(choices.map(<[_]>::to_vec), evidence);
    }

    /// Of the run with these choices, or else of the run with all.
    pub fn evidence(&self, choices: Option<&[Atom]>) -> Evidence {
        let kept = self.evidence.lock();
        let evidence = kept.get(&choices.map(<[_]>::to_vec)).or(kept.get(&None));
        evidence
            .cloned()
            .unwrap_or_else(|| (Calls::new(), self.probe.test.name.clone()))
    }

    /// Whether `choices` make the test fail. If it fails without them too, they do not.
    fn blames(&mut self, choices: &[Atom]) -> Result<bool> {
        while self.with(choices)? == Outcome::Fail {
            let others = self.others;
            if !self.find_passing_others()? {
                break;
            }
            if self.others == others {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Looks for `others` under which the test passes when nothing is chosen.
    fn find_passing_others(&mut self) -> Result<bool> {
        let seeds = if self.base.settings.is_some() {
            1
        } else {
            OTHER_SEEDS
        };
        while !*self.can_pass.get_mut() && self.others < seeds && self.probe.budget.left() > 0 {
            if self.with(&[])? != Outcome::Pass {
                self.others += 1;
            }
        }
        Ok(*self.can_pass.get_mut())
    }

    /// Most tests fail for a cause that is already known. Empty if this one does not.
    fn guess(&mut self, known: &[Cause]) -> Result<Vec<Atom>> {
        let sites = known
            .iter()
            .map(|cause| calls::site(&cause.api, &cause.site));
        let mut choices = Vec::from_iter(BTreeSet::from_iter(sites));
        if choices.is_empty() || !self.probe.earlier.is_empty() || !self.blames(&choices)? {
            return Ok(Vec::new());
        }
        // A site that the run never reached did nothing.
        let evidence = self.evidence(Some(&choices));
        choices.retain(|choice| evidence.0.contains_key(choice));
        self.keep_evidence(Some(&choices), evidence);
        Ok(choices)
    }

    /// The smallest of a few likely groups of sites that makes the test fail, or else every site.
    fn likely_sites(&mut self) -> Result<Vec<Atom>> {
        let (log, _) = self.evidence(None);
        let method = self.probe.test.name.method();
        let last_in_test = |site: &Atom| log[site].last_in.get(method).copied();
        let mut sites = Vec::from_iter(log.keys());
        sites.sort_by_key(|site| {
            (
                is_in_framework(&site.site),
                Reverse((last_in_test(site), log[site].last)),
            )
        });
        let own = sites
            .iter()
            .filter(|site| !is_in_framework(&site.site))
            .count();
        let in_test = sites[..own]
            .iter()
            .filter_map(|site| last_in_test(site))
            .count();

        let choices = Vec::from_iter(sites.into_iter().cloned());
        let mut sizes = vec![in_test.min(1), in_test, own];
        sizes.dedup();
        for size in sizes.into_iter().filter(|&size| size > 0) {
            if self.blames(&choices[..size])? {
                return Ok(choices[..size].to_vec());
            }
        }
        Ok(choices)
    }

    fn reduce_calls(&self, sites: Vec<Atom>) -> Result<(Vec<Atom>, bool)> {
        let evidence = self.evidence(Some(&sites));
        let count = |choice: &Atom| evidence.0.get(choice).map_or(1, |visits| visits.most_calls);
        if sites
            .iter()
            .map(|choice| count(choice) as usize)
            .sum::<usize>()
            > MOST_CALLS
        {
            return Ok((sites, false));
        }
        let numbered = sites.iter().enumerate();
        let calls = Vec::from_iter(
            numbered.flat_map(|(site, choice)| (1..=count(choice)).map(move |call| (site, call))),
        );
        let choices = |calls: &[(usize, u32)]| {
            Vec::from_iter(calls.chunk_by(|a, b| a.0 == b.0).map(|calls| Atom {
                calls: calls.iter().map(|call| call.1).collect(),
                ..sites[calls[0].0].clone()
            }))
        };
        // With one call at each site, the sites are already minimal.
        if calls.len() == sites.len() {
            self.keep_evidence(Some(&choices(&calls)), evidence);
            return Ok((choices(&calls), true));
        }
        let (budget, jobs) = (&self.probe.budget, self.probe.suite.jobs);
        let reduced = reduce(&calls, budget, 0, jobs, |calls| self.with(&choices(calls)))?;
        Ok(match reduced.items.len() == calls.len() {
            true => (sites.clone(), reduced.minimal),
            false => (choices(&reduced.items), reduced.minimal),
        })
    }
}
