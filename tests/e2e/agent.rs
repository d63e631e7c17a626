//! The test agent, on real JVMs with real test frameworks. docs/agent.md is the specification.

mod discovery;
mod plan;
mod rows;
mod session;
mod steps;
mod warm;

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::support::{Run, maven_jar, newest, oldest_and_newest};
use session::*;

#[test]
fn jupiter_tests_are_reported_and_selected() {
    for (jdk, platform) in versions(PLATFORM_1, PLATFORM_6) {
        let session = Session::new("jupiter", &[platform]);
        session.steps(
            "platform",
            &["a.Missing", "a.Mixed", "a.BadSetUp", "a.BadStatic"],
        );
        let mut parallel = jdk.shuffled("reverse-1");
        parallel.args([
            "-Djunit.jupiter.execution.parallel.enabled=true",
            "-Djunit.jupiter.execution.parallel.mode.default=concurrent",
        ]);
        let events = session.drive(parallel);
        assert_eq!(
            events.outcomes(),
            [
                "a.BadSetUp failed",
                "a.BadStatic failed",
                "a.BadStatic#one skipped",
                "a.BadStatic#two skipped",
                "a.Missing failed",
                "a.Mixed passed",
                "a.Mixed#assumes skipped",
                "a.Mixed#disabled skipped",
                "a.Mixed#each passed",
                "a.Mixed#each[1] passed",
                "a.Mixed#each[2] failed",
                "a.Mixed#fails failed",
                "a.Mixed#made passed",
                "a.Mixed#made[1][1] passed",
                "a.Mixed#made[1][2] passed",
                "a.Mixed#passes passed",
                "a.Mixed#runsTests passed",
                "a.Mixed#unfed failed",
                "a.Mixed$Inside passed",
                "a.Mixed$Inside#deep passed",
            ]
        );
        assert_eq!(events.0[0]["id"], "reverse-1");
        assert_eq!(events.blocked(), ["a.BadStatic#one", "a.BadStatic#two"]);
        assert_eq!(
            events.find("start", "a.Mixed$Inside#deep")["root"],
            "a.Mixed"
        );
        assert_eq!(events.find("start", "a.Mixed#each")["container"], true);
        assert_eq!(
            events.find("start", "a.Mixed#passes")["display"],
            "\"quoted\", <b>"
        );
        assert_eq!(
            events.failure("a.Mixed#fails", "place"),
            "a.Mixed.fails(Mixed.java:32)"
        );
        assert!(events.find("end", "a.Mixed")["choices"].as_u64().unwrap() > 0);

        let filter = [
            "Mixed#e*[2]",
            "a.Mixed.deep",
            "*.runs*",
            "Mixed#*es",
            "!*#assumes",
        ]
        .map(jriffle_model::for_agent);
        session.set("filter", &filter.each_ref().map(String::as_str));
        session.set("skip", &["a.Mixed#passes"]);
        let mut console = session.attach(jdk.java());
        console.arg("org.junit.platform.console.ConsoleLauncher");
        console.args((platform == PLATFORM_6).then_some("execute"));
        console.args(["-c", "a.Mixed", "-c", "a.BadSetUp"]).exits(1);
        let events = session.take_events();
        assert_eq!(events.0[0]["id"], Value::Null);
        assert_eq!(
            events.outcomes(),
            [
                "a.Mixed passed",
                "a.Mixed#each passed",
                "a.Mixed#each[1] passed",
                "a.Mixed#each[2] failed",
                "a.Mixed#runsTests passed",
                "a.Mixed$Inside passed",
                "a.Mixed$Inside#deep passed",
            ]
        );
    }
}

