//! `jriffle fix`: has patches proposed, and keeps those that it can prove on a copy of the build.

mod apply;
mod copy;
mod files;
mod meaning;
mod proposals;
mod proving;
mod repairs;
mod search;
mod workshop;

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use crate::Patch;
use jriffle_layout::repository_of;
use jriffle_model::{Finding, Fix, Results, Seed, Standing, TestId, TestRemark};
use jriffle_project::sources::Sources;
use jriffle_project::{Observer, Progress, Project};
use jriffle_secrets::Secrets;

use crate::Error;
pub use apply::apply;
use copy::Copy;
use files::Files;
use proving::Proving;
use repairs::Ground;
pub use repairs::Repairs;
use search::{Attempt, Search};
use workshop::{Workshop, survey_project};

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

/// It edits nothing of the user's, and goes on from the fixes of the last results if nothing has changed since.
pub fn fix(fixing: &Fixing, observer: &dyn Observer) -> Result<Repairs, Error> {
    let (project, last, findings) = (fixing.project, fixing.last, fixing.findings);
    if findings.is_empty() {
        return Ok(Repairs::default());
    }
    observer.progress(Progress::Line("running every test in the project"));
    let in_project = survey_project(project, last, observer)?;
    let (files, repository) = (Files::of(project)?, repository_of(&project.folder));
    let java = Sources::under(&project.folder).java_files();
    let ground = Ground {
        repository,
        sources: &crate::Project::new(repository, java, in_project.libraries.clone()),
        snapshot: &files.snapshot(),
        secrets: Secrets::of(&[], &project.folder),
        already_failing: in_project.failing.keys().cloned().collect(),
    };
    let still_hold = repairs::are_unapplied(&last.fixes, repository)
        && repairs::have_same_ground(&last.fixes, ground.snapshot);
    let earlier = repairs::taken_up(&last.fixes, fixing.stored, findings);
    let mut proved = earlier.filter(|_| still_hold).unwrap_or_default();
    if !proved.is_empty() {
        observer.progress(Progress::Line(
            "going on from the patches that are already proved",
        ));
    }
    let (mut open, mut reasons) = (Vec::new(), Reasons::new());
    for &finding in findings.iter().filter(|it| !is_mended(&proved, it)) {
        match proposals::first(ground.sources, finding) {
            Ok(proposals) => open.push((finding, proposals)),
            Err(reason) => drop(reasons.insert(finding.test.clone(), reason)),
        }
    }
    let mut launches = in_project.launches;
    if let Some(gap) = &in_project.gap {
        let reason = format!(
            "No patch can be proved, because {}.",
            gap.trim_end_matches('.')
        );
        reasons.extend(open.iter().map(|it| (it.0.test.clone(), reason.clone())));
    } else if !open.is_empty() {
        observer.progress(Progress::Line("building a copy of the project"));
        let copy = Copy::of(project, &files)?;
        let mut workshop = Workshop::new(copy, last, &in_project, fixing.seed, observer);
        let waiting = Vec::from_iter(open.iter().map(|it| it.0));
        reasons.extend(unprovable(&mut workshop, &files, &waiting)?);
        open.retain(|(finding, _)| !reasons.contains_key(&finding.test));
        let mut bench = Proving {
            workshop: &mut workshop,
            ground: &ground,
            budget: fixing.budget,
            save: fixing.save,
        };
        let search = Search::run(&mut bench, open, proved)?;
        for finding in findings {
            let tried = search
                .rejections
                .get(&finding.test)
                .map(|all| all.join("; "));
            let (tried, place) = (tried.unwrap_or_default(), where_to_look(finding));
            let reason = format!("No patch was proved: {tried}.{place}");
            reasons.entry(finding.test.clone()).or_insert(reason);
        }
        proved = search.proved;
        launches += workshop.launches;
    }
    let unfixed = findings.iter().filter(|it| !is_mended(&proved, it));
    let unfixed = unfixed.map(|it| TestRemark {
        test: it.test.clone(),
        reason: reasons.remove(&it.test).unwrap_or_default(),
    });
    Ok(Repairs {
        unfixed: unfixed.collect(),
        launches,
        ..Repairs::of(&proved, &ground)?
    })
}

fn is_mended(proved: &[Attempt<Patch>], finding: &Finding) -> bool {
    proved
        .iter()
        .flat_map(|it| &it.findings)
        .any(|it| it.test == finding.test)
}

/// A proof needs a copy in which the finding fails, and all passes that passes in the project.
fn unprovable(
    workshop: &mut Workshop,
    files: &Files,
    findings: &[&Finding],
) -> Result<Reasons, Error> {
    let whys: Vec<_> = match workshop.control(files, findings)? {
        Ok(unpatched) => {
            let passing = unpatched
                .into_iter()
                .filter(|it| it.result != Standing::StillFailing);
            passing
                .map(|it| (it.test, format!("in a copy with no patch it {}", it.detail)))
                .collect()
        }
        Err(why) => {
            let why = format!("a copy of {} with no patch {why}", files.top.display());
            Vec::from_iter(findings.iter().map(|it| (it.test.clone(), why.clone())))
        }
    };
    let reason = |(test, why)| (test, format!("No patch can be proved, because {why}."));
    Ok(whys.into_iter().map(reason).collect())
}

fn where_to_look(finding: &Finding) -> String {
    let mut causes = finding.causes().iter();
    let line = causes.find_map(|it| it.subject_source.as_ref().or(it.source.as_ref()));
    let line = line.or(finding.source.as_ref());
    line.map(|at| format!(" Look at {}:{}.", at.file, at.line))
        .unwrap_or_default()
}
