//! javac, itself a large Java program, compiles a real source tree on the shuffled JDK.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{ffi::OsString, fs};

use walkdir::WalkDir;

use crate::support::{Jdk, Run, compile, jriffle, maven_jar, newest, oldest_and_newest, temp_dir};

fn files(root: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = WalkDir::new(root)
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    paths
        .filter(|path| path.extension().is_some_and(|e| e == extension))
        .map(|path| path.strip_prefix(root).unwrap().to_owned())
        .collect()
}

fn compile_tree(jdk: &Jdk, jvm_flags: &[OsString], sources: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let out = temp_dir();
    let mut javac = Command::new(jdk.tool("javac"));
    for flag in jvm_flags {
        javac.arg(
            [OsString::from("-J"), flag.clone()]
                .into_iter()
                .collect::<OsString>(),
        );
    }
    javac.args([
        "-J-XX:TieredStopAtLevel=1",
        "-nowarn",
        "-encoding",
        "ISO-8859-1",
        "-d",
    ]);
    let finished = javac
        .arg(out.path())
        .args(files(sources, "java"))
        .current_dir(sources)
        .exits(0);
    // The runtime announces a fresh seed, which shows that javac's JVM did load it.
    assert_eq!(
        finished.stderr.contains("jriffle: execution"),
        !jvm_flags.is_empty()
    );
    println!("{}", finished.stderr);
    let read = |class: PathBuf| (class.clone(), fs::read(out.path().join(class)).unwrap());
    files(out.path(), "class").into_iter().map(read).collect()
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn compiles_commons_lang_to_the_same_classes() {
    let sources = temp_dir();
    let jar = maven_jar("org.apache.commons:commons-lang3:3.9:sources");
    Command::new(newest().tool("jar"))
        .arg("xf")
        .arg(jar)
        .current_dir(&sources)
        .succeeds();

    for jdk in oldest_and_newest() {
        let stock = compile_tree(jdk, &[], sources.path());
        assert!(stock.len() > 250);
        let mut flags = jdk.boot_flags();
        flags.push("-Djriffle.mode=reverse".into());
        let shuffled = compile_tree(jdk, &flags, sources.path());
        assert!(stock.keys().eq(shuffled.keys()));
        let changed: Vec<_> = stock
            .keys()
            .filter(|class| stock[*class] != shuffled[*class])
            .collect();
        assert!(changed.is_empty(), "JDK {}: {changed:?}", jdk.feature);
    }
}

#[test]
fn run_checks_an_annotation_processor_for_reproducible_output() {
    let folder = temp_dir();
    fs::write(folder.path().join("A.java"), "class A {} class B {}").unwrap();
    for jdk in oldest_and_newest() {
        let generated = |id: &str, options: &[&str]| {
            let finished = jriffle()
                .args(["run", "--id", id, "--"])
                .arg(jdk.tool("javac"))
                .args([
                    "-J-XX:TieredStopAtLevel=1",
                    "-processor",
                    "Names",
                    "-processorpath",
                ])
                .arg(compile("runtime/processor", 8, &[]))
                .args(options)
                .args(["-d", ".", "A.java"])
                .current_dir(&folder)
                .exits(0);
            assert!(finished.stderr.contains(&format!("1 JVM ran under {id}")));
            fs::read_to_string(folder.path().join("names.txt")).unwrap()
        };
        assert_eq!(generated("off-1", &[]), "[A, B]");
        assert_eq!(generated("reverse-1", &[]), "[B, A]");
        assert_eq!(generated("reverse-1", &["-Asorted"]), "[A, B]");
    }
}
