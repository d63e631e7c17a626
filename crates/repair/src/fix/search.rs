//! Decides which proposed patches to try, in what company, and which of them count as proved.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use jriffle_model::{Finding, Standing, TestId, Verified};

use crate::Error;

/// Each cause after the first costs at least two builds and a search.
const MOST_CAUSES: usize = 5;
const OVERLAP: &str = "edits the same text as another patch";

/// What the search needs of a patch.
pub trait Change: Clone + Default + PartialEq {
    /// None if they edit the same text.
    fn with(&self, other: &Self) -> Option<Self>;
    fn size(&self) -> usize;
    /// The names of the assertions that it loosens.
    fn loosened(&self) -> Vec<String>;
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Reach {
    /// The classes of the findings on the stock JDK, and then the findings under their IDs and fresh ones.
    Classes,
    /// The same for the whole suite.
    Suite,
}

#[derive(Default)]
pub struct Outcome {
    pub findings: Vec<Verified>,
    /// The tests that passed on the stock JDK without the patch and do not with it, each with what it does now.
    pub broken: BTreeMap<TestId, String>,
}

pub trait Bench<P> {
    fn say(&self, line: &str);
    /// The inner error says why no test ran, in words that follow "it".
    fn run(
        &mut self,
        patch: &P,
        findings: &[&Finding],
        reach: Reach,
    ) -> Result<Result<Outcome, String>, Error>;
    /// Against each assertion that `patch` loosens by more than its cause calls for: why, in words that follow "it".
    fn probe(&mut self, patch: &P) -> Result<Result<BTreeMap<String, String>, String>, Error>;
    /// Hears all that is proved, each time that grows.
    fn keep(&mut self, proved: &[Attempt<P>]) -> Result<(), Error>;
    /// For each of `findings` that fails for a further cause once it has `base`: the patches that add to `base`.
    fn follow(
        &mut self,
        base: &Proposal<P>,
        findings: &[&Finding],
    ) -> Result<BTreeMap<TestId, Proposed<P>>, Error>;
}

/// Best first, or a sentence that says why there is none.
pub type Proposed<P> = Result<Vec<Proposal<P>>, String>;

#[derive(Clone)]
pub struct Proposal<P> {
    pub strategy: String,
    pub summary: String,
    pub patch: P,
    /// It edits only the file of its own test, so it can share a build with others like it.
    pub is_local: bool,
}

/// A proposal, and the findings that it is meant for or has mended.
#[derive(Clone)]
pub struct Attempt<'a, P> {
    pub proposal: Proposal<P>,
    pub findings: Vec<&'a Finding>,
}

pub struct Search<'a, 'b, P> {
    bench: &'b mut dyn Bench<P>,
    /// The untried proposals of each finding that has no patch yet, best first.
    open: Vec<(&'a Finding, Vec<Proposal<P>>)>,
    /// The best patch of each finding that did no harm and was not enough.
    halfway: BTreeMap<TestId, Proposal<P>>,
    pub proved: Vec<Attempt<'a, P>>,
    /// For each finding, why each of its proposals was given up.
    pub rejections: BTreeMap<TestId, Vec<String>>,
}

type Attempts<'a, P> = Vec<Attempt<'a, P>>;

fn merged<'p, P: Change + 'p>(patches: impl IntoIterator<Item = &'p P>) -> Option<P> {
    patches
        .into_iter()
        .try_fold(P::default(), |all, one| all.with(one))
}

fn findings_of<'a: 'p, 'p, P: 'p>(
    attempts: impl IntoIterator<Item = &'p Attempt<'a, P>>,
) -> Vec<&'a Finding> {
    let findings = attempts.into_iter().flat_map(|it| &it.findings);
    let by_test = BTreeMap::from_iter(findings.map(|&it| (&it.test, it)));
    by_test.into_values().collect()
}

impl Outcome {
    /// None if `finding` is fixed.
    fn objection(&self, finding: &Finding) -> Option<String> {
        match self.findings.iter().find(|it| it.test == finding.test) {
            Some(it) if it.result == Standing::Fixed => None,
            Some(it) => Some(format!("leaves a test that {}", it.detail)),
            None => Some("was not tried on the test".to_owned()),
        }
    }

    fn still_fails(&self, finding: &Finding) -> bool {
        let mut own = self.findings.iter().filter(|it| it.test == finding.test);
        own.any(|it| it.result == Standing::StillFailing)
    }

