//! `jriffle verify`: builds the project, and tries the stored findings again.

mod survey;
mod unfiltered;

use jriffle_engine::newly_broken;

use jriffle_model::{Finding, Results, Seed, Verified, passes_filter};
use jriffle_project::{Observer, Project};
use serde::Serialize;

use crate::Error;
pub(crate) use survey::{Questions, Survey, unsteady_tests, with_whole_suite};

#[derive(Debug, Serialize)]
pub struct Verification {
    /// The findings, and then the other tests that are broken.
    pub tests: Vec<Verified>,
    /// Why a broken test may have gone unseen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gap: Option<String>,
    pub launches: usize,
}

/// The findings that `names` name, or with no names all that have a kind or a cause. `filter` is as for `--tests`.
pub fn findings_named<'a>(
    last: &'a Results,
    names: &[String],
    filter: &[String],
) -> Result<Vec<&'a Finding>, Error> {
    if let Some(unknown) = names
        .iter()
        .find(|name| !last.tests.iter().any(|it| it.is_named(name)))
    {
        return Err(Error::NoSuchFinding(unknown.clone()));
    }
    let wanted = |finding: &&Finding| match names {
        [] => finding.verdict.blames() || !finding.causes().is_empty(),
        _ => names.iter().any(|name| finding.is_named(name)),
    };
    let is_left = |it: &&Finding| passes_filter(&it.test.name, it.row.as_deref(), filter);
    let findings = Vec::from_iter(last.tests.iter().filter(wanted).filter(is_left));
    if findings.is_empty() && filter.iter().any(|it| !it.starts_with('!')) {
        return Err(Error::NoSuchFinding(filter.join(", ")));
    }
    Ok(findings)
}

/// Fresh IDs follow from `seed`.
pub fn verify(
    project: &Project,
    last: &Results,
    findings: &[&Finding],
    seed: Seed,
    observer: &dyn Observer,
) -> Result<Verification, Error> {
    let questions = Questions {
        last,
        findings,
        seed,
        unsteady: &unsteady_tests(last),
        is_unknown: &|test| !last.suite.contains(test),
    };
    let survey = Survey::of_whole(project, &questions, observer)?;
    let mut broken = newly_broken(last, survey.failing);
    broken.retain(|other| findings.iter().all(|it| it.test != other.test));
    Ok(Verification {
        tests: [survey.findings, broken].concat(),
        gap: survey.gap,
        launches: survey.launches,
    })
}
