use crate::fixture::{Fixture, TEST_FILE, test_class};

const AWAITILITY: &[&str] = &["awaitility-4.2.1.jar"];

/// The body with the best patch. The cause is in the main code unless the body marks it.
fn patched(pattern: &str, body: &str, libraries: &[&str]) -> Result<String, String> {
    let (test, main) = (test_class(&[], body), "package a;\nclass M {} //@cause");
    let fixture = Fixture::new(
        &[(TEST_FILE, &test), ("src/main/java/a/M.java", main)],
        libraries,
    );
    let mut cause = fixture.cause("timing", "task");
    cause.details.set("pattern", pattern);
    Ok(fixture.body_after(&fixture.propose(&[cause])?[0].patch))
}

#[test]
fn a_sleep_gives_way_to_the_wait_that_the_project_has() {
    for (before, libraries, after) in [
        (
            "Thread.sleep(9);\nverify(m, times(2)).f(); //@failed",
            &[][..],
            "verify(m, timeout(5000).times(2)).f();",
        ),
        (
            "Thread.sleep(9);\nassertEquals(1, m.size()); //@failed",
            AWAITILITY,
            "await().untilAsserted(() -> assertEquals(1, m.size()));",
        ),
        (
            "new Thread(r).start(); //@cause\nThread.sleep(9);\nassertTrue(x); //@failed",
            AWAITILITY,
            "Thread worker = new Thread(r);\nworker.start();\nworker.join();\nassertTrue(x);",
        ),
        (
            "pool.submit(r); //@cause\nThread.sleep(9);\nassertTrue(x); //@failed",
            &[],
            "Future<?> task = pool.submit(r);\ntask.get(10, TimeUnit.SECONDS);\nassertTrue(x);",
        ),
    ] {
        assert_eq!(patched("task", before, libraries).as_deref(), Ok(after));
    }
}

#[test]
fn a_sleep_stays_for_a_check_that_nothing_more_happens() {
    let body = "Thread.sleep(9);\nverify(m).f(); //@failed\nverify(m, never()).g();";
    let after = "Thread.sleep(9);\nverify(m, timeout(5000)).f();\nverify(m, never()).g();";
    assert_eq!(patched("task", body, &[]).as_deref(), Ok(after));
}

#[test]
fn a_call_with_an_effect_is_not_repeated() {
    for call in ["queue.poll()", "n.getAndIncrement()", "service.issue()"] {
        let body = format!("Thread.sleep(9);\nassertEquals(1, {call}); //@failed");
        assert!(patched("task", &body, AWAITILITY).is_err(), "{call}");
    }
}

#[test]
fn a_race_or_a_broken_promise_of_the_program_gets_no_patch() {
    for (pattern, first) in [
        ("race", "Thread.sleep(9);"),
        ("deadlock", "Thread.sleep(9);"),
        ("signal", "m.awaitReady(); Thread.sleep(9);"),
        ("early", "await().until(m::isReady);"),
        ("task", "m.flush();"),
    ] {
        let body = format!("{first}\nassertEquals(1, m.size()); //@failed");
        let reason = patched(pattern, &body, AWAITILITY).unwrap_err();
        assert!(
            reason.starts_with("This is a bug in the program"),
            "{first}: {reason}"
        );
    }
}

#[test]
fn only_what_the_tests_own_threads_share_is_made_safe() {
    let adding = |runner: &str, first: &str| {
        let body = format!(
            "List<T> all = new ArrayList<>();\n{runner}(() -> {{ {first} all.add(x); }}); //@cause"
        );
        patched("inside", &body, &[])
    };
    assert!(
        adding("new Thread", "")
            .unwrap()
            .starts_with("List<T> all = Collections.synchronizedList(new ArrayList<>());")
    );
    assert!(adding("serial.execute", "").is_err());
    assert!(adding("new Thread", "mutex.lock();").is_err());
    assert_eq!(
        patched(
            "race",
            "int[] n = {0};\nnew Thread(() -> { n[0]++; }); //@cause\nassertEquals(2, n[0]);",
            &[]
        )
        .unwrap(),
        "AtomicInteger n = new AtomicInteger();\nnew Thread(() -> { n.incrementAndGet(); });\nassertEquals(2, n.get());"
    );
}
