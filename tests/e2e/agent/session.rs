//! Starts JVMs with the agent, and reads their events.

use std::cell::RefCell;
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

pub const PLATFORM_1: &str = "org.junit.platform:junit-platform-console-standalone:1.9.3";
pub const PLATFORM_6: &str = "org.junit.platform:junit-platform-console-standalone:6.0.1";
const HAMCREST: &str = "org.hamcrest:hamcrest-core:1.3";
pub const JUNIT_4_12: &[&str] = &["junit:junit:4.12", HAMCREST];
pub const JUNIT_4_13: &[&str] = &["junit:junit:4.13.2", HAMCREST];
const JCOMMANDER: &str = "com.beust:jcommander:1.82";
pub const TESTNG_6: &[&str] = &["org.testng:testng:6.14.3", JCOMMANDER];
pub const TESTNG_7: &[&str] = &[
    "org.testng:testng:7.10.2",
    JCOMMANDER,
    "org.slf4j:slf4j-api:1.7.36",
];
pub const DRIVER: &str = "dev.jriffle.agent.Driver";

fn jars(coordinates: &[&str]) -> Vec<PathBuf> {
    coordinates.iter().map(|jar| maven_jar(jar)).collect()
}

/// A fixture with a framework, in a session with an agent of its own.
pub struct Session {
    pub folder: TempDir,
    pub class_path: Vec<PathBuf>,
    /// The values of each setting for the harness.
    settings: RefCell<BTreeMap<String, Vec<String>>>,
}

impl Session {
    pub fn new(fixture: &str, framework: &[&str]) -> Self {
        let oldest = match fixture {
            "jupiter" | "warm" => &[PLATFORM_1],
            "junit4" => JUNIT_4_12,
            _ => TESTNG_6,
        };
        let mut class_path = vec![compile(&format!("agent/{fixture}"), 8, &jars(oldest))];
        class_path.extend(jars(framework));
        let session = Self {
            folder: temp_dir(),
            class_path,
            settings: RefCell::default(),
        };
        fs::create_dir(session.path("logs")).unwrap();
        session.set("log", &[session.path("logs").to_str().unwrap()]);
        fs::create_dir(session.path("a b")).unwrap();
        jriffle_instrumenter::write_agent_jar(&session.path("a b/agent.jar")).unwrap();
        session.write("jriffle", &[env!("CARGO_BIN_EXE_jriffle")]);
        session
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, entries: &[&str]) {
        fs::write(self.path(name), entries.join("\n")).unwrap();
    }

    /// Replaces the plan's settings of that name. A tab separates the items of a value.
    pub fn set(&self, name: &str, values: &[&str]) {
        let entry = |value: &&str| format!("all:{name}={}\n", value.replace('\t', "\u{1f}"));
        let mut settings = self.settings.borrow_mut();
        settings.insert(name.to_owned(), values.iter().map(entry).collect());
        let plan = String::from_iter(settings.values().flatten().cloned());
        fs::write(self.path("plan"), plan).unwrap();
    }

    /// Each step is a name, after its root and a space if that is not its own class.
    pub fn steps(&self, framework: &str, steps: &[&str]) {
        let lines = steps.iter().map(|step| {
            let own_class = step.split(['#', '$']).next().unwrap();
            let (root, name) = step.split_once(' ').unwrap_or((own_class, step));
            format!("{framework}\t{root}\t{name}")
        });
        let lines = Vec::from_iter(lines);
        self.set("step", &Vec::from_iter(lines.iter().map(String::as_str)));
    }

    /// `java` with the agent, up to the main class.
    pub fn attach(&self, mut java: Command) -> Command {
        let flag = |name: &str, path: &Path| OsString::from_iter([name.as_ref(), path.as_os_str()]);
        java.current_dir(self.folder.path())
            .arg("-XX:TieredStopAtLevel=1")
            .arg(flag("-javaagent:", &self.path("a b/agent.jar")))
            .arg(flag("-Djriffle.session=", self.folder.path()))
            .arg(flag("-Djriffle.plan=@", &self.path("plan")))
            .arg("-cp")
            .arg(class_path(&self.class_path));
        java
    }

    pub fn drive(&self, java: Command) -> Events {
        self.attach(java).arg(DRIVER).succeeds();
        self.take_events()
    }

    pub fn take_events(&self) -> Events {
        let files = Vec::from_iter(fs::read_dir(self.path("logs")).unwrap());
        assert_eq!(files.len(), 1);
        let text = fs::read_to_string(files[0].as_ref().unwrap().path()).unwrap();
        fs::remove_file(self.path("logs/1")).unwrap();
        Events(
            text.lines()
                .map(|line| serde_json::from_str(line.strip_prefix("event\t").unwrap()).unwrap())
                .collect(),
        )
    }
}

pub struct Events(pub Vec<Value>);

impl Events {
    /// `NAME OUTCOME` by name, after checking that starts and ends pair up and that tests lie inside their classes.
    #[track_caller]
    pub fn outcomes(&self) -> Vec<String> {
        assert_eq!(self.0[0]["event"], "jvm");
        let mut open = Vec::new();
        let mut outcomes = BTreeMap::new();
        for event in &self.0 {
            assert_ne!(event["event"], "error", "{event}");
            let ("start" | "end", Some(name)) =
                (event["event"].as_str().unwrap(), event["name"].as_str())
            else {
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

    pub fn of_kind(&self, kind: &str) -> impl Iterator<Item = &Value> {
        self.0.iter().filter(move |event| event["event"] == kind)
    }

    /// The tests in the order in which they started, joined by spaces and without their package.
    #[track_caller]
    pub fn order(&self) -> String {
        assert_eq!(self.of_kind("error").next(), None);
        let names = self
            .of_kind("start")
            .map(|event| event["name"].as_str().unwrap());
        let tests = names
            .filter(|name| name.contains('#'))
            .map(|name| &name["a.".len()..]);
        Vec::from_iter(tests).join(" ")
    }

    /// The tests whose skip was not their own doing, by name.
    pub fn blocked(&self) -> Vec<&str> {
        let ends = self.of_kind("end").filter(|event| event["blocked"] == true);
        let mut names = Vec::from_iter(ends.map(|event| event["name"].as_str().unwrap()));
        names.sort_unstable();
        names
    }

    pub fn find(&self, kind: &str, name: &str) -> &Value {
        let found = self
            .0
            .iter()
            .find(|event| event["event"] == kind && event["name"] == name);
        found.unwrap_or_else(|| panic!("no {kind} of {name}"))
    }

    pub fn failure(&self, name: &str, field: &str) -> &str {
        self.find("end", name)["failure"][field].as_str().unwrap()
    }
}

/// The old version of a framework on the oldest JDK, and the new one, which needs JDK 17, on the newest.
pub fn versions<T>(old: T, new: T) -> impl Iterator<Item = (&'static Jdk, T)> {
    let oldest = oldest_and_newest().next().unwrap();
    [(oldest, old)]
        .into_iter()
        .chain((newest().feature >= 17).then(|| (newest(), new)))
}

/// Each way to run JUnit 4's tests: the JDK, the jars and the framework's name in the protocol.
pub fn junit4_and_vintage()
-> impl Iterator<Item = (&'static Jdk, &'static [&'static str], &'static str)> {
    let direct = versions(JUNIT_4_12, JUNIT_4_13).map(|(jdk, jars)| (jdk, jars, "junit4"));
    let vintage =
        versions(&[PLATFORM_1][..], &[PLATFORM_6]).map(|(jdk, jars)| (jdk, jars, "platform"));
    direct.chain(vintage)
}
