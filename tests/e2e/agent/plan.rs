//! The plan and the log on a boot jar with no agent.

use std::fs;
use std::process::Command;

use crate::support::{Jdk, Run, compile, jdks, newest, temp_dir};

fn together(jdk: &Jdk, plan: &str) -> Command {
    let mut java = jdk.java();
    java.args(jdk.boot_flags())
        .arg(format!("-Djriffle.plan={plan}"))
        .args(["-Danswer=live", "-cp"])
        .arg(compile("together", 8, &[]))
        .arg("Together");
    java
}

#[test]
fn several_kinds_are_on_at_once_and_share_one_log() {
    let site = |line: u32| format!("Together.main(Together.java:{line})");
    for jdk in jdks() {
        let folder = temp_dir();
        let entries = [
            "collections:id=reverse-1".to_owned(),
            "collections:only".to_owned(),
            format!("collections:HashMap@{}#1", site(10)),
            "environment:id=environment-1".to_owned(),
            "environment:date=2041-06-15T12:00".to_owned(),
            "environment:locale=tr-TR".to_owned(),
            "timing:id=timing-1".to_owned(),
            "timing:only".to_owned(),
            "timing:thread@Together.main#1=80".to_owned(),
            "read:record".to_owned(),
            "read:source=SYSPROP\u{1f}java.lang.System\u{1f}getProperty".to_owned(),
            "all:traced".to_owned(),
            format!("all:log={}", folder.path().join("log").display()),
        ];
        let plan = folder.path().join("plan");
        fs::write(&plan, entries.join("\n")).unwrap();
        let printed = together(jdk, &format!("@{}", plan.display())).succeeds();
        assert_eq!(
            Vec::from_iter(printed.lines()),
            ["[1, 2, 3]", "[3, 2, 1]", "2041 tr-TR", "live", "late"],
            "JDK {}",
            jdk.feature
        );

        let log = fs::read_to_string(folder.path().join("log")).unwrap();
        let fields = |start: &str| {
            let line = log.lines().find(|line| line.starts_with(start));
            Vec::from_iter(
                line.unwrap_or_else(|| panic!("no {start} in {log}"))
                    .split('\t'),
            )
        };
        let counted = fields(&format!("collections\t\tHashMap@{}#1", site(9)));
        assert_eq!(counted.len(), 3);
        let chosen = fields(&format!("collections\t\tHashMap@{}#1", site(10)));
        assert_eq!(
            chosen[5..7],
            ["1\u{1f}2\u{1f}3\u{1f}", "3\u{1f}2\u{1f}1\u{1f}"]
        );
        let locale = fields(&format!("environment\t\tlocale@{}#1", site(11)));
        assert!(locale[3].contains(&site(11)));
        assert_eq!(fields("timing\t\tthread@Together.main#1=80")[7], site(15));
        assert_eq!(fields("read\tSYSPROP").last(), Some(&"=live"));
    }
}

#[test]
fn timing_needs_only_its_id() {
    let folder = temp_dir();
    let plan = format!("all:log={}", folder.path().display());
    let mut java = together(newest(), &plan);
    java.env("JAVA_TOOL_OPTIONS", "-Djriffle.id=timing-1");
    assert!(java.exits(0).stdout.starts_with("[1, 2, 3]"));
    let log = fs::read_to_string(folder.path().join("1")).unwrap();
    assert!(log.contains("\tthread@Together.main#1=250\t"), "{log}");
}

#[test]
fn a_malformed_plan_stops_the_jvm() {
    for (plan, complaint) in [
        ("@no-such-plan", "bad -Djriffle.plan=@no-such-plan: "),
        ("stable-1", "expected KIND:ATOM"),
        ("colections:id=stable-1", "bad entry id=stable-1 of"),
        (
            "timing:id=timing-1;timing:max-delay=soon",
            "expected a number",
        ),
        (
            "environment:id=environment-1;environment:date=today",
            "expected a date",
        ),
    ] {
        let finished = together(newest(), plan).exits(2);
        assert!(finished.stderr.contains(complaint), "{finished:?}");
        assert_eq!(finished.stdout, "");
    }
}
