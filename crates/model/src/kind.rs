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
    pub const AVAILABLE: [Self; 1] = [Self::Collections];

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
