//! What the search needs of patches, and of the place where they are tried.

use std::collections::{BTreeMap, BTreeSet};

use jriffle_model::{Finding, Standing, TestId, Verified};

use super::complaint::Complaint;
use crate::Error;

pub trait Change: Clone + Default + PartialEq {
    /// None if they edit the same text.
    fn with(&self, other: &Self) -> Option<Self>;
    fn size(&self) -> usize;
    fn files(&self) -> Vec<String>;
    /// The names of the assertions that it loosens.
    fn loosened(&self) -> Vec<String>;
}

/// Only the last two start the build tool.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Trial {
    /// The classes of the findings and of the watched tests on the stock JDK, and then the findings under IDs.
    Classes,
    /// Every test on the stock JDK.
    Suite,
    /// The findings, as `jriffle verify` tries them.
    Ids,
    /// The user's build, in a copy.
    Build,
    /// The same with no patch.
    Control,
}

/// The inner error says why no test ran.
pub type Tried<T> = Result<Result<T, Vec<Complaint>>, Error>;

#[derive(Default)]
pub struct Outcome {
    pub findings: Vec<Verified>,
    /// The tests that passed on the stock JDK without the patch and do not with it, each with what it does now.
    pub broken: BTreeMap<TestId, String>,
    /// Those that pass in the build, but in this trial neither with the patch nor without.
    pub excused: BTreeSet<TestId>,
}

pub trait Bench<P> {
    fn say(&self, line: &str);
    fn run(
        &mut self,
        patch: &P,
        findings: &[&Finding],
        watched: &BTreeSet<TestId>,
        trial: Trial,
    ) -> Tried<Outcome>;
    /// Against each assertion that `patch` loosens by more than its cause calls for: why, in words that follow "it".
    fn probe(&mut self, patch: &P, findings: &[&Finding]) -> Tried<BTreeMap<String, String>>;
    /// The lines between a complaint and the nearest edit. None if the patch leaves that file alone.
    fn distance(&self, patch: &P, complaint: &Complaint) -> Option<u32>;
    /// Hears all that is proved, each time that grows.
    fn keep(&mut self, proved: &[Attempt<P>]) -> Result<(), Error>;
    /// For each finding that fails for a further cause once it has its patch: the patches that add to that.
    fn follow(&mut self, bases: &[Attempt<P>]) -> Result<BTreeMap<TestId, Proposed<P>>, Error>;
}

/// Best first, or a sentence that says why there is none.
pub type Proposed<P> = Result<Vec<Proposal<P>>, String>;

#[derive(Clone)]
pub struct Proposal<P> {
    pub strategy: String,
    pub summary: String,
    pub patch: P,
    /// It edits only the file of its own test.
    pub is_local: bool,
    pub is_last_resort: bool,
}

/// A proposal, and the findings that it is meant for or has mended.
#[derive(Clone)]
pub struct Attempt<'a, P> {
    pub proposal: Proposal<P>,
    pub findings: Vec<&'a Finding>,
}

pub fn merged<'p, P: Change + 'p>(patches: impl IntoIterator<Item = &'p P>) -> Option<P> {
    patches
        .into_iter()
        .try_fold(P::default(), |all, one| all.with(one))
}

pub fn findings_of<'a: 'p, 'p, P: 'p>(
    attempts: impl IntoIterator<Item = &'p Attempt<'a, P>>,
) -> Vec<&'a Finding> {
    let findings = attempts.into_iter().flat_map(|it| &it.findings);
    let by_test = BTreeMap::from_iter(findings.map(|&it| (&it.test, it)));
    by_test.into_values().collect()
}

impl Outcome {
    /// None if `finding` is fixed, or was not asked about.
    pub fn objection(&self, finding: &Finding) -> Option<String> {
        let own = self.findings.iter().find(|it| it.test == finding.test)?;
        (own.result != Standing::Fixed).then(|| format!("leaves a test that {}", own.detail))
    }

    pub fn still_fails(&self, finding: &Finding) -> bool {
        let mut own = self.findings.iter().filter(|it| it.test == finding.test);
        own.any(|it| it.result == Standing::StillFailing)
    }

    pub fn damage(&self) -> Option<String> {
        let (test, how) = self.broken.first_key_value()?;
        Some(match self.broken.len() {
            1 => format!("breaks {test}, which {how}"),
            count => format!("breaks {count} tests, such as {test}, which {how}"),
        })
    }
}
