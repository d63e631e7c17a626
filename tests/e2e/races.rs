//! The kind `timing`, where threads are held at sites.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::report::assert_has;
use crate::support::project::{Project, finding, verdicts};
use crate::support::{Jdk, Run, compile, jdks, jriffle, newest};

/// The second thread starts once the first has ended, or after `lead_millis`.
fn racy(jdk: &Jdk, flags: &[&str], lead_millis: u32) -> Command {
    let mut run = jriffle();
    run.arg("run").args(flags).arg("--").arg(jdk.tool("java"));
    run.args(["-Xverify:all", &format!("-Dlead={lead_millis}"), "-cp"]);
    run.arg(compile("races", 8, &[])).arg("Racy");
    run
}

fn blamed(project: &Project) -> Vec<String> {
    let mut blamed = verdicts(&project.report());
    blamed.retain(|line| line.ends_with(" timing-dependent"));
    blamed
}

#[test]
fn a_plain_program_takes_holds_on_each_jdk_and_its_deadlock_ends_it() {
    for jdk in jdks() {
        let held = |site: &str, lead| {
            let hold = format!("{site}#1=60000,turn-2,each");
            racy(jdk, &["--id", "timing-1", "--only", &hold], lead)
        };
        // The locks are only safe while the threads take turns.
        let in_turn = ["--only", "lock@Racy.lockBoth/monitor#1=60000,turn-1,each"];
        for (site, expected) in [
            ("write@Racy.add/total", "1 2\n"),
            ("inside@Racy.add/List.add", "2 1\n"),
        ] {
            let hold = format!("{site}#1=60000,turn-2");
            let flags = [&["--id", "timing-1", "--only", &hold], &in_turn[..]].concat();
            assert_eq!(
                racy(jdk, &flags, 200).succeeds(),
                expected,
                "JDK {}",
                jdk.feature
            );
        }
        let said = held("lock@Racy.lockBoth/monitor/2", 200).exits(1).stderr;
        for part in [
            "deadlock: ",
            "first waits at Racy.lockBoth(Racy.java:2",
            "that first holds",
        ] {
            assert_has(&said, part);
        }
    }
}

#[test]
fn some_seed_alone_shows_a_race_of_a_plain_program() {
    let ends = |seed| racy(newest(), &["--id", &format!("timing-{seed}")], 50).run();
    let faulty = (6..40).map(ends).find(|it| it.stdout != "2 2\n").unwrap();
    assert!(
        faulty.stdout.contains('1') || faulty.stderr.contains("deadlock"),
        "{faulty:?}"
    );
}

#[test]
fn a_lost_update_is_found_told_replayed_and_verified() {
    let project = Project::new("races");
    let tests = "FaultyTest#lostUpdate,TwinTest#guardedUpdate";
    let test = [
        "test", "--vary", "timing", "--runs", "1", "--debug", "--tests", tests,
    ];
    let printed = project.jriffle(&test).exits(1).stdout;
    assert_eq!(
        blamed(&project),
        ["race.FaultyTest#lostUpdate timing-dependent"]
    );
    assert_has(
        &printed,
        "Thread 1 reads Account.balance at Account.java:7, then is held at Account.java:8. \
         Thread 2 reads Account.balance at Account.java:7, then writes Account.balance at Account.java:8.",
    );
    let report = project.report();
    let found = &finding(&report, "race.FaultyTest#lostUpdate")["debug"];
    assert_eq!(found["causes"][0]["subject"], "race.Account.balance");
    project.paste(found["replay"].as_str().unwrap()).exits(1);

    let file = "src/main/java/race/Account.java";
    let faulty = fs::read_to_string(project.folder.join(file)).unwrap();
    project.write(
        file,
        &faulty.replace("void deposit(", "synchronized void deposit("),
    );
    assert_has(&project.jriffle(&["verify"]).exits(0).stdout, "fixed");
}

