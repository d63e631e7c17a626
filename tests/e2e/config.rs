//! jriffle.toml, and the flags that it stands in for.

use crate::report::{BASELINE, Place, assert_has, sample};
use crate::support::Run;

const EVERY_KEY: &str = include_str!("../data/formats/jriffle.toml");

#[test]
fn the_file_holds_the_flags_and_the_command_line_wins() {
    let place = Place::empty();
    place.write("results/report.json", sample().to_string());
    place.write("accepted.txt", BASELINE);
    place.write("none.txt", "");
    for text in [
        EVERY_KEY,
        &format!("\u{feff}{}", EVERY_KEY.replace('\n', "\r\n")),
    ] {
        place.write("jriffle.toml", text);
        assert_has(&place.jriffle("report").succeeds(), r#""accepted": true"#);
    }
    let flags = place
        .jriffle("report --format text --baseline none.txt")
        .exits(1);
    assert_has(&flags.stdout, "jriffle SUMMARY: 3 order-dependent tests");
    place.refuses("report --out other", "no results at other");
    place.refuses("test", "run-tests");
    place.refuses("test -- ./other-tests", "other-tests");
    place.refuses(
        "test --seed random",
        "each shard would follow another schedule",
    );
    place.refuses(
        "test --seed random --shard 1/1",
        "repeat this run with --seed ",
    );
}

#[test]
fn a_mistake_is_named_by_line_and_key() {
    let place = Place::empty();
    for (line, why) in [
        ("rusn = 3", "key `rusn`: no such key"),
        ("[test]\nruns = 3", "key `test`: no such key"),
        ("runs = 0", "key `runs`: `0` is not a whole number from 1"),
        ("budget = 0", "key `budget`: `0` is not a whole number"),
        ("debug = 'yes'", "key `debug`: expected true or false"),
        ("seed = 1.5", "key `seed`: `1.5` is not a seed"),
        ("mode = 'fast'", "key `mode`: `fast` is not a mode"),
        ("shard = '3/2'", "key `shard`: `3/2` is not a shard"),
        (
            "timeout = nan",
            "key `timeout`: `NaN` is not a number of seconds",
        ),
        (
            "tests = [\n'a',\n2]",
            "key `tests`: expected a string, found 2",
        ),
        ("command = 'mvn test'", "key `command`: expected a list"),
        (
            r#"out = "build\test""#,
            "key `out`: the path has a control character",
        ),
        ("jobs = 2", "duplicate key, in `jobs = 2`"),
    ] {
        place.write("jriffle.toml", format!("# Ours.\njobs = 1\n{line}\n"));
        place.refuses("test", &format!("jriffle.toml:3: {why}"));
    }
    place.write("jriffle.toml", b"\xff\xfer\0u\0");
    place.refuses("test", "saved as UTF-8");
}

#[test]
fn flags_have_limits() {
    let place = Place::empty();
    place.refuses("test --runs 100001", "from 1 to 100000");
    place.refuses("test --jobs 0", "from 1 to 1024");
    place.refuses("test --timeout 1e30", "not a number of seconds");
    place.refuses("test --shard 1/100001", "at most 100000 shards");
}

#[test]
fn only_kinds_that_can_be_varied_are_taken() {
    let place = Place::empty();
    for kinds in [
        "all",
        "collections",
        "collections,all",
        "rerun,test-order,timing",
    ] {
        place.refuses(
            &format!("test --vary {kinds}"),
            "there is no Maven or Gradle build",
        );
    }
    place.refuses("test --max-delay 0", "--max-delay");
    place.refuses("test --vary maps", "`maps` is not a kind");
    place.write("jriffle.toml", "vary = ['all', 'threads']");
    place.refuses(
        "test",
        "jriffle.toml:1: key `vary`: `threads` is not a kind",
    );
}

#[test]
fn the_file_can_have_the_baseline_written() {
    let place = Place::with(&sample());
    place.write("jriffle.toml", "baseline = 'b.txt'\nwrite-baseline = true");
    place.jriffle("report").succeeds();
    assert_has(&place.read("b.txt"), "test shop.QueueTest#drains");
}

#[test]
fn help_has_each_flags_value_and_default() {
    let help = Place::empty().jriffle("test --help").succeeds();
    for part in ["--vary <KINDS>", "[default: reverse once, then stable2]"] {
        assert_has(&help, part);
    }
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = Place::empty().jriffle("completions").arg(shell).succeeds();
        assert_has(&script, "write-baseline");
    }
}
