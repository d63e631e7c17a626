//! A class can end the JVM while a framework looks for its tests, and `skip` keeps it from doing so.

use std::fs;

use super::session::*;
use crate::support::{Run, newest};

/// The classes that were being discovered when the events ended.
fn left_open(events: &Events) -> Vec<&str> {
    let mut open = Vec::new();
    for event in &events.0 {
        match event["event"].as_str().unwrap() {
            "discovering" => open.push(event["name"].as_str().unwrap()),
            "discovered" => assert!(open.pop().is_some()),
            _ => {}
        }
    }
    open
}

#[test]
fn junit4_parameters_that_exit_are_named_and_can_be_skipped() {
    for (jdk, jars, framework) in junit4_and_vintage() {
        let session = Session::new("junit4", jars);
        session.steps(framework, &["a.Fixed#a", "a.Exits$InSuite a.Exits$InSuite"]);
        session.attach(jdk.java()).arg(DRIVER).exits(3);
        assert_eq!(
            left_open(&session.take_events()),
            ["a.Exits$InSuite", "a.Exits"]
        );

        session.set("skip", &["a.Exits"]);
        let events = session.drive(jdk.java());
        assert_eq!(
            events.order(),
            "Fixed#a Old#testOne Old#testTwo",
            "{jars:?}"
        );
        assert_eq!(left_open(&events), [""; 0]);

        let mut core = session.attach(jdk.java());
        core.args(["org.junit.runner.JUnitCore", "a.Exits", "a.Fixed"])
            .succeeds();
        assert_eq!(
            session.take_events().outcomes(),
            ["a.Fixed passed", "a.Fixed#a passed", "a.Fixed#b passed"]
        );
    }
}

#[test]
fn testng_constructors_and_factories_that_exit_are_named_and_can_be_skipped() {
    for (jdk, jars) in versions(TESTNG_6, TESTNG_7) {
        let session = Session::new("testng", jars);
        let run = |classes: &str, code| {
            let mut main = session.attach(jdk.java());
            main.args([
                "org.testng.TestNG",
                "-usedefaultlisteners",
                "false",
                "-testclass",
                classes,
            ])
            .exits(code);
            session.take_events()
        };
        for class in ["a.Exits", "a.ExitsInFactory"] {
            assert_eq!(left_open(&run(class, 3)), [class], "{jars:?}");
        }
        session.set("skip", &["a.Exits", "a.ExitsInFactory"]);
        let events = run("a.Exits,a.ExitsInFactory,a.NeedsExits", 0);
        assert_eq!(events.order(), "NeedsExits#free", "{jars:?}");
    }
}

#[test]
fn an_entry_can_be_meant_for_one_folder_and_one_origin() {
    let session = Session::new("junit4", JUNIT_4_13);
    session.steps("junit4", &["a.Fixed"]);
    let events = session.drive(newest().java());
    let folder = events.0[0]["folder"].as_str().unwrap();
    let origin = events.find("start", "a.Fixed")["origin"].as_str().unwrap();
    assert_eq!(
        fs::canonicalize(&session.class_path[0]).unwrap().to_str(),
        Some(origin)
    );
    for (list, entry, expected) in [
        ("skip", format!("a.Fixed#a\t{folder}\t{origin}"), "Fixed#b"),
        ("skip", format!("a.Fixed\t\t{origin}"), ""),
        (
            "skip",
            format!("a.Fixed\t{folder}\telsewhere"),
            "Fixed#a Fixed#b",
        ),
        ("skip", "a.Fixed\telsewhere".to_owned(), "Fixed#a Fixed#b"),
        ("only", format!("a.Fixed#a\t{folder}"), "Fixed#a"),
        ("only", format!("a.Fixed#a\telsewhere\t{origin}"), ""),
    ] {
        session.set(list, &[&entry]);
        assert_eq!(
            session.drive(newest().java()).order(),
            expected,
            "{list} {entry}"
        );
        session.set(list, &[]);
    }
}
