//! The result of `jriffle nulls`. Its fields are the JSON document.

use std::collections::HashSet;

use serde::Serialize;

use super::ops::Use;
use crate::Problem;

#[derive(Debug, Default, Serialize)]
pub struct Findings {
    /// By score.
    pub nullable: Vec<Nullable>,
    /// By confidence.
    pub sites: Vec<Site>,
    pub classes: usize,
    /// Those of `classes` that are in the chosen packages.
    #[serde(skip)]
    pub own_classes: HashSet<String>,
    /// Classes that are called or extended, and are in neither the input nor the JDK. Sorted.
    pub missing: Vec<String>,
    pub duplicates: Vec<Duplicate>,
    /// Damaged entries, and methods that could not be followed.
    pub problems: Vec<Problem>,
    /// How many of those are entries of the input itself, and not of a library.
    #[serde(skip)]
    pub unread: usize,
}

#[derive(Debug, Serialize)]
pub struct Duplicate {
    pub class: String,
    pub used: String,
    pub ignored: String,
}

#[derive(Debug, Clone, Serialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub class: String,
    pub method: String,
    /// The source file's name, as the class has it.
    pub file: Option<String>,
    pub line: Option<u16>,
}

#[derive(Debug, Serialize)]
pub struct Nullable {
    pub class: String,
    pub method: String,
    pub descriptor: String,
    pub score: i64,
    /// Calling methods that test the result, and never use it unchecked.
    pub checked: usize,
    pub unchecked: usize,
    pub from_handler: bool,
    pub only_for_null_argument: bool,
    pub null_from: Place,
}

#[derive(Debug, Serialize)]
pub struct Site {
    #[serde(flatten)]
    pub place: Place,
    /// `class#method`: for a virtual call, an implementation that returns null.
    pub callee: String,
    #[serde(rename = "use")]
    pub usage: Use,
    /// For the use `argument`, the method that dereferences it.
    pub passed_to: Option<String>,
    pub null_from: Place,
    /// For a method of the JDK, the case in which it returns null.
    pub when: Option<&'static str>,
    /// Why it is believed, in one line.
    pub why: String,
    /// From 0 to 1.
    pub confidence: f64,
    /// The sign of a null is weak, and the other callers do not bear it out.
    pub unlikely: bool,
    /// The baseline holds it.
    pub accepted: bool,
}
