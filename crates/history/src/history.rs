//! Runs in the order of their times, from reports and from a store.

use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use itertools::Itertools;
use jriffle_engine::CiTest;
use jriffle_secrets::{Secrets, environment};
use rayon::prelude::*;

use crate::names::Names;
use crate::read::Reader;
use crate::{Entry, Error, Key, Run, Unread, report, store};

#[derive(Default)]
pub struct History {
    /// The oldest first.
    pub runs: Vec<Run>,
    pub unread: Vec<Unread>,
    /// The reports that were read, for a history that is [`Self::for_debugging`].
    pub files: Vec<PathBuf>,
    pub(crate) names: Names,
}

impl History {
    /// Each of `paths` is one run. If there is a `store`, they are added to it, and its runs count too.
    pub fn read(paths: &[PathBuf], store: Option<&Path>) -> Result<Self, Error> {
        let mut history = Self::of_reports(paths, 0, false);
        if let Some(store) =
            store.filter(|it| it.exists() || !history.runs.is_empty() || paths.is_empty())
        {
            history.runs =
                store::add_and_load(store, &history.names, std::mem::take(&mut history.runs))?;
        }
        history.in_order()
    }

    /// Any of `paths` may be a store.
    pub fn for_debugging(paths: &[PathBuf]) -> Result<Self, Error> {
        let (stores, reports): (Vec<_>, Vec<_>) =
            paths.iter().cloned().partition(|it| store::is_store(it));
        let mut history = Self::of_reports(&reports, 0, true);
        for store in stores {
            history
                .runs
                .extend(store::add_and_load(&store, &history.names, Vec::new())?);
            history.files.push(store);
        }
        history.in_order()
    }

    /// Each of `paths` is one run, of the reports that were written at `since` or later. One with none is left out.
    pub fn written_since(paths: &[PathBuf], since: SystemTime) -> Self {
        let since = since.duration_since(UNIX_EPOCH).unwrap_or_default();
        Self::of_reports(paths, since.as_millis() as i64, false)
    }

    fn of_reports(paths: &[PathBuf], since: i64, lists_files: bool) -> Self {
        let mut history = Self::default();
        let reader = Reader {
            names: &history.names,
            secrets: &Secrets::among(&[], [], &environment()),
            since,
            lists_files,
        };
        let all: Vec<_> = paths.par_iter().map(|it| reader.read(it)).collect();
        let counts = all
            .iter()
            .flat_map(|it| &it.run)
            .counts_by(|it| it.name.clone());
        for (path, read) in paths.iter().zip(all) {
            // As for `run-1/surefire-reports` and `run-2/surefire-reports`.
            history
                .runs
                .extend(read.run.map(|run| match counts[&run.name] {
                    1 => run,
                    _ => Run {
                        name: path.display().to_string(),
                        ..run
                    },
                }));
            history.unread.extend(read.unread);
            history.files.extend(read.files);
        }
        history
    }

    fn in_order(mut self) -> Result<Self, Error> {
        // A shorter name comes first, so that `run-9` precedes `run-10`.
        self.runs
            .sort_by_cached_key(|it| (it.time, it.name.len(), it.name.clone()));
        self.runs = self
            .runs
            .into_iter()
            .unique_by(|it| it.digest.clone())
            .collect();
        // A store gets each run from the same folder.
        let counts = self.runs.iter().counts_by(|it| it.name.clone());
        for run in self.runs.iter_mut().filter(|it| counts[&it.name] > 1) {
            run.name = format!("{} of {}", run.name, run.when());
        }
        match self.unread.first().filter(|_| self.runs.is_empty()) {
            Some(first) => Err(Error::NoRun(first.clone())),
            None => Ok(self),
        }
    }

    pub fn entry(&self, test: Key) -> Entry<'_> {
        self.names.entry(test)
    }

    /// The methods of a failure's stack, innermost first.
    pub fn frames(&self, frames: Key) -> impl Iterator<Item = &str> {
        self.names.text(frames).lines()
    }
}

/// The tests that one report has seen run. A damaged one shows none.
pub fn tests_in(file: &Path) -> Vec<CiTest> {
    let history = History::default();
    let bytes = std::fs::read(file).unwrap_or_default();
    let report = report::read(&bytes, "", &history.names).ok().flatten();
    let tests = report.into_iter().flat_map(|it| it.tests);
    tests.map(|it| history.ci_test(it)).collect()
}
