//! Every other list of options agrees with the table.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::config::Config;
use crate::options::{SETTINGS, Setting, configurable, keys};

/// The commands that the plugins start.
const LAUNCHED: [&str; 6] = ["test", "debug", "replay", "verify", "fix", "nulls"];
/// The flags of `nulls` that name files of one machine. They are neither keys nor options of the plugins.
const ONLY_FLAGS: [&str; 4] = ["library", "java-home", "nullable-out", "sites-out"];

fn read(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

fn of(command: &str) -> impl Iterator<Item = &'static Setting> {
    SETTINGS
        .iter()
        .filter(move |it| it.commands.contains(&command))
}

fn camel_case(setting: &Setting) -> String {
    let mut words = setting.name.split('-');
    let first = words.next().unwrap().to_owned();
    words.fold(first, |name, word| {
        name + &word[..1].to_uppercase() + &word[1..]
    })
}

fn constant(setting: &Setting) -> String {
    setting.name.to_uppercase().replace('-', "_")
}

#[track_caller]
fn assert_holds(path: &str, parts: impl IntoIterator<Item = String>) {
    let text = read(path);
    let missing = Vec::from_iter(parts.into_iter().filter(|part| !text.contains(part)));
    assert!(missing.is_empty(), "{path} lacks:\n{}", missing.join("\n"));
}

#[test]
fn the_flags_are_those_of_the_table() {
    let grammar = crate::grammar();
    for name in LAUNCHED.into_iter().chain(["report"]) {
        let flags = grammar.find_subcommand(name).unwrap().get_arguments();
        let flags = flags.filter_map(|it| Some((it.get_long()?, it.get_action().takes_values())));
        let flags = flags.filter(|(flag, _)| name != "nulls" || !ONLY_FLAGS.contains(flag));
        let declared = of(name).map(|it| (it.name, it.value.is_some()));
        assert_eq!(BTreeSet::from_iter(flags), declared.collect(), "{name}");
    }
}

#[test]
fn every_key_is_read() {
    for key in keys() {
        // No key takes a table, so each must object to the value.
        let problem = Config::default()
            .set(key, &toml::Table::new().into())
            .unwrap_err();
        assert!(problem.starts_with("expected"), "{key}: {problem}");
    }
}

#[test]
fn the_plugins_share_the_table() {
    let declarations = SETTINGS.iter().map(|it| {
        let commands = it.commands.iter().filter(|name| LAUNCHED.contains(name));
        format!(
            "{}({:?}, \"--{}\", {}, {:?},\n            {})",
            constant(it),
            camel_case(it),
            it.name,
            it.value
                .map_or("null".to_owned(), |value| format!("{value:?}")),
            it.help(),
            Vec::from_iter(commands.map(|name| format!("{name:?}"))).join(", ")
        )
    });
    let declarations = Vec::from_iter(declarations).join(",\n    ");
    assert_holds(
        "plugins/common/src/dev/jriffle/plugin/Option.java",
        [format!("{{\n    {declarations};")],
    );
}

#[test]
fn maven_has_an_element_for_each() {
    let parts = SETTINGS.iter().flat_map(|it| {
        let (key, constant) = (camel_case(it), constant(it));
        [
            format!("@Parameter\n    private String {key};"),
            format!("Option.{constant}.property(), {key});"),
        ]
    });
    assert_holds(
        "plugins/maven/src/main/java/dev/jriffle/maven/ConfiguredMojo.java",
        parts,
    );
}

#[test]
fn gradle_has_a_property_and_a_task_option_for_each() {
    let source = |class: &str| format!("plugins/gradle/src/dev/jriffle/gradle/{class}.java");
    for it in configurable() {
        let (key, constant) = (camel_case(it), constant(it));
        let property = [
            format!("this.{key} = "),
            format!("Option.{constant}.property(), text({key})"),
        ];
        assert_holds(&source("JriffleExtension"), property);
        let task = match it.commands {
            ["nulls"] => "JriffleNulls",
            ["test"] => "JriffleTest",
            shared if shared.contains(&"nulls") => "ResultsTask",
            _ => "OptionsTask",
        };
        // Gradle takes --debug for itself.
        let flag = if it.name == "debug" {
            "find-causes"
        } else {
            it.name
        };
        let option = [
            format!("option = \"{flag}\""),
            format!("choose({constant},"),
        ];
        assert_holds(&source(task), option);
    }
}

/// The table under `heading` has a row for each of `settings`, with its default.
#[track_caller]
fn assert_listed<'a>(
    path: &str,
    heading: &str,
    settings: impl Iterator<Item = &'a Setting>,
    spelled: fn(&Setting) -> String,
) {
    let text = read(path);
    let section = text
        .split("\n## ")
        .find(|it| it.starts_with(heading))
        .unwrap();
    for setting in settings {
        let name = format!("`{}`", spelled(setting));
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
    assert_listed("docs/reports.md", "jriffle.toml", configurable(), |it| {
        it.name.to_owned()
    });
    assert_listed("docs/maven.md", "Parameters", SETTINGS.iter(), camel_case);
    assert_listed("docs/gradle.md", "Settings", configurable(), camel_case);
}
