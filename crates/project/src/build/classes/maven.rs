//! Asks Maven. One plugin lists the dependencies, and the effective POM names the class folders.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;

use jriffle_jvm::scratch::Scratch;
use roxmltree::{Document, Node};

use super::ClassPath;
use crate::build::maven;
use crate::build::maven::child_text;
use crate::error::Error;

/// It runs on Maven 3.2.5 and Java 8.
const LIST: &str = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:list";
const COMPILE_AND_LIST: [&str; 9] = [
    "-Dmaven.test.skip=true",
    // Our own plugin may be bound to one of the phases.
    "-Djriffle.skip=true",
    "-Dmdep.skip=false",
    "-Dmdep.outputScope=true",
    "-DoutputAbsoluteArtifactFilename=true",
    "-DappendOutput=true",
    "-DoutputEncoding=UTF-8",
    // It compiles no test here, but before this phase Maven cannot resolve a sibling's test jar.
    "test-compile",
    LIST,
];
/// `run` starts Maven with the given arguments. None if Maven succeeds without an answer.
pub fn ask(
    users: &[OsString],
    scratch: &Scratch,
    run: &dyn Fn(Vec<OsString>) -> Result<(), Error>,
) -> Result<Option<ClassPath>, Error> {
    let answer = |property: &str, goals: &[&str]| {
        let file = scratch.path().join(property);
        let mut arguments = maven::arguments(&maven::without_goals(users), true);
        let mut output = OsString::from(format!("-D{property}="));
        output.push(&file);
        arguments.push(output);
        arguments.extend(goals.iter().map(Into::into));
        run(arguments).map(|()| fs::read(file).ok())
    };
    let Some(listed) = answer("outputFile", &COMPILE_AND_LIST)? else {
        return Ok(None);
    };
    // In a run of its own, since a POM may have a property called `output`.
    let pom = answer("output", &[maven::EFFECTIVE_POM])?;
    Ok(pom.and_then(|pom| read(&maven::pom_text(&pom), &String::from_utf8_lossy(&listed))))
}

fn read(effective_pom: &str, listed: &str) -> Option<ClassPath> {
    let document = Document::parse(effective_pom).ok()?;
    let top = document.root_element();
    let is_project = |node: &Node| node.has_tag_name("project");
    let (mut modules, mut classes) = (HashSet::new(), Vec::new());
    for project in [top].into_iter().chain(top.children()).filter(is_project) {
        let build = project.children().find(|it| it.has_tag_name("build"))?;
        classes.push(child_text(&build, "outputDirectory")?.into());
        let [group, artifact] = ["groupId", "artifactId"].map(|it| child_text(&project, it));
        modules.insert((group?, artifact?));
    }
    let dependencies = listed.lines().filter_map(dependency);
    let libraries = dependencies.filter(|(name, _)| !modules.contains(name));
    Some(ClassPath::new(
        classes,
        libraries.map(|(_, file)| file).collect(),
    ))
}

/// From `group:artifact:type:version:scope:file (optional) -- module name`, unless only tests need it.
fn dependency(line: &str) -> Option<((&str, &str), PathBuf)> {
    let mut fields = line.trim().splitn(3, ':');
    let (name, rest) = ((fields.next()?, fields.next()?), fields.next()?);
    let scopes = [":compile:", ":provided:", ":runtime:", ":system:"];
    let (_, file) = scopes.iter().find_map(|scope| rest.split_once(scope))?;
    let file = file.rsplit_once(" -- module ").map_or(file, |it| it.0);
    // The module's name may be coloured.
    let file = file.split('\u{1b}').next()?.trim_end();
    Some((name, file.trim_end_matches(" (optional)").into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn goals_go_and_options_stay() {
        let words = Vec::from_iter(
            "clean -P ci verify -o -pl a -Dx=1"
                .split(' ')
                .map(Into::into),
        );
        assert_eq!(
            maven::without_goals(&words),
            ["-P", "ci", "-o", "-pl", "a", "-Dx=1"]
        );
    }

    #[test]
    fn a_line_gives_its_file() {
        let line =
            "   g:a:jar:linux:1:provided:C:\\a b\\a.jar (optional)\u{1b}[36m -- module a [auto]";
        assert_eq!(
            dependency(line),
            Some((("g", "a"), "C:\\a b\\a.jar".into()))
        );
        assert_eq!(dependency("   g:a:jar:1:test:/a.jar"), None);
        assert_eq!(dependency("The following files have been resolved:"), None);
    }
}
