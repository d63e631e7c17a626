//! The system properties of the boot jar.

use std::path::Path;
use std::process::Command;

use crate::orders::{fixture, printed};
use crate::support::{Jdk, Run, jdks, newest, oldest_and_newest, temp_dir};

const STOCK: &str = "[1, 2, 3, 4, 5, 6, 7, 8]";
const REVERSED: &str = "[8, 7, 6, 5, 4, 3, 2, 1]";

fn brief(jdk: &Jdk, properties: &[&str]) -> Command {
    let mut java = jdk.java();
    java.args(jdk.boot_flags());
    java.args(properties.iter().map(|p| format!("-Djriffle.{p}")));
    java.arg("-cp").arg(fixture()).arg("Brief");
    java
}

fn lines(jdk: &Jdk, properties: &[&str]) -> Vec<String> {
    let finished = brief(jdk, properties).exits(0);
    assert_eq!(finished.stderr, "");
    finished.stdout.lines().map(Into::into).collect()
}

#[test]
fn a_fresh_seed_is_printed_and_replays() {
    for jdk in jdks() {
        let fresh = brief(jdk, &[]).exits(0);
        let id = fresh.stderr.split(' ').nth(2).unwrap();
        let line = format!("jriffle: execution {id} (replay with -Djriffle.id={id})\n");
        assert_eq!(fresh.stderr, line);
        let seed = id.strip_prefix("stable-").unwrap();
        assert_eq!(brief(jdk, &[&format!("id={id}")]).succeeds(), fresh.stdout);
        assert_eq!(
            brief(jdk, &[&format!("seed={seed}")]).succeeds(),
            fresh.stdout
        );
    }
}

/// Users store IDs, so these orders must not change from release to release.
#[test]
fn stored_ids_keep_their_meaning() {
    let samples = include_str!("../data/execution-ids.txt");
    for jdk in jdks() {
        for (id, expected) in samples.lines().map(|line| line.split_once(' ').unwrap()) {
            assert_eq!(lines(jdk, &[&format!("id={id}")]).join(" "), expected);
        }
    }
}

#[test]
fn only_full_draws_anew() {
    let stable = lines(newest(), &["mode=stable", "seed=1"]);
    assert_eq!(stable[0], stable[1]);
    let full = lines(newest(), &["mode=full", "seed=1"]);
    assert_ne!(full[0], full[1]);
}

#[test]
fn a_seed_is_64_bits_signed_or_not() {
    let unsigned = lines(newest(), &["id=stable-18446744073709551615"]);
    assert_eq!(lines(newest(), &["id=stable--1"]), unsigned);
}

#[test]
fn filters_select_apis_and_callers() {
    for jdk in oldest_and_newest() {
        for (filter, main, library, field) in [
            ("include=", REVERSED, REVERSED, "fourth"),
            ("include=HashSet", REVERSED, REVERSED, "first"),
            ("exclude=HashMap, Enum.hashCode", STOCK, STOCK, "fourth"),
            ("exclude=Brief$Lib", REVERSED, STOCK, "fourth"),
            ("include=/.*Class.getF.{1%2C9}/", STOCK, STOCK, "fourth"),
            ("include=Brief$Lib", STOCK, REVERSED, "first"),
            ("include=Class.getFields,Brief", STOCK, STOCK, "fourth"),
        ] {
            let printed = lines(jdk, &["id=reverse-1", filter]);
            assert_eq!(printed[1..4], [main, library, field], "{filter}");
        }
        let hash = |id| lines(jdk, &[id, "exclude=System.identityHashCode,Enum.hashCode"]).pop();
        assert_eq!(hash("id=reverse-1"), hash("id=reverse-2"));
    }
}

/// A pattern needs the JDK's method, so it still takes a whole stack trace at each call.
#[test]
fn a_prefix_finds_the_same_callers_as_a_stack_trace_at_a_fraction_of_its_cost() {
    for jdk in jdks() {
        let run = |exclude: &str, rounds: u32| {
            let mut java = jdk.shuffled("reverse-1");
            java.args([
                format!("-Djriffle.exclude={exclude}"),
                format!("-Drounds={rounds}"),
            ]);
            let printed = printed(java, "Callers");
            let (firsts, nanos) = printed.trim_end().split_once('\n').unwrap();
            (firsts.trim_end().to_owned(), nanos.parse::<u64>().unwrap())
        };
        let traced = run("Callers$Lib,/nothing/", 1);
        let walked = run("Callers$Lib", 3);
        let unmatched = run("org.somelib", 3);
        assert_eq!(
            [&traced.0, &walked.0, &unmatched.0],
            ["3 [1, 1, 1] 3", "3 [1, 1, 1] 3", "3 [3, 3, 3] 3"]
        );
        let costs = [traced.1, walked.1, unmatched.1];
        assert!(
            costs[0] > 5 * costs[1] && costs[1] > 2 * costs[2],
            "JDK {}: {costs:?} ns",
            jdk.feature
        );
    }
}

