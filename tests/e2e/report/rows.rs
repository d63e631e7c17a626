//! Cases of parameterized tests, which go by their rows.

use super::*;

const CHECK: &str = "report --baseline accepted.txt";

/// The debugged sample's one parameterized finding alone, as case `number`.
fn case(number: usize, row: Option<&str>) -> Value {
    let mut results = with_defaults(debugged());
    results["tests"] = json!([results["tests"][3]]);
    results["tests"][0]["name"] = json!(format!("shop.JsonTest#fields[{number}]"));
    results["tests"][0]["row"] = json!(row);
    results
}

fn checked(results: &Value, entries: &str, code: i32) -> Value {
    let place = Place::with(results);
    place.write("accepted.txt", format!("version 1\n{entries}\n"));
    place.json(CHECK, code)["stale_baseline"].clone()
}

#[test]
fn a_written_entry_follows_its_row() {
    for row in [
        "bad",
        "a #b, \"c\" [d]",
        "\"] # x (in web)",
        " ",
        "",
        MARKUP,
    ] {
        let place = Place::with(&case(2, Some(row)));
        place
            .jriffle(&format!("{CHECK} --write-baseline"))
            .succeeds();
        let written = place.read("accepted.txt");
        let entry = written.lines().last().unwrap();
        assert!(entry.starts_with("test shop.JsonTest#fields[\""), "{entry}");
        assert_eq!(checked(&case(5, Some(row)), entry, 0), json!([]), "{entry}");
        assert_eq!(checked(&case(2, Some("other")), entry, 1), json!([entry]));
        // Without its row, the finding may be the entry's.
        assert_eq!(checked(&case(2, None), entry, 1), json!([]));
    }
}

#[test]
fn typed_entries_go_by_number_method_or_row() {
    for name in [
        "fields[2]",
        "fields",
        "fields[\"a #b\"]",
        "fields[\"a \\#b\"]",
    ] {
        let entry = format!("test shop.JsonTest#{name}  # not [\"c\"]");
        assert_eq!(
            checked(&case(2, Some("a #b")), &entry, 0),
            json!([]),
            "{entry}"
        );
    }
}

#[test]
fn the_row_is_shown_under_a_cause() {
    let place = Place::with(&case(2, Some("odd one")));
    let text = place.jriffle("report").exits(1).stdout;
    assert_has(
        &text,
        "shop.JsonTest#fields[2]  [2] two fields  [\"odd one\"]",
    );
    let page = place.read(".jriffle/report.html");
    assert_has(page.split_once("<main>").unwrap().0, "odd one");
    assert_has(&place.read(".jriffle/junit.xml"), "odd one");
    assert_has(
        &place.jriffle("report --format sarif").exits(1).stdout,
        "odd one",
    );
}
