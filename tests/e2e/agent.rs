//! The test agent, on real JVMs with real test frameworks. docs/agent.md is the specification.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{
    Jdk, Run, class_path, compile, maven_jar, newest, oldest_and_newest, temp_dir,
};

const PLATFORM_1: &str = "org.junit.platform:junit-platform-console-standalone:1.9.3";
const PLATFORM_6: &str = "org.junit.platform:junit-platform-console-standalone:6.0.1";
const HAMCREST: &str = "org.hamcrest:hamcrest-core:1.3";
const JUNIT_4_12: &[&str] = &["junit:junit:4.12", HAMCREST];
const JUNIT_4_13: &[&str] = &["junit:junit:4.13.2", HAMCREST];
const JCOMMANDER: &str = "com.beust:jcommander:1.82";
const TESTNG_6: &[&str] = &["org.testng:testng:6.14.3", JCOMMANDER];
const TESTNG_7: &[&str] = &[
    "org.testng:testng:7.10.2",
    JCOMMANDER,
    "org.slf4j:slf4j-api:1.7.36",
];
const DRIVER: &str = "dev.jriffle.agent.Driver";

fn jars(coordinates: &[&str]) -> Vec<PathBuf> {
    coordinates.iter().map(|jar| maven_jar(jar)).collect()
}

/// A fixture with a framework, in a session with an agent of its own.
struct Session {
    folder: TempDir,
    class_path: Vec<PathBuf>,
}

impl Session {
    fn new(fixture: &str, framework: &[&str]) -> Self {
        let oldest = match fixture {
            "jupiter" => &[PLATFORM_1],
            "junit4" => JUNIT_4_12,
            _ => TESTNG_6,
        };
        let mut class_path = vec![compile(&format!("agent/{fixture}"), 8, &jars(oldest))];
        class_path.extend(jars(framework));
        let session = Self {
            folder: temp_dir(),
            class_path,
        };
        fs::create_dir(session.path("a b")).unwrap();
        jriffle_instrumenter::write_agent_jar(&session.path("a b/agent.jar")).unwrap();
        session.list("jriffle", &[env!("CARGO_BIN_EXE_jriffle")]);
        session
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn list(&self, name: &str, entries: &[&str]) {
        fs::write(self.path(name), entries.join("\n")).unwrap();
    }

    fn classes(&self, framework: &str, classes: &[&str]) {
        let lines = classes.iter().map(|class| format!("{framework} {class}\n"));
        fs::write(self.path("classes"), String::from_iter(lines)).unwrap();
    }

    /// `java` with the agent, up to the main class.
    fn attach(&self, mut java: Command) -> Command {
        let flag = |name: &str, path: &Path| OsString::from_iter([name.as_ref(), path.as_os_str()]);
        java.current_dir(self.folder.path())
            .arg("-XX:TieredStopAtLevel=1")
            .arg(flag("-javaagent:", &self.path("a b/agent.jar")))
            .arg(flag("-Djriffle.session=", self.folder.path()))
            .arg("-cp")
            .arg(class_path(&self.class_path));
        java
    }

    fn drive(&self, java: Command) -> Events {
        self.attach(java).arg(DRIVER).succeeds();
        self.take_events()
    }

    fn take_events(&self) -> Events {
        let files = Vec::from_iter(fs::read_dir(self.path("events")).unwrap());
        assert_eq!(files.len(), 1);
        let text = fs::read_to_string(files[0].as_ref().unwrap().path()).unwrap();
        fs::remove_dir_all(self.path("events")).unwrap();
        Events(
            text.lines()
                .map(|line| serde_json::from_str(line).unwrap())
                .collect(),
        )
    }
}

struct Events(Vec<Value>);

impl Events {
    /// `NAME OUTCOME` by name, after checking that starts and ends pair up and that tests lie inside their classes.
    #[track_caller]
    fn outcomes(&self) -> Vec<String> {
        assert_eq!(self.0[0]["event"], "jvm");
        let mut open = Vec::new();
        let mut outcomes = BTreeMap::new();
        for event in &self.0 {
            assert_ne!(event["event"], "error", "{event}");
            let Some(name) = event["name"].as_str() else {
                continue;
            };
            if let Some((class, _)) = name.split_once('#') {
                assert!(open.contains(&class), "{name} is outside its class");
            }
            if event["event"] == "start" {
                open.push(name);
            } else {
                open.remove(open.iter().position(|&other| other == name).unwrap());
                let outcome = event["outcome"].as_str().unwrap();
                let earlier = outcomes.insert(name, outcome);
                assert!(earlier.is_none() || !name.contains('#'), "{name} ran twice");
                if earlier == Some("failed") {
                    outcomes.insert(name, "failed");
                }
            }
        }
        assert_eq!(open, [""; 0]);
        outcomes
            .iter()
            .map(|(name, outcome)| format!("{name} {outcome}"))
            .collect()
    }

