//! `jriffle entropy scan`.

use std::fs;
use std::path::Path;

use jriffle_classlib::write_jar;
use serde_json::Value;

use crate::support::{Run, compile, jriffle, maven_jar, newest, temp_dir};

fn scan(path: &Path) -> Value {
    serde_json::from_str(
        &jriffle()
            .args(["entropy", "scan", "--format", "json"])
            .arg(path)
            .succeeds(),
    )
    .unwrap()
}

fn list<'a>(scan: &'a Value, of: &str, key: &str) -> Vec<&'a Value> {
    scan[of]
        .as_array()
        .unwrap()
        .iter()
        .map(|item| &item[key])
        .collect()
}

#[test]
fn calls_references_and_lambdas_are_listed_by_line() {
    let tagged = include_str!("../fixtures/scan/Sites.java").lines().zip(1..);
    let mut expected: Vec<_> = tagged
        .filter_map(|(text, line)| Some(format!("{line} {}", text.split_once(" // ")?.1)))
        .collect();
    let found = scan(&compile("scan", 8, &[]));
    let describe = |site: &Value| {
        format!("{} {} {}", site["line"], site["kind"], site["source"]).replace('"', "")
    };
    let mut listed: Vec<_> = found["sites"]
        .as_array()
        .unwrap()
        .iter()
        .map(describe)
        .collect();
    expected.sort();
    listed.sort();
    assert_eq!(listed, expected);

    let sarif = jriffle()
        .args(["entropy", "scan", "--format", "sarif"])
        .arg(compile("scan", 8, &[]))
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .succeeds();
    assert_eq!(
        sarif.matches("tests/fixtures/scan/Sites.java\"").count(),
        expected.len()
    );
}

#[test]
fn nested_and_multi_release_jars_are_read_past_their_damage() {
    let dir = temp_dir();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/scan/Sites.java");
    std::process::Command::new(newest().tool("javac"))
        .args(["-g:none", "-d"])
        .arg(dir.path())
        .arg(source)
        .succeeds();
    let bare = fs::read(dir.path().join("Sites.class")).unwrap();
    let class = fs::read(compile("scan", 8, &[]).join("Sites.class")).unwrap();
    let inner = write_jar([
        ("Sites.class", &class[..]),
        ("META-INF/versions/11/Sites.class", &class),
    ])
    .unwrap();
    let entries = [
        ("Cut.class", &class[..200]),
        ("lib/cut.jar", &inner[..99]),
        ("lib/inner.jar", &inner),
        ("Bare.class", &bare),
    ];
    let fat = dir.path().join("a b é.jar");
    // An executable jar has a script in front.
    fs::write(
        &fat,
        [&b"#!/bin/sh\n"[..], &write_jar(entries).unwrap()].concat(),
    )
    .unwrap();

    let found = scan(&fat);
    assert_eq!(
        list(&found, "sites", "line")
            .iter()
            .filter(|line| line.is_u64())
            .count(),
        14
    );
    assert_eq!(
        list(&found, "sites", "line")
            .iter()
            .filter(|line| line.is_null())
            .count(),
        7
    );
    let named: Vec<_> = list(&found, "problems", "origin")
        .iter()
        .map(|origin| origin.as_str().unwrap().split_once("!/").unwrap().1)
        .collect();
    assert_eq!(named, ["Cut.class", "lib/cut.jar", "Bare.class"]);
    let text = jriffle().args(["entropy", "scan"]).arg(&fat).succeeds();
    assert!(
        text.starts_with("TIME (9)\n") && text.contains("(new Date, by reference) for JDK 11\n"),
        "{text}"
    );

    fs::write(&fat, "text").unwrap();
    for bad in [
        fat,
        dir.path().join("missing"),
        Path::new(env!("CARGO_MANIFEST_DIR")).join("docs"),
    ] {
        let said = jriffle()
            .args(["entropy", "scan"])
            .arg(&bad)
            .exits(2)
            .stderr;
        assert!(said.contains(bad.to_str().unwrap()), "{said}");
    }
}

#[test]
fn no_change_of_one_byte_stops_the_scan() {
    let class = fs::read(compile("scan", 8, &[]).join("Sites.class")).unwrap();
    let mutate = |at: usize| {
        let mut bytes = class.clone();
        bytes[at / 2] ^= [0x01, 0xff][at % 2];
        (format!("{at}.class"), bytes)
    };
    let mutants: Vec<_> = (0..2 * class.len()).map(mutate).collect();
    let dir = temp_dir();
    let jar = dir.path().join("mutants.jar");
    fs::write(
        &jar,
        write_jar(
            mutants
                .iter()
                .map(|(name, bytes)| (name.as_str(), &bytes[..])),
        )
        .unwrap(),
    )
    .unwrap();
    let found = scan(&jar);
    let damaged = list(&found, "problems", "problem")
        .into_iter()
        .filter(|problem| *problem != "it has no line table");
    assert_eq!(
        found["classes"].as_u64().unwrap() as usize + damaged.count(),
        mutants.len()
    );
}

#[test]
fn it_agrees_with_javap_on_a_real_jar() {
    let jar = maven_jar("org.apache.commons:commons-lang3:3.9");
    let found = scan(&jar);
    let names = std::process::Command::new(newest().tool("jar"))
        .arg("tf")
        .arg(&jar)
        .succeeds();
    let classes = names.lines().filter_map(|name| name.strip_suffix(".class"));
    let listing = std::process::Command::new(newest().tool("javap"))
        .args(["-c", "-p", "-cp"])
        .arg(&jar)
        .args(classes)
        .succeeds();
    for (source, call) in [
        ("System.nanoTime", "lang/System.nanoTime:"),
        ("Locale.getDefault", "util/Locale.getDefault:"),
        ("new Random", "util/Random.\"<init>\":()V"),
    ] {
        let count = list(&found, "sites", "source")
            .into_iter()
            .filter(|name| *name == source)
            .count();
        assert!(count > 0);
        assert_eq!(
            count,
            listing.matches(&format!("// Method java/{call}")).count(),
            "{source}"
        );
    }
}
