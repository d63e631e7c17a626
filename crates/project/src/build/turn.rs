//! Two builds in one folder would overwrite each other's files, so they take turns, also across processes.

use std::fs::{self, File, TryLockError};
use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

use jriffle_process::interrupted;

use crate::error::Error;

const POLL: Duration = Duration::from_millis(50);

/// The turn lasts until the file is dropped. Where nothing can be locked, the build goes ahead.
pub fn take_turn(lock: &Path, on_wait: impl FnOnce()) -> Result<Option<File>, Error> {
    let _ = lock.parent().map(fs::create_dir_all);
    let Ok(file) = File::create(lock) else {
        return Ok(None);
    };
    let mut on_wait = Some(on_wait);
    while let Err(TryLockError::WouldBlock) = file.try_lock() {
        if interrupted() {
            return Err(jriffle_process::Error::Interrupted.into());
        }
        if let Some(say) = on_wait.take() {
            say();
        }
        sleep(POLL);
    }
    Ok(Some(file))
}
