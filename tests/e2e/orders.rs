//! The rewritten JDK changes every open order, and nothing that is specified.

mod new_jdk;
mod swapped;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{Run, compile, jdks, oldest_and_newest, temp_dir};

pub fn fixture() -> PathBuf {
    compile("runtime/java8", 8, &[])
}

/// Makes the same twelve files in `parent`, in an order that depends on `stride`.
fn folder(parent: &Path, stride: usize) -> PathBuf {
    let folder = parent.join("folder");
    fs::create_dir(&folder).unwrap();
    for n in 0..12 {
        fs::write(folder.join(format!("f{}", n * stride % 12)), "").unwrap();
    }
    folder
}

/// The items of each "kind name".
type Orders = BTreeMap<String, Vec<String>>;

fn orders(mut java: Command, folder: &Path) -> Orders {
    java.args(["-XX:TieredStopAtLevel=1", "-cp"]).arg(fixture());
    let printed = java.arg("Orders").arg(folder).succeeds();
    let orders: Orders = printed
        .lines()
        .map(|line| line.split_once(": ").unwrap())
        .map(|(name, items)| (name.into(), items.split('|').map(Into::into).collect()))
        .collect();
    assert!(orders.len() > 120, "{printed}");
    orders
}

fn sorted(items: &[String]) -> Vec<String> {
    let mut items = items.to_vec();
    items.sort();
    items
}

#[test]
fn off_is_stock_and_reverse_is_its_opposite() {
    let dir = temp_dir();
    let folder = folder(dir.path(), 1);
    for jdk in jdks() {
        let stock = orders(jdk.java(), &folder);
        let off = orders(jdk.shuffled("off-1"), &folder);
        let mut verifying = jdk.shuffled("reverse-1");
        verifying.arg("-Xverify:all");
        let reverse = orders(verifying, &folder);
        for (name, items) in &stock {
            let what = format!("{name} on JDK {}", jdk.feature);
            let backwards: Vec<String> = reverse[name].iter().rev().cloned().collect();
            match name.split(' ').next().unwrap() {
                "specified" => assert_eq!((&off[name], &reverse[name]), (items, items), "{what}"),
                "repeats" => assert_eq!((&off[name], &backwards), (items, items), "{what}"),
                "varies" => assert_eq!(backwards, sorted(items), "{what}"),
                _ => assert_eq!(sorted(&backwards), sorted(items), "{what}"),
            }
        }
    }
}

#[test]
fn one_id_gives_one_order_and_seeds_give_others() {
    let dir = temp_dir();
    // On Linux this is a second kind of file system, which lists in another order.
    let other_dir = tempfile::tempdir_in("/dev/shm").unwrap_or_else(|_| temp_dir());
    let (folder, same_files) = (folder(dir.path(), 1), folder(other_dir.path(), 5));
    for jdk in oldest_and_newest() {
        let ids = ["stable-1", "stable-2", "stable--3", "stable-4", "full-1"];
        let runs = ids.map(|id| orders(jdk.shuffled(id), &folder));
        assert_eq!(runs[0], orders(jdk.shuffled(ids[0]), &same_files));
        assert_eq!(runs[4], orders(jdk.shuffled(ids[4]), &same_files));
        for (name, items) in &runs[0] {
            let what = format!("{name} on JDK {}", jdk.feature);
            let changes = runs[..4].iter().any(|run| &run[name] != items);
            assert_eq!(changes, !name.starts_with("specified"), "{what}");
            assert_eq!(sorted(&runs[4][name]), sorted(items), "{what}");
        }
    }
}

#[test]
fn the_contracts_hold_and_all_walks_agree() {
    let dir = temp_dir();
    let folder = folder(dir.path(), 1);
    let passed = |mut java: Command, classes: &[&str]| {
        java.args(["-Xverify:all", "-XX:TieredStopAtLevel=1", "-cp"]);
        java.arg(fixture());
        java.arg(format!("-Dfolder={}", folder.display()));
        java.arg("Checks").args(classes).succeeds()
    };
    let classes = ["CollectionContracts", "FolderContracts", "Agreement"];
    for jdk in jdks() {
        assert_eq!(passed(jdk.shuffled("reverse-1"), &classes), "20\n");
        assert_eq!(passed(jdk.shuffled("stable-5"), &classes), "20\n");
    }
    for jdk in oldest_and_newest() {
        assert_eq!(passed(jdk.java(), &classes[..2]), "16\n");
        assert_eq!(passed(jdk.shuffled("full-6"), &classes[..2]), "16\n");
        assert_eq!(passed(jdk.shuffled("full2-6"), &classes[..2]), "16\n");
        for id in ["stable2-1", "stable2-2", "stable2-3"] {
            assert_eq!(passed(jdk.shuffled(id), &classes), "20\n");
        }
    }
}

