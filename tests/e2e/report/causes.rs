//! Debugged results: the groups, the `debug` files, and causes in the baseline.

use super::*;
use crate::support::project::Project;

const CAUSES: &str = include_str!("../../data/formats/baseline-1-causes.txt");
const FIELDS: &str = "cause Class.getDeclaredFields at org.lib.Mapper.write";
const CHECK: &str = "report --baseline accepted.txt";
const WRITE: &str = "report --baseline accepted.txt --write-baseline";

fn accepted(report: &Value) -> Vec<&str> {
    let tests = report["tests"].as_array().unwrap().iter();
    let tests = tests.filter(|test| test["accepted"] == true);
    tests.map(|test| test["name"].as_str().unwrap()).collect()
}

/// QueueTest too fails for the fields alone.
fn with_shared_cause() -> Value {
    let mut results = debugged();
    results["tests"][4]["debug"] = results["tests"][3]["debug"].clone();
    results
}

/// Gives the only cause of a test a bean of the project.
fn set_subject(test: &mut Value, bean: &str) {
    let cause = &mut test["debug"]["causes"][0];
    cause["kind"] = json!("collections");
    cause["subject"] = json!(format!("shop.{bean}"));
    cause["subject_source"] = json!({
        "frame": format!("shop.{bean}.<clinit>({bean}.java:3)"),
        "file": format!("src/shop/{bean}.java"),
        "line": 3,
        "text": format!("class {bean} {{"),
    });
}

fn with_subjects(beans: [&str; 2]) -> Value {
    let mut results = with_shared_cause();
    set_subject(&mut results["tests"][3], beans[0]);
    set_subject(&mut results["tests"][4], beans[1]);
    results
}

#[test]
fn each_format_shows_the_subjects_of_a_library_call_apart() {
    let place = Place::with(&with_subjects(["Parcel", "Route"]));
    let text = place.jriffle("report").exits(1).stdout;
    let sarif = place.jriffle("report --format sarif").exits(1).stdout;
    for bean in ["Parcel", "Route"] {
        assert_has(
            &text,
            &format!(
                "{bean} has members whose order matters (Class.getDeclaredFields) at {bean}.java:3 (1 test)"
            ),
        );
        for output in [&text, &sarif, &place.read(".jriffle/report.html")] {
            assert_has(output, &format!("shop.{bean} (src/shop/{bean}.java:3)"));
        }
        assert_has(&sarif, &format!("org.lib.Mapper.write for shop.{bean}"));
    }
}

#[test]
fn a_written_cause_accepts_only_its_subject_and_one_without_accepts_all() {
    let place = Place::with(&with_subjects(["Parcel", "Parcel"]));
    place.jriffle(WRITE).exits(0);
    let later = with_subjects(["Parcel", "Route"]);
    place.write(".jriffle/report.json", later.to_string());
    let report = place.json(CHECK, 1);
    assert_eq!(
        accepted(&report),
        ["shop.CacheTest#evicts", "shop.JsonTest#fields[2]"]
    );
    assert_eq!(report["stale_baseline"], json!([]));

    place.write("accepted.txt", CAUSES);
    let report = place.json(CHECK, 0);
    assert_eq!(accepted(&report).len(), 3);
    assert!(!report["stale_baseline"].to_string().contains(FIELDS));
}

#[test]
fn the_summary_groups_tests_by_cause() {
    let place = Place::with(&debugged());
    assert_eq!(
        place.jriffle("report").exits(1).stdout,
        include_str!("causes.txt")
    );
    let printed = place.json("report", 1);
    for (key, value) in debugged().as_object().unwrap() {
        assert_eq!(&printed[key], value, "{key}");
    }
}

#[test]
fn the_largest_group_comes_first_and_is_cut_short() {
    let mut results = debugged();
    let mut test = results["tests"][0].clone();
    list(&mut test["debug"]["causes"]).truncate(1);
    for number in 0..39 {
        test["name"] = json!(format!("shop.ManyTest#case{number}"));
        list(&mut results["tests"]).push(test.clone());
    }
    let printed = Place::with(&results).jriffle("report").exits(1).stdout;
    assert_eq!(
        printed.lines().nth(2),
        Some("Cache.oldest depends on HashMap at Cache.java:20 (40 tests)")
    );
    assert_has(&printed, "... and 30 more\n");
}

#[test]
fn each_execution_has_a_debug_file_while_it_has_a_diagnosis() {
    let results = debugged();
    let place = Place::with(&results);
    place.jriffle("report").exits(1);
    let file = place.read(".jriffle/reverse-1/debug");
    let diagnosis = &results["tests"][3]["debug"];
    assert!(file.starts_with("shop.JsonTest#fields[2]\n"), "{file}");
    assert_has(&file, diagnosis["replay"].as_str().unwrap());
    assert_eq!(file.matches("\tat ").count(), 10);
    assert_has(
        &place.read(".jriffle/stable-1728662762/debug"),
        "did not come back",
    );

    place.write(".jriffle/report.json", sample().to_string());
    place.jriffle("report").exits(1);
    assert!(!place.path(".jriffle/reverse-1/debug").exists());
}

