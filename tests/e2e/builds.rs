//! `jriffle test` on real Maven, Gradle, Ant and script builds.

use std::collections::BTreeSet;

use crate::support::project::{Project, gradle_turn, jdk, verdicts};
use crate::support::{Run, class_path, maven_jar};

fn ordered(tests: &[&str]) -> Vec<String> {
    tests
        .iter()
        .map(|test| format!("{test}#ordered order-dependent"))
        .collect()
}

fn through_build(project: &Project) -> bool {
    project.report()["executions"][0]["through_build"] == true
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn a_maven_reactor_gives_one_summary() {
    maven_reactor("3.9.16", 17);
}

/// Maven 3.6 does not declare the Surefire that 3.9 does.
#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn maven_3_6_gives_one_summary_for_a_reactor() {
    maven_reactor("3.6.3", 11);
}

fn maven_reactor(version: &str, feature: u32) {
    let project = Project::new("modules").with("maven", version, feature);
    let home = jdk(8).home.display();
    let toolchain = format!(
        "<type>jdk</type><provides><version>8</version></provides><configuration><jdkHome>{home}</jdkHome></configuration>"
    );
    project.write(
        "toolchains.xml",
        &format!("<toolchains><toolchain>{toolchain}</toolchain></toolchains>"),
    );
    std::fs::create_dir(project.folder.join(".mvn")).unwrap();
    project.write(".mvn/maven.config", "--toolchains=toolchains.xml");
    project
        .jriffle(&["test", "--runs", "1", "--jobs", "2"])
        .exits(1);

    let report = project.report();
    let classes = [
        "bare m.BareTest",
        "five m.SameTest",
        "five m.StoreIT",
        "four m.OtherTest",
        "four m.SameTest",
        "ng m.NgTest",
    ];
    assert_eq!(verdicts(&report), ordered(&classes));
    assert!(!through_build(&project));
    let receipts = report["executions"][0]["receipts"]
        .as_array()
        .unwrap()
        .iter();
    let on_8 = receipts.filter(|receipt| receipt["jdk"].as_str().unwrap().starts_with("1.8"));
    assert_eq!(
        on_8.map(|receipt| receipt["module"].as_str().unwrap())
            .collect::<BTreeSet<_>>(),
        ["ng"].into()
    );
}

