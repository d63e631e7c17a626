//! `jriffle nulls`: methods that may return null, and the callers that do not check.
//!
//! Classes are lowered to `ops`, calls are linked to their targets, and `flow` is run over each method:
//! for what it does with its parameters, for when it returns null, and last for its unchecked uses.
//! Each null has a `sign`, which `belief` weighs by what the code's authors expect.

mod belief;
mod callers;
mod calls;
mod class;
mod facts;
mod fields;
mod findings;
mod flow;
mod habits;
mod hierarchy;
mod holder;
mod jdk;
mod jdk_derivation;
mod link;
mod lower;
mod member;
mod ops;
mod program;
mod rank;
mod returns;
mod settled;
mod sign;
mod solution;
mod solve;
mod sources;
mod spec;
mod state;
mod step;
mod summary;
mod why;

use std::path::PathBuf;

use jriffle_classlib::Error;

pub use findings::{Duplicate, Findings, Nullable, Place, Site};
pub use jdk::JdkNulls;
pub use ops::Use;

#[derive(Default)]
pub struct Request<'a> {
    pub paths: &'a [PathBuf],
    /// Classes that are read, and not reported on.
    pub libraries: &'a [PathBuf],
    /// They limit the report, not the analysis. With none, every class of `paths` is reported on.
    pub packages: &'a [String],
    /// Without it, only `specs/nulls` tells of the JDK.
    pub jdk: Option<&'a JdkNulls>,
}

pub fn find_for(request: &Request) -> Result<Findings, Error> {
    let (program, mut findings) = program::Program::load(request.paths, request.libraries)?;
    let hierarchy = hierarchy::Hierarchy::of(&program);
    let links = link::Links::new(&program, &hierarchy, request.jdk);
    findings.missing = link::missing(&program);
    let (solution, problems) = solution::Solution::solve(&program, &hierarchy, &links);
    findings.problems.extend(problems);
    rank::rank(&solution, request.packages, &mut findings);
    Ok(findings)
}
