//! The folder through which we talk to the agent during one run.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use jriffle_engine::Surrounding;
use jriffle_model::{DelayLimits, ExecutionId};
use serde::{Deserialize, Serialize};

use crate::invocation::words;
use crate::invocation::{Invocation, Shuffle};
use crate::scratch::Scratch;
use crate::{Cache, Error, Java};

pub const TOOL_OPTIONS: &str = "JAVA_TOOL_OPTIONS";
pub const RELAUNCHED: &str = "-Djriffle.relaunched=true";
const PLAN: &str = "plan.json";
/// The agent deletes it when it cannot write, which works on a full disk too.
const INTACT: &str = "intact";

/// What every test JVM of a session gets. It is stored for the `jriffle` processes that the build starts.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Plan {
    /// None for the stock JDK.
    pub id: Option<ExecutionId>,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub jvm_flags: Vec<String>,
    /// Whether the boot jar also records clock, random and environment reads.
    pub entropy: bool,
    pub surroundings: Option<Vec<Surrounding>>,
    pub is_traced: bool,
    pub delay_limits: DelayLimits,
    /// A folder for what Maven installs. It lasts for the whole command, since test JVMs load jars from it.
    pub installed: PathBuf,
    pub agent: PathBuf,
    pub cache: Cache,
}

impl Plan {
    pub fn read(session: &Path) -> Result<Self, Error> {
        let path = session.join(PLAN);
        let plan = fs::read(&path).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?));
        plan.map_err(|cause| Error::Read { path, cause })
    }

    pub fn agent_flags(&self, session: Option<&Path>) -> Vec<OsString> {
        let flag = |name: &str, path: &Path| OsString::from_iter([name.as_ref(), path.as_os_str()]);
        let session = session.map(|folder| flag("-Djriffle.session=", folder));
        [flag("-javaagent:", &self.agent)]
            .into_iter()
            .chain(session)
            .collect()
    }

    /// `invocation` with the agent and, where the ID needs it, the boot jar.
    pub fn apply(
        &self,
        mut invocation: Invocation,
        java: &Java,
        session: Option<&Path>,
    ) -> Result<Invocation, Error> {
        let mut flags = self.agent_flags(session);
        flags.extend(session.map(|_| RELAUNCHED.into()));
        flags.extend(self.jvm_flags.iter().map(Into::into));
        let arranged = self.id.filter(|id| id.mode.arranges_tests());
        flags.extend(arranged.map(|id| format!("-Djriffle.arranged={id}").into()));
        invocation.arguments.splice(0..0, flags);
        let (Some(id), None) = (self.id, arranged) else {
            return Ok(invocation);
        };
        let shuffle = Shuffle {
            include: self.include.clone(),
            exclude: self.exclude.clone(),
            surroundings: self.surroundings.clone(),
            is_traced: self.is_traced,
            delay_limits: self.delay_limits,
            ..id.into()
        };
        let jar = match self.entropy {
            true => self.cache.entropy_boot_jar(&java.jdk)?,
            false => self.cache.boot_jar_for(Some(id.mode), &java.jdk)?,
        };
        invocation.shuffled(java.jdk.feature, &jar, &shuffle)
    }
}

pub struct Session {
    folder: Scratch,
    pub plan: Plan,
}

impl Session {
    pub fn new(plan: Plan) -> Result<Self, Error> {
        let failed = Error::TemporaryFolder;
        let folder = Scratch::new()?;
        let session = Self { folder, plan };
        fs::create_dir(session.events()).map_err(failed)?;
        session.write(INTACT, "")?;
        session.write(
            PLAN,
            serde_json::to_vec(&session.plan).map_err(|cause| failed(cause.into()))?,
        )?;
        session.write(
            "jriffle",
            jriffle_process::own_path()
                .map_err(failed)?
                .as_os_str()
                .as_encoded_bytes(),
        )?;
        Ok(session)
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn events(&self) -> PathBuf {
        self.path().join("events")
    }

    pub fn is_stock(&self) -> bool {
        self.plan.id.is_none()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<PathBuf, Error> {
        self.folder.write(name, contents)
    }

    /// Fails if the disk filled up during the run, which would pass for a test that ended its JVM.
    pub fn check_intact(&self) -> Result<(), Error> {
        if !self.path().join(INTACT).exists() {
            return Err(Error::TemporaryFolder(io::ErrorKind::StorageFull.into()));
        }
        self.write(INTACT, [0; 1 << 14]).map(drop)
    }

    /// Writes nothing for no entries: a missing list restricts nothing.
    pub fn write_list(
        &self,
        name: &str,
        entries: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<(), Error> {
        let mut text = String::new();
        for entry in entries {
            text.extend([entry.as_ref(), "\n"]);
        }
        if !text.is_empty() {
            self.write(name, text)?;
        }
        Ok(())
    }

    /// The variable that loads the agent into every JVM, ahead of the user's own agents.
    pub fn tool_options(&self) -> (&'static str, OsString) {
        let mut value = words::to_variable(&self.plan.agent_flags(Some(self.path())));
        if let Some(users) = env::var_os(TOOL_OPTIONS) {
            value.push(" ");
            value.push(users);
        }
        (TOOL_OPTIONS, value)
    }
}
