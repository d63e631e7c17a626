//! `jriffle fix` and `jriffle verify`, from the findings to the edited project.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::report::assert_has;
use crate::support::project::{Project, finding};
use crate::support::{Run, sarif};

const TAGS: &str = "src/main/java/f/Tags.java";
const TEST: &str = "src/test/java/f/ShopTest.java";

fn printed(project: &Project, arguments: &[&str], exit: i32) -> Value {
    serde_json::from_str(&project.jriffle(arguments).exits(exit).stdout).unwrap()
}

/// Presses Ctrl-C at the first line that follows a stored proof. Gives the rest of stderr.
fn interrupted_after_a_proof(project: &Project) -> String {
    let mut fix = project
        .jriffle(&["fix"])
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(fix.stderr.take().unwrap())
        .lines()
        .map(Result::unwrap);
    lines
        .find(|_| project.report()["fixes"][0].is_object())
        .unwrap();
    project.paste(&format!("kill -INT {}", fix.id())).succeeds();
    let rest = lines.collect();
    assert_eq!(fix.wait().unwrap().code(), Some(130), "{rest}");
    rest
}

fn reason<'a>(fixed: &'a Value, name: &str) -> &'a str {
    let mut unfixed = fixed["unfixed"].as_array().unwrap().iter();
    let own = unfixed.find(|it| it["name"] == name);
    own.unwrap_or_else(|| panic!("{fixed:#}"))["reason"]
        .as_str()
        .unwrap()
}

#[test]
fn a_proof_and_verify_cover_every_test_that_passes_in_the_project() {
    let mut project = Project::new("whole-suite");
    project.folder.push("backend");
    let only_one = "--tests PointTest -- mvn test -Dtest=PointTest";
    project
        .paste(&format!(
            "jriffle test --vary environment --runs 1 {only_one}"
        ))
        .exits(1);
    let why_not = || {
        let fixed = printed(&project, &["fix", "--apply", "--format", "json"], 1);
        reason(&fixed, "w.PointTest#point").to_owned()
    };
    assert_has(
        &why_not(),
        "w.GoldenTest#comma passes in the project, but in the copy it is skipped",
    );
    project.paste("git init --quiet ..").succeeds();
    assert_has(&why_not(), "explicit-locale breaks w.GoldenTest#comma");

    let file = "src/main/java/w/Volume.java";
    let volume = fs::read_to_string(project.folder.join(file)).unwrap();
    project.write(
        file,
        &volume.replace("format(", "format(java.util.Locale.ROOT, "),
    );
    assert_eq!(
        verified(&project),
        json!([
            ["w.PointTest#point", "fixed"],
            ["w.GoldenTest#comma", "broken"]
        ])
    );
}

fn verified(project: &Project) -> Value {
    let verified = printed(project, &["verify", "--format", "json"], 1);
    let results = verified["tests"].as_array().unwrap().iter();
    results
        .map(|it| json!([it["name"], it["result"]]))
        .collect()
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn patches_are_proved_on_a_copy_applied_whole_and_verified() {
    let project = Project::new("patches");
    project.paste("git init --quiet ..").succeeds();
    let read = |file: &str| fs::read_to_string(project.folder.join(file)).unwrap();
    project.write(TAGS, &read(TAGS).replace('\n', "\r\n"));
    let (tags, test) = (read(TAGS), read(TEST));
    project.jriffle(&["test", "--runs", "1"]).exits(1);

    let said = interrupted_after_a_proof(&project);
    assert_has(&said, "`jriffle fix` goes on from there");
    let so_far = project.report();
    assert!(finding(&so_far, "f.ShopTest#tags")["debug"]["causes"][0].is_object());
    let kept = so_far["fixes"][0]["summary"].as_str().unwrap();

    let second = project.jriffle(&["fix", "--format", "json"]).exits(1);
    assert!(!second.stderr.contains(kept), "{}", second.stderr);
    assert_has(&second.stdout, kept);
    assert_has(&second.stdout, "String PASSWORD = ");
    assert!(!second.stdout.contains("k3Vq8ZrT2mXw"));
    let fixed: Value = serde_json::from_str(&second.stdout).unwrap();
    let fixes = fixed["fixes"].as_array().unwrap().iter();
    let mut fixes =
        Vec::from_iter(fixes.map(|it| json!([it["tests"], it["strategy"], it["changes_main"]])));
    fixes.sort_by_key(Value::to_string);
    assert_eq!(
        fixes,
        [
            json!([
                ["f.MeaningTest#prettyIndentation", "f.MeaningTest#sortOrder"],
                "json-trees, order-free-assertion",
                false
            ]),
            json!([["f.ShopTest#json"], "json-trees", false]),
            json!([["f.ShopTest#tags"], "linked-collection", true]),
            json!([["f.StockTest#threeCauses"], "combined", true])
        ],
        "{fixed:#}"
    );
    for (test, words) in [
        ("f.ShopTest#firstKey", "ShopTest.java:"),
        (
            "f.MeaningTest#anyNames",
            "item 1 and item 2 never change places",
        ),
        (
            "f.LaxTest#json",
            "that accepts a text with one more line end",
        ),
    ] {
        assert_has(reason(&fixed, test), words);
    }
    assert_eq!((read(TAGS), read(TEST)), (tags.clone(), test.clone()));
    project
        .paste("cd .. && git apply --check é/.jriffle/fixes/?.patch")
        .succeeds();
    assert_has(&read(".jriffle/report.html"), "new LinkedHashSet&#60;");

    project.write(TEST, &format!("{test}// edited\n"));
    let refusal = project.jriffle(&["fix", "--apply"]).exits(2).stderr;
    assert_has(&refusal, "ShopTest.java has changed");
    assert_eq!(read(TAGS), tags);

    project.write(TEST, &test);
    let log = printed(&project, &["fix", "--apply", "--format", "sarif"], 1);
    sarif::assert_valid(&log);
    assert_has(&log.to_string(), "import java.util.LinkedHashSet;\\r\\n");
    assert_eq!(read(TAGS), tags.replace("HashSet", "LinkedHashSet"));

    // The added import moved the lines at which the later causes were found.
    assert_has(
        &read("src/test/java/f/StockTest.java"),
        "import java.util.HashSet;\nimport java.util.LinkedHashSet;\n",
    );

    // A new first line moves every line number.
    project.write(TEST, &format!("\n{}", read(TEST)));
    assert_eq!(
        verified(&project),
        json!([
            ["f.LaxTest#json", "still-failing"],
            ["f.MeaningTest#anyNames", "still-failing"],
            ["f.MeaningTest#prettyIndentation", "fixed"],
            ["f.MeaningTest#sortOrder", "fixed"],
            ["f.ShopTest#firstKey", "still-failing"],
            ["f.ShopTest#json", "fixed"],
            ["f.ShopTest#tags", "fixed"],
            ["f.StockTest#threeCauses", "fixed"]
        ])
    );
}
