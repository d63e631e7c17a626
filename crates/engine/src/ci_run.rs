//! What a CI run's reports say.

use std::collections::BTreeMap;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct CiRun {
    /// Each test that the reports list, in the order that they ran.
    pub tests: Vec<CiTest>,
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

impl CiRun {
    /// It has passed, until more is read of it.
    pub fn add_test(&mut self, class: String, name: String, within: &[String; 2]) {
        self.tests.push(CiTest {
            class,
            name,
            within: within.clone(),
            ..CiTest::default()
        });
    }
}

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
}

/// Each is empty if the report does not say.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct CiFailure {
    pub exception: String,
    pub message: String,
    /// The frames of its stack, each as `a.B.c`.
    pub frames: Vec<String>,
}
