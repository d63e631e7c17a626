//! The file that holds one run's reads.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use jriffle_engine::{ProgramOutcome, Read};
use jriffle_model::TestId;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::Error;

const FORMAT: &str = "jriffle-entropy-bundle";
const SCHEMA: u64 = 1;
/// About four million reads.
const MAX_BYTES: u64 = 1 << 30;

#[derive(Debug, Serialize, Deserialize)]
pub struct Bundle {
    /// The main class, or the test.
    pub program: String,
    pub arguments_digest: String,
    pub outcome: ProgramOutcome,
    pub reads: Vec<Read>,
}

#[derive(Deserialize)]
struct Header {
    format: String,
    schema: u64,
}

#[derive(Serialize, Deserialize)]
struct Stored<B> {
    format: String,
    schema: u64,
    checksum: String,
    #[serde(flatten)]
    bundle: B,
}

impl Bundle {
    pub fn of_test(test: &TestId, reads: Vec<Read>) -> Self {
        Self {
            program: test.name.0.clone(),
            arguments_digest: String::new(),
            outcome: ProgramOutcome {
                fingerprint: String::new(),
                exit: None,
            },
            reads,
        }
    }

    /// `fits` is asked about the test that it was recorded for.
    pub fn read_for(path: &Path, fits: impl Fn(&str) -> bool) -> Result<Self, Error> {
        match Self::read(path)? {
            bundle if fits(&bundle.program) => Ok(bundle),
            bundle => Err(bad(path, format!("it was recorded for {}", bundle.program))),
        }
    }

    /// A damaged value would otherwise surface as an exception inside the program.
    fn checksum(&self) -> String {
        let mut digest = Sha256::new_with_prefix(&self.outcome.fingerprint);
        self.reads
            .iter()
            .for_each(|read| digest.update(read.line()));
        format!("{:.16x}", digest.finalize())
    }

    /// In one step, and readable by its owner alone.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        let stored = Stored {
            format: FORMAT.to_owned(),
            schema: SCHEMA,
            checksum: self.checksum(),
            bundle: self,
        };
        let write = || {
            let mut out = BufWriter::new(tempfile::NamedTempFile::new_in(folder_of(path))?);
            serde_json::to_writer_pretty(&mut out, &stored)?;
            writeln!(out)?;
            out.into_inner()?.persist(path)?;
            Ok(())
        };
        Ok(write().map_err(jriffle_jvm::Error::writing(path))?)
    }

    /// Fails before any run is spent if `path` cannot be written, or is some other file.
    pub fn check_destination(path: &Path) -> Result<(), Error> {
        if fs::metadata(path).is_ok_and(|file| file.len() > 0) {
            Self::header(path, &Self::text(path)?)?;
        }
        tempfile::tempfile_in(folder_of(path)).map_err(jriffle_jvm::Error::writing(path))?;
        Ok(())
    }

    fn text(path: &Path) -> Result<String, Error> {
        let unreadable = |cause: io::Error| bad(path, format!("it cannot be read: {cause}"));
        if fs::metadata(path).map_err(unreadable)?.len() > MAX_BYTES {
            return Err(bad(path, "it is larger than 1 GiB"));
        }
        let text = fs::read_to_string(path).map_err(unreadable)?;
        Ok(text.trim_start_matches('\u{feff}').to_owned())
    }

    fn header(path: &Path, text: &str) -> Result<Header, Error> {
        let header: Header = serde_json::from_str(text)
            .map_err(|cause| bad(path, format!("it is damaged or is no bundle: {cause}")))?;
        if header.format == FORMAT {
            Ok(header)
        } else {
            Err(bad(path, "it is no bundle"))
        }
    }

    pub fn read(path: &Path) -> Result<Self, Error> {
        let text = Self::text(path)?;
        let schema = Self::header(path, &text)?.schema;
        if schema != SCHEMA {
            return Err(bad(
                path,
                format!("it has schema {schema}, and this jriffle knows {SCHEMA}"),
            ));
        }
        let stored: Stored<Self> = serde_json::from_str(&text)
            .map_err(|cause| bad(path, format!("it is damaged: {cause}")))?;
        if stored.checksum != stored.bundle.checksum() {
            return Err(bad(path, "it is damaged: its checksum does not match"));
        }
        Ok(stored.bundle)
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

pub fn bad(path: &Path, problem: impl Into<String>) -> Error {
    let (path, problem) = (path.into(), problem.into());
    Error::Bundle { path, problem }
}
