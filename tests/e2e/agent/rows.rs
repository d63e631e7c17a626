//! A case of a parameterized test has one row, wherever it stands.

use super::session::*;

/// `METHOD ROW` for each case that has a row, sorted.
fn rows(events: &Events) -> Vec<String> {
    assert_eq!(events.of_kind("error").next(), None);
    let mut rows = Vec::from_iter(events.of_kind("start").filter_map(|event| {
        let method = event["name"].as_str()?.split(['#', '[']).nth(1)?;
        Some(format!("{method} {}", event["row"].as_str()?))
    }));
    rows.sort();
    rows
}

#[test]
fn jupiter_rows_hold_no_index_and_no_hash() {
    for (jdk, platform) in versions(PLATFORM_1, PLATFORM_6) {
        let session = Session::new("jupiter", &[platform]);
        session.steps("platform", &["a.Cases", "a.Mixed#made"]);
        let events = session.drive(jdk.shuffled("reverse-1"));
        assert_eq!(events.find("start", "a.Cases#fromASet[1]")["row"], "c");
        let (long, short): (Vec<_>, Vec<_>) = rows(&events)
            .into_iter()
            .partition(|row| row.starts_with("lengthy "));
        assert_eq!(
            short,
            [
                "fromASet a",
                "fromASet b",
                "fromASet c",
                "made group / x",
                "made group / y",
                "objects case : [1] and java.lang.Object",
                "unordered kept",
                "values SECONDS, java.lang.String, 1.5, null, (empty), a\\u000ab",
            ]
        );
        assert_ne!(long[0], long[1]);
        assert!(long.iter().all(|row| row.len() <= "lengthy ".len() + 200));
    }
}

#[test]
fn junit4_rows_come_from_the_arguments_or_else_the_name() {
    for (jdk, jars, framework) in junit4_and_vintage() {
        let session = Session::new("junit4", jars);
        session.steps(framework, &["a.Rows#each", "a.Lists"]);
        let events = session.drive(jdk.java());
        assert_eq!(
            rows(&events),
            ["each x", "each y", "sums sum of [1, 2]", "sums sum of [3]"],
            "{jars:?}"
        );
    }
}

#[test]
fn testng_rows_come_from_the_arguments() {
    for (jdk, jars) in versions(TESTNG_6, TESTNG_7) {
        let session = Session::new("testng", jars);
        session.steps("testng", &["a.Plain#each", "a.Plain#base"]);
        assert_eq!(rows(&session.drive(jdk.java())), ["each x", "each y"]);
    }
}
