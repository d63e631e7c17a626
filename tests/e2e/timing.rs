//! The kind `timing`.

use std::fs;

use serde_json::json;

use crate::report::assert_has;
use crate::support::project::{Project, finding, verdicts};
use crate::support::{Run, compile, jdks, jriffle, temp_dir};

#[test]
fn each_point_can_be_late_on_each_jdk_and_the_jdks_own_threads_are_not() {
    let classes = compile("delays", 8, &[]);
    let calls = [
        "thread@Points.thread#1",
        "thread@Points.subclass#1",
        "thread@Points.virtual#1",
        "task@Points.executor#2",
        "task@Points.scheduled#1",
        "task@Points.forkJoin#1",
        "stage@Points.stage#1",
        "timer@Points.timer#1",
        "starter@Points.starter#1",
        "signal@Points.signal#1",
        "waking@Points.waking#1",
    ];
    let in_process =
        ["thread", "task", "starter", "waking"].map(|point| format!("{point}@Points.process#1=1"));
    for jdk in jdks() {
        let folder = temp_dir();
        let log = folder.path().join("delays");
        let mut plan = format!("timing:id=timing-1;timing:only;all:log={}", log.display());
        for delay in calls
            .iter()
            .map(|call| format!("{call}=80"))
            .chain(in_process.clone())
        {
            plan += &format!(";timing:{delay}");
        }
        let mut run = jriffle();
        run.args(["run", "--"])
            .arg(jdk.tool("java"))
            .arg(format!("-Djriffle.plan={plan}"));
        let printed = run
            .args(["-Xverify:all", "-cp"])
            .arg(&classes)
            .args(["Points", "80"])
            .succeeds();
        // Only a lower limit is checked, so a slow machine may hold up the last shape.
        let expected = ["[11]", "[]"].map(|early| format!("thrown at line 36\nearly: {early}\n"));
        assert!(
            expected.contains(&printed),
            "JDK {}: {printed}",
            jdk.feature
        );
        let log = fs::read_to_string(log).unwrap();
        let late = log
            .lines()
            .filter_map(|line| line.strip_prefix("timing\t\t")?.split_once('='))
            .filter(|(_, rest)| rest.contains('\t'))
            .map(|(call, _)| call);
        assert_eq!(Vec::from_iter(late), calls, "JDK {}", jdk.feature);
    }
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn a_late_thread_is_found_told_replayed_accepted_and_verified_and_correct_tests_are_not_blamed() {
    let project = Project::new("timing");
    let tests = "*Test#thread,PatientTest#manyThreadsUnderOneTimeout,PatientTest#sleepsAlone";
    let test = [
        "test",
        "--vary",
        "timing",
        "--runs",
        "2",
        "--max-delay",
        "400",
        "--debug",
        "--tests",
        tests,
    ];
    let printed = project.jriffle(&test).exits(1).stdout;
    let report = project.report();
    let mut blamed = verdicts(&report);
    // A loaded machine may break the tight limits of the patient tests by itself.
    blamed.retain(|line| line.ends_with("dependent"));
    assert_eq!(blamed, ["late.FaultyTest#thread timing-dependent"]);
    assert_eq!(report["delay_limits"], json!({"one": 400, "sum": 1200}));

    let found = &finding(&report, "late.FaultyTest#thread")["debug"];
    assert_eq!(found["causes"][0]["source"]["line"], 24);
    assert_has(
        &printed,
        "The thread started at FaultyTest.java:24 may begin ",
    );
    assert_has(
        &printed,
        "ms late, and the test reads its result at FaultyTest.java:26 after sleeping 100 ms.",
    );
    let page = fs::read_to_string(project.folder.join(".jriffle/report.html")).unwrap();
    assert_has(&page, "<dt>story</dt><dd>The thread started at");

    let replay = found["replay"].as_str().unwrap();
    project.paste(replay).exits(1);
    project
        .jriffle(&["report", "--baseline", "accepted.txt", "--write-baseline"])
        .exits(0);
    let accepted = fs::read_to_string(project.folder.join("accepted.txt")).unwrap();
    assert_has(&accepted, "\ntiming late.FaultyTest#thread\n");

    let file = "src/test/java/late/FaultyTest.java";
    let faulty = fs::read_to_string(project.folder.join(file)).unwrap();
    // `verify` runs the whole suite, and a loaded machine may fail these by itself.
    project
        .paste("rm src/test/java/late/PatientTest.java")
        .succeeds();
    let verify_with = |pause: &str, exit| {
        project.write(file, &faulty.replacen("Thread.sleep(100);", pause, 1));
        project.jriffle(&["verify"]).exits(exit).stdout
    };
    assert_has(
        &verify_with("Thread.sleep(1100);", 1),
        "which it does not wait for",
    );
    assert_has(
        &verify_with("while (!done.get()) Thread.sleep(5);", 0),
        "timing-1",
    );
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn each_of_the_fifteen_shapes_is_found_and_no_twin_is_blamed() {
    let project = Project::new("timing");
    let test = ["test", "--vary", "timing", "--tests", "FaultyTest,TwinTest"];
    project.jriffle(&test).exits(1);
    let mut blamed = verdicts(&project.report());
    blamed.retain(|line| line.ends_with(" timing-dependent"));
    let faulty = blamed
        .iter()
        .filter(|it| it.starts_with("late.FaultyTest#"));
    assert_eq!((faulty.count(), blamed.len()), (15, 15), "{blamed:#?}");
}
