//! What the reports of one CI run, or of many, say.

use std::collections::BTreeMap;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct CiRun {
    /// Each test that the reports list. Of those with a failure, the one that matters most is first.
    pub tests: Vec<CiTest>,
    /// The orders worth trying, as indices of `tests`.
    pub orders: Vec<Vec<usize>>,
    /// One for each report with a failure.
    pub machines: Vec<CiMachine>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct CiMachine {
    /// The system properties of its JVM, if the report lists them.
    pub properties: BTreeMap<String, String>,
    /// When it ran the test, as `2028-02-29T12:00` in its own zone, or with seconds and a `Z`.
    pub time: Option<String>,
}

/// What Surefire, Gradle, JUnit 4 and jriffle itself call a failure of a class's set-up or teardown.
pub const OF_CLASSES: [&str; 5] = [
    "",
    "classMethod",
    "initializationError",
    "executionError",
    "(class set-up)",
];

/// Either name may be one for people, such as a `@DisplayName`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct CiTest {
    pub class: String,
    pub name: String,
    /// The names of its suite and of its file, which are often those of its outermost class.
    pub within: [String; 2],
    pub is_skipped: bool,
    /// One for each run of it that failed.
    pub failures: Vec<CiFailure>,
    /// The share of its runs that failed, if there were several.
    pub rate: Option<f64>,
}

/// Each is empty if the report does not say.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct CiFailure {
    pub exception: String,
    pub message: String,
    /// The frames of its stack, each as `a.B.c`.
    pub frames: Vec<String>,
}