    fn find(&self, kind: &str, name: &str) -> &Value {
        let found = self
            .0
            .iter()
            .find(|event| event["event"] == kind && event["name"] == name);
        found.unwrap_or_else(|| panic!("no {kind} of {name}"))
    }

    fn failure(&self, name: &str, field: &str) -> &str {
        self.find("end", name)["failure"][field].as_str().unwrap()
    }
}

/// The old version of a framework on the oldest JDK, and the new one, which needs JDK 17, on the newest.
fn versions<T>(old: T, new: T) -> impl Iterator<Item = (&'static Jdk, T)> {
    let oldest = oldest_and_newest().next().unwrap();
    [(oldest, old)]
        .into_iter()
        .chain((newest().feature >= 17).then(|| (newest(), new)))
}

#[test]
fn jupiter_tests_are_reported_and_selected() {
    for (jdk, platform) in versions(PLATFORM_1, PLATFORM_6) {
        let session = Session::new("jupiter", &[platform]);
        session.classes(
            "platform",
            &["a.Missing", "a.Mixed", "a.BadSetUp", "a.BadStatic"],
        );
        let mut parallel = jdk.shuffled("reverse-1");
        parallel.args([
            "-Djunit.jupiter.execution.parallel.enabled=true",
            "-Djunit.jupiter.execution.parallel.mode.default=concurrent",
        ]);
        let events = session.drive(parallel);
        assert_eq!(
            events.outcomes(),
            [
                "a.BadSetUp failed",
                "a.BadStatic failed",
                "a.BadStatic#one skipped",
                "a.BadStatic#two skipped",
                "a.Missing failed",
                "a.Mixed passed",
                "a.Mixed#assumes skipped",
                "a.Mixed#disabled skipped",
                "a.Mixed#each passed",
                "a.Mixed#each[1] passed",
                "a.Mixed#each[2] failed",
                "a.Mixed#fails failed",
                "a.Mixed#made passed",
                "a.Mixed#made[1][1] passed",
                "a.Mixed#made[1][2] passed",
                "a.Mixed#passes passed",
                "a.Mixed#runsTests passed",
                "a.Mixed#unfed failed",
                "a.Mixed$Inside passed",
                "a.Mixed$Inside#deep passed",
            ]
        );
        assert_eq!(events.0[0]["id"], "reverse-1");
        assert_eq!(
            events.find("start", "a.Mixed$Inside#deep")["root"],
            "a.Mixed"
        );
        assert_eq!(events.find("start", "a.Mixed#each")["container"], true);
        assert_eq!(
            events.find("start", "a.Mixed#passes")["display"],
            "\"quoted\", <b>"
        );
        assert_eq!(
            events.failure("a.Mixed#fails", "place"),
            "a.Mixed.fails(Mixed.java:32)"
        );
        assert!(events.find("end", "a.Mixed")["choices"].as_u64().unwrap() > 0);

        session.list(
            "filter",
            &[
                "Mixed#e*[2]",
                "a.Mixed.deep",
                "*.runs*",
                "Mixed#*es",
                "!*#assumes",
            ],
        );
        session.list("skip", &["a.Mixed#passes"]);
        let mut console = session.attach(jdk.java());
        console.arg("org.junit.platform.console.ConsoleLauncher");
        console.args((platform == PLATFORM_6).then_some("execute"));
        console.args(["-c", "a.Mixed", "-c", "a.BadSetUp"]).exits(1);
        let events = session.take_events();
        assert_eq!(events.0[0]["id"], Value::Null);
        assert_eq!(
            events.outcomes(),
            [
                "a.Mixed passed",
                "a.Mixed#each passed",
                "a.Mixed#each[1] passed",
                "a.Mixed#each[2] failed",
                "a.Mixed#runsTests passed",
                "a.Mixed$Inside passed",
                "a.Mixed$Inside#deep passed",
            ]
        );
    }
}

#[test]
fn junit4_tests_have_the_same_names_under_junit4_and_vintage() {
    let direct = versions(JUNIT_4_12, JUNIT_4_13).map(|(jdk, jars)| (jdk, jars, "junit4"));
    let vintage =
        versions(&[PLATFORM_1][..], &[PLATFORM_6]).map(|(jdk, jars)| (jdk, jars, "platform"));
    for (jdk, jars, framework) in direct.chain(vintage) {
        let session = Session::new("junit4", jars);
        let classes = ["a.Plain", "a.All", "a.BadSetUp", "a.BadStatic"];
        session.classes(framework, &classes);
        let events = session.drive(jdk.shuffled("stable-1"));
        assert_eq!(
            events.outcomes(),
            [
                "a.All passed",
                "a.BadSetUp failed",
                "a.BadStatic failed",
                "a.BadStatic#one skipped",
                "a.BadStatic#two skipped",
                "a.Old passed",
                "a.Old#testOne passed",
                "a.Old#testTwo passed",
                "a.Plain passed",
                "a.Plain#assumes skipped",
                "a.Plain#fails failed",
                "a.Plain#ignored skipped",
                "a.Plain#runsTests passed",
                "a.Rows passed",
                "a.Rows#each[0] passed",
                "a.Rows#each[1] failed",
                "a.Rows#other[0] passed",
                "a.Rows#other[1] passed",
            ],
            "{jars:?}"
        );
        let start = events.find("start", "a.Rows#each[1]");
        assert_eq!([&start["root"], &start["framework"]], ["a.All", framework]);

        session.list(
            "only",
            &["a.Rows#each", "a.Old#testTwo", "a.Plain#runsTests"],
        );
        let mut java = session.attach(jdk.java());
        match framework {
            "junit4" => java
                .arg("org.junit.runner.JUnitCore")
                .args(&classes[..3])
                .exits(1),
            _ => java.arg(DRIVER).exits(0),
        };
        assert_eq!(
            session.take_events().outcomes(),
            [
                "a.All passed",
                "a.Old passed",
                "a.Old#testTwo passed",
                "a.Plain passed",
                "a.Plain#runsTests passed",
                "a.Rows passed",
                "a.Rows#each[0] passed",
                "a.Rows#each[1] failed",
            ],
            "{jars:?}"
        );
    }
}

#[test]
fn testng_tests_are_reported_and_selected_with_their_dependencies() {
    for (jdk, jars) in versions(TESTNG_6, TESTNG_7) {
        let session = Session::new("testng", jars);
        session.classes(
            "testng",
            &["a.Plain", "a.BadStatic", "a.BadSetUp", "a.BadBefore"],
        );
        assert_eq!(
            session.drive(jdk.shuffled("stable-1")).outcomes(),
            [
                "a.BadBefore passed",
                "a.BadBefore#follows failed",
                "a.BadSetUp failed",
                "a.BadSetUp#never skipped",
                "a.BadStatic failed",
                "a.Plain passed",
                "a.Plain#afterFails skipped",
                "a.Plain#assumes skipped",
                "a.Plain#base passed",
                "a.Plain#each[0] passed",
                "a.Plain#each[1] failed",
                "a.Plain#fails failed",
                "a.Plain#middle passed",
                "a.Plain#runsTests passed",
                "a.Plain#unfed failed",
            ],
            "{jars:?}"
        );
        assert!(!session.path("test-output").exists());

        session.list("only", &["a.Plain#runsTests", "a.Plain#afterFails"]);
        session.list("skip", &["a.Plain#fails"]);
        let mut main = session.attach(jdk.java());
        main.args(["org.testng.TestNG", "-usedefaultlisteners", "false"]);
        main.args(["-testclass", "a.Plain,a.BadSetUp"]).succeeds();
        assert_eq!(
            session.take_events().outcomes(),
            [
                "a.Plain passed",
                "a.Plain#base passed",
                "a.Plain#middle passed",
                "a.Plain#runsTests passed"
            ],
            "{jars:?}"
        );
    }
}

#[test]
fn a_test_draws_the_same_alone_as_in_its_suite_and_on_a_cold_cache() {
    for jdk in oldest_and_newest() {
        let session = Session::new("jupiter", &[PLATFORM_1]);
        session.classes("platform", &["a.Draws"]);
        let run = || session.attach(jdk.shuffled("full-3")).arg(DRIVER).exits(0);
        let suite = run();
        assert_eq!(suite.stderr, "");
        assert_eq!(
            session.take_events().find("start", "a.Draws#stock")["unshuffled"],
            true
        );
        assert_eq!(suite.stdout.lines().count(), 3);
        let sorted = "[1, 2, 3, 4, 5, 6]";
        for line in suite.stdout.lines() {
            let name = line.split(' ').next().unwrap();
            assert_eq!(
                line.matches(sorted).count(),
                if name == "stock" { 2 } else { 0 },
                "{line}"
            );
            session.list("only", &[&format!("a.Draws#{name}")]);
            assert_eq!(run().stdout.trim_end(), line, "JDK {}", jdk.feature);
        }
    }
}

#[test]
fn awkward_failures_are_described_within_bounds() {
    let session = Session::new("jupiter", &[PLATFORM_1]);
    session.classes("platform", &["a.Awkward"]);
    let events = session.drive(newest().java());
    assert_eq!(events.outcomes().len(), 5);
    let message = events.failure("a.Awkward#huge", "message");
    assert!(message.starts_with("?\0é") && message.len() <= 4096);
    assert!(
        events
            .failure("a.Awkward#mute", "message")
            .contains("getMessage threw")
    );
    assert_eq!(events.failure("a.Awkward#overflows", "place"), "");
    assert!(events.failure("a.Awkward#overflows", "trace").len() <= 16384);
    assert!(
        events
            .failure("a.Awkward#wraps", "place")
            .starts_with("a.Awkward.helper(")
    );
}

#[test]
fn the_launch_outlives_a_manifest_only_jar_and_omits_our_flags() {
    for jdk in oldest_and_newest() {
        let mut session = Session::new("junit4", JUNIT_4_13);
        let urls = session.class_path.iter().map(|entry| {
            let slash = if entry.is_dir() { "/" } else { "" };
            format!(
                "  file:{}{slash}\n",
                entry.to_str().unwrap().replace(' ', "%20")
            )
        });
        session.list(
            "manifest",
            &[&format!("Class-Path: \n{}", String::from_iter(urls))],
        );
        let mut jar = Command::new(jdk.tool("jar"));
        jar.current_dir(session.path(""))
            .args(["cfm", "booter.jar", "manifest"])
            .succeeds();
        let real = std::mem::replace(&mut session.class_path, vec!["booter.jar".into()]);
        session.list("record", &[]);
        session.list(
            "launch.properties",
            &["jriffle.assertions=true", "late=\\u00e9"],
        );
        session.classes("junit4", &["a.Old"]);
        let mut java = jdk.shuffled("off-1");
        java.arg("-Dearly=1").env("MARK", "set");
        let events = session.drive(java);
        assert_eq!(events.0[0]["id"], "off-1");
        let launch = &events.0[1];
        assert_eq!(
            launch["arguments"],
            serde_json::json!(["-Dearly=1", "-XX:TieredStopAtLevel=1"])
        );
        assert_eq!(launch["class_path"], serde_json::json!(real));
        assert_eq!(
            [
                &launch["properties"]["late"],
                &launch["environment"]["MARK"]
            ],
            ["é", "set"]
        );
        assert_eq!(launch["properties"]["early"], Value::Null);
        assert_eq!(launch["assertions"], true);
    }
}

#[test]
fn the_agent_is_silent_without_tests_and_loud_when_it_cannot_work() {
    let session = Session::new("junit4", JUNIT_4_13);
    let idle = session
        .attach(newest().java())
        .arg("--dry-run")
        .arg("org.junit.runner.JUnitCore")
        .run();
    assert_eq!(idle.stdout, "");
    assert!(!idle.stderr.contains("warning") && !session.path("events").exists());

    session.classes("junit4", &["a.Old"]);
    session.list("jriffle", &["no-such-binary"]);
    let events = session.drive(newest().java());
    assert!(
        events.0[1]["message"]
            .as_str()
            .unwrap()
            .starts_with("cannot hook org.junit.")
    );

    session.list("events", &["a file, where a folder is needed"]);
    let halted = session.attach(newest().java()).arg(DRIVER).exits(2);
    assert!(halted.stderr.contains("cannot write the test events"));
}

#[cfg(unix)]
#[test]
fn a_listed_main_class_is_handed_to_the_binary() {
    use std::os::unix::fs::PermissionsExt;

    let session = Session::new("jupiter", &[]);
    let binary = session.path("binary");
    session.list("binary", &["#!/bin/sh", "echo \"$@\"", "exit 7"]);
    fs::set_permissions(&binary, fs::Permissions::from_mode(0o755)).unwrap();
    session.list("jriffle", &[binary.to_str().unwrap()]);
    session.list("relaunch", &["org.junit.platform.console.ConsoleLauncher"]);
    let run = |flags: &[&str]| {
        let mut java = session.attach(newest().java());
        java.args(flags)
            .arg("-jar")
            .arg(maven_jar(PLATFORM_1))
            .arg("--help")
            .run()
    };
    let handed = run(&[]);
    assert_eq!(handed.code, Some(7));
    assert_eq!(
        handed.stdout,
        format!("__relaunch {}\n", session.folder.path().display())
    );
    assert_eq!(run(&["-Djriffle.relaunched=true"]).code, Some(0));
}
