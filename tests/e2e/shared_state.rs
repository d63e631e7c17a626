//! `test-order` and `rerun` on JUnit 4, JUnit 5 and TestNG.

use std::fs;

use serde_json::{Value, json};

use crate::report::assert_has;
use crate::support::Run;
use crate::support::project::{Project, finding, verdicts};

#[test]
fn partners_and_state_are_named_and_declared_orders_are_kept() {
    let project = Project::new("shared-state");
    let printed = project
        .jriffle(&[
            "test",
            "--vary",
            "test-order,rerun",
            "--runs",
            "1",
            "--debug",
        ])
        .exits(1);
    let report = project.report();
    assert_eq!(
        verdicts(&report),
        [
            "five s.BRedTest#byDefault test-order-dependent",
            "five s.FileTest#writes fails-on-rerun",
            "four s.BNeedsTest#greets test-order-dependent",
            "ng s.CountTest#checks test-order-dependent",
        ],
        "{}",
        printed.stdout
    );
    assert_eq!(report["unjudged"], json!([]));
    for (name, why) in [
        ("s.PoolTest#submits", "only once"),
        ("s.OnceTest", "only once"),
        ("s.WholeTest", "As a whole"),
    ] {
        let mut left_out = report["left_out"].as_array().unwrap().iter();
        let reason = left_out
            .find(|it| it["name"] == name)
            .map(|it| it["reason"].to_string());
        assert_has(&reason.unwrap_or_default(), why);
    }
    for (name, partners, partner, subject, line) in [
        (
            "s.BRedTest#byDefault",
            "needs",
            Some("s.ASetsTest#overrides"),
            "system property s.retries",
            "// sets the property",
        ),
        (
            "s.FileTest#writes",
            "needs",
            None,
            "file target/once.txt",
            "// creates the file",
        ),
        (
            "s.BNeedsTest#greets",
            "passes_after",
            Some("s.AFillsTest#registers"),
            "s.Registry.INSTANCE.names[\"admin\"]",
            "// fills the map",
        ),
        (
            "s.CountTest#checks",
            "needs",
            Some("s.CountTest#counts"),
            "s.CountTest.calls",
            "// counts",
        ),
    ] {
        let found = finding(&report, name);
        assert_eq!(found[partners], json!(Vec::from_iter(partner)), "{name}");
        let cause = &found["debug"]["causes"][0];
        assert_eq!(
            (&cause["subject"], &cause["guess"]),
            (&json!(subject), &Value::Null)
        );
        assert_has(cause["source"]["text"].as_str().unwrap(), line);
    }
    assert!(project.folder.join("five/target/once.txt").exists());
    for name in ["s.BNeedsTest#greets", "s.CountTest#checks"] {
        project
            .paste(finding(&report, name)["replay"].as_str().unwrap())
            .exits(1);
    }

    let sarif = project.jriffle(&["report", "--format", "sarif"]).exits(1);
    assert_has(&sarif.stdout, r#""ruleId": "fails-on-rerun""#);
    let junit = fs::read_to_string(project.folder.join(".jriffle/junit.xml")).unwrap();
    assert_has(&junit, r#"type="test-order-dependent""#);
    project.write(
        "accepted.txt",
        "version 1\ntest s.FileTest#writes (in five)\ntiming s.Other#test\n",
    );
    let accept = ["report", "--baseline", "accepted.txt"];
    assert_has(
        &project.jriffle(&accept).exits(1).stdout,
        "SUMMARY: 4 findings",
    );
    project.jriffle(&accept).arg("--write-baseline").succeeds();
    let baseline = fs::read_to_string(project.folder.join("accepted.txt")).unwrap();
    for line in [
        "\nrerun s.FileTest#writes (in five)",
        "\ntest-order s.CountTest#checks (in ng)",
        "\ntiming s.Other#test",
    ] {
        assert_has(&baseline, line);
    }
}
