//! Text, JSON and JUnit XML, and the exit code.

use roxmltree::Document;

use super::*;

fn count(xml: &str, tag: &str) -> usize {
    let document = Document::parse(xml).unwrap();
    document
        .descendants()
        .filter(|node| node.has_tag_name(tag))
        .count()
}

#[test]
fn the_stored_sample_reads_back_whole() {
    let place = Place::with(&sample());
    let printed = place.json("report", 1);
    for (key, value) in sample().as_object().unwrap() {
        assert_eq!(&printed[key], value, "{key}");
    }
    let stored: Value = serde_json::from_str(&place.read(".jriffle/report.json")).unwrap();
    assert_eq!(stored, printed);
}

#[test]
fn the_summary_says_what_failed_and_how_to_replay_it() {
    let mut results = sample();
    results["tests"][4]["only_in_full"] = json!(true);
    let printed = Place::with(&results).jriffle("report").exits(1).stdout;
    assert_eq!(printed, include_str!("summary.txt"));
}

#[test]
fn junit_fails_only_for_new_findings() {
    let place = Place::with(&sample());
    place.jriffle("report").exits(1);
    let xml = place.read(".jriffle/junit.xml");
    let counts = ["testsuite", "testcase", "failure", "skipped", "error"].map(|t| count(&xml, t));
    assert_eq!(counts, [2, 9, 3, 4, 0]);

    place.write("accepted.txt", BASELINE);
    place.jriffle("report --baseline accepted.txt").exits(0);
    assert_eq!(count(&place.read(".jriffle/junit.xml"), "failure"), 0);
}

#[test]
fn users_text_is_harmless_in_every_format() {
    let place = Place::with(&with_markup());
    let text = place.jriffle("report").exits(1).stdout;
    assert_has(&text, &format!("shop.CacheTest#evicts{MARKUP_SHOWN}\n"));
    assert_eq!(place.json("report", 1)["tests"], with_markup()["tests"]);

    let xml = place.read(".jriffle/junit.xml");
    let document = Document::parse(&xml).unwrap();
    let failure = document
        .descendants()
        .find(|n| n.has_tag_name("failure"))
        .unwrap();
    assert_has(failure.attribute("message").unwrap(), MARKUP_SHOWN);
    assert_has(failure.text().unwrap(), MARKUP_SHOWN);
    assert_has(
        failure.parent().unwrap().attribute("name").unwrap(),
        MARKUP_SHOWN,
    );

    let failures = place.read(".jriffle/stable-2359561649/failures");
    for output in [text, xml, failures, place.read(".jriffle/report.html")] {
        assert!(
            !output.contains(['\u{1b}', '\0', '\r', '\u{202e}']),
            "{output}"
        );
    }
}

#[test]
fn incomplete_results_are_never_nothing_found() {
    Place::with(&without_findings()).jriffle("report").exits(0);
    for (key, value, gap) in [
        (
            "complete",
            json!(false),
            "before every failure had a verdict",
        ),
        ("executions", json!([]), "only 0 of 3 executions ended"),
        ("suite", json!([]), "no test ran"),
    ] {
        for (mut results, code) in [(without_findings(), 2), (sample(), 1)] {
            results[key] = value.clone();
            let place = Place::with(&results);
            let text = place.jriffle("report").exits(code).stdout;
            assert_has(&text, gap);
            assert!(!text.contains("no order-dependent"), "{text}");
            assert_eq!(count(&place.read(".jriffle/junit.xml"), "error"), 1);
        }
    }
}

#[test]
fn a_closed_stdout_keeps_the_exit_code() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    Place::with(&sample())
        .jriffle("report")
        .stdout(writer)
        .exits(1);
}

#[test]
fn unreadable_results_are_named() {
    let place = Place::empty();
    place.refuses("report", "there are no results at .jriffle");
    let whole = sample().to_string();
    for (content, why) in [
        (r#"{"schema": 2}"#, "report.json has schema 2"),
        (&whole[..whole.len() / 2], "report.json is damaged"),
        (r#"{"schema": 1}"#, "report.json is damaged: missing field"),
        (
            &whole.replace(r#""runs":3"#, r#""runs":9999999999"#),
            "cannot have 9999999999 runs",
        ),
    ] {
        place.write(".jriffle/report.json", content);
        place.refuses("report", why);
    }
}
