//! report.html and history.html in headless Chromium.

use super::*;

/// What a user can do and see, for the scripts below.
const USER: &str = r##"
    const $ = (selector) => document.querySelector(selector);
    const rows = () => [...$("#grid tbody").rows].map((r) => [...r.cells].map((c) => c.innerText).join("|"));
    const enter = (selector, value, event) => { $(selector).value = value; $(selector).dispatchEvent(new Event(event)); };
"##;

/// Runs `script` in the page, and returns what it returns.
fn browse(results: &Value, script: &str) -> Value {
    let place = Place::with(results);
    place.jriffle("report").exits(1);
    browse_file(&place, ".jriffle/report.html", script)
}

fn browse_file(place: &Place, file: &str, script: &str) -> Value {
    let page = place.read(file);
    place.write(
        "page.html",
        format!(
            "{page}<script>(async () => {{ {USER} {script} }})().catch(String).then((seen) =>
                document.documentElement.textContent = `[[${{JSON.stringify(seen).replace(/[<>&]/g,
                    (c) => '\\\\u00' + c.charCodeAt(0).toString(16))}}]]`)</script>"
        ),
    );
    let program = std::env::var_os("JRIFFLE_CHROMIUM").unwrap_or_else(|| "chromium".into());
    let mut chromium = Command::new(program);
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
    ]);
    chromium.args([
        "--disable-background-networking",
        "--disable-component-update",
    ]);
    chromium.args(["--disable-sync", "--dump-dom"]);
    chromium.arg(format!(
        "--user-data-dir={}",
        place.path("profile").display()
    ));
    // Chromium has no sandbox for root, and will not start until that is acknowledged.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&place.path("page.html").metadata().unwrap()) == 0 {
        chromium.arg("--no-sandbox");
    }
    let dom = chromium.arg(place.path("page.html")).succeeds();
    let seen = dom
        .split_once(">[[")
        .and_then(|(_, rest)| rest.rsplit_once("]]<"));
    serde_json::from_str(seen.unwrap_or_else(|| panic!("{dom}")).0).unwrap()
}

#[test]
fn the_grid_can_be_read_searched_and_copied_from() {
    let seen = browse(
        &with_markup(),
        r##"
        const seen = { rows: rows(), details: $("#details").innerText, header: $("header").innerText };
        seen.injected = document.querySelectorAll("b").length;
        seen.fetched = performance.getEntriesByType("resource").length;
        enter("#search", "LATE too", "input");
        seen.searched = rows();
        enter("#search", "", "input");
        enter("#group", "knock-on", "change");
        $("#grid td.bad + td.bad button").click();
        seen.clicked = $("#details").innerText;
        enter("#group", "", "change");
        $("#row-1 button").click();
        // Headless Chromium has no clipboard to read back.
        navigator.clipboard.writeText = async (text) => { seen.copied = text; };
        $("#copy").click();
        return seen;"##,
    );
    assert_eq!(
        seen["rows"],
        json!([
            format!("shop.CacheTest#evicts{MARKUP_SHOWN}|order-dependent|✓|✓|✗|✗"),
            format!("shop.JsonTest#fields[2] [2] two fields{MARKUP_SHOWN}|order-dependent|✓|✗|✗|✓"),
            "shop.QueueTest#drains|order-dependent|✓|✓|✓|✗",
            "shop.ClockTest#ticks|flaky|✓|✓|✓|✗",
            "shop.DbTest#connects|already failing|✗|✗|✗|✗",
            "shop.JsonTest#resets|knock-on|✓|✗|✗|✓",
            "shop.PriceTest#rounds|left out|✓|✓|✓|–",
            format!("shop.CacheTest#warms{MARKUP_SHOWN}||✓|✓|✓|✓"),
            "shop.JsonTest#fields[2] (in web)||✓|✓|✓|✓",
        ]),
        "{seen}"
    );
    let text = |key: &str| seen[key].as_str().unwrap();
    assert_has(text("details"), &format!("expected: <a>{MARKUP_SHOWN}"));
    assert_has(text("details"), "fails only after shop.CacheTest#warms");
    assert_has(text("header"), &format!("no tests{MARKUP_SHOWN}"));
    assert_eq!([&seen["injected"], &seen["fetched"]], [0, 0]);
    assert_eq!(seen["searched"], json!([seen["rows"][3]]));
    assert_has(text("clicked"), "Failure in stable-2359561649");
    assert_has(text("clicked"), "registry not empty");
    assert_eq!(seen["copied"], sample()["tests"][3]["replay"]);
}

#[test]
fn a_hundred_thousand_tests_are_drawn_a_page_at_a_time() {
    let mut results = sample();
    let more = (9..100_000).map(|n| json!({"name": format!("big.Suite{}Test#case{n:06}", n / 50)}));
    list(&mut results["suite"]).extend(more);
    let seen = browse(
        &results,
        r##"
        const elements = document.querySelectorAll("*").length;
        $("#rows button:last-child").click();
        const page = $("#rows output").innerText;
        enter("#search", "case099999", "input");
        return { elements, page, searched: rows() };"##,
    );
    assert_eq!(seen["page"], "101–200 of 100,000 tests", "{seen}");
    assert_eq!(
        seen["searched"],
        json!(["big.Suite1999Test#case099999||✓|✓|✓|✓"])
    );
    assert!(seen["elements"].as_u64().unwrap() < 2000, "{seen}");
}

