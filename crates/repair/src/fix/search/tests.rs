//! The search on a fake build, in which a patch is a set of words that say what it does.

use std::collections::BTreeSet;

use serde_json::json;

use jriffle_model::{Standing, Verified};

use super::*;
use crate::fix::bench::Proposed;

type Words = BTreeSet<String>;

impl Change for Words {
    fn with(&self, other: &Self) -> Option<Self> {
        Some(self | other)
    }

    fn size(&self) -> usize {
        self.len()
    }

    fn files(&self) -> Vec<String> {
        self.iter().cloned().collect()
    }

    fn loosened(&self) -> Vec<String> {
        self.iter()
            .filter(|it| it.starts_with("loose"))
            .cloned()
            .collect()
    }
}

#[derive(Default)]
struct Fake {
    builds: usize,
    /// The patches that were compiled without the build.
    trials: Vec<Words>,
    /// How many patches were proved, each time that it heard of them.
    kept: Vec<usize>,
}

fn complaint<T>(word: &str) -> Tried<T> {
    let file = word.to_owned();
    Ok(Err(vec![Complaint {
        file,
        ..Complaint::plain("B.java:1: bad\n  ^")
    }]))
}

impl Bench<Words> for Fake {
    fn say(&self, _: &str) {}

    fn run(
        &mut self,
        patch: &Words,
        findings: &[&Finding],
        watched: &BTreeSet<TestId>,
        trial: Trial,
    ) -> Tried<Outcome> {
        let is_build = matches!(trial, Trial::Build | Trial::Control);
        self.builds += usize::from(is_build);
        self.trials.extend((!is_build).then(|| patch.clone()));
        let has = |start: &str| {
            patch
                .iter()
                .find(|it| it.starts_with(start))
                .filter(|_| trial != Trial::Control)
        };
        if let Some(word) = has("typo").or(has("ugly").filter(|_| is_build)) {
            return complaint(word);
        }
        let (far, mut outcome) = (finding("far").test, Outcome::default());
        let runs_far =
            is_build || trial == Trial::Suite || watched.contains(&far) || patch.contains("first");
        let only_in_copy = is_build && (patch.contains("bad-copy") || has("woven").is_some());
        if only_in_copy || (has("harm").is_some() && runs_far && trial != Trial::Ids) {
            outcome.broken.insert(far, "fails".to_owned());
        }
        for Finding { test, .. } in findings.iter().filter(|_| !is_build) {
            let has = |effect: &str| patch.contains(&format!("{effect}-{}", &test.name.0[2..]));
            let result = match has("mend") || (has("seem") && trial == Trial::Classes) {
                true => Standing::Fixed,
                false => Standing::StillFailing,
            };
            let (test, detail) = (test.clone(), "fails".to_owned());
            outcome.findings.push(Verified {
                test,
                result,
                detail,
            });
        }
        Ok(Ok(outcome))
    }

    fn probe(&mut self, patch: &Words, _: &[&Finding]) -> Tried<BTreeMap<String, String>> {
        let blind = patch
            .get("loose-blind")
            .map(|it| (it.clone(), "accepts a wrong value".to_owned()));
        Ok(Ok(blind.into_iter().collect()))
    }

    fn distance(&self, patch: &Words, complaint: &Complaint) -> Option<u32> {
        patch.contains(&complaint.file).then_some(0)
    }

    fn keep(&mut self, proved: &[Attempt<Words>]) -> Result<(), Error> {
        self.kept.push(proved.len());
        Ok(())
    }

    fn follow(
        &mut self,
        bases: &[Attempt<Words>],
    ) -> Result<BTreeMap<TestId, Proposed<Words>>, Error> {
        let further = bases.iter().filter_map(|base| {
            let proposed = match &*base.proposal.strategy {
                "first" | "first harm" => Ok(vec![shared("first second")]),
                "first second" => Ok(vec![shared("first second mend-a")]),
                "endless" => Ok(vec![shared("endless")]),
                "dead-end" => Err("It has no patch.".to_owned()),
                _ => return None,
            };
            Some((base.findings[0].test.clone(), proposed))
        });
        Ok(further.collect())
    }
}

fn finding(name: &str) -> Finding {
    let failure =
        json!({"kind": "exception", "exception": "", "message": "", "place": "", "trace": ""});
    let finding = json!({"name": format!("T#{name}"), "verdict": "order-dependent", "id": "reverse-1", "replay": null, "failure": failure});
    serde_json::from_value(finding).unwrap()
}

fn local(words: &str) -> Proposal<Words> {
    Proposal {
        strategy: words.to_owned(),
        summary: String::new(),
        patch: words.split(' ').map(str::to_owned).collect(),
        is_local: true,
        is_last_resort: false,
    }
}

fn shared(words: &'static str) -> Proposal<Words> {
    Proposal {
        is_local: false,
        ..local(words)
    }
}

/// The proved patches, the reasons against the others, and the number of builds.
fn search(proposals: Vec<(&str, Vec<Proposal<Words>>)>) -> (Vec<String>, Vec<String>, usize) {
    let findings = Vec::from_iter(proposals.iter().map(|(name, _)| finding(name)));
    let open = findings
        .iter()
        .zip(proposals.into_iter().map(|(_, own)| own));
    let mut fake = Fake::default();
    let search = Search::run(&mut fake, open.collect(), Vec::new()).unwrap();
    let proved = search
        .proved
        .iter()
        .map(|it| it.proposal.strategy.clone())
        .collect();
    let reasons = search
        .rejections
        .into_values()
        .flatten()
        .map(|(strategy, why)| format!("{strategy} {why}"))
        .collect();
    (proved, reasons, fake.builds)
}

