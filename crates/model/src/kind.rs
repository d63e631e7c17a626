use serde::{Deserialize, Serialize};

/// One sort of hidden input.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum KindName {
    Collections,
    TestOrder,
    Rerun,
    Environment,
    Timing,
}

impl KindName {
    pub const ALL: [Self; 5] = [
        Self::Collections,
        Self::TestOrder,
        Self::Rerun,
        Self::Environment,
        Self::Timing,
    ];

    /// Those that `jriffle test` can vary.
    pub const AVAILABLE: [Self; 5] = Self::ALL;

    /// For a test that depends on it.
    pub fn verdict(self) -> Verdict {
        match self {
            Self::Collections => Verdict::OrderDependent,
            Self::TestOrder => Verdict::TestOrderDependent,
            Self::Rerun => Verdict::FailsOnRerun,
            Self::Environment => Verdict::EnvironmentDependent,
            Self::Timing => Verdict::TimingDependent,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Collections => "collections",
            Self::TestOrder => "test-order",
            Self::Rerun => "rerun",
            Self::Environment => "environment",
            Self::Timing => "timing",
        }
    }
}

/// The verdicts that blame a test come first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    OrderDependent,
    TestOrderDependent,
    FailsOnRerun,
    EnvironmentDependent,
    TimingDependent,
    /// For a reason that no varied kind explains.
    Flaky,
    AlreadyFailing,
}

impl Verdict {
    /// The kind that the test depends on.
    pub fn kind(self) -> Option<KindName> {
        KindName::ALL
            .into_iter()
            .find(|kind| kind.verdict() == self)
    }

    pub fn blames(self) -> bool {
        self.kind().is_some()
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::OrderDependent => "order-dependent",
            Self::TestOrderDependent => "test-order-dependent",
            Self::FailsOnRerun => "fails-on-rerun",
            Self::EnvironmentDependent => "environment-dependent",
            Self::TimingDependent => "timing-dependent",
            Self::Flaky => "flaky",
            Self::AlreadyFailing => "already-failing",
        }
    }
}

/// What a clock, random or environment read is a read of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum EntropyKind {
    Time,
    Random,
    Env,
    Sysprop,
}

impl EntropyKind {
    pub const ALL: [Self; 4] = [Self::Time, Self::Random, Self::Env, Self::Sysprop];

    pub fn name(self) -> &'static str {
        match self {
            Self::Time => "TIME",
            Self::Random => "RANDOM",
            Self::Env => "ENV",
            Self::Sysprop => "SYSPROP",
        }
    }
}