#[test]
fn causes_come_first_and_lead_to_their_tests() {
    let seen = browse(
        &debugged_with_markup(),
        r##"
        const groups = [...document.querySelectorAll("#causes details")].map((d) => d.innerText);
        $("#causes li:last-child button").click();
        return { groups, details: $("#details").innerText, injected: document.querySelectorAll("b").length };"##,
    );
    let first = seen["groups"][0].as_str().unwrap();
    for part in [
        "2 tests",
        "Json.java:12",
        "b, a",
        "Sort the fields",
        "--only",
        "2 causes together",
        "JsonTest.java:22",
        &format!("mapper.write(value);{MARKUP_SHOWN}"),
    ] {
        assert_has(first, part);
    }
    assert_has(
        seen["groups"][1].as_str().unwrap(),
        "Cache.oldest depends on HashMap",
    );
    let details = seen["details"].as_str().unwrap();
    assert!(details.starts_with("shop.JsonTest#fields[2]"), "{details}");
    assert_has(
        details,
        "Cause: Json.render depends on Class.getDeclaredFields at",
    );
    assert_eq!(seen["injected"], 0);
}

#[test]
fn the_threads_of_a_cause_stand_side_by_side() {
    let mut results = debugged_with_markup();
    let moment = |thread, text| json!({"thread": thread, "text": text, "frame": "a.B.c(B.java:7)"});
    let timeline = json!([
        moment("thread 1", "reads"),
        moment(MARKUP, MARKUP),
        moment("thread 1", "writes")
    ]);
    for test in list(&mut results["tests"]) {
        if let Some(cause) = test.pointer_mut("/debug/causes/0") {
            cause["timeline"] = timeline.clone();
        }
    }
    let seen = browse(
        &results,
        r##"
        const table = $("#causes details[open] .threads");
        const [one, other] = [...table.rows[0].cells].map((cell) => cell.getBoundingClientRect());
        const cells = [...table.rows].map((r) => [...r.cells].map((c) => c.innerText.replace(/\s+B/, " B")).join("|"));
        return { rows: cells, beside: one.top == other.top && one.right <= other.left + 1, injected: document.querySelectorAll("b").length };"##,
    );
    let rows = [
        format!("thread 1|{MARKUP_SHOWN}"),
        "reads B.java:7|".to_owned(),
        format!("|{MARKUP_SHOWN} B.java:7"),
        "writes B.java:7|".to_owned(),
    ];
    assert_eq!(seen, json!({"rows": rows, "beside": true, "injected": 0}));
}

#[test]
fn an_unjudged_test_has_its_reasons() {
    let mut results = sample();
    results["unjudged"] = json!([{"name": "shop.PriceTest#rounds", "reason": MARKUP}]);
    results["executions"][2]["why_not_run"] =
        json!([{"name": "shop.PriceTest#rounds", "reason": "Its JVM was lost."}]);
    let seen = browse(
        &results,
        r##"
        enter("#group", "unjudged", "change");
        $("#grid tbody button").click();
        return [rows().join(), $("#grid td.muted").title, $("#details").innerText, $("header").innerText];"##,
    );
    assert_eq!(seen[0], "shop.PriceTest#rounds|unjudged|✓|✓|✓|–");
    assert_eq!(
        seen[1],
        "did not run in stable-1728662762: Its JVM was lost."
    );
    assert_has(seen[2].as_str().unwrap(), MARKUP_SHOWN);
    for part in [MARKUP_SHOWN, "1 unjudged test", "Not varied: test-order"] {
        assert_has(seen[3].as_str().unwrap(), part);
    }
}

#[test]
fn the_history_has_a_strip_of_runs_for_each_test_and_can_be_searched() {
    let odd = "<b>\"&</script>";
    let (place, runs) =
        history::with_runs(&[("broken", "..FFFF"), (odd, "F...F."), ("steady", "......")]);
    place.jriffle(&format!("history {runs}")).succeeds();
    let seen = browse_file(
        &place,
        ".jriffle/history.html",
        r##"
        const shown = () => [...document.querySelectorAll("#tests tbody tr")].filter((row) => row.offsetHeight);
        const strip = (row) => {
            const unit = row.querySelector(".strip").getBoundingClientRect().width / 6;
            const runs = (it) => Math.round(it.getBoundingClientRect().width / unit);
            return [...row.querySelectorAll(".strip rect")].map((it) => it.classList[0][0].repeat(runs(it))).join("");
        };
        const seen = { rows: shown().map((row) => `${row.cells[0].innerText.trim()} ${row.cells[1].innerText} ${strip(row)}`) };
        enter("#search", "BROKEN took", "input");
        return { ...seen, found: shown().length, injected: document.querySelectorAll("b").length };"##,
    );
    let rows = [
        "a.T#broken broken ppffff".to_owned(),
        format!("a.T#{odd} flaky fpppfp"),
    ];
    assert_eq!(seen, json!({"rows": rows, "found": 1, "injected": 0}));
}
