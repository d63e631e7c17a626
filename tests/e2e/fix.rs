//! `jriffle fix` and `jriffle verify`, from the findings to the edited project.

use std::fs;

use serde_json::{Value, json};

use crate::report::assert_has;
use crate::support::project::Project;
use crate::support::{Run, sarif};

const TAGS: &str = "src/main/java/f/Tags.java";
const TEST: &str = "src/test/java/f/ShopTest.java";

fn printed(project: &Project, arguments: &[&str], exit: i32) -> Value {
    serde_json::from_str(&project.jriffle(arguments).exits(exit).stdout).unwrap()
}

#[test]
fn patches_are_proved_on_a_copy_applied_whole_and_verified() {
    let project = Project::new("patches");
    project.paste("git init --quiet ..").succeeds();
    let read = |file: &str| fs::read_to_string(project.folder.join(file)).unwrap();
    project.write(TAGS, &read(TAGS).replace('\n', "\r\n"));
    let (tags, test) = (read(TAGS), read(TEST));
    project.jriffle(&["test", "--runs", "1"]).exits(1);

    let fixed = printed(&project, &["fix", "--format", "json"], 1);
    let fixes = fixed["fixes"].as_array().unwrap().iter();
    let mut fixes =
        Vec::from_iter(fixes.map(|it| json!([it["tests"], it["strategy"], it["changes_main"]])));
    fixes.sort_by_key(Value::to_string);
    assert_eq!(
        fixes,
        [
            json!([["f.ShopTest#json"], "json-trees", false]),
            json!([["f.ShopTest#tags"], "linked-collection", true]),
            json!([["f.StockTest#threeCauses"], "combined", true])
        ],
        "{fixed:#}"
    );
    assert_eq!(fixed["unfixed"][0]["name"], "f.ShopTest#firstKey");
    assert_has(
        fixed["unfixed"][0]["reason"].as_str().unwrap(),
        "ShopTest.java:",
    );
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
    let verified = printed(&project, &["verify", "--format", "json"], 1);
    let results = verified["tests"].as_array().unwrap().iter();
    assert_eq!(
        Value::from_iter(results.map(|it| json!([it["name"], it["result"]]))),
        json!([
            ["f.ShopTest#firstKey", "still-failing"],
            ["f.ShopTest#json", "fixed"],
            ["f.ShopTest#tags", "fixed"],
            ["f.StockTest#threeCauses", "fixed"]
        ])
    );
}