fn each_race_is_found_and_no_twin_is_blamed(feature: u32) {
    let project = Project::new("races").with("maven", "3.9.16", feature);
    project.jriffle(&["test", "--vary", "timing"]).exits(1);
    let blamed = blamed(&project);
    let faulty = blamed
        .iter()
        .filter(|it| it.starts_with("race.FaultyTest#"));
    assert_eq!((faulty.count(), blamed.len()), (11, 11), "{blamed:#?}");
    let report = project.report();
    let failure = |name: &str| &finding(&report, &format!("race.FaultyTest#{name}"))["failure"];
    for name in ["deadlockOfMonitors", "deadlockOfLocks", "missedSignal"] {
        assert_eq!(failure(name)["kind"], "deadlock");
    }
    let died = &finding(&report, "race.FaultyTest#twoHolds")["late"]["died"];
    assert_has(died.as_str().unwrap(), "NullPointerException");
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn each_race_is_found_on_the_oldest_jdk() {
    each_race_is_found_and_no_twin_is_blamed(8);
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn each_race_is_found_with_virtual_threads() {
    each_race_is_found_and_no_twin_is_blamed(25);
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn a_marked_test_gets_more_trials_than_its_runs_would_buy() {
    let project = Project::new("races");
    let trials = || {
        let test = [
            "test", "--vary", "timing", "--runs", "1", "--tests", "WideTest",
        ];
        let said = project.jriffle(&test).exits(0).stderr;
        let (_, rest) = said.split_once("holds: ").unwrap();
        rest.split(' ').next().unwrap().parse::<u32>().unwrap()
    };
    assert!(trials() <= 20);
    let annotation = "testkit-java/src/main/java/dev/jriffle/ExploreThreads.java";
    fs::copy(
        Path::new(env!("CARGO_MANIFEST_DIR")).join(annotation),
        project.folder.join("src/test/java/ExploreThreads.java"),
    )
    .unwrap();
    let file = "src/test/java/race/WideTest.java";
    let text = fs::read_to_string(project.folder.join(file)).unwrap();
    project.write(
        file,
        &text.replace("@Test", "@dev.jriffle.ExploreThreads @Test"),
    );
    assert!(trials() > 20);
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn threads_that_wake_each_other_in_turn_are_in_no_deadlock() {
    let project = Project::new("races");
    let test = [
        "test",
        "--vary",
        "timing",
        "--runs",
        "1",
        "--tests",
        "TurnsTest",
    ];
    project.jriffle(&test).exits(0);
    let execution = &project.report()["executions"][0];
    assert_eq!(
        execution["failed"].as_array().unwrap().len(),
        0,
        "{execution:#}"
    );
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn the_thread_of_a_set_up_fails_each_test_of_its_class() {
    let project = Project::new("beside");
    project
        .jriffle(&["test", "--vary", "timing", "--tests", "SetUpTest"])
        .exits(1);
    let names = ["first", "second", "third"];
    assert_eq!(
        blamed(&project),
        names.map(|it| format!("beside.SetUpTest#{it} timing-dependent"))
    );
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn tests_that_only_surefire_runs_side_by_side_are_found_and_replayed_through_it() {
    let project = Project::new("beside");
    let [pom, file] = ["pom.xml", "src/test/java/beside/ModeTest.java"];
    let read = |file| fs::read_to_string(project.folder.join(file)).unwrap();
    let jupiter =
        "org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>5.10.2";
    let junit4 = read(pom).replace(
        jupiter,
        "junit</groupId><artifactId>junit</artifactId><version>4.13.2",
    );
    let parallel = "<parallel>methods</parallel><threadCount>2</threadCount></properties>";
    project.write(pom, &junit4.replace("</properties>", parallel));
    let test = read(file)
        .replace("jupiter.api.Assertions", "Assert")
        .replace("jupiter.api.", "");
    project.write(
        file,
        &test
            .replace("class ", "public class ")
            .replace("void ", "public void "),
    );
    project
        .paste("rm src/test/java/beside/SetUpTest.java")
        .succeeds();

    project
        .jriffle(&["test", "--vary", "timing", "--runs", "1"])
        .exits(1);
    let report = project.report();
    let found = finding(&report, "beside.ModeTest#byDefault");
    assert_eq!(found["runs_beside"], true);
    project.paste(found["replay"].as_str().unwrap()).exits(1);
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn tests_disturb_each_other_only_if_they_run_side_by_side() {
    let project = Project::new("beside");
    let test = ["test", "--vary", "timing", "--tests", "ModeTest"];
    project.jriffle(&test).exits(0);
    let settings = "src/test/resources/junit-platform.properties";
    fs::create_dir_all(project.folder.join("src/test/resources")).unwrap();
    let lines = [
        "enabled=true",
        "mode.default=concurrent",
        "config.strategy=fixed",
        "config.fixed.parallelism=2",
    ];
    project.write(
        settings,
        &lines
            .map(|it| format!("junit.jupiter.execution.parallel.{it}\n"))
            .concat(),
    );
    assert_has(
        &project.jriffle(&test).exits(1).stdout,
        "fails while beside.ModeTest#whenLoud runs beside it",
    );
    let file = "src/test/java/beside/ModeTest.java";
    let text = fs::read_to_string(project.folder.join(file)).unwrap();
    project.write(
        file,
        &text.replace(
            "class ModeTest",
            "@org.junit.jupiter.api.parallel.Isolated\nclass ModeTest",
        ),
    );
    project.jriffle(&test).exits(0);
}
