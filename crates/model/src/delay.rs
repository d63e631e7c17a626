//! How late the kind `timing` makes things.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::ParseError;

/// In milliseconds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct DelayLimits {
    pub one: u32,
    /// For one test. Delays that overlap count once.
    pub sum: u32,
}

impl Default for DelayLimits {
    fn default() -> Self {
        Self { one: 250, sum: 750 }
    }
}

impl DelayLimits {
    /// For either limit: ten minutes.
    pub const LONGEST: u32 = 600_000;

    /// Without a sum of its own, it has room for three delays. No delay is longer than the sum.
    pub fn of(one: Option<u32>, sum: Option<u32>) -> Self {
        let one = one.unwrap_or(Self::default().one);
        let sum = sum.unwrap_or((3 * one).min(Self::LONGEST));
        Self {
            one: one.min(sum),
            sum,
        }
    }

    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }

    /// The flags that give these limits, each with its value.
    pub fn flags(self) -> Vec<(&'static str, u32)> {
        let flags = [("--max-delay", self.one), ("--max-delay-sum", self.sum)];
        Vec::from_iter(flags.into_iter().filter(|_| !self.is_default()))
    }
}

/// One call that is late, spelled `task@a.B.c#1=250`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Delay {
    /// A name from `specs/timing/points.toml`.
    pub point: String,
    /// The program's method that reached the point.
    pub method: String,
    /// Counted from 1, for this point and method within one test.
    pub call: u32,
    pub millis: u32,
}

impl Delay {
    pub fn of_length(&self, millis: u32) -> Self {
        Self {
            millis,
            ..self.clone()
        }
    }
}

impl fmt::Display for Delay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}@{}#{}={}",
            self.point, self.method, self.call, self.millis
        )
    }
}

impl FromStr for Delay {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let parsed = || {
            let (point, rest) = text.split_once('@')?;
            let (method, rest) = rest.split_once('#')?;
            let (call, millis) = rest.split_once('=')?;
            Some(Self {
                point: point.to_owned(),
                method: method.to_owned(),
                call: call.parse().ok().filter(|call| *call > 0)?,
                millis: millis
                    .parse()
                    .ok()
                    .filter(|millis| (1..=DelayLimits::LONGEST).contains(millis))?,
            })
        };
        parsed()
            .filter(|_| !text.contains(char::is_control))
            .ok_or_else(|| ParseError::Delay(text.to_owned()))
    }
}

/// The one delay that makes a test fail, and how often it did so when that was tried.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lateness {
    pub delay: Delay,
    pub failures: usize,
    pub replays: usize,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_delay_reads_back_and_a_malformed_one_is_refused() {
        let text = "task@a.B$C.lambda$run$0#2=110";
        assert_eq!(text.parse::<Delay>().unwrap().to_string(), text);
        for wrong in [
            "task",
            "task@a.B.c",
            "task@a.B.c#0=5",
            "task@a.B.c#1=0",
            "task@a.B.c#1=600001",
            "t@a\n#1=5",
        ] {
            assert!(wrong.parse::<Delay>().is_err(), "{wrong}");
        }
    }

    #[test]
    fn each_limit_follows_the_other_unless_it_is_given() {
        assert!(DelayLimits::of(None, None).is_default());
        assert_eq!(
            DelayLimits::of(Some(1000), None),
            DelayLimits {
                one: 1000,
                sum: 3000
            }
        );
        assert_eq!(
            DelayLimits::of(None, Some(100)),
            DelayLimits { one: 100, sum: 100 }
        );
    }
}
