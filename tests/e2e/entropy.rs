//! `jriffle entropy check` and `replay`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{
    Jdk, Run, class_path, compile, jdks, jriffle, maven_jar, newest, oldest_and_newest, temp_dir,
};

/// Enough that a coin shows both sides, all but once in a billion times.
const MANY_RUNS: [&str; 2] = ["--runs", "30"];

struct Place {
    folder: TempDir,
    jdk: &'static Jdk,
    classes: Vec<PathBuf>,
}

impl Place {
    fn new(jdk: &'static Jdk) -> Self {
        let lang = maven_jar("org.apache.commons:commons-lang3:3.9");
        let examples = compile("../../examples/entropy", 8, std::slice::from_ref(&lang));
        Self {
            folder: temp_dir(),
            jdk,
            classes: vec![compile("entropy", 8, &[]), examples, lang],
        }
    }

    fn entropy(&self, options: &[&str], program: &[&str]) -> Command {
        let mut entropy = jriffle();
        entropy
            .current_dir(&self.folder)
            .env("JAVA_HOME", &self.jdk.home)
            .arg("entropy")
            .args(options);
        entropy
            .arg("--class-path")
            .arg(class_path(&self.classes))
            .args(program);
        entropy
    }

    fn minimized(&self, program: &[&str]) -> Value {
        let options = [&["check", "--minimize", "--format", "json"], &MANY_RUNS[..]].concat();
        serde_json::from_str(&self.entropy(&options, program).exits(1).stdout).unwrap()
    }

    fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}

