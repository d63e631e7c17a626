//! How a kind describes itself.

use jriffle_model::{Cause, Finding, KindName, Options};

use crate::atom::Atom;
use crate::ci_run::CiMachine;
use crate::kind::Kind;

pub type Properties = Vec<(&'static str, String)>;

/// All that is known of a kind before any test has run. [`About::new`] has what most kinds want.
pub struct About {
    pub name: KindName,
    /// For a test that depends on it.
    pub verdict: &'static str,
    /// Its executions in the default schedule.
    pub runs: usize,
    /// It may keep what it learns of one suite.
    pub make: fn() -> Box<dyn Kind>,
    pub words: Words,
    pub nature: Nature,
    pub options: &'static [KindOption],
    /// Gives its options one spelling, so that equal settings compare equal.
    pub complete: fn(&mut Options),
    /// Checks an entry of `--only`.
    pub admit: fn(Atom) -> Result<Atom, String>,
    /// The system properties that a JVM of this JDK needs for its settings, unless each call is traced.
    pub properties: fn(&[Atom], u16) -> Properties,
    /// Its settings on the machine of a CI run, if a report can tell them.
    pub reported: Option<fn(&CiMachine) -> Vec<Atom>>,
    /// The settings that it has stored in a finding.
    pub stored: fn(&Finding) -> Vec<Atom>,
    /// The few answers that a search has found to fail a finding, where its ID alone need not.
    pub searched: fn(&Finding) -> Vec<Atom>,
    /// What it has stored in a finding, as sentences.
    pub remarks: fn(&Finding) -> Vec<String>,
}

/// What the engine must allow for when it judges and repeats tests.
#[derive(Clone, Copy)]
pub struct Nature {
    /// It holds for a whole JVM, so that no test in it can be spared.
    pub is_global: bool,
    /// It forces what also happens by chance. So its findings may fail on the stock JDK too, and it can fail
    /// a correct test with more than chance would bring, which its review has to rule out.
    pub forces_luck: bool,
    /// Its IDs fix what otherwise changes from run to run, so a test that looks like a coin may be its finding.
    pub fixes_luck: bool,
    /// It forces part of the luck that a failure takes and leaves the rest to chance, so a failure that does not come back says nothing against a test.
    pub has_near_misses: bool,
    /// Whether a test fails depends on which others run.
    pub needs_others: bool,
    /// It runs each test more than once in the stock order, so its executions vary no other kind.
    pub repeats_tests: bool,
}

impl Nature {
    pub const PLAIN: Self = Self {
        is_global: false,
        forces_luck: false,
        fixes_luck: false,
        has_near_misses: false,
        needs_others: false,
        repeats_tests: false,
    };
}

/// What reports call it.
#[derive(Clone, Copy)]
pub struct Words {
    /// Follows "a test".
    pub dependence: &'static str,
    /// What a line of the project does that is the cause, in words that follow the name of its method.
    pub deed: fn(&Cause) -> String,
    /// How a test fails after the tests that it needs.
    pub fails: &'static str,
    /// If set, later executions leave out the tests that logged nothing in the first, and this follows "it" to say why.
    pub needless: Option<&'static str>,
    /// Starts a test's line in the baseline, in place of the kind's name.
    pub keyword: Option<&'static str>,
    /// For its findings where there are no others.
    pub noun: Option<&'static str>,
    /// The ID, summary and help of the SARIF rules for a cause and for a test with none, in place of one after its verdict.
    pub rules: Option<[[&'static str; 3]; 2]>,
    /// A cause's subject is what its API was applied to, and is made elsewhere. The baseline can accept such a cause.
    pub subject_stands_apart: bool,
}

impl Words {
    pub const fn new(dependence: &'static str) -> Self {
        Self {
            dependence,
            deed: |cause| format!("depends on {}", cause.what()),
            fails: "fails",
            needless: None,
            keyword: None,
            noun: None,
            rules: None,
            subject_stands_apart: false,
        }
    }
}

/// A flag, which is also a key of jriffle.toml and a parameter of the plugins. The JVM gets it as a setting.
pub struct KindOption {
    pub name: &'static str,
    /// What the value stands for.
    pub value: &'static str,
    pub commands: &'static [&'static str],
    pub help: &'static str,
    pub default: Option<&'static str>,
    pub check: fn(&str) -> Result<(), String>,
}

impl About {
    pub const USUAL_RUNS: usize = 5;

    pub const fn new(
        name: &'static str,
        verdict: &'static str,
        dependence: &'static str,
        make: fn() -> Box<dyn Kind>,
    ) -> Self {
        Self {
            name: KindName(name),
            verdict,
            runs: Self::USUAL_RUNS,
            make,
            words: Words::new(dependence),
            nature: Nature::PLAIN,
            options: &[],
            complete: |_| {},
            admit: |atom| match atom.site.is_empty() {
                true => Err(format!(
                    "`{atom}` is not API@SITE or API@SITE#1,5-9, as `jriffle debug` prints it"
                )),
                false => Ok(atom),
            },
            properties: |_, _| Vec::new(),
            reported: None,
            stored: |_| Vec::new(),
            searched: |_| Vec::new(),
            remarks: |_| Vec::new(),
        }
    }

    /// Whether it changes only which tests run in what order, on the stock JDK.
    pub fn arranges_tests(&self) -> bool {
        (self.make)().arrangement().is_some()
    }

    /// Those of `options` that are its own.
    pub fn chosen<'o>(
        &self,
        options: &'o Options,
    ) -> impl Iterator<Item = (&'static str, &'o String)> {
        let own = self.options.iter();
        own.filter_map(|it| Some((it.name, options.0.get(it.name)?)))
    }
}
