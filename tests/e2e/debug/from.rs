//! `jriffle debug --from`, on reports that Surefire itself wrote.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use serde_json::json;

use crate::report::assert_has;
use crate::support::Run;
use crate::support::project::{Project, verdicts};

const FOUND: [&str; 2] = [
    "r.CartTest$Empty#shows environment-dependent",
    "r.SetUpTest environment-dependent",
];

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn a_report_is_matched_by_any_name_and_an_interrupted_search_goes_on() {
    let project = Project::new("reported");
    let german = ["--batch-mode", "test", "-DargLine=-Duser.language=de"];
    project.command("mvn").args(german).exits(1);
    fs::rename(
        project.folder.join("target/surefire-reports"),
        project.folder.join("ci"),
    )
    .unwrap();
    let read = |file: &str| fs::read_to_string(project.folder.join(file)).unwrap();
    let price = "ci/TEST-r.PriceTest.xml";
    project.write(price, &read(price).replace("12,50", "12.5"));

    project.write("armed", "");
    let mut debug = project.jriffle(&["debug", "--from", "ci"]);
    let mut running = debug.stderr(Stdio::null()).spawn().unwrap();
    while !project.folder.join("waiting").exists() {
        assert_eq!(running.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(100));
    }
    project
        .paste(&format!("kill -INT {}", running.id()))
        .succeeds();
    assert_eq!(running.wait().unwrap().code(), Some(130));
    let stopped = project.report();
    assert_eq!(verdicts(&stopped), FOUND);
    assert_eq!(
        stopped["tests"][0]["debug"]["causes"][0]["subject"],
        "locale de"
    );

    let resumed = project.jriffle(&["debug", "--from", "ci"]).exits(1);
    assert!(
        !resumed.stderr.contains("reverse-1") && !resumed.stderr.contains("debugging"),
        "{resumed:?}"
    );
    assert_has(
        &resumed.stdout,
        "<12,50>. That is another failure than the report's",
    );
    let report = project.report();
    assert_eq!(verdicts(&report), FOUND);
    // Only the advice is added once the search has ended.
    for (at, key) in [
        (0, "replay"),
        (0, "launches"),
        (1, "replay"),
        (1, "launches"),
    ] {
        assert_eq!(
            report["tests"][at]["debug"][key],
            stopped["tests"][at]["debug"][key]
        );
    }
    assert_eq!(report["unjudged"], json!([]));
    assert_eq!(report["never_failed"][0]["name"], "r.PriceTest#shows");
    let accept = ["report", "--baseline", "accepted.txt", "--write-baseline"];
    assert_has(
        &project.jriffle(&accept).exits(2).stderr,
        "only the tests that `jriffle debug` was asked about",
    );

    // jriffle's own report is a report like any other.
    project
        .jriffle(&["report", "--baseline", "/dev/null"])
        .exits(1);
    let own = read(".jriffle/junit.xml");
    project
        .jriffle(&["debug", "--from", ".jriffle", "--budget", "1"])
        .exits(1);
    assert_eq!(
        (read(".jriffle/junit.xml"), verdicts(&project.report())),
        (own, FOUND.map(String::from).into())
    );
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn a_history_leads_to_its_flaky_tests_alone_and_its_rate_bounds_the_repeats() {
    let project = Project::new("reported");
    let rows = [
        (
            "r.CartTest$Empty",
            "shows",
            "F..F",
            "1.5&gt; but was: &lt;1,5",
        ),
        ("r.CartTest", "passes", "F...", "up&gt; but was: &lt;down"),
        (
            "r.PriceTest",
            "shows",
            ".FF.",
            "12.50&gt; but was: &lt;12,50",
        ),
    ];
    for run in 0..4 {
        let cases = rows.map(|(class, name, marks, values)| {
            let failure = format!("<failure type='org.opentest4j.AssertionFailedError' message='expected: &lt;{values}&gt;'/>");
            let inside = if &marks[run..=run] == "F" { &failure } else { "" };
            format!("<testcase classname='{class}' name='{name}'>{inside}</testcase>")
        });
        let german = "<properties><property name='user.language' value='de'/></properties>";
        let report = format!("<testsuite>{german}{}</testsuite>", cases.concat());
        let file = format!("run-{run}.xml");
        project.write(&file, &report);
        project
            .jriffle(&["history", "--store", "h.db", &file])
            .succeeds();
    }
    let printed = project
        .jriffle(&["debug", "--from", "h.db"])
        .exits(1)
        .stdout;
    assert_eq!(
        verdicts(&project.report()),
        ["r.CartTest$Empty#shows environment-dependent"]
    );
    assert_has(
        &printed,
        "It passed 182 repeats here, where 25% of its runs",
    );
    assert!(!printed.contains("PriceTest"), "{printed}");
}