#[test]
fn a_malformed_property_stops_the_jvm() {
    for jdk in oldest_and_newest() {
        for properties in [
            &["id=42"][..],
            &["id="],
            &["id=shuffle-1"],
            &["id=stable-"],
            &["seed=18446744073709551616"],
            &["seed=0x10"],
            &["mode=random"],
            &["control=yes"],
            &["seed=2", "id=stable-1"],
            &["include=com.acme.*"],
        ] {
            let finished = brief(jdk, properties).exits(2);
            let named = format!("jriffle: bad -Djriffle.{}: ", properties[0]);
            assert!(finished.stderr.starts_with(&named), "{finished:?}");
            assert_eq!(finished.stdout, "");
        }
    }
}

#[test]
fn a_jar_for_another_build_of_the_jdk_says_so() {
    for jdk in jdks() {
        let settings = jdk
            .java()
            .args(["-XshowSettings:properties", "-version"])
            .exits(0);
        let after_name = settings.stderr.split("java.runtime.version = ").nth(1);
        let version = after_name.unwrap().lines().next().unwrap();
        let other = format!("{}X", &version[..version.len() - 1]);
        // Entries are stored uncompressed, so the version can be changed in place.
        let mut bytes = std::fs::read(jdk.boot_jar()).unwrap();
        for start in 0..bytes.len() {
            if bytes[start..].starts_with(version.as_bytes()) {
                bytes[start..start + other.len()].copy_from_slice(other.as_bytes());
            }
        }
        let dir = temp_dir();
        let jar = dir.path().join("other.jar");
        std::fs::write(&jar, bytes).unwrap();
        let finished = on_jar(jdk, &jar).exits(2);
        let message =
            format!("jriffle: this boot jar was made for JDK {other}, but this is JDK {version}");
        assert!(finished.stderr.starts_with(&message), "{finished:?}");
    }
}

#[test]
fn a_jar_for_another_release_never_runs_the_program() {
    for made_for in jdks() {
        for jdk in jdks().iter().filter(|jdk| jdk.feature != made_for.feature) {
            let finished = on_jar(jdk, made_for.boot_jar()).run();
            let said = format!("{}{}", finished.stdout, finished.stderr);
            assert!(
                said.contains("Error occurred during initialization of VM"),
                "{said}"
            );
            assert_ne!(finished.code, Some(0));
        }
    }
}

fn on_jar(jdk: &Jdk, jar: &Path) -> Command {
    let mut java = jdk.java();
    let flag = jdk.boot_flags().remove(0).into_string().unwrap();
    java.arg(flag.replace(jdk.boot_jar().to_str().unwrap(), jar.to_str().unwrap()));
    java.arg("-cp").arg(fixture()).arg("Brief");
    java
}

#[test]
fn nondex_properties_are_aliases_or_get_a_message() {
    for jdk in oldest_and_newest() {
        let nondex = |properties: &[&str], code| {
            let mut java = jdk.java();
            java.args(jdk.boot_flags()).args(properties).arg("-cp");
            java.arg(fixture()).arg("Brief").exits(code)
        };
        for (mode, id) in [
            ("-DnondexMode=ONE", "id=stable-7"),
            ("-DnondexMode=FULL", "id=full-7"),
        ] {
            let printed = nondex(&[mode, "-DnondexSeed=7"], 0).stdout;
            assert_eq!(Vec::from_iter(printed.lines()), lines(jdk, &[id]));
        }
        let filtered = nondex(
            &[
                "-Djriffle.id=reverse-1",
                "-DnondexFilter=.*HashMap.*",
                "-DnondexStart=3",
            ],
            0,
        );
        assert_eq!(
            Vec::from_iter(filtered.stdout.lines())[2..4],
            [REVERSED, "first"]
        );
        assert!(
            filtered
                .stderr
                .starts_with("jriffle: -DnondexStart has no counterpart")
        );
        assert!(
            nondex(&["-DnondexFilter=("], 2)
                .stderr
                .contains("bad -DnondexFilter=(: ")
        );
    }
}
