//! What `jriffle nulls` finds.

mod inputs;
mod outputs;
mod signs;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Run, compile, jriffle, maven_jar, newest, temp_dir};

const UNCHECKED: &str = include_str!("../fixtures/nulls/cases/app/Unchecked.java");
const REPO: &str = include_str!("../fixtures/nulls/cases/lib/Repo.java");

fn cases() -> PathBuf {
    compile("nulls/cases", 8, &[])
}

fn compile_source(folder: &Path, source: &str, libraries: &[&Path]) {
    std::fs::write(folder.join("Source.java"), source).unwrap();
    let mut javac = Command::new(newest().tool("javac"));
    javac.args(["-J-XX:TieredStopAtLevel=1", "Source.java"]);
    for library in libraries {
        javac.arg("-cp").arg(library);
    }
    javac.current_dir(folder).succeeds();
}

fn nulls(path: &Path) -> Command {
    let mut command = jriffle();
    command.arg("nulls").arg(path);
    command
}

fn found(command: &mut Command, code: i32) -> Value {
    serde_json::from_str(&command.args(["--format", "json"]).exits(code).stdout).unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn with<'a>(items: &'a Value, method: &str) -> &'a Value {
    let item = list(items).iter().find(|item| item["method"] == method);
    item.unwrap_or_else(|| panic!("no {method} in {items:#}"))
}

fn line_of(tag: &str) -> usize {
    1 + REPO.lines().position(|line| line.ends_with(tag)).unwrap()
}

#[test]
fn the_tagged_lines_are_reported_and_no_others() {
    let tagged = UNCHECKED.lines().zip(1..);
    let tag = |(line, number): (&str, u32)| {
        Some(format!(
            "app.Unchecked {number} {}",
            line.split_once(" // ")?.1
        ))
    };
    let mut expected: Vec<_> = tagged.filter_map(tag).collect();
    expected.sort();
    // Accessors, string concatenation and private calls are compiled differently.
    for release in [8, newest().feature] {
        let report = found(&mut nulls(&compile("nulls/cases", release, &[])), 1);
        let describe = |site: &Value| {
            let callee = text(&site["callee"]).split_once('#').unwrap().1;
            format!(
                "{} {} {} {callee}",
                text(&site["class"]),
                site["line"],
                text(&site["use"])
            )
        };
        let mut listed: Vec<_> = list(&report["sites"]).iter().map(describe).collect();
        listed.sort();
        assert_eq!(listed, expected);
        assert_eq!(report["problems"], json!([]));
    }
}

#[test]
fn methods_are_ranked_and_lead_to_their_null() {
    let report = found(&mut nulls(&cases()), 1);
    let nullable = &report["nullable"];
    let counts = |method| {
        ["score", "unchecked", "checked"].map(|key| with(nullable, method)[key].as_i64().unwrap())
    };
    assert_eq!(counts("parse"), [11, 1, 0]);
    assert_eq!(counts("box"), [2, 2, 0]);
    assert_eq!(counts("getOwner"), [0, 1, 1]);
    assert!(list(nullable).is_sorted_by_key(|method| -method["score"].as_i64().unwrap()));
    for (method, tag) in [
        ("outer", "from find"),
        ("viaLocal", "from viaLocal"),
        ("parse", "from parse"),
    ] {
        assert_eq!(with(nullable, method)["null_from"]["line"], line_of(tag));
    }
    assert_eq!(with(nullable, "trim")["only_for_null_argument"], true);
    let names = Vec::from_iter(list(nullable).iter().map(|method| text(&method["method"])));
    assert!(
        names.contains(&"next"),
        "nobody calls it, and still it counts"
    );
    assert!(
        !["never", "orThrow", "present"]
            .iter()
            .any(|name| names.contains(name)),
        "{names:?}"
    );

    let confidence = |method| {
        with(&report["sites"], method)["confidence"]
            .as_f64()
            .unwrap()
    };
    assert!(confidence("checkedOnceOnly") > confidence("reference"));
    assert!(
        confidence("reference") > confidence("stores"),
        "others check `find`, and nobody checks `box`"
    );
    assert!(
        list(&report["sites"])
            .is_sorted_by(|a, b| a["confidence"].as_f64() >= b["confidence"].as_f64())
    );
}

#[test]
fn zookeepers_known_bugs_are_found_in_the_releases_that_have_them() {
    let bugs = [
        (
            "ZKDatabase",
            "calculateTxnLogSizeLimit",
            "#findMostRecentSnapshot",
        ),
        ("ReferenceCountedACLCache", "deserialize", "#startVector"),
        ("NIOServerCnxnFactory", "addCnxn", "#getSocketAddress"),
    ];
    for (version, expected) in [
        ("3.4.11", [false, true, false]),
        ("3.5.3-beta", [true; 3]),
        ("3.5.4-beta", [false, false, true]),
    ] {
        let mut command = nulls(&maven_jar(&format!(
            "org.apache.zookeeper:zookeeper:{version}"
        )));
        let report = found(command.env("RAYON_NUM_THREADS", "1"), 1);
        let is_found = |(class, method, callee): (&str, &str, &str)| {
            let is_it = |site: &Value| {
                text(&site["class"]).ends_with(class)
                    && site["method"] == method
                    && text(&site["callee"]).ends_with(callee)
            };
            list(&report["sites"]).iter().any(is_it)
        };
        assert_eq!(bugs.map(is_found), expected, "{version}");
        let again = command.env("RAYON_NUM_THREADS", "7").exits(1).stdout;
        assert_eq!(serde_json::from_str::<Value>(&again).unwrap(), report);
    }
}

#[test]
fn the_jdk_does_what_the_specs_say() {
    let mut claims = Vec::new();
    let mut patterns = Vec::new();
    for file in [
        include_str!("../../specs/nulls/refuses-null.toml"),
        include_str!("../../specs/nulls/returns-null.toml"),
        include_str!("../../specs/nulls/lookups.toml"),
        include_str!("../../specs/nulls/corrections.toml"),
    ] {
        let file: Value = toml::from_str(file).unwrap();
        for api in list(&file["api"]) {
            // With no position, the method only has to exist.
            let positions = api.get("refuses").cloned().unwrap_or(json!([-1]));
            for method in list(&api["methods"]) {
                patterns.push(format!(" {} ", text(method)));
                for class in list(&api["classes"]) {
                    claims.extend(
                        list(&positions)
                            .iter()
                            .map(|at| format!("{} {} {at}", text(class), text(method))),
                    );
                }
            }
        }
    }
    let mut java = newest().java();
    java.arg("-cp")
        .arg(compile("nulls/refusals", 11, &[]))
        .arg("Refusals");
    let scratch = temp_dir();
    let printed = java.args(claims).current_dir(scratch.path()).succeeds();
    assert_eq!(
        Vec::from_iter(printed.lines().filter(|line| !line.starts_with("holds "))),
        [""; 0]
    );
    patterns.retain(|pattern| !printed.contains(pattern));
    assert_eq!(patterns, [""; 0]);
}
