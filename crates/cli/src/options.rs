//! The options of `test`, `debug`, `replay`, `verify`, `fix` and `nulls`, each declared once.
//!
//! The flags' help and the keys of jriffle.toml come from this table. The tests in `option_checks` hold the flags,
//! both plugins and the docs to it, and say which line is missing.

pub struct Setting {
    /// The flag without its dashes, which is also the key. The plugins write it in camel case.
    pub name: &'static str,
    /// What the value stands for. A switch has none.
    pub value: Option<&'static str>,
    pub commands: &'static [&'static str],
    help: &'static str,
    pub default: Option<&'static str>,
}

pub const SETTINGS: &[Setting] = &[
    Setting {
        name: "runs",
        value: Some("N"),
        commands: &["test"],
        help: "Executions of each kind after the stock run, up to 100000",
        default: Some("3"),
    },
    Setting {
        name: "seed",
        value: Some("N"),
        commands: &["test"],
        help: "A 64-bit integer from which the executions follow, or `random`",
        default: Some("1"),
    },
    Setting {
        name: "mode",
        value: Some("MODE"),
        commands: &["test"],
        help: "The mode of every execution: off, reverse, stable, full, stable2 or full2",
        default: Some("reverse once, then stable2"),
    },
    Setting {
        name: "vary",
        value: Some("KINDS"),
        commands: &["test"],
        help: "The kinds of hidden input to vary, separated by commas, or `all`",
        default: Some("collections"),
    },
    Setting {
        name: "shard",
        value: Some("K/N"),
        commands: &["test"],
        help: "Run the Kth of N shares of the executions; `jriffle report` merges them",
        default: None,
    },
    Setting {
        name: "changed-since",
        value: Some("REF"),
        commands: &["test"],
        help: "Explore only the tests that a change since this Git commit or branch can reach",
        default: None,
    },
    Setting {
        name: "debug",
        value: None,
        commands: &["test"],
        help: "Go on to find the cause of each finding; a baseline with causes implies it",
        default: None,
    },
    Setting {
        name: "budget",
        value: Some("N"),
        commands: &["test", "debug", "fix"],
        help: "The most launches to spend on debugging one test",
        default: Some("100"),
    },
    Setting {
        name: "tests",
        value: Some("FILTER"),
        commands: &["test", "debug", "replay", "verify", "fix"],
        help: "Run only these tests: names, with `*` for any text and a leading `!` to exclude",
        default: None,
    },
    Setting {
        name: "include",
        value: Some("NAMES"),
        commands: &["test", "debug", "replay", "verify", "fix"],
        help: "Shuffle only these: names from `jriffle apis`, or class-name prefixes of callers",
        default: None,
    },
    Setting {
        name: "exclude",
        value: Some("NAMES"),
        commands: &["test", "debug", "replay", "verify", "fix"],
        help: "Leave these unshuffled; names as for include",
        default: None,
    },
    Setting {
        name: "api-pattern",
        value: Some("REGEX"),
        commands: &["test", "debug", "replay", "verify", "fix"],
        help: "Shuffle only the APIs, or the JDK methods, whose whole name this Java regex matches",
        default: None,
    },
    Setting {
        name: "timeout",
        value: Some("SECS"),
        commands: &["test", "debug", "replay", "verify", "fix"],
        help: "How long one test may take before it counts as hanging",
        default: Some("from the stock run"),
    },
    Setting {
        name: "max-delay",
        value: Some("MILLIS"),
        commands: &["test", "debug", "replay", "verify", "fix"],
        help: "For the kind timing: the longest that one thread or task is late",
        default: Some("250"),
    },
    Setting {
        name: "max-delay-sum",
        value: Some("MILLIS"),
        commands: &["test", "debug", "replay", "verify", "fix"],
        help: "For the kind timing: the longest that all delays together hold up one test",
        default: Some("three times --max-delay"),
    },
    Setting {
        name: "jobs",
        value: Some("N"),
        commands: &["test", "debug", "replay", "verify", "fix"],
        help: "Executions to run side by side, up to 1024; the tests must share no port or file",
        default: Some("1"),
    },
    Setting {
        name: "out",
        value: Some("DIR"),
        commands: &[
            "test", "debug", "replay", "verify", "fix", "report", "nulls",
        ],
        help: "The results folder",
        default: Some(".jriffle"),
    },
    Setting {
        name: "baseline",
        value: Some("FILE"),
        commands: &["test", "debug", "report", "nulls"],
        help: "Accept the findings that this file lists, and fail only on new ones",
        default: None,
    },
    Setting {
        name: "write-baseline",
        value: None,
        commands: &["test", "debug", "report", "nulls"],
        help: "Add the new findings to the baseline file, and drop its stale entries",
        default: None,
    },
    Setting {
        name: "format",
        value: Some("FORMAT"),
        commands: &[
            "test", "debug", "replay", "verify", "fix", "report", "nulls",
        ],
        help: "How to print the result",
        default: Some("text"),
    },
    Setting {
        name: "from",
        value: Some("REPORTS"),
        commands: &["debug"],
        help: "Debug the tests that failed in this JUnit XML file or folder of a CI run",
        default: None,
    },
    Setting {
        name: "apply",
        value: None,
        commands: &["fix"],
        help: "Make the edits of the proved patches in the project: all of them, or none",
        default: None,
    },
    Setting {
        name: "after",
        value: Some("FILTER"),
        commands: &["replay"],
        help: "Also run these tests, which the replayed test needs; their outcome does not count",
        default: None,
    },
    Setting {
        name: "only",
        value: Some("API@SITE[#CALLS]"),
        commands: &["replay"],
        help: "Change only this choice, setting or delay, as `jriffle debug` prints it",
        default: None,
    },
    Setting {
        name: "others",
        value: Some("N"),
        commands: &["replay"],
        help: "With only, the seed of the other identity hashes and Set.of orders",
        default: None,
    },
    Setting {
        name: "bundle",
        value: Some("FILE"),
        commands: &["replay"],
        help: "Serve the clock and random reads that `jriffle debug` stored for a flaky test",
        default: None,
    },
    Setting {
        name: "debugger",
        value: Some("PORT"),
        commands: &["replay"],
        help: "Wait for a debugger on this machine's PORT",
        default: Some("5005"),
    },
    Setting {
        name: "packages",
        value: Some("PREFIXES"),
        commands: &["nulls"],
        help: "For nulls: report only on the classes of these packages and those below them",
        default: None,
    },
    Setting {
        name: "min-confidence",
        value: Some("C"),
        commands: &["nulls"],
        help: "For nulls: list only the sites with at least this confidence, from 0 to 1",
        default: Some("0"),
    },
    Setting {
        name: "list-unlikely",
        value: None,
        commands: &["nulls"],
        help: "For nulls: also list the sites whose null is probably ruled out",
        default: None,
    },
    Setting {
        name: "top",
        value: Some("N"),
        commands: &["nulls"],
        help: "For nulls: list only the first N methods and the first N sites",
        default: None,
    },
];

