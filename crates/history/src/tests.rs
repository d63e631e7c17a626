use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use jriffle_engine::{CiFailure, CiRun};
use tempfile::TempDir;

use crate::{History, Record, Records, Status};

const SUREFIRE: &str = r#"<?xml version="1.0"?>
<testsuite name="a.BTest" timestamp="2027-03-31T21:00:05.123+09:00">
  <properties><property name="user.language" value="tr"/><property name="user.country" value="TR"/><property name="user.timezone" value="Asia/Tokyo"/></properties>
  <testcase name="größe(String)[1]" classname="a.BTest"/>
  <testcase name="d" classname="a.BTest"><flakyFailure type="java.lang.AssertionError" message="java.lang.AssertionError: &lt;"><stackTrace>x &lt;
 at app//a.BTest.d(BTest.java:1)</stackTrace></flakyFailure></testcase>
</testsuite>"#;

fn leads(bytes: &[u8]) -> Result<CiRun, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("TEST-a é.xml"), bytes).unwrap();
    fs::write(folder.path().join("pom.xml"), "<project><broken").unwrap();
    let history = History::for_debugging(&[folder.path().into()]);
    history
        .and_then(|it| it.leads())
        .map_err(|it| it.to_string())
}

/// A letter of each row is a run: `.` passed, `F` failed, `f` passed in a rerun, and ` ` absent. The last run has the first name.
fn runs(rows: &[(&str, &str)]) -> (TempDir, Vec<PathBuf>) {
    let (folder, count) = (tempfile::tempdir().unwrap(), rows[0].1.len());
    let paths = (0..count).map(|at| {
        let case = |(name, marks): &(&str, &str)| {
            let failure = |tag| format!("<{tag} type='a.E' message='after {at} ms'/>");
            let inside = match marks.as_bytes()[at] {
                b' ' => return String::new(),
                b'F' => failure("failure"),
                b'f' => failure("flakyFailure"),
                _ => String::new(),
            };
            format!("<testcase classname='a.T' name='{name}()'>{inside}</testcase>")
        };
        let (path, cases) = (
            folder.path().join(format!("r{}.xml", count - at)),
            String::from_iter(rows.iter().map(case)),
        );
        fs::write(
            &path,
            format!("<testsuite timestamp='2027-01-01T00:{at:02}:00'>{cases}</testsuite>"),
        )
        .unwrap();
        path
    });
    let paths = paths.rev().collect();
    (folder, paths)
}

fn records(paths: &[PathBuf], store: Option<&Path>) -> Vec<Record> {
    Records::of(&History::read(paths, store).unwrap()).tests
}

