//! Secrets from a variable, a POM and a properties file, through a whole `debug`.

use std::fs;

use walkdir::WalkDir;

use crate::support::Run;
use crate::support::project::{Project, finding};

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn a_secret_from_anywhere_reaches_no_output_and_the_replays_still_work() {
    let (project, url) = (
        Project::new("leaks"),
        ("DATABASE_URL", "postgres://u:FromAUrl77@h/db"),
    );
    let mut debug = project.jriffle(&["debug", "LeakTest#test"]);
    let mut printed = vec![debug.envs([url]).exits(1)];
    // Whatever the coin shows in the stock run, this report makes it a flaky test.
    let mut results = project.report();
    let mut flaky = results["tests"][0].clone();
    (flaky["name"], flaky["verdict"]) = ("l.LeakTest#chance".into(), "flaky".into());
    results["tests"].as_array_mut().unwrap().insert(0, flaky);
    project.write(".jriffle/report.json", &results.to_string());
    printed.push(
        project
            .jriffle(&["debug", "LeakTest#chance"])
            .envs([url])
            .exits(1),
    );

    let report = project.report();
    let ordered = finding(&report, "l.LeakTest#test");
    let failure = ordered["failure"].to_string();
    assert!(
        failure.contains("postgres://u:***@h/db") && failure.contains("at l.LeakTest.test("),
        "{failure}"
    );
    let flaky = &finding(&report, "l.LeakTest#chance")["debug"];
    assert_eq!(
        flaky["remark"],
        "The replay's bundle does not hold the secrets in DATABASE_URL, db.password, so the replay needs them set."
    );
    let replay = flaky["replay"].as_str().unwrap();
    printed.push(project.paste(replay).envs([url]).exits(1));
    let refused = project.paste(replay).exits(2);
    assert!(refused.stderr.contains("set DATABASE_URL"), "{refused:?}");

    let files = WalkDir::new(project.folder.join(".jriffle"))
        .into_iter()
        .flatten();
    let files = files.filter_map(|file| fs::read_to_string(file.path()).ok());
    for text in files.chain(printed.into_iter().map(|it| it.stdout + &it.stderr)) {
        for secret in ["Url77", "Pom77", "File77", "Source77"] {
            assert!(!text.contains(secret), "{secret} in {text}");
        }
    }
}
