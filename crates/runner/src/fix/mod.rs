//! `jriffle fix`: has patches proposed, and keeps those that it can prove on a copy of the build.

mod apply;
mod copy;
mod proposals;
mod search;
mod workshop;

use std::collections::{BTreeMap, BTreeSet};

use jriffle_model::{Finding, Fix, FixedFile, Replacement, Results, Seed, Standing, TestRemark};
use jriffle_repair::Patch;

use crate::sources::{Sources, repository_of};
use crate::{Error, Observer, Progress, Project};
pub use apply::apply;
use apply::digest;
use search::{Attempt, Change, Search};
use workshop::{Proving, Workshop};

#[derive(Default)]
pub struct Repairs {
    /// Each with the bytes of its patch file, whose path is still to be filled in.
    pub fixes: Vec<(Fix, Vec<u8>)>,
    /// The patched files by their digests, for [`apply`].
    pub patched: BTreeMap<String, Vec<u8>>,
    pub unfixed: Vec<TestRemark>,
    pub launches: usize,
}

impl Change for Patch {
    fn with(&self, other: &Self) -> Option<Self> {
        self.merge(other)
    }

    fn size(&self) -> usize {
        Self::size(self)
    }
}

/// The names of those of `findings` that have no cause yet, or one on a line that has changed since.
pub fn awaiting_cause(project: &Project, findings: &[&Finding]) -> Vec<String> {
    let sources = Sources::under(&project.folder);
    let is_known = |finding: &Finding| {
        finding.debug.as_ref().is_some_and(|diagnosis| {
            let causes = diagnosis.causes.iter();
            let mut lines = causes
                .flat_map(|it| [&it.source, &it.subject_source])
                .flatten();
            lines.all(|line| sources.still_has(line))
        })
    };
    let open = findings.iter().filter(|it| !is_known(it));
    open.map(|it| it.test.name.0.clone()).collect()
}

/// It edits nothing of the user's. Fresh IDs follow from `seed`. The search for a further cause of one test takes up to `budget` launches.
pub fn fix(
    project: &Project,
    last: &Results,
    findings: &[&Finding],
    seed: Seed,
    budget: usize,
    observer: &dyn Observer,
) -> Result<Repairs, Error> {
    let mut repairs = Repairs::default();
    if findings.is_empty() {
        return Ok(repairs);
    }
    observer.progress(Progress::Line("building a copy of the project"));
    let (mut workshop, control) = Workshop::open(project, last, findings, seed, observer)?;
    let repository = repository_of(&project.folder);
    let sources = jriffle_repair::Project::open(repository, &project.folder, control.libraries)?;
    let (mut open, mut reasons) = (Vec::new(), BTreeMap::new());
    for (&finding, unpatched) in findings.iter().zip(control.findings) {
        let proposed = match unpatched.result {
            Standing::StillFailing => proposals::first(&sources, finding),
            _ => Err(format!(
                "No patch can be proved, because in a copy with no patch it {}.",
                unpatched.detail
            )),
        };
        match proposed {
            Ok(proposals) => open.push((finding, proposals)),
            Err(reason) => drop(reasons.insert(&finding.test, reason)),
        }
    }
    let mut bench = Proving {
        workshop: &mut workshop,
        sources: &sources,
        budget,
    };
    let Search {
        proved, rejections, ..
    } = Search::run(&mut bench, open)?;
    repairs.launches = workshop.launches;
    for finding in findings
        .iter()
        .filter(|it| !proved.iter().any(|patch| patch.findings.contains(it)))
    {
        let reason = reasons.remove(&finding.test).unwrap_or_else(|| {
            let tried = rejections
                .get(&finding.test)
                .map(|all| all.join("; "))
                .unwrap_or_default();
            format!("No patch was proved: {tried}.{}", where_to_look(finding))
        });
        repairs.unfixed.push(TestRemark {
            test: finding.test.clone(),
            reason,
        });
    }
    for group in by_file(proved) {
        repairs.add(&sources, &group)?;
    }
    repairs
        .fixes
        .sort_by_key(|(fix, _)| std::cmp::Reverse(fix.tests.len()));
    Ok(repairs)
}

fn where_to_look(finding: &Finding) -> String {
    let mut causes = finding.debug.iter().flat_map(|diagnosis| &diagnosis.causes);
    let line = causes.find_map(|it| it.subject_source.as_ref().or(it.source.as_ref()));
    let line = line.or(finding.source.as_ref());
    line.map(|at| format!(" Look at {}:{}.", at.file, at.line))
        .unwrap_or_default()
}

/// Patches that share a file become one, so that `git apply` takes any of them in any order.
fn by_file(proved: Vec<Attempt<'_, Patch>>) -> Vec<Vec<Attempt<'_, Patch>>> {
    let mut groups: Vec<Vec<Attempt<Patch>>> = Vec::new();
    for attempt in proved {
        let files = attempt.proposal.patch.files();
        let overlaps = |group: &mut Vec<Attempt<Patch>>| {
            group
                .iter()
                .flat_map(|it| it.proposal.patch.files())
                .any(|file| files.contains(&file))
        };
        let joined = groups
            .extract_if(.., overlaps)
            .flatten()
            .chain([attempt])
            .collect();
        groups.push(joined);
    }
    groups
}

impl Repairs {
    fn add(
        &mut self,
        sources: &jriffle_repair::Project,
        group: &[Attempt<Patch>],
    ) -> Result<(), Error> {
        let proposals = || group.iter().map(|it| &it.proposal);
        let patch = proposals().try_fold(Patch::default(), |all, it| all.merge(&it.patch));
        let patch = patch.expect("they were proved together");
        let (mut diff, mut files) = (Vec::new(), Vec::new());
        for change in patch.render(sources)? {
            diff.extend(change.diff());
            let replacements = change.replacements().into_iter().map(|it| Replacement {
                first_line: it.first_line,
                deleted_lines: it.deleted_lines,
                inserted: it.inserted,
            });
            files.push(FixedFile {
                replacements: replacements.collect(),
                before: digest(&change.before),
                after: digest(&change.after),
                file: change.file,
            });
            self.patched.insert(digest(&change.after), change.after);
        }
        let tests = group
            .iter()
            .flat_map(|it| &it.findings)
            .map(|it| it.test.name.clone());
        let strategies = BTreeSet::from_iter(proposals().map(|it| it.strategy));
        let first_of = |strategy: &&str| {
            proposals()
                .find(|it| it.strategy == *strategy)
                .map(|it| it.summary.as_str())
        };
        let mut summary = Vec::from_iter(strategies.iter().filter_map(first_of)).join(" ");
        if group.len() > strategies.len() {
            summary += " It does the like in the other places.";
        }
        let fix = Fix {
            tests: BTreeSet::from_iter(tests).into_iter().collect(),
            patch: String::new(),
            strategy: Vec::from_iter(strategies).join(", "),
            summary,
            changes_main: patch.changes_main(),
            diff: String::from_utf8_lossy(&diff).into_owned(),
            files,
        };
        self.fixes.push((fix, diff));
        Ok(())
    }
}
