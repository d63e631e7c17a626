use std::fs;
use std::path::Path;

use clap::{Args, FromArgMatches};

use super::setting::Setting;
use super::table::settings;
use super::*;

fn read(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

fn options(flags: &[&str], file: &str) -> Options {
    let command = Options::augment_args(Command::new("test").no_binary_name(true));
    Options {
        keys: file::parse(file).unwrap(),
        ..Options::from_arg_matches(&command.get_matches_from(flags)).unwrap()
    }
}

#[test]
fn a_flag_replaces_its_key() {
    let file = "runs = 5\njobs = '2'\ntests = ['A', 'B,C']\ninclude = 'x'\ndebug = false\nwrite-baseline = true";
    let options = options(&["--runs", "7", "--include=y,z", "--seed", "-3"], file);
    let numbers = ["runs", "jobs", "seed", "budget"].map(|name| options.get::<i64>(name));
    assert_eq!(numbers, [Some(7), Some(2), Some(-3), None]);
    assert_eq!(options.list("tests"), ["A", "B", "C"]);
    assert_eq!(options.list("include"), ["y", "z"]);
    assert!(options.is_on("write-baseline") && !options.is_on("debug"));
}

#[test]
fn a_kind_gets_its_values_from_flags_and_keys() {
    let options = options(&["--max-delay=7"], "max-delay = 5\nmax-delay-sum = 9");
    let expected = [("max-delay", "7"), ("max-delay-sum", "9")];
    let expected = expected.map(|(name, value)| (name.to_owned(), value.to_owned()));
    assert_eq!(options.of_kinds().0, expected.into());
    assert!(file::parse("max-delay = 0").is_err());
}

#[test]
fn the_last_results_come_between_flags_and_keys() {
    let mut options = options(&["--exclude=a"], "include = 'b'\napi-pattern = 'c'");
    options.follow(&Results {
        include: vec!["d".to_owned()],
        exclude: vec!["e".to_owned()],
        ..Results::default()
    });
    let lists = ["include", "exclude", "api-pattern"].map(|name| options.list(name).concat());
    assert_eq!(lists, ["d", "a", ""]);
}

#[test]
fn a_number_is_not_taken_for_text() {
    let problem = file::parse("changed-since = 12e3").unwrap_err().to_string();
    assert!(problem.contains("expected a string"), "{problem}");
}

/// The table under `heading` has a row for each of `settings`, with its default.
#[track_caller]
fn assert_listed(
    path: &str,
    heading: &str,
    settings: impl Iterator<Item = Setting>,
    spelled: fn(&Setting) -> String,
) {
    let text = read(path);
    let section = text
        .split("\n## ")
        .find(|it| it.starts_with(heading))
        .unwrap();
    for setting in settings {
        let name = format!("`{}`", spelled(&setting));
        let mut rows = section.lines().filter(|line| line.starts_with('|'));
        let row = rows.find(|row| row.split('|').nth(1).unwrap().contains(&name));
        let row = row.unwrap_or_else(|| panic!("{path} has no row for {name}"));
        let default = setting.default.unwrap_or_default();
        assert!(
            row.replace('`', "").contains(default),
            "{path} lacks the default {default} in {row}"
        );
    }
}

#[test]
fn the_docs_list_each_with_its_default() {
    let keys = || settings().filter(Setting::is_key);
    assert_listed("docs/reports.md", "jriffle.toml", keys(), |it| {
        it.name.to_owned()
    });
    assert_listed(
        "docs/maven.md",
        "Parameters",
        settings(),
        Setting::camel_case,
    );
    assert_listed("docs/gradle.md", "Settings", keys(), Setting::camel_case);
}