pub fn printed(mut java: Command, class: &str) -> String {
    java.args(["-XX:TieredStopAtLevel=1", "-cp"]).arg(fixture());
    java.arg(class).succeeds()
}

/// The file was printed under the boot jar of commit 31c9915. Users store IDs, so it must never change.
#[test]
fn released_ids_keep_their_orders() {
    let released = include_str!("../fixtures/runtime/released-orders.txt");
    for jdk in jdks() {
        let mut now = String::new();
        for id in ["reverse-1", "stable-1", "stable-42", "stable--7", "full-42"] {
            for line in printed(jdk.shuffled(id), "Recorded").lines() {
                now += &format!("{id} {line}\n");
            }
        }
        assert_eq!(now, released, "JDK {}", jdk.feature);
    }
}

#[test]
fn in_stable2_a_bucket_follows_insertion_either_way_round() {
    for jdk in oldest_and_newest() {
        let mut seen = BTreeSet::new();
        for seed in 1..=4 {
            for line in printed(jdk.shuffled(&format!("stable2-{seed}")), "Buckets").lines() {
                let [table, one, alike, backwards] = Vec::from_iter(line.split('|'))[..] else {
                    panic!("{line}");
                };
                assert!(one == alike && one != backwards, "{line}");
                seen.insert(format!("{table} {one}"));
            }
        }
        assert_eq!(seen.len(), 4 * 2, "{seen:?}");
    }
}

#[test]
#[ignore = "slow; scripts/test --all runs it"]
fn a_control_gives_the_stock_results() {
    let dir = temp_dir();
    let folder = folder(dir.path(), 1);
    for jdk in oldest_and_newest() {
        let control = |id: &str| {
            let mut java = jdk.shuffled(id);
            java.arg("-Djriffle.control=true");
            java
        };
        let (stock, walks) = (orders(jdk.java(), &folder), printed(jdk.java(), "Walks"));
        for id in ["reverse-1", "stable2-1", "full-2"] {
            assert_eq!(
                printed(control(id), "Walks"),
                walks,
                "{id} on JDK {}",
                jdk.feature
            );
            for (name, items) in orders(control(id), &folder) {
                if name.starts_with("repeats")
                    || name.starts_with("specified")
                    || name.contains("File")
                {
                    assert_eq!(
                        items, stock[&name],
                        "{name} under {id} on JDK {}",
                        jdk.feature
                    );
                }
            }
        }
        // The last line is an identity hash, which no seed may reach.
        assert_eq!(
            printed(control("stable-1"), "Brief"),
            printed(control("stable-2"), "Brief")
        );
    }
}

#[test]
fn the_stock_jdk_reads_shuffled_maps() {
    let dir = temp_dir();
    let file = dir.path().join("maps.ser");
    for jdk in oldest_and_newest() {
        for (mut java, step) in [(jdk.shuffled("full-1"), "write"), (jdk.java(), "read")] {
            java.arg("-cp").arg(fixture());
            java.args(["Serial", step]).arg(&file).succeeds();
        }
    }
}

#[test]
fn a_modular_application_is_shuffled() {
    let classes = compile("runtime/module", 11, &[]);
    for jdk in jdks().iter().filter(|jdk| jdk.feature > 8) {
        let mut java = jdk.shuffled("reverse-1");
        let printed = java.arg("-p").arg(&classes).args(["-m", "app/app.Main"]);
        assert_eq!(printed.succeeds(), "module app [5, 4, 3, 2, 1]\n");
    }
}

#[test]
fn memory_stays_bounded() {
    let mut java = crate::support::newest().shuffled("full-1");
    java.args(["-Xmx8m", "-XX:+UseSerialGC", "-cp"])
        .arg(fixture());
    assert_eq!(java.arg("LongRun").succeeds(), "6000000\n");
}

/// What `Pairs` prints for one pair of APIs, having checked that they agree.
fn pair(mut java: Command, name: &str) -> String {
    java.arg("-cp")
        .arg(fixture())
        .args(["Pairs", name])
        .succeeds()
        .trim()
        .to_owned()
}

#[test]
fn annotations_by_type_follow_the_declared_annotations() {
    for jdk in oldest_and_newest() {
        assert_eq!(pair(jdk.shuffled("reverse-1"), "annotations"), "222");
        let seeded = ["stable-1", "stable-2", "stable2-3", "stable2-4"]
            .map(|id| pair(jdk.shuffled(id), "annotations"));
        assert!(seeded.contains(&"222".to_owned()), "{seeded:?}");
    }
}
