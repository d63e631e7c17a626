//! Finds the sites behind many findings at once.
//!
//! A group is some findings and the sites that may be their cause. Each launch shuffles the likelier half of every
//! group's sites, and so splits each group into those that fail and those that pass.

use std::cmp::Reverse;
use std::collections::HashMap;

use jriffle_model::{Diagnosis, Finding, TestId};

use super::calls::{self, Calls};
use super::describe::cause;
use super::subject;
use jriffle_engine::{
    Atom, Budget, Observation, Part, Result, Scenario, Suite, Variation, is_in_framework,
    shows_reordering,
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

impl SharedSearch<'_> {
    pub fn run(&self, findings: &[&Finding]) -> Result<Vec<(TestId, Diagnosis)>> {
        let mut findings = findings.to_vec();
        let all = self.launch(&findings, None)?;
        findings.retain(|finding| all.fails_like(&finding.test, &finding.failure));
        let none = self.launch(&findings, Some(&[]))?;
        findings.retain(|finding| none.passed(&finding.test));

        let calls = calls::of(&all, self.base.id.kind());
        let sites = calls.keys().collect();
        let (mut groups, mut explained) = (vec![Group { findings, sites }], Vec::new());
        // A finding with a cause of its own is searched alone, which names its single calls too.
        groups.retain(|group| group.findings.len() > 1);
        while !groups.is_empty() && self.budget.left() > 0 {
            for group in groups.extract_if(.., |group| group.sites.len() == 1) {
                let seen = self.launch(&group.findings, Some(&group.sites))?;
                explained.extend(self.diagnoses(&group.findings, group.sites[0], &seen)?);
            }
            let halves = Vec::from_iter(groups.iter_mut().map(|group| self.rank(group, &calls)));
            let chosen = groups
                .iter()
                .zip(&halves)
                .flat_map(|(group, &half)| &group.sites[..half]);
            let chosen = Vec::from_iter(chosen.copied());
            let tried = Vec::from_iter(groups.iter().flat_map(|group| &group.findings).copied());
            let seen = self.launch(&tried, Some(&chosen))?;
            let mut next = Vec::new();
            for (group, half) in groups.into_iter().zip(halves) {
                let (mut findings, mut sites) = (group.findings, group.sites);
                let fails =
                    |finding: &mut &Finding| seen.fails_like(&finding.test, &finding.failure);
                let failed = Vec::from_iter(findings.extract_if(.., fails));
                findings.retain(|finding| seen.passed(&finding.test));
                let rest = sites.split_off(half);
                next.push(Group {
                    findings,
                    sites: rest,
                });
                match chosen[..] {
                    [site] => explained.extend(self.diagnoses(&failed, site, &seen)?),
                    _ => next.push(Group {
                        findings: failed,
                        sites,
                    }),
                }
            }
            next.retain(|group| group.findings.len() > 1 && !group.sites.is_empty());
            groups = next;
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
    fn launch(&self, findings: &[&Finding], sites: Option<&[&Atom]>) -> Result<Observation> {
        let tests = findings.iter().map(|finding| &finding.test);
        let scenario = Scenario {
            patient: true,
            ..self.suite.scenario(self.variation(sites), tests)
        };
        self.suite.run_on(self.budget, &scenario)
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

    /// For those of `findings` that failed in `seen`, where `site` alone was shuffled.
    fn diagnoses(
        &self,
        findings: &[&Finding],
        site: &Atom,
        seen: &Observation,
    ) -> Result<Vec<(TestId, Diagnosis)>> {
        let (suite, mut diagnoses) = (self.suite, Vec::new());
        let kind = self.base.id.kind();
        let calls = calls::of(seen, kind)
            .remove(site)
            .unwrap_or_default()
            .varied;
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
                subjects = subject::distinct(suite.host, test, &calls);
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
