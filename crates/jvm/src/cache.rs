//! The per-user cache of boot jars, and of what else is derived from a JDK.

use std::fs::{self, File};
use std::path::{self, PathBuf};
use std::time::UNIX_EPOCH;
use std::{env, io};

use etcetera::BaseStrategy;
use jriffle_analysis::nulls::JdkNulls;
use jriffle_instrumenter::{BUILD_ID, Jdk, Options, instrument, write_agent_jar};
use sha2::{Digest, Sha256};

use crate::Error;
use crate::invocation::modules;

#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
pub struct Cache {
    folder: PathBuf,
}

impl Cache {
    /// `JRIFFLE_CACHE_DIR`, or else `jriffle` in the platform's cache folder.
    pub fn for_user() -> Result<Self, Error> {
        let folder = match env::var_os("JRIFFLE_CACHE_DIR") {
            Some(folder) if !folder.is_empty() => PathBuf::from(folder),
            _ => etcetera::choose_base_strategy()
                .map_err(|_| Error::NoCache)?
                .cache_dir()
                .join("jriffle"),
        };
        // The JVM may start in another folder, and ignores a patch that it cannot find.
        match path::absolute(&folder) {
            Ok(folder) => Ok(Self { folder }),
            Err(cause) => Err(Error::Cache { folder, cause }),
        }
    }

    /// The boot jar for `jdk`, made on first use. Any number of processes may call this at once.
    pub fn boot_jar(&self, jdk: &Jdk) -> Result<PathBuf, Error> {
        let key = key(jdk)?;
        let jar = self.folder.join(format!("jdk{}-{key}.jar", jdk.feature));
        let is_ready = || {
            let others_are_whole =
                modules::jars_beside(&jar).is_ok_and(|jars| jars.values().all(|jar| is_whole(jar)));
            is_whole(&jar) && (jdk.feature == 8 || others_are_whole)
        };
        if is_ready() {
            return Ok(jar);
        }
        // The write is atomic anyway. The lock saves repeated work, and Windows cannot replace a jar in use.
        let _lock = self.lock().map_err(|cause| self.unwritable(cause))?;
        if !is_ready() {
            let options = Options {
                modules: Some(modules::folder_beside(&jar)),
                ..Options::default()
            };
            if let Some(warning) = instrument(&jdk.source, &jar, &options)?.warning() {
                eprintln!("{warning}");
            }
        }
        Ok(jar)
    }

    /// The test agent. Beside it is the path of this program, which the agent calls back even from an IDE.
    pub fn agent_jar(&self) -> Result<PathBuf, Error> {
        let folder = self.folder.join(format!("agent-{BUILD_ID}"));
        let jar = folder.join("agent.jar");
        let unwritable = |cause| self.unwritable(cause);
        let program = jriffle_process::own_path().map_err(unwritable)?;
        let program = program.as_os_str().as_encoded_bytes();
        let is_current = || {
            is_whole(&jar) && fs::read(folder.join("jriffle")).is_ok_and(|known| known == program)
        };
        if !is_current() {
            let _lock = self.lock().map_err(unwritable)?;
            fs::create_dir_all(&folder).map_err(unwritable)?;
            fs::write(folder.join("jriffle"), program).map_err(unwritable)?;
            if !is_whole(&jar) {
                write_agent_jar(&jar)?;
            }
        }
        Ok(jar)
    }

    /// The nullable methods of `jdk`, derived on first use, or each time if the cache cannot be written.
    pub fn jdk_nulls(&self, jdk: &Jdk) -> Result<JdkNulls, Error> {
        let version = Sha256::digest(JdkNulls::version());
        let name = format!("jdk{}-{}-nulls-{version:.12x}.json", jdk.feature, key(jdk)?);
        let file = self.folder.join(name);
        let stored = || serde_json::from_slice(&fs::read(&file).ok()?).ok();
        if let Some(nulls) = stored() {
            return Ok(nulls);
        }
        let _lock = self.lock();
        if let Some(nulls) = stored() {
            return Ok(nulls);
        }
        let nulls = JdkNulls::derive(&jdk.source).map_err(Error::JdkClasses)?;
        let store = || -> io::Result<()> {
            let staged = tempfile::NamedTempFile::new_in(&self.folder)?;
            fs::write(&staged, serde_json::to_vec(&nulls)?)?;
            staged.persist(&file)?;
            Ok(())
        };
        // Without the file, the next run is only slower.
        let _ = store();
        Ok(nulls)
    }

    /// A file that belongs to the project in `folder`. Its own folder may not exist yet.
    pub fn of_project(&self, folder: &path::Path, extension: &str) -> PathBuf {
        let digest = Sha256::digest(folder.as_os_str().as_encoded_bytes());
        let name = format!("{digest:.24x}.{extension}");
        self.folder.join("projects").join(name)
    }

    fn unwritable(&self, cause: io::Error) -> Error {
        let folder = self.folder.clone();
        Error::Cache { folder, cause }
    }

    fn lock(&self) -> io::Result<File> {
        fs::create_dir_all(&self.folder)?;
        let file = File::create(self.folder.join("lock"))?;
        match file.lock() {
            Err(error) if error.kind() != io::ErrorKind::Unsupported => Err(error),
            _ => Ok(file),
        }
    }
}

/// Changes when jriffle does, and when the JDK is updated in place.
fn key(jdk: &Jdk) -> Result<String, Error> {
    let unreadable = Error::reading(&jdk.source);
    let source = dunce::canonicalize(&jdk.source).map_err(unreadable)?;
    let metadata = fs::metadata(&source).map_err(unreadable)?;
    let modified = metadata
        .modified()
        .map_err(unreadable)?
        .duration_since(UNIX_EPOCH)
        .unwrap_or_default();
    let digest = Sha256::new()
        .chain_update(format!("{BUILD_ID}\0{}\0", jdk.runtime_version))
        .chain_update(metadata.len().to_le_bytes())
        .chain_update(modified.as_nanos().to_le_bytes())
        .chain_update(source.as_os_str().as_encoded_bytes())
        .finalize();
    Ok(format!("{digest:.24x}"))
}

/// Whether the jar still ends in a zip end record. JDK 8 would ignore one that a crash cut short, and run unshuffled.
fn is_whole(jar: &path::Path) -> bool {
    const END_RECORD: &[u8] = b"PK\x05\x06";
    // Room for the record and a short archive comment.
    const TAIL: u64 = 1024;
    let read_tail = || -> io::Result<Vec<u8>> {
        use io::{Read, Seek};
        let mut file = File::open(jar)?;
        file.seek(io::SeekFrom::Start(
            file.metadata()?.len().saturating_sub(TAIL),
        ))?;
        let mut tail = Vec::new();
        file.read_to_end(&mut tail)?;
        Ok(tail)
    };
    read_tail().is_ok_and(|tail| {
        tail.windows(22)
            .any(|record| record.starts_with(END_RECORD))
    })
}
