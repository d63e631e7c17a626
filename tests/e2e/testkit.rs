//! `testkit-java`, built as a user would build it.

use std::fs;
use std::path::Path;
use std::process::Command;

use walkdir::WalkDir;

use crate::support::project::build_tool;
use crate::support::{Run, class_path, jdks, temp_dir};

#[test]
fn passes_its_own_tests_and_runs_the_list_example() {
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
        .arg("-cp")
        .arg(&classes)
        .arg("-d")
        .arg(scratch.path())
        .arg(repository.join("examples/reduce/OneAndThree.java"))
        .succeeds();
    let printed = jdk
        .java()
        .arg("-cp")
        .arg(&classes)
        .arg("OneAndThree")
        .succeeds();
    assert!(printed.ends_with("smallest: [1, 3]\n"), "{printed}");
}
