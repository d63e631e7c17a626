//! Decides which proposed patches to try, in what company, and which of them count as proved.

use std::collections::{BTreeMap, BTreeSet};

use jriffle_model::{Finding, TestId};

use super::bench::{Attempt, Bench, Change, Outcome, Proposal, Trial, Tried, findings_of, merged};
use super::choice::next_batch;
use super::complaint::Complaint;
use crate::Error;

/// Each cause after the first costs a search.
const MOST_CAUSES: usize = 5;
/// With the run in the project, that makes four builds.
const MOST_BUILDS: usize = 3;
/// A compiler names a line of the statement that a patch has edited.
const NEAR_LINES: u32 = 3;
const OVERLAP: &str = "edits the same text as another patch";

type Attempts<'a, P> = Vec<Attempt<'a, P>>;

pub struct Search<'a, 'b, P> {
    bench: &'b mut dyn Bench<P>,
    /// The untried proposals of each finding, best first.
    proposals: Vec<(&'a Finding, Vec<Proposal<P>>)>,
    /// The best patch of each finding that did no harm and was not enough.
    halfway: BTreeMap<TestId, Proposal<P>>,
    causes: BTreeMap<TestId, usize>,
    /// Those that have passed their trials so far, and only await the build.
    accepted: Attempts<'a, P>,
    /// For each finding, the patches around it when it was verified.
    verified: BTreeMap<TestId, Option<P>>,
    /// Tests that a patch has broken, and that each later trial runs too.
    watched: BTreeSet<TestId>,
    /// The assertions in helpers of many tests that must stay as they are, each with why.
    strict: BTreeMap<String, String>,
    builds: usize,
    pub proved: Attempts<'a, P>,
    /// For each finding, the strategy of each proposal that was given up, and why.
    pub rejections: BTreeMap<TestId, Vec<(String, String)>>,
}

impl<'a, 'b, P: Change> Search<'a, 'b, P> {
    pub fn run(
        bench: &'b mut dyn Bench<P>,
        proposals: Vec<(&'a Finding, Vec<Proposal<P>>)>,
        proved: Attempts<'a, P>,
    ) -> Result<Self, Error> {
        let mut search = Self {
            bench,
            proposals,
            halfway: BTreeMap::new(),
            causes: BTreeMap::new(),
            accepted: Vec::new(),
            verified: BTreeMap::new(),
            watched: BTreeSet::new(),
            strict: BTreeMap::new(),
            builds: 0,
            proved,
            rejections: BTreeMap::new(),
        };
        while search.builds < MOST_BUILDS {
            // A new patch could fail the last build, and take the others with it.
            let is_last = search.builds + 1 == MOST_BUILDS;
            search.settle(!is_last)?;
            if search.accepted.is_empty() {
                break;
            }
            search.prove()?;
        }
        search.give_up("was not proved, because other patches failed the builds. Run `jriffle fix` on this test alone");
        Ok(search)
    }

    /// Goes on until each accepted patch is verified, and nothing is left to try.
    fn settle(&mut self, takes_new: bool) -> Result<(), Error> {
        loop {
            while takes_new && (self.try_next_batch()? || self.follow_halfway()?) {}
            if !self.verify()? {
                return Ok(());
            }
        }
    }

    fn held(&self) -> impl Iterator<Item = &Attempt<'a, P>> + Clone {
        self.proved.iter().chain(&self.accepted)
    }

    /// False if there was none.
    fn try_next_batch(&mut self) -> Result<bool, Error> {
        self.drop_lax();
        let mended = findings_of(self.held());
        let open = self.proposals.iter().filter(|it| !mended.contains(&it.0));
        let batch = next_batch(&Vec::from_iter(open.map(|(it, own)| (*it, &own[..]))));
        for (finding, own) in &mut self.proposals {
            let tried = batch.iter().filter(|it| it.findings.contains(finding));
            own.retain(|it| tried.clone().all(|tried| tried.proposal.patch != it.patch));
        }
        self.bench.say(&match &batch[..] {
            [] => return Ok(false),
            [one] => format!("trying {}: {}", one.proposal.strategy, one.proposal.summary),
            _ => format!("trying {} patches", batch.len()),
        });
        let (loosening, left): (Vec<_>, Vec<_>) = (self.mending(batch)?.into_iter())
            .partition(|it| !it.proposal.patch.loosened().is_empty());
        self.accepted.extend(left);
        let left = self.keeping_meaning(loosening)?;
        self.accepted.extend(left);
        Ok(true)
    }