    fn damage(&self) -> Option<String> {
        let (test, how) = self.broken.first_key_value()?;
        Some(match self.broken.len() {
            1 => format!("breaks {test}, which {how}"),
            count => format!("breaks {count} tests, such as {test}, which {how}"),
        })
    }
}

impl<'a, 'b, P: Change> Search<'a, 'b, P> {
    pub fn run(
        bench: &'b mut dyn Bench<P>,
        open: Vec<(&'a Finding, Vec<Proposal<P>>)>,
        proved: Attempts<'a, P>,
    ) -> Result<Self, Error> {
        let mut search = Self {
            bench,
            open,
            halfway: BTreeMap::new(),
            proved,
            rejections: BTreeMap::new(),
        };
        search.try_proposals()?;
        for _ in 1..MOST_CAUSES {
            search.follow_halfway()?;
            search.try_proposals()?;
        }
        Ok(search)
    }

    /// A cause can hide the next one. So a patch that was not enough is kept, and added to.
    fn follow_halfway(&mut self) -> Result<(), Error> {
        let mut bases: Attempts<'a, P> = Vec::new();
        for &(finding, _) in &self.open {
            let Some(proposal) = self.halfway.remove(&finding.test) else {
                continue;
            };
            match bases
                .iter_mut()
                .find(|it| it.proposal.patch == proposal.patch)
            {
                Some(base) => base.findings.push(finding),
                None => bases.push(Attempt {
                    proposal,
                    findings: vec![finding],
                }),
            }
        }
        for base in bases {
            let (strategy, summary) = (&base.proposal.strategy, &base.proposal.summary);
            self.bench.say(&format!(
                "looking for a further cause after {strategy}: {summary}"
            ));
            let mut further = self.bench.follow(&base.proposal, &base.findings)?;
            for at in 0..self.open.len() {
                let finding = self.open[at].0;
                match further.remove(&finding.test) {
                    Some(Ok(proposals)) => self.open[at].1 = proposals,
                    Some(Err(why)) => {
                        let why = format!("shows a further cause ({})", why.trim_end_matches('.'));
                        self.reject(&base, &[finding], &why);
                    }
                    None => {}
                }
            }
        }
        Ok(())
    }

    fn try_proposals(&mut self) -> Result<(), Error> {
        loop {
            let batch = self.next_batch();
            match &batch[..] {
                [] => return Ok(()),
                [one] => self.bench.say(&format!(
                    "trying {}: {}",
                    one.proposal.strategy, one.proposal.summary
                )),
                _ => self
                    .bench
                    .say(&format!("trying {} patches to tests", batch.len())),
            }
            let (loosening, mut left): (Vec<_>, Vec<_>) = (self.mending(batch)?.into_iter())
                .partition(|it| !it.proposal.patch.loosened().is_empty());
            left.extend(self.keeping_meaning(loosening)?);
            self.keep_harmless(left)?;
            let mended = findings_of(&self.proved);
            self.open.retain(|(finding, _)| !mended.contains(finding));
        }
    }

    /// One shared patch, the best and smallest of those that the most findings ask for, or else the best local patch of each finding.
    fn next_batch(&mut self) -> Attempts<'a, P> {
        let attempt = |proposal: &Proposal<P>| {
            let asking = self
                .open
                .iter()
                .filter(|(_, own)| own.iter().any(|it| it.patch == proposal.patch));
            Attempt {
                proposal: proposal.clone(),
                findings: asking.map(|(finding, _)| *finding).collect(),
            }
        };
        let ranked = self.open.iter().flat_map(|(_, own)| own.iter().enumerate());
        let shared = ranked
            .filter(|(_, it)| !it.is_local)
            .map(|(rank, it)| (rank, attempt(it)));
        let shared = shared.filter(|(rank, it)| *rank == 0 || it.findings.len() > 1);
        let best = shared
            .min_by_key(|(rank, it)| (Reverse(it.findings.len()), *rank, it.proposal.patch.size()));
        let mut batch = Vec::from_iter(best.map(|(_, it)| it));
        if batch.is_empty() {
            let mut all = P::default();
            for (finding, own) in &self.open {
                let is_served = batch.iter().any(|it| it.findings.contains(finding));
                if let Some(best) = own.first().filter(|_| !is_served)
                    && let Some(more) = all.with(&best.patch)
                {
                    all = more;
                    batch.push(attempt(best));
                }
            }
        }
        for (_, own) in &mut self.open {
            own.retain(|it| batch.iter().all(|tried| tried.proposal.patch != it.patch));
        }
        batch
    }

