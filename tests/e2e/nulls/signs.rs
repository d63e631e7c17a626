//! Nulls that no `return null` of the input shows, and the order of the list.

use std::fs;
use std::path::Path;

use serde_json::Value;

use super::{compile_source, found, list, nulls, text};
use crate::support::project::jdk;
use crate::support::{compile, maven_jar, newest, temp_dir};

#[test]
fn the_tagged_lines_are_reported_with_their_reasons_and_no_others() {
    let mut expected = Vec::new();
    for class in ["Annotations", "Fields", "Jdk", "Lookups"] {
        let file = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join(format!("tests/fixtures/nulls/signs/app/{class}.java"));
        for (line, number) in fs::read_to_string(file).unwrap().lines().zip(1..) {
            let tag = line.split_once(" // ").and_then(|it| it.1.split_once(": "));
            expected.extend(
                tag.map(|(callee, why)| (format!("app.{class} {number} {callee}"), why.to_owned())),
            );
        }
    }
    expected.sort();
    for jdk in [jdk(8), newest()] {
        let classes = compile("nulls/signs", jdk.feature, &[]);
        let mut command = nulls(&classes.join("app"));
        command.arg("--library").arg(classes.join("lib"));
        let report = found(command.arg("--java-home").arg(&jdk.home), 1);
        let describe = |site: &Value| {
            let callee = text(&site["callee"]).split_once('#').unwrap().1;
            let place = format!("{} {} {callee}", text(&site["class"]), site["line"]);
            (place, text(&site["why"]).to_owned())
        };
        let mut listed = Vec::from_iter(list(&report["sites"]).iter().map(describe));
        listed.sort();
        assert_eq!(
            Vec::from_iter(listed.iter().map(|it| &it.0)),
            Vec::from_iter(expected.iter().map(|it| &it.0))
        );
        for ((place, why), (_, part)) in listed.iter().zip(&expected) {
            assert!(why.contains(part), "{place}: {why}");
        }
        // Those of `nobodyExpectsNull`, `anotherMap` and `group`.
        assert_eq!(report["held_back"], 4);
    }
}

#[test]
fn a_missing_class_may_hold_the_check() {
    let app = compile("nulls/signs", 8, &[]).join("app");
    let report = found(&mut nulls(&app), 1);
    assert_eq!(report["missing"][0], "lib.Service");
    let mut sites = list(&report["sites"]).iter();
    assert!(sites.all(|site| site["class"] != "app.Annotations"));
}

#[test]
fn kotlins_nullable_results_count() {
    let scratch = temp_dir();
    let kotlin = maven_jar("org.jetbrains.kotlin:kotlin-stdlib:1.9.24");
    let source = "class Source { int use(kotlin.text.MatchResult match) { \
        return match.getValue().length() + match.getGroups().get(1).getValue().length(); } }";
    compile_source(scratch.path(), source, &[&kotlin]);
    let report = found(nulls(scratch.path()).arg("--library").arg(&kotlin), 1);
    let [site] = list(&report["sites"]) else {
        panic!("{report:#}")
    };
    assert!(text(&site["callee"]).ends_with("#get"), "{site}");
}

#[test]
fn a_mistake_that_many_make_neither_sinks_nor_fills_the_list() {
    let scratch = temp_dir();
    let callers = |name: &str, count: usize, usage: &str| -> String {
        let caller = |at| format!("boolean {name}{at}() {{ return {usage}; }}\n");
        (0..count).map(caller).collect()
    };
    let source = [
        "class Source { static boolean on; String cached;".to_owned(),
        "String copied() { return on ? null : \"\"; }".to_owned(),
        "String rare() { return on ? null : \"\"; }".to_owned(),
        "String doubtful() { return cached == null ? null : \"\"; }".to_owned(),
        callers("checks", 6, "copied() == null"),
        callers("copies", 40, "copied().isEmpty()"),
        callers("rarely", 2, "rare().isEmpty()"),
        callers("doubts", 1, "doubtful().isEmpty()"),
        "}".to_owned(),
    ];
    compile_source(scratch.path(), &source.join("\n"), &[]);
    let report = found(&mut nulls(scratch.path()), 1);
    let callees = Vec::from_iter(list(&report["sites"]).iter().map(|it| text(&it["callee"])));
    assert_eq!(callees[0], "Source#copied");
    assert!(callees[..5].contains(&"Source#rare"), "{callees:?}");
    assert_eq!(callees[42], "Source#doubtful");
}

#[test]
fn a_test_in_every_caller_of_the_method_lowers_the_confidence() {
    let scratch = temp_dir();
    let source = "class Source { static boolean on; String find() { return on ? null : \"\"; }
        int below() { return find().length(); }
        int alone() { return find().length(); }
        int above() { return find() == null ? 0 : below(); } }";
    compile_source(scratch.path(), source, &[]);
    let report = found(&mut nulls(scratch.path()), 1);
    let [alone, below] = list(&report["sites"]) else {
        panic!("{report:#}")
    };
    assert_eq!([&alone["method"], &below["method"]], ["alone", "below"]);
    assert!(text(&below["why"]).contains("each caller of this method"));
}

#[test]
fn a_check_counts_wherever_it_stands_in_a_long_method() {
    let scratch = temp_dir();
    let checked = |key| format!("if (find({key}) != null) sum += find({key}).length();\n");
    let source = format!(
        "class Source {{ String find(int key) {{ return key < 0 ? null : \"\"; }}
        int use() {{ int sum = 0; {} return sum + find(-1).length(); }} }}",
        String::from_iter((0..200).map(checked))
    );
    compile_source(scratch.path(), &source, &[]);
    let report = found(&mut nulls(scratch.path()), 1);
    let lines = Vec::from_iter(list(&report["sites"]).iter().map(|it| &it["line"]));
    assert_eq!(lines, [202]);
}
