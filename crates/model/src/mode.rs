use std::str::FromStr;

use derive_more::Display;

use crate::{KindName, ParseError};

/// How an execution makes its choices.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Display)]
#[display("{}", self.name())]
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
    /// The one mode of any other kind has that kind's name.
    Of(KindName),
}

impl Mode {
    /// Those that `--mode` takes.
    pub const ALL: [Self; 6] = [
        Self::Off,
        Self::Reverse,
        Self::Stable,
        Self::Full,
        Self::Stable2,
        Self::Full2,
    ];

    pub fn kind(self) -> KindName {
        match self {
            Self::Of(kind) => kind,
            _ => KindName::WITH_MODES,
        }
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
            Self::Of(kind) => kind.0,
        }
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
