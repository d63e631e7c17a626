//! `jriffle nulls` on a project's build, and with a JDK.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::support::project::{Project, gradle_turn, jdk};
use crate::support::{Run, jriffle, temp_dir};

/// A class with one site, on its first line.
pub const CARELESS: &str = "package p; class Careless { static String find(int i) { return i < 0 ? null : \"\"; } \
    static int use(int i) { return find(i).length(); } }";

/// The fixture's sites, and none of the dependency's own.
#[track_caller]
fn assert_finds_the_fixtures_sites(json: &str) {
    let report: Value = serde_json::from_str(json).unwrap();
    let sites = report["sites"].as_array().unwrap().iter();
    let mut callers = Vec::from_iter(sites.map(|site| site["method"].as_str().unwrap()));
    callers.sort_unstable();
    assert_eq!(callers, ["dependency", "own", "sibling"], "{report:#}");
}

#[track_caller]
fn assert_refuses(command: &mut Command, message: &str) {
    let refused = command.exits(2);
    assert!(refused.stderr.contains(message), "{refused:?}");
}

fn careless_class(folder: &Path) -> PathBuf {
    fs::write(folder.join("Careless.java"), CARELESS).unwrap();
    let mut javac = Command::new(jdk(8).tool("javac"));
    let arguments = ["-d", ".", "Careless.java"];
    javac.current_dir(folder).args(arguments).succeeds();
    folder.join("p")
}

#[test]
fn a_maven_reactor_is_analysed_with_the_keys_of_jriffle_toml() {
    let project = Project::new("nulls");
    let keys = r#"
        command = ["mvn", "deploy", "-P", "whole", "-Dtoken=hunter22", "-X"]
        baseline = "accepted.txt"
        write-baseline = true
        format = "json"
        out = "results"
        top = 1
        runs = 2"#;
    project.write("jriffle.toml", keys);
    let found = project.jriffle(&["nulls", "--top", "9"]).exits(0);
    assert!(!found.stderr.contains("warning"), "{found:?}");
    assert_finds_the_fixtures_sites(&found.stdout);
    let read = |file: &str| fs::read_to_string(project.folder.join(file)).unwrap();
    assert_eq!(read("accepted.txt").matches("\nnull ").count(), 3);
    let log = read("results/logs/compile.log");
    assert!(log.contains("token=***") && !log.contains("hunter22"));

    // With a PATH the file is not read, so its baseline accepts nothing.
    let arguments = ["nulls", "--library", "lib/target", "--", "app/target"];
    let text = project.jriffle(&arguments).exits(1).stdout;
    assert!(text.contains("App.java:7"), "{text}");
    assert!(!text.contains("Names.java:9"), "{text}");
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn a_maven_build_that_makes_no_classes_is_no_success() {
    let project = Project::new("nulls");
    assert_refuses(
        &mut project.jriffle(&["nulls", "--", "mvn", "-N"]),
        "no main classes",
    );
    project.write("lib/src/main/java/n/Broken.java", "class Broken {");
    assert_refuses(
        &mut project.jriffle(&["nulls", "--", "mvn", "--fail-never"]),
        "Broken.java",
    );
}

#[test]
fn a_gradle_build_is_analysed_with_its_dependencies() {
    let _turn = gradle_turn();
    let project = Project::new("nulls").with("gradle", "5.3.1", 8);
    fs::remove_file(project.folder.join("pom.xml")).unwrap();
    let properties = "org.gradle.jvmargs=-Xmx512m -XX:TieredStopAtLevel=1 -Dfile.encoding=UTF-8";
    project.write("gradle.properties", properties);
    let found = project.jriffle(&["nulls", "--format", "json"]).run();
    project.write("lib/src/main/java/n/Broken.java", "class Broken {");
    let broken = project.jriffle(&["nulls"]).run();
    project.command("gradle").arg("--stop").run();

    assert_eq!(found.code, Some(1), "{found:?}");
    assert!(!found.stderr.contains("warning"), "{found:?}");
    assert_finds_the_fixtures_sites(&found.stdout);
    assert_eq!(broken.code, Some(2), "{broken:?}");
    assert!(broken.stderr.contains("Broken.java"), "{broken:?}");
}

#[test]
fn a_mistake_is_refused_before_any_build() {
    let folder = temp_dir();
    let nulls = |arguments: &[&str]| {
        let mut nulls = jriffle();
        nulls.current_dir(&folder).arg("nulls").args(arguments);
        nulls
    };
    assert_refuses(&mut nulls(&[]), "a PATH is needed");
    assert_refuses(&mut nulls(&["a.jar", "--", "mvn"]), "both a PATH");
    assert_refuses(&mut nulls(&["--java-home", "absent"]), "absent");
    assert_refuses(&mut nulls(&["--", "absent/mvn"]), "absent/mvn");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    fs::write(folder.path().join("jriffle.toml"), "min-confidence = 2").unwrap();
    assert_refuses(&mut nulls(&[]), "jriffle.toml:1: key `min-confidence`");
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn the_jdk_is_cached_and_neither_it_nor_the_cache_is_needed() {
    let folder = temp_dir();
    let (classes, cache) = (careless_class(folder.path()), folder.path().join("cache"));
    let nulls = |cache: &Path| {
        let mut nulls = jriffle();
        nulls.arg("nulls").arg(&classes);
        nulls.env("JAVA_HOME", &jdk(8).home);
        nulls.env("JRIFFLE_CACHE_DIR", cache);
        nulls
    };
    let without = nulls(&cache)
        .env_remove("JAVA_HOME")
        .env("PATH", "")
        .exits(1);
    assert!(without.stderr.contains("no JDK was read"), "{without:?}");

    // No folder can be made below a file.
    let uncached = nulls(&classes.join("Careless.class/cache")).exits(1);
    assert_eq!(uncached.stderr, "");

    nulls(&cache).exits(1);
    let mut files = fs::read_dir(&cache).unwrap().map(|it| it.unwrap().path());
    let file = files.find(|it| it.extension().is_some_and(|it| it == "json"));
    let file = file.unwrap();
    let modified = || fs::metadata(&file).unwrap().modified().unwrap();
    let stored = modified();
    assert_eq!(nulls(&cache).exits(1).stdout, uncached.stdout);
    assert_eq!(modified(), stored);

    fs::write(&file, "{").unwrap();
    assert_eq!(nulls(&cache).exits(1).stdout, uncached.stdout);
    assert!(fs::metadata(&file).unwrap().len() > 1);
}
