//! guava-testlib's collection contracts give the same results shuffled as on the stock JDK.

use std::process::Command;

use crate::support::{Jdk, Run, class_path, compile, jdks, maven_jar, oldest_and_newest};

const LIBRARIES: [&str; 5] = [
    "com.google.guava:guava-testlib:33.4.0-jre",
    "com.google.guava:guava:33.4.0-jre",
    "com.google.guava:failureaccess:1.0.2",
    "junit:junit:4.13.2",
    "org.hamcrest:hamcrest-core:1.3",
];

/// Tests that assume that two traversals agree, which `full` breaks on purpose.
const TWO_TRAVERSALS: &str = include_str!("../data/contracts-two-traversals.txt");

struct Results {
    ran: usize,
    /// `Tester#method[suite]`.
    failed: Vec<String>,
    messages: String,
}

fn run(mut java: Command, one_in: u32) -> Results {
    let mut entries = LIBRARIES.map(maven_jar).to_vec();
    entries.push(compile("contracts", 8, &entries));
    java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp"])
        .arg(class_path(&entries));
    let finished = java.args(["Contracts", &one_in.to_string()]).exits(0);
    let mut failed: Vec<String> = finished.stdout.lines().map(String::from).collect();
    let ran = failed.pop().unwrap().parse().unwrap();
    Results {
        ran,
        failed,
        messages: finished.stderr,
    }
}

fn assumes_two_traversals_agree(test: &str) -> bool {
    let method = test.split('[').next().unwrap();
    TWO_TRAVERSALS
        .lines()
        .any(|line| line.split(' ').next() == Some(method))
}

/// The stock WeakHashMap's `Iterator.remove` misses its entry once `hasNext` has returned false. Ours removes it.
fn meets_the_weak_hash_map_bug(test: &str) -> bool {
    test.starts_with(
        "CollectionIteratorTester#testIterator_unknownOrderRemoveSupported[WeakHashMap ",
    )
}

/// Prints the counts, and returns a line for each result that differs from the stock JDK's.
fn compare(jdk: &Jdk, ids: &[&str], one_in: u32) -> Vec<String> {
    let stock = run(jdk.java(), one_in);
    println!(
        "JDK {} stock: {} tests, {} fail",
        jdk.feature,
        stock.ran,
        stock.failed.len()
    );
    assert!(
        stock.ran > 1000 && stock.failed.len() < stock.ran / 20,
        "{}",
        stock.messages
    );

    let mut differences = Vec::new();
    for id in ids {
        let shuffled = run(jdk.shuffled(id), one_in);
        println!(
            "JDK {} {id}: {} tests, {} fail",
            jdk.feature,
            shuffled.ran,
            shuffled.failed.len()
        );
        assert_eq!(shuffled.ran, stock.ran);
        for (results, other, side) in [
            (&shuffled, &stock, "shuffled"),
            (&stock, &shuffled, "stock"),
        ] {
            for test in results
                .failed
                .iter()
                .filter(|test| !other.failed.contains(test))
            {
                let excused = (id.starts_with("full") && assumes_two_traversals_agree(test))
                    || (side == "stock" && meets_the_weak_hash_map_bug(test));
                if !excused {
                    let message = results
                        .messages
                        .lines()
                        .find(|line| line.starts_with(test))
                        .unwrap_or(test);
                    differences.push(format!(
                        "JDK {} {id}, fails only {side}: {message}",
                        jdk.feature
                    ));
                }
            }
        }
    }
    differences
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn a_fixed_sample_gives_the_stock_results() {
    let ids = ["reverse-1", "stable-1", "stable2-1", "full-1", "full2-1"];
    let differences: Vec<_> = oldest_and_newest()
        .flat_map(|jdk| compare(jdk, &ids, 3))
        .collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn whole() {
    let ids = [
        "off-1",
        "reverse-1",
        "stable-1",
        "stable-2",
        "full-1",
        "full-2",
        "stable2-1",
        "stable2-2",
        "full2-1",
    ];
    let differences: Vec<_> = jdks()
        .iter()
        .flat_map(|jdk| compare(jdk, &ids, 1))
        .collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}
