//! `jriffle nulls`: methods that may return null, and the callers that do not check.
//!
//! Classes are lowered to `ops`, calls are linked to their targets, and `flow` is run over each method:
//! for what it does with its parameters, for when it returns null, and last for its unchecked uses.

mod callers;
mod calls;
mod class;
mod facts;
mod findings;
mod flow;
mod habits;
mod hierarchy;
mod link;
mod lower;
mod member;
mod ops;
mod program;
mod rank;
mod returns;
mod solution;
mod solve;
mod sources;
mod spec;
mod state;
mod step;
mod summary;

use std::path::PathBuf;

use jriffle_classlib::Error;

pub use findings::{Duplicate, Findings, Nullable, Place, Site};
pub use ops::Use;

/// `packages` limits the report, not the analysis. With none, every class is reported on.
pub fn find(paths: &[PathBuf], packages: &[String]) -> Result<Findings, Error> {
    let (program, mut findings) = program::Program::load(paths)?;
    let hierarchy = hierarchy::Hierarchy::of(&program);
    let links = link::Links::new(&program, &hierarchy);
    findings.missing = links.missing(&program);
    let (solution, problems) = solution::Solution::solve(&program, &hierarchy, &links);
    findings.problems.extend(problems);
    rank::rank(&solution, packages, &mut findings);
    Ok(findings)
}