#[test]
fn junit4_tests_have_the_same_names_under_junit4_and_vintage() {
    for (jdk, jars, framework) in junit4_and_vintage() {
        let session = Session::new("junit4", jars);
        let classes = ["a.Plain", "a.All", "a.BadSetUp", "a.BadStatic"];
        session.steps(framework, &classes);
        let events = session.drive(jdk.shuffled("stable-1"));
        assert_eq!(
            events.outcomes(),
            [
                "a.All passed",
                "a.BadSetUp failed",
                "a.BadStatic failed",
                "a.BadStatic#one skipped",
                "a.BadStatic#two skipped",
                "a.Old passed",
                "a.Old#testOne passed",
                "a.Old#testTwo passed",
                "a.Plain passed",
                "a.Plain#assumes skipped",
                "a.Plain#fails failed",
                "a.Plain#ignored skipped",
                "a.Plain#runsTests passed",
                "a.Rows passed",
                "a.Rows#each[0] passed",
                "a.Rows#each[1] failed",
                "a.Rows#other[0] passed",
                "a.Rows#other[1] passed",
            ],
            "{jars:?}"
        );
        assert_eq!(events.blocked(), ["a.BadStatic#one", "a.BadStatic#two"]);
        let start = events.find("start", "a.Rows#each[1]");
        assert_eq!([&start["root"], &start["framework"]], ["a.All", framework]);

        session.set(
            "only",
            &["a.Rows#each", "a.Old#testTwo", "a.Plain#runsTests"],
        );
        let mut java = session.attach(jdk.java());
        match framework {
            "junit4" => java
                .arg("org.junit.runner.JUnitCore")
                .args(&classes[..3])
                .exits(1),
            _ => java.arg(DRIVER).exits(0),
        };
        assert_eq!(
            session.take_events().outcomes(),
            [
                "a.All passed",
                "a.Old passed",
                "a.Old#testTwo passed",
                "a.Plain passed",
                "a.Plain#runsTests passed",
                "a.Rows passed",
                "a.Rows#each[0] passed",
                "a.Rows#each[1] failed",
            ],
            "{jars:?}"
        );
    }
}

#[test]
fn testng_tests_are_reported_and_selected_with_their_dependencies() {
    for (jdk, jars) in versions(TESTNG_6, TESTNG_7) {
        let session = Session::new("testng", jars);
        session.steps(
            "testng",
            &["a.Plain", "a.BadStatic", "a.BadSetUp", "a.BadBefore"],
        );
        let events = session.drive(jdk.shuffled("stable-1"));
        assert_eq!(events.blocked(), ["a.BadSetUp#never", "a.Plain#afterFails"]);
        assert_eq!(
            events.outcomes(),
            [
                "a.BadBefore passed",
                "a.BadBefore#follows failed",
                "a.BadSetUp failed",
                "a.BadSetUp#never skipped",
                "a.BadStatic failed",
                "a.Plain passed",
                "a.Plain#afterFails skipped",
                "a.Plain#assumes skipped",
                "a.Plain#base passed",
                "a.Plain#each[0] passed",
                "a.Plain#each[1] failed",
                "a.Plain#fails failed",
                "a.Plain#middle passed",
                "a.Plain#runsTests passed",
                "a.Plain#unfed failed",
            ],
            "{jars:?}"
        );
        assert!(!session.path("test-output").exists());

        session.set("only", &["a.Plain#runsTests", "a.Plain#afterFails"]);
        session.set("skip", &["a.Plain#fails"]);
        let mut main = session.attach(jdk.java());
        main.args(["org.testng.TestNG", "-usedefaultlisteners", "false"]);
        main.args(["-testclass", "a.Plain,a.BadSetUp"]).succeeds();
        assert_eq!(
            session.take_events().outcomes(),
            [
                "a.Plain passed",
                "a.Plain#base passed",
                "a.Plain#middle passed",
                "a.Plain#runsTests passed"
            ],
            "{jars:?}"
        );
    }
}

