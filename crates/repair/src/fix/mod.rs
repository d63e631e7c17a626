//! `jriffle fix`: has patches proposed, tries them without the build tool, and proves the best in a build of a copy.

mod advice;
mod apply;
mod bench;
mod builder;
mod choice;
mod complaint;
mod copy;
mod files;
mod layouts;
mod meaning;
mod proposals;
mod proving;
mod repairs;
mod search;
mod workshop;

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use itertools::Itertools;
use jriffle_engine::Suite;
use jriffle_layout::repository_of;
use jriffle_model::{Finding, Fix, Results, Seed, TestId, TestRemark};
use jriffle_project::sources::Sources;
use jriffle_project::{Launcher, Observer, Progress, Project, StockRun, known_libraries};
use jriffle_secrets::Secrets;

use crate::verify::{Questions, Survey, unsteady_tests, with_whole_suite};
use crate::{Error, Patch};
pub use advice::advise;
pub use apply::apply;
use bench::Attempt;
use files::Files;
use layouts::Layouts;
use proving::Proving;
use repairs::Ground;
pub use repairs::Repairs;
use search::Search;
use workshop::Workshop;

pub struct Fixing<'a> {
    pub project: &'a Project,
    pub last: &'a Results,
    pub findings: &'a [&'a Finding],
    /// The folder with the files of the fixes of `last`.
    pub stored: &'a Path,
    /// Fresh IDs follow from it.
    pub seed: Seed,
    /// The launches that the search for a further cause of one test may take.
    pub budget: usize,
    /// Gets all that is proved, each time that grows.
    pub save: &'a dyn Fn(Repairs) -> io::Result<()>,
}

/// Why a finding has no patch, as a sentence.
type Reasons = BTreeMap<TestId, String>;

/// The names of those of `findings` that have no cause yet, or one on a line that has changed since.
pub fn awaiting_cause(project: &Project, findings: &[&Finding]) -> Vec<String> {
    let sources = Sources::under(&project.folder);
    let is_known = |finding: &Finding| {
        let causes = finding.causes().iter();
        let lines = causes.flat_map(|it| [&it.source, &it.subject_source]);
        finding.debug.is_some() && lines.flatten().all(|line| sources.still_has(line))
    };
    let open = findings.iter().filter(|it| !is_known(it));
    open.map(|it| it.test.name.0.clone()).collect()
}

/// Whether `fixes` still fit their files, while something else has changed since they were proved.
pub fn need_new_proof(project: &Project, fixes: &[Fix]) -> Result<bool, Error> {
    Ok(
        repairs::are_unapplied(fixes, repository_of(&project.folder))
            && !repairs::have_same_ground(fixes, &Files::of(project)?.snapshot()),
    )
}

/// A trial's own lines would bury those that tell what is being tried, and its results are not the user's.
struct Quiet<'a>(&'a dyn Observer);

impl Observer for Quiet<'_> {
    fn progress(&self, progress: Progress) {
        if !matches!(progress, Progress::Line(_)) {
            self.0.progress(progress);
        }
    }

    fn save(&self, _: &Results) -> io::Result<()> {
        Ok(())
    }
}

/// It edits nothing of the user's, and goes on from the fixes of the last results if nothing has changed since.
pub fn fix(fixing: &Fixing, observer: &dyn Observer) -> Result<Repairs, Error> {
    let (project, last, findings) = (fixing.project, fixing.last, fixing.findings);
    let (repository, snapshot) = (
        repository_of(&project.folder),
        Files::of(project)?.snapshot(),
    );
    let still_hold = repairs::are_unapplied(&last.fixes, repository)
        && repairs::have_same_ground(&last.fixes, &snapshot);
    let sources = crate::Project::under(&project.folder, known_libraries(project));
    let layouts = Layouts::default();
    let take_up = || repairs::taken_up(&last.fixes, fixing.stored, findings, (&sources, &layouts));
    let earlier = still_hold.then(take_up).flatten().unwrap_or_default();
    if !earlier.is_empty() {
        observer.progress(Progress::Line(
            "going on from the patches that are already proved",
        ));
    }
    let red = last.fixes.iter().flat_map(|it| &it.proof.already_failing);
    let ground = Ground {
        repository,
        sources: &sources,
        layouts: &layouts,
        secrets: Secrets::of(&[], &project.folder),
        already_failing: red.unique().cloned().collect(),
    };
    let mut reasons = Reasons::new();
    if proposed(&sources, findings, &earlier, &mut reasons).is_empty() {
        let repairs = Repairs::of(&earlier, &ground, &snapshot)?;
        return Ok(with_unfixed(repairs, findings, &earlier, reasons));
    }
    let (quiet, unsteady) = (Quiet(observer), unsteady_tests(last));
    let questions = Questions {
        last,
        findings: &[],
        seed: fixing.seed,
        unsteady: &unsteady,
        is_unknown: &|_| false,
    };
    let (mut in_project, mut repairs) = (Survey::default(), Repairs::default());
    with_whole_suite(
        project,
        last,
        StockRun::RecallWhole,
        &quiet,
        |suite, launcher, is_last| {
            in_project.add(suite, launcher, &questions, is_last)?;
            if is_last {
                let tools = (suite, launcher, observer);
                repairs = search(
                    fixing,
                    tools,
                    &in_project,
                    (earlier.clone(), &snapshot, &layouts),
                )?;
            }
            Ok(())
        },
    )?;
    Ok(repairs)
}

