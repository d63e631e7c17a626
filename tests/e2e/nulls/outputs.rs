//! Text, lists, SARIF and the baseline.

use std::collections::BTreeSet;
use std::fs;

use super::*;
use crate::support::sarif::assert_valid;

const SAMPLE: &str = include_str!("../../data/formats/baseline-1-nulls.txt");

#[test]
fn package_and_top_narrow_the_report() {
    let library = found(nulls(&cases()).args(["--package", "lib."]), 0);
    let classes = list(&library["nullable"])
        .iter()
        .map(|it| text(&it["class"]));
    assert_eq!(
        BTreeSet::from_iter(classes),
        BTreeSet::from(["lib.Repo", "lib.Repo$Names", "lib.Repo$Table"])
    );
    assert_eq!(with(&library["nullable"], "box")["unchecked"], 0);

    let (all, top) = (
        found(&mut nulls(&cases()), 1),
        found(nulls(&cases()).args(["--top", "2"]), 1),
    );
    for key in ["nullable", "sites"] {
        assert_eq!(list(&top[key]), &list(&all[key])[..2]);
    }
    assert_eq!(top["new_sites"], list(&all["sites"]).len());
}

#[test]
fn less_likely_sites_are_counted_and_listed_on_request() {
    let habit = cases().join("app/Habit.class");
    assert_eq!(found(&mut nulls(&habit), 0)["held_back"], 4);
    assert_eq!(
        list(&found(nulls(&habit).arg("--all"), 1)["sites"]).len(),
        4
    );
    let sure = found(nulls(&cases()).args(["--min-confidence", "0.6"]), 1);
    assert!(
        list(&sure["sites"])
            .iter()
            .all(|site| site["confidence"].as_f64() >= Some(0.6))
    );
    assert!(sure["held_back"].as_u64() > Some(4));
}

#[test]
fn getters_are_trusted_only_in_a_project_that_checks_some() {
    for (checked, held_back) in [(9, 0), (10, 30)] {
        let scratch = temp_dir();
        let member = |at: usize| {
            let usage = if at < checked {
                "== null"
            } else {
                ".isEmpty()"
            };
            format!(
                "String get{at}() {{ return on ? null : \"\"; }} boolean use{at}() {{ return get{at}() {usage}; }}\n"
            )
        };
        let members: String = (0..checked + 30).map(member).collect();
        compile_source(
            scratch.path(),
            &format!("class Source {{ boolean on; {members} }}"),
            &[],
        );
        let report = found(&mut nulls(scratch.path()), i32::from(held_back == 0));
        assert_eq!(report["held_back"], held_back);
    }
}

#[test]
fn text_lists_and_sarif_name_the_line_and_the_null() {
    let scratch = temp_dir();
    let [methods, sites] = ["methods.tsv", "é b/sites.tsv"].map(|name| scratch.path().join(name));
    let printed = nulls(&cases())
        .arg("--nullable-out")
        .arg(&methods)
        .arg("--sites-out")
        .arg(&sites)
        .exits(1)
        .stdout;
    let line = 1 + UNCHECKED
        .lines()
        .position(|line| line.ends_with("unboxing parse"))
        .unwrap();
    let origin = format!("lib.Repo.parse(Repo.java:{})", line_of("from parse"));
    let entry = format!(
        "0.50  app.Unchecked.uses(Unchecked.java:{line})\n        unboxes the result of lib.Repo#parse\n        null comes from {origin}\n"
    );
    assert!(printed.contains(&entry), "{printed}");
    assert!(
        fs::read_to_string(&methods)
            .unwrap()
            .starts_with(&format!("lib.Repo#parse\t11\t1\t0\t{origin}\n"))
    );
    assert!(fs::read_to_string(&sites).unwrap().contains(&format!(
        "app.Unchecked#uses\t{line}\tlib.Repo#parse\t0.50\t{origin}\n"
    )));

    let clash = nulls(&cases())
        .arg("--nullable-out")
        .arg(&sites)
        .arg("--sites-out")
        .arg(&sites)
        .exits(2);
    assert!(clash.stderr.contains("named twice"), "{clash:?}");

    let sarif = nulls(&cases())
        .args(["--format", "sarif"])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .exits(1)
        .stdout;
    let log: Value = serde_json::from_str(&sarif).unwrap();
    assert_valid(&log);
    let results = list(&log["runs"][0]["results"]);
    let result = results
        .iter()
        .find(|it| text(&it["message"]["text"]).contains("unboxes"))
        .unwrap();
    let place = |it: &Value| {
        json!([
            it["physicalLocation"]["artifactLocation"]["uri"],
            it["physicalLocation"]["region"]["startLine"]
        ])
    };
    assert_eq!(
        place(&result["locations"][0]),
        json!(["tests/fixtures/nulls/cases/app/Unchecked.java", line])
    );
    assert_eq!(
        place(&result["relatedLocations"][0]),
        json!([
            "tests/fixtures/nulls/cases/lib/Repo.java",
            line_of("from parse")
        ])
    );
}

#[test]
fn a_baseline_accepts_sites_and_keeps_what_this_run_cannot_judge() {
    let scratch = temp_dir();
    let file = scratch.path().join("baseline.txt");
    fs::write(&file, format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"))).unwrap();
    let judged = || {
        let mut command = nulls(&cases());
        command.arg("--baseline").arg(&file);
        command
    };
    let report = found(&mut judged(), 1);
    let accepted = list(&report["sites"])
        .iter()
        .filter(|site| site["accepted"] == true);
    assert_eq!(
        Vec::from_iter(accepted.map(|site| &site["callee"])),
        ["lib.Repo#box"]
    );
    assert_eq!(
        report["stale_baseline"],
        json!(["null lib.Repo#find in app.Correct#tests"])
    );

    judged().args(["--write-baseline", "--top", "1"]).exits(0);
    let written = fs::read_to_string(&file).unwrap();
    for line in SAMPLE.lines() {
        assert_eq!(
            written.contains(&format!("{line}\r\n")),
            !line.contains("Correct"),
            "{written}"
        );
    }
    assert_eq!(found(&mut judged(), 0)["stale_baseline"], json!([]));

    fs::write(&file, written.replace(" in ", "\u{a0}in\t")).unwrap();
    judged().exits(0);
    fs::write(&file, "version 1\nnull a.B#c\n").unwrap();
    assert!(judged().exits(2).stderr.contains("baseline.txt:2"));
}
