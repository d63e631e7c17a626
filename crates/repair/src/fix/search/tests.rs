//! The search on a fake build, in which a patch is a set of words that say what it does.

use std::collections::BTreeSet;

use serde_json::json;

use super::*;

type Words = BTreeSet<String>;

impl Change for Words {
    fn with(&self, other: &Self) -> Option<Self> {
        Some(self | other)
    }

    fn size(&self) -> usize {
        self.len()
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
    /// How many patches were proved, each time that it heard of them.
    kept: Vec<usize>,
}

impl Bench<Words> for Fake {
    fn say(&self, _: &str) {}

    fn run(
        &mut self,
        patch: &Words,
        findings: &[&Finding],
        reach: Reach,
    ) -> Result<Result<Outcome, String>, Error> {
        self.builds += 1;
        if patch.contains("typo") {
            return Ok(Err("does not build".to_owned()));
        }
        let mut outcome = Outcome::default();
        if patch.contains("harm") && (reach == Reach::Suite || patch.contains("first")) {
            outcome
                .broken
                .insert(finding("far").test, "fails".to_owned());
        }
        for Finding { test, .. } in findings {
            let has = |effect: &str| patch.contains(&format!("{effect}-{}", &test.name.0[2..]));
            let result = if has("mend") {
                Standing::Fixed
            } else {
                Standing::StillFailing
            };
            outcome.findings.push(Verified {
                test: test.clone(),
                result,
                detail: "fails".to_owned(),
            });
        }
        Ok(Ok(outcome))
    }

    fn probe(&mut self, patch: &Words) -> Result<Result<BTreeMap<String, String>, String>, Error> {
        self.builds += 1;
        let blind = patch
            .get("loose-blind")
            .map(|it| (it.clone(), "accepts a wrong value".to_owned()));
        Ok(Ok(blind.into_iter().collect()))
    }

    fn keep(&mut self, proved: &[Attempt<Words>]) -> Result<(), Error> {
        self.kept.push(proved.len());
        Ok(())
    }

    fn follow(
        &mut self,
        base: &Proposal<Words>,
        findings: &[&Finding],
    ) -> Result<BTreeMap<TestId, Proposed<Words>>, Error> {
        self.builds += 1;
        let proposed = match &*base.strategy {
            "first" | "first harm" => Ok(vec![shared("first second")]),
            "first second" => Ok(vec![shared("first second mend-a")]),
            "endless" => Ok(vec![shared("endless")]),
            "dead-end" => Err("It has no patch.".to_owned()),
            _ => return Ok(BTreeMap::new()),
        };
        let each = findings
            .iter()
            .map(|it| (it.test.clone(), proposed.clone()));
        Ok(each.collect())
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
    let reasons = search.rejections.into_values().flatten().collect();
    (proved, reasons, fake.builds)
}

#[test]
fn a_patch_that_mends_two_tests_wins_over_one_for_each() {
    let own = |words| vec![local(words), shared("mend-a mend-b")];
    let (proved, _, builds) = search(vec![("a", own("mend-a")), ("b", own("mend-b"))]);
    assert_eq!((proved, builds), (vec!["mend-a mend-b".to_owned()], 2));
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
    assert_eq!((proved, builds), (vec!["mend-b loose-b".to_owned()], 3));
    assert_eq!(
        reasons,
        ["mend-a loose-a loose-blind accepts a wrong value"]
    );
}

#[test]
fn each_proof_is_kept_at_once_together_with_the_earlier_ones() {
    let [a, b, c] = ["a", "b", "c"].map(finding);
    let earlier = Attempt {
        proposal: shared("mend-a"),
        findings: vec![&a],
    };
    let open = vec![(&b, vec![shared("mend-b")]), (&c, vec![shared("mend-c")])];
    let mut fake = Fake::default();
    Search::run(&mut fake, open, vec![earlier]).unwrap();
    assert_eq!((fake.kept, fake.builds), (vec![2, 3], 4));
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
            "mend-b typo does not build",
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
        (vec!["first second mend-a".to_owned()], 6)
    );
}

#[test]
fn a_patch_that_breaks_a_test_is_not_added_to() {
    let (proved, _, builds) = search(vec![("a", vec![shared("first harm")])]);
    assert_eq!((proved, builds), (vec![], 1));
}

#[test]
fn no_further_cause_is_sought_where_another_patch_is_enough() {
    let (proved, _, builds) = search(vec![("a", vec![shared("first"), local("mend-a")])]);
    assert_eq!((proved, builds), (vec!["mend-a".to_owned()], 3));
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
