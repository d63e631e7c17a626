//! Accepting findings.

use super::*;

const CHECK: &str = "report --baseline accepted.txt";
const WRITE: &str = "report --baseline accepted.txt --write-baseline";

#[test]
fn the_stored_sample_accepts_its_findings_and_no_others() {
    let place = Place::with(&sample());
    let windows = format!("\u{feff}{}", BASELINE.replace('\n', "\r\n"));
    for text in [BASELINE, &windows] {
        place.write("accepted.txt", text);
        let printed = place.jriffle(CHECK).exits(0).stdout;
        assert_has(&printed, "no new order-dependent tests, 3 in the baseline");
    }
    place.write(
        "accepted.txt",
        BASELINE.replace("#drains", "#drains (in web)"),
    );
    let printed = place.jriffle(CHECK).exits(1).stdout;
    assert_has(&printed, "1 new order-dependent test, 2 in the baseline");
    assert_has(
        &printed,
        "removes:\n  test shop.QueueTest#drains (in web)\n",
    );
    assert!(!printed.contains("evicts"), "{printed}");
}

#[test]
fn entries_of_nulls_are_left_alone() {
    let place = Place::with(&sample());
    let entry = "null a.B#c in a.D#e\n";
    place.write("accepted.txt", format!("{BASELINE}{entry}"));
    place.jriffle(WRITE).exits(0);
    assert_has(&place.read("accepted.txt"), entry);
}

#[test]
fn a_written_baseline_accepts_any_name() {
    let place = Place::with(&with_markup());
    place.jriffle(WRITE).exits(0);
    assert_eq!(place.read("accepted.txt").matches("\ntest ").count(), 3);
    place.write(".jriffle/report.json", with_markup().to_string());
    assert_eq!(place.json(CHECK, 0)["stale_baseline"], json!([]));
}

#[test]
fn writing_keeps_comments_order_and_line_ends() {
    let place = Place::with(&sample());
    let before = "version 1\r\ntest a.Gone#b\r\n# JSON\r\ntest shop.JsonTest#fields # soon\r\n";
    place.write("accepted.txt", before);
    place.jriffle(WRITE).exits(0);
    assert_eq!(
        place.read("accepted.txt"),
        "version 1\r\n# found by stable-2359561649 after other tests\r\n\
         test shop.CacheTest#evicts\r\n# JSON\r\n\
         test shop.JsonTest#fields # soon\r\ntest shop.QueueTest#drains\r\n"
    );
}

#[test]
fn an_entry_is_stale_only_if_the_run_could_have_shown_it() {
    let (gone, fixed) = ("test a.Gone#b", "test shop.PriceTest#rounds");
    let baseline = format!("{BASELINE}{gone}\n{fixed}\ntest shop.DbTest#connects\n");
    for (key, value, stale, code) in [
        ("filter", json!([]), vec![gone, fixed], 0),
        ("filter", json!(["shop.*"]), vec![fixed], 0),
        ("shard", json!({"index": 1, "count": 2}), vec![], 2),
        ("complete", json!(false), vec![], 2),
        ("only_debugged", json!(true), vec![], 2),
        ("include", json!(["HashMap"]), vec![gone], 0),
        ("exclude", json!(["shop."]), vec![gone], 0),
        ("command", json!(["mvn", "-Dtest=X"]), vec![fixed], 0),
    ] {
        let mut results = sample();
        results[key] = value;
        let place = Place::with(&results);
        place.write("accepted.txt", &baseline);
        assert_eq!(place.json(CHECK, code)["stale_baseline"], json!(stale));
        place.jriffle(WRITE).exits(code);
        let kept = baseline.lines().filter(|line| !stale.contains(line));
        assert_eq!(
            Vec::from_iter(place.read("accepted.txt").lines()),
            Vec::from_iter(kept)
        );
    }
}

/// The sample with another schedule. Its findings are those of the first execution, or none.
fn scheduled(mode: &str, runs: usize, has_findings: bool) -> Value {
    let mut results = if has_findings {
        sample()
    } else {
        without_findings()
    };
    (results["schedule"]["mode"], results["schedule"]["runs"]) = (json!(mode), json!(runs));
    list(&mut results["executions"]).truncate(runs);
    for (execution, seed) in
        list(&mut results["executions"])
            .iter_mut()
            .zip([1, 2359561649_u32, 1728662762])
    {
        execution["id"] = json!(format!("{mode}-{seed}"));
    }
    for test in list(&mut results["tests"]) {
        test["id"] = json!(format!("{mode}-1"));
    }
    results
}

