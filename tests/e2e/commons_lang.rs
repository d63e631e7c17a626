//! The published tests of commons-lang3 3.9, through `jriffle test` and on the bare boot jar.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use crate::support::project::{Project, verdicts};
use crate::support::{Jdk, Run, class_path, jdks, maven_jar, newest, temp_dir};

const CLASS_PATH: [&str; 7] = [
    "org.junit.platform:junit-platform-console-standalone:1.9.3",
    "org.apache.commons:commons-lang3:3.9",
    "org.apache.commons:commons-lang3:3.9:tests",
    "org.easymock:easymock:4.0.2",
    "org.objenesis:objenesis:3.0.1",
    "org.junit-pioneer:junit-pioneer:0.3.0",
    "org.hamcrest:hamcrest-all:1.3",
];

/// Labelled by the contributors to IDoFT; see tests/data/README.md.
const KNOWN: &str = include_str!("../data/known-order-dependent.csv");

fn known_tests() -> BTreeSet<String> {
    let mut reader = csv::Reader::from_reader(KNOWN.as_bytes());
    let rows = reader.deserialize::<BTreeMap<String, String>>();
    rows.map(|row| row.unwrap().remove("test").unwrap())
        .collect()
}

/// Runs the selected tests. Returns each one that failed, with the first line of its message.
fn failures(jdk: &Jdk, id: Option<&str>, selection: &[String]) -> BTreeMap<String, String> {
    let mut java: Command = id.map_or_else(|| jdk.java(), |id| jdk.shuffled(id));
    java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]);
    java.args([
        "-Duser.language=en",
        "-Duser.country=US",
        "-Duser.timezone=UTC",
    ]);
    if (9..=22).contains(&jdk.feature) {
        // JDK 8's locale data, where it still exists: the date tests take minutes on CLDR's.
        java.arg("-Djava.locale.providers=COMPAT");
    }
    if jdk.feature > 8 {
        // The tests reflect on the JDK's private fields.
        let packages = ["java.lang", "java.lang.reflect", "java.util"];
        java.args(packages.map(|package| format!("--add-opens=java.base/{package}=ALL-UNNAMED")));
    }
    java.arg("-cp").arg(class_path(&CLASS_PATH.map(maven_jar)));
    java.args([
        "org.junit.platform.console.ConsoleLauncher",
        "--disable-ansi-colors",
        "--details=summary",
    ]);
    let folder = temp_dir();
    let finished = java.args(selection).current_dir(&folder).run();

    let lines: Vec<&str> = finished.stdout.lines().map(str::trim).collect();
    let count = |label: &str| -> usize {
        let line = lines
            .iter()
            .rfind(|line| line.starts_with('[') && line.contains(label));
        let line = line.unwrap_or_else(|| panic!("no summary: {finished:?}"));
        line.split_whitespace().nth(1).unwrap().parse().unwrap()
    };
    let failed: Vec<_> = lines
        .windows(2)
        .filter_map(|pair| Some((source(pair[0])?, pair[1].to_owned())))
        .collect();
    assert_eq!(
        failed.len(),
        count("tests failed") + count("containers failed")
    );
    println!(
        "JDK {} {}: {} tests, {} fail",
        jdk.feature,
        id.unwrap_or("stock"),
        count("tests started"),
        count("tests failed")
    );
    failed.into_iter().collect()
}

/// The test's name, from a line such as `MethodSource [className = 'a.B', methodName = 'c', ...]`.
fn source(line: &str) -> Option<String> {
    match line.split('\'').collect::<Vec<_>>()[..] {
        ["MethodSource [className = ", class, _, method, ..] => Some(format!("{class}#{method}")),
        ["ClassSource [className = ", class, ..] => Some(class.to_owned()),
        _ => None,
    }
}

/// Returns a line for each result that is not accounted for.
fn check(jdk: &Jdk, selection: &[String]) -> Vec<String> {
    let known = known_tests();
    assert_eq!(known.len(), 21);
    let ids = [None, Some("reverse-1"), Some("stable-1"), Some("stable-1")];
    let [stock, reverse, stable, again] = ids.map(|id| failures(jdk, id, selection));

    let mut problems = Vec::new();
    for test in &known {
        if stock.contains_key(test) || !reverse.contains_key(test) {
            problems.push(format!("should pass stock and fail in reverse: {test}"));
        }
    }
    if !known.iter().any(|test| stable.contains_key(test)) {
        problems.push("stable-1 found none of the known tests".to_owned());
    }
    for (one, other) in [(&stable, &again), (&again, &stable)] {
        let once = one.iter().filter(|(test, _)| !other.contains_key(*test));
        problems.extend(once.map(|(test, message)| format!("did not replay: {test} {message}")));
    }
    for (id, failed) in [("reverse-1", &reverse), ("stable-1", &stable)] {
        let found = known
            .iter()
            .filter(|test| failed.contains_key(*test))
            .count();
        println!(
            "JDK {} {id}: {found} of the {} known",
            jdk.feature,
            known.len()
        );
        for (test, message) in failed
            .iter()
            .filter(|(test, _)| !known.contains(*test) && !stock.contains_key(*test))
        {
            problems.push(format!("unexplained in {id}: {test} {message}"));
        }
    }
    problems
        .iter()
        .map(|problem| format!("JDK {}: {problem}", jdk.feature))
        .collect()
}

fn known_classes() -> BTreeSet<String> {
    let class = |test: &String| test.split('#').next().unwrap().to_owned();
    known_tests().iter().map(class).collect()
}

#[test]
fn the_known_tests_fail_in_reverse_and_a_stable_id_replays() {
    let selection = Vec::from_iter(
        known_classes()
            .iter()
            .map(|class| format!("--select-class={class}")),
    );
    let problems = check(newest(), &selection);
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

#[test]
fn the_known_tests_are_found_and_explained_and_no_other_is_blamed() {
    let project = Project::new("../../../benchmarks/commons-lang").with("maven", "3.9.16", 8);
    let classes = project.folder.join("target/test-classes");
    std::fs::create_dir_all(&classes).unwrap();
    let mut unpack = project.command("jar");
    unpack
        .arg("xf")
        .arg(maven_jar(CLASS_PATH[2]))
        .current_dir(classes)
        .succeeds();
    let selection = format!("-Dtest={}", Vec::from_iter(known_classes()).join(","));
    project
        .jriffle(&["test", "--debug", "--", "mvn", "test", &selection])
        .exits(1);

    let report = project.report();
    let known = known_tests()
        .into_iter()
        .map(|test| test + " order-dependent");
    assert_eq!(verdicts(&report), Vec::from_iter(known));
    assert_eq!(report["unjudged"], serde_json::json!([]));
    for test in report["tests"].as_array().unwrap() {
        let found = &test["debug"];
        assert!(
            found["minimal"] == true && found["causes"][0]["api"].is_string(),
            "{test:#}"
        );
    }
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn whole() {
    let selection = [
        "--select-package=org.apache.commons.lang3",
        "--include-classname=.*Test",
        // Benchmarks, which need JMH.
        "--exclude-classname=.*_jmhTest",
    ]
    .map(String::from);
    let problems: Vec<_> = jdks()
        .iter()
        .flat_map(|jdk| check(jdk, &selection))
        .collect();
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}
