//! Ranges of JDK feature releases.

use serde::{Deserialize, Serialize};
use std::fmt;

/// `8`, `9..`, `..11` or `11..21`; both ends count. The unbounded range displays as `all`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct JdkRange {
    pub first: Option<u16>,
    pub last: Option<u16>,
}

impl JdkRange {
    pub fn contains(self, feature: u16) -> bool {
        self.first.is_none_or(|first| first <= feature)
            && self.last.is_none_or(|last| feature <= last)
    }
}

impl TryFrom<String> for JdkRange {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let bound = |end: &str| (!end.is_empty()).then(|| end.parse::<u16>()).transpose();
        let (first, last) = text.split_once("..").unwrap_or((&text, &text));
        match (bound(first), bound(last)) {
            (Ok(first), Ok(last))
                if first.or(last).is_some() && first.unwrap_or(0) <= last.unwrap_or(u16::MAX) =>
            {
                Ok(Self { first, last })
            }
            _ => Err(format!(
                "{text:?} is not a JDK range such as \"8\", \"9..\", \"..11\" or \"11..21\""
            )),
        }
    }
}

impl From<JdkRange> for String {
    fn from(range: JdkRange) -> Self {
        let bound = |end: Option<u16>| end.map(|feature| feature.to_string()).unwrap_or_default();
        match (range.first, range.last) {
            (None, None) => "all".to_owned(),
            (first, last) if first == last => bound(first),
            (first, last) => format!("{}..{}", bound(first), bound(last)),
        }
    }
}

impl fmt::Display for JdkRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&String::from(*self))
    }
}