#[test]
fn only_the_execution_that_found_an_entry_can_drop_it() {
    let entry = "test shop.QueueTest#drains\n";
    let is_kept = |baseline: &str, results: Value| {
        let place = Place::with(&results);
        place.write("accepted.txt", baseline);
        place.jriffle(WRITE).exits(0);
        let written = place.read("accepted.txt");
        assert_eq!(
            written.contains("found by"),
            written.contains(entry) && baseline.contains("found by")
        );
        written.contains(entry)
    };
    let usual = format!("version 1\n{entry}test a.Gone#b\n");
    assert!(!is_kept(&usual, without_findings()));
    for (mode, runs) in [("off", 3), ("reverse", 1), ("full", 3)] {
        assert!(is_kept(&usual, scheduled(mode, runs, false)), "{mode}");
    }
    let control = Place::with(&scheduled("off", 3, false));
    control.write("accepted.txt", &usual);
    control.jriffle(WRITE).exits(0);
    assert_eq!(control.read("accepted.txt"), usual);

    let place = Place::with(&scheduled("full", 1, true));
    place.jriffle(WRITE).exits(0);
    let found = format!("# found by full-1\n{entry}");
    assert_has(&place.read("accepted.txt"), &found);
    let found = format!("version 1\n{found}");
    assert!(is_kept(&found, without_findings()));
    assert!(!is_kept(&found, scheduled("full", 3, false)));
}

#[test]
fn an_entry_is_kept_while_the_sources_have_a_test_that_did_not_run() {
    let entries = [
        "cause HashMap at a.B.c",
        "test shop.CacheTest#evicts",
        "test shop.OtherTest#skipped",
        "test shop.OtherTest#renamed",
        "test shop.GoneTest#a",
    ];
    let [cause, after_others, skipped, renamed, gone] = entries;
    let baseline = format!("version 1\n{}\n", entries.join("\n")).replace(
        after_others,
        &format!("# found by reverse-1 after other tests\n{after_others}"),
    );
    for command in [json!([]), json!(["mvn", "test", "-Dgroups=fast"])] {
        let mut results = without_findings();
        results["command"] = command;
        let place = Place::with(&results);
        place.write("accepted.txt", &baseline);
        let source = "package shop;\nclass OtherTest {\n  @Test void skipped() {}\n}";
        place.write("src/test/java/shop/OtherTest.java", source);
        assert_eq!(
            place.json(CHECK, 0)["stale_baseline"],
            json!([renamed, gone])
        );
        place.write(
            "src/test/java/shop/OtherTest.java",
            source.replace("@Test void skipped", "void helps"),
        );
        assert_eq!(
            place.json(CHECK, 0)["stale_baseline"],
            json!([cause, after_others, skipped, renamed, gone])
        );
    }
}

#[test]
fn a_flaky_test_with_a_proved_cause_is_accepted_and_never_stale() {
    let mut results = without_findings();
    results["tests"][0]["debug"] = json!({"causes": [{"kind": "read", "api": "Math.random"}]});
    results["tests"][0]["proved"] = json!(true);
    let place = Place::with(&results);
    place.jriffle("report").exits(1);
    place.jriffle(WRITE).exits(0);
    assert!(
        place
            .read("accepted.txt")
            .ends_with("version 1\nflaky shop.ClockTest#ticks\n")
    );
    place.write(".jriffle/report.json", with_nothing_to_debug().to_string());
    assert_eq!(place.json(CHECK, 0)["stale_baseline"], json!([]));
}

#[test]
fn mistakes_are_named_and_never_overwritten() {
    let place = Place::with(&sample());
    place.refuses(CHECK, "there is no baseline at accepted.txt");
    place.refuses("report --write-baseline", "add --baseline");
    for (text, why) in [
        (
            "test a.B#c\n",
            "accepted.txt:1: `version 1` must come first",
        ),
        ("version 2\n", "accepted.txt has version 2"),
        (
            "version 1\n\na.B#c\n",
            "accepted.txt:3: `a.B#c` is not a kind",
        ),
        ("version 1\ntest\n", "accepted.txt:2: `test` needs a name"),
        (
            "# a\rversion 1\r",
            "accepted.txt:1: lines must end in LF or CRLF",
        ),
    ] {
        place.write("accepted.txt", text);
        place.refuses(WRITE, why);
        assert_eq!(place.read("accepted.txt"), text);
    }
}

#[test]
fn an_entry_matches_in_any_unicode_form_and_with_any_space() {
    let place = Place::with(&sample());
    let results = sample()
        .to_string()
        .replace("#drains", "#caf\u{e9} au lait");
    place.write(".jriffle/report.json", results);
    let typed = BASELINE.replace("#drains", "#cafe\u{301}\u{a0}au\u{2009}lait\u{200b}");
    place.write("accepted.txt", typed.replace("test ", "test\u{3000}"));
    assert_eq!(place.json(CHECK, 0)["stale_baseline"], json!([]));
}
