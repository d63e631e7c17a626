//! Tests that are unjudged or left out, and findings that await a cause.

use roxmltree::Document;

use super::*;
use crate::support::sarif::assert_valid;

const WARMS: &str = "shop.CacheTest#warms";

fn with_remark(mut results: Value, list: &str) -> Value {
    results[list] = json!([{"name": WARMS, "reason": MARKUP}]);
    results
}

/// The tag and the message of what junit.xml says of a test that did not pass.
fn junit_status(place: &Place, name: &str) -> [String; 2] {
    let xml = place.read(".jriffle/junit.xml");
    let document = Document::parse(&xml).unwrap();
    let case = document
        .descendants()
        .find(|it| it.attribute("name") == Some(name));
    let status = case.unwrap().first_element_child().expect("it passed");
    [
        status.tag_name().name(),
        status.attribute("message").unwrap(),
    ]
    .map(str::to_owned)
}

fn sarif_notifications(place: &Place, command: &str, code: i32) -> String {
    let printed = place
        .jriffle(&format!("{command} --format sarif"))
        .exits(code);
    let log: Value = serde_json::from_str(&printed.stdout).unwrap();
    assert_valid(&log);
    let invocation = &log["runs"][0]["invocations"][0];
    assert_eq!(invocation["executionSuccessful"], true);
    assert_eq!(
        invocation["toolExecutionNotifications"][0]["level"],
        "warning"
    );
    invocation["toolExecutionNotifications"].to_string()
}

#[test]
fn an_unjudged_test_is_in_every_report_and_never_a_success() {
    let results = with_remark(with_nothing_to_debug(), "unjudged");
    let place = Place::with(&results);
    for command in ["report", "debug"] {
        let text = place.jriffle(command).exits(2).stdout;
        assert_has(text.lines().next().unwrap(), "1 unjudged test");
        assert_has(&text, &format!("  {WARMS}\n    {MARKUP_SHOWN}\n"));
        assert!(!text.contains("no order-dependent"), "{text}");
        assert_eq!(place.json(command, 2)["unjudged"], results["unjudged"]);
        assert_eq!(junit_status(&place, "warms"), ["error", MARKUP_SHOWN]);
        assert_has(
            &sarif_notifications(&place, command, 2),
            "warms is unjudged: <b>",
        );
    }
    Place::with(&with_remark(sample(), "unjudged"))
        .jriffle("report")
        .exits(1);
}

#[test]
fn a_baseline_neither_accepts_nor_drops_an_unjudged_test() {
    let mut results = with_remark(without_findings(), "unjudged");
    list(&mut results["unjudged"]).push(json!({"name": "shop.RowsTest", "reason": "Lost."}));
    let place = Place::with(&results);
    let baseline = format!(
        "version 1\ncause HashMap at a.B.c\ntest {WARMS}\ntest {WARMS}[\"x\"]\ntest shop.RowsTest#a[1]\n"
    );
    place.write("accepted.txt", format!("{baseline}test shop.GoneTest#a\n"));
    place
        .jriffle("report --baseline accepted.txt --write-baseline")
        .exits(2);
    assert_eq!(place.read("accepted.txt"), baseline);
}

#[test]
fn a_test_that_was_left_out_is_named_and_skipped() {
    let place = Place::with(&with_remark(without_findings(), "left_out"));
    let text = place.jriffle("report").succeeds();
    assert_has(&text, &format!("  {WARMS}\n    {MARKUP_SHOWN}\n"));
    assert_eq!(junit_status(&place, "warms"), ["skipped", MARKUP_SHOWN]);
    // The stored sample has this one in `not_run` alone.
    let [tag, why] = junit_status(&place, "rounds");
    assert_eq!(tag, "skipped");
    assert_has(&why, "did not run in stable-1728662762");
}

#[test]
fn every_report_counts_the_findings_that_await_a_cause() {
    const SAID: &str = "2 findings have no cause yet";
    let mut results = sample();
    (results["awaiting_cause"], results["launches"]) = (json!(2), json!(17));
    let place = Place::with(&results);
    assert_has(&place.jriffle("report").exits(1).stdout, SAID);
    assert_has(&place.read(".jriffle/report.html"), SAID);
    assert_has(&junit_status(&place, "debugging has ended")[1], SAID);
    assert_has(&sarif_notifications(&place, "report", 1), SAID);
    let json = place.json("report", 1);
    assert_eq!([&json["awaiting_cause"], &json["launches"]], [2, 17]);
}

#[test]
fn the_control_varies_nothing() {
    let mut results = without_findings();
    results["schedule"]["mode"] = json!("off");
    results["executions"] = json!([]);
    let text = Place::with(&results).jriffle("report").exits(2).stdout;
    assert_has(
        &text,
        "Varied: nothing. Not varied: collections, test-order",
    );
}

#[test]
fn executions_in_which_nothing_ran_are_no_success() {
    let mut results = without_findings();
    for execution in list(&mut results["executions"]) {
        (execution["tests_run"], execution["failed"]) = (json!(0), json!([]));
    }
    let refused = Place::with(&results).jriffle("report").exits(2);
    assert_has(&refused.stderr, "no test ran in any execution");
}
