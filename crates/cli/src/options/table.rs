//! The options of the commands that work on a project, each declared once.
//!
//! The flags, the keys of jriffle.toml and the parameters of both plugins follow from this table.

use jriffle_kinds::KINDS;
use jriffle_model::Mode;

use super::setting::Setting;
use crate::values::{self, Format, SeedChoice, TimeLimit};

const RUN_TESTS: &[&str] = &["test", "debug", "replay", "verify", "fix"];
const WITH_RESULTS: &[&str] = &[
    "test", "debug", "replay", "verify", "fix", "report", "nulls", "history", "gate",
];
const WITH_BASELINE: &[&str] = &["test", "debug", "report", "nulls", "history", "gate"];
const WRITE_BASELINE: &[&str] = &["test", "debug", "report", "nulls", "history"];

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
                _ => |flag| flag,
            },
        })
}

/// `name` is written in our own code.
pub fn named(name: &str) -> Setting {
    let found = settings().find(|setting| setting.name == name);
    found.unwrap_or_else(|| panic!("there is no option {name}"))
}

const OWN: &[Setting] = &[
    Setting::new("runs", &["test"])
        .taking("N")
        .help("Executions of each kind after the stock run, up to 100000")
        .by_default("each kind has its own")
        .check(|text| values::runs(text).map(drop)),
    Setting::new("seed", &["test"])
        .taking("SEED")
        .help("A 64-bit integer from which the executions follow, or `random`")
        .by_default("1")
        .check(|text| values::parsed::<SeedChoice>(text).map(drop))
        .refine(|flag| flag.allow_negative_numbers(true)),
    Setting::new("mode", &["test"])
        .taking("MODE")
        .help("The mode of every execution: off, reverse, stable, full, stable2 or full2")
        .by_default("reverse once, then stable2")
        .check(|text| values::parsed::<Mode>(text).map(drop))
        .refine(|flag| {
            flag.value_parser(Mode::ALL.map(Mode::name))
                .hide_possible_values(true)
        }),
    Setting::new("vary", &["test"])
        .taking("KINDS")
        .help("The kinds of hidden input to vary, separated by commas, or `all`")
        .by_default("all")
        .check(|text| values::kinds(text).map(drop)),
    Setting::new("time-limit", &["test"])
        .taking("DURATION")
        .help("Stop exploring in time to end by then, such as 10m; the likeliest work goes first")
        .check(|text| text.parse::<TimeLimit>().map(drop)),
    Setting::new("shard", &["test"])
        .taking("K/N")
        .help("Run the Kth of N shares of the executions; `jriffle report` merges them")
        .check(|text| values::shard(text).map(drop)),
    Setting::new("changed-since", &["test"])
        .taking("REF")
        .help("Explore only the tests that a change since this Git commit or branch can reach")
        .check(values::not_empty),
    Setting::new("debug", &["test"])
        .help("Go on to find the cause of each finding; a baseline with causes implies it"),
    Setting::new("budget", &["test", "debug", "fix"])
        .taking("N")
        .help("The most launches to spend on debugging one test")
        .by_default("100")
        .check(|text| values::budget(text).map(drop)),
    Setting::new("tests", RUN_TESTS)
        .taking("FILTER")
        .help("Run only these tests: names, with `*` for any text and a leading `!` to exclude"),
    Setting::new("include", RUN_TESTS)
        .taking("NAMES")
        .help("Shuffle only these: names from `jriffle apis`, or class-name prefixes of callers"),
    Setting::new("exclude", RUN_TESTS)
        .taking("NAMES")
        .help("Leave these unshuffled; names as for include"),
    Setting::new("api-pattern", RUN_TESTS).taking("REGEX").help(
        "Shuffle only the APIs, or the JDK methods, whose whole name this Java regex matches",
    ),
    Setting::new("timeout", RUN_TESTS)
        .taking("SECS")
        .help("How long one test may take before it counts as hanging")
        .by_default("from the stock run")
        .check(|text| values::seconds(text).map(drop)),
    Setting::new("jobs", RUN_TESTS)
        .taking("N")
        .help("Executions to run side by side, up to 1024; the tests must share no port or file")
        .by_default("1")
        .check(|text| values::jobs(text).map(drop)),
    Setting::new("out", WITH_RESULTS)
        .taking("DIR")
        .help("The results folder")
        .by_default(".jriffle"),
    Setting::new("baseline", WITH_BASELINE)
        .taking("FILE")
        .help("Accept the findings that this file lists, and fail only on new ones"),
    Setting::new("write-baseline", WRITE_BASELINE)
        .help("Add the new findings to the baseline file, and drop its stale entries"),
    Setting::new("format", WITH_RESULTS)
        .taking("FORMAT")
        .help("How to print the result")
        .by_default("text")
        .check(|text| values::parsed::<Format>(text).map(drop)),
    Setting::new("from", &["debug"])
        .taking("REPORTS")
        .help("Debug what failed in the JUnit XML of one CI run, or the flaky tests of several runs or of a store")
        .refine(|flag| flag.num_args(1..).action(clap::ArgAction::Append)),
    Setting::new("store", &["history"])
        .taking("FILE")
        .help("For history: add the runs to this SQLite file, and count those that it has"),
    Setting::new("apply", &["fix"])
        .help("Make the edits of the proved patches in the project: all of them, or none"),
    Setting::new("after", &["replay"])
        .taking("FILTER")
        .help("Also run these tests, which the replayed test needs; their outcome does not count")
        .refine(|flag| flag.requires("test")),
    Setting::new("only", &["replay"])
        .taking("API@SITE[#CALLS]")
        .help("Change only this call or setting, as `jriffle debug` prints it"),
    Setting::new("with", &["replay"])
        .taking("ID")
        .help("Also vary this other kind, for a failure that takes two")
        .check(|text| values::id(text).map(drop).map_err(|it| it.to_string())),
    Setting::new("bundle", &["replay"])
        .taking("FILE")
        .help("Serve the clock and random reads that `jriffle debug` stored for a flaky test"),
    Setting::new("debugger", &["replay"])
        .taking("PORT")
        .help("Wait for a debugger on this machine's PORT")
        .by_default("5005")
        .check(|text| values::port(text).map(drop))
        .refine(|flag| {
            flag.num_args(0..=1)
                .require_equals(true)
                .default_missing_value("5005")
        }),
    // The plugins could not name an option `package`, and `all` would say nothing beside the keys of `jriffle test`.
    Setting::new("packages", &["nulls"])
        .taking("PREFIXES")
        .help("For nulls: report only on the classes of these packages and those below them")
        .refine(|flag| flag.visible_alias("package")),
    Setting::new("min-confidence", &["nulls"])
        .taking("C")
        .help("For nulls: list only the sites with at least this confidence, from 0 to 1")
        .by_default("0")
        .check(|text| values::confidence(text).map(drop)),
    Setting::new("list-unlikely", &["nulls"])
        .help("For nulls: also list the sites whose null is probably ruled out")
        .refine(|flag| flag.visible_alias("all").conflicts_with("min-confidence")),
    Setting::new("top", &["nulls"])
        .taking("N")
        .help("For nulls: list only the first N methods and the first N sites")
        .check(|text| values::top(text).map(drop)),
];
