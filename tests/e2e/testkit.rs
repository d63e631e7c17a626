//! `testkit-java`, built as a user would build it.

use std::fs;
use std::path::Path;
use std::process::Command;

use walkdir::WalkDir;

use crate::support::project::{build_tool, jdk};
use crate::support::{Run, class_path, jdks, jriffle, maven_jar, newest, temp_dir};

#[test]
fn passes_its_own_tests_and_runs_its_examples() {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR"));
    let scratch = temp_dir();
    for part in [
        "testkit-java/pom.xml",
        "testkit-java/src",
        "tests/data/reduce-vectors.txt",
    ] {
        let entries = WalkDir::new(repository.join(part))
            .into_iter()
            .map(Result::unwrap);
        for file in entries.filter(|entry| entry.file_type().is_file()) {
            let copy = scratch
                .path()
                .join(file.path().strip_prefix(repository).unwrap());
            fs::create_dir_all(copy.parent().unwrap()).unwrap();
            fs::copy(file.path(), copy).unwrap();
        }
    }
    // The oldest tools that it supports.
    let (jdk, project) = (&jdks()[0], scratch.path().join("testkit-java"));
    Command::new(build_tool("maven", "3.6.3"))
        .args(["--batch-mode", "package"])
        .env("JAVA_HOME", &jdk.home)
        .env("MAVEN_OPTS", "-XX:TieredStopAtLevel=1")
        .current_dir(&project)
        .succeeds();

    let jar = format!("target/jriffle-testkit-{}.jar", env!("CARGO_PKG_VERSION"));
    let classes = class_path(&[project.join(jar), scratch.path().into()]);
    Command::new(jdk.tool("javac"))
        .args(["-Xlint:all", "-Werror"])
        .arg("-cp")
        .arg(&classes)
        .arg("-d")
        .arg(scratch.path())
        .arg(repository.join("examples/reduce/OneAndThree.java"))
        .arg(repository.join("examples/conductor/BoundedQueue.java"))
        .arg(repository.join("tests/fixtures/conducted/LateChild.java"))
        .succeeds();
    let printed = jdk
        .java()
        .arg("-cp")
        .arg(&classes)
        .arg("OneAndThree")
        .succeeds();
    assert!(printed.ends_with("smallest: [1, 3]\n"), "{printed}");

    // With no JUnit on the class path.
    let mut example = newest().java();
    let printed = example
        .arg("-cp")
        .arg(&classes)
        .arg("BoundedQueue")
        .succeeds();
    assert!(printed.starts_with("ArrayBlockingQueue passes\nLinkedBlockingQueue fails: thread \"producer\" failed at beat 0"), "{printed}");

    for id in ["timing-1", "timing-3"] {
        let mut late = jriffle();
        late.args(["run", "--id", id, "--"])
            .arg(newest().tool("java"));
        assert_eq!(
            late.arg("-cp").arg(&classes).arg("LateChild").succeeds(),
            "done at the beat: true\n"
        );
    }

    conducts_on_other_jdks(&project);
}

/// Maven has run these tests on the oldest JDK, stock.
fn conducts_on_other_jdks(project: &Path) {
    let console = maven_jar("org.junit.platform:junit-platform-console-standalone:1.9.3");
    let classes = class_path(&[
        project.join("target/classes"),
        project.join("target/test-classes"),
        console,
    ]);
    for (jdk, mut java) in [
        (jdk(21), jdk(21).java()),
        (newest(), newest().shuffled("stable-1")),
    ] {
        java.args(["-XX:TieredStopAtLevel=1", "-cp"]).arg(&classes);
        java.args([
            "org.junit.platform.console.ConsoleLauncher",
            "--fail-if-no-tests",
            "--details=summary",
        ]);
        let printed = java
            .args([
                "--select-package=dev.jriffle.conductor",
                "--include-classname=.*Test",
            ])
            .succeeds();
        assert!(
            printed.contains(" 0 tests skipped"),
            "JDK {}: {printed}",
            jdk.feature
        );
    }
}
