//! `jriffle gate` on real builds. The fixture's tests fail as often as they are told to.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use crate::report::assert_has;
use crate::support::Run;
use crate::support::project::{Project, gradle_turn};

/// Gives "name result" for each test that the gate has ruled on.
#[track_caller]
fn gate(project: &Project, fails: &str, command: &str, code: i32) -> Vec<String> {
    project.write("ran", "");
    project.write("fails", &fails.replace(',', "\n"));
    let mut gate = project.jriffle(&[
        "gate",
        "--baseline",
        "jriffle-baseline.txt",
        "--format",
        "json",
        "--",
    ]);
    let printed = gate.args(command.split_whitespace()).exits(code).stdout;
    let gated: Value = serde_json::from_str(&printed).unwrap();
    let line = |it: &Value| format!("{} {}", it["name"], it["result"]).replace('"', "");
    let mut lines = Vec::from_iter(gated["tests"].as_array().unwrap().iter().map(line));
    lines.sort();
    lines
}

/// For each test, the JVMs that have run it.
fn jvms<const N: usize>(project: &Project, tests: [&str; N]) -> [usize; N] {
    let ran = fs::read_to_string(project.folder.join("ran")).unwrap();
    let lines = BTreeSet::from_iter(ran.lines());
    tests.map(|test| {
        lines
            .iter()
            .filter(|it| it.starts_with(&format!("{test} ")))
            .count()
    })
}

fn has(project: &Project, file: &str) -> bool {
    project.folder.join(file).exists()
}

