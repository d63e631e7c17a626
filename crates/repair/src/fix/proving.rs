//! The bench on which the search tries real patches.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{MAIN_SEPARATOR, Path};

use jriffle_jvm::scratch::Scratch;
use jriffle_model::{Finding, TestId};
use jriffle_project::{Observer, PatchedSource, Progress, Project};

use super::bench::{Attempt, Bench, Change, Outcome, Proposed, Trial, Tried, findings_of, merged};
use super::builder::Builder;
use super::complaint::Complaint;
use super::proposals;
use super::repairs::{Ground, Repairs};
use super::workshop::{Workshop, classes_of};
use crate::verify::Survey;
use crate::{Error, Patch};

pub struct Proving<'a, 'w> {
    pub workshop: Workshop<'w>,
    /// None until a build is needed.
    pub builder: Option<Builder<'a>>,
    pub project: &'a Project,
    pub last: &'a jriffle_model::Results,
    pub in_project: &'w Survey,
    pub ground: &'a Ground<'a>,
    pub observer: &'a dyn Observer,
    pub say: &'a dyn Observer,
    /// The launches for debugging one test.
    pub budget: usize,
    pub save: &'a dyn Fn(Repairs) -> std::io::Result<()>,
    /// The patch whose classes the launcher has.
    pub compiled: Option<Patch>,
    /// For each file that was asked about, whether javac alone can compile it as it is.
    pub compiles_alone: BTreeMap<String, bool>,
}

impl Change for Patch {
    fn with(&self, other: &Self) -> Option<Self> {
        self.merge(other)
    }

    fn size(&self) -> usize {
        Self::size(self)
    }

    fn files(&self) -> Vec<String> {
        Self::files(self)
    }

    fn loosened(&self) -> Vec<String> {
        Self::loosened(self)
    }
}

fn unmade<T>(problem: &Error) -> Tried<T> {
    Ok(Err(vec![Complaint::plain(&problem.to_string())]))
}

impl<'a> Proving<'a, '_> {
    fn builder(&mut self) -> Result<&mut Builder<'a>, Error> {
        let builder = match self.builder.take() {
            Some(builder) => builder,
            None => {
                let built = Project {
                    command: self.workshop.launcher.command(),
                    ..self.project.clone()
                };
                Builder::new(
                    self.project,
                    &built,
                    self.last,
                    self.ground.layouts,
                    self.observer,
                )?
            }
        };
        Ok(self.builder.insert(builder))
    }

    fn source(&self, file: &str, text: String) -> Result<PatchedSource, Error> {
        Ok(PatchedSource {
            path: self.ground.repository.join(file),
            class: self
                .ground
                .sources
                .file(file)?
                .class_name()
                .replace('.', "/"),
            text,
        })
    }

    /// Gives the launcher the classes of `patch`, with probes if there is a `log` for them.
    fn compile(&mut self, patch: &Patch, log: Option<&Path>, findings: &[&Finding]) -> Tried<()> {
        if log.is_none() && self.compiled.as_ref() == Some(patch) {
            return Ok(Ok(()));
        }
        self.observer.progress(Progress::Phase("compiling patches"));
        let texts = match patch.render_for_trial(self.ground.sources, log) {
            Ok(texts) => texts.into_iter(),
            Err(problem) => return unmade(&problem),
        };
        let sources = texts.map(|(file, text)| self.source(&file, text));
        let (sources, launcher) = (
            sources.collect::<Result<Vec<_>, _>>()?,
            self.workshop.launcher,
        );
        let classes = match launcher.compile(&sources)? {
            Ok(classes) => Some(classes),
            Err(said) => {
                let top = format!("{}{MAIN_SEPARATOR}", self.ground.repository.display());
                let complaints = Complaint::all_in(&said.replace(&top, ""), &patch.files());
                if !complaints.is_empty() && self.is_patch_to_blame(&complaints, &said)? {
                    return Ok(Err(complaints));
                }
                self.say("javac cannot compile these sources alone, so the build compiles them in a copy");
                let changes = patch.render_unshared(self.ground.sources, log)?;
                let builder = self.builder()?;
                if let Err(complaints) = builder.compile(&changes, &classes_of(findings))? {
                    return Ok(Err(complaints));
                }
                launcher.built_elsewhere(&sources, |path| builder.place_of(path))?
            }
        };
        if classes.is_none() {
            return Ok(Err(vec![Complaint::plain(
                "the build leaves no class file of it in a folder",
            )]));
        }
        launcher.patch(classes);
        self.compiled = log.is_none().then(|| patch.clone());
        Ok(Ok(()))
    }

    /// It is not if a file needs what only the build has, such as a library that is there only to compile with.
    fn is_patch_to_blame(&mut self, complaints: &[Complaint], said: &str) -> Result<bool, Error> {
        let mut unknown = BTreeSet::from_iter(complaints.iter().map(|it| it.file.clone()));
        unknown.retain(|file| !self.compiles_alone.contains_key(file));
        // Only a missing name can be the fault of the class path.
        if !["cannot find symbol", "does not exist", "cannot access"]
            .iter()
            .any(|it| said.contains(it))
        {
            return Ok(true);
        }
        if !unknown.is_empty() {
            let unpatched =
                |file: &String| self.source(file, self.ground.sources.file(file)?.text.clone());
            let sources = unknown
                .iter()
                .map(unpatched)
                .collect::<Result<Vec<_>, _>>()?;
            let compiles = self.workshop.launcher.compile(&sources)?.is_ok();
            (self.compiles_alone).extend(unknown.into_iter().map(|file| (file, compiles)));
        }
        Ok(complaints.iter().all(|it| self.compiles_alone[&it.file]))
    }
}

