//! `jriffle fix` and `jriffle verify`, from the findings to the edited project.

use std::fs;

use serde_json::{Value, json};

use crate::report::assert_has;
use crate::support::project::{Project, finding};
use crate::support::{Run, sarif};

const TAGS: &str = "src/main/java/f/Tags.java";
const TEST: &str = "src/test/java/f/ShopTest.java";

fn printed(project: &Project, arguments: &[&str], exit: i32) -> Value {
    serde_json::from_str(&project.jriffle(arguments).exits(exit).stdout).unwrap()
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
    let fixed = printed(&project, &["fix", "--apply", "--format", "json"], 1);
    assert_has(
        reason(&fixed, "w.PointTest#point"),
        "explicit-locale breaks w.GoldenTest#comma",
    );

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

/// Each test with the strategies of its patch.
fn strategies(fixed: &Value) -> Vec<String> {
    let fixes = fixed["fixes"].as_array().unwrap().iter();
    let each = fixes.flat_map(|fix| {
        let tests = fix["tests"].as_array().unwrap().iter();
        tests.map(|test| {
            format!(
                "{} {}",
                test.as_str().unwrap(),
                fix["strategy"].as_str().unwrap()
            )
        })
    });
    let mut all = Vec::from_iter(each);
    all.sort();
    all
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn each_kind_of_cause_names_the_line_to_edit_and_is_mended_in_one_build() {
    let project = Project::new("remedies");
    let kinds = "collections,test-order,timing,random,row-order";
    project
        .jriffle(&["test", "--debug", "--vary", kinds])
        .exits(1);
    let report = project.report();
    for (test, subject, mark) in [
        ("r.CurrencyTest#a", "r.Shop.currency", "@currency"),
        ("r.BeanTest#a", "r.Shop.stock[\"a\"]", "@bean"),
        (
            "r.MockTest#a",
            "constructor mock of r.MockTest$Bell",
            "@mock",
        ),
        ("r.TableTest#a", "table orders", "@table"),
    ] {
        let cause = &finding(&report, test)["debug"]["causes"][0];
        assert_eq!(cause["subject"], subject);
        assert_has(cause["source"]["text"].as_str().unwrap(), mark);
        assert_has(cause["fix"].as_str().unwrap(), "`jriffle fix` tries that");
    }

    let race = "r.ThreadTest#meetsARaceOfTheProgram";
    let alone = printed(&project, &["fix", race, "--format", "json"], 1);
    assert_has(reason(&alone, race), "This is a bug in the program");
    assert_eq!([&alone["builds"], &alone["launches"]], [0, 0]);

    let fixed = printed(&project, &["fix", "--apply", "--format", "json"], 1);
    // These share their helpers' class, and so their patch.
    let together = |test| format!("r.{test} order-by, order-free-assertion, unordered-text");
    assert_eq!(
        strategies(&fixed),
        [
            "r.BeanTest#a clean-up",
            "r.CurrencyTest#a restore-state",
            "r.DrawTest#twoNames seeded-random",
            "r.MockTest#a close-mock",
            &together("OrderTest#entries"),
            &together("OrderTest#link"),
            "r.OrderTest#ranking tie-break",
            &together("RowsTest#all"),
            &together("RowsTest#first"),
            "r.TableTest#a clean-up",
            "r.ThreadTest#sleepsForItsOwnThread wait",
            "r.ThreadTest#sleepsForTheProgram wait",
        ]
    );
    assert_eq!(fixed["builds"], 1);
    assert!(
        project
            .folder
            .join("src/test/java/r/AnyOrder.java")
            .is_file()
    );
    project.paste("mvn --quiet test").succeeds();
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn a_test_that_meets_its_own_rows_names_their_table_and_cleans_it() {
    let project = Project::new("remedies");
    project
        .paste("jriffle test --debug --vary rerun --tests TableTest")
        .exits(1);
    let report = project.report();
    let cause = &finding(&report, "r.TableTest#b")["debug"]["causes"][0];
    assert_eq!(cause["subject"], "table orders");
    let fixed = printed(&project, &["fix", "TableTest#b", "--format", "json"], 0);
    assert_eq!(strategies(&fixed), ["r.TableTest#b clean-up"]);
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn a_patch_is_laid_out_by_the_formatter_that_the_build_enforces() {
    let project = Project::new("patches");
    let pom = fs::read_to_string(project.folder.join("pom.xml")).unwrap();
    let spotless = "<plugins><plugin><groupId>com.diffplug.spotless</groupId><artifactId>spotless-maven-plugin</artifactId><version>2.43.0</version>
        <executions><execution><phase>validate</phase><goals><goal>check</goal></goals></execution></executions>
        <configuration><java><googleJavaFormat><version>1.19.2</version></googleJavaFormat></java></configuration></plugin>";
    project.write("pom.xml", &pom.replace("<plugins>", spotless));
    project.paste("mvn --quiet spotless:apply").succeeds();
    project
        .paste("jriffle test --vary collections --runs 1 --tests ShopTest#json")
        .exits(1);
    let fixed = printed(&project, &["fix", "--format", "json"], 0);
    assert_eq!(strategies(&fixed), ["f.ShopTest#json json-trees"]);
    // The project, the copy, the formatter, and the copy again.
    assert_eq!(fixed["builds"], 4);
    let applied = printed(&project, &["fix", "--apply", "--format", "json"], 0);
    assert_eq!(applied["fixes"][0]["diff"], fixed["fixes"][0]["diff"]);
    project.paste("mvn --quiet test").succeeds();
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

    project.jriffle(&["fix", "ShopTest#tags"]).succeeds();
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
            // They share the new class of their helper.
            json!([
                [
                    "f.MeaningTest#prettyIndentation",
                    "f.MeaningTest#sortOrder",
                    "f.ShopTest#json",
                    "f.StockTest#threeCauses"
                ],
                "combined, json-trees, order-free-assertion",
                true
            ]),
            json!([["f.ShopTest#tags"], "linked-collection", true]),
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
