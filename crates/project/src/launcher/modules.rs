//! Tells apart tests of one name in two modules, in what the agent reports and in what it is told.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use jriffle_engine::{Ending, ITEM_END, Observation, Step};
use jriffle_jvm::session::JvmLog;
use jriffle_model::{Receipt, TestId};
use parking_lot::Mutex;

use crate::error::Error;

/// A JVM's folder and a class's origin, as the agent spells them. Each is empty outside the project,
/// where it may be a temporary folder with a new name in each run.
type Place = [String; 2];

pub struct Modules {
    project: PathBuf,
    /// For each class, its modules.
    places: Mutex<HashMap<String, Vec<(String, Place)>>>,
}

impl Modules {
    pub fn of(project: &Path) -> Result<Self, Error> {
        let project = dunce::canonicalize(project).map_err(jriffle_jvm::Error::reading(project))?;
        let places = Mutex::default();
        Ok(Self { project, places })
    }

    fn relative(&self, path: &Path) -> Option<String> {
        let real = dunce::canonicalize(path).unwrap_or_else(|_| path.into());
        jriffle_layout::name_in(&self.project, &real)
    }

    /// A module is the JVM's folder. A second class of one name in one folder takes its origin for that.
    fn module(&self, class: &str, paths: [Option<&Path>; 2]) -> String {
        let inside = paths.map(|path| self.relative(path?));
        let place = [0, 1].map(|at| {
            inside[at]
                .as_ref()
                .and(paths[at])
                .map_or(String::new(), |path| path.display().to_string())
        });
        let mut places = self.places.lock();
        let known = places.entry(class.to_owned()).or_default();
        // A class that dies while it is being discovered has no origin yet.
        let fits = |other: &Place| {
            other[0] == place[0]
                && (other[1] == place[1] || place[1].is_empty() || other[1].is_empty())
        };
        if let Some((module, _)) = known.iter().find(|(_, other)| fits(other)) {
            return module.clone();
        }
        let [folder, origin] = inside.map(Option::unwrap_or_default);
        let is_taken = known.iter().any(|(module, _)| *module == folder);
        let module = if is_taken { origin } else { folder };
        known.push((module.clone(), place));
        module
    }

    /// One for each of the log's records.
    pub fn tests_of(&self, log: &JvmLog) -> Vec<TestId> {
        let mut modules: HashMap<&str, String> = HashMap::new();
        let ids = log.records.iter().map(|record| {
            let (name, origin) = (&record.start.name, record.start.origin.as_deref());
            let module = modules
                .entry(name.class())
                .or_insert_with(|| self.module(name.class(), [Some(&log.jvm.folder), origin]));
            TestId::new(module, &name.0)
        });
        ids.collect()
    }

    pub fn observe(&self, log: &JvmLog, seen: &mut Observation) {
        let (mut steps, mut containers) = (Vec::new(), BTreeSet::new());
        for (record, test) in log.records.iter().zip(self.tests_of(log)) {
            // Only Jupiter reports a method around its cases.
            if containers.insert(test.method()) && test.method() != test {
                steps.push(Step {
                    is_container: true,
                    ..Step::new(test.method(), Ending::Passed)
                });
            }
            let start = record.start.clone();
            steps.push(Step {
                display: start.display,
                root: start.root,
                row: start.row,
                is_container: start.container,
                is_ordered: start.ordered,
                is_pooled: start.pooled,
                opts_out: start.unshuffled,
                millis: record.millis,
                ..Step::new(test, record.ending.clone())
            });
        }
        if !steps.is_empty() {
            seen.receipts.push(Receipt {
                id: log.jvm.id,
                jdk: log.jvm.jdk.clone(),
                module: self.relative(&log.jvm.folder).unwrap_or_default(),
                tests: steps.iter().filter(|step| step.is_test()).count(),
                choices: log.choices,
            });
            seen.add_jvm(steps);
        }
    }

    /// Values for the agent's `only`, `skip` and `spared`.
    pub fn entries(&self, tests: &[TestId]) -> Vec<String> {
        let places = self.places.lock();
        let entries = tests.iter().flat_map(|TestId { module, name }| {
            let own = places
                .get(name.class())
                .into_iter()
                .flatten()
                .filter(move |(known, _)| known == module);
            own.map(move |(_, [folder, origin])| {
                format!("{name}{ITEM_END}{folder}{ITEM_END}{origin}")
            })
        });
        entries.collect()
    }
}