    fn reject(&mut self, attempt: &Attempt<'a, P>, findings: &[&Finding], why: &str) {
        for finding in findings {
            let reasons = self.rejections.entry(finding.test.clone()).or_default();
            reasons.push(format!("{} {why}", attempt.proposal.strategy));
        }
    }

    /// A batch that fails as a whole is tried in halves, until the patch to blame stands alone.
    fn halve(
        &mut self,
        mut batch: Attempts<'a, P>,
        why: &str,
        again: impl Fn(&mut Self, Attempts<'a, P>) -> Result<Attempts<'a, P>, Error>,
    ) -> Result<Attempts<'a, P>, Error> {
        if let [one] = &batch[..] {
            self.reject(one, &one.findings, why);
            return Ok(Vec::new());
        }
        let second = batch.split_off(batch.len() / 2);
        let mut left = again(self, batch)?;
        left.extend(again(self, second)?);
        Ok(left)
    }

    fn trial(
        &mut self,
        patch: Option<P>,
        findings: &[&Finding],
        reach: Reach,
    ) -> Result<Result<Outcome, String>, Error> {
        match patch {
            Some(patch) => self.bench.run(&patch, findings, reach),
            None => Ok(Err(OVERLAP.to_owned())),
        }
    }

    /// Those that mend a finding, each with the findings that it mends.
    fn mending(&mut self, batch: Attempts<'a, P>) -> Result<Attempts<'a, P>, Error> {
        let patch = merged(batch.iter().map(|it| &it.proposal.patch));
        let outcome = match self.trial(patch, &findings_of(&batch), Reach::Classes)? {
            Ok(outcome) => outcome,
            Err(why) => return self.halve(batch, &why, Self::mending),
        };
        let (is_alone, mut left) = (batch.len() == 1, Vec::new());
        for attempt in batch {
            let breaks_own = attempt
                .findings
                .iter()
                .any(|it| outcome.broken.contains_key(&it.test));
            let damage = outcome.damage().filter(|_| is_alone);
            let mut findings = Vec::new();
            for &finding in &attempt.findings {
                if damage.is_none() && !breaks_own && outcome.still_fails(finding) {
                    let best = self.halfway.entry(finding.test.clone());
                    best.or_insert_with(|| attempt.proposal.clone());
                }
                match damage.clone().or_else(|| outcome.objection(finding)) {
                    Some(why) => self.reject(&attempt, &[finding], &why),
                    None if breaks_own => self.reject(&attempt, &[finding], "breaks another test"),
                    None => findings.push(finding),
                }
            }
            if !findings.is_empty() {
                left.push(Attempt {
                    findings,
                    ..attempt
                });
            }
        }
        Ok(left)
    }

    /// Those whose loosened assertions accept only what the cause can make.
    fn keeping_meaning(&mut self, batch: Attempts<'a, P>) -> Result<Attempts<'a, P>, Error> {
        if batch.is_empty() {
            return Ok(batch);
        }
        let probed = match merged(batch.iter().map(|it| &it.proposal.patch)) {
            Some(patch) => self.bench.probe(&patch)?,
            None => Err(OVERLAP.to_owned()),
        };
        let objections = match probed {
            Ok(objections) => objections,
            Err(why) => {
                let why =
                    format!("cannot be checked, because with a probe in its assertion it {why}");
                return self.halve(batch, &why, Self::keeping_meaning);
            }
        };
        let mut left = Vec::new();
        for attempt in batch {
            let sites = attempt.proposal.patch.loosened();
            match sites.iter().find_map(|site| objections.get(site)) {
                Some(why) => self.reject(&attempt, &attempt.findings, why),
                None => left.push(attempt),
            }
        }
        Ok(left)
    }

    /// Adds to the proved patches those with which the whole suite passes, and every mended finding stays fixed.
    fn keep_harmless(&mut self, batch: Attempts<'a, P>) -> Result<Attempts<'a, P>, Error> {
        if batch.is_empty() {
            return Ok(batch);
        }
        let all = self.proved.iter().chain(&batch);
        let patch = merged(all.clone().map(|it| &it.proposal.patch));
        let findings = findings_of(all);
        let objection = match self.trial(patch, &findings, Reach::Suite)? {
            Ok(outcome) => outcome
                .damage()
                .or_else(|| findings.iter().find_map(|it| outcome.objection(it))),
            Err(why) => Some(why),
        };
        match objection {
            Some(why) => self.halve(batch, &why, Self::keep_harmless),
            None => {
                self.proved.extend(batch.iter().cloned());
                self.bench.keep(&self.proved)?;
                Ok(batch)
            }
        }
    }
}

#[cfg(test)]
mod tests;
