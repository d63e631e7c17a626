//! What the last `jriffle test` learnt from a build, so that `replay` and `debug` need not run it again.

mod inputs;
mod record;
mod stamp;

use std::io::Write;
use std::path::PathBuf;
use std::{fs, io};

use jriffle_model::{FailedTest, Results};

use crate::build::{Build, Tool};
use crate::cache::Cache;
use crate::project::Project;
use crate::secrets::Secrets;
use crate::session::JvmLog;
use inputs::Inputs;
pub use record::Record;
use record::{StoredJvm, VERSION};

/// The record of this project, unless anything may have changed since it was made.
pub fn recall(project: &Project, build: &Build, cache: &Cache) -> Option<Record> {
    let record = Record::parse(&fs::read(file(project, cache)).ok()?)?;
    let is_current = Inputs::of(project, build, record.results.as_deref())?.digest == record.inputs
        && inputs::digest_of(&record.loaded)? == record.loaded_digest;
    is_current.then_some(record)
}

fn file(project: &Project, cache: &Cache) -> PathBuf {
    cache.of_project(&project.folder, "json")
}

/// A record in the making. Each step that is in doubt ends it.
pub struct Draft {
    inputs: Inputs,
    record: Record,
}

impl Draft {
    /// Before the build starts, so that an edit during the build counts as a change.
    pub fn begin(project: &Project, build: &Build, cache: &Cache) -> Option<Self> {
        let _ = fs::remove_file(file(project, cache));
        if build.tool == Tool::Other {
            return None;
        }
        // In a folder that holds other files too, the logs have another name.
        let results = (project.logs.parent())
            .filter(|_| project.logs.ends_with("logs"))
            .and_then(|folder| dunce::canonicalize(folder).ok());
        let inputs = Inputs::of(project, build, results.as_deref())?;
        let record = Record {
            version: VERSION,
            inputs: inputs.digest.clone(),
            results,
            filter: project.filter.clone(),
            ..Record::default()
        };
        Some(Self { inputs, record })
    }

    /// Right after the build that started `jvms`.
    pub fn with_jvms(mut self, jvms: &[JvmLog], build: &Build) -> Option<Self> {
        let (root, environment) = (build.root(), inputs::environment());
        for log in jvms.iter().filter(|log| !log.records.is_empty()) {
            let loaded = (self.inputs).loaded(log.launch.as_ref()?, &log.jvm.java_home, &root)?;
            self.record.loaded.extend(loaded);
            self.record.jvms.push(StoredJvm::of(log, &environment)?);
        }
        self.record.loaded_digest = inputs::digest_of(&self.record.loaded)?;
        self.record.phase = build.lasting_phase();
        Some(self)
    }

    pub fn record(&mut self) -> &mut Record {
        &mut self.record
    }

    /// Stores nothing if the tests need their build, or if the record would hold a secret.
    pub fn store(
        mut self,
        results: &Results,
        secrets: &Secrets,
        project: &Project,
        cache: &Cache,
    ) -> io::Result<()> {
        let findings = results.tests.iter();
        let findings = findings.filter(|finding| finding.verdict.blames());
        self.record.confirmed = Vec::from_iter(findings.map(|finding| {
            let (test, mut failure) = (finding.test.clone(), finding.failure.clone());
            (failure.message, failure.trace) = Default::default();
            FailedTest { test, failure }
        }));
        let record = serde_json::to_value(&self.record)?;
        let needs_build = results.executions.iter().any(|run| run.through_build);
        if needs_build || secrets.may_be_in(&record) {
            return Ok(());
        }
        let path = file(project, cache);
        let folder = path.parent().expect("it is in the cache");
        fs::create_dir_all(folder)?;
        // A temporary file is readable by its owner alone.
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(record.to_string().as_bytes())?;
        file.persist(path)?;
        Ok(())
    }
}
