//! The driver runs its steps in their order, with repeats.

use serde_json::json;

use super::session::*;

#[test]
fn jupiter_follows_the_steps_but_for_a_declared_order() {
    for (jdk, platform) in versions(PLATFORM_1, PLATFORM_6) {
        let session = Session::new("jupiter", &[platform]);
        session.steps(
            "platform",
            &[
                "a.Mixed$Inside#deep",
                "a.Ordered#third",
                "a.Mixed#passes",
                "a.Ordered#first",
                "a.Mixed#each",
                "a.Ordered#third",
                "a.Ordered#second",
                "a.Ordered#second",
                "a.Mixed$Inside",
            ],
        );
        let events = session.drive(jdk.shuffled("stable-1"));
        assert_eq!(
            events.order(),
            "Mixed$Inside#deep Mixed#passes Mixed#each Mixed#each[1] Mixed#each[2] Ordered#first Ordered#third \
             Ordered#second Ordered#third \
             Ordered#second Mixed$Inside#deep"
        );
        assert_eq!(session.read("set-ups"), "xxx");
        assert_eq!(events.0.last(), Some(&json!({"event": "done"})));
    }
}

#[test]
fn junit4_follows_the_steps_but_for_a_declared_order() {
    for (jdk, jars, framework) in junit4_and_vintage() {
        let session = Session::new("junit4", jars);
        session.steps(
            framework,
            &[
                "a.Fixed#b",
                "a.All a.Old#testTwo",
                "a.All a.Rows#other",
                "a.All a.Old#testOne",
                "a.Fixed#a",
                "a.Rows#each",
                "a.Fixed#a",
                "a.Old#testOne",
                "a.Old#testTwo",
                "a.Fixed#b",
            ],
        );
        assert_eq!(
            session.drive(jdk.java()).order(),
            "Fixed#a Fixed#b Rows#other[0] Rows#other[1] Old#testTwo Old#testOne Rows#each[0] Rows#each[1] \
             Fixed#a Fixed#b Old#testOne Old#testTwo",
            "{jars:?}"
        );
    }
}

#[test]
fn classes_of_two_engines_take_turns() {
    for (jdk, platform) in versions(PLATFORM_1, PLATFORM_6) {
        let session = Session::new("jupiter", &[platform]);
        session.steps(
            "platform",
            &[
                "a.Vintage#old",
                "a.Ordered#first",
                "a.Vintage$Other a.Vintage$Other",
                "a.Mixed#passes",
            ],
        );
        assert_eq!(
            session.drive(jdk.java()).order(),
            "Vintage#old Ordered#first Vintage$Other#older Mixed#passes"
        );
    }
}

#[test]
fn testng_follows_the_steps_but_for_dependencies_and_priorities() {
    for (jdk, jars) in versions(TESTNG_6, TESTNG_7) {
        let session = Session::new("testng", jars);
        session.steps(
            "testng",
            &[
                "a.Ranked#late",
                "a.Ranked#c",
                "a.Ranked#needsB",
                "a.Ranked#a",
                "a.Ranked#a",
                "a.Plain#fails",
                "a.Ranked#c",
                "a.Plain#assumes",
                "a.Plain#assumes",
                "a.Ranked#a",
                "a.Plain#middle",
                "a.Plain#fails",
            ],
        );
        assert_eq!(
            session.drive(jdk.shuffled("stable-1")).order(),
            "Ranked#c Ranked#b Ranked#needsB Ranked#a Ranked#late \
             Ranked#a Ranked#c Plain#fails Plain#assumes \
             Plain#assumes Plain#base Plain#middle Plain#fails Ranked#a",
            "{jars:?}"
        );
    }
}

#[test]
fn a_driver_that_gives_up_is_not_done() {
    let session = Session::new("junit4", JUNIT_4_13);
    session.set(
        "step",
        &["junit4\ta.Old\ta.Old", "testng\ta.Fixed\ta.Fixed"],
    );
    let events = session.drive(crate::support::newest().java());
    assert_eq!(events.0.last().unwrap()["event"], "error");
    assert_eq!(events.of_kind("done").count(), 0);
}
