//! `demo`, `apis` and `instrument`, as a user meets them.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::support::{
    Run, compile, instrument, jdks, jriffle, newest, oldest_and_newest, temp_dir,
};

fn json(command: &mut Command) -> Value {
    let document: Value =
        serde_json::from_str(&command.args(["--format", "json"]).succeeds()).unwrap();
    assert_eq!(document["schema"], 1);
    document
}

fn api_names(listing: &Value) -> Vec<&str> {
    let apis = listing["apis"].as_array().unwrap();
    apis.iter()
        .map(|api| api["name"].as_str().unwrap())
        .collect()
}

#[test]
fn the_demo_passes_fails_and_replays() {
    for jdk in jdks() {
        let demo = json(jriffle().arg("demo").env("JAVA_HOME", &jdk.home));
        assert_eq!(demo["jdk"]["feature"], jdk.feature);
        assert_eq!(demo["stock"]["passed"], true);
        assert_eq!(demo["shuffled"]["passed"], false);
        assert_eq!(demo["replay"], demo["shuffled"]);
    }
}

#[test]
fn the_binaries_work_outside_the_checkout() {
    let outside = tempfile::tempdir().unwrap();
    let folder = outside.path().join("a b/é");
    fs::create_dir_all(&folder).unwrap();
    let moved = |binary: &str| {
        let copy = folder.join(Path::new(binary).file_name().unwrap());
        // A child copies it: a file that this process held open could not be executed by a racing fork.
        if cfg!(unix) {
            Command::new("cp").arg(binary).arg(&copy).succeeds();
        } else {
            fs::copy(binary, &copy).unwrap();
        }
        let mut command = Command::new(copy);
        command
            .current_dir(&folder)
            .env("PATH", "")
            .env("LC_ALL", "C.UTF-8");
        command
            .env("JRIFFLE_CACHE_DIR", &folder)
            .env("TMPDIR", &folder);
        command
    };

    let home = &newest().home;
    let demo = moved(env!("CARGO_BIN_EXE_jriffle"))
        .args(["demo", "--java-home"])
        .arg(home)
        .succeeds();
    assert_eq!(
        (
            demo.matches("PASS: ").count(),
            demo.matches("FAIL: ").count()
        ),
        (1, 2),
        "{demo}"
    );
    assert!(!demo.contains('\x1b'), "colour in a pipe");
    moved(env!("CARGO_BIN_EXE_instrument"))
        .arg(home)
        .arg("out.jar")
        .succeeds();
    assert!(fs::read(folder.join("out.jar")).unwrap() == fs::read(newest().boot_jar()).unwrap());
}

#[test]
fn the_flag_that_instrument_prints_works_from_any_folder() {
    for jdk in oldest_and_newest() {
        let folder = temp_dir();
        let written = json(
            jriffle()
                .arg("instrument")
                .arg(&jdk.home)
                .arg("a b.jar")
                .current_dir(&folder),
        );
        let printed = jdk
            .java()
            .args([
                written["flag"].as_str().unwrap(),
                "-Djriffle.id=reverse-1",
                "-cp",
            ])
            .arg(compile("cli", 8, &[]))
            .args(["Probe", "order"])
            .succeeds();
        assert!(printed.starts_with("[9, 8, 7"), "{printed}");
    }
}

#[test]
fn instrument_refuses_bad_input_and_damages_nothing() {
    let folder = temp_dir();
    let file = |name: &str| folder.path().join(name);
    let boot_jar = fs::read(newest().boot_jar()).unwrap();
    fs::write(file("boot.jar"), &boot_jar).unwrap();
    fs::write(file("cut.jar"), &boot_jar[..boot_jar.len() / 2]).unwrap();
    fs::write(file("notes.txt"), "not a class library").unwrap();
    fs::write(file("out.jar"), "precious").unwrap();

    for (library, out, reason) in [
        (file("absent"), "out.jar", "absent"),
        (file("cut.jar"), "out.jar", "cut.jar"),
        (file("notes.txt"), "out.jar", "notes.txt"),
        (file("boot.jar"), "out.jar", "already instrumented"),
        (file("boot.jar"), "boot.jar", "boot.jar"),
        (newest().home.clone(), "notes.txt/out.jar", "notes.txt"),
    ] {
        let finished = instrument().arg(library).arg(file(out)).exits(2);
        assert!(finished.stderr.starts_with("error: "), "{finished:?}");
        assert!(finished.stderr.contains(reason), "{finished:?}");
        assert_eq!(finished.stdout, "");
    }
    assert_eq!(fs::read(file("out.jar")).unwrap(), b"precious");
    assert!(fs::read(file("boot.jar")).unwrap() == boot_jar);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 4);
}

#[test]
fn apis_lists_the_catalogue_and_narrows_it_to_a_jdk() {
    let all = json(jriffle().arg("apis"));
    let text = jriffle().arg("apis").succeeds();
    assert!(api_names(&all).contains(&"HashMap"));
    for name in api_names(&all) {
        assert!(text.lines().any(|line| line == name), "{name}");
    }
    for jdk in oldest_and_newest() {
        let listing = json(jriffle().args(["apis", "--java-home"]).arg(&jdk.home));
        assert_eq!(api_names(&listing).contains(&"Set.of"), jdk.feature > 8);
    }
}

#[test]
fn a_reader_that_leaves_early_is_no_error() {
    for format in ["text", "json"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let finished = jriffle()
            .args(["apis", "--format", format])
            .stdout(writer)
            .exits(0);
        assert_eq!(finished.stderr, "");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_under_stdout_is_exit_2() {
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    let finished = jriffle().arg("apis").stdout(full).exits(2);
    assert!(
        finished.stderr.contains("cannot write to stdout"),
        "{finished:?}"
    );
}
