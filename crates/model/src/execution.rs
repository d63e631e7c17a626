use std::fmt;
use std::str::FromStr;

use derive_more::Display;

use crate::{KindName, Mode, ParseError};

/// 64 bits, printed as Java prints a `long`. The unsigned spelling of the same bits parses too.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Display)]
pub struct Seed(pub i64);

impl FromStr for Seed {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        text.parse()
            .or_else(|_| text.parse().map(u64::cast_signed))
            .map(Self)
            .map_err(|_| ParseError::Seed(text.to_owned()))
    }
}

/// `MODE-SEED`: all that is needed to replay an execution.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ExecutionId {
    pub mode: Mode,
    pub seed: Seed,
}

impl fmt::Display for ExecutionId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}-{}", self.mode, self.seed))
    }
}

impl FromStr for ExecutionId {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        // A name may have dashes, and a seed a minus sign.
        let name = text.trim_end_matches(|c: char| !c.is_ascii_lowercase());
        let (name, seed) = match text[name.len()..].strip_prefix('-') {
            Some(seed) => (name, seed),
            None => {
                (text.split_once('-')).ok_or_else(|| ParseError::ExecutionId(text.to_owned()))?
            }
        };
        let of_kind = |wrong| name.parse().map(Mode::Of).map_err(|_| wrong);
        Ok(Self {
            mode: name.parse().or_else(of_kind)?,
            seed: seed.parse()?,
        })
    }
}

impl ExecutionId {
    pub fn kind(self) -> KindName {
        self.mode.kind()
    }

    /// Whether it names an execution of several kinds, as `all-7` does.
    pub fn is_combined(self) -> bool {
        self.kind() == KindName::ALL
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn unsigned_seeds_mean_the_same_bits() {
        let id: ExecutionId = "stable-18446744073709551611".parse().unwrap();
        assert_eq!(id.to_string(), "stable--5");
    }

    #[test]
    fn errors_name_the_wrong_part() {
        let error = |text: &str| text.parse::<ExecutionId>().unwrap_err();
        assert_eq!(error("stable"), ParseError::ExecutionId("stable".into()));
        assert_eq!(error("Stable-1"), ParseError::Mode("Stable".into()));
        for seed in [
            "",
            "0x1",
            " 1",
            "18446744073709551616",
            "-9223372036854775809",
        ] {
            assert_eq!(
                error(&format!("full-{seed}")),
                ParseError::Seed(seed.into())
            );
        }
    }

    proptest! {
        #[test]
        fn every_id_parses_back(mode in prop::sample::select(&Mode::ALL[..]), seed: i64) {
            let id = ExecutionId { mode, seed: Seed(seed) };
            prop_assert_eq!(id.to_string().parse(), Ok(id));
        }

        #[test]
        fn any_text_is_refused_or_has_a_canonical_form(text in "(off|full|.{0,3})-{0,3}[0-9]{0,21}.?") {
            if let Ok(id) = text.parse::<ExecutionId>() {
                prop_assert_eq!(id.to_string().parse(), Ok(id));
            }
        }
    }
}
