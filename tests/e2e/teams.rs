//! What teams' builds hold besides tests: licence checks, integration tests, secrets and pull requests.

mod changes;
mod secrets;

use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use walkdir::WalkDir;

use crate::support::project::{Project, gradle_turn, verdicts};
use crate::support::{Run, junit4};

const STORE_IT: [&str; 1] = ["demo.StoreIT#first order-dependent"];

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn a_licence_check_and_integration_tests_in_a_profile_work() {
    let project = Project::new("licence-check");
    project
        .jriffle(&["test", "--runs", "1", "--tests", "PlainTest"])
        .exits(0);
    let second = project.jriffle(&["test", "--runs", "1"]).exits(1);
    assert_eq!(verdicts(&project.report()), STORE_IT);
    assert!(
        second
            .stdout
            .contains("Add the line `.jriffle/` to the project's .gitignore"),
        "{second:?}"
    );
    project.write(".gitignore", ".jriffle/\n");
    project
        .command("mvn")
        .args(["--batch-mode", "validate"])
        .succeeds();
}

fn finds_debugs_and_replays(maven: &str, surefire: &str, feature: u32) {
    let project = Project::new("licence-check")
        .with("maven", maven, feature)
        .in_ascii_folder();
    let pom = fs::read_to_string(project.folder.join("pom.xml")).unwrap();
    let pom = pom.replace("3.2.5", surefire).replace(">11<", ">8<");
    // Failsafe comes from a parent.
    fs::create_dir(project.folder.join("parent")).unwrap();
    project.write(
        "parent/pom.xml",
        &pom.replace(
            "<version>1</version>",
            "<version>1</version><packaging>pom</packaging>",
        ),
    );
    let parent = "<groupId>demo</groupId><artifactId>license-check</artifactId><version>1</version><relativePath>parent</relativePath>";
    project.write("pom.xml", &format!("<project><modelVersion>4.0.0</modelVersion><parent>{parent}</parent><artifactId>child</artifactId></project>"));
    project
        .jriffle(&["test", "--debug", "--runs", "1"])
        .exits(1);
    let report = project.report();
    assert_eq!(verdicts(&report), STORE_IT);
    project
        .paste(report["tests"][0]["debug"]["replay"].as_str().unwrap())
        .exits(1);
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn maven_4_with_the_newest_surefire() {
    finds_debugs_and_replays("4.0.0-rc-4", "3.7.0", 21);
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn maven_3_3_with_an_old_surefire() {
    finds_debugs_and_replays("3.3.9", "2.12.4", 8);
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn maven_3_9_with_the_oldest_failsafe() {
    finds_debugs_and_replays("3.9.16", "2.5", 8);
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn gradle_test_tasks_that_do_not_run_are_named() {
    let _turn = gradle_turn();
    let project = Project::new("licence-check").with("gradle", "9.3.1", 21);
    fs::remove_file(project.folder.join("pom.xml")).unwrap();
    fs::create_dir_all(project.folder.join("src/integrationTest/java")).unwrap();
    let [from, to] = ["test/java/demo", "integrationTest/java"]
        .map(|folder| project.folder.join(format!("src/{folder}/StoreIT.java")));
    fs::rename(from, to).unwrap();
    project.write("settings.gradle", "rootProject.name = 'suites'");
    let suites =
        "testing.suites { test { useJUnit() }; integrationTest(JvmTestSuite) { useJUnit() } }";
    project.write(
        "build.gradle",
        &format!("plugins {{ id 'java' }}\nrepositories.mavenCentral()\n{suites}"),
    );
    let finished = project.jriffle(&["test", "--runs", "1"]).run();
    project.command("gradle").arg("--stop").succeeds();
    assert!(
        finished
            .stdout
            .contains("left out: :integrationTest (StoreIT)"),
        "{finished:?}"
    );
}

/// `jriffle test` on the fixture that needs two secrets, compiled already.
fn with_secrets(project: &Project, options: &[&str]) -> Command {
    let mut javac = project.command("javac");
    javac
        .arg("-cp")
        .arg(junit4())
        .args(["-d", "classes", "secret/SecretTest.java"])
        .succeeds();
    let mut test = project.jriffle(&[
        "test",
        "--runs",
        "1",
        "--jobs",
        "2",
        "--",
        "java",
        "-Ddb.password=hunter2",
    ]);
    let class_path = format!(
        "{}:{}/classes",
        junit4().display(),
        project.folder.display()
    );
    test.args(options).args([
        "-cp",
        &class_path,
        "org.junit.runner.JUnitCore",
        "p.SecretTest",
    ]);
    test.env("API_TOKEN", "swordfish");
    test
}

#[test]
fn no_secret_and_no_absolute_path_is_printed() {
    let project = Project::new("script");
    let tested = with_secrets(&project, &[]).exits(1);
    let refused = project.jriffle(&["debug"]).exits(2);
    assert!(refused.stderr.contains("set DB_PASSWORD"), "{refused:?}");
    let secrets = [("DB_PASSWORD", "hunter2"), ("API_TOKEN", "swordfish")];
    let debugged = project
        .jriffle(&["debug", "--format", "sarif"])
        .envs(secrets)
        .exits(1);
    let replay = project.report()["tests"][0]["debug"]["replay"]
        .as_str()
        .unwrap()
        .to_owned();
    assert!(
        !replay.contains(project.folder.to_str().unwrap()) && !replay.contains(" /"),
        "{replay}"
    );
    let replayed = project.paste(&replay).envs(secrets).exits(1);
    assert!(
        replayed.stdout.contains("AssertionError") || replayed.stdout.contains("ComparisonFailure")
    );

    let files = WalkDir::new(project.folder.join(".jriffle"))
        .into_iter()
        .flatten();
    let files = files.filter_map(|file| fs::read_to_string(file.path()).ok());
    for text in
        files.chain([tested, debugged, replayed].map(|finished| finished.stdout + &finished.stderr))
    {
        assert!(
            !text.contains("hunter2") && !text.contains("swordfish"),
            "{text}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_killed_run_leaves_no_jvm_and_nothing_that_others_can_read() {
    use std::os::unix::fs::PermissionsExt;

    let project = Project::new("script");
    let temporary = project.folder.join("temporary");
    fs::create_dir(&temporary).unwrap();
    let is_running = || {
        Command::new("ps")
            .args(["-Aww", "-o", "args"])
            .succeeds()
            .lines()
            .any(|line| line.contains("-Dpause=603000") && !line.contains("jriffle test"))
    };
    let wait_until = |done: &dyn Fn() -> bool| {
        assert!((0..600).any(|_| done() || {
            std::thread::sleep(Duration::from_millis(100));
            false
        }))
    };
    let mut test = with_secrets(&project, &["-Dpause=603000"]);
    let mut running = test
        .env("TMPDIR", &temporary)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    wait_until(&is_running);
    running.kill().unwrap();
    running.wait().unwrap();
    wait_until(&|| !is_running());

    let modes = || {
        Vec::from_iter(
            fs::read_dir(&temporary)
                .unwrap()
                .map(|entry| entry.unwrap().metadata().unwrap().permissions().mode() & 0o777),
        )
    };
    assert!(!modes().is_empty() && modes().iter().all(|&mode| mode == 0o700));
    project
        .jriffle(&["test", "--", "true"])
        .env("TMPDIR", &temporary)
        .exits(2);
    assert_eq!(modes(), [0; 0]);
}

#[cfg(target_os = "linux")]
#[test]
fn an_ascii_locale_that_hides_our_folder_is_named() {
    let project = Project::new("script").in_ascii_folder();
    let mut test = with_secrets(&project, &[]);
    let finished = test
        .env("JRIFFLE_CACHE_DIR", project.folder.join("höme"))
        .env("LC_ALL", "C")
        .exits(2);
    assert!(
        finished.stderr.contains("höme") && finished.stderr.contains("LC_ALL=C.UTF-8"),
        "{finished:?}"
    );
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn a_pull_request_explores_what_it_can_reach_and_gets_a_job_summary() {
    let project = Project::new("causes");
    project.write(".gitignore", "target/\nsummary\n");
    project.paste("git init -q && git add . && git -c user.name=t -c user.email=t@localhost commit -qm start").succeeds();
    let explore = |code| {
        let mut test = project.jriffle(&[
            "test",
            "--runs",
            "1",
            "--changed-since",
            "HEAD",
            "--tests",
            "JsonTest,CausesTest#aBystander",
        ]);
        test.env("GITHUB_STEP_SUMMARY", "summary")
            .exits(code)
            .stdout
    };
    project.write("README.md", "Prose reaches no test.");
    assert!(explore(0).contains("5 of 5 tests were left out"));
    project
        .paste("echo >>src/main/java/c/Mapper.java")
        .succeeds();
    assert!(explore(1).contains("1 of 5 tests were left out"));
    assert_eq!(verdicts(&project.report()).len(), 4);
    project.paste("mkdir src/main/resources && echo '<bean class=\"c.Mapper\"/>' >src/main/resources/beans.xml").succeeds();
    assert!(explore(1).contains("Every test was explored, because src/main/resources/beans.xml"));

    let summary = fs::read_to_string(project.folder.join("summary")).unwrap();
    assert!(
        summary.contains("## :x: jriffle: 4 order-dependent tests\n\n```text\n")
            && !summary.contains('\u{1b}'),
        "{summary}"
    );
    let unknown = project
        .jriffle(&["test", "--changed-since", "no-such-branch"])
        .exits(2);
    assert!(unknown.stderr.contains("no-such-branch"));
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn the_walk_through_ends_green() {
    let project = Project::new("../../../examples/shop");
    project
        .jriffle(&["test", "--debug", "--runs", "1"])
        .exits(1);
    let finding = project.report()["tests"][0].clone();
    let (site, replay) = (
        &finding["debug"]["causes"][0]["site"],
        finding["replay"].as_str().unwrap(),
    );
    let walk_through = include_str!("../../docs/first-run.md");
    assert!(walk_through.contains(site.as_str().unwrap()) && walk_through.contains(replay));
    let file = "src/main/java/shop/Basket.java";
    project.write(
        file,
        &fs::read_to_string(project.folder.join(file))
            .unwrap()
            .replace("HashMap", "LinkedHashMap"),
    );
    project.paste(replay).exits(0);
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn a_changed_test_that_needs_an_unchanged_one_is_still_judged() {
    let project = Project::new("licence-check");
    let class = |name: &str, body: &str| {
        let source = format!(
            "package demo; public class {name} {{ @org.junit.Test public void t() {{ {body} }} }}"
        );
        project.write(&format!("src/test/java/demo/{name}.java"), &source);
    };
    class("ATest", "System.setProperty(\"ready\", \"true\");");
    project.paste("git init -q && git add . && git -c user.name=t -c user.email=t@localhost commit -qm start").succeeds();
    class(
        "BTest",
        "assert Boolean.getBoolean(\"ready\");\nnew StoreIT().first();",
    );
    let mut test = project.jriffle(&[
        "test",
        "--runs",
        "1",
        "--jobs",
        "2",
        "--changed-since",
        "HEAD",
    ]);
    test.args(["--", "mvn", "test", "-Dsurefire.runOrder=alphabetical"])
        .exits(1);
    assert_eq!(
        verdicts(&project.report()),
        ["demo.BTest#t order-dependent"]
    );
}
