//! `replay` and `debug` run no build when nothing has changed, and always after a change.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::thread;

use crate::support::Run;
use crate::support::project::Project;

const TOKEN: &str = "s3cr3t-t0ken";
const REPLAY: [&str; 3] = ["replay", "reverse-1", "u.LettersTest#printed"];
const SOURCE: &str = "src/test/java/u/LettersTest.java";

/// A project whose wrapper counts the builds, and fails them at once while the file `refuse` is beside the project.
fn project() -> Project {
    let project = Project::new("unchanged");
    let script = "#!/bin/sh\necho >> ../builds\ntest ! -e ../refuse && exec mvn \"$@\"";
    project.write("mvnw", script);
    let executable = fs::Permissions::from_mode(0o755);
    fs::set_permissions(project.folder.join("mvnw"), executable).unwrap();
    project
}

fn jriffle(project: &Project, arguments: &[&str]) -> Command {
    let mut jriffle = project.jriffle(arguments);
    jriffle.env("API_TOKEN", TOKEN);
    jriffle
}

fn builds(project: &Project) -> usize {
    fs::read(project.folder.join("../builds")).unwrap().len()
}

#[test]
fn only_a_change_brings_a_build() {
    let project = project();
    jriffle(&project, &["test", "--runs", "1"]).exits(1);
    jriffle(&project, &REPLAY).exits(1);
    jriffle(&project, &["replay", "off-1", "LettersTest"]).exits(0);
    jriffle(&project, &["debug"]).exits(1);
    assert_eq!(builds(&project), 1);
    let report = project.report();
    let diagnosis = &report["tests"][0]["debug"];
    assert_eq!(diagnosis["causes"][0]["api"], "HashMap");
    assert_eq!(report["launches"], diagnosis["launches"]);

    let command = jriffle(&project, &[]);
    let cache = command
        .get_envs()
        .find(|(name, _)| *name == "JRIFFLE_CACHE_DIR");
    let records = fs::read_dir(std::path::Path::new(cache.unwrap().1.unwrap()).join("projects"));
    let folder = project.folder.to_str().unwrap();
    let (record, text) = (records.unwrap().flatten())
        .filter_map(|file| Some((file.path(), fs::read_to_string(file.path()).ok()?)))
        .find(|(_, text)| text.contains(folder))
        .unwrap();
    assert!(!text.contains(TOKEN));
    assert_eq!(record.metadata().unwrap().permissions().mode() & 0o077, 0);

    project.write("../refuse", "");
    let builds_again = |replay: &mut Command| {
        let before = builds(&project);
        replay.exits(2);
        assert!(builds(&project) > before, "{replay:?}");
    };
    builds_again(jriffle(&project, &REPLAY).env("API_TOKEN", "other-t0ken!"));
    builds_again(jriffle(&project, &REPLAY).args(["--", "./mvnw", "verify"]));
    fs::write(&record, &text[1..]).unwrap();
    builds_again(&mut jriffle(&project, &REPLAY));
    fs::write(&record, &text).unwrap();
    // The test now fails without shuffling too, for a reason that lies outside the project.
    project.write("../outage", "");
    builds_again(&mut jriffle(&project, &REPLAY));
    fs::remove_file(project.folder.join("../outage")).unwrap();
    for new in ["src/test/resources/new", "target/test-classes/new"] {
        project.write(new, "");
        builds_again(&mut jriffle(&project, &REPLAY));
        fs::remove_file(project.folder.join(new)).unwrap();
    }
    jriffle(&project, &REPLAY).exits(1);
    let pom = fs::read_to_string(project.folder.join("pom.xml")).unwrap();
    project.write("pom.xml", &pom.replace(">1<", ">2<"));
    builds_again(&mut jriffle(&project, &REPLAY));
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn a_fixed_test_replays_as_passing_also_twice_at_once() {
    let project = project();
    jriffle(&project, &["test", "--runs", "1"]).exits(1);
    let source = fs::read_to_string(project.folder.join(SOURCE)).unwrap();
    project.write(SOURCE, &source.replace("HashSet", "TreeSet"));
    let replay = || jriffle(&project, &REPLAY).exits(0).stderr;
    let said = thread::scope(|scope| {
        let other = scope.spawn(replay);
        replay() + &other.join().unwrap()
    });
    assert_eq!(said.matches("waiting for the build").count(), 1, "{said}");
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn findings_with_a_cached_order_share_launches_and_each_replays() {
    let project = project();
    let source = r#"package u;
import java.util.*;
import org.junit.*;
public class LettersTest {
    static String cached;
    static void check() {
        cached = cached != null ? cached : String.join(" ", new HashSet<>(Arrays.asList("a", "b")));
        Assert.assertEquals("a b", cached);
    }
    @Test public void a() { check(); }
    @Test public void b() { if (cached != null) check(); }
    @Test public void c() { check(); }
    @Test public void d() { check(); }
}"#;
    project.write(SOURCE, source);
    jriffle(&project, &["test", "--runs", "1", "--debug"]).exits(1);
    let report = project.report();
    assert_eq!(report["tests"].as_array().unwrap().len(), 4);
    assert!(report["launches"].as_u64().unwrap() <= 15, "{report}");
    // It passes alone, so the replay must widen.
    jriffle(&project, &["replay", "reverse-1", "u.LettersTest#b"]).exits(1);
}
