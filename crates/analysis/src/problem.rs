//! What is wrong with a part of the input. The rest is still read.

use std::path::PathBuf;

use jriffle_classlib::Error;
use serde::Serialize;

#[derive(Debug, Serialize, derive_more::Display)]
#[display("{origin}: {problem}")]
pub struct Problem {
    pub origin: String,
    pub problem: String,
}

pub fn no_classes(paths: &[PathBuf], problems: &[Problem]) -> Error {
    let reason = problems.first().map(Problem::to_string);
    Error::NoClasses {
        path: paths.first().cloned().unwrap_or_default(),
        reason: reason.unwrap_or("it holds none".to_owned()),
    }
}
