//! Which JVMs a search starts, and that a warm one is in no other's way.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Run, class_path, compile, jriffle, maven_jar, newest, temp_dir};

/// Finds the polluter, and gives the process of each warm trial.
fn warm_trials(flags: &[String]) -> Vec<String> {
    let jars = ["junit:junit:4.13.2", "org.hamcrest:hamcrest-core:1.3"].map(maven_jar);
    let entries = [&[compile("launches", 8, &jars)], &jars[..]].concat();
    let folder = temp_dir();
    jriffle()
        .current_dir(folder.path())
        .args(["test", "--vary", "test-order", "--runs", "1", "--"])
        .arg(newest().tool("java"))
        .args(flags)
        .arg("-cp")
        .arg(class_path(&entries))
        .args([
            "org.junit.runner.JUnitCore",
            "l.VictimTest",
            "l.PolluterTest",
        ])
        .exits(1);
    let read = |file| fs::read_to_string(folder.path().join(file)).unwrap();
    let report: Value = serde_json::from_str(&read(".jriffle/report.json")).unwrap();
    assert_eq!(report["tests"].as_array().unwrap().len(), 1, "{report:#}");
    assert_eq!(
        report["tests"][0]["needs"],
        json!(["l.PolluterTest#pollutes"])
    );

    let loads = read("loads");
    let loads = Vec::from_iter(loads.lines().map(|line| line.split_once(' ').unwrap()));
    let jvms = BTreeSet::from_iter(loads.iter().map(|(pid, _)| *pid));
    assert_eq!(report["launches"], jvms.len());
    if cfg!(unix) {
        let pids = Vec::from_iter(jvms).join(",");
        Command::new("ps").args(["-p", &pids]).exits(1);
    }
    let warm = loads.iter().filter(|(_, loader)| *loader == "FreshLoader");
    warm.map(|(pid, _)| pid.to_string()).collect()
}

#[test]
fn trials_share_a_jvm_that_ends_with_the_command() {
    let trials = warm_trials(&[]);
    assert!(
        BTreeSet::from_iter(&trials).len() < trials.len(),
        "{trials:?}"
    );
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "slow; scripts/test --all runs it"]
fn a_warm_jvm_that_keeps_a_port_is_ended() {
    let free = std::net::TcpListener::bind("127.0.0.1:0").and_then(|it| it.local_addr());
    let trials = warm_trials(&[format!("-Dport={}", free.unwrap().port())]);
    assert!(trials.len() > 1);
    assert_eq!(BTreeSet::from_iter(&trials).len(), trials.len());
}