#[test]
fn maven_goes_on_after_a_cleared_failure_and_deploys_nothing_after_another() {
    let project = Project::new("gate");
    let deploy = "mvn -B deploy -fae -Dmaven.test.failure.ignore";
    assert_eq!(
        gate(&project, "listed,plain,expired", deploy, 1),
        [
            "g.ATest#expired failed",
            "g.ATest#listed passed-on-retry",
            "g.ATest#plain failed"
        ]
    );
    assert_eq!(
        jvms(&project, ["listed", "plain", "expired", "other"]),
        [2, 1, 1, 0]
    );
    assert!(!has(&project, "deployed/fixture/a"));

    let cleared = gate(
        &project,
        "listed,listed,listed,second,served,late",
        deploy,
        0,
    );
    assert_eq!(
        cleared,
        [
            "g.AIT#served",
            "g.ATest#cases[2]",
            "g.ATest#listed",
            "g.BTest#late"
        ]
        .map(|it| format!("{it} passed-on-retry"))
    );
    assert_eq!(
        jvms(&project, ["listed", "plain", "late", "other"]),
        [4, 1, 2, 1]
    );
    assert!(has(&project, "deployed/fixture/b/1/b-1.jar"));

    let history = project
        .jriffle(&["history", ".jriffle/gate.xml", "--format", "json"])
        .succeeds();
    let tests = serde_json::from_str::<Value>(&history).unwrap()["tests"].take();
    assert_eq!(tests.as_array().unwrap().len(), cleared.len());
    assert_eq!(
        [&tests[0]["status"], &tests[0]["red_runs"]],
        [&json!("flaky"), &json!(0)]
    );
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn a_listed_test_that_always_fails_blocks_and_a_lost_jvm_is_a_broken_build() {
    let project = Project::new("gate");
    let always = gate(&project, &"served,".repeat(9), "mvn -B deploy", 1);
    assert_eq!(always, ["g.AIT#served failed"]);
    assert_eq!(jvms(&project, ["served", "other"]), [4, 0]);
    gate(&project, "listed,plain exits", "mvn -B deploy", 2);
    gate(
        &project,
        "served,served exits,served exits,served exits",
        "mvn -B deploy",
        1,
    );
    assert!(!has(&project, "deployed/fixture/a"));

    project.write("ci.sh", "mvn -B test\n");
    assert_eq!(
        gate(&project, "late", "sh ci.sh", 0),
        ["g.BTest#late passed-on-retry"]
    );
    project.write("a/src/main/java/g/Script.java", "broken");
    assert_eq!(gate(&project, "", "", 2), [""; 0]);
    assert_has(
        &project
            .jriffle(&["gate", "--baseline", "none"])
            .exits(2)
            .stderr,
        "none",
    );
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn each_surefire_retries_testngs_set_up_and_what_depends_on_a_failure() {
    let project = Project::new("gate");
    let pom = fs::read_to_string(project.folder.join("b/pom.xml")).unwrap();
    let pom = pom.replace(
        "<groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2",
        "<groupId>org.testng</groupId><artifactId>testng</artifactId><version>7.5.1",
    );
    let class = |name: &str, methods: &[(&str, &str)]| {
        let methods = methods.iter().map(|(note, name)| {
            format!("@{note} public void {name}() throws Exception {{ Script.play(\"{name}\"); }}")
        });
        let methods = String::from_iter(methods);
        let text = format!(
            "package g; import org.testng.annotations.*; public class {name} {{ {methods} }}"
        );
        project.write(&format!("b/src/test/java/g/{name}.java"), &text);
    };
    class(
        "BTest",
        &[
            ("Test", "head"),
            ("Test(dependsOnMethods = \"head\")", "late"),
            ("Test(dependsOnMethods = \"late\")", "tail"),
        ],
    );
    class("CTest", &[("BeforeClass", "up"), ("Test", "behind")]);
    class("DTest", &[("Test", "other")]);
    project.write(
        "jriffle-baseline.txt",
        "version 1\nflaky g.BTest#late\nflaky g.CTest\n",
    );
    for surefire in ["2.12.4", "2.22.2", "3.7.0"] {
        project.write("b/pom.xml", &pom.replace("2.22.2", surefire));
        assert_eq!(
            gate(&project, "late", "mvn -B test", 0),
            ["g.BTest#late passed-on-retry"]
        );
        assert_eq!(jvms(&project, ["late", "tail", "other"]), [2, 1, 1]);
        assert_eq!(
            gate(&project, "up,behind", "mvn -B test", 1),
            ["g.CTest passed-on-retry", "g.CTest#behind failed"]
        );
        assert_eq!(jvms(&project, ["other"]), [1]);
    }
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn mavens_build_cache_keeps_no_module_whose_test_has_failed() {
    let project = Project::new("gate");
    fs::create_dir(project.folder.join(".mvn")).unwrap();
    project.write(
        ".mvn/extensions.xml",
        "<extensions><extension><groupId>org.apache.maven.extensions</groupId>
        <artifactId>maven-build-cache-extension</artifactId><version>1.2.0</version></extension></extensions>",
    );
    project.write(".mvn/maven.config", "-Dmaven.build.cache.location=../cache");
    for (fails, code) in [("plain", 1), ("listed", 0)] {
        gate(&project, fails, "mvn -B package", code);
        project.write("fails", fails);
        let plain = project.paste("mvn -B package").exits(1).stdout;
        assert_has(&plain, &format!("{fails} was to fail"));
    }
}

fn with_gradle(version: &str, feature: u32) {
    let _turn = gradle_turn();
    let project = Project::new("gate").with("gradle", version, feature);
    project.write(
        "gradle.properties",
        "org.gradle.caching=true\norg.gradle.configuration-cache=true\n",
    );
    project.write(
        "settings.gradle",
        "include 'a', 'b'\nbuildCache.local.directory = new File(rootDir, 'cache')\n",
    );
    let deploy = "gradle deploy --continue";
    assert_eq!(
        gate(&project, "listed,plain", deploy, 1),
        ["g.ATest#listed passed-on-retry", "g.ATest#plain failed"]
    );
    assert!(!has(&project, "deployed"));
    assert_eq!(
        gate(&project, "named,named,second,late", deploy, 0).len(),
        3
    );
    assert_eq!(
        jvms(&project, ["named", "plain", "late", "other"]),
        [3, 1, 2, 1]
    );
    assert!(has(&project, "deployed"));

    // Neither the last run nor the cache may stand in for a plain build.
    project.write("fails", "named");
    project.paste("gradle test").exits(1);
    project.paste("gradle --stop").succeeds();
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn gradle_9_retries_only_what_is_listed() {
    with_gradle("9.3.1", 17);
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn gradle_5_retries_only_what_is_listed() {
    with_gradle("5.3.1", 8);
}
