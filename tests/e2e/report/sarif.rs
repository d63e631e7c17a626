//! SARIF, against the OASIS schema.

use super::*;
use crate::support::sarif::assert_valid;

/// The results of `jriffle report`, from a log that is valid.
fn alerts(place: &Place, flags: &str, code: i32) -> Vec<Value> {
    let printed = place
        .jriffle(&format!("report --format sarif{flags}"))
        .exits(code);
    let mut log: Value = serde_json::from_str(&printed.stdout).unwrap();

    assert_valid(&log);
    list(&mut log["runs"][0]["results"]).clone()
}

#[test]
fn each_cause_and_each_unexplained_test_is_a_result() {
    let place = Place::with(&debugged());
    place.write("accepted.txt", "version 1\ntest shop.CacheTest#evicts\n");
    let results = alerts(&place, " --baseline accepted.txt", 1);
    let each =
        |pointer: &str| Value::from_iter(results.iter().map(|r| r.pointer(pointer).cloned()));
    assert_eq!(
        each("/ruleId"),
        json!(["unspecified-order", "order-dependent-test"])
    );
    // The accepted cause is left out, and a test with no source still has a file.
    assert_eq!(
        each("/locations/0/physicalLocation/artifactLocation/uri"),
        json!(["a%20b/%C3%A9/src/shop/Json.java", "shop/QueueTest.java"])
    );
    assert_eq!(
        each("/locations/0/physicalLocation/region/startLine"),
        json!([12, 1])
    );
    let message = results[0]["message"]["text"].as_str().unwrap();
    for part in [
        "breaks 2 tests",
        "failing order: b, a",
        "Sort the fields",
        r"test: shop.JsonTest#fields\[2\]",
        "2 causes together",
        "--only",
    ] {
        assert_has(message, part);
    }
}

#[test]
fn fingerprints_are_distinct_and_survive_moved_lines() {
    let fingerprints = |first: u32, second: u32| {
        let mut results = debugged();
        for (test, cause, line) in [(0, 1, first), (3, 0, second)] {
            let cause = &mut results["tests"][test]["debug"]["causes"][cause];
            cause["site"] = json!(format!("shop.Json.render(Json.java:{line})"));
            cause["source"]["line"] = json!(line);
        }
        let results = alerts(&Place::with(&results), "", 1);
        Vec::from_iter(results.iter().map(|r| r["partialFingerprints"].clone()))
    };
    let before = fingerprints(12, 14);
    assert_ne!(before[0], before[1]);
    assert_eq!(before, fingerprints(32, 37));
}

#[test]
fn any_results_give_a_valid_log() {
    assert_eq!(
        alerts(&Place::with(&debugged_with_markup()), "", 1).len(),
        3
    );
    assert_eq!(alerts(&Place::with(&sample()), "", 1).len(), 3);
    assert!(alerts(&Place::with(&without_findings()), "", 0).is_empty());
}

#[test]
fn only_some_commands_offer_it() {
    let place = Place::with(&with_nothing_to_debug());
    place.refuses("test --format sarif", "possible values: text, json]");
    place.write("jriffle.toml", "format = 'sarif'");
    assert_has(&place.jriffle("debug").succeeds(), r#""version": "2.1.0""#);
}
