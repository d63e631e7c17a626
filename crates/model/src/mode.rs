use std::fmt;
use std::str::FromStr;

use crate::{KindName, ParseError};

/// How an execution makes its choices.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mode {
    /// The control: the patch is loaded and changes nothing.
    Off,
    /// The opposite of the stock order.
    Reverse,
    /// Drawn from the seed; two walks of an unchanged collection agree.
    #[default]
    Stable,
    /// Drawn anew at every call.
    Full,
    /// As `Stable`, and keys that share a bucket follow their insertion, as on a real JDK.
    Stable2,
    /// As `Full`, with what `Stable2` adds.
    Full2,
    /// The one mode of each other kind has that kind's name.
    TestOrder,
    Rerun,
    Environment,
    Timing,
}

impl Mode {
    /// The modes of the kind `collections`.
    pub const ALL: [Self; 6] = [
        Self::Off,
        Self::Reverse,
        Self::Stable,
        Self::Full,
        Self::Stable2,
        Self::Full2,
    ];

    pub(crate) const OF_OTHER_KINDS: [Self; 4] = [
        Self::TestOrder,
        Self::Rerun,
        Self::Environment,
        Self::Timing,
    ];

    pub fn kind(self) -> KindName {
        match self {
            Self::TestOrder => KindName::TestOrder,
            Self::Rerun => KindName::Rerun,
            Self::Environment => KindName::Environment,
            Self::Timing => KindName::Timing,
            _ => KindName::Collections,
        }
    }

    /// Whether it changes only which tests run in what order, on the stock JDK.
    pub fn arranges_tests(self) -> bool {
        matches!(self, Self::TestOrder | Self::Rerun)
    }

    /// Whether two walks of one collection may disagree.
    pub fn draws_anew(self) -> bool {
        matches!(self, Self::Full | Self::Full2)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::Reverse => "reverse",
            Self::Stable => "stable",
            Self::Full => "full",
            Self::Stable2 => "stable2",
            Self::Full2 => "full2",
            other => other.kind().name(),
        }
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Mode {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::ALL
            .into_iter()
            .find(|mode| mode.name() == text)
            .ok_or_else(|| ParseError::Mode(text.to_owned()))
    }
}
