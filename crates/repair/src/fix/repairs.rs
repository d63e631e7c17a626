//! Proved patches as they are stored, and as a later call takes them up again.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::Patch;
use itertools::Itertools;
use jriffle_layout::name_in;
use jriffle_model::{Finding, Fix, FixedFile, TestId, TestRemark};
use jriffle_secrets::Secrets;

use super::bench::{Attempt, Proposal};
use super::files::{Snapshot, canonical_or_new, digest};
use super::layouts::Layouts;
use crate::Error;

const LIKEWISE: &str = " It does the like in the other places.";

#[derive(Default)]
pub struct Repairs {
    /// Each with the bytes of its patch file, whose path is still to be filled in.
    pub fixes: Vec<(Fix, Vec<u8>)>,
    /// By their digests: each file with and without its patch, and the edits of each fix.
    pub patched: BTreeMap<String, Vec<u8>>,
    pub unfixed: Vec<TestRemark>,
    pub launches: usize,
}

/// What patches are proved on.
pub struct Ground<'a> {
    pub repository: &'a Path,
    pub sources: &'a crate::Project,
    pub layouts: &'a Layouts,
    pub already_failing: Vec<TestId>,
    pub secrets: Secrets,
}

/// Whether each file that `fixes` edit is as it was without them.
pub fn are_unapplied(fixes: &[Fix], repository: &Path) -> bool {
    let mut files = fixes.iter().flat_map(|fix| &fix.files);
    files.all(|it| digest(&fs::read(repository.join(&it.file)).unwrap_or_default()) == it.before)
}

/// Whether every other file is as it was when `fixes` were proved.
pub fn have_same_ground(fixes: &[Fix], snapshot: &Snapshot) -> bool {
    let files = fixes.iter().flat_map(|fix| &fix.files);
    let now = snapshot.digest_without(files.map(|it| &it.file));
    fixes.iter().all(|fix| fix.proof.project == now)
}

/// `fixes`, if all their tests are among `findings` and their edits are in `stored`. `layouts` learns how they were proved.
pub fn taken_up<'a>(
    fixes: &[Fix],
    stored: &Path,
    findings: &[&'a Finding],
    (sources, layouts): (&crate::Project, &Layouts),
) -> Option<Vec<Attempt<'a, Patch>>> {
    let attempt = |fix: &Fix| {
        let edits = fs::read(stored.join(&fix.proof.edits)).ok();
        let edits = edits.filter(|it| digest(it) == fix.proof.edits)?;
        let (tests, patch): (Vec<TestId>, Patch) = serde_json::from_slice(&edits).ok()?;
        for (rendered, file) in patch.render(sources).ok()?.iter().zip(&fix.files) {
            let proved = fs::read(stored.join(&file.after)).ok();
            layouts.learn(rendered, proved.filter(|it| digest(it) == file.after)?);
        }
        let finding = |test| findings.iter().copied().find(|it| it.test == test);
        Some(Attempt {
            findings: tests.into_iter().map(finding).collect::<Option<_>>()?,
            proposal: Proposal {
                strategy: fix.strategy.clone(),
                summary: fix.summary.clone(),
                patch,
                is_local: false,
                is_last_resort: false,
            },
        })
    };
    fixes.iter().map(attempt).collect()
}

