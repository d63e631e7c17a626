//! The options that belong to a kind.

use std::collections::BTreeMap;

use jriffle_model::DelayLimits;

use crate::values;

pub struct KindOption {
    pub name: &'static str,
    pub value: &'static str,
    pub commands: &'static [&'static str],
    pub help: &'static str,
    pub default: Option<&'static str>,
    pub check: fn(&str) -> Result<(), String>,
}

pub const KIND_OPTIONS: &[KindOption] = &[
    KindOption {
        name: "max-delay",
        value: "MILLIS",
        commands: &["test", "debug", "replay", "verify", "fix", "run"],
        help: "For the kind timing: the longest that one thread or task is late",
        default: Some("250"),
        check: |text| values::millis(text).map(drop),
    },
    KindOption {
        name: "max-delay-sum",
        value: "MILLIS",
        commands: &["test", "debug", "replay", "verify", "fix", "run"],
        help: "For the kind timing: the longest that all delays together hold up one test",
        default: Some("three times --max-delay"),
        check: |text| values::millis(text).map(drop),
    },
    KindOption {
        name: "others",
        value: "N",
        commands: &["replay"],
        help: "With only, the seed of the other identity hashes and Set.of orders",
        default: None,
        check: |text| values::parsed::<u32>(text).map(drop),
    },
];

pub fn delay_limits(values: &BTreeMap<String, String>) -> DelayLimits {
    let millis = |name| values.get(name).and_then(|text| text.parse().ok());
    DelayLimits::of(millis("max-delay"), millis("max-delay-sum"))
}