#[test]
fn a_test_draws_the_same_alone_as_in_its_suite_and_on_a_cold_cache() {
    for jdk in oldest_and_newest() {
        let session = Session::new("jupiter", &[PLATFORM_1]);
        session.steps("platform", &["a.Draws"]);
        let run = || session.attach(jdk.shuffled("full-3")).arg(DRIVER).exits(0);
        let suite = run();
        assert_eq!(suite.stderr, "");
        assert_eq!(
            session.take_events().find("start", "a.Draws#stock")["unshuffled"],
            true
        );
        assert_eq!(suite.stdout.lines().count(), 3);
        let sorted = "[1, 2, 3, 4, 5, 6]";
        for line in suite.stdout.lines() {
            let name = line.split(' ').next().unwrap();
            assert_eq!(
                line.matches(sorted).count(),
                if name == "stock" { 2 } else { 0 },
                "{line}"
            );
            session.set("only", &[&format!("a.Draws#{name}")]);
            assert_eq!(run().stdout.trim_end(), line, "JDK {}", jdk.feature);
        }
    }
}

#[test]
fn overloads_and_repeats_draw_hashes_of_their_own() {
    for (jdk, platform) in versions(PLATFORM_1, PLATFORM_6) {
        let session = Session::new("jupiter", &[platform]);
        session.steps("platform", &["a.Overloaded", "a.Overloaded"]);
        let twice = session
            .attach(jdk.shuffled("stable-1"))
            .arg(DRIVER)
            .succeeds();
        let hashes = BTreeSet::from_iter(twice.split_whitespace());
        assert_eq!(hashes.len(), 2 * (1 + 2 * 2), "{twice}");

        let mut console = session.attach(jdk.shuffled("stable-1"));
        console.arg("org.junit.platform.console.ConsoleLauncher");
        console.args((platform == PLATFORM_6).then_some("execute"));
        console.args([
            "--details=none",
            "-m",
            "a.Overloaded#draws(org.junit.jupiter.api.TestInfo)",
        ]);
        let alone = console.succeeds();
        let in_suite = Vec::from_iter(twice.lines());
        assert_eq!(
            Vec::from_iter(
                alone
                    .lines()
                    .filter(|line| line.starts_with(char::is_numeric))
            ),
            [in_suite[0], in_suite[2]]
        );
    }
}

#[test]
fn what_jupiter_promises_is_not_shuffled_under_it() {
    for (jdk, platform) in versions(PLATFORM_1, PLATFORM_6) {
        let session = Session::new("jupiter", &[platform]);
        session.steps("platform", &["a.Promised"]);
        let printed = session
            .attach(jdk.shuffled("reverse-1"))
            .arg(DRIVER)
            .succeeds();
        let run = |row| format!("First Second {row} WithSecond\n");
        assert_eq!(printed.replace('\r', ""), run("null") + &run("value"));
    }
}

#[test]
fn a_control_counts_choices_and_reports_its_id() {
    let session = Session::new("junit4", JUNIT_4_13);
    session.steps("junit4", &["a.Fixed"]);
    let mut java = newest().shuffled("stable2-7");
    java.arg("-Djriffle.control=true");
    let events = session.drive(java);
    assert_eq!(events.0[0]["id"], "stable2-7");
    assert!(events.find("end", "a.Fixed")["choices"].as_u64().unwrap() > 0);
}

#[test]
fn awkward_failures_are_described_within_bounds() {
    let session = Session::new("jupiter", &[PLATFORM_1]);
    session.steps("platform", &["a.Awkward"]);
    let events = session.drive(newest().java());
    assert_eq!(events.outcomes().len(), 5);
    let message = events.failure("a.Awkward#huge", "message");
    assert!(message.starts_with("?\0é") && message.len() <= 4096);
    assert!(
        events
            .failure("a.Awkward#mute", "message")
            .contains("getMessage threw")
    );
    assert_eq!(events.failure("a.Awkward#overflows", "place"), "");
    assert!(events.failure("a.Awkward#overflows", "trace").len() <= 16384);
    assert!(
        events
            .failure("a.Awkward#wraps", "place")
            .starts_with("a.Awkward.helper(")
    );
}

