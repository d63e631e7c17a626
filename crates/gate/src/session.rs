//! The folder through which the gate and the steps of its build talk.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use jriffle_jvm::Error;
use jriffle_jvm::scratch::Scratch;
use jriffle_report::GatedSuite;
use serde::{Deserialize, Serialize};

const SETTINGS: &str = "gate.json";
const STEPS: &str = "steps";

#[derive(Serialize, Deserialize)]
pub struct Settings {
    /// Modules are named from here.
    pub folder: PathBuf,
    pub has_baseline: bool,
}

impl Settings {
    /// The baseline is copied, so that a build which changes or cleans it away changes nothing.
    pub fn write(&self, baseline: &[u8]) -> Result<Scratch, Error> {
        let (session, failed) = (Scratch::new()?, Error::TemporaryFolder);
        let program = jriffle_process::own_path().map_err(failed)?;
        session.write("jriffle", program.as_os_str().as_encoded_bytes())?;
        session.write(
            SETTINGS,
            serde_json::to_vec(self).map_err(|it| failed(it.into()))?,
        )?;
        fs::write(baseline_in(session.path()), baseline).map_err(failed)?;
        fs::create_dir(session.path().join(STEPS)).map_err(failed)?;
        Ok(session)
    }

    pub fn read(session: &Path) -> Result<Self, Error> {
        let read = || -> io::Result<Self> {
            Ok(serde_json::from_slice(&fs::read(session.join(SETTINGS))?)?)
        };
        read().map_err(Error::reading(session))
    }
}

pub fn baseline_in(session: &Path) -> PathBuf {
    session.join("baseline.txt")
}

/// The steps of a parallel build each write a file of their own.
pub fn add(session: &Path, suite: &GatedSuite) -> Result<(), Error> {
    let write = || -> io::Result<()> {
        let (mut file, _) = tempfile::NamedTempFile::new_in(session.join(STEPS))?.keep()?;
        file.write_all(&serde_json::to_vec(suite)?)
    };
    write().map_err(Error::TemporaryFolder)
}

/// In the order in which they began.
pub fn suites(session: &Path) -> Result<Vec<GatedSuite>, Error> {
    let suite =
        |file: io::Result<fs::DirEntry>| Ok(serde_json::from_slice(&fs::read(file?.path())?)?);
    let read = || {
        fs::read_dir(session.join(STEPS))?
            .map(suite)
            .collect::<io::Result<Vec<GatedSuite>>>()
    };
    let mut suites = read().map_err(Error::TemporaryFolder)?;
    suites.sort_by_key(|it| it.time);
    Ok(suites)
}