type Proposals<'a> = Vec<(&'a Finding, Vec<bench::Proposal<Patch>>)>;

/// For each of `findings` that is not mended yet. One for which there are none gets a reason.
fn proposed<'a>(
    sources: &crate::Project,
    findings: &[&'a Finding],
    proved: &[Attempt<Patch>],
    reasons: &mut Reasons,
) -> Proposals<'a> {
    let mut open = Vec::new();
    let unmended = findings.iter().copied().filter(|it| !is_mended(proved, it));
    for (finding, proposed) in proposals::first(sources, unmended) {
        match proposed {
            Ok(proposals) => open.push((finding, proposals)),
            Err(reason) => drop(reasons.insert(finding.test.clone(), reason)),
        }
    }
    open
}

/// `earlier` were proved on the files of `snapshot`.
fn search<'a>(
    fixing: &Fixing<'a>,
    (suite, launcher, observer): (&Suite, &Launcher, &dyn Observer),
    in_project: &Survey,
    (earlier, snapshot, layouts): (Vec<Attempt<'a, Patch>>, &files::Snapshot, &Layouts),
) -> Result<Repairs, Error> {
    let (project, last, findings) = (fixing.project, fixing.last, fixing.findings);
    let sources = crate::Project::under(&project.folder, Some(launcher.libraries()));
    let ground = Ground {
        repository: repository_of(&project.folder),
        sources: &sources,
        layouts,
        secrets: Secrets::of(&[], &project.folder),
        already_failing: in_project.failing.keys().cloned().collect(),
    };
    let (mut reasons, launched) = (Reasons::new(), suite.launches());
    let mut open = proposed(&sources, findings, &earlier, &mut reasons);
    let mut bench = Proving {
        workshop: Workshop {
            suite,
            launcher,
            last,
            seed: fixing.seed,
            unsteady: &(&unsteady_tests(last) | &in_project.wavering),
            launches: in_project.launches,
        },
        builder: None,
        project,
        last,
        in_project,
        ground: &ground,
        observer: &Quiet(observer),
        say: observer,
        budget: fixing.budget,
        save: fixing.save,
        compiled: None,
        compiles_alone: BTreeMap::new(),
    };
    let waiting = Vec::from_iter(open.iter().map(|it| it.0));
    reasons.extend(unprovable(&mut bench.workshop, in_project, &waiting)?);
    open.retain(|(finding, _)| !reasons.contains_key(&finding.test));
    let Search {
        proved,
        mut rejections,
        ..
    } = Search::run(&mut bench, open, earlier.clone())?;
    for finding in findings {
        let tried = rejections.remove(&finding.test).unwrap_or_default();
        reasons
            .entry(finding.test.clone())
            .or_insert_with(|| advice::after(&tried, finding));
    }
    let built = bench.builder.as_ref();
    let is_new = |_: &&builder::Builder| proved.len() > earlier.len();
    let snapshot = built.filter(is_new).map_or(snapshot, |it| &it.snapshot);
    let launches = bench.workshop.launches + suite.launches() - launched;
    let repairs = Repairs {
        launches: launches + built.map_or(0, |it| it.launches),
        ..Repairs::of(&proved, &ground, snapshot)?
    };
    Ok(with_unfixed(repairs, findings, &proved, reasons))
}

fn with_unfixed(
    repairs: Repairs,
    findings: &[&Finding],
    proved: &[Attempt<Patch>],
    mut reasons: Reasons,
) -> Repairs {
    let unfixed = findings.iter().filter(|it| !is_mended(proved, it));
    let unfixed = unfixed.map(|it| TestRemark {
        test: it.test.clone(),
        reason: reasons.remove(&it.test).unwrap_or_default(),
    });
    Repairs {
        unfixed: unfixed.collect(),
        ..repairs
    }
}

fn is_mended(proved: &[Attempt<Patch>], finding: &Finding) -> bool {
    proved
        .iter()
        .flat_map(|it| &it.findings)
        .any(|it| it.test == finding.test)
}

/// A proof needs every test of the build in sight, and a finding that fails with no patch.
fn unprovable(
    workshop: &mut Workshop,
    in_project: &Survey,
    findings: &[&Finding],
) -> Result<Reasons, Error> {
    let whys = match &in_project.gap {
        Some(gap) => Vec::from_iter(findings.iter().map(|it| (it.test.clone(), gap.clone()))),
        None => {
            let passing = workshop.unreproduced(findings)?.into_iter();
            Vec::from_iter(passing.map(|it| (it.test, format!("with no patch it {}", it.detail))))
        }
    };
    let reason = |(test, why): (_, String)| {
        (
            test,
            format!(
                "No patch can be proved, because {}.",
                why.trim_end_matches('.')
            ),
        )
    };
    Ok(whys.into_iter().map(reason).collect())
}
