//! The kind `random`.

use std::fs;

use crate::report::assert_has;
use crate::support::project::{Project, finding, verdicts};
use crate::support::{Run, compile, jdks, jriffle};

#[test]
fn each_unseeded_generator_is_varied_on_each_jdk_and_a_seeded_one_is_not() {
    let classes = compile("draws", 8, &[]);
    for jdk in jdks() {
        let program = ["Draws".to_owned(), jdk.feature.to_string()];
        let stock = jdk
            .java()
            .arg("-cp")
            .arg(&classes)
            .args(&program)
            .succeeds();
        let mut run = jriffle();
        run.args(["run", "--id", "random-2", "--"])
            .arg(jdk.tool("java"));
        let varied = run
            .args(["-Xverify:all", "-cp"])
            .arg(&classes)
            .args(&program)
            .succeeds();
        assert!(stock.lines().count() > 30, "{stock}");
        assert_eq!(
            varied.trim_end(),
            stock.lines().last().unwrap(),
            "JDK {}",
            jdk.feature
        );
    }
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn a_rare_draw_is_found_weighed_replayed_accepted_and_verified_and_a_rarer_one_is_not_blamed() {
    let project = Project::new("random");
    let printed = project
        .jriffle(&["test", "--vary", "random", "--debug"])
        .exits(1)
        .stdout;
    let report = project.report();
    let faulty =
        ["lastValue", "smallFraction", "twoIds"].map(|name| format!("luck.FaultyTest#{name}"));
    assert_eq!(
        verdicts(&report),
        faulty.clone().map(|name| name + " random-dependent")
    );
    for name in &faulty {
        let chance = finding(&report, name)["debug"]["causes"][0]["chance"]
            .as_f64()
            .unwrap();
        assert!((2e-5..2e-3).contains(&chance), "{name}: {chance}");
    }
    let left_out = &report["left_out"][0];
    assert_eq!(left_out["name"], "luck.CorrectTest#threeRareValuesTogether");
    assert_has(left_out["reason"].as_str().unwrap(), "once in a million");
    assert_has(
        &printed,
        "FaultyTest.lastValue can draw nextInt(10000) = 9999 at FaultyTest.java:15",
    );
    assert_has(
        &printed,
        "left out what draws no random value: 2 of 9 tests",
    );

    project
        .paste(finding(&report, &faulty[0])["replay"].as_str().unwrap())
        .exits(1);
    project
        .jriffle(&["report", "--baseline", "accepted.txt", "--write-baseline"])
        .exits(0);
    let accepted = fs::read_to_string(project.folder.join("accepted.txt")).unwrap();
    assert_has(&accepted, "\nrandom luck.FaultyTest#twoIds\n");

    let file = "src/test/java/luck/FaultyTest.java";
    let source = fs::read_to_string(project.folder.join(file)).unwrap();
    project.write(file, &source.replace("< 9_999", "<= 9_999"));
    let verify = ["verify", &faulty[0], &faulty[1], "--format", "json"];
    let verified: serde_json::Value =
        serde_json::from_str(&project.jriffle(&verify).exits(1).stdout).unwrap();
    let results = [0, 1].map(|at| verified["tests"][at]["result"].as_str().unwrap());
    assert_eq!(results, ["fixed", "still-failing"]);
}
