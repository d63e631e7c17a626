//! `jriffle test` and `jriffle replay`: which tests are blamed, and for what.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use serde_json::json;

use crate::support::Run;
use crate::support::project::{Project, finding, verdicts};

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn each_kind_of_failure_gets_its_verdict_and_replays() {
    let project = Project::new("verdicts");
    let finished = project.jriffle(&["test", "--tests", "!HangTest"]).exits(1);
    let report = project.report();
    assert_eq!(
        verdicts(&report),
        [
            "v.CacheTest#reads order-dependent",
            "v.CoinTest#failsFirst flaky",
            "v.CoinTest#passesFirst flaky",
            "v.FatalTest#exits order-dependent",
            "v.FatalTest#overflows order-dependent",
            "v.InitializerTest order-dependent",
            "v.KnockOnTest#guilty order-dependent",
            "v.PlainTest#broken already-failing",
            "v.PlainTest#oneArgument[2] order-dependent",
            "v.PlainTest#printsASet order-dependent",
            "v.PlainTest$Inner#nested order-dependent",
            "v.SaltedTest#dependsOnAnOrderThatVaries order-dependent",
            "v.SetUpTest order-dependent",
        ]
    );
    assert_eq!(
        report["knock_on"],
        json!([{"name": "v.KnockOnTest#innocent"}])
    );
    assert!(finished.stdout.contains("jriffle SUMMARY:"));
    assert!(finished.stdout.contains("but was: <[6, 5, 4, 3, 2, 1]>"));
    for execution in report["executions"].as_array().unwrap() {
        assert_eq!(execution["through_build"], false);
        let receipt = &execution["receipts"][0];
        assert_eq!(receipt["id"], execution["id"]);
        assert!(
            receipt["choices"].as_u64().unwrap() > 0
                && receipt["jdk"].as_str().unwrap().starts_with("17")
        );
        let failed = execution["failed"].to_string();
        assert!(
            !failed.contains("ExemptTest") && !failed.contains("FlagsTest"),
            "{failed}"
        );
    }
    assert!(
        finding(&report, "v.CacheTest#reads")["source"]["text"]
            .as_str()
            .unwrap()
            .ends_with("cached);")
    );
    let needs = finding(&report, "v.CacheTest#reads")["needs"]
        .as_array()
        .unwrap();
    assert!(needs.contains(&json!("v.CacheTest#fills")));

    let replays = |name: &str| {
        let replayed = project
            .paste(finding(&report, name)["replay"].as_str().unwrap())
            .exits(1);
        assert!(
            replayed.stdout.contains(name)
                && replayed
                    .stdout
                    .contains("-Djriffle.plan=collections:id=reverse-1"),
            "{replayed:?}"
        );
    };
    replays("v.PlainTest#oneArgument[2]");
    replays("v.PlainTest$Inner#nested");
    replays("v.SetUpTest");
    project
        .jriffle(&["replay", "reverse-1", "v.PlainTest#oneArgument[1]"])
        .exits(0);
    // As on a fresh clone.
    for generated in [".jriffle", "target"] {
        fs::remove_dir_all(project.folder.join(generated)).unwrap();
    }
    replays("v.CacheTest#reads");
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn findings_that_need_full_say_so_and_coverage_keeps_working() {
    let project = Project::new("verdicts");
    let tests = "PlainTest#walksTwice,PlainTest#printsASet,FlagsTest";
    project
        .jriffle(&[
            "test",
            "--mode",
            "full",
            "--runs",
            "2",
            "--jobs",
            "2",
            "--tests",
            tests,
            "--",
            "mvn",
            "-Pcoverage",
            "test",
        ])
        .exits(1);
    let report = project.report();
    assert_eq!(verdicts(&report).len(), 2);
    assert_eq!(
        finding(&report, "v.PlainTest#walksTwice")["only_in_full"],
        true
    );
    assert_eq!(
        finding(&report, "v.PlainTest#printsASet")["only_in_full"],
        false
    );
    assert_eq!(report["executions"][0]["through_build"], false);
    assert!(project.folder.join("target/jacoco.exec").is_file());
}

/// Whether the `sleep` that HangTest starts is running. Each test asks for a time of its own.
fn sleeps(seconds: &str) -> bool {
    let listed = std::process::Command::new("ps")
        .args(["-A", "-o", "args"])
        .succeeds();
    listed
        .lines()
        .any(|line| line == format!("sleep {seconds}"))
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn a_hang_is_a_finding_and_its_processes_end() {
    let project = Project::new("verdicts");
    project
        .jriffle(&[
            "test",
            "--runs",
            "1",
            "--jobs",
            "4",
            "--timeout",
            "4",
            "--tests",
            "HangTest",
            "--",
            "mvn",
            "test",
            "-Dsleep=601",
        ])
        .exits(1);
    let report = project.report();
    assert_eq!(
        verdicts(&report),
        [
            "v.HangTest#hangs order-dependent",
            "v.HangTest#later order-dependent"
        ]
    );
    assert_eq!(
        finding(&report, "v.HangTest#hangs")["failure"]["kind"],
        "timeout"
    );
    assert!(!sleeps("601"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_results_and_leaves_no_process() {
    let project = Project::new("verdicts");
    let mut test = project.jriffle(&[
        "test",
        "--timeout",
        "600",
        "--tests",
        "HangTest",
        "--",
        "mvn",
        "test",
        "-Dsleep=602",
    ]);
    let mut running = test
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    while !sleeps("602") {
        assert_eq!(running.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(100));
    }
    project
        .paste(&format!("kill -INT {}", running.id()))
        .succeeds();
    assert_eq!(running.wait().unwrap().code(), Some(130));
    assert!(!sleeps("602"));
    let report = project.report();
    assert_eq!(
        (&report["complete"], &report["stock"]["tests_run"]),
        (&json!(false), &json!(2))
    );
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn shards_merge_into_the_unsharded_result() {
    let project = Project::new("verdicts");
    let test = [
        "test",
        "--jobs",
        "2",
        "--tests",
        "PlainTest#printsASet,PlainTest#correct",
    ];
    project.jriffle(&test).exits(1);
    let whole = project.report();
    for (shard, out) in [("1/2", "one"), ("2/2", "two")] {
        project
            .jriffle(&test)
            .args(["--shard", shard, "--out", out])
            .exits(1);
    }
    let merged = project
        .jriffle(&["report", "--format", "json", "two", "one"])
        .exits(1);
    let merged: serde_json::Value = serde_json::from_str(&merged.stdout).unwrap();
    assert_eq!(merged["tests"], whole["tests"]);
    for position in 0..3 {
        let id = |report: &serde_json::Value| report["executions"][position]["id"].clone();
        assert_eq!(id(&merged), id(&whole));
    }
    // A finding is left out of what starts after its verdict, and two executions start at once.
    let failures = |report: &serde_json::Value| {
        [0, 1, 2].map(|at| report["executions"][at]["failed"].as_array().unwrap().len())
    };
    assert_eq!(
        [failures(&whole), failures(&merged)],
        [[1, 1, 0], [1, 1, 1]]
    );
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn replay_waits_for_a_debugger() {
    use std::io::{Read, Write};
    use std::net::{TcpListener, TcpStream};

    let port = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .port();
    let project = Project::new("verdicts");
    let mut replay = project.jriffle(&[
        "replay",
        "reverse-1",
        "PlainTest#printsASet",
        &format!("--debugger={port}"),
    ]);
    let mut running = replay
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut debugger = loop {
        assert_eq!(running.try_wait().unwrap(), None);
        match TcpStream::connect(("127.0.0.1", port)) {
            Ok(stream) => break stream,
            Err(_) => std::thread::sleep(Duration::from_millis(200)),
        }
    };
    let mut answer = [0; 14];
    debugger.write_all(b"JDWP-Handshake").unwrap();
    debugger.read_exact(&mut answer).unwrap();
    assert_eq!(&answer, b"JDWP-Handshake");
    // The first event says that the VM has started. Once the debugger has left, it runs on.
    debugger.read_exact(&mut [0; 11]).unwrap();
    drop(debugger);
    assert_eq!(running.wait().unwrap().code(), Some(1));
}
