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
        "version 1\r\ntest shop.CacheTest#evicts\r\n# JSON\r\n\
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
