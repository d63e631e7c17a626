//! `jriffle verify`: builds the project, and tries the stored findings again.

use jriffle_engine::{is_named, newly_broken};
use jriffle_model::{Finding, Results, Seed, Verified};
use serde::Serialize;

use crate::host::with_suite;
use crate::launcher::StockRun;
use crate::{Error, Observer, Project};

#[derive(Debug, Serialize)]
pub struct Verification {
    /// The findings, and then the other tests that are broken.
    pub tests: Vec<Verified>,
    pub launches: usize,
}

/// The findings that `names` name. With no names, all that a kind of hidden input makes fail.
pub fn findings_named<'a>(last: &'a Results, names: &[String]) -> Result<Vec<&'a Finding>, Error> {
    let is_it = |name: &String, finding: &Finding| {
        is_named(&finding.test.name, finding.row.as_deref(), name)
    };
    if let Some(unknown) = names
        .iter()
        .find(|name| !last.tests.iter().any(|it| is_it(name, it)))
    {
        return Err(Error::NoSuchFinding(unknown.clone()));
    }
    let wanted = |finding: &&Finding| match names {
        [] => finding.kind().is_some(),
        _ => names.iter().any(|name| is_it(name, finding)),
    };
    Ok(last.tests.iter().filter(wanted).collect())
}

/// Fresh IDs follow from `seed`.
pub fn verify(
    project: &Project,
    last: &Results,
    findings: &[&Finding],
    seed: Seed,
    observer: &dyn Observer,
) -> Result<Verification, Error> {
    with_suite(project, StockRun::Build, observer, |suite, _, _| {
        let mut tests = jriffle_engine::verify(suite, last, findings, seed)?;
        let mut broken = newly_broken(suite, last);
        broken.retain(|other| findings.iter().all(|it| it.test != other.test));
        tests.extend(broken);
        Ok(Verification {
            tests,
            launches: suite.launches(),
        })
    })
}