#[test]
fn gradle_runs_its_tests_shuffled_even_when_they_are_up_to_date() {
    up_to_date_gradle_build("9.3.1", 21);
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn gradle_5_runs_tests_that_are_up_to_date() {
    up_to_date_gradle_build("5.3.1", 8);
}

fn up_to_date_gradle_build(version: &str, feature: u32) {
    let _turn = gradle_turn();
    let project = Project::new("modules").with("gradle", version, feature);
    std::fs::remove_file(project.folder.join("pom.xml")).unwrap();
    // Warms the daemon, and fills the build cache and the configuration cache.
    project.command("gradle").arg("test").succeeds();
    let found = project
        .jriffle(&["test", "--runs", "1", "--jobs", "2"])
        .run();
    let report = project.report();
    let direct = !through_build(&project);

    // Only a Gradle worker has this class, so these tests need the build.
    project.write(
            "four/src/test/java/m/WorkerTest.java",
            "package m; public class WorkerTest { @org.junit.Test public void inWorker() { assert System.getProperty(\"sun.java.command\").contains(\"GradleWorkerMain\"); } }",
        );
    let replayed = project
        .jriffle(&[
            "replay",
            "reverse-1",
            "m.*Test",
            "--format",
            "json",
            "--",
            "gradle",
            ":four:test",
        ])
        .run();
    project.command("gradle").arg("--stop").succeeds();

    assert_eq!(found.code, Some(1), "{found:?}");
    let classes = [
        "five m.SameTest",
        "five m.StoreIT",
        "four m.OtherTest",
        "four m.SameTest",
        "ng m.NgTest",
    ];
    assert_eq!(verdicts(&report), ordered(&classes));
    assert!(direct, "Gradle {version}");
    assert_eq!(replayed.code, Some(1), "{replayed:?}");
    let replayed: serde_json::Value = serde_json::from_str(&replayed.stdout).unwrap();
    assert_eq!(
        (
            replayed["tests_run"].as_u64(),
            replayed["failed"].as_array().unwrap().len()
        ),
        (Some(5), 2)
    );
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn tests_that_need_maven_go_through_it() {
    let project = Project::new("modules");
    project.write(
        "bare/src/test/java/m/BooterTest.java",
        "package m; public class BooterTest { public BooterTest() {} @org.junit.Test public void inBooter() { assert new Throwable().getStackTrace()[java.util.Arrays.asList(new Throwable().getStackTrace()).size() - 1].toString().contains(\"ForkedBooter\"); } }",
    );
    project
        .jriffle(&[
            "test",
            "--runs",
            "1",
            "--tests",
            "BooterTest,BareTest#correct",
            "--",
            "mvn",
            "test",
            "-pl",
            "bare",
        ])
        .exits(0);
    assert!(through_build(&project));
    assert_eq!(project.report()["executions"][0]["tests_run"], 2);
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn ant_is_shuffled_only_in_its_forks() {
    let project = Project::new("modules/four");
    let ant = ["ant", "ant-launcher", "ant-junit", "ant-junit4"]
        .map(|name| format!("org.apache.ant:{name}:1.10.14"));
    let jars = ant
        .iter()
        .map(String::as_str)
        .chain(["junit:junit:4.13.2", "org.hamcrest:hamcrest-core:1.3"]);
    let jars = class_path(&jars.map(maven_jar).collect::<Vec<_>>());
    project.write(
        "ant.sh",
        &format!(
            "exec java -XX:TieredStopAtLevel=1 -cp '{}' org.apache.tools.ant.Main \"$@\"",
            jars.display()
        ),
    );
    let test = ["test", "--runs", "1", "--", "sh", "ant.sh"];
    project.jriffle(&test).arg("-Dfork=true").exits(1);
    assert_eq!(verdicts(&project.report()), ordered(&["m.SameTest"]));
    let unforked = project.jriffle(&test).arg("-Dfork=false").exits(2);
    assert!(unforked.stderr.contains("fork=\"true\""), "{unforked:?}");
}

#[test]
fn a_run_that_proves_nothing_is_an_error() {
    let project = Project::new("modules");
    let refused = |arguments: &[&str], maven: &[&str], cause: &str| {
        let mut test = project.jriffle(&["test"]);
        let finished = test
            .args(arguments)
            .args(["--", "mvn", "test", "-pl", "bare"])
            .args(maven)
            .exits(2);
        assert!(
            finished.stderr.contains(cause) && finished.stdout.is_empty(),
            "{finished:?}"
        );
    };
    // This one also leaves Surefire's reports behind for the others.
    refused(&[], &["-DforkCount=0"], "forkCount");
    refused(&[], &["-DskipTests"], "no test ran");
    refused(
        &["--tests", "NoSuchTest"],
        &[],
        "no test ran that matches NoSuchTest",
    );
    project.write("bare/src/test/java/m/Broken.java", "class Broken {");
    refused(&[], &[], "Broken.java");

    assert!(
        project
            .jriffle(&["test", "--", "true"])
            .exits(2)
            .stderr
            .contains("no test ran")
    );
    assert!(
        project
            .jriffle(&["test", "--", "no-such-program"])
            .exits(2)
            .stderr
            .contains("no-such-program")
    );
    let no_build = project
        .jriffle(&["test"])
        .current_dir(project.folder.join("bare/src"))
        .exits(2);
    assert!(no_build.stderr.contains("no Maven or Gradle build"));
}

#[cfg(unix)]
#[test]
fn the_jdk_and_the_home_folder_may_have_spaces_and_accents() {
    let mut project = Project::new("modules");
    let home = project.folder.join("my höme");
    std::fs::create_dir(&home).unwrap();
    // A copy, because the JVM resolves links.
    project
        .command("cp")
        .arg("-RH")
        .arg(&jdk(11).home)
        .arg(home.join("jdk"))
        .succeeds();
    project.java_home = home.join("jdk");
    let elsewhere = [("JRIFFLE_CACHE_DIR", &home), ("TMPDIR", &home)];
    let mut test = project.jriffle(&[
        "test", "--runs", "1", "--jobs", "2", "--", "mvn", "test", "-pl", "bare",
    ]);
    test.envs(elsewhere).exits(1);
    assert!(!through_build(&project));
    let replay = project.report()["tests"][0]["replay"].clone();
    let replayed = project
        .paste(replay.as_str().unwrap())
        .envs(elsewhere)
        .exits(1);
    assert!(replayed.stdout.contains("my höme/jdk"), "{replayed:?}");
}
