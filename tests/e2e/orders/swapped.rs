//! The orders that an odd seed swaps, some of them outside `java.base`.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::{fixture, pair};
use crate::support::{Run, compile, jdks, jriffle, newest, oldest_and_newest, temp_dir};

const STOCK: &str = "properties ab, attributes ab, any a, ties ab\n";
const SWAPPED: &str = "properties ba, attributes ba, any a, ties ab\n";

fn run(options: &str, java: &Path) -> Command {
    let mut run = jriffle();
    run.arg("run").args(options.split(' ')).arg("--").arg(java);
    run
}

fn open_orders(java: &mut Command) -> String {
    java.args(["-XX:TieredStopAtLevel=1", "-cp"])
        .arg(fixture())
        .arg("OpenOrders")
        .succeeds()
}

#[test]
fn an_odd_seed_swaps_the_default_apis_and_include_adds_the_others() {
    for jdk in jdks() {
        let mut verifying = run("--id stable2-2359561649", &jdk.tool("java"));
        assert_eq!(
            open_orders(verifying.arg("-Xverify:all")),
            SWAPPED,
            "{jdk:?}"
        );
    }
    for jdk in oldest_and_newest() {
        let under = |options| open_orders(&mut run(options, &jdk.tool("java")));
        assert_eq!(under("--id full2-3"), SWAPPED);
        assert_eq!(
            under("--id stable2-1 --include Stream.findAny,PriorityQueue.poll"),
            "properties ab, attributes ab, any b, ties ba\n"
        );
        assert_eq!(
            under(
                "--id stable-1 --include Stream.findAny,PriorityQueue.poll,Introspector,NamedNodeMap"
            ),
            "properties ba, attributes ba, any b, ties ba\n"
        );
        for id in ["--id reverse-1", "--id reverse-2", "--id full-3"] {
            assert_eq!(under(id), SWAPPED, "{id}");
        }
        assert_eq!(under("--id off-1"), STOCK);
    }
}

#[test]
fn exception_types_agree_with_the_annotated_ones_unless_included() {
    let under = |options: &str| pair(run(options, &newest().tool("java")), "exceptions");
    let seeds = 1..=4;
    assert!(
        seeds
            .clone()
            .all(|seed| under(&format!("--id stable2-{seed}")) == "true")
    );
    let included = |seed| {
        under(&format!(
            "--id stable2-{seed} --include Executable.getExceptionTypes"
        ))
    };
    assert!(seeds.map(included).any(|agree| agree == "false"));
}

#[test]
fn a_jvm_may_lack_those_modules_or_patch_them_itself() {
    let jdk = jdks().iter().rfind(|jdk| jdk.home.join("jmods").is_dir());
    let jdk = jdk.expect("this test needs a JDK that has jmods");
    let folder = temp_dir();
    let small = folder.path().join("small");
    Command::new(jdk.tool("jlink"))
        .args(["--add-modules", "java.base", "--output"])
        .arg(&small)
        .succeeds();
    let id = "--id stable2-1";
    let mut limited = run(id, &jdk.tool("java"));
    limited.args(["--limit-modules", "java.base"]);
    for mut java in [limited, run(id, &small.join("bin/java"))] {
        let finished = java
            .arg("-cp")
            .arg(fixture())
            .args(["Pairs", "annotations"])
            .exits(0);
        assert_eq!(finished.stderr, "");
    }

    fs::create_dir_all(folder.path().join("patch/own")).unwrap();
    let marker = compile("patch", 8, &[]).join("own/Marker.class");
    fs::copy(marker, folder.path().join("patch/own/Marker.class")).unwrap();
    let patched = || {
        let mut java = run(id, &jdk.tool("java"));
        java.current_dir(&folder)
            .args(["--patch-module", "java.xml=patch"]);
        java
    };
    assert_eq!(open_orders(&mut patched()), SWAPPED);
    let described = patched().args(["--describe-module", "java.xml"]).succeeds();
    assert!(described.contains("contains own"), "{described}");
    assert_eq!(
        open_orders(&mut jdk.shuffled("stable2-1")),
        STOCK,
        "with the boot jar alone"
    );
}
