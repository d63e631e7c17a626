//! What each kind of rule does, and how one that does not fit is reported.

use crate::fixture::{Home, LIBRARY, RULES, instrument, one_rule};
use crate::jdks::{self, run};
use crate::mutate::fuzz;
use jriffle_classlib::Library;
use jriffle_instrumenter::{Error, Options};
use std::{env, fs};

#[test]
fn every_kind_verifies_and_runs_on_every_jvm() {
    let mut source = include_str!("fixtures/app/Subject.java").lines();
    let line = source
        .position(|line| line.contains("catch (ArithmeticException"))
        .unwrap()
        + 2;
    let expected = format!(
        "\
new: enter subject/4/Subject,Other=Subject exit ok
new: enter exit threw
choose: one/7/1/Subject
choose: few/7/3/Subject
choose: many/7/1000/Subject
choose: negative/7/-1/Subject
choose: other/7/5/Subject
countDown: enter 200000
divide: enter exit 3.0
divide: enter exit threw at line {line}
takeover: enter exit false taken
takeover: stock enter exit true stock
measure: 42#40
compareTo: 11
inner: subject/secret/opened
"
    );
    let home = Home::new(&LIBRARY);
    home.instrument(RULES).unwrap();
    let class_path = env::join_paths([&home.out, &home.rt_jar]).unwrap();
    for jdk in jdks::all() {
        let printed = run(jdk
            .tool("java")
            .args(["-Xverify:all", "-cp"])
            .arg(&class_path)
            .arg("app.Main"));
        assert_eq!(printed, expected, "JDK {}", jdk.feature);
    }
}

#[test]
fn the_jar_has_only_changed_classes_and_reachable_hooks() {
    let home = Home::new(&LIBRARY);
    let summary = home.instrument(RULES).unwrap();
    let names = Library::open(&home.out).unwrap().class_names().unwrap();
    assert_eq!(
        names,
        [
            "app/Hooks",
            "app/Hooks$Helper",
            "app/Subject",
            "app/Subject$Inner"
        ]
    );
    assert_eq!(
        (
            summary.classes_changed,
            summary.runtime_classes,
            summary.apis
        ),
        (2, 2, 1)
    );
}

#[test]
fn a_dump_has_each_class_before_and_after() {
    let home = Home::new(&LIBRARY);
    let dump = home.folder.path().join("dump");
    instrument(
        RULES,
        &home.rt_jar,
        &home.out,
        &Options {
            dump: Some(dump.clone()),
            ..Options::default()
        },
    )
    .unwrap();
    let after = Library::open(&home.out)
        .unwrap()
        .class_bytes("app/Subject")
        .unwrap()
        .unwrap();
    assert!(fs::read(dump.join("before/app/Subject.class")).unwrap() == LIBRARY["app/Subject"]);
    assert!(fs::read(dump.join("after/app/Subject.class")).unwrap() == after);
}

#[test]
fn a_newer_class_version_is_rewritten_and_kept() {
    let mut classes = LIBRARY.clone();
    classes.values_mut().for_each(|bytes| bytes[7] = 99);
    let home = Home::new(&classes);
    home.instrument(RULES).unwrap();
    let subject = Library::open(&home.out)
        .unwrap()
        .class("app/Subject")
        .unwrap()
        .unwrap();
    assert_eq!(subject.major_version, 99);
}

#[test]
fn a_windows_library_gets_the_windows_rules() {
    let mut classes = LIBRARY.clone();
    classes.insert("java/io/WinNTFileSystem".into(), Vec::new());
    let error = Home::new(&classes)
        .instrument(RULES)
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("rule 16 of Subject") && error.contains("no class app.Absent"),
        "{error}"
    );
}

#[test]
fn a_rule_that_does_not_fit_is_named() {
    let home = Home::new(&LIBRARY);
    for (method, kind, hook, more, reason) in [
        (
            "absent",
            "before",
            "enter",
            "",
            "app.Subject has no method absent",
        ),
        ("skip(J)V", "before", "enter", "", "has no method skip(J)V"),
        ("skip", "before", "absent", "", "no hook app.Hooks#absent"),
        (
            "skip",
            "before",
            "enter",
            "pass = ['api']",
            "takes () but is passed (java.lang.String)",
        ),
        (
            "divide",
            "result",
            "add",
            "pass = ['result', 'arg1']",
            "is passed (double, int)",
        ),
        (
            "measure",
            "before",
            "constructed",
            "pass = ['arg1', 'int:1', 'api']",
            "is passed (java.util.List, int, java.lang.String)",
        ),
        (
            "skip",
            "before",
            "test",
            "pass = ['args']",
            "returns java.lang.Boolean where void",
        ),
        (
            "describe",
            "takeover",
            "test",
            "pass = ['args']",
            "where java.lang.String is needed",
        ),
        (
            "skip",
            "before",
            "test",
            "pass = ['arg2']",
            "no parameter 2",
        ),
        (
            "skip",
            "before",
            "test",
            "pass = ['this.absent']",
            "no instance field absent",
        ),
        ("skip", "result", "mark", "", "the method is void"),
        ("countDown", "takeover", "skip", "", "the method is static"),
        (
            "countDown",
            "takeover",
            "test",
            "pass = ['args']",
            "returns int cannot be taken over",
        ),
        (
            "<init>",
            "takeover",
            "skip",
            "",
            "a constructor cannot be taken over",
        ),
        (
            "<init>",
            "before",
            "enter",
            "pass = ['this']",
            "not constructed yet",
        ),
        (
            "*",
            "redirect",
            "text",
            "call = 'a.B#c'",
            "does not call a.B#c",
        ),
    ] {
        let rule = one_rule(&format!(
            "class = 'app.Subject'; method = '{method}'; kind = '{kind}'; hook = 'app.Hooks#{hook}'; {more}"
        ));
        let error = home.instrument(&rule).unwrap_err().to_string();
        assert!(
            error.starts_with("rule 1 of A in rules.toml") && error.contains(reason),
            "{error}"
        );
        assert!(error.contains("rt.jar"), "{error}");
        assert!(!home.out.exists());
    }
}

#[test]
fn a_member_that_only_the_stub_has_is_named() {
    let rule = one_rule(
        "class = 'app.Subject'; method = 'skip'; kind = 'before'; hook = 'app.Hooks$Unreached#hook'",
    );
    let error = Home::new(&LIBRARY).instrument(&rule).unwrap_err();
    assert!(
        matches!(&error, Error::Runtime { class, .. } if class == "app.Hooks$Unreached"),
        "{error}"
    );
    assert!(
        error
            .to_string()
            .contains("there is no app.Subject#onlyInTheStub()V"),
        "{error}"
    );
}

#[test]
fn a_damaged_class_never_panics_the_rewriter() {
    fuzz(&LIBRARY["app/Subject"], 300, |bytes| {
        let mut classes = LIBRARY.clone();
        classes.insert("app/Subject".into(), bytes.to_vec());
        Home::new(&classes).instrument(RULES).is_ok()
    });
}
