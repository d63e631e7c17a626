//! `--changed-since`: which files differ from a commit, and which tests that leaves to explore.

use std::path::PathBuf;
use std::process::Command;

use jriffle_analysis::Affected;
use jriffle_engine::Suite;

use crate::error::Error;
use crate::project::Project;

pub struct Changes {
    reference: String,
    project: PathBuf,
    /// Relative to the repository, with `/`.
    files: Vec<String>,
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
        Ok(Self {
            reference: reference.to_owned(),
            project: project.folder.clone(),
            files: files.map(str::to_owned).collect(),
        })
    }

    /// The tests that a change can reach, unless that is in doubt, and a note that says which it is.
    pub fn narrow<'a>(&self, suite: &Suite<'a>) -> (Option<Suite<'a>>, String) {
        let reference = &self.reference;
        let tests = Vec::from_iter(suite.stock.steps().filter(|step| step.is_test()));
        let classes = tests.iter().flat_map(|step| {
            [step.test.name.class()]
                .into_iter()
                .chain(step.root.as_deref())
        });
        match Affected::by(&self.files, &self.project, &classes.collect()) {
            Err(doubt) => (
                None,
                format!("Every test was explored, because {doubt} since {reference}."),
            ),
            Ok(affected) => {
                let all = tests.len();
                let narrow = suite.narrowed(|step| {
                    affected.holds(step.test.name.class())
                        || step.root.as_ref().is_some_and(|root| affected.holds(root))
                });
                let left_out = all - narrow.stock.tests().count();
                (
                    Some(narrow),
                    format!(
                        "{left_out} of {all} tests were left out, because no change since {reference} can reach them."
                    ),
                )
            }
        }
    }
}