fn causes(report: &Value) -> Vec<String> {
    let describe = |cause: &Value| {
        format!(
            "{} {} {} {}",
            cause["class"], cause["method"], cause["source"], cause["read"]
        )
        .replace('"', "")
    };
    report["causes"]
        .as_array()
        .unwrap()
        .iter()
        .map(describe)
        .collect()
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn every_source_is_attributed_and_replays_elsewhere() {
    let source = include_str!("../fixtures/entropy/Everything.java");
    let tagged = source
        .lines()
        .zip(1..)
        .filter_map(|(text, line)| Some((line, text.split_once("; // ")?.1)));
    let expected: BTreeSet<(u64, &str)> = tagged.collect();
    for jdk in jdks() {
        let place = Place::new(jdk);
        let properties = [
            "-J-Dgreeting=h\ti",
            "-J-Dsize=3",
            "-J-Dloud=true",
            "-J-Dpassword=hunter2",
        ];
        let machine = [
            "-J-Duser.language=tr",
            "-J-Duser.timezone=Asia/Tokyo",
            "-J-XX:ActiveProcessorCount=7",
        ];
        let options = [
            &[
                "check",
                "--runs",
                "2",
                "--bundle",
                "b.json",
                "-J-XX:TieredStopAtLevel=1",
            ],
            &properties[..],
            &machine[..],
        ]
        .concat();
        let mut check = place.entropy(&options, &["Everything"]);
        let checked = check
            .envs([("COLOUR", "red\\"), ("SHAPE", "a=b"), ("TOKEN", "hunter2")])
            .exits(1);
        assert!(
            checked
                .stderr
                .contains("holds the values of COLOUR, SHAPE, greeting, loud, size, which"),
            "{checked:?}"
        );

        let text = fs::read_to_string(place.file("b.json")).unwrap();
        assert!(!text.contains("hunter2") && !text.contains("PATH="));
        let bundle: Value = serde_json::from_str(&text).unwrap();
        let reads = bundle["reads"].as_array().unwrap().iter();
        let seen: BTreeSet<_> = reads
            .map(|read| {
                (
                    read["line"].as_u64().unwrap(),
                    read["source"].as_str().unwrap(),
                )
            })
            .collect();
        assert_eq!(seen, expected, "JDK {}", jdk.feature);

        let replayed = place
            .entropy(
                &["replay", "--bundle", "b.json", "-J-Xverify:all"],
                &["Everything"],
            )
            .exits(0);
        assert!(
            replayed.stderr.contains("red\\\ntr") && replayed.stderr.contains("Asia/Tokyo"),
            "{replayed:?}"
        );
    }
}

#[test]
fn a_clock_that_changes_nothing_is_not_flagged() {
    let place = Place::new(newest());
    let printed = place
        .entropy(&["check", "--minimize", "--runs", "3"], &["Retry"])
        .succeeds();
    assert!(
        printed.contains("in a run: 3)") && printed.contains("no proof of determinism"),
        "{printed}"
    );
    assert!(!place.file("jriffle-bundle.json").exists());
}

#[test]
fn the_third_uuid_and_a_read_in_a_library_are_pinned() {
    for jdk in oldest_and_newest() {
        let place = Place::new(jdk);
        let report = place.minimized(&["ThirdUuid"]);
        assert_eq!(causes(&report), ["ThirdUuid main UUID.randomUUID 3"]);
        assert_eq!(
            (&report["bundle"], &report["bundled"]["exit"]),
            (&json!("jriffle-bundle.json"), &json!(1))
        );
        let replay = ["replay", "--bundle", "jriffle-bundle.json"];
        assert!(
            place
                .entropy(&replay, &["ThirdUuid"])
                .exits(0)
                .stderr
                .contains("shard 0")
        );
        place
            .entropy(
                &[&replay[..], &["--expect", "0000000000000000"]].concat(),
                &["ThirdUuid"],
            )
            .exits(1);
    }
    let report = Place::new(&jdks()[0]).minimized(&["Coupon"]);
    assert_eq!(
        causes(&report),
        ["org.apache.commons.lang3.RandomUtils <clinit> new Random 1"]
    );
}

#[test]
fn a_cause_outside_the_catalogue_is_not_pinned_on_a_read() {
    // The second pattern is right for every step of the search, and wrong only in the repeats.
    for outcomes in ["ab", "ababbbbbab"] {
        let report = Place::new(&jdks()[0]).minimized(&["Hidden", outcomes]);
        assert_eq!(
            (
                &report["unattributed"],
                &report["causes"],
                &report["bundle"]
            ),
            (&json!(true), &json!([]), &Value::Null)
        );
    }
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn a_divergence_that_no_read_explains_is_tried_with_delays() {
    let report = Place::new(&jdks()[0]).minimized(&["Racing"]);
    assert_eq!(
        report["late"]["delay"], "thread@Racing.main#1=250",
        "{report:#}"
    );
    assert_eq!(report["late"]["site"], "Racing.main(Racing.java:12)");
    assert!(
        report["replay"].as_str().unwrap().starts_with(
            "jriffle run --id timing-1 --only 'thread@Racing.main#1=250' -- java -cp "
        )
    );
}

#[test]
fn replay_says_where_the_program_left_the_recording() {
    let place = Place::new(&jdks()[0]);
    place
        .entropy(
            &["check", "--runs", "2", "--bundle", "b.json"],
            &["Forking"],
        )
        .exits(1);
    fs::write(place.file("changed"), "").unwrap();
    let printed = place
        .entropy(&["replay", "--bundle", "b.json"], &["Forking"])
        .exits(1)
        .stdout;
    assert!(
        printed.contains("left the recording at Forking.main line")
            && printed.contains("(System.nanoTime) [read #1 at this site]"),
        "{printed}"
    );
}

#[test]
fn the_stored_sample_replays_and_bad_bundles_are_refused() {
    let place = Place::new(newest());
    let sample = fs::read_to_string(
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/formats/bundle-1.json"),
    )
    .unwrap();
    let replay = |text: &str, program: &[&str], code| {
        fs::write(place.file("b.json"), text).unwrap();
        place
            .entropy(&["replay", "--bundle", "b.json"], program)
            .exits(code)
            .stderr
    };
    replay(
        &format!("\u{feff}{}", sample.replace('\n', "\r\n")),
        &["ThirdUuid", "3"],
        0,
    );
    for (text, program, cause) in [
        (
            &sample[..sample.len() / 2],
            &["ThirdUuid", "3"][..],
            "damaged",
        ),
        (
            &sample.replace("\"value\": \"", "\"value\": \"!"),
            &["ThirdUuid", "3"],
            "checksum",
        ),
        (
            &sample.replace("\"schema\": 1", "\"schema\": 2"),
            &["ThirdUuid", "3"],
            "schema 2",
        ),
        (&sample, &["Retry"], "recorded for ThirdUuid, not for Retry"),
        (&sample, &["ThirdUuid", "4"], "other arguments"),
    ] {
        let said = replay(text, program, 2);
        assert!(said.contains("b.json") && said.contains(cause), "{said}");
    }

    fs::write(place.file("notes.txt"), "mine").unwrap();
    place
        .entropy(&["check", "--bundle", "notes.txt"], &["Forking"])
        .exits(2);
    assert_eq!(fs::read_to_string(place.file("notes.txt")).unwrap(), "mine");
    assert!(
        place
            .entropy(&["check"], &["Missing"])
            .exits(2)
            .stderr
            .contains("cannot run Missing")
    );
}

#[test]
fn a_secret_that_the_outcome_needs_is_read_live() {
    let place = Place::new(newest());
    let check = [
        "check",
        "--runs",
        "2",
        "--bundle",
        "b.json",
        "-J-Ddb.password=FromAFlag77",
        "--format",
        "json",
    ];
    let url = ("DATABASE_URL", "pg://u:FromAUrl77@h");
    let checked = place.entropy(&check, &["Connecting"]).envs([url]).exits(1);
    assert!(checked.stdout.contains("${DB_PASSWORD:?}"), "{checked:?}");
    let replay = [
        "replay",
        "--bundle",
        "b.json",
        "-J-Ddb.password=FromAFlag77",
    ];
    let replayed = place.entropy(&replay, &["Connecting"]).envs([url]).exits(0);
    assert!(
        replayed.stderr.contains("pg://u:***@h ***\n"),
        "{replayed:?}"
    );
    let refused = place.entropy(&replay, &["Connecting"]).exits(2);
    assert!(refused.stderr.contains("set DATABASE_URL"), "{refused:?}");
    let printed = format!("{checked:?}{replayed:?}");
    for text in [printed, fs::read_to_string(place.file("b.json")).unwrap()] {
        assert!(!text.contains("FromA"), "{text}");
    }
}
