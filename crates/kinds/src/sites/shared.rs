//! Finds the sites behind many findings at once.
//!
//! A group is some findings and the sites that may be their cause. Each launch shuffles the likelier half of every
//! group's sites, and so splits each group into those that fail and those that pass.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use jriffle_model::{Diagnosis, Finding, TestId};

use super::calls::{self, Calls};
use super::describe::cause;
use super::subject;
use jriffle_engine::{
    Atom, Budget, Entry, FEWEST_TO_SHARE, Observation, Part, Result, Scenario, Suite, Variation,
    is_in_framework, shows_reordering,
};

/// A site's chance, beside 1 for a finding's last site, if the finding itself did not come to it.
const IN_PROJECT: f64 = 0.3;
const ELSEWHERE: f64 = 0.05;
const IN_FRAMEWORK: f64 = 0.005;

pub struct SharedSearch<'a> {
    pub suite: &'a Suite<'a>,
    pub budget: &'a Budget<'a>,
    /// Varies every site.
    pub base: Part,
}

struct Group<'f> {
    findings: Vec<&'f Finding>,
    sites: Vec<&'f Atom>,
}

impl Group<'_> {
    /// `seen` had the first `half` of its sites shuffled.
    fn split(mut self, half: usize, seen: &Observation) -> [Self; 2] {
        let fails = |finding: &mut &Finding| seen.fails_like(&finding.test, &finding.failure);
        let failed = Self {
            findings: self.findings.extract_if(.., fails).collect(),
            sites: self.sites.drain(..half).collect(),
        };
        self.findings.retain(|finding| seen.passed(&finding.test));
        [failed, self]
    }
}

fn reaches(finding: &Finding, site: &Atom, calls: &Calls) -> bool {
    let visits = calls.get(site);
    visits.is_some_and(|it| it.last_in.contains_key(finding.test.name.method()))
}

/// Groups of one site share a launch if each of their findings comes to its own site, and to no other of that launch.
fn batches<'f>(solved: Vec<Group<'f>>, calls: &Calls) -> Vec<Vec<Group<'f>>> {
    let comes_to =
        |a: &Group, b: &Group| a.findings.iter().any(|it| reaches(it, b.sites[0], calls));
    let is_direct = |a: &Group| a.findings.iter().all(|it| reaches(it, a.sites[0], calls));
    let mut batches = Vec::<Vec<Group>>::new();
    for group in solved {
        let goes_with =
            |it: &Group| is_direct(it) && !comes_to(it, &group) && !comes_to(&group, it);
        let fits = |batch: &Vec<Group>| is_direct(&group) && batch.iter().all(goes_with);
        match batches.iter().position(fits) {
            Some(at) => batches[at].push(group),
            None => batches.push(vec![group]),
        }
    }
    batches
}

