//! `--changed-since`: which files differ from a commit, and which tests that leaves to explore.

pub(crate) mod footprints;
mod mapping;
mod reach;

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use jriffle_analysis::Compiled;
use jriffle_engine::{Observation, Step};

use crate::error::Error;
use crate::project::Project;
use crate::sources::{is_source, package_of_file};
use footprints::Footprints;
use mapping::{Mapping, SourceFile};
use reach::Reach;

pub struct Changes {
    reference: String,
    project: PathBuf,
    repository: PathBuf,
    /// Relative to the repository, with `/`.
    files: Vec<String>,
    sources: Vec<SourceFile>,
}

/// The test classes that a change cannot make flaky.
pub struct Unaffected(HashSet<String>);

impl Unaffected {
    pub fn holds(&self, step: &Step) -> bool {
        self.0.contains(step.test.name.outermost_class())
    }
}

impl Changes {
    /// What differs from where this branch left `reference`, committed or not. Asked before the build writes anything.
    pub fn since(project: &Project, reference: &str) -> Result<Self, Error> {
        let git = |arguments: &[&str]| {
            let failed = |said: String| Error::Git {
                reference: reference.to_owned(),
                said,
            };
            let output = Command::new("git")
                .current_dir(&project.folder)
                .args(arguments)
                .output();
            let output = output.map_err(|cause| failed(format!("cannot start git: {cause}")))?;
            match String::from_utf8_lossy(&output.stderr).trim() {
                _ if output.status.success() => {
                    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
                }
                "" => Err(failed("it has no commit in common with HEAD".to_owned())),
                said => Err(failed(said.to_owned())),
            }
        };
        let base = git(&["merge-base", "--end-of-options", reference, "HEAD"])?;
        let changed = git(&[
            "diff",
            "--name-only",
            "--no-renames",
            "--no-relative",
            "-z",
            base.trim(),
            "--",
        ])?;
        let new = git(&[
            "ls-files",
            "--others",
            "--exclude-standard",
            "--full-name",
            "-z",
            ":/",
        ])?;
        let files = changed
            .split_terminator('\0')
            .chain(new.split_terminator('\0'));
        let repository =
            PathBuf::from(git(&["rev-parse", "--show-toplevel"])?.trim_end_matches('\n'));
        let listed = git(&["ls-files", "-co", "--exclude-standard", "--full-name", "-z"])?;
        let paths = listed.split_terminator('\0').map(|it| repository.join(it));
        let sources = paths.filter(|path| is_source(path)).map(|path| {
            let below_root = package_of_file(&path).join(path.file_name().unwrap_or_default());
            SourceFile {
                below_root: below_root.to_string_lossy().replace('\\', "/"),
                path,
            }
        });
        Ok(Self {
            reference: reference.to_owned(),
            project: project.folder.clone(),
            files: files.map(str::to_owned).collect(),
            sources: sources.collect(),
            repository,
        })
    }

    /// Those of the project's sources, with dots.
    pub fn packages(&self) -> Vec<String> {
        let folders = self
            .sources
            .iter()
            .filter_map(|it| Path::new(&it.below_root).parent()?.to_str());
        let folders = BTreeSet::from_iter(folders).into_iter();
        folders.map(|folder| folder.replace('/', ".")).collect()
    }

    /// `stock` must hold footprints. The error is a note that says why no test can be left out.
    pub fn unaffected(&self, stock: &Observation) -> Result<Unaffected, String> {
        let note = |doubt| {
            format!(
                "Every test was explored, because {doubt} since {}.",
                self.reference
            )
        };
        let compiled = Compiled::under(&self.project).map_err(|problem| {
            note(format!(
                "a class file cannot be read ({problem}), so it is unknown what has changed"
            ))
        })?;
        let footprints = Footprints::of(stock);
        let tests = HashSet::from_iter(stock.steps().map(|it| it.test.name.outermost_class()));
        let mapping = Mapping {
            repository: &self.repository,
            sources: &self.sources,
            compiled: &compiled,
            footprints: &footprints,
            tests: &tests,
        };
        let changed = mapping.of(&self.files).map_err(note)?;
        let reach = Reach::new(&footprints, &changed, &compiled, &tests);
        let mut spared = reach.spared(&tests);
        // A suite's own class may set up anything for its members, and they may rely on each other.
        for step in stock.steps() {
            if step
                .root
                .as_deref()
                .is_some_and(|root| changed.classes.contains(root))
            {
                spared.remove(step.test.name.outermost_class());
            }
        }
        Ok(Unaffected(spared.into_iter().map(str::to_owned).collect()))
    }

    /// The note for a run that has left out so many of `all` tests.
    pub fn note(&self, left_out: usize, all: usize) -> String {
        let reference = &self.reference;
        format!(
            "{left_out} of {all} tests were left out, because no change since {reference} can reach them."
        )
    }
}
