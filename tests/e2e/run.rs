//! `jriffle run`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::support::{Jdk, Run, compile, jdks, jriffle, newest, oldest_and_newest, temp_dir};

const STOCK: &str = "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]\n";
const REVERSED: &str = "[9, 8, 7, 6, 5, 4, 3, 2, 1, 0]\n";

/// `jriffle run OPTIONS -- JAVA`, with `Probe` on the class path.
fn run(options: &str, java: impl AsRef<Path>) -> Command {
    let mut command = jriffle();
    command
        .arg("run")
        .args(options.split_whitespace())
        .arg("--")
        .arg(java.as_ref());
    command.env("CLASSPATH", compile("cli", 8, &[]));
    command
}

fn order(options: &str, java: impl AsRef<Path>) -> Command {
    let mut command = run(options, java);
    command.args(["Probe", "order"]);
    command
}

fn reversed(jdk: &Jdk) -> Command {
    order("--id reverse-1", jdk.tool("java"))
}

fn jars(cache: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(cache)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    files
        .filter(|file| file.extension().is_some_and(|e| e == "jar"))
        .collect()
}

#[test]
fn shuffles_the_java_on_the_path() {
    for jdk in jdks() {
        let mut command = order("--id reverse-1", "java");
        assert_eq!(
            command.env("PATH", jdk.home.join("bin")).succeeds(),
            REVERSED,
            "{jdk:?}"
        );
    }
}

#[test]
fn a_fresh_seed_is_printed_and_replays() {
    let java = newest().tool("java");
    let first = order("", &java).exits(0);
    let id = first
        .stderr
        .strip_prefix("jriffle: execution ")
        .expect(&first.stderr);
    let id = id.split(' ').next().unwrap();
    let again = order(&format!("--id {id}"), &java).exits(0);
    assert_eq!((again.stdout, again.stderr), (first.stdout, String::new()));
}

#[test]
fn options_reach_the_runtime() {
    let order = |options| order(options, jdks()[0].tool("java")).succeeds();
    let negative = order("--id stable--5");
    assert_ne!(negative, STOCK);
    assert_eq!(order("--seed -5"), negative);
    assert_eq!(order("--mode stable --seed 18446744073709551611"), negative);
    assert_eq!(order("--mode reverse"), REVERSED);
    assert_eq!(order("--mode reverse --exclude Hashtable,HashSet"), STOCK);
    assert_eq!(order("--mode reverse --include Hashtable"), STOCK);
    assert_eq!(
        order("--mode reverse --include Hashtable --include HashSet"),
        REVERSED
    );
}

#[test]
fn stdio_arguments_and_exit_code_pass_through() {
    let folder = temp_dir();
    let input = folder.path().join("input");
    fs::write(&input, "one\ntwo").unwrap();
    let finished = run("--id stable-1", newest().tool("java"))
        .args(["Probe", "echo", "", "a b", "--", "--id", "@input"])
        .current_dir(&folder)
        .stdin(File::open(input).unwrap())
        .exits(42);
    assert_eq!(finished.stdout, "one\ntwo");
    assert_eq!(finished.stderr, "echo||a b|--|--id|@input\n");
}

#[cfg(unix)]
#[test]
fn a_signal_reaches_the_jvm() {
    use std::io::{BufRead, BufReader};

    let mut command = run("--id stable-1", newest().tool("java"));
    let mut child = command
        .args(["Probe", "wait"])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    assert_eq!(lines.next().as_deref(), Some("ready"));
    Command::new("sh")
        .arg("-c")
        .arg(format!("kill -TERM {}", child.id()))
        .succeeds();
    assert_eq!(lines.next().as_deref(), Some("shutting down"));
    assert_eq!(child.wait().unwrap().code(), Some(128 + 15));
}

#[cfg(unix)]
#[test]
fn finds_the_jdk_behind_a_link_and_a_shim() {
    for jdk in oldest_and_newest() {
        let folder = temp_dir();
        let link = folder.path().join("my-java");
        std::os::unix::fs::symlink(jdk.tool("java"), &link).unwrap();
        assert_eq!(order("--id reverse-1", &link).succeeds(), REVERSED);

        // A child writes it: a file that this process held open could not be executed by a racing fork.
        let write = r#"printf '#!/bin/sh\nexec "%s" "$@"\n' "$0" > java && chmod +x java"#;
        Command::new("sh")
            .args(["-c", write])
            .arg(jdk.tool("java"))
            .current_dir(&folder)
            .succeeds();
        assert_eq!(
            order("--id reverse-1", "./java")
                .current_dir(&folder)
                .succeeds(),
            REVERSED
        );
    }
}

