//! The folder through which we talk to the agent during one run.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde::{Deserialize, Serialize};

use super::exchange::{Exchange, plan_file};
use crate::invocation::{Invocation, words};
use crate::plan::Plan;
use crate::{Cache, Error, Java};

pub const TOOL_OPTIONS: &str = "JAVA_TOOL_OPTIONS";
pub const RELAUNCHED: &str = "-Djriffle.relaunched=true";
const STORED: &str = "session.json";

/// What every test JVM of a session gets. It is stored for the `jriffle` processes that the build starts.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Setup {
    pub plan: Plan,
    pub jvm_flags: Vec<String>,
    /// A folder for what Maven installs. It lasts for the whole command, since test JVMs load jars from it.
    pub installed: PathBuf,
    pub agent: PathBuf,
    pub cache: Cache,
}

impl Setup {
    pub fn read(session: &Path) -> Result<Self, Error> {
        let read = || -> std::io::Result<Self> {
            Ok(serde_json::from_slice(&fs::read(session.join(STORED))?)?)
        };
        read().map_err(Error::reading(session))
    }

    pub fn agent_flags(&self, session: Option<&Path>) -> Vec<OsString> {
        let flag = |name: &str, path: &Path| OsString::from_iter([name.as_ref(), path.as_os_str()]);
        let mut flags = vec![flag("-javaagent:", &self.agent)];
        if let Some(folder) = session {
            flags.push(flag("-Djriffle.session=", folder));
            flags.push(flag("-Djriffle.plan=@", &plan_file(folder)));
        }
        flags
    }

    /// `invocation` with the agent and, where the plan needs it, the boot jar.
    pub fn apply(
        &self,
        mut invocation: Invocation,
        java: &Java,
        session: Option<&Path>,
    ) -> Result<Invocation, Error> {
        let mut flags = self.agent_flags(session);
        flags.extend(session.map(|_| RELAUNCHED.into()));
        flags.extend(self.jvm_flags.iter().map(Into::into));
        invocation.arguments.splice(0..0, flags);
        if !self.plan.needs_boot_jar {
            return Ok(invocation);
        }
        let (jar, file) = (self.cache.boot_jar(&java.jdk)?, session.map(plan_file));
        invocation.shuffled(java.jdk.feature, &jar, &self.plan, file.as_deref())
    }
}

pub struct Session {
    pub exchange: Exchange,
    pub setup: Setup,
}

impl Session {
    pub fn new(setup: Setup) -> Result<Self, Error> {
        let failed = Error::TemporaryFolder;
        let exchange = Exchange::new(&setup.plan.entries)?;
        let session = Self { exchange, setup };
        let stored = serde_json::to_vec(&session.setup).map_err(|cause| failed(cause.into()))?;
        session.write(STORED, stored)?;
        let program = jriffle_process::own_path().map_err(failed)?;
        session.write("jriffle", program.as_os_str().as_encoded_bytes())?;
        Ok(session)
    }

    pub fn path(&self) -> &Path {
        self.exchange.folder.path()
    }

    pub fn is_stock(&self) -> bool {
        self.setup.plan.id.is_none()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<PathBuf, Error> {
        self.exchange.folder.write(name, contents)
    }

    /// The variable that loads the agent into every JVM, ahead of the user's own agents.
    pub fn tool_options(&self) -> (&'static str, OsString) {
        let mut value = words::to_variable(&self.setup.agent_flags(Some(self.path())));
        if let Some(users) = env::var_os(TOOL_OPTIONS) {
            value.push(" ");
            value.push(users);
        }
        (TOOL_OPTIONS, value)
    }
}
