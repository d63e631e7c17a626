//! One open question of a program, and the answer that it gets.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The runtime's limit.
const LAST_CALL: u32 = 1 << 24;

/// Spelled `API[@SITE][#CALLS][=VALUE]` in `--only`, in a JVM's plan and in its log. What holds it says which kind it is of.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Atom {
    pub api: String,
    /// Empty for a setting, which holds everywhere.
    pub site: String,
    /// Counted from 1. Empty for every call.
    pub calls: Vec<u32>,
    /// Empty for the answer that the seed gives.
    pub value: String,
    /// The one test or class in which it holds. Empty for all.
    pub during: String,
}

impl Atom {
    /// The site of the calls that no hook sees being made.
    pub const ANYWHERE: &str = "*";

    pub fn setting(api: &str, value: impl ToString) -> Self {
        Self {
            api: api.to_owned(),
            value: value.to_string(),
            ..Self::default()
        }
    }

    pub fn with_value(&self, value: impl ToString) -> Self {
        Self {
            value: value.to_string(),
            ..self.clone()
        }
    }

    /// The same in every test.
    pub fn anytime(&self) -> Self {
        Self {
            during: String::new(),
            ..self.clone()
        }
    }

    /// Whether the two are of one API and differ at most in the line of their site.
    pub fn is_in_same_method(&self, other: &Self) -> bool {
        self.api == other.api && self.site.split(':').next() == other.site.split(':').next()
    }
}

impl fmt::Display for Atom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.api)?;
        if !self.site.is_empty() {
            write!(f, "@{}", self.site)?;
        }
        for (index, run) in self.calls.chunk_by(|a, b| a + 1 == *b).enumerate() {
            write!(f, "{}{}", if index == 0 { '#' } else { ',' }, run[0])?;
            if let [_, .., last] = run {
                write!(f, "-{last}")?;
            }
        }
        if !self.value.is_empty() {
            write!(f, "={}", self.value)?;
        }
        Ok(())
    }
}

impl FromStr for Atom {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let wrong = || {
            format!("`{text}` is not API@SITE, API@SITE#1,5-9 or NAME=VALUE, as jriffle prints it")
        };
        let (api, rest) = text.split_at(text.find(['@', '=']).unwrap_or(text.len()));
        if api.is_empty() || rest == "@" || text.contains(char::is_control) {
            return Err(wrong());
        }
        let mut atom = Self::setting(api, "");
        let Some(rest) = rest.strip_prefix('@') else {
            return Ok(atom.with_value(rest.get(1..).unwrap_or_default()));
        };
        // A Kotlin method's name may hold `=`, so a value needs the calls in front of it.
        let Some((site, rest)) = rest.split_once('#') else {
            atom.site = rest.to_owned();
            return Ok(atom);
        };
        let (ranges, value) = rest.split_once('=').unwrap_or((rest, ""));
        (atom.site, atom.value) = (site.to_owned(), value.to_owned());
        for range in ranges.split(',') {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            match (first.parse(), last.parse()) {
                (Ok(first @ 1..), Ok(last @ ..=LAST_CALL)) if first <= last => {
                    atom.calls.extend(first..=last)
                }
                _ => return Err(wrong()),
            }
        }
        Ok(atom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_released_form_is_read_and_printed() {
        for (text, site, calls, value) in [
            ("HashMap@a.B.c(B.java:3)", "a.B.c(B.java:3)", &[][..], ""),
            (
                "HashMap@a.B.x=y(B.kt:3)#1,5-7",
                "a.B.x=y(B.kt:3)",
                &[1, 5, 6, 7],
                "",
            ),
            ("task@a.B.c#2=250", "a.B.c", &[2], "250"),
            ("locale=tr-TR", "", &[], "tr-TR"),
            ("undo=file a@b#c=d", "", &[], "file a@b#c=d"),
        ] {
            let atom: Atom = text.parse().unwrap();
            assert_eq!(
                (&*atom.site, &*atom.calls, &*atom.value),
                (site, calls, value)
            );
            assert_eq!(atom.to_string(), text);
        }
        for bad in [
            "",
            "@b",
            "a@",
            "a@b#",
            "a@b#0",
            "a@b#3-2",
            "a@b#1-99999999",
            "a=b\nc",
        ] {
            assert!(bad.parse::<Atom>().is_err(), "{bad}");
        }
    }
}