#[test]
fn a_users_own_patch_is_merged() {
    let folder = temp_dir();
    let package = folder.path().join("own patch/own");
    fs::create_dir_all(&package).unwrap();
    let marker = compile("patch", 8, &[]).join("own/Marker.class");
    fs::copy(marker, package.join("Marker.class")).unwrap();
    let quoted = "--patch-module 'java.base=own patch' \"-Down=a b\"";
    fs::write(
        folder.path().join("options"),
        format!("# comment\n{quoted}\n"),
    )
    .unwrap();

    for jdk in oldest_and_newest() {
        let check = |arguments: &[&str], variables: &[(&str, &str)]| {
            let mut command = run("--id reverse-1", jdk.tool("java"));
            command.args(arguments).args(["Probe", "patched"]);
            let printed = command
                .envs(variables.iter().copied())
                .current_dir(&folder)
                .succeeds();
            assert_eq!(printed, format!("{REVERSED}true\na b\n"), "{command:?}");
        };
        if jdk.feature == 8 {
            check(&["-Xbootclasspath/p:own patch", "-Down=a b"], &[]);
            continue;
        }
        check(&["--patch-module", "java.base=own patch", "-Down=a b"], &[]);
        check(&["@options"], &[]);
        check(&[], &[("JDK_JAVA_OPTIONS", quoted)]);
        check(&[], &[("JDK_JAVA_OPTIONS", "@options")]);
        check(
            &[],
            &[(
                "JAVA_TOOL_OPTIONS",
                "'--patch-module=java.base=own patch' -Down='a b'",
            )],
        );
    }
}

#[test]
fn concurrent_first_runs_share_one_jar_in_an_awkward_folder() {
    for jdk in oldest_and_newest() {
        let folder = temp_dir();
        let children: Vec<_> = (0..4)
            .map(|_| {
                let mut command = reversed(jdk);
                command
                    .env("JRIFFLE_CACHE_DIR", "a b/é")
                    .env("LC_ALL", "C.UTF-8");
                command
                    .current_dir(&folder)
                    .stdout(Stdio::piped())
                    .spawn()
                    .unwrap()
            })
            .collect();
        for child in children {
            let output = child.wait_with_output().unwrap();
            assert!(output.status.success());
            assert_eq!(
                String::from_utf8_lossy(&output.stdout).trim(),
                REVERSED.trim()
            );
        }
        assert_eq!(jars(&folder.path().join("a b/é")).len(), 1);
    }
}

#[test]
fn a_cached_jar_is_reused_unless_it_was_cut_short() {
    let cache = temp_dir();
    let launch = || {
        reversed(&jdks()[0])
            .env("JRIFFLE_CACHE_DIR", cache.path())
            .succeeds()
    };
    launch();
    let jar = jars(cache.path()).remove(0);
    let open = || File::options().write(true).open(&jar).unwrap();
    let long_ago = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_000_000_000);
    open().set_modified(long_ago).unwrap();
    launch();
    assert_eq!(jar.metadata().unwrap().modified().unwrap(), long_ago);

    open().set_len(2000).unwrap();
    assert_eq!(launch(), REVERSED);
}

#[test]
fn what_cannot_run_is_exit_2_with_a_reason() {
    let refused = |command: &mut Command, reason: &str| {
        let finished = command.exits(2);
        assert!(finished.stderr.starts_with("error: "), "{finished:?}");
        assert!(finished.stderr.contains(reason), "{finished:?}");
        assert_eq!(finished.stdout, "");
    };
    let java = newest().tool("java");
    refused(
        run("--id stable-1", env!("CARGO_BIN_EXE_jriffle"))
            .arg("--version")
            .stdout(Stdio::null()),
        "started no shuffled JVM",
    );
    refused(
        &mut run("", "no-such-java"),
        "cannot find the program no-such-java\nhelp: ",
    );
    refused(&mut run("--id stable", &java), "MODE-SEED");
    refused(
        &mut run("--id stable-1 --seed 2", &java),
        "cannot be used with",
    );

    let folder = temp_dir();
    let file = folder.path().join("file");
    fs::write(&file, "").unwrap();
    refused(
        run("", &java).env("JRIFFLE_CACHE_DIR", file),
        "help: set JRIFFLE_CACHE_DIR",
    );
}

#[cfg(unix)]
#[test]
fn all_jvms_of_a_script_share_one_id_and_its_exit_code_passes_through() {
    let script = r#""$JAVA_HOME/bin/java" Probe order; "$JAVA_HOME/bin/java" Probe order; exit 7"#;
    let finished = run("--mode reverse", "sh")
        .args(["-c", script])
        .env("JAVA_HOME", &newest().home)
        .env("JAVA_TOOL_OPTIONS", "-Xshare:on")
        .exits(7);
    assert_eq!(finished.stdout, REVERSED.repeat(2));
    assert!(finished.stderr.contains("2 JVMs ran under reverse-"));
}

#[test]
fn a_demand_for_class_sharing_is_dropped_wherever_it_is() {
    let folder = temp_dir();
    fs::write(folder.path().join("share"), "-ea -Xshare:on").unwrap();
    for jdk in oldest_and_newest() {
        let mut command = run("--id reverse-1", jdk.tool("java"));
        if jdk.feature > 8 {
            command.args(["@share", "-XX:VMOptionsFile=share"]);
        }
        for variable in ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"] {
            command.env(variable, "-Xshare:on");
        }
        command.args(["-Xshare:on", "Probe", "order"]);
        assert_eq!(command.current_dir(&folder).succeeds(), REVERSED);
    }
}
