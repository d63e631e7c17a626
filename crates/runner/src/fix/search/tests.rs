//! The search on a fake build, in which a patch is a set of words that say what it does.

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
}

#[derive(Default)]
struct Fake {
    builds: usize,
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
            if has("wrong") {
                outcome.failing.insert(test.clone());
            }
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

    fn follow(
        &mut self,
        base: &Proposal<Words>,
        findings: &[&Finding],
    ) -> Result<BTreeMap<TestId, Proposed<Words>>, Error> {
        self.builds += 1;
        let proposed = match base.strategy {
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

fn local(words: &'static str, sabotage: &[&str]) -> Proposal<Words> {
    let patch = |words: &str| words.split(' ').map(str::to_owned).collect();
    let sabotage = sabotage.iter().copied().map(patch).collect();
    Proposal {
        strategy: words,
        summary: String::new(),
        patch: patch(words),
        sabotage,
        is_local: true,
    }
}

fn shared(words: &'static str) -> Proposal<Words> {
    Proposal {
        is_local: false,
        ..local(words, &[])
    }
}

/// The proved patches, the reasons against the others, and the number of builds.
fn search(proposals: Vec<(&str, Vec<Proposal<Words>>)>) -> (Vec<&'static str>, Vec<String>, usize) {
    let findings = Vec::from_iter(proposals.iter().map(|(name, _)| finding(name)));
    let open = findings
        .iter()
        .zip(proposals.into_iter().map(|(_, own)| own));
    let mut fake = Fake::default();
    let search = Search::run(&mut fake, open.collect()).unwrap();
    let proved = search
        .proved
        .iter()
        .map(|it| it.proposal.strategy)
        .collect();
    let reasons = search.rejections.into_values().flatten().collect();
    (proved, reasons, fake.builds)
}

#[test]
fn a_patch_that_mends_two_tests_wins_over_one_for_each() {
    let own = |words| vec![local(words, &[]), shared("mend-a mend-b")];
    let (proved, _, builds) = search(vec![("a", own("mend-a")), ("b", own("mend-b"))]);
    assert_eq!((proved, builds), (vec!["mend-a mend-b"], 2));
}

#[test]
fn a_patch_that_breaks_a_far_test_gives_way_to_the_next() {
    let (proved, reasons, _) = search(vec![(
        "a",
        vec![shared("mend-a harm"), local("mend-a", &[])],
    )]);
    assert_eq!(proved, ["mend-a"]);
    assert_eq!(reasons, ["mend-a harm breaks T#far, which fails"]);
}

#[test]
fn each_rewritten_assertion_must_notice_a_wrong_value() {
    let (proved, reasons, _) = search(vec![
        ("a", vec![local("mend-a", &["wrong-a", "unnoticed"])]),
        ("b", vec![local("mend-b", &["wrong-b"])]),
    ]);
    assert_eq!(proved, ["mend-b"]);
    assert_eq!(
        reasons,
        ["mend-a leaves an assertion that accepts a wrong value"]
    );
}

#[test]
fn one_bad_patch_in_a_batch_costs_only_its_own_test() {
    let (proved, reasons, _) = search(vec![
        ("a", vec![local("mend-a", &[])]),
        ("b", vec![local("mend-b typo", &[])]),
        ("c", vec![local("idle", &[])]),
        ("d", vec![local("mend-d harm", &[])]),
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
    assert_eq!((proved, builds), (vec!["first second mend-a"], 6));
}

#[test]
fn a_patch_that_breaks_a_test_is_not_added_to() {
    let (proved, _, builds) = search(vec![("a", vec![shared("first harm")])]);
    assert_eq!((proved, builds), (vec![], 1));
}

#[test]
fn no_further_cause_is_sought_where_another_patch_is_enough() {
    let (proved, _, builds) = search(vec![("a", vec![shared("first"), local("mend-a", &[])])]);
    assert_eq!((proved, builds), (vec!["mend-a"], 3));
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
