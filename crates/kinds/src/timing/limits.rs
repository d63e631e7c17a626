//! How late things may be.

use jriffle_engine::KindOption;
use jriffle_model::Options;

use super::hold::LONGEST;

const USUAL: [u32; 2] = [250, 750];
const ONE: KindOption = KindOption {
    name: "max-delay",
    value: "MILLIS",
    commands: &["test", "debug", "replay", "verify", "fix", "run"],
    help: "For the kind timing: the longest that one thread or task is late",
    default: Some("250"),
    check: |text| match text.parse() {
        Ok(1..=LONGEST) => Ok(()),
        _ => Err(format!(
            "`{text}` is not a whole number from 1 to {LONGEST}"
        )),
    },
};

pub const OPTIONS: [KindOption; 2] = [
    ONE,
    KindOption {
        name: "max-delay-sum",
        help: "For the kind timing: the longest that all delays together hold up one test",
        default: Some("three times --max-delay"),
        ..ONE
    },
];

/// Without a sum of its own, there is room for three delays. No delay is longer than the sum.
pub fn complete(Options(options): &mut Options) {
    let [one, sum] = OPTIONS.map(|it| options.remove(it.name)?.parse().ok());
    let one = one.unwrap_or(USUAL[0]);
    let sum = sum.unwrap_or(one.saturating_mul(3).min(LONGEST));
    let limits = [one.min(sum), sum];
    if limits != USUAL {
        options.extend((0..2).map(|at| (OPTIONS[at].name.to_owned(), limits[at].to_string())));
    }
}
