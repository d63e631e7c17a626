//! The options of the commands that work on a project, each declared once.
//!
//! The flags, the keys of jriffle.toml and the parameters of both plugins follow from this table.

use jriffle_kinds::KINDS;
use jriffle_model::Mode;

use super::setting::{PLAIN, Setting};
use crate::values::{self, Format, SeedChoice};

const RUN_TESTS: &[&str] = &["test", "debug", "replay", "verify", "fix"];

pub fn settings() -> impl Iterator<Item = Setting> {
    OWN.iter().copied().chain(of_kinds())
}

pub fn of_kinds() -> impl Iterator<Item = Setting> {
    KINDS
        .iter()
        .flat_map(|kind| kind.options)
        .map(|option| Setting {
            name: option.name,
            value: Some(option.value),
            commands: option.commands,
            help: option.help,
            default: option.default,
            check: option.check,
            // An option for replays alone can only say more about what --only names.
            refine: match option.commands {
                ["replay"] => |flag| flag.requires("only"),
                _ => PLAIN.refine,
            },
        })
}

/// `name` is written in our own code.
pub fn named(name: &str) -> Setting {
    let found = settings().find(|setting| setting.name == name);
    found.unwrap_or_else(|| panic!("there is no option {name}"))
}

const OWN: &[Setting] = &[
    Setting {
        name: "runs",
        value: Some("N"),
        commands: &["test"],
        help: "Executions of each kind after the stock run, up to 100000",
        default: Some("each kind has its own"),
        check: |text| values::runs(text).map(drop),
        ..PLAIN
    },
    Setting {
        name: "seed",
        value: Some("SEED"),
        commands: &["test"],
        help: "A 64-bit integer from which the executions follow, or `random`",
        default: Some("1"),
        check: |text| values::parsed::<SeedChoice>(text).map(drop),
        refine: |flag| flag.allow_negative_numbers(true),
    },
    Setting {
        name: "mode",
        value: Some("MODE"),
        commands: &["test"],
        help: "The mode of every execution: off, reverse, stable, full, stable2 or full2",
        default: Some("reverse once, then stable2"),
        check: |text| values::parsed::<Mode>(text).map(drop),
        refine: |flag| {
            flag.value_parser(Mode::ALL.map(Mode::name))
                .hide_possible_values(true)
        },
    },
    Setting {
        name: "vary",
        value: Some("KINDS"),
        commands: &["test"],
        help: "The kinds of hidden input to vary, separated by commas, or `all`",
        default: Some(KINDS.0[0].name.0),
        check: |text| values::kinds(text).map(drop),
        ..PLAIN
    },
    Setting {
        name: "shard",
        value: Some("K/N"),
        commands: &["test"],
        help: "Run the Kth of N shares of the executions; `jriffle report` merges them",
        check: |text| values::shard(text).map(drop),
        ..PLAIN
    },
    Setting {
        name: "changed-since",
        value: Some("REF"),
        commands: &["test"],
        help: "Explore only the tests that a change since this Git commit or branch can reach",
        check: values::not_empty,
        ..PLAIN
    },
    Setting {
        name: "debug",
        commands: &["test"],
        help: "Go on to find the cause of each finding; a baseline with causes implies it",
        ..PLAIN
    },
    Setting {
        name: "budget",
        value: Some("N"),
        commands: &["test", "debug", "fix"],
        help: "The most launches to spend on debugging one test",
        default: Some("100"),
        check: |text| values::budget(text).map(drop),
        ..PLAIN
    },
    Setting {
        name: "tests",
        value: Some("FILTER"),
        commands: RUN_TESTS,
        help: "Run only these tests: names, with `*` for any text and a leading `!` to exclude",
        ..PLAIN
    },
    Setting {
        name: "include",
        value: Some("NAMES"),
        commands: RUN_TESTS,
        help: "Shuffle only these: names from `jriffle apis`, or class-name prefixes of callers",
        ..PLAIN
    },
    Setting {
        name: "exclude",
        value: Some("NAMES"),
        commands: RUN_TESTS,
        help: "Leave these unshuffled; names as for include",
        ..PLAIN
    },
    Setting {
        name: "api-pattern",
        value: Some("REGEX"),
        commands: RUN_TESTS,
        help: "Shuffle only the APIs, or the JDK methods, whose whole name this Java regex matches",
        ..PLAIN
    },
    Setting {
        name: "timeout",
        value: Some("SECS"),
        commands: RUN_TESTS,
        help: "How long one test may take before it counts as hanging",
        default: Some("from the stock run"),
        check: |text| values::seconds(text).map(drop),
        ..PLAIN
    },
    Setting {
        name: "jobs",
        value: Some("N"),
        commands: RUN_TESTS,
        help: "Executions to run side by side, up to 1024; the tests must share no port or file",
        default: Some("1"),
        check: |text| values::jobs(text).map(drop),
        ..PLAIN
    },
    Setting {
        name: "out",
        value: Some("DIR"),
        commands: &[
            "test", "debug", "replay", "verify", "fix", "report", "nulls",
        ],
        help: "The results folder",
        default: Some(".jriffle"),
        ..PLAIN
    },
    Setting {
        name: "baseline",
        value: Some("FILE"),
        commands: &["test", "debug", "report", "nulls"],
        help: "Accept the findings that this file lists, and fail only on new ones",
        ..PLAIN
    },
    Setting {
        name: "write-baseline",
        commands: &["test", "debug", "report", "nulls"],
        help: "Add the new findings to the baseline file, and drop its stale entries",
        ..PLAIN
    },
    Setting {
        name: "format",
        value: Some("FORMAT"),
        commands: &[
            "test", "debug", "replay", "verify", "fix", "report", "nulls",
        ],
        help: "How to print the result",
        default: Some("text"),
        check: |text| values::parsed::<Format>(text).map(drop),
        ..PLAIN
    },
    Setting {
        name: "from",
        value: Some("REPORTS"),
        commands: &["debug"],
        help: "Debug the tests that failed in this JUnit XML file or folder of a CI run",
        ..PLAIN
    },
    Setting {
        name: "apply",
        commands: &["fix"],
        help: "Make the edits of the proved patches in the project: all of them, or none",
        ..PLAIN
    },
    Setting {
        name: "after",
        value: Some("FILTER"),
        commands: &["replay"],
        help: "Also run these tests, which the replayed test needs; their outcome does not count",
        refine: |flag| flag.requires("test"),
        ..PLAIN
    },
    Setting {
        name: "only",
        value: Some("API@SITE[#CALLS]"),
        commands: &["replay"],
        help: "Change only this call or setting, as `jriffle debug` prints it",
        ..PLAIN
    },
    Setting {
        name: "bundle",
        value: Some("FILE"),
        commands: &["replay"],
        help: "Serve the clock and random reads that `jriffle debug` stored for a flaky test",
        ..PLAIN
    },
    Setting {
        name: "debugger",
        value: Some("PORT"),
        commands: &["replay"],
        help: "Wait for a debugger on this machine's PORT",
        default: Some("5005"),
        check: |text| values::port(text).map(drop),
        refine: |flag| {
            flag.num_args(0..=1)
                .require_equals(true)
                .default_missing_value("5005")
        },
    },
    // The plugins could not name an option `package`, and `all` would say nothing beside the keys of `jriffle test`.
    Setting {
        name: "packages",
        value: Some("PREFIXES"),
        commands: &["nulls"],
        help: "For nulls: report only on the classes of these packages and those below them",
        refine: |flag| flag.visible_alias("package"),
        ..PLAIN
    },
    Setting {
        name: "min-confidence",
        value: Some("C"),
        commands: &["nulls"],
        help: "For nulls: list only the sites with at least this confidence, from 0 to 1",
        default: Some("0"),
        check: |text| values::confidence(text).map(drop),
        ..PLAIN
    },
    Setting {
        name: "list-unlikely",
        commands: &["nulls"],
        help: "For nulls: also list the sites whose null is probably ruled out",
        refine: |flag| flag.visible_alias("all").conflicts_with("min-confidence"),
        ..PLAIN
    },
    Setting {
        name: "top",
        value: Some("N"),
        commands: &["nulls"],
        help: "For nulls: list only the first N methods and the first N sites",
        check: |text| values::top(text).map(drop),
        ..PLAIN
    },
];
