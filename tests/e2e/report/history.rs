//! `jriffle history`.

use super::*;

/// A letter of each row is a run: `F` if the test has failed in it.
pub fn with_runs(rows: &[(&str, &str)]) -> (Place, String) {
    let place = Place::empty();
    let escaped = |text: &str| {
        text.replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('"', "&quot;")
    };
    let run = |at: usize| {
        let case = |(name, marks): &(&str, &str)| {
            let name = escaped(name);
            let failure = format!(r#"<failure type="a.Late" message="{name} took {at} ms"/>"#);
            let inside = if &marks[at..=at] == "F" { &failure } else { "" };
            format!(r#"<testcase classname="a.T" name="{name}">{inside}</testcase>"#)
        };
        let cases = String::from_iter(rows.iter().map(case));
        let report =
            format!(r#"<testsuite timestamp="2027-01-01T00:{at:02}:00">{cases}</testsuite>"#);
        place.write(&format!("run-{at}/TEST-a.T.xml"), report);
        format!("run-{at}")
    };
    let runs = Vec::from_iter((0..rows[0].1.len()).map(run)).join(" ");
    (place, runs)
}

#[test]
fn the_table_the_json_and_the_job_summary_rank_the_tests_and_name_a_bad_file() {
    let (place, runs) = with_runs(&[
        ("mended", "FF...."),
        ("flaky", "F.F.F."),
        ("steady", "......"),
    ]);
    place.write("run-2/TEST-cut.xml", "<testsuite>");
    let mut history = place.jriffle(&format!("history {runs}"));
    let table = history.env("GITHUB_STEP_SUMMARY", "summary.md").succeeds();
    assert_eq!(
        table.replace('\\', "/"),
        "jriffle HISTORY: 1 flaky, 1 mended in 6 runs

status  failed  red runs  first  last   test
flaky   3 of 6  3         run-0  run-4  a.T#flaky
    3x a.Late: flaky took 4 ms
mended  2 of 6  2         run-0  run-1  a.T#mended
    2x a.Late: mended took 1 ms

Not read: run-2/TEST-cut.xml: it is damaged at line 1: it ends too early.
"
    );
    assert_has(&place.read("summary.md"), table.trim_end());
    let printed = place.json(&format!("history {runs}"), 0);
    let expected = json!({"name": "a.T#flaky", "status": "flaky", "runs": 6, "failures": 3, "first_failure": "run-0", "last_failure": "run-4"});
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&printed["tests"][0][key], value);
    }
    place.refuses("history run-9", "run-9: there is no such file");
}

#[test]
fn the_baseline_gains_a_flaky_test_and_loses_it_once_its_rate_would_have_shown() {
    let marks = format!("F.F.F.F.FF{}", ".".repeat(6));
    let (place, runs) = with_runs(&[
        ("flaky", &marks),
        ("broken", "..........FFFFFF"),
        ("steady", "................"),
    ]);
    let runs = Vec::from_iter(runs.split(' '));
    let write = |runs: &[&str]| {
        let arguments = format!(
            "history --store h.db --baseline b.txt --write-baseline {}",
            runs.join(" ")
        );
        place.jriffle(&arguments).succeeds();
        place.read("b.txt")
    };
    // At 6 in 10, five passes in a row come a little more often than once in 100.
    assert_has(
        &write(&runs[..15]),
        "version 1\nflaky a.T#flaky  # failed in 6 of 10 runs\n",
    );
    assert!(write(&runs[15..]).ends_with("version 1\n"));
}

#[test]
fn a_kill_loses_nothing_that_was_stored() {
    let names = Vec::from_iter((0..300).map(|it| format!("t{it}")));
    let (passing, failing) = (".".repeat(20), "F.".repeat(10));
    let rows = names
        .iter()
        .map(|it| (&**it, &*passing))
        .chain([("flaky", &*failing)]);
    let (place, runs) = with_runs(&Vec::from_iter(rows));
    place.jriffle("history --store h.db run-0 run-1").succeeds();
    let mut writer = place.jriffle(&format!("history --store h.db {runs}"));
    let mut writer = writer.stdout(std::process::Stdio::null()).spawn().unwrap();
    // SQLite keeps its journal for as long as it writes.
    while !place.path("h.db-journal").exists() && writer.try_wait().unwrap().is_none() {}
    writer.kill().unwrap();
    writer.wait().unwrap();
    let stored = place.json("history --store h.db", 0)["runs"].take();
    assert!(stored == 2 || stored == 20, "{stored}");
}