#[test]
fn the_launch_outlives_a_manifest_only_jar_and_omits_our_flags() {
    for jdk in oldest_and_newest() {
        let mut session = Session::new("junit4", JUNIT_4_13);
        let urls = session.class_path.iter().map(|entry| {
            let slash = if entry.is_dir() { "/" } else { "" };
            format!(
                "  file:{}{slash}\n",
                entry.to_str().unwrap().replace(' ', "%20")
            )
        });
        session.write(
            "manifest",
            &[&format!("Class-Path: \n{}", String::from_iter(urls))],
        );
        let mut jar = Command::new(jdk.tool("jar"));
        jar.current_dir(session.path(""))
            .args(["cfm", "booter.jar", "manifest"])
            .succeeds();
        let real = std::mem::replace(&mut session.class_path, vec!["booter.jar".into()]);
        session.set("record", &["true"]);
        session.set("assertions", &["true"]);
        session.set("property", &["late=\\u00e9"]);
        session.steps("junit4", &["a.Old"]);
        let mut java = jdk.shuffled("off-1");
        java.arg("-Dearly=1").env("MARK", "set");
        let events = session.drive(java);
        assert_eq!(events.0[0]["id"], "off-1");
        let launch = events.of_kind("launch").next().unwrap();
        assert_eq!(
            launch["arguments"],
            serde_json::json!(["-Dearly=1", "-XX:TieredStopAtLevel=1"])
        );
        assert_eq!(launch["class_path"], serde_json::json!(real));
        assert_eq!(
            [
                &launch["properties"]["late"],
                &launch["environment"]["MARK"]
            ],
            ["é", "set"]
        );
        assert_eq!(launch["properties"]["early"], Value::Null);
        assert_eq!(launch["assertions"], true);
    }
}

#[test]
fn the_agent_is_silent_without_tests_and_loud_when_it_cannot_work() {
    let session = Session::new("junit4", JUNIT_4_13);
    let idle = session
        .attach(newest().java())
        .arg("--dry-run")
        .arg("org.junit.runner.JUnitCore")
        .run();
    assert_eq!(idle.stdout, "");
    assert!(!idle.stderr.contains("warning") && !session.path("logs/1").exists());

    session.steps("junit4", &["a.Old"]);
    session.write("jriffle", &["no-such-binary"]);
    let events = session.drive(newest().java());
    assert!(
        events.0[1]["message"]
            .as_str()
            .unwrap()
            .starts_with("cannot hook org.junit.")
    );

    session.set("log", &["no-such-folder/log"]);
    session.set("intact", &["intact"]);
    session.write("intact", &[]);
    let halted = session.attach(newest().java()).arg(DRIVER).exits(2);
    assert!(!session.path("intact").exists());
    assert!(halted.stderr.contains("cannot write the log"));
}

#[cfg(unix)]
#[test]
fn a_listed_main_class_is_handed_to_the_binary() {
    use std::os::unix::fs::PermissionsExt;

    let session = Session::new("jupiter", &[]);
    let binary = session.path("binary");
    session.write("binary", &["#!/bin/sh", "echo \"$@\"", "exit 7"]);
    fs::set_permissions(&binary, fs::Permissions::from_mode(0o755)).unwrap();
    session.write("jriffle", &[binary.to_str().unwrap()]);
    session.set("relaunch", &["org.junit.platform.console.ConsoleLauncher"]);
    for jdk in crate::support::oldest_and_newest() {
        let run = |flags: &[&str]| {
            let mut java = session.attach(jdk.java());
            java.args(flags).arg("-jar").arg(maven_jar(PLATFORM_1));
            java.arg("--help").run()
        };
        let handed = run(&[]);
        assert_eq!(handed.code, Some(7), "JDK {}", jdk.feature);
        assert_eq!(
            handed.stdout,
            format!("__relaunch {}\n", session.folder.path().display())
        );
        assert_eq!(run(&["-Djriffle.relaunched=true"]).code, Some(0));
    }
}
