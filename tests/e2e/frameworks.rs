//! In each framework, a test that depends on an order is found, debugged and replayed, and those beside it are not blamed.

use std::fs;

use crate::support::Run;
use crate::support::project::{Project, finding, gradle_turn, verdicts};

/// Runs the project `tests/fixtures/frameworks/<fixture>`, in which the tests `guilty` are the only findings.
fn check(fixture: &str, jdk: u32, arguments: &[&str], guilty: &[&str]) {
    let project = Project::new(&format!("../frameworks/{fixture}"));
    let uses_gradle = project.folder.join("build.gradle").exists();
    let _turn = uses_gradle.then(gradle_turn);
    let project = if uses_gradle {
        project.with("gradle", "9.3.1", jdk)
    } else {
        project.with("maven", "3.9.16", jdk)
    };
    fs::create_dir_all(project.folder.join("src/main/java/f")).unwrap();
    project.write(
        "src/main/java/f/Basket.java",
        include_str!("../fixtures/frameworks/Basket.java"),
    );

    let mut test = project.jriffle(&["test", "--runs", "1", "--debug"]);
    let summary = test.args(arguments).exits(1).stdout;
    let report = project.report();
    let expected = Vec::from_iter(guilty.iter().map(|name| format!("{name} order-dependent")));
    assert_eq!(verdicts(&report), expected, "{summary}");
    let unjudged = report["unjudged"].as_array();
    assert!(unjudged.is_none_or(Vec::is_empty), "{summary}");
    assert!(summary.contains("// guilty"), "{summary}");
    let replay = finding(&report, guilty[0])["replay"].as_str().unwrap();
    project.paste(replay).exits(1);
}

macro_rules! frameworks {
    ($($(#[$attribute:meta])* $name:ident: $jdk:literal, $arguments:expr, $guilty:expr;)*) => {$(
        #[test]
        $(#[$attribute])*
        fn $name() {
            check(&stringify!($name).replace('_', "-"), $jdk, &$arguments, &$guilty);
        }
    )*};
}

frameworks! {
    #[ignore = "slow; scripts/test --all runs it"]
    cucumber: 17, [], ["f.FeaturesTest#f/basket.feature: It's full, and in order (2)"];
    #[ignore = "slow; scripts/test --all runs it"]
    jmockit: 8, [], ["f.BasketTest#first"];
    #[ignore = "slow; scripts/test --all runs it"]
    testng_on_platform: 17, [], ["f.BasketTest#first"];
    #[ignore = "slow; scripts/test --all runs it"]
    suite: 17, ["--tests", "Member,Mocked#first"], ["f.Member#first", "f.Mocked#first"];
    #[ignore = "slow; scripts/test --all runs it"]
    junit4_on_platform: 17, [], ["f.BasketTest#first"];
    #[ignore = "slow; scripts/test --all runs it"]
    powermock: 8, [], ["f.BasketTest#first"];
    #[ignore = "slow; scripts/test --all runs it"]
    spock: 17, [], ["f.BasketSpec#a comes first"];
    #[ignore = "slow; scripts/test --all runs it"]
    kotest: 17, [], ["f.BasketSpec#in order/a comes first"];
    #[ignore = "slow; scripts/test --all runs it"]
    spring_boot: 17, [], ["f.BasketTest#first"];
    #[ignore = "slow; scripts/test --all runs it"]
    quarkus: 17, [], ["f.BasketTest#first"];
    #[ignore = "slow; scripts/test --all runs it"]
    gradle_retry: 17, [], ["f.BasketTest#first"];
}
