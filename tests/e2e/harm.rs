//! jriffle leaves the user's caches, repositories and reports as they were, and notices the tests that it did not see.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;
use walkdir::WalkDir;

use crate::report::assert_has;
use crate::support::Run;
use crate::support::project::{Project, gradle_turn, verdicts};

/// Every report under `folder`, with its time and its bytes.
fn reports(folder: &Path) -> Vec<(PathBuf, std::time::SystemTime, Vec<u8>)> {
    let entries = WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    let is_report = |path: &Path| {
        path.iter()
            .any(|name| name == "surefire-reports" || name == "test-results")
    };
    let files = entries.filter(|entry| entry.file_type().is_file() && is_report(entry.path()));
    let with_contents = |entry: walkdir::DirEntry| {
        let changed = entry.metadata().unwrap().modified().unwrap();
        (
            entry.path().to_owned(),
            changed,
            fs::read(entry.path()).unwrap(),
        )
    };
    files.map(with_contents).collect()
}

#[track_caller]
fn assert_nothing_is_published(project: &Project) {
    let installed = std::env::home_dir()
        .unwrap()
        .join(".m2/repository/fixture/never");
    assert!(!installed.exists() && !project.folder.join("remote").exists());
}

#[test]
fn a_red_maven_build_stays_red_and_unseen_tests_are_unjudged() {
    let project = Project::new("harm");
    let plain = || {
        project
            .command("mvn")
            .args(["-B", "test", "-pl", "lib"])
            .exits(1)
    };
    plain();
    let red = reports(&project.folder);
    assert!(!red.is_empty());

    project
        .jriffle(&["test", "--runs", "1", "--", "mvn", "clean", "deploy"])
        .exits(2);
    let report = project.report();
    assert_eq!(verdicts(&report), ["lib h.PricesTest#red already-failing"]);
    let unjudged = report["unjudged"].as_array().unwrap().iter();
    assert_eq!(
        Vec::from_iter(unjudged.map(|test| &test["name"])),
        ["h.OldTest#testAdds", "h.PlainTest#testAdds"]
    );
    assert!(reports(&project.folder) == red);
    assert_nothing_is_published(&project);

    // Without `clean`, Maven's cache would take this build for the plain one.
    let only_red = project
        .jriffle(&[
            "test", "--runs", "1", "--tests", "*#red", "--", "mvn", "test", "-pl", "lib",
        ])
        .exits(2);
    assert_has(&only_red.stderr, "every test already fails");
    assert_has(&plain().stdout, "Tests run: 2, Failures: 1");
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn a_script_installs_for_its_own_later_steps_alone_and_must_reach_its_end() {
    let project = Project::new("harm");
    let script = "set -e\nmvn -q install -pl lib -am\nmvn -q test -pl app\n./start-database\nmvn -q test -pl old\n";
    project.write("ci.sh", script);
    let finished = project
        .jriffle(&["test", "--runs", "1", "--", "sh", "ci.sh"])
        .exits(2);
    assert_has(&finished.stderr, "exit code 127");
    let report = project.report();
    assert_eq!(
        report["suite"][0],
        json!({"module": "app", "name": "h.AppTest#usesTheLibrary"})
    );
    assert_eq!(verdicts(&report), ["lib h.PricesTest#red already-failing"]);
    assert_eq!(reports(&project.folder), []);
    assert_nothing_is_published(&project);
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn a_red_gradle_build_stays_red_when_a_script_starts_it() {
    let _turn = gradle_turn();
    let project = Project::new("harm").with("gradle", "9.3.1", 21);
    let lib = project.folder.join("lib");
    let plain = || {
        project
            .command("gradle")
            .current_dir(&lib)
            .args(["--build-cache", "test"])
            .run()
    };
    let before = plain();
    let red = reports(&lib);
    let build = "gradle --build-cache --console=plain test publish publishToMavenLocal";
    let found = project
        .jriffle(&["test", "--runs", "1", "--", "sh", "-c", build])
        .current_dir(&lib)
        .run();
    let kept = reports(&lib);
    let after = plain();
    let script = fs::read_to_string(lib.join("build.gradle")).unwrap();
    project.write(
        "lib/build.gradle",
        &(script + "test.dependsOn publishToMavenLocal"),
    );
    let refused = project
        .jriffle(&["test", "--", "gradle", "test"])
        .current_dir(&lib)
        .run();
    project.command("gradle").arg("--stop").succeeds();

    assert_eq!(
        [before.code, found.code, after.code],
        [Some(1), Some(0), Some(1)],
        "{found:?}"
    );
    assert_has(&found.stdout, "2 tests, 1 execution");
    assert!(!red.is_empty() && kept == red);
    assert_has(&refused.stderr, "jriffle publishes nothing");
    assert_nothing_is_published(&project);
}