    /// What one patch to a shared assertion has shown holds for the others, and each would cost a run of its tests.
    fn drop_lax(&mut self) {
        let objection = |it: &Proposal<P>| {
            let sites = it.patch.loosened();
            sites.iter().find_map(|site| self.strict.get(site))
        };
        self.halfway.retain(|_, it| objection(it).is_none());
        for (finding, own) in &mut self.proposals {
            for lax in own.extract_if(.., |it| objection(it).is_some()) {
                let reasons = self.rejections.entry(finding.test.clone()).or_default();
                reasons.extend(objection(&lax).map(|why| (lax.strategy.clone(), why.clone())));
            }
        }
    }

    /// A cause can hide the next one. So a patch that was not enough is kept, and added to. False if there was none.
    fn follow_halfway(&mut self) -> Result<bool, Error> {
        let (mended, mut bases) = (findings_of(self.held()), Vec::<Attempt<P>>::new());
        for &(finding, _) in self.proposals.iter().filter(|it| !mended.contains(&it.0)) {
            let causes = self.causes.entry(finding.test.clone()).or_insert(1);
            let all = merged(bases.iter().map(|it| &it.proposal.patch)).unwrap_or_default();
            let halfway = self.halfway.get(&finding.test);
            if *causes < MOST_CAUSES && halfway.is_some_and(|it| all.with(&it.patch).is_some()) {
                *causes += 1;
                bases.extend(self.halfway.remove(&finding.test).map(|proposal| Attempt {
                    proposal,
                    findings: vec![finding],
                }));
            }
        }
        if bases.is_empty() {
            return Ok(false);
        }
        self.bench.say("looking for further causes");
        let mut further = self.bench.follow(&bases)?;
        for base in bases {
            let finding = base.findings[0];
            match further.remove(&finding.test) {
                Some(Ok(more)) => {
                    let own = self.proposals.iter_mut().filter(|it| it.0 == finding);
                    own.for_each(|(_, own)| own.clone_from(&more));
                }
                Some(Err(why)) => {
                    let why = format!("shows a further cause ({})", why.trim_end_matches('.'));
                    self.reject(&base, &[finding], &why);
                }
                None => {}
            }
        }
        Ok(true)
    }

    fn reject(&mut self, attempt: &Attempt<'a, P>, findings: &[&Finding], why: &str) {
        for finding in findings {
            let reasons = self.rejections.entry(finding.test.clone()).or_default();
            reasons.push((attempt.proposal.strategy.clone(), why.to_owned()));
        }
    }

