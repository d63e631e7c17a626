//! What is wrong with a part of the input. The rest is still read.

use std::path::PathBuf;

use jriffle_classlib::Error;
use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct Problem {
    pub origin: String,
    pub problem: String,
}

pub fn no_classes(paths: &[PathBuf], problems: &[Problem]) -> Error {
    let reason = problems
        .first()
        .map_or("it holds none".to_owned(), |first| {
            format!("{}: {}", first.origin, first.problem)
        });
    Error::NoClasses {
        path: paths.first().cloned().unwrap_or_default(),
        reason,
    }
}