impl SharedSearch<'_> {
    /// Searches in warm JVMs, and then in new ones for what that has not explained.
    pub fn run(&self, findings: &[&Finding]) -> Result<Vec<(TestId, Diagnosis)>> {
        let (mut open, mut explained) = (findings.to_vec(), Vec::new());
        for warm in [true, false] {
            let before = self.budget.warm_runs();
            explained.extend(self.explain(&open, warm)?);
            let done = HashSet::<_>::from_iter(explained.iter().map(|(test, _)| test));
            open.retain(|finding| !done.contains(&finding.test));
            if self.budget.warm_runs() == before || open.len() < FEWEST_TO_SHARE {
                break;
            }
        }
        Ok(explained)
    }

    fn explain(&self, findings: &[&Finding], warm: bool) -> Result<Vec<(TestId, Diagnosis)>> {
        let launch = |findings: &[&Finding], sites: Option<&[&Atom]>| {
            let scenario = self.scenario(findings, sites);
            (self.suite).run_on(self.budget, &Scenario { warm, ..scenario })
        };
        let mut findings = findings.to_vec();
        let all = launch(&findings, None)?;
        findings.retain(|finding| all.fails_like(&finding.test, &finding.failure));
        let none = (self.suite).run_on(self.budget, &self.scenario(&findings, Some(&[])))?;
        findings.retain(|finding| none.passed(&finding.test));

        let calls = calls::of(&all, self.base.id.kind());
        let sites = calls.keys().collect();
        let (mut groups, mut solved) = (vec![Group { findings, sites }], Vec::new());
        while self.budget.left() > 0 {
            groups.retain(|group| !group.findings.is_empty() && !group.sites.is_empty());
            solved.extend(groups.extract_if(.., |group| group.sites.len() == 1));
            // A few findings with a cause of their own are searched alone, which names their single calls too.
            let is_single = |group: &Group| group.findings.len() == 1;
            let may_be_many = groups.iter().flat_map(|it| &it.findings).count()
                + solved.iter().filter(|it| is_single(it)).count();
            if may_be_many < FEWEST_TO_SHARE {
                groups.retain(|group| !is_single(group));
                solved.retain(|group| !is_single(group));
            }
            if groups.is_empty() {
                break;
            }
            let halves = Vec::from_iter(groups.iter_mut().map(|group| self.rank(group, &calls)));
            let chosen = groups
                .iter()
                .zip(&halves)
                .flat_map(|(group, &half)| &group.sites[..half]);
            let chosen = Vec::from_iter(chosen.copied());
            let tried = Vec::from_iter(groups.iter().flat_map(|group| &group.findings).copied());
            let seen = launch(&tried, Some(&chosen))?;
            let split = groups.into_iter().zip(halves);
            groups = split.flat_map(|(it, half)| it.split(half, &seen)).collect();
        }
        let mut explained = Vec::new();
        for batch in batches(solved, &calls) {
            explained.extend(self.prove(&batch)?);
        }
        Ok(explained)
    }

    /// One new JVM with the site of each group shuffled.
    fn prove(&self, batch: &[Group]) -> Result<Vec<(TestId, Diagnosis)>> {
        let sites = Vec::from_iter(batch.iter().map(|group| group.sites[0]));
        let findings = Vec::from_iter(batch.iter().flat_map(|group| &group.findings).copied());
        let mut scenario = self.scenario(&findings, Some(&sites));
        // A test that got another site's order from a cache now comes first, and goes to that site itself.
        if batch.len() > 1 {
            scenario.steps.reverse();
        }
        let seen = self.suite.run_on(self.budget, &scenario)?;
        let (calls, mut explained) = (calls::of(&seen, self.base.id.kind()), Vec::new());
        for Group {
            findings,
            sites: own,
        } in batch
        {
            let mut findings = findings.clone();
            let is_alone = |it: &&Finding| {
                sites
                    .iter()
                    .all(|&site| reaches(it, site, &calls) == (site == own[0]))
            };
            findings.retain(|it| batch.len() == 1 || is_alone(it));
            let varied = calls.get(own[0]).map_or(&[][..], |visits| &visits.varied);
            explained.extend(self.diagnoses(&findings, own[0], varied, &seen)?);
        }
        Ok(explained)
    }

    fn variation(&self, sites: Option<&[&Atom]>) -> Variation {
        let mut part = self.base.clone();
        part.only = sites.map(|sites| sites.iter().copied().cloned().collect());
        Variation {
            traced: true,
            ..part.into()
        }
    }

    /// With only `sites` shuffled, or with all.
    fn scenario(&self, findings: &[&Finding], sites: Option<&[&Atom]>) -> Scenario {
        let tests = findings.iter().map(|finding| &finding.test);
        Scenario {
            patient: true,
            ..self.suite.scenario(self.variation(sites), tests)
        }
    }

    /// Sorts the group's sites, the likeliest first, and says how many of them hold half of the chance.
    fn rank(&self, group: &mut Group, log: &Calls) -> usize {
        let module = group
            .findings
            .first()
            .map_or("", |finding| &finding.test.module);
        let spread = |chance: f64| chance / group.sites.len() as f64;
        let mut chances = HashMap::<_, _>::from_iter(group.sites.iter().map(|&site| {
            let chance = if is_in_framework(&site.site) {
                spread(IN_FRAMEWORK)
            } else if self.suite.host.source(&site.site, module).is_some() {
                IN_PROJECT
            } else {
                spread(ELSEWHERE)
            };
            (site, chance)
        }));
        for finding in &group.findings {
            let last_in = |site: &Atom| log[site].last_in.get(finding.test.name.method());
            let mut reached = group.sites.clone();
            reached.retain(|site| last_in(site).is_some() && !is_in_framework(&site.site));
            reached.sort_by_key(|site| Reverse(last_in(site)));
            for (site, place) in reached.into_iter().zip(1..) {
                *chances.entry(site).or_default() += f64::from(place).recip();
            }
        }
        group
            .sites
            .sort_by(|a, b| chances[b].total_cmp(&chances[a]));
        let total: f64 = group.sites.iter().map(|site| chances[site]).sum();
        let mut sum = 0.0;
        let first_half = group.sites.iter().take_while(|site| {
            sum += chances[*site];
            sum - chances[*site] / 2.0 < total / 2.0
        });
        first_half.count().max(1)
    }

    /// For those of `findings` that failed in `seen`, where they met no shuffled site but `site`, with these `calls`.
    fn diagnoses(
        &self,
        findings: &[&Finding],
        site: &Atom,
        calls: &[Entry],
        seen: &Observation,
    ) -> Result<Vec<(TestId, Diagnosis)>> {
        let (suite, mut diagnoses) = (self.suite, Vec::new());
        let kind = self.base.id.kind();
        for Finding { test, failure, .. } in findings {
            let Some(step) = seen
                .step(test)
                .filter(|_| seen.fails_like(test, failure) && site.site != Atom::ANYWHERE)
            else {
                continue;
            };
            let name = step.moved_to.as_ref().unwrap_or(&test.name);
            let own = calls.iter().filter(|call| call.atom.during == name.0);
            let mut subjects = subject::distinct(suite.host, test, own);
            // One that never came to the site has a cached order, or else fails from what another has left.
            if subjects.is_empty() && shows_reordering(failure) {
                subjects = subject::distinct(suite.host, test, calls);
            }
            // Only a search of its own can tell which of the project's subjects is to blame.
            let is_unclear = subjects.len() > 1 && subjects.iter().any(|it| it.source.is_some());
            if subjects.is_empty() || is_unclear {
                continue;
            }
            let scenario = suite.scenario(self.variation(Some(&[site])), [test]);
            let target = test.sibling(&step.lasting_name().0);

            let (site, subject) = (site.clone(), subject::joined(subjects));
            let diagnosis = Diagnosis {
                replay: Some(suite.host.replay_command(&scenario, &target)?),
                causes: vec![cause(suite.host, kind, site, subject, test, Some(failure))],
                minimal: true,
                ..Diagnosis::default()
            };
            diagnoses.push((test.clone(), diagnosis));
        }
        Ok(diagnoses)
    }
}
