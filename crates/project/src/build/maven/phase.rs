//! The Maven phase that runs every test.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::Path;

use itertools::Itertools;
use jriffle_jvm::scratch::Scratch;
use roxmltree::{Document, Node};
use serde::{Deserialize, Serialize};

use super::pom::{EFFECTIVE_POM, child_text, pom_text};
use crate::error::Error;

const UNIT_TESTS: &str = "test";
/// It stops short of `verify`, where builds sign artifacts and check licences.
const WITH_INTEGRATION_TESTS: &str = "post-integration-test";
/// The phases that we may choose, in their order.
const PHASES: [&str; 4] = [UNIT_TESTS, WITH_INTEGRATION_TESTS, "verify", "install"];
/// A POM with none of these words can get no later test from anywhere, so Maven need not be asked.
const MAY_ADD_TESTS: [&str; 6] = [
    "integration-test",
    "<phase>",
    "parent",
    "module",
    "subproject",
    "extension",
];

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
    fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            left_out: None,
            is_guess: false,
        }
    }
}

/// `program` is Maven as the user would type it, and `ask` runs it.
pub fn phase(
    program: &str,
    folder: &Path,
    ask: impl FnOnce(Vec<OsString>) -> Result<String, Error>,
) -> Result<Phase, Error> {
    if fs::read_to_string(folder.join("pom.xml"))
        .is_ok_and(|pom| !MAY_ADD_TESTS.iter().any(|word| pom.contains(word)))
    {
        return Ok(Phase::new(UNIT_TESTS));
    }
    let scratch = Scratch::new()?;
    let file = scratch.path().join("effective.xml");
    let output = OsString::from_iter(["-Doutput=".as_ref(), file.as_os_str()]);
    ask(vec!["--batch-mode".into(), EFFECTIVE_POM.into(), output])?;
    // Maven fails offline without the plugin. The stock run reports a broken POM.
    Ok(of_pom(
        &pom_text(&fs::read(file).unwrap_or_default()),
        program,
    ))
}

fn of_pom(effective: &str, program: &str) -> Phase {
    let Ok(document) = Document::parse(effective) else {
        return Phase {
            is_guess: true,
            ..Phase::new(WITH_INTEGRATION_TESTS)
        };
    };
    let (mut last, mut notes) = (0, BTreeSet::new());
    for execution in document.descendants() {
        let Some(needed) = needed_phase(&execution) else {
            continue;
        };
        let [_, _, plugin, _, build, owner, ..] = &Vec::from_iter(execution.ancestors())[..] else {
            continue;
        };
        if !build.has_tag_name("build") {
            continue;
        }
        let project = execution
            .ancestors()
            .find(|node| node.has_tag_name("project"));
        let parts = |name| {
            project
                .iter()
                .flat_map(Node::children)
                .filter(move |node| node.has_tag_name(name))
        };
        if let Some(id) = child_text(owner, "id").filter(|_| owner.has_tag_name("profile")) {
            // Maven has merged the active profiles into the project's own build.
            let is_active = parts("build")
                .flat_map(|build| build.descendants())
                .any(|other| {
                    needed_phase(&other).is_some()
                        && !other
                            .ancestors()
                            .any(|above| above.has_tag_name("pluginManagement"))
                });
            notes.extend((!is_active).then(|| format!("The integration tests of the profile {id} were left out. To include them, run `jriffle test -- {program} -P{id} {}`.", PHASES[needed])));
            continue;
        }
        if skips(plugin) || parts("properties").any(|node| skips(&node)) {
            notes.insert("The POM skips some integration tests, so they were left out.".to_owned());
        }
        last = last.max(needed);
    }
    Phase {
        left_out: (!notes.is_empty()).then(|| notes.iter().join(" ")),
        ..Phase::new(PHASES[last])
    }
}

fn skips(node: &Node) -> bool {
    let is_flag = |flag: &Node| {
        ["skip", "skipITs", "skipTests"]
            .iter()
            .any(|name| flag.has_tag_name(*name))
    };
    node.descendants()
        .any(|flag| is_flag(&flag) && flag.text() == Some("true"))
}

/// For an execution that runs tests after the phase `test`: the place in `PHASES` that includes it.
fn needed_phase(node: &Node) -> Option<usize> {
    let plugin = node
        .ancestors()
        .nth(2)
        .filter(|_| node.has_tag_name("execution"))?;
    let has_goal = |goal| {
        node.descendants()
            .any(|inner| inner.has_tag_name("goal") && inner.text() == Some(goal))
    };
    let phase = match child_text(&plugin, "artifactId")? {
        "maven-failsafe-plugin" if has_goal("integration-test") => {
            child_text(node, "phase").unwrap_or("integration-test")
        }
        "maven-surefire-plugin" => child_text(node, "phase")?,
        _ => return None,
    };
    let is_between = phase.ends_with("package") || phase.ends_with("integration-test");
    let chosen = if is_between {
        WITH_INTEGRATION_TESTS
    } else {
        phase
    };
    PHASES
        .iter()
        .position(|known| *known == chosen)
        .filter(|&at| at > 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_phase_reaches_the_last_test() {
        let chosen = |plugin: &str, goal: &str, phase: &str| {
            let pom = format!(
                "<project><build><plugins><plugin><artifactId>maven-{plugin}-plugin</artifactId><executions><execution>\
                 {phase}<goals><goal>{goal}</goal></goals></execution></executions></plugin></plugins></build></project>"
            );
            of_pom(&pom, "mvn").name
        };
        assert_eq!(chosen("surefire", "test", "<phase>test</phase>"), "test");
        assert_eq!(
            chosen("surefire", "test", "<phase>package</phase>"),
            WITH_INTEGRATION_TESTS
        );
        assert_eq!(
            chosen("surefire", "test", "<phase>verify</phase>"),
            "verify"
        );
        assert_eq!(
            chosen("failsafe", "integration-test", ""),
            WITH_INTEGRATION_TESTS
        );
        assert_eq!(
            chosen("failsafe", "integration-test", "<phase>none</phase>"),
            "test"
        );
        assert_eq!(
            chosen("failsafe", "integration-test", "<phase>install</phase>"),
            "install"
        );
    }

    #[test]
    fn with_no_answer_the_integration_tests_run() {
        assert_eq!(of_pom("", "mvn").name, WITH_INTEGRATION_TESTS);
    }
}