impl Setting {
    pub fn help(&self) -> String {
        match self.default {
            Some(default) => format!("{} [default: {default}]", self.help),
            None => self.help.to_owned(),
        }
    }
}

/// The options that a project can set for good: those of `jriffle test` and `jriffle nulls`.
pub fn configurable() -> impl Iterator<Item = &'static Setting> {
    let is_key = |it: &&Setting| it.commands.contains(&"test") || it.commands.contains(&"nulls");
    SETTINGS.iter().filter(is_key)
}

/// The keys of jriffle.toml: those options, and what follows `--`.
pub fn keys() -> impl Iterator<Item = &'static str> {
    configurable()
        .map(|setting| setting.name)
        .chain(["command"])
}

fn named(name: &str) -> Option<&'static Setting> {
    SETTINGS.iter().find(|setting| setting.name == name)
}

/// For a flag that other commands have too.
pub fn help(name: &str) -> Option<String> {
    named(name).map(Setting::help)
}

/// Gives the flags of each subcommand their help.
pub fn describe(program: clap::Command) -> clap::Command {
    program.mut_subcommands(|command| {
        let name = command.get_name().to_owned();
        command.mut_args(|flag| match flag.get_long().and_then(named) {
            Some(setting) if setting.commands.contains(&name.as_str()) => {
                flag.help(setting.help()).value_names(setting.value)
            }
            _ => flag,
        })
    })
}
