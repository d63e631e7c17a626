//! The values of the options that belong to kinds.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// By the names of their flags. One that has its default is absent.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct Options(pub BTreeMap<String, String>);

/// Schema 1 keeps these two as numbers under `delay_limits`.
const LIMITS: [(&str, &str); 2] = [("max-delay", "one"), ("max-delay-sum", "sum")];

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Stored {
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    options: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    delay_limits: BTreeMap<String, u32>,
}

impl From<Stored> for Options {
    fn from(mut stored: Stored) -> Self {
        for (flag, key) in LIMITS {
            let limit = stored.delay_limits.get(key);
            (stored.options).extend(limit.map(|it| (flag.to_owned(), it.to_string())));
        }
        Self(stored.options)
    }
}

impl From<Options> for Stored {
    fn from(Options(mut options): Options) -> Self {
        let limit =
            |(flag, key): (&str, &str)| Some((key.into(), options.remove(flag)?.parse().ok()?));
        Self {
            delay_limits: LIMITS.into_iter().filter_map(limit).collect(),
            options,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limits_keep_their_released_form() {
        let stored = r#"{"options":{"depth":"2"},"delay_limits":{"one":9,"sum":27}}"#;
        let options: Options = serde_json::from_str(stored).unwrap();
        assert_eq!(
            Vec::from_iter(options.0.keys()),
            ["depth", "max-delay", "max-delay-sum"]
        );
        assert_eq!(serde_json::to_string(&options).unwrap(), stored);
    }
}
