//! From all of a failing run's choices to the few that matter: call sites first, then the calls at them.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use jriffle_model::TestId;
use jriffle_reduce::{Options, minimize};

use super::probe::Probe;
use super::record::{ANYWHERE, Choice, Record, Site};
use crate::Error;
use crate::suite::Observed;

/// Past this many calls, the sites alone are the answer.
const MOST_CALLS: usize = 4_000_000;
const FRAMEWORKS: [&str; 7] = [
    "org.junit.",
    "junit.",
    "org.opentest4j.",
    "org.testng.",
    "org.gradle.",
    "worker.org.gradle.",
    "org.apache.maven.surefire.",
];

pub enum Found {
    Choices {
        choices: Vec<Choice>,
        minimal: bool,
    },
    /// It fails whatever order and hash seed it gets, and passes on the stock JDK.
    StockHashes,
    FailsUnshuffled,
    NotReproduced,
}

/// `known` holds the causes of earlier tests. `stock` says which tests run before this one.
pub fn search(
    probe: &mut Probe,
    known: &BTreeSet<Choice>,
    stock: &Observed,
) -> Result<Found, Error> {
    let mut minimal = true;
    let guessed = if probe.earlier.is_empty() {
        guess(probe, known)?
    } else {
        None
    };
    let choices = match guessed {
        Some(choices) => choices,
        None => {
            if !reproduce(probe, stock)? {
                return Ok(Found::NotReproduced);
            }
            minimal &= reduce_earlier_tests(probe)?;
            let choices = likely_sites(probe)?;
            if !probe.find_passing_others()? && !probe.is_spent() {
                return Ok(if probe.passes_in_control()? {
                    Found::StockHashes
                } else {
                    Found::FailsUnshuffled
                });
            }
            choices
        }
    };
    let sites = minimize(&choices, &probe.options(), |choices| probe.with(choices))?;
    let (choices, calls_minimal) = reduce_calls(probe, sites.items)?;
    Ok(Found::Choices {
        choices,
        minimal: minimal && sites.minimal && calls_minimal,
    })
}

/// Most tests fail for a cause that is already known, and often at the same call.
fn guess(probe: &mut Probe, known: &BTreeSet<Choice>) -> Result<Option<Vec<Choice>>, Error> {
    let sites: BTreeSet<&Site> = known.iter().map(|choice| &choice.site).collect();
    let whole_sites: Vec<Choice> = sites.into_iter().map(|site| site.clone().into()).collect();
    if whole_sites.is_empty() || !probe.blames(&whole_sites)? {
        return Ok(None);
    }
    // A site that the run never reached did nothing.
    let record = probe.record(Some(&whole_sites));
    let reached: Vec<Choice> = whole_sites
        .into_iter()
        .filter(|choice| record.contains_key(&choice.site))
        .collect();
    probe.keep(Some(&reached), record);
    Ok(Some(reached).filter(|reached| !reached.is_empty()))
}

/// Runs the test as it was found, then after its class, then after its whole JVM.
fn reproduce(probe: &mut Probe, stock: &Observed) -> Result<bool, Error> {
    let before = stock.before(&probe.test);
    let in_class = before
        .iter()
        .filter(|test| test.name.class() == probe.test.name.class());
    let mut contexts = vec![
        probe.earlier.clone(),
        in_class.cloned().collect(),
        before.to_vec(),
    ];
    contexts.retain(|context| context.len() >= probe.earlier.len());
    contexts.dedup();
    for earlier in contexts {
        let (observed, record) = probe.observe(&earlier, None)?;
        // An edit since `jriffle test` may have moved the failure's line.
        if let Some(failure) = observed.failure(&probe.test).filter(|now| {
            (now.kind, &now.exception) == (probe.failure.kind, &probe.failure.exception)
        }) {
            probe.failure = failure.clone();
            probe.earlier = earlier;
            probe.keep(None, record);
            return Ok(true);
        }
        if probe.is_spent() {
            break;
        }
    }
    Ok(false)
}

fn reduce_earlier_tests(probe: &mut Probe) -> Result<bool, Error> {
    let mut methods: Vec<TestId> = probe.earlier.clone();
    methods.dedup_by(|a, b| a.name.method() == b.name.method());
    // One at a time, so that the record that is kept is the last failing trial's.
    let options = Options {
        jobs: 1,
        ..probe.options()
    };
    let reduced = minimize(&methods, &options, |earlier| probe.outcome(earlier, None))?;
    probe.earlier = reduced.items;
    Ok(reduced.minimal)
}

/// The smallest of a few likely groups of sites that makes the test fail, or else every site.
fn likely_sites(probe: &mut Probe) -> Result<Vec<Choice>, Error> {
    let record = probe.record(None);
    let is_framework = |site: &Site| {
        site.frame == ANYWHERE
            || !site.frame.contains('(')
            || FRAMEWORKS
                .iter()
                .any(|prefix| site.frame.starts_with(prefix))
    };
    let mut sites: Vec<&Site> = record.keys().collect();
    sites.sort_by_key(|site| {
        (
            is_framework(site),
            Reverse(record[*site].last_in_test),
            Reverse(record[*site].last),
        )
    });
    let own = sites.iter().filter(|site| !is_framework(site)).count();
    let in_test = sites[..own]
        .iter()
        .filter(|site| record[**site].last_in_test.is_some())
        .count();

    let choices: Vec<Choice> = sites.into_iter().map(|site| site.clone().into()).collect();
    let mut sizes = vec![in_test.min(1), in_test, own];
    sizes.dedup();
    for size in sizes.into_iter().filter(|&size| size > 0) {
        if probe.blames(&choices[..size])? {
            return Ok(choices[..size].to_vec());
        }
    }
    Ok(choices)
}

fn reduce_calls(probe: &Probe, sites: Vec<Choice>) -> Result<(Vec<Choice>, bool), Error> {
    let record: Record = probe.record(Some(&sites));
    let count = |choice: &Choice| {
        record
            .get(&choice.site)
            .map_or(1, |visits| visits.most_calls)
    };
    if sites
        .iter()
        .map(|choice| count(choice) as usize)
        .sum::<usize>()
        > MOST_CALLS
    {
        return Ok((sites, false));
    }
    let calls = sites
        .iter()
        .enumerate()
        .flat_map(|(site, choice)| (1..=count(choice)).map(move |call| (site, call)));
    let calls: Vec<(usize, u32)> = calls.collect();
    let choices = |calls: &[(usize, u32)]| -> Vec<Choice> {
        let by_site = calls.chunk_by(|a, b| a.0 == b.0);
        by_site
            .map(|calls| Choice {
                site: sites[calls[0].0].site.clone(),
                calls: calls.iter().map(|call| call.1).collect(),
            })
            .collect()
    };
    // With one call at each site, the sites are already minimal.
    if calls.len() == sites.len() {
        let choices = choices(&calls);
        probe.keep(Some(&choices), record);
        return Ok((choices, true));
    }
    let reduced = minimize(&calls, &probe.options(), |calls| {
        probe.with(&choices(calls))
    })?;
    Ok(if reduced.items.len() == calls.len() {
        (sites.clone(), reduced.minimal)
    } else {
        (choices(&reduced.items), reduced.minimal)
    })
}
