//! Finds the files that a failing test left behind. It deletes none.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

use jriffle_jvm::session::JvmLog;
use walkdir::WalkDir;

use crate::project::Project;

/// Folders that build tools fill anew in each run.
const OF_TOOLS: [&str; 7] = [
    ".git",
    ".gradle",
    "node_modules",
    "surefire",
    "surefire-reports",
    "failsafe-reports",
    "test-results",
];
/// File times are coarser than the clock.
const CLOCK_SLACK: Duration = Duration::from_secs(1);

/// The outermost files and folders that came into being while the tests of `jvms` ran, relative to their JVM's folder.
pub fn written_by(jvms: &[JvmLog]) -> Vec<String> {
    let mut spans = BTreeMap::<_, Vec<_>>::new();
    for log in jvms.iter().filter(|log| !log.records.is_empty()) {
        spans.entry(&log.jvm.folder).or_default().extend(log.span());
    }
    let mut written = BTreeSet::new();
    for (folder, spans) in spans {
        let entries = WalkDir::new(folder)
            .min_depth(1)
            .into_iter()
            .filter_entry(|entry| {
                if is_of_tools(entry) {
                    return false;
                }
                let created = entry.metadata().ok().and_then(|file| file.created().ok());
                let is_new =
                    created.is_some_and(|time| spans.iter().any(|span| span.contains(&time)));
                let name = entry
                    .path()
                    .strip_prefix(folder)
                    .ok()
                    .and_then(Path::to_str);
                written.extend(
                    name.filter(|name| is_new && !name.contains(char::is_control))
                        .map(|name| name.replace('\\', "/")),
                );
                !is_new
            });
        entries.for_each(drop);
    }
    written.into_iter().collect()
}

fn is_of_tools(entry: &walkdir::DirEntry) -> bool {
    OF_TOOLS.iter().any(|name| entry.file_name() == *name)
}

pub struct Leftovers {
    project: PathBuf,
    results: PathBuf,
    began: SystemTime,
    after_stock_run: OnceLock<HashSet<PathBuf>>,
}

impl Leftovers {
    pub fn watch(project: &Project) -> Self {
        let results = project
            .logs
            .parent()
            .filter(|folder| *folder != project.folder);
        Self {
            project: project.folder.clone(),
            results: results.unwrap_or(&project.logs).into(),
            began: SystemTime::now() - CLOCK_SLACK,
            after_stock_run: OnceLock::new(),
        }
    }

    pub fn stock_run_ended(&self) {
        self.after_stock_run.get_or_init(|| self.files().collect());
    }

    fn files(&self) -> impl Iterator<Item = PathBuf> {
        let entries = WalkDir::new(&self.project).min_depth(1).into_iter();
        let entries =
            entries.filter_entry(|entry| entry.path() != self.results && !is_of_tools(entry));
        entries.flatten().map(walkdir::DirEntry::into_path)
    }

    /// The files that a failure's `message` names and that have changed since we began, or else those that are new since the stock run.
    pub fn behind(&self, message: &str) -> Vec<String> {
        let words = HashSet::<_>::from_iter(
            message.split(|c: char| c.is_whitespace() || "\"'<>[](),".contains(c)),
        );
        let is_named = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            path.is_file()
                && words.iter().any(|word| {
                    word.trim_end_matches([':', '.']).rsplit(['/', '\\']).next() == Some(&name)
                })
        };
        let has_changed = |path: &PathBuf| {
            path.metadata()
                .and_then(|file| file.modified())
                .is_ok_and(|time| time >= self.began)
        };
        let outside = words
            .iter()
            .copied()
            .chain([message])
            .map(PathBuf::from)
            .filter(|path| path.is_absolute());
        let mut files = Vec::from_iter(
            self.files()
                .filter(is_named)
                .chain(outside)
                .filter(has_changed),
        );
        if files.is_empty() {
            let known = self.after_stock_run.get_or_init(HashSet::new);
            files.extend(self.files().filter(|path| !known.contains(path)));
        }
        let shown = |path: &PathBuf| {
            Path::display(path.strip_prefix(&self.project).unwrap_or(path)).to_string()
        };
        let mut files = Vec::from_iter(files.iter().map(shown));
        files.sort();
        files.dedup();
        files
    }
}
