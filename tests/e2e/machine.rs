//! The kind `machine`.

use std::fs;
use std::sync::Mutex;

use crate::report::assert_has;
use crate::support::Run;
use crate::support::project::{Project, finding, verdicts};

/// Two builds at once would really take each other's ports.
static PORTS: Mutex<()> = Mutex::new(());

/// The machine needs at least two processors, and fewer than 64.
fn each_dependence_is_found_and_no_twin_is_blamed(feature: u32) -> Project {
    let project = Project::new("machine").with("maven", "3.9.16", feature);
    project
        .jriffle(&["test", "--vary", "machine", "--debug"])
        .exits(1);
    let report = project.report();
    let expected = [
        ("FaultyTest#fixedPort", "port 19871", "19871"),
        ("FaultyTest#leavesOneProcessor", "1 processor", "- 1"),
        ("FaultyTest#sharesTheWork", "64 processors", "63 /"),
        ("FaultyTest#weakKey", "garbage collection", "names.size()"),
        (
            "FaultyTest#weakReference",
            "garbage collection",
            "names.get()",
        ),
        ("ServerTest#second", "port 19872", "19872"),
        ("SharedServerTest#second", "port 19869", "19869"),
    ];
    assert_eq!(
        verdicts(&report),
        expected.map(|it| format!("machine.{} machine-dependent", it.0))
    );
    for (name, subject, line) in expected {
        let causes = &finding(&report, &format!("machine.{name}"))["debug"]["causes"];
        assert_eq!(
            (&causes[0]["subject"], causes.get(1)),
            (&subject.into(), None)
        );
        assert_has(causes[0]["source"]["text"].as_str().unwrap(), line);
    }
    project
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn garbage_processors_and_ports_are_found_with_their_lines() {
    let _ports = PORTS.lock();
    each_dependence_is_found_and_no_twin_is_blamed(17);
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn a_finding_is_replayed_and_verified_on_the_oldest_and_the_newest_jdk() {
    let _ports = PORTS.lock();
    for feature in [8, 25] {
        let (project, name) = (
            each_dependence_is_found_and_no_twin_is_blamed(feature),
            "machine.FaultyTest#fixedPort",
        );
        let report = project.report();
        project
            .paste(finding(&report, name)["debug"]["replay"].as_str().unwrap())
            .exits(1);
        project.jriffle(&["verify", name]).exits(1);
        let file = "src/test/java/machine/FaultyTest.java";
        let text = fs::read_to_string(project.folder.join(file)).unwrap();
        project.write(file, &text.replace("19871", "0"));
        project.jriffle(&["verify", name]).exits(0);
    }
}