impl Bench<Patch> for Proving<'_, '_> {
    fn say(&self, line: &str) {
        self.say.progress(Progress::Line(line));
    }

    fn run(
        &mut self,
        patch: &Patch,
        findings: &[&Finding],
        watched: &BTreeSet<TestId>,
        trial: Trial,
    ) -> Tried<Outcome> {
        if let Trial::Build | Trial::Control = trial {
            let mut changes = patch.render(self.ground.sources)?;
            changes.retain(|_| trial == Trial::Build);
            let (in_project, unsteady) = (self.in_project, self.workshop.unsteady);
            self.workshop.launcher.end_idle_jvms();
            return self
                .builder()?
                .test(&changes, findings, in_project, unsteady);
        }
        if let Err(complaints) = self.compile(patch, None, findings)? {
            return Ok(Err(complaints));
        }
        let mut classes = classes_of(findings);
        classes.extend(
            watched
                .iter()
                .map(|it| it.name.outermost_class().to_owned()),
        );
        Ok(Ok(match trial {
            Trial::Classes => self.workshop.screen(Some(&classes), findings)?,
            Trial::Suite => self.workshop.screen(None, findings)?,
            _ => Outcome {
                findings: self.workshop.verify(findings)?,
                ..Outcome::default()
            },
        }))
    }

    fn probe(&mut self, patch: &Patch, findings: &[&Finding]) -> Tried<BTreeMap<String, String>> {
        let scratch = Scratch::new()?;
        let log = scratch.path().join("probes");
        let launcher = self.workshop.launcher;
        let (unprobed, compiled) = (launcher.patch(None), self.compiled.take());
        if let Err(complaints) = self.compile(patch, Some(&log), findings)? {
            return Ok(Err(complaints));
        }
        let mut classes = classes_of(findings);
        classes.extend(self.ground.sources.users_of(&patch.probed_files()));
        let sites = patch.loosened();
        let objections = self.workshop.probe(&classes, findings, &sites, &log)?;
        launcher.patch(unprobed);
        self.compiled = compiled;
        Ok(Ok(objections))
    }

    fn distance(&self, patch: &Patch, complaint: &Complaint) -> Option<u32> {
        let lines = patch.lines_in(self.ground.sources.file(&complaint.file).ok()?);
        let distance = |line: u32| complaint.line.map_or(0, |named| named.abs_diff(line));
        lines.into_iter().map(distance).min()
    }

    fn follow(
        &mut self,
        bases: &[Attempt<Patch>],
    ) -> Result<BTreeMap<TestId, Proposed<Patch>>, Error> {
        let patch = merged(bases.iter().map(|it| &it.proposal.patch)).unwrap_or_default();
        let findings = findings_of(bases);
        if self.compile(&patch, None, &findings)?.is_err() {
            return Ok(BTreeMap::new());
        }
        let base_of = |now: &Finding| bases.iter().find(|it| it.findings[0].test == now.test);
        // A loosened assertion leaves the cause in place, so the next one that fails has that same cause.
        let keeps_causes = |now: &mut Finding| {
            let base = base_of(now).filter(|it| !it.proposal.patch.loosened().is_empty());
            base.map(|it| now.debug.clone_from(&it.findings[0].debug))
                .is_some()
        };
        let failing = self.workshop.debug(&findings, self.budget, keeps_causes)?;
        let proposed = |now: Finding| {
            let base =
                base_of(&now).filter(|it| proposals::has_got_further(&now, it.findings[0]))?;
            let more = proposals::following(self.ground.sources, &base.proposal, &now);
            Some((now.test, more))
        };
        Ok(failing.into_iter().filter_map(proposed).collect())
    }

    fn keep(&mut self, proved: &[Attempt<Patch>]) -> Result<(), Error> {
        let ground = self.ground;
        let repairs = Repairs::of(proved, ground, &self.builder()?.snapshot)?;
        Ok((self.save)(repairs).map_err(jriffle_project::Error::Save)?)
    }
}
