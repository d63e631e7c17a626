//! Which tests `--changed-since` may leave out.

use std::collections::BTreeSet;

use crate::support::Run;
use crate::support::project::{Project, gradle_turn, verdicts};

const COMMIT: &str = "git add . && git -c user.name=t -c user.email=t@localhost commit -qm next";

/// The classes of the last run's suite.
fn explored(project: &Project) -> String {
    let report = project.report();
    let class = |test: &serde_json::Value| {
        let name = test.to_string();
        let (_, name) = name.split_once("app.").unwrap();
        name.split("Test#").next().unwrap().to_owned()
    };
    let classes = BTreeSet::from_iter(report["suite"].as_array().unwrap().iter().map(class));
    Vec::from_iter(classes).join(" ")
}

fn with_history(project: Project) -> Project {
    project.write(".gitignore", "target/\nbuild/\n.gradle/\n");
    project
        .paste(&format!("git init -q && {COMMIT}"))
        .succeeds();
    project
}

fn a_change_reaches_the_tests_that_use_it(project: Project) {
    let project = with_history(project);
    let edit = "cd lib/src/main/java/lib && for it in Direct Parser Loader Job Seed Limits Address; do echo >>$it.java; done";
    project.paste(edit).succeeds();
    project.write("app/src/test/resources/changed.txt", "changed again");
    project.write("README.md", "Prose reaches no test.");
    let polluters = "echo >>app/src/test/java/app/Polluters.java";
    project.paste(polluters).succeeds();
    project
        .jriffle(&["test", "--vary", "test-order", "--changed-since", "HEAD"])
        .exits(1);
    assert_eq!(
        explored(&project),
        "BasketVictim Cache CacheTwin Constant Context ContextTwin Direct FlagVictim Initializer InitializerTwin \
         NewBasket NewFlag Reflection ReflectionTwin Resource Thread"
    );
    assert_eq!(project.report()["unaffected"], 4);
    assert_eq!(
        verdicts(&project.report()),
        [
            "app app.BasketVictimTest#t test-order-dependent",
            "app app.FlagVictimTest#t test-order-dependent"
        ]
    );
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn a_change_reaches_the_tests_that_use_it_under_maven() {
    a_change_reaches_the_tests_that_use_it(Project::new("pull-request"));
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn a_change_reaches_the_tests_that_use_it_under_gradle() {
    let _turn = gradle_turn();
    let project = Project::new("pull-request").with("gradle", "8.11.1", 17);
    std::fs::remove_file(project.folder.join("pom.xml")).unwrap();
    a_change_reaches_the_tests_that_use_it(project);
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn changed_tests_bring_only_those_that_share_state_and_a_build_file_brings_all() {
    for feature in [8, 25] {
        let project = with_history(Project::new("pull-request").with("maven", "3.9.16", feature));
        let explore = |edit: &str| {
            project.paste(edit).succeeds();
            let mut test = project.jriffle(&["test", "--vary", "rerun", "--changed-since", "HEAD"]);
            test.args(["--", "mvn", "test", "-Dsurefire.runOrder=alphabetical"]);
            test.exits(0).stdout
        };
        explore(
            "echo >>app/src/test/java/app/Polluters.java && echo >>app/src/test/resources/changed.txt",
        );
        // ContextTest builds no main code, so nothing shows that its context is not an earlier one.
        assert_eq!(
            explored(&project),
            "BasketVictim Context FlagVictim NewBasket NewFlag Resource"
        );
        let said = explore("echo >>lib/pom.xml");
        assert!(
            said.contains("Every test was explored, because lib/pom.xml"),
            "{said}"
        );
        assert_eq!(project.report()["unaffected"], 0);
    }
}
