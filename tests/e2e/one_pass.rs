//! Every kind at once, which is the default.

use crate::report::assert_has;
use crate::support::Run;
use crate::support::project::{Project, finding, verdicts};

#[test]
fn the_default_blames_each_test_for_its_own_kind_and_one_set_is_one_cause() {
    let project = Project::new("one-pass");
    let printed = project.paste("jriffle test --debug").exits(1).stdout;
    let report = project.report();
    let expected = [
        "countsOnce fails-on-rerun",
        "joins order-dependent",
        "lowers environment-dependent",
        "prints order-dependent",
        "takesTwoKinds environment-dependent",
    ];
    assert_eq!(
        verdicts(&report),
        expected.map(|it| format!("mix.MixTest#{it}"))
    );
    assert_eq!(report["executions"][0]["id"], "all-1");
    assert_eq!(report["executions"][0]["parts"][0], "reverse-1");
    assert_has(
        &printed,
        "MixTest.tags creates a HashSet whose order matters at MixTest.java:15 (2 tests)",
    );

    let replay = finding(&report, "mix.MixTest#takesTwoKinds")["replay"].as_str();
    assert_has(replay.unwrap(), "environment-1");
    assert_has(replay.unwrap(), "--with reverse-1");
    project.paste(replay.unwrap()).exits(1);
    project
        .paste("jriffle replay all-1 'MixTest#lowers'")
        .exits(1);
    project
        .paste("jriffle replay reverse-1 'MixTest#lowers'")
        .exits(0);
}

#[test]
fn a_clean_suite_takes_eight_launches_and_a_time_limit_names_what_it_left_out() {
    let project = Project::new("one-pass");
    project.paste("jriffle test --tests '*#correct'").exits(0);
    assert_eq!(project.report()["launches"], 8);

    let printed = project.paste("jriffle test --time-limit 1ms").succeeds();
    assert_has(&printed, "no findings in what there was time to explore");
    assert_has(
        &printed,
        "Not explored within the time limit: all-1, all-2,",
    );
    assert_has(&printed, "Varied: nothing.");
    project.paste("jriffle report").exits(0);
    let refused = project.paste("jriffle test --time-limit soon").exits(2);
    assert_has(&refused.stderr, "such as 90s, 10m or 1h30m");
}
