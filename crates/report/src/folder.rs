//! What goes where in the results folder.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use jriffle_model::Fix;

use crate::store::{Store, cannot_write};
use crate::{Error, Gated, HistoryReport, Report, debugged, harmless, html, json, junit};

const GITIGNORE: &str = ".gitignore";
const HTML: &str = "report.html";
const JUNIT: &str = "junit.xml";
const GATE: &str = "gate.xml";
const HISTORY: &str = "history.html";
const FAILURES: &str = "/failures";
const DEBUG: &str = "/debug";
const FIXES: &str = "fixes/";
const PATCHED: &str = "fixes/patched";

/// Locked for as long as it is open.
pub struct Folder {
    store: Store,
    /// What the log folder held before the runner was let into it.
    other_logs: Option<HashSet<String>>,
    /// The command reads `junit.xml`, which must then outlive it.
    spares_junit: bool,
}

impl Folder {
    pub const DEFAULT: &str = ".jriffle";

    pub fn open(path: &Path) -> Result<Self, Error> {
        let mut store = Store::open(path)?;
        // `*` in a folder that the user shares with us would hide their files too.
        let ours = store.is_empty() || path.ends_with(Self::DEFAULT);
        if ours && !path.join(GITIGNORE).exists() {
            store.write(GITIGNORE, |out| writeln!(out, "*"))?;
        }
        // Results that were copied here without the ledger.
        if store.is_foreign(json::FILE)
            && let Ok(results) = json::read(path)
        {
            let failures = results.executions.iter();
            let failures = failures.map(|execution| format!("{}{FAILURES}", execution.id));
            let debugged = results.tests.iter().filter(|test| test.debug.is_some());
            let debugged = debugged.filter_map(|test| Some(format!("{}{DEBUG}", test.id?)));
            store.claim(failures.chain(debugged).chain([json::FILE.to_owned()]))?;
        }
        Ok(Self {
            store,
            other_logs: None,
            spares_junit: false,
        })
    }

    /// Keeps a report that is among `inputs` from being replaced or removed, and gives its path.
    pub fn spare(&mut self, inputs: &[PathBuf]) -> Option<PathBuf> {
        let junit = self.store.root.join(JUNIT);
        let real = fs::canonicalize(&junit).ok()?;
        self.spares_junit = inputs
            .iter()
            .any(|it| fs::canonicalize(it).is_ok_and(|it| it == real));
        self.spares_junit.then_some(junit)
    }

    /// Fails now, rather than after the stock run, if a report would replace a file of the user's.
    pub fn check_room(&self) -> Result<(), Error> {
        let mut names = [json::FILE, HTML]
            .into_iter()
            .chain((!self.spares_junit).then_some(JUNIT));
        match names.find(|name| self.store.is_foreign(name)) {
            Some(name) => Err(Error::Foreign(self.store.root.join(name))),
            None => Ok(()),
        }
    }

    /// Removes what earlier runs wrote, so that none of it can pass for the next one's.
    pub fn clear(&mut self) -> Result<(), Error> {
        self.check_room()?;
        let spares_junit = self.spares_junit;
        let is_kept = |name: &str| {
            [GITIGNORE, GATE, HISTORY].contains(&name) || (spares_junit && name == JUNIT)
        };
        self.store.remove(|name| !is_kept(name))
    }

    /// As [`Self::clear`], but the reports stay until [`Self::save`] has replaced them.
    pub fn clear_details(&mut self) -> Result<(), Error> {
        self.check_room()?;
        self.store.remove(|name| {
            name.contains('/') && !name.ends_with(FAILURES) && !name.starts_with(FIXES)
        })
    }

    /// Makes the folder for build output. Files that appear in it from now on count as jriffle's.
    pub fn logs(&mut self) -> Result<PathBuf, Error> {
        let path = self.store.root.join(self.logs_name());
        fs::create_dir_all(&path).map_err(cannot_write(&path))?;
        self.other_logs = Some(self.files_under(self.logs_name()).into_iter().collect());
        std::path::absolute(&path).map_err(cannot_write(&path))
    }

