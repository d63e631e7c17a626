//! What the last `jriffle test` learnt from a build, so that `replay` and `debug` need not run it again.

mod inputs;
mod record;
mod stamp;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use itertools::Itertools;
use jriffle_jvm::Cache;
use jriffle_jvm::session::{JvmLog, Launch};
use jriffle_model::{FailedTest, Results};
use jriffle_secrets::{Secrets, environment};
use walkdir::{DirEntry, WalkDir};

use crate::build::{Build, Tool};
use crate::project::Project;
use inputs::Inputs;
pub use record::Record;
use record::{StoredJvm, VERSION};
use stamp::Stamp;

const CODE: [&str; 6] = ["java", "kt", "groovy", "scala", "gradle", "kts"];

/// The record of this project, unless anything may have changed since it was made.
pub fn recall(project: &Project, build: &Build, cache: &Cache) -> Option<Record> {
    let record = Record::parse(&fs::read(file(project, cache)).ok()?)?;
    let is_current = Inputs::of(project, build, record.results.as_deref())?.digest == record.inputs
        && inputs::digest_of(&record.loaded)? == record.loaded_digest;
    is_current.then_some(record)
}

/// The file names on the class paths of the last `jriffle test` in this folder, which may have changed since.
pub fn known_libraries(project: &Project) -> Option<Vec<String>> {
    let record = Record::parse(&fs::read(file(project, &Cache::for_user().ok()?)).ok()?)?;
    Some(file_names(record.jvms.iter().map(|it| &it.launch)))
}

pub fn file_names<'a>(launches: impl Iterator<Item = &'a Launch>) -> Vec<String> {
    let paths = launches.flat_map(|it| &it.class_path);
    let names = paths.filter_map(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
    names.sorted().dedup().collect()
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
        let (root, environment) = (build.root(), environment());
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

/// A digest of `request`, and of the sources and build files under `folder`. What a build or a test writes does not count.
pub fn sources_digest(folder: &Path, request: &str) -> String {
    let mut stamp = Stamp::default();
    stamp.word(request);
    let is_written = |entry: &DirEntry| {
        let is_output = |tool| inputs::is_output(entry.path(), folder, tool);
        entry.file_name().as_encoded_bytes().starts_with(b".")
            || is_output(Tool::Maven)
            || is_output(Tool::Gradle)
    };
    let entries = WalkDir::new(folder)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter();
    for entry in entries.filter_entry(|it| !is_written(it)).flatten() {
        let path = entry.path().strip_prefix(folder).unwrap_or(entry.path());
        let is_code = (path.extension()).is_some_and(|end| CODE.iter().any(|it| end == *it));
        if !entry.file_type().is_dir()
            && (is_code || path.ends_with("pom.xml") || path.iter().any(|it| it == "src"))
        {
            stamp.tree(entry.path(), |_| false);
        }
    }
    stamp.finish()[..16].to_owned()
}