    fn give_up(&mut self, why: &str) {
        for attempt in std::mem::take(&mut self.accepted) {
            self.reject(&attempt, &attempt.findings, why);
        }
        self.proposals.clear();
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

    /// Takes out of `batch` those whose edits are nearest to what a compiler or a build has named. False if there are none.
    fn blame(
        &mut self,
        batch: &mut Attempts<'a, P>,
        complaints: &[Complaint],
        (most_lines, words): (u32, &str),
    ) -> bool {
        let mut said = vec![Vec::new(); batch.len()];
        for complaint in complaints {
            let distance = |it: &Attempt<P>| self.bench.distance(&it.proposal.patch, complaint);
            let distances = Vec::from_iter(batch.iter().map(distance));
            let least = distances.iter().flatten().min().copied();
            for (own, distance) in said.iter_mut().zip(distances) {
                if distance == least && least.is_some_and(|it| it <= most_lines) {
                    own.push(complaint.message.as_str());
                }
            }
        }
        let count = batch.len();
        for (attempt, said) in std::mem::take(batch).into_iter().zip(said) {
            match said.is_empty() {
                true => batch.push(attempt),
                false => self.refuse(&attempt, &format!("{words}:\n{}", said.join("\n"))),
            }
        }
        batch.len() < count
    }

    /// What a compiler refuses is never tried again, alone or as part of a larger patch.
    fn refuse(&mut self, attempt: &Attempt<'a, P>, why: &str) {
        self.reject(attempt, &attempt.findings, why);
        let bad = &attempt.proposal.patch;
        for (_, own) in &mut self.proposals {
            own.retain(|it| it.patch.with(bad).as_ref() != Some(&it.patch));
        }
    }

    fn trial(
        &mut self,
        batch: &[Attempt<'a, P>],
        findings: &[&Finding],
        trial: Trial,
    ) -> Tried<Outcome> {
        match merged(self.held().chain(batch).map(|it| &it.proposal.patch)) {
            Some(patch) => self.bench.run(&patch, findings, &self.watched, trial),
            None => Ok(Err(vec![Complaint::plain(OVERLAP)])),
        }
    }

    /// Those that mend a finding, each with the findings that it mends.
    fn mending(&mut self, mut batch: Attempts<'a, P>) -> Result<Attempts<'a, P>, Error> {
        let held = merged(self.held().map(|it| &it.proposal.patch)).unwrap_or_default();
        let overlaps = |it: &mut Attempt<P>| held.with(&it.proposal.patch).is_none();
        for attempt in Vec::from_iter(batch.extract_if(.., overlaps)) {
            self.reject(&attempt, &attempt.findings, OVERLAP);
        }
        if batch.is_empty() {
            return Ok(batch);
        }
        let findings = findings_of(&batch);
        let outcome = match self.trial(&batch, &findings, Trial::Classes)? {
            Ok(outcome) => outcome,
            Err(complaints) => {
                let near = if batch.len() == 1 {
                    u32::MAX
                } else {
                    NEAR_LINES
                };
                if self.blame(&mut batch, &complaints, (near, "does not compile")) {
                    return self.mending(batch);
                }
                let why = format!("cannot be tried: {}", Complaint::joined(&complaints));
                return self.halve(batch, &why, Self::mending);
            }
        };
        // A patch to one test's own file answers for that test. For any other damage, the culprit must be found.
        let is_own = |test: &TestId| findings.iter().any(|it| it.test == *test);
        let are_local = batch.iter().all(|it| it.proposal.is_local);
        if let Some(damage) = outcome.damage()
            && !(are_local && outcome.broken.keys().all(is_own))
        {
            return self.halve(batch, &damage, Self::mending);
        }
        let breaks_own = |it: &mut Attempt<P>| {
            let mut own = it.findings.iter();
            own.any(|it| outcome.broken.contains_key(&it.test))
        };
        let harmful = Vec::from_iter(batch.extract_if(.., breaks_own));
        for attempt in &harmful {
            let mut own = attempt.findings.iter();
            let how = own.find_map(|it| outcome.broken.get(&it.test));
            let why = format!("leaves a test that {}", how.map_or("", String::as_str));
            self.reject(attempt, &attempt.findings, &why);
        }
        match harmful.is_empty() {
            true => Ok(self.without_unfixed(batch, &outcome)),
            false => self.mending(batch),
        }
    }

    /// A finding that `outcome` says nothing of stays.
    fn without_unfixed(
        &mut self,
        mut batch: Attempts<'a, P>,
        outcome: &Outcome,
    ) -> Attempts<'a, P> {
        for attempt in &mut batch {
            for finding in std::mem::take(&mut attempt.findings) {
                let Some(why) = outcome.objection(finding) else {
                    attempt.findings.push(finding);
                    continue;
                };
                if outcome.still_fails(finding) && !attempt.proposal.is_last_resort {
                    let best = self.halfway.entry(finding.test.clone());
                    best.or_insert_with(|| attempt.proposal.clone());
                }
                self.reject(attempt, &[finding], &why);
            }
        }
        batch.retain(|it| !it.findings.is_empty());
        batch
    }

    /// Those whose loosened assertions accept only what the cause can make.
    fn keeping_meaning(&mut self, mut batch: Attempts<'a, P>) -> Result<Attempts<'a, P>, Error> {
        const UNWATCHED: &str =
            "cannot be checked, because its assertion does not compile with a probe";
        // Their own probes are the only ones, and a loosened assertion needs no other patch to pass.
        let patch = merged(batch.iter().map(|it| &it.proposal.patch));
        let Some(patch) = patch.filter(|_| !batch.is_empty()) else {
            return Ok(Vec::new());
        };
        let objections = match self.bench.probe(&patch, &findings_of(&batch))? {
            Ok(objections) => objections,
            Err(complaints) if self.blame(&mut batch, &complaints, (NEAR_LINES, UNWATCHED)) => {
                return self.keeping_meaning(batch);
            }
            Err(complaints) => {
                let why = format!("{UNWATCHED}:\n{}", Complaint::joined(&complaints));
                return self.halve(batch, &why, Self::keeping_meaning);
            }
        };
        let mut left = Vec::new();
        for attempt in batch {
            let sites = attempt.proposal.patch.loosened();
            let Some((site, why)) = sites.iter().find_map(|it| objections.get_key_value(it)) else {
                left.push(attempt);
                continue;
            };
            self.reject(&attempt, &attempt.findings, why);
            let is_own =
                |it: &&Finding| site.contains(&it.test.name.outermost_class().replace('.', "/"));
            if !attempt.proposal.is_local && !attempt.findings.iter().any(is_own) {
                self.strict.insert(site.clone(), why.clone());
            }
        }
        Ok(left)
    }

    /// The patches that can matter to the findings of `attempt`.
    fn around(&self, attempt: &Attempt<P>) -> Option<P> {
        let files = attempt.proposal.patch.files();
        let matters = |it: &&Proposal<P>| {
            !it.is_local || it.patch.files().iter().any(|file| files.contains(file))
        };
        let held = self.held().map(|it| &it.proposal);
        merged(held.filter(matters).map(|it| &it.patch))
    }

    /// Tries in new JVMs each finding whose patches are not those that it was verified with. True if one fails.
    fn verify(&mut self) -> Result<bool, Error> {
        let mut findings = Vec::new();
        for attempt in &self.accepted {
            let around = self.around(attempt);
            for &finding in &attempt.findings {
                if self.verified.get(&finding.test) != Some(&around) {
                    findings.push((finding, around.clone()));
                }
            }
        }
        if findings.is_empty() {
            return Ok(false);
        }
        self.bench.say("verifying the patches");
        let asked = Vec::from_iter(findings.iter().map(|it| it.0));
        let outcome = match self.trial(&[], &asked, Trial::Ids)? {
            Ok(outcome) => outcome,
            Err(complaints) => {
                let said = Complaint::joined(&complaints);
                self.give_up(&format!("does not compile with the other patches:\n{said}"));
                return Ok(false);
            }
        };
        for (finding, around) in findings {
            match outcome.objection(finding) {
                None => self.verified.insert(finding.test.clone(), around),
                Some(_) => self.verified.remove(&finding.test),
            };
        }
        let accepted = std::mem::take(&mut self.accepted);
        self.accepted = self.without_unfixed(accepted, &outcome);
        Ok(asked.iter().any(|it| outcome.objection(it).is_some()))
    }

    fn build(&mut self, trial: Trial) -> Tried<Outcome> {
        self.builds += 1;
        self.trial(&[], &findings_of(self.held()), trial)
    }

    /// The accepted patches are proved if the real build passes with them. Otherwise those that are to blame are dropped.
    fn prove(&mut self) -> Result<(), Error> {
        self.bench
            .say("building a copy of the project with the patches");
        let (built, count) = (self.build(Trial::Build)?, self.accepted.len());
        let mut batch = std::mem::take(&mut self.accepted);
        let outcome = match built {
            Ok(outcome) => outcome,
            Err(complaints) => {
                let has_culprit =
                    self.blame(&mut batch, &complaints, (u32::MAX, "fails the build"));
                self.accepted = batch;
                if !has_culprit {
                    let said = Complaint::joined(&complaints);
                    self.give_up(&format!("cannot be proved, because {said}"));
                }
                return Ok(());
            }
        };
        self.accepted = self.without_unfixed(batch, &outcome);
        if self.accepted.len() < count {
            return Ok(());
        }
        if let Some(damage) = outcome.damage() {
            self.watched.extend(outcome.broken.keys().cloned());
            for trial in [Trial::Classes, Trial::Suite] {
                let batch = std::mem::take(&mut self.accepted);
                let excused = self.keep_harmless(batch, trial)?;
                if self.accepted.len() < count {
                    return Ok(());
                }
                if trial == Trial::Suite && !self.is_copy_to_blame(&outcome, &excused)? {
                    self.give_up(&format!("{damage}. That happens only in the build of a copy, so the patch to blame is not known"));
                    return Ok(());
                }
            }
        }
        self.proved.append(&mut self.accepted);
        self.proposals.clear();
        self.bench.keep(&self.proved)
    }

    /// Whether the tests that `built` has broken pass with the patches in the project, and fail in the copy without them.
    fn is_copy_to_blame(
        &mut self,
        built: &Outcome,
        excused: &BTreeSet<TestId>,
    ) -> Result<bool, Error> {
        if built.broken.keys().any(|test| excused.contains(test)) {
            return Ok(false);
        }
        self.bench.say("building the copy with no patch");
        let control = self.build(Trial::Control)?;
        Ok(control.is_ok_and(|it| built.broken.keys().all(|test| it.broken.contains_key(test))))
    }

    /// Accepts those that break no test. Gives the tests of which the trial could not tell.
    fn keep_harmless(
        &mut self,
        mut batch: Attempts<'a, P>,
        trial: Trial,
    ) -> Result<BTreeSet<TestId>, Error> {
        let (objection, excused) = match self.trial(&batch, &[], trial)? {
            Ok(outcome) => (outcome.damage(), outcome.excused),
            Err(said) => (
                Some(format!("cannot be tried: {}", Complaint::joined(&said))),
                BTreeSet::new(),
            ),
        };
        match (objection, &batch[..]) {
            (None, _) => self.accepted.append(&mut batch),
            (Some(why), [one]) => self.reject(one, &one.findings, &why),
            (Some(_), _) => {
                let second = batch.split_off(batch.len() / 2);
                self.keep_harmless(batch, trial)?;
                self.keep_harmless(second, trial)?;
            }
        }
        Ok(excused)
    }
}

#[cfg(test)]
mod tests;