#[test]
fn users_text_in_a_cause_is_harmless() {
    let place = Place::with(&debugged_with_markup());
    let text = place.jriffle("report").exits(1).stdout;
    assert_has(&text, &format!("mapper.write(value);{MARKUP_SHOWN}\n"));
    let files = ["reverse-1/debug", "report.html"].map(|f| place.read(&format!(".jriffle/{f}")));
    for output in files.into_iter().chain([text]) {
        assert!(
            !output.contains(['\u{1b}', '\0', '\r', '\u{202e}']),
            "{output}"
        );
    }
    place.jriffle(WRITE).exits(0);
    assert_eq!(place.json(CHECK, 0)["stale_baseline"], json!([]));
}

#[test]
fn a_test_is_accepted_only_if_all_of_its_causes_are() {
    let place = Place::with(&debugged());
    place.write("accepted.txt", CAUSES);
    assert_eq!(accepted(&place.json(CHECK, 0)).len(), 3);
    place.write("accepted.txt", format!("version 1\n{FIELDS}\n"));
    assert_eq!(accepted(&place.json(CHECK, 1)), ["shop.JsonTest#fields[2]"]);

    place.write(".jriffle/report.json", sample().to_string());
    assert_has(&place.jriffle(CHECK).exits(1).stderr, "run `jriffle debug`");
    place.write("accepted.txt", "version 1\ncause HashMap\n");
    place.refuses(CHECK, "accepted.txt:2: `cause` needs `API at METHOD`");
}

#[test]
fn only_a_shared_cause_is_written() {
    let evicts = "test shop.CacheTest#evicts";
    let parcel = format!("{FIELDS} for shop.Parcel");
    let tests = vec![
        evicts,
        "test shop.JsonTest#fields[2]",
        "test shop.QueueTest#drains",
    ];
    for (results, entries) in [
        (
            with_subjects(["Parcel", "Parcel"]),
            vec![parcel.as_str(), evicts],
        ),
        (with_subjects(["Parcel", "Route"]), tests.clone()),
        // With no subject, the entry would accept all that goes through the library.
        (with_shared_cause(), tests.clone()),
        (debugged(), tests),
    ] {
        let place = Place::with(&results);
        place.write("accepted.txt", "version 1\n");
        place.jriffle(WRITE).exits(0);
        assert_eq!(
            Vec::from_iter(
                place
                    .read("accepted.txt")
                    .lines()
                    .skip(1)
                    .filter(|it| !it.starts_with('#'))
            ),
            entries
        );
    }
}

#[test]
fn a_cause_is_stale_only_if_every_finding_has_others() {
    let gone = "cause HashMap at a.Gone.b";
    let mut filtered = with_shared_cause();
    filtered["filter"] = json!(["shop.*"]);
    for (results, stale) in [
        (with_shared_cause(), json!([gone])),
        (debugged(), json!([])),
        (filtered, json!([])),
    ] {
        let place = Place::with(&with_defaults(results));
        place.write("accepted.txt", format!("{CAUSES}{gone}\n"));
        assert_eq!(place.json(CHECK, 0)["stale_baseline"], stale);
    }
}

#[test]
fn debug_uses_the_stored_command_and_keeps_the_results_if_it_fails() {
    let place = Place::with(&debugged());
    place.write("jriffle.toml", "command = ['./configured']");
    place.refuses("debug", "run-tests");
    place.refuses("debug -- ./given", "given");
    place.refuses("debug --budget 0", "from 1 to 100000");
    assert_eq!(place.json("report", 1)["tests"], debugged()["tests"]);
}

#[test]
fn debug_leaves_failing_tests_alone() {
    let place = Place::with(&with_nothing_to_debug());
    assert_eq!(place.json("debug", 0)["tests"], json!([]));
    assert_has(&place.jriffle("debug").succeeds(), "no finding to debug");
    assert_eq!(
        place.json("report", 0)["tests"],
        with_nothing_to_debug()["tests"]
    );
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn a_named_test_that_passes_is_listed_without_a_cause() {
    let name = "c.CausesTest#bFillsACache";
    let project = Project::new("causes").with("maven", "3.9.16", 8);
    let printed = project
        .jriffle(&["debug", "--format", "json", name])
        .succeeds();
    let tests = &serde_json::from_str::<Value>(&printed).unwrap()["tests"];
    assert_eq!(
        [&tests[0]["name"], &tests[0]["causes"]],
        [&json!(name), &json!([])]
    );
    assert_has(
        tests[0]["remark"].as_str().unwrap(),
        "No test of this name failed",
    );
}