#[test]
fn a_patch_that_mends_two_tests_wins_over_one_for_each() {
    let own = |words| vec![local(words), shared("mend-a mend-b")];
    let (proved, _, builds) = search(vec![("a", own("mend-a")), ("b", own("mend-b"))]);
    assert_eq!((proved, builds), (vec!["mend-a mend-b".to_owned()], 1));
}

#[test]
fn a_patch_that_breaks_a_far_test_gives_way_to_the_next() {
    let (proved, reasons, _) = search(vec![("a", vec![shared("mend-a harm"), local("mend-a")])]);
    assert_eq!(proved, ["mend-a"]);
    assert_eq!(reasons, ["mend-a harm breaks T#far, which fails"]);
}

#[test]
fn loosened_assertions_share_one_build_and_each_must_keep_its_meaning() {
    let (proved, reasons, builds) = search(vec![
        ("a", vec![local("mend-a loose-a loose-blind")]),
        ("b", vec![local("mend-b loose-b")]),
    ]);
    assert_eq!((proved, builds), (vec!["mend-b loose-b".to_owned()], 1));
    assert_eq!(
        reasons,
        ["mend-a loose-a loose-blind accepts a wrong value"]
    );
}

#[test]
fn a_proof_is_kept_together_with_the_earlier_ones() {
    let [a, b, c] = ["a", "b", "c"].map(finding);
    let earlier = Attempt {
        proposal: shared("mend-a"),
        findings: vec![&a],
    };
    let open = vec![(&b, vec![shared("mend-b")]), (&c, vec![shared("mend-c")])];
    let mut fake = Fake::default();
    Search::run(&mut fake, open, vec![earlier]).unwrap();
    assert_eq!((fake.kept, fake.builds), (vec![3], 1));
}

#[test]
fn one_bad_patch_in_a_batch_costs_only_its_own_test() {
    let (proved, reasons, _) = search(vec![
        ("a", vec![local("mend-a")]),
        ("b", vec![local("mend-b typo")]),
        ("c", vec![local("idle")]),
        ("d", vec![local("mend-d harm")]),
    ]);
    assert_eq!(proved, ["mend-a"]);
    assert_eq!(
        reasons,
        [
            "mend-b typo does not compile:\nB.java:1: bad\n  ^",
            "idle leaves a test that fails",
            "mend-d harm breaks T#far, which fails"
        ]
    );
}

#[test]
fn a_patch_grows_by_one_cause_at_a_time() {
    let (proved, _, builds) = search(vec![("a", vec![shared("first")])]);
    assert_eq!(
        (proved, builds),
        (vec!["first second mend-a".to_owned()], 1)
    );
}

#[test]
fn a_patch_that_breaks_a_test_is_not_added_to() {
    let (proved, _, builds) = search(vec![("a", vec![shared("first harm")])]);
    assert_eq!((proved, builds), (vec![], 0));
}

#[test]
fn no_further_cause_is_sought_where_another_patch_is_enough() {
    let (proved, _, builds) = search(vec![("a", vec![shared("first"), local("mend-a")])]);
    assert_eq!((proved, builds), (vec!["mend-a".to_owned()], 1));
}

#[test]
fn a_further_cause_with_no_patch_is_told() {
    let (_, reasons, _) = search(vec![("a", vec![shared("dead-end")])]);
    assert_eq!(
        reasons,
        [
            "dead-end leaves a test that fails",
            "dead-end shows a further cause (It has no patch)"
        ]
    );
}

#[test]
fn the_search_for_further_causes_ends() {
    let (proved, reasons, _) = search(vec![("a", vec![shared("endless")])]);
    assert_eq!((proved.len(), reasons.len()), (0, MOST_CAUSES));
}

#[test]
fn what_does_not_compile_is_not_tried_again_in_a_larger_patch() {
    let (a, mut fake) = (finding("a"), Fake::default());
    let own = vec![local("typo"), local("typo mend-a"), local("mend-a")];
    Search::run(&mut fake, vec![(&a, own)], Vec::new()).unwrap();
    assert_eq!(
        fake.trials.iter().filter(|it| it.contains("typo")).count(),
        1
    );
    assert_eq!(fake.kept, [1]);
}

#[test]
fn a_patch_that_fails_only_in_new_jvms_gives_way_without_a_build() {
    let (proved, _, builds) = search(vec![("a", vec![local("seem-a"), local("mend-a")])]);
    assert_eq!((proved, builds), (vec!["mend-a".to_owned()], 1));
}

#[test]
fn patches_that_keep_failing_the_build_cost_three_builds_and_no_other_patch() {
    let ugly = (1..9).map(|it| local(&format!("mend-a ugly{it}")));
    let (proved, reasons, builds) =
        search(vec![("a", ugly.collect()), ("b", vec![local("mend-b")])]);
    assert_eq!((proved, builds), (vec!["mend-b".to_owned()], MOST_BUILDS));
    assert!(
        reasons[0].starts_with("mend-a ugly1 fails the build:"),
        "{reasons:?}"
    );
}

#[test]
fn a_test_that_fails_only_in_the_copy_counts_against_a_patch_unless_it_does_so_without_one() {
    let (proved, _, builds) = search(vec![("a", vec![local("mend-a bad-copy")])]);
    assert_eq!((proved.len(), builds), (1, 2));
    let (proved, reasons, _) = search(vec![("a", vec![local("mend-a woven")])]);
    assert!(
        proved.is_empty() && reasons[0].contains("breaks T#far"),
        "{reasons:?}"
    );
}
