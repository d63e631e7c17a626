//! Asks the strategies for the patches that may mend a finding.

use crate::{Candidate, Lead, Memo, Patch, Project, propose};
use jriffle_model::{Cause, Finding, Source};

use super::bench::{Proposal, Proposed};

/// The field of a cause that keeps its usual repair while `fix` has a patch's summary.
pub const USUAL: &str = "usual_fix";

pub fn usual(cause: &Cause) -> String {
    (cause.details.get(USUAL)).unwrap_or_else(|| cause.fix.clone())
}

/// For each of `findings`, in their order.
pub fn first<'a>(
    sources: &Project,
    findings: impl IntoIterator<Item = &'a Finding>,
) -> Vec<(&'a Finding, Proposed<Patch>)> {
    let memo = Memo::default();
    let proposed = |finding| {
        let candidates = candidates(sources, &memo, finding)?.into_iter();
        Ok(candidates.map(|it| proposal(it, finding)).collect())
    };
    findings.into_iter().map(|it| (it, proposed(it))).collect()
}

/// `base`, joined with each patch for what `finding` fails of once it has `base`.
pub fn following(sources: &Project, base: &Proposal<Patch>, finding: &Finding) -> Proposed<Patch> {
    let base = Candidate {
        strategy: base.strategy.clone(),
        summary: base.summary.clone(),
        patch: base.patch.clone(),
        is_last_resort: base.is_last_resort,
    };
    let candidates = candidates(sources, &Memo::default(), finding)?;
    let joined = candidates.iter().filter_map(|it| base.and(it));
    let longer = joined.filter(|it| it.patch != base.patch);
    Ok(longer.map(|it| proposal(it, finding)).collect())
}

/// Whether `now` fails on another line than `before`, or has a cause that it lacks.
pub fn has_got_further(now: &Finding, before: &Finding) -> bool {
    fn place(source: &Option<Source>) -> Option<(&str, u32)> {
        source.as_ref().map(|it| (it.file.as_str(), it.line))
    }
    let is_same = |a: &Cause, b: &Cause| {
        (&a.api, place(&a.source)) == (&b.api, place(&b.source))
            && place(&a.subject_source) == place(&b.subject_source)
    };
    let is_known = |cause: &Cause| before.causes().iter().any(|known| is_same(cause, known));
    place(&now.source) != place(&before.source) || !now.causes().iter().all(is_known)
}

fn candidates(sources: &Project, memo: &Memo, finding: &Finding) -> Result<Vec<Candidate>, String> {
    let with_usual_fix = |cause: &Cause| Cause {
        fix: usual(cause),
        ..cause.clone()
    };
    let causes = Vec::from_iter(finding.causes().iter().map(with_usual_fix));
    let lead = Lead {
        test: &finding.test.name.0,
        failure: &finding.failure,
        failed_at: finding.source.as_ref(),
        causes: &causes,
        kind: finding.kind().map_or("", |it| it.0),
        polluters: finding.needs.iter().map(|name| name.0.clone()).collect(),
    };
    propose(sources, memo, &lead)
}

fn proposal(candidate: Candidate, finding: &Finding) -> Proposal<Patch> {
    let outer = finding.test.name.outermost_class();
    let own_file = format!("/{}.java", outer.replace('.', "/"));
    let is_own = |file: &String| format!("/{file}").ends_with(&own_file);
    Proposal {
        is_local: candidate.patch.files().iter().all(is_own),
        strategy: candidate.strategy,
        summary: candidate.summary,
        is_last_resort: candidate.is_last_resort,
        patch: candidate.patch,
    }
}
