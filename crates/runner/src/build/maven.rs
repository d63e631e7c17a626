//! Maven, with Surefire and Failsafe.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use roxmltree::{Document, Node};
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::process::Tree;
use crate::scratch::Scratch;

pub const TEST_MAIN: &str = "org.apache.maven.surefire.booter.ForkedBooter";

/// The newest release that every Maven 3 can run.
pub const EFFECTIVE_POM: &str = "org.apache.maven.plugins:maven-help-plugin:3.3.0:effective-pom";
const TIME_TO_ANSWER: Duration = Duration::from_secs(600);
/// It stops short of `verify`, where builds sign artifacts and check licences.
const WITH_INTEGRATION_TESTS: &str = "post-integration-test";
/// A POM with none of these words can get no integration test from anywhere, so Maven need not be asked.
const MAY_ADD_TESTS: [&str; 5] = [
    "integration-test",
    "parent",
    "module",
    "subproject",
    "extension",
];

pub fn is_in(folder: &Path) -> bool {
    folder.join("pom.xml").is_file()
}

/// The phase that runs every test.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Phase {
    pub name: String,
    /// A note on the tests that it leaves out.
    pub left_out: Option<String>,
    /// Maven did not answer.
    #[serde(skip)]
    pub is_guess: bool,
}

impl Phase {
    fn new(name: &str, left_out: Option<String>) -> Self {
        Self {
            name: name.to_owned(),
            left_out,
            is_guess: false,
        }
    }
}

/// `program` is `maven` as the user would type it.
pub fn phase(maven: &Path, program: &str, folder: &Path) -> Result<Phase, Error> {
    if fs::read_to_string(folder.join("pom.xml"))
        .is_ok_and(|pom| !MAY_ADD_TESTS.iter().any(|word| pom.contains(word)))
    {
        return Ok(Phase::new("test", None));
    }
    let answer = effective_pom(maven, folder)?.unwrap_or_default();
    let Ok(document) = Document::parse(&answer) else {
        let note = format!(
            "Maven did not say whether the build has integration tests, so only `mvn test` ran. To include any, run `jriffle test -- {program} {WITH_INTEGRATION_TESTS}`."
        );
        return Ok(Phase {
            is_guess: true,
            ..Phase::new("test", Some(note))
        });
    };
    let (mut phase, mut notes) = ("test", BTreeSet::new());
    for execution in document.descendants().filter(runs_integration_tests) {
        let [_, _, plugin, _, build, owner, ..] = &Vec::from_iter(execution.ancestors())[..] else {
            continue;
        };
        let is_set = |node: &Node| {
            node.descendants().any(|flag| {
                ["skip", "skipITs", "skipTests"]
                    .iter()
                    .any(|name| flag.has_tag_name(*name))
                    && flag.text() == Some("true")
            })
        };
        let project = execution
            .ancestors()
            .find(|node| node.has_tag_name("project"));
        let mut properties = project
            .iter()
            .flat_map(Node::children)
            .filter(|node| node.has_tag_name("properties"));
        // Maven has merged the active profiles into the project's own build.
        let is_active = || {
            project
                .iter()
                .flat_map(Node::children)
                .filter(|node| node.has_tag_name("build"))
                .flat_map(|build| build.descendants())
                .any(|other| {
                    runs_integration_tests(&other)
                        && !other
                            .ancestors()
                            .any(|above| above.has_tag_name("pluginManagement"))
                })
        };
        if !build.has_tag_name("build") {
            continue;
        } else if let Some(id) = child_text(owner, "id").filter(|_| owner.has_tag_name("profile")) {
            notes.extend((!is_active()).then(|| format!("The integration tests of the profile {id} were left out. To include them, run `jriffle test -- {program} -P{id} {WITH_INTEGRATION_TESTS}`.")));
        } else if is_set(plugin) || properties.any(|node| is_set(&node)) {
            notes.insert("The POM skips some integration tests, so they were left out.".to_owned());
            phase = WITH_INTEGRATION_TESTS;
        } else if let Some(late @ ("verify" | "install")) = child_text(&execution, "phase") {
            notes.insert(format!("The integration tests of the phase {late} were left out. To include them, run `jriffle test -- {program} {late}`."));
        } else {
            phase = WITH_INTEGRATION_TESTS;
        }
    }
    Ok(Phase::new(
        phase,
        (!notes.is_empty()).then(|| Vec::from_iter(notes).join(" ")),
    ))
}

/// None if Maven fails, as it does offline without the plugin. The stock run reports a broken POM.
fn effective_pom(maven: &Path, folder: &Path) -> Result<Option<String>, Error> {
    let scratch = Scratch::new()?;
    let file = scratch.path().join("effective.xml");
    let mut command = Command::new(maven);
    command
        .current_dir(folder)
        .args(["--batch-mode", "--quiet", EFFECTIVE_POM]);
    command.arg(OsString::from_iter([
        "-Doutput=".as_ref(),
        file.as_os_str(),
    ]));
    command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let mut tree = Tree::start(command)?;
    let ended = tree.wait(TIME_TO_ANSWER);
    tree.end();
    ended?;
    Ok(fs::read(file).ok().map(|bytes| pom_text(&bytes)))
}

/// Maven writes the effective POM in the encoding of the project's own.
pub fn pom_text(bytes: &[u8]) -> String {
    let encoding = xmldecl::parse(bytes).unwrap_or(encoding_rs::UTF_8);
    encoding.decode(bytes).0.into_owned()
}

pub fn child_text<'a>(node: &Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.children()
        .find(|child| child.has_tag_name(name))?
        .text()
        .map(str::trim)
}

fn runs_integration_tests(node: &Node) -> bool {
    let plugin = node
        .ancestors()
        .nth(2)
        .filter(|_| node.has_tag_name("execution"));
    let has_goal = |goal| {
        node.descendants()
            .any(|inner| inner.has_tag_name("goal") && inner.text() == Some(goal))
    };
    match plugin.and_then(|plugin| child_text(&plugin, "artifactId")) {
        Some("maven-failsafe-plugin") => {
            has_goal("integration-test") && child_text(node, "phase") != Some("none")
        }
        Some("maven-surefire-plugin") => child_text(node, "phase") == Some("integration-test"),
        _ => false,
    }
}

/// A failing test must not keep later modules from running. Only the stock run's exit code is read.
pub fn options(users: &[OsString], stock: bool) -> Vec<&'static str> {
    let mut options = vec![
        "--batch-mode",
        "-Dmaven.test.failure.ignore=true",
        "-Dsurefire.skipAfterFailureCount=0",
        // It runs before the tests, and would take the results folder for unlicensed source.
        "-Drat.skip=true",
    ];
    let policies = [
        "-ff",
        "-fae",
        "-fn",
        "--fail-fast",
        "--fail-at-end",
        "--fail-never",
    ];
    if !stock
        && !users
            .iter()
            .any(|word| policies.iter().any(|policy| word == policy))
    {
        options.push("--fail-never");
    }
    options
}
