//! One test JVM of the stock run, which can be started again without the build tool.

use std::collections::HashMap;
use std::env;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use jriffle_engine::ITEM_END;
use jriffle_jvm::Java;
use jriffle_jvm::invocation::Invocation;
use jriffle_jvm::session::{JvmLog, Launch, Session};
use jriffle_model::TestId;

use super::flags;
use super::modules::Modules;
use super::own_classes::OwnClasses;
use super::work::Work;
use crate::Error;

pub const DRIVER: &str = "dev.jriffle.agent.Driver";
pub const WARM_DRIVER: &str = "dev.jriffle.agent.WarmDriver";

pub struct Fork {
    pub java_home: PathBuf,
    java: OnceLock<Java>,
    pub folder: PathBuf,
    pub launch: Option<Launch>,
    methods: HashMap<TestId, Method>,
}

#[derive(Default)]
struct Method {
    /// Its steps for the driver, each with its place in the stock run. It has one for each root that it ran in.
    steps: Vec<(usize, String)>,
    /// The driver cannot run a test that has no root.
    is_rootless: bool,
    work: Work,
}

impl Fork {
    pub fn new(log: JvmLog, modules: &Modules) -> Self {
        let mut methods: HashMap<TestId, Method> = HashMap::new();
        let works = Work::of_each(&log.records);
        for (place, (record, test)) in log.records.iter().zip(modules.tests_of(&log)).enumerate() {
            let start = &record.start;
            if !test.name.is_class() && record.ending.why_not_run().is_none() {
                let method = methods.entry(test.method()).or_default();
                let root = start.root.as_deref().unwrap_or_default();
                let step = format!(
                    "{}{ITEM_END}{root}{ITEM_END}{}",
                    start.framework,
                    test.name.method()
                );
                if method.steps.iter().all(|(_, known)| *known != step) {
                    method.steps.push((place, step));
                }
                method.is_rootless |= root.is_empty();
                method.work = method.work.and(works[place]);
            }
        }
        Self {
            java_home: log.jvm.java_home,
            java: OnceLock::new(),
            folder: log.jvm.folder,
            launch: log.launch,
            methods,
        }
    }

    pub fn holds(&self, method: &TestId) -> bool {
        self.methods.contains_key(method)
    }

    pub fn can_start(&self) -> bool {
        self.methods.is_empty()
            || self.launch.is_some() && self.methods.values().all(|method| !method.is_rootless)
    }

    pub fn launch(&self) -> &Launch {
        let launch = self.launch.as_ref();
        launch.expect("only a fork that can start is started")
    }

    pub fn java(&self) -> Result<&Java, Error> {
        if let Some(java) = self.java.get() {
            return Ok(java);
        }
        let java = Java::of_home_or_default(Some(&self.java_home))?;
        Ok(self.java.get_or_init(|| java))
    }

    /// A second loader cannot define the classes of a named module again.
    pub fn has_module_path(&self) -> bool {
        let mut arguments = self.launch().arguments.iter();
        arguments.any(|flag| flag.starts_with("--module-path"))
    }

    /// Adds to the plan those of `steps` that are this fork's, and what the build has set for them.
    pub fn plan(&self, session: &Session, steps: &[TestId], is_warm: bool) -> Result<(), Error> {
        let launch = self.launch();
        let tests = Vec::from_iter(steps.iter().filter_map(|step| self.methods.get(step)));
        let mut lines = Vec::from_iter(tests.iter().flat_map(|test| &test.steps));
        // Steps in the stock run's order keep that order in each root.
        if tests.is_sorted_by(|a, b| a.steps[0].0 < b.steps[0].0) {
            lines.sort();
        }
        let plan = &session.exchange;
        plan.add("step", lines.iter().map(|(_, line)| line))?;
        plan.add("assertions", launch.assertions.then_some(true))?;
        let ours = session.setup.plan.properties(self.java()?.jdk.feature);
        let builds = (launch.properties.iter())
            .filter(|(name, _)| ours.iter().all(|(own, _)| own != name))
            .map(|(name, value)| (name.as_str(), value));
        // A new JVM gets ours as flags.
        let ours = ours.iter().filter(|_| is_warm);
        let properties = builds.chain(ours.map(|(name, value)| (*name, value)));
        let line = |(name, value): (&str, &String)| format!("{}={}", escaped(name), escaped(value));
        Ok(plan.add("property", properties.map(line))?)
    }

    /// The JVM's options for a run of `steps`.
    pub fn arguments(&self, steps: &[TestId], own: &OwnClasses) -> Result<Vec<String>, Error> {
        let tests = steps.iter().filter_map(|step| self.methods.get(step));
        let work = tests.fold(Work::default(), |all, test| all.and(test.work));
        let jdk = self.java()?.jdk.feature;
        Ok(flags::of_fork(&self.launch().arguments, jdk, own, work))
    }

    /// The command that starts one of the agent's drivers.
    pub fn command(
        &self,
        session: &Session,
        arguments: Vec<String>,
        driver: &str,
        folder: &Path,
    ) -> Result<Command, Error> {
        let (launch, java) = (self.launch(), self.java()?);
        let class_path = env::join_paths(&launch.class_path)
            .map_err(|_| jriffle_jvm::Error::SeparatorInPath(self.folder.clone()))?;
        let program = ["-cp".into(), class_path, driver.into()];
        // The JVM's input arguments hold those from JAVA_TOOL_OPTIONS and its kin, so these stay unset.
        let invocation = Invocation {
            arguments: Vec::from_iter(arguments.into_iter().map(Into::into).chain(program)),
            folder: Some(folder.into()),
            ..Invocation::default()
        };
        let invocation = session
            .setup
            .apply(invocation, java, Some(session.path()))?;

        let mut command = Command::new(&java.program);
        command.env_clear().envs(&launch.environment);
        Ok(invocation.applied_to(command))
    }
}

/// As in a properties file.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for unit in text.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii_alphanumeric() || b"./-_".contains(&byte) => {
                escaped.push(byte.into())
            }
            _ => drop(write!(escaped, "\\u{unit:04x}")),
        }
    }
    escaped
}
