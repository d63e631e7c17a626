//! Shows a command's progress, and saves its results as they come.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use jriffle_model::Results;
use jriffle_project::{Observer, Progress};
use jriffle_report::{Folder, Report};
use parking_lot::Mutex;

use crate::conclusion::Conclusion;
use crate::error::Error;
use crate::progress::{ProgressDisplay, say};

pub struct Recorder<'a> {
    display: ProgressDisplay,
    conclusion: Option<&'a Conclusion>,
    pub folder: Mutex<&'a mut Folder>,
    /// Until then, the folder holds only an earlier command's results.
    has_saved: AtomicBool,
}

pub fn record<T>(
    folder: &mut Folder,
    conclusion: &Conclusion,
    job: impl FnOnce(&dyn Observer) -> Result<T, jriffle_project::Error>,
) -> Result<T, Error> {
    let kept = format!("the results so far are in {}", folder.html().display());
    Recorder::new(folder, Some(conclusion)).run(&kept, |recorder| Ok(job(recorder)?))
}

impl<'a> Recorder<'a> {
    pub fn new(folder: &'a mut Folder, conclusion: Option<&'a Conclusion>) -> Self {
        Self {
            display: ProgressDisplay::start(),
            conclusion,
            folder: Mutex::new(folder),
            has_saved: false.into(),
        }
    }

    /// Says `kept` if `job` is interrupted after it has saved something.
    pub fn run<T>(
        self,
        kept: &str,
        job: impl FnOnce(&Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let done = job(&self);
        drop(self.display);
        if done.as_ref().is_err_and(Error::is_interruption) && self.has_saved.into_inner() {
            say(kept);
        }
        done
    }
}

impl Observer for Recorder<'_> {
    fn progress(&self, progress: Progress) {
        self.display.show(progress);
    }

    fn save(&self, results: &Results) -> io::Result<()> {
        let mut report = Report::from(results.clone());
        if let Some(conclusion) = self.conclusion {
            conclusion.accept(&mut report);
        }
        self.folder.lock().save(&report).map_err(io::Error::other)?;
        self.has_saved.store(true, Ordering::Relaxed);
        Ok(())
    }
}
