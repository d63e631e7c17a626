//! Our time in the user's project: from the start of a build until no build of ours runs there any more.

use std::fs::File;
use std::path::PathBuf;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::reports::KeptReports;
use crate::error::Error;

pub struct Visit {
    pub reports: KeptReports,
    /// Keeps other processes out until the reports are back.
    pub turn: Option<File>,
}

/// Scripts that run side by side share one visit.
#[derive(Default)]
pub struct Visits(Mutex<Weak<Visit>>);

impl Visits {
    /// Runs `build`, which may ask for the reports that it wrote. However it ends, the old reports come back.
    pub fn during<T>(
        &self,
        begin: impl FnOnce() -> Result<Visit, Error>,
        build: impl FnOnce(&dyn Fn() -> Vec<PathBuf>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let visit = {
            let mut current = self.0.lock();
            let visit = current
                .upgrade()
                .map_or_else(|| begin().map(Arc::new), Ok)?;
            *current = Arc::downgrade(&visit);
            visit
        };
        let built = build(&|| visit.reports.written().collect());
        let _alone = self.0.lock();
        if let Some(Visit { reports, turn }) = Arc::into_inner(visit) {
            reports.put_back()?;
            drop(turn);
        }
        built
    }
}
