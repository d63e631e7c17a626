//! What every format shows, and what it all comes to.

use std::collections::{BTreeMap, HashMap, HashSet};

use itertools::Itertools;
use jriffle_engine::Round;
use jriffle_kinds::KINDS;
use jriffle_model::{Execution, Finding, KindName, Mode, Results, Shard, TestRemark, Verdict};
use serde::Serialize;

/// Its fields are the JSON document.
#[derive(Debug, Serialize)]
pub struct Report {
    #[serde(flatten)]
    pub results: Results,
    /// Lines of the baseline that no longer accept anything.
    pub stale_baseline: Vec<String>,
    pub missing_shards: Vec<Shard>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    NothingNew,
    /// Blamed tests that the baseline does not hold.
    Findings,
    /// No such test so far, but not everything ran or was judged.
    Incomplete,
}

/// The blamed come first, in the order of their kinds.
pub(crate) fn rank(finding: &Finding) -> (usize, Verdict) {
    let position = finding.kind().and_then(|kind| KINDS.position(kind));
    (position.unwrap_or(usize::MAX), finding.verdict)
}

impl From<Results> for Report {
    fn from(results: Results) -> Self {
        Self {
            results,
            stale_baseline: Vec::new(),
            missing_shards: Vec::new(),
        }
    }
}

impl Report {
    pub fn outcome(&self) -> Outcome {
        if self.blamed(false).next().is_some() {
            Outcome::Findings
        } else if self.gap().is_some() || !self.results.unjudged.is_empty() {
            Outcome::Incomplete
        } else {
            Outcome::NothingNew
        }
    }

    /// Why these results do not cover all that was asked for.
    pub fn gap(&self) -> Option<String> {
        let results = &self.results;
        let rounds = KINDS.own_rounds(results);
        let covered = results.executions.iter().flat_map(Execution::ids);
        let covered = HashSet::<_>::from_iter(covered.chain(&results.unexplored));
        let is_covered = |round: &&Round| round.parts.iter().all(|id| covered.contains(id));
        let (ended, scheduled) = (rounds.iter().filter(is_covered).count(), rounds.len());
        // A shard that an earlier release has stored had another share of the executions.
        let is_whole_share = results.complete
            && results.shard.is_some()
            && results.varied.len() > 1
            && results.executions.iter().all(|it| it.parts.is_empty());
        let is_idle = |it: &Execution| it.run.tests_run == 0 && it.run.failed.is_empty();
        if !self.missing_shards.is_empty() {
            Some(match &self.missing_shards[..] {
                [shard] => format!("shard {shard} is missing"),
                shards => format!("shards {} are missing", shards.iter().join(", ")),
            })
        } else if results.only_debugged {
            Some("only the tests that `jriffle debug` was asked about were tried".to_owned())
        } else if ended < scheduled && !is_whole_share {
            Some(format!("only {ended} of {scheduled} executions ended"))
        } else if !results.complete {
            Some("the run stopped before every failure had a verdict".to_owned())
        } else if results.stopped_early.is_some() {
            results.stopped_early.clone()
        } else if !results.debug_progress.is_empty() {
            Some("`jriffle debug` was stopped; the same command goes on from here".to_owned())
        } else if results.suite.is_empty() && results.unaffected == 0 {
            Some("no test ran".to_owned())
        } else if results.unaffected == 0 && self.every_test_already_fails() {
            Some("every test already fails, so nothing could be judged".to_owned())
        } else if results.unaffected == 0
            && !results.executions.is_empty()
            && results.executions.iter().all(is_idle)
        {
            Some("no test ran in any execution".to_owned())
        } else {
            None
        }
    }

    /// A test counts as judged once `jriffle debug` has found why it fails.
    fn every_test_already_fails(&self) -> bool {
        let red = self.with_verdict(Verdict::AlreadyFailing);
        let red = red.filter(|it| it.causes().is_empty());
        let red = HashSet::<_>::from_iter(red.map(|finding| &finding.test));
        self.results.suite.iter().all(|test| red.contains(test))
    }

    /// The kinds that were varied, less one that ran only as a control and those that there was no time for.
    pub(crate) fn really_varied(&self) -> impl Iterator<Item = KindName> {
        let control = self.results.schedule.mode.filter(|mode| *mode == Mode::Off);
        let varied = self.results.varied.iter().copied();
        let ids = || self.results.executions.iter().flat_map(Execution::ids);
        let had_time =
            move |kind| self.results.unexplored.is_empty() || ids().any(|id| id.kind() == kind);
        varied.filter(move |&kind| control.is_none_or(|it| it.kind() != kind) && had_time(kind))
    }

    /// What to call a finding, if one kind with a word for that was varied, and debugging has found nothing else.
    pub(crate) fn sole_noun(&self) -> Option<&'static str> {
        let [kind] = self.results.varied[..] else {
            return None;
        };
        let mut blamed = self.results.tests.iter().filter(|it| it.is_blamed());
        (KINDS.get(kind).words.noun).filter(|_| blamed.all(|it| it.kind() == Some(kind)))
    }

    /// Whether a new finding has not been debugged.
    pub fn awaits_debugging(&self) -> bool {
        self.blamed(false).any(|finding| finding.debug.is_none())
    }

    /// The tests that a rule kept out of some execution, and any other that missed one and has no verdict.
    pub(crate) fn left_out(&self) -> Vec<TestRemark> {
        let results = &self.results;
        let accounted: HashSet<_> = (results.tests.iter().map(|finding| &finding.test))
            .chain(&results.knock_on)
            .chain(results.unjudged.iter().map(|remark| &remark.test))
            .chain(&results.stock.not_run)
            .collect();
        let named = results.left_out.iter();
        let mut reasons = BTreeMap::from_iter(named.map(|it| (&it.test, it.reason.clone())));
        for execution in &results.executions {
            let given = execution.run.why_not_run.iter();
            let given = HashMap::<_, _>::from_iter(given.map(|it| (&it.test, &it.reason)));
            let absent = execution.run.not_run.iter();
            for test in absent.filter(|test| !accounted.contains(test)) {
                reasons
                    .entry(test)
                    .or_insert_with(|| match given.get(test) {
                        Some(&reason) => reason.clone(),
                        None => format!(
                            "It did not run in {}, and the results do not say why.",
                            execution.id
                        ),
                    });
            }
        }
        let remarks = reasons.into_iter().map(|(test, why)| (test.clone(), why));
        remarks.map_into().collect()
    }

    pub(crate) fn with_verdict(&self, verdict: Verdict) -> impl Iterator<Item = &Finding> {
        let findings = self.results.tests.iter();
        findings.filter(move |finding| finding.verdict == verdict)
    }

    pub(crate) fn blamed(&self, accepted: bool) -> impl Iterator<Item = &Finding> {
        let findings = self.results.tests.iter();
        findings.filter(move |finding| finding.is_blamed() && finding.accepted == accepted)
    }
}
