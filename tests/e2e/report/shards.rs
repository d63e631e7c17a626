//! Merging.

use super::*;

/// What shard `index` of two sees of the sample: it blames a test on its own first failure.
fn shard(index: usize) -> Value {
    let mut part = sample();
    part["shard"] = json!({"index": index, "count": 2});
    let all = list(&mut part["executions"]).clone();
    let own: Vec<_> = all.into_iter().skip(index - 1).step_by(2).collect();
    list(&mut part["tests"]).retain_mut(|test| {
        let first = own.iter().find(|execution| {
            let mut failed = execution["failed"].as_array().unwrap().iter();
            failed.any(|failed| failed["name"] == test["name"])
        });
        if let Some(first) = first.filter(|_| !test["id"].is_null()) {
            test["id"] = first["id"].clone();
        }
        first.is_some()
    });
    part["executions"] = json!(own);
    part
}

fn place_with(one: &Value, two: &Value) -> Place {
    let place = Place::empty();
    place.write("one/report.json", one.to_string());
    place.write("two/report.json", two.to_string());
    place
}

#[test]
fn shards_merge_into_the_unsharded_run_in_any_order() {
    let whole = Place::with(&sample());
    let expected = whole.json("report", 1);
    let place = place_with(&shard(1), &shard(2));
    for arguments in ["report one two", "report two/report.json one"] {
        assert_eq!(place.json(arguments, 1), expected);
        for file in ["report.html", "junit.xml", "reverse-1/failures"] {
            let file = format!(".jriffle/{file}");
            assert_eq!(place.read(&file), whole.read(&file));
        }
    }
}

#[test]
fn shards_that_disagree_get_the_verdict_that_both_support() {
    let mut one = shard(1);
    one["tests"][3]["verdict"] = json!("flaky");
    one["stock"]["failed"] = json!([]);
    list(&mut one["tests"]).remove(2);
    let merged = place_with(&one, &shard(2)).json("report one two", 1);
    assert_eq!(merged["tests"][2]["name"], "shop.DbTest#connects");
    assert_eq!(merged["tests"][2]["verdict"], "flaky");
    assert_eq!(merged["tests"][3]["verdict"], "order-dependent");
    assert_eq!(merged["tests"][3]["id"], "stable-2359561649");
}

#[test]
fn a_missing_shard_is_named_and_the_rest_can_still_be_merged() {
    let mut one = shard(1);
    one["tests"] = json!([]);
    let place = place_with(&one, &shard(2));
    place.refuses("report --out one", "shard 2/2 is missing");
    let text = place.jriffle("report two").exits(1).stdout;
    assert_has(&text, "shard 1/2 is missing");
    assert_eq!(place.json("report one two", 1)["complete"], true);

    let mut two = shard(2);
    (one["shard"]["count"], two["shard"]["count"]) = (json!(4), json!(4));
    let place = place_with(&one, &two);
    let text = place.jriffle("report --out one one two").exits(1).stdout;
    assert_has(&text, "shards 3/4, 4/4 are missing");
    assert_eq!(place.read("one/report.json"), one.to_string());
}

#[test]
fn shards_of_other_runs_are_refused() {
    for (pointer, value, why) in [
        ("/shard/index", json!(1), "one and two are both shard 1/2"),
        ("/shard/count", json!(3), "one is shard 1/2, the other 2/3"),
        ("/shard", json!(null), "two is not a shard"),
        ("/shard/index", json!(0), "there can be no shard 0/2"),
        ("/schedule/runs", json!(7), "the other `--runs 7 --seed 1`"),
        (
            "/executions/0/id",
            json!("full-9"),
            "full-9 is repeated, or not in the schedule",
        ),
        ("/filter", json!(["A"]), "--tests A"),
        (
            "/suite/0/name",
            json!("a.New#b"),
            "only one of them ran a.New#b",
        ),
    ] {
        let mut two = shard(2);
        *two.pointer_mut(pointer).unwrap() = value;
        place_with(&shard(1), &two).refuses("report one two", why);
    }
}

#[test]
fn a_diagnosis_survives_whichever_shard_has_it() {
    let diagnosis = &debugged()["tests"][3]["debug"];
    for index in 0..2 {
        let mut parts = [shard(1), shard(2)];
        let mut tests = list(&mut parts[index]["tests"]).iter_mut();
        let test = tests.find(|test| test["name"] == "shop.JsonTest#fields[2]");
        test.unwrap()["debug"] = diagnosis.clone();
        let merged = place_with(&parts[0], &parts[1]).json("report one two", 1);
        assert_eq!(&merged["tests"][3]["debug"], diagnosis);
    }
}

#[test]
fn unjudged_tests_and_launches_add_up() {
    let remarks = |names: &[&str]| {
        Value::from_iter(
            names
                .iter()
                .map(|name| json!({"name": name, "reason": "Lost."})),
        )
    };
    let (warms, rounds) = ("shop.CacheTest#warms", "shop.PriceTest#rounds");
    let (mut one, mut two) = (shard(1), shard(2));
    one["unjudged"] = remarks(&[rounds]);
    one["left_out"] = remarks(&[warms, "shop.JsonTest#resets"]);
    // The other shard has confirmed `drains`.
    two["unjudged"] = remarks(&[warms, rounds, "shop.QueueTest#drains"]);
    (one["launches"], two["launches"]) = (json!(7), json!(5));
    (one["awaiting_cause"], two["awaiting_cause"]) = (json!(1), json!(2));
    let merged = place_with(&one, &two).json("report one two", 1);
    assert_eq!(merged["unjudged"], remarks(&[warms, rounds]));
    assert_eq!(merged["left_out"], remarks(&["shop.JsonTest#resets"]));
    assert_eq!([&merged["launches"], &merged["awaiting_cause"]], [12, 3]);

    two["varied"] = json!(["collections", "timing"]);
    place_with(&one, &two).refuses("report one two", "--vary collections,timing");
}
