//! Identity hashes follow the seed on every thread, whatever the other threads do.

use crate::orders::fixture;
use crate::support::{Jdk, Run, compile, jdks};

fn hashes(jdk: &Jdk, id: &str, flags: &[&str], args: &[&str]) -> String {
    let mut java = jdk.shuffled(id);
    java.args(flags).arg("-cp").arg(fixture());
    let finished = java.arg("Hashes").args(args).exits(0);
    assert_eq!(finished.stderr, "");
    finished.stdout
}

/// The first hash of each line.
fn first_hashes(printed: &str) -> Vec<&str> {
    let hashes: Vec<_> = printed
        .lines()
        .filter_map(|l| l.split(' ').nth(1))
        .collect();
    assert_eq!(hashes.len(), 6, "{printed}");
    hashes
}

#[test]
fn hashes_follow_the_seed_and_nothing_else() {
    for jdk in jdks() {
        let quiet = hashes(jdk, "full-1", &[], &[]);
        assert_eq!(quiet, hashes(jdk, "full-1", &[], &["noisy"]));
        assert_eq!(quiet, hashes(jdk, "full-1", &["-Xint", "-Xshare:off"], &[]));
        let other = hashes(jdk, "reverse-2", &[], &[]);
        for (one, two) in first_hashes(&quiet).iter().zip(first_hashes(&other)) {
            assert_ne!(*one, two, "JDK {}", jdk.feature);
        }
    }
}

#[test]
fn a_vm_with_other_hashes_is_named_and_still_shuffles() {
    for jdk in jdks() {
        let mut java = jdk.shuffled("reverse-1");
        java.args(["-XX:+UnlockExperimentalVMOptions", "-XX:hashCode=3", "-cp"]);
        let finished = java.arg(fixture()).arg("Brief").exits(0);
        assert!(finished.stdout.starts_with("[8, 7, 6,"));
        assert!(finished.stderr.contains("cannot be seeded"), "{finished:?}");
    }
}

#[test]
fn virtual_threads_replay_on_any_number_of_carriers() {
    for jdk in jdks().iter().filter(|jdk| jdk.feature >= 21) {
        let run = |id: &str, carriers: u32| {
            let mut java = jdk.shuffled(id);
            java.arg(format!(
                "-Djdk.virtualThreadScheduler.parallelism={carriers}"
            ));
            java.arg("-cp").arg(compile("runtime/java21", 21, &[]));
            java.args(["-Xverify:all", "Modern"]).succeeds()
        };
        let printed = run("reverse-1", 1);
        let start = "[z, y, x]\n[Plane, Line, Point]\nclass Modern\n[3, 2, 1] ";
        assert!(printed.starts_with(start), "{printed}");
        assert_eq!(printed, run("reverse-1", 4));
        assert_ne!(printed, run("reverse-2", 1));
    }
}
