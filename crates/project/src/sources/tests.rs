use std::process::Command;

use super::*;

const CURRENT: &str = "package a;\nclass B {\n  String c() { return \"x\".trim(); }\n}\n";
const OLD: &str = "package a;\nclass B {\n  String c() { return \"y\".intern(); }\n}\n";
const USUAL: &str = "src/main/java/a/B.java";

fn project(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// The file that is shown, and those that may be patched.
fn chosen(folder: &Path) -> (String, Vec<String>) {
    let sources = Sources::under(folder);
    let shown = sources.of("a.B.c(B.java:3)", "").unwrap().file;
    (shown, sources.java_files())
}

#[test]
fn of_two_files_of_one_name_the_compiled_one_counts() {
    let only = |file: &str| (file.to_owned(), vec![file.to_owned()]);
    let unbuilt = project(&[("attic/a/B.java", OLD), (USUAL, CURRENT)]);
    assert_eq!(chosen(unbuilt.path()), only(USUAL));

    let gradle = project(&[
        ("build.gradle", ""),
        ("tree/a/B.java", CURRENT),
        (USUAL, OLD),
    ]);
    let classes = "build/classes/java/main";
    fs::create_dir_all(gradle.path().join(classes)).unwrap();
    let mut javac = Command::new("javac");
    javac.args(["-d", classes, "tree/a/B.java"]);
    assert!(javac.current_dir(&gradle).status().unwrap().success());
    assert_eq!(chosen(gradle.path()), only("tree/a/B.java"));

    let list = "target/maven-status/inputFiles.lst";
    let maven = project(&[
        ("pom.xml", ""),
        ("tree/a/B.java", OLD),
        (USUAL, OLD),
        (list, ""),
    ]);
    let compiled = maven.path().join("tree/a/B.java");
    fs::write(maven.path().join(list), format!("{}\n", compiled.display())).unwrap();
    assert_eq!(chosen(maven.path()), only("tree/a/B.java"));
}

#[test]
fn build_output_is_no_source_but_a_package_of_its_name_is() {
    let package = "src/main/java/build/A.java";
    let files = ["pom.xml", "target/A.java", ".git/A.java", package];
    let folder = project(&files.map(|it| (it, "")));
    assert_eq!(Sources::under(folder.path()).java_files(), [package]);
}

#[cfg(unix)]
#[test]
fn a_linked_file_or_folder_is_a_source() {
    for (link, target) in [(USUAL, "a/B.java"), ("src/main/java", "")] {
        let (folder, elsewhere) = (project(&[]), project(&[("a/B.java", CURRENT)]));
        let link = folder.path().join(link);
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(elsewhere.path().join(target), link).unwrap();
        assert_eq!(
            chosen(folder.path()),
            (USUAL.to_owned(), vec![USUAL.to_owned()])
        );
    }
}

#[test]
fn a_number_is_found_where_it_is_given() {
    let settings =
        "\u{feff}# 8081 is free\r\nurl=http://localhost:8081\r\nsize=18081\r\nserver.port=8081\r\n";
    let folder = project(&[
        (
            USUAL,
            "package a;\nclass B { int port = 8081, other = 9; }\n",
        ),
        (
            "src/main/resources/application.properties",
            "server.port=8081\n",
        ),
        ("src/test/resources/application.properties", settings),
    ]);
    let sources = Sources::under(folder.path());
    let found = |number, likeliest: &[String]| {
        let source = sources.mention(number, likeliest, "")?;
        Some(format!("{}:{}", source.file, source.line))
    };
    assert_eq!(
        found("8081", &[]).unwrap(),
        "src/test/resources/application.properties:4"
    );
    assert_eq!(found("8081", &[USUAL.to_owned()]), found("9", &[]));
    assert_eq!(
        (found("9", &[]).unwrap(), found("808", &[])),
        (format!("{USUAL}:2"), None)
    );
}