/// Patches that share a file become one, so that `git apply` takes any of them in any order.
fn by_file<'a, 'f>(proved: &'a [Attempt<'f, Patch>]) -> Vec<Vec<&'a Attempt<'f, Patch>>> {
    let mut groups: Vec<Vec<&Attempt<Patch>>> = Vec::new();
    for attempt in proved {
        let patch = &attempt.proposal.patch;
        let overlaps = |group: &mut Vec<&Attempt<Patch>>| {
            group.iter().any(|it| it.proposal.patch.belongs_with(patch))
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

/// The lines around an edit may hold a secret. The patch file needs them as they are, and no report does.
fn shown(diff: &[u8], secrets: &Secrets) -> String {
    let text = String::from_utf8_lossy(diff);
    let mut lines = Vec::from_iter(text.split_inclusive('\n').map(str::to_owned));
    lines.iter_mut().for_each(|line| secrets.mask_source(line));
    lines.concat()
}

/// A tool would write a masked line into the source, so the reports then give none of the fix's new lines.
fn without_secrets(files: &mut [FixedFile], secrets: &Secrets) {
    let mut lines = files.iter().flat_map(|file| &file.replacements);
    if lines.any(|it| shown(it.inserted.as_bytes(), secrets) != it.inserted) {
        files.iter_mut().for_each(|file| file.replacements.clear());
    }
}

impl Repairs {
    pub fn of(
        proved: &[Attempt<Patch>],
        ground: &Ground,
        snapshot: &Snapshot,
    ) -> Result<Self, Error> {
        let mut repairs = Self::default();
        let files = Vec::from_iter(proved.iter().flat_map(|it| it.proposal.patch.files()));
        let project = snapshot.digest_without(&files);
        for group in by_file(proved) {
            let (mut fix, diff) = repairs.fix_of(&group, ground)?;
            fix.proof.project.clone_from(&project);
            fix.proof
                .already_failing
                .clone_from(&ground.already_failing);
            repairs.fixes.push((fix, diff));
        }
        repairs
            .fixes
            .sort_by_key(|(fix, _)| std::cmp::Reverse(fix.tests.len()));
        Ok(repairs)
    }

    fn store(&mut self, contents: Vec<u8>) -> String {
        let name = digest(&contents);
        self.patched.insert(name.clone(), contents);
        name
    }

    fn fix_of(
        &mut self,
        group: &[&Attempt<Patch>],
        ground: &Ground,
    ) -> Result<(Fix, Vec<u8>), Error> {
        let proposals = || group.iter().map(|it| &it.proposal);
        let patch = proposals().try_fold(Patch::default(), |all, it| all.merge(&it.patch));
        let patch = patch.expect("they were proved together");
        let (mut diff, mut files) = (Vec::new(), Vec::new());
        for mut change in ground.layouts.applied(&patch.render(ground.sources)?) {
            // `git apply` does not go through a link.
            let real = canonical_or_new(&ground.repository.join(&change.file))?;
            change.file = name_in(ground.repository, &real).unwrap_or(change.file);
            diff.extend(change.diff());
            files.push(FixedFile {
                replacements: change.replacements(),
                before: self.store(change.before),
                after: self.store(change.after),
                file: change.file,
            });
        }
        without_secrets(&mut files, &ground.secrets);
        let tests =
            BTreeSet::from_iter(group.iter().flat_map(|it| &it.findings).map(|it| &it.test));
        let mut summaries = BTreeMap::new();
        for it in proposals() {
            summaries.entry(&it.strategy).or_insert(it.summary.as_str());
        }
        let strategies = BTreeSet::from_iter(summaries.keys().flat_map(|it| it.split(", ")));
        let mut summary = summaries.values().join(" ");
        if group.len() > summaries.len() && !summary.contains(LIKEWISE) {
            summary += LIKEWISE;
        }
        let mut fix = Fix {
            tests: Vec::from_iter(BTreeSet::from_iter(tests.iter().map(|it| it.name.clone()))),
            strategy: strategies.iter().join(", "),
            summary,
            changes_main: patch.changes_main(),
            diff: shown(&diff, &ground.secrets),
            files,
            ..Fix::default()
        };
        fix.proof.edits =
            self.store(serde_json::to_vec(&(tests, patch)).expect("its keys are texts"));
        Ok((fix, diff))
    }
}

#[cfg(test)]
mod tests {
    use jriffle_model::Replacement;

    use super::*;

    #[test]
    fn new_lines_that_hold_a_secret_are_not_reported() {
        let project = tempfile::tempdir().unwrap();
        let secrets = Secrets::of(&["-Ddb.password=hunter22x".into()], project.path());
        for (inserted, kept) in [("login(\"hunter22x\");\n", 0), ("login(password);\n", 1)] {
            let replacement = Replacement {
                first_line: 1,
                deleted_lines: 1,
                inserted: inserted.to_owned(),
            };
            let [file, before, after] = <[String; 3]>::default();
            let mut files = [FixedFile {
                file,
                before,
                after,
                replacements: vec![replacement],
            }];
            without_secrets(&mut files, &secrets);
            assert_eq!(files[0].replacements.len(), kept);
        }
    }
}