fn zipped(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        archive
            .start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_rerun_counts_as_a_failure_however_the_file_was_saved() {
    let run = leads(SUREFIRE.as_bytes()).unwrap();
    assert_eq!(run.tests[0].name, "größe(String)[1]");
    assert_eq!(run.tests[1].within, ["a.BTest", "a é"]);
    let failure = CiFailure {
        exception: "java.lang.AssertionError".to_owned(),
        message: "<".to_owned(),
        frames: vec!["a.BTest.d".to_owned()],
    };
    assert_eq!(run.tests[1].failures, [failure]);
    let reported = jriffle_kinds::KINDS
        .iter()
        .find_map(|kind| kind.reported)
        .unwrap();
    let settings = Vec::from_iter(reported(&run.machines[0]).iter().map(ToString::to_string));
    assert_eq!(
        settings,
        [
            "locale=tr-TR",
            "zone=Asia/Tokyo",
            "date=2027-03-31T12:00:05Z"
        ]
    );
    let marked = format!("\u{feff}{}", SUREFIRE.replace('\n', "\r\n"));
    let utf16 = Vec::from_iter(marked.encode_utf16().flat_map(u16::to_le_bytes));
    let declared = SUREFIRE.replace("?>", " encoding='ISO-8859-1'?>");
    let latin = encoding_rs::WINDOWS_1252.encode(&declared).0;
    for bytes in [marked.as_bytes(), &utf16, &latin] {
        assert_eq!(leads(bytes).as_ref(), Ok(&run));
    }
}

#[test]
fn a_bad_file_is_named_with_its_fault() {
    let deep = "<testsuite>".repeat(100_000);
    for (text, fault) in [
        (
            &SUREFIRE[..SUREFIRE.len() - 12],
            "a é.xml: it is damaged at line 7: it ends too early",
        ),
        (&deep, "nested deeper than 100"),
        ("<testsuite><a></b></testsuite>", "damaged at line 1"),
        (
            "<testsuite><testcase name='&x;'/></testsuite>",
            "damaged at line 1",
        ),
        ("<testsuite/>", "no test failed"),
        ("", "a é.xml: it is empty"),
    ] {
        let error = leads(text.as_bytes()).unwrap_err();
        assert!(error.contains(fault), "{error}");
    }
    let missing = History::read(&["no/reports".into()], None).err().unwrap();
    assert_eq!(
        missing.to_string(),
        "cannot use no/reports: there is no such file or folder"
    );
}

#[test]
fn each_test_gets_its_status_by_the_times_of_its_runs_and_an_outage_counts_for_none() {
    let (_folder, paths) = runs(&[
        ("flaky", ".F..F.F.F."),
        ("twin", ".F..F.F.F."),
        ("hidden", "..ffF....."),
        ("broken", ".F..F..FFF"),
        ("mended", "..FFFF. .."),
        ("steady", "....F....."),
        ("once", "    F....F"),
        ("other", "....F....."),
    ]);
    let all = records(&paths, None);
    assert_eq!(
        Vec::from_iter(all.iter().map(|it| (
            &it.name[4..],
            it.status,
            it.failures,
            it.runs,
            it.group
        ))),
        [
            ("broken", Status::Broken, 4, 9, None),
            ("flaky", Status::Flaky, 3, 9, Some(1)),
            ("mended", Status::Mended, 3, 8, None),
            ("twin", Status::Flaky, 3, 9, Some(1)),
            ("once", Status::Flaky, 1, 5, None),
            ("hidden", Status::Flaky, 2, 9, None),
        ]
    );
    assert_eq!([&all[1].first_failure, &all[1].last_failure], ["r9", "r2"]);
    assert_eq!(all[1].distinct_failures.len(), 1);
    let leads = History::for_debugging(&paths).unwrap().leads().unwrap();
    let wanted = leads.tests.iter().filter(|it| !it.failures.is_empty());
    assert_eq!(
        Vec::from_iter(wanted.map(|it| &it.name)),
        ["flaky()", "twin()", "once()", "hidden()"]
    );
}

#[test]
fn gradles_and_testngs_retries_count_and_do_not_turn_a_run_red() {
    let gradle = "<testsuite><testcase classname='a.T' name='c()'><failure type='a.Error'>a.Error: early</failure></testcase><testcase classname='a.T' name='c()'/></testsuite>";
    let testng = r#"<testng-results><suite name="s" started-at="2027-01-01T00:00:00 UTC"><test><class name="a.T">
        <test-method name="up" status="PASS" is-config="true"/>
        <test-method name="c" status="SKIP" retried="true"><exception class="a.E"><message><![CDATA[late]]></message></exception></test-method>
        <test-method name="c" status="PASS"/><test-method name="d" status="SKIP"><exception class="a.Skip"/></test-method>
        </class></test></suite></testng-results>"#;
    let folder = tempfile::tempdir().unwrap();
    for (text, message) in [(gradle, "early"), (testng, "late")] {
        let path = folder.path().join("report.xml");
        fs::write(&path, text).unwrap();
        let [only] = &records(&[path], None)[..] else {
            panic!("{text}")
        };
        assert_eq!((&*only.name, only.failures, only.red_runs), ("a.T#c", 1, 0));
        assert_eq!(only.distinct_failures[0].message, message);
    }
}

#[test]
fn a_failure_after_a_pass_of_the_same_name_is_no_retry() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("report.xml");
    let cases = "<testcase classname='a.T' name='c'/><testcase classname='a.T' name='c'><failure/></testcase>";
    fs::write(&path, format!("<testsuite>{cases}</testsuite>")).unwrap();
    assert_eq!(records(&[path], None)[0].red_runs, 1);
}

