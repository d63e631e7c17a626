use std::fmt;
use std::str::FromStr;

use crate::ParseError;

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
}

impl Mode {
    pub const ALL: [Self; 4] = [Self::Off, Self::Reverse, Self::Stable, Self::Full];

    pub fn name(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::Reverse => "reverse",
            Self::Stable => "stable",
            Self::Full => "full",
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