    /// In a shared folder, the tests themselves may write to `logs`.
    fn logs_name(&self) -> &'static str {
        if self.store.owned.contains(GITIGNORE) {
            "logs"
        } else {
            "jriffle-logs"
        }
    }

    fn files_under(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.store.root.join(folder));
        let mut files = Vec::new();
        for entry in entries.into_iter().flatten().flatten() {
            let name = format!("{folder}/{}", entry.file_name().display());
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                files.extend(self.files_under(&name));
            } else {
                files.push(name);
            }
        }
        files
    }

    fn claim_logs(&mut self) -> Result<(), Error> {
        let Some(others) = &self.other_logs else {
            return Ok(());
        };
        let logs = self.files_under(self.logs_name()).into_iter();
        self.store.claim(logs.filter(|log| !others.contains(log)))
    }

    /// Holds each file as the patches leave it, under its digest.
    pub fn patched(&self) -> PathBuf {
        self.store.root.join(PATCHED)
    }

    /// Replaces the patches of an earlier run. Returns the fixes with their paths.
    pub fn save_fixes(
        &mut self,
        fixes: Vec<(Fix, Vec<u8>)>,
        patched: &BTreeMap<String, Vec<u8>>,
    ) -> Result<Vec<Fix>, Error> {
        self.store.remove(|name| name.starts_with(FIXES))?;
        for (digest, contents) in patched {
            self.store.write(&format!("{PATCHED}/{digest}"), |out| {
                out.write_all(contents)
            })?;
        }
        let numbered = fixes.into_iter().zip(1..).map(|((fix, diff), number)| {
            let name = format!("{FIXES}{number}.patch");
            self.store.write(&name, |out| out.write_all(&diff))?;
            Ok(Fix {
                patch: self.store.root.join(name).display().to_string(),
                ..fix
            })
        });
        numbered.collect()
    }

    pub fn clear_gate(&mut self) -> Result<(), Error> {
        self.store.remove(|name| name == GATE)
    }

    /// Gives the path of its JUnit XML.
    pub fn save_gate(&mut self, gated: &Gated) -> Result<PathBuf, Error> {
        self.store.write(GATE, |out| gated.write_junit(out))?;
        Ok(self.store.root.join(GATE))
    }

    /// Gives the path of its page.
    pub fn save_history(&mut self, history: &HistoryReport) -> Result<PathBuf, Error> {
        self.store.write(HISTORY, |out| history.write_page(out))?;
        Ok(self.store.root.join(HISTORY))
    }

    pub fn html(&self) -> PathBuf {
        self.store.root.join(HTML)
    }

    pub fn save(&mut self, report: &Report) -> Result<(), Error> {
        self.check_room()?;
        // First, because `jriffle report` can make the rest from it.
        self.store
            .write(json::FILE, |out| json::write_json(report, out))?;
        self.save_each(FAILURES, failures(report))?;
        self.save_each(DEBUG, debugged::files(report))?;
        if !self.spares_junit {
            self.store.write(JUNIT, |out| junit::write(report, out))?;
        }
        self.store.write(HTML, |out| html::write(report, out))?;
        self.claim_logs()
    }

    /// Makes `files` the only ones whose names end in `suffix`. Each comes with its execution's ID.
    fn save_each(&mut self, suffix: &str, files: BTreeMap<String, String>) -> Result<(), Error> {
        let mut current = HashSet::new();
        for (id, text) in files {
            let name = format!("{id}{suffix}");
            if !fs::read(self.store.root.join(&name)).is_ok_and(|old| old == text.as_bytes()) {
                self.store
                    .write(&name, |out| out.write_all(text.as_bytes()))?;
            }
            current.insert(name);
        }
        self.store
            .remove(|name| name.ends_with(suffix) && !current.contains(name))
    }
}

fn failures(report: &Report) -> BTreeMap<String, String> {
    let files = report.results.executions.iter().map(|execution| {
        let failed = execution.run.failed.iter();
        let lines: BTreeSet<_> = failed.map(|f| harmless(&f.test.name.0) + "\n").collect();
        (execution.id.to_string(), String::from_iter(lines))
    });
    files.filter(|(_, text)| !text.is_empty()).collect()
}

impl Drop for Folder {
    /// A build that fails leaves logs and no results.
    fn drop(&mut self) {
        // At worst, the next run leaves these logs in place.
        let _ = self.claim_logs();
    }
}
