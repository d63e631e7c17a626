//! The formatter that has failed a build, and how it is made to write the files that it checks.

use std::ffi::OsString;

use itertools::Itertools;
use regex_lite::Regex;

use super::tool::Tool;
use super::{classes, maven};

/// Each plugin, with the goals that check and that write.
const OF_MAVEN: [(&str, &str, &str); 8] = [
    ("spotless-maven-plugin", "check", "apply"),
    ("spring-javaformat-maven-plugin", "validate", "apply"),
    ("fmt-maven-plugin", "check", "format"),
    ("formatter-maven-plugin", "validate", "format"),
    ("impsort-maven-plugin", "check", "sort"),
    ("prettier-maven-plugin", "check", "write"),
    (
        "git-code-format-maven-plugin",
        "validate-code-format",
        "format-code",
    ),
    ("license-maven-plugin", "check", "format"),
];

/// The tasks of Spotless and of Spring's formatter that check, and the ones that write.
const OF_GRADLE: [(&str, &str); 2] = [
    (r"spotless(\w*)Check", "${1}spotless${2}Apply"),
    (r"checkFormat(\w*)", "${1}format${2}"),
];

/// The arguments that run it, with the options among the `users`. None if `log` shows no such failure.
pub fn arguments(tool: Tool, users: &[OsString], log: &str) -> Option<Vec<OsString>> {
    match tool {
        Tool::Maven => for_maven(users, log),
        Tool::Gradle => for_gradle(users, log),
        Tool::Other => None,
    }
}

fn for_maven(users: &[OsString], log: &str) -> Option<Vec<OsString>> {
    let failed = r"Failed to execute goal ([\w.-]+:([\w.-]+):[\w.-]+):([\w-]+) \(([^)]+)\) on project ([\w.-]+)";
    let failed = Regex::new(failed).expect("it is valid");
    let all = Vec::from_iter(failed.captures_iter(log).filter_map(|found| {
        let (_, [coordinates, plugin, checks, execution, module]) = found.extract();
        let (.., writes) = OF_MAVEN
            .iter()
            .find(|it| (it.0, it.1) == (plugin, checks))?;
        // The execution may have settings of its own.
        Some((format!("{coordinates}:{writes}@{execution}"), module))
    }));
    let (goal, _) = all.first()?;
    let alike = all.iter().filter(|it| it.0 == *goal);
    let modules = alike.map(|(_, module)| format!(":{module}")).join(",");
    let ours = ["--batch-mode", "--projects", &modules, goal].map(OsString::from);
    Some([maven::without_goals(users), ours.into()].concat())
}

fn for_gradle(users: &[OsString], log: &str) -> Option<Vec<OsString>> {
    let mut tasks = Vec::new();
    for (checks, writes) in OF_GRADLE {
        let failed = Regex::new(&format!(r"Execution failed for task '([^']*:){checks}'"))
            .expect("it is valid");
        let tasks_that_write = failed
            .find_iter(log)
            .map(|it| failed.replace(it.as_str(), writes));
        tasks.extend(tasks_that_write.map(|it| OsString::from(&*it)));
    }
    (!tasks.is_empty()).then(|| [classes::gradle::split(users).0, tasks].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(tool: Tool, users: &str, log: &str) -> Option<OsString> {
        let users = Vec::from_iter(users.split(' ').map(OsString::from));
        Some(arguments(tool, &users, log)?.join(" ".as_ref()))
    }

    #[test]
    fn the_check_that_has_failed_names_what_writes() {
        let log = |goal: &str, module: &str| {
            format!("[ERROR] Failed to execute goal a.b:{goal} (tidy) on project {module}: no\n")
        };
        let two = log("spotless-maven-plugin:2.1:check", "x")
            + &log("spotless-maven-plugin:2.1:check", "y");
        assert_eq!(
            line(Tool::Maven, "-Pci verify", &two).unwrap(),
            "-Pci --batch-mode --projects :x,:y a.b:spotless-maven-plugin:2.1:apply@tidy"
        );
        assert_eq!(
            line(
                Tool::Maven,
                "test",
                &log("maven-checkstyle-plugin:3:check", "x")
            ),
            None
        );
        let log = "Execution failed for task ':a:spotlessJavaCheck'.\nExecution failed for task ':checkFormatTest'.";
        assert_eq!(
            line(Tool::Gradle, "--offline check --tests A", log).unwrap(),
            "--offline :a:spotlessJavaApply :formatTest"
        );
    }
}