#[test]
fn testngs_own_reports_repeat_no_test_and_a_set_up_counts_for_its_class() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("1/TEST-TestSuite.xml", "<testsuite><testcase classname='a.T' name='c[x](1)'><failure/></testcase><testcase classname='a.U' name='up'><failure/></testcase>
            <testcase classname='a.T' name='d{String}'><failure/></testcase><testcase classname='a.T' name='e'/></testsuite>"),
        ("1/testng-results.xml", "<testng-results><class name='a.T'><test-method name='c' status='FAIL'/></class><class name='a.U'><test-method name='up' status='FAIL' is-config='true'/></class></testng-results>"),
        ("1/suite/test.xml", "<!-- Generated by org.testng.reporters.JUnitXMLReporter --><testsuite><testcase classname='a.Base' name='c'><failure/></testcase><testcase classname='a.T' name='e'/></testsuite>"),
        ("2/TEST-TestSuite.xml", "<testsuite><testcase classname='a.T(fast)' name='c[x](1)'/><testcase classname='a.U' name='f'/><testcase classname='a.T' name='d{String}[1]'/></testsuite>"),
    ];
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let all = records(&["1", "2"].map(|it| folder.path().join(it)), None);
    assert_eq!(
        Vec::from_iter(all.iter().map(|it| (&*it.name, it.failures, it.runs))),
        [("a.T#c[x](1)", 1, 2), ("a.T#d", 1, 2), ("a.U", 1, 2)]
    );
}

#[test]
fn an_archive_is_the_same_run_as_its_folder_and_its_bad_entries_are_named() {
    let folder = tempfile::tempdir().unwrap();
    let [plain, packed] = ["run.xml", "run.zip"].map(|it| folder.path().join(it));
    let inner = zipped(&[("a/TEST-a.xml", SUREFIRE.as_bytes()), ("a/empty.xml", b"")]);
    let too_deep = (0..3).fold(inner.clone(), |all, _| zipped(&[("z.zip", &all)]));
    fs::write(&plain, SUREFIRE).unwrap();
    fs::write(
        &packed,
        zipped(&[
            ("inner.zip", &inner),
            ("z.zip", &too_deep),
            ("cut.zip", &inner[..40]),
        ]),
    )
    .unwrap();
    let history = History::read(&[packed, plain], None).unwrap();
    assert_eq!((history.runs.len(), history.runs[0].tests.len()), (1, 2));
    let unread = Vec::from_iter(
        history
            .unread
            .iter()
            .map(|it| it.file.split_once("!/").unwrap().1),
    );
    assert_eq!(
        unread,
        ["cut.zip", "inner.zip!/a/empty.xml", "z.zip!/z.zip!/z.zip"]
    );
}

#[test]
fn a_store_gives_what_its_runs_gave_however_often_and_by_whomever_they_are_added() {
    let (folder, paths) = runs(&[("a", ".F..f.F."), ("b", "......FF")]);
    let store = folder.path().join("a b/é.db");
    std::thread::scope(|scope| {
        for some in paths.chunks(2).chain(paths.chunks(3)) {
            scope.spawn(|| History::read(some, Some(&store)).map(drop).unwrap());
        }
    });
    let stored = fs::read(&store).unwrap();
    assert_eq!(records(&paths, Some(&store)), records(&paths, None));
    assert_eq!(records(&[], Some(&store)), records(&paths, None));
    assert!(fs::read(&store).unwrap() == stored);
}

#[test]
fn a_file_that_is_no_store_of_this_version_is_left_as_it_is() {
    let (folder, paths) = runs(&[("a", ".F")]);
    let path = folder.path().join("store");
    for (sql, problem) in [
        ("CREATE TABLE t (a)", "a database of another program"),
        (
            "PRAGMA application_id = 1785882220; PRAGMA user_version = 2",
            "has format 2",
        ),
    ] {
        rusqlite::Connection::open(&path)
            .unwrap()
            .execute_batch(sql)
            .unwrap();
        let before = fs::read(&path).unwrap();
        let error = History::read(&paths, Some(&path))
            .err()
            .unwrap()
            .to_string();
        assert!(
            error.contains(problem) && fs::read(&path).unwrap() == before,
            "{error}"
        );
    }
}

#[test]
fn the_first_format_still_opens() {
    let sample =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/data/formats/history-1.sqlite");
    let [only] = &records(&[], Some(&sample))[..] else {
        panic!()
    };
    assert_eq!((&*only.name, only.failures, only.runs), ("a.BTest#c", 2, 4));
    assert_eq!(
        only.distinct_failures[0].exception,
        "java.lang.AssertionError"
    );
}
