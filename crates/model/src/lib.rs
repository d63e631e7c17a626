//! The words that every other crate shares.

mod cause;
mod details;
mod execution;
mod kind;
mod mode;
mod options;
mod pattern;
mod repair;
mod results;
mod schedule;
mod test;

pub use cause::{Cause, Diagnosis, Moment, Source, line_of};
pub use details::Details;
pub use execution::{ExecutionId, Seed};
pub use kind::{EntropyKind, KindName, Verdict};
pub use mode::Mode;
pub use options::Options;
pub use pattern::{for_agent, is_named, passes_filter};
pub use repair::{Fix, FixedFile, Proof, Replacement, Standing, Verified};
pub use results::{
    DebugProgress, Execution, FailedTest, Finding, Receipt, Results, Run, TestRemark,
};
pub use schedule::{Schedule, Shard};
pub use test::{Failure, FailureKind, TestId, TestName, outermost};

/// Text that does not name a mode, a seed, an execution, a shard or a kind.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ParseError {
    #[error("`{0}` is not a mode; the modes are off, reverse, stable, full, stable2 and full2")]
    Mode(String),
    #[error("`{0}` is not a seed; a seed is a decimal integer of 64 bits")]
    Seed(String),
    #[error("`{0}` is not an execution ID; an ID is MODE-SEED, such as stable-42")]
    ExecutionId(String),
    #[error("`{0}` is not a shard; a shard is K/N with K from 1 to N, such as 2/4")]
    Shard(String),
    #[error("`{0}` is not the name of a kind or a verdict")]
    Name(String),
}

/// Stores each type as the text that it prints. JSON readers would round a seed of 64 bits.
macro_rules! serde_as_text {
    ($($name:ty),*) => {$(
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    )*};
}

serde_as_text!(ExecutionId, KindName, Mode, Seed, Verdict);
