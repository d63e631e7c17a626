//! Shows a command's progress, and saves its results as they come.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use jriffle_investigate::Error;
use jriffle_model::Results;
use jriffle_project::{Observer, Progress};
use jriffle_report::{Folder, Report};

use crate::conclusion::Conclusion;
use crate::progress::{ProgressDisplay, say};

struct Recorder<'a> {
    display: ProgressDisplay,
    conclusion: &'a Conclusion,
    folder: Mutex<&'a mut Folder>,
    /// Until then, the folder holds only an earlier command's results.
    has_saved: &'a AtomicBool,
}

pub fn record<T>(
    folder: &mut Folder,
    conclusion: &Conclusion,
    job: impl FnOnce(&dyn Observer) -> Result<T, Error>,
) -> Result<T, Error> {
    let (page, has_saved) = (folder.html(), AtomicBool::new(false));
    let results = job(&Recorder {
        display: ProgressDisplay::start(),
        conclusion,
        folder: Mutex::new(folder),
        has_saved: &has_saved,
    });
    if results.as_ref().is_err_and(Error::is_interruption) && has_saved.into_inner() {
        say(&format!("the results so far are in {}", page.display()));
    }
    results
}

impl Observer for Recorder<'_> {
    fn progress(&self, progress: Progress) {
        self.display.show(progress);
    }

    fn save(&self, results: &Results) -> io::Result<()> {
        let mut folder = self.folder.lock().unwrap_or_else(PoisonError::into_inner);
        let mut report = Report::from(results.clone());
        self.conclusion.accept(&mut report);
        folder.save(&report).map_err(io::Error::other)?;
        self.has_saved.store(true, Ordering::Relaxed);
        Ok(())
    }
}
