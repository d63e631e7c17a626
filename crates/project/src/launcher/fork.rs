//! One test JVM of the stock run, which can be started again without the build tool.

use std::collections::HashMap;
use std::env;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use jriffle_engine::ITEM_END;
use jriffle_jvm::Java;
use jriffle_jvm::invocation::Invocation;
use jriffle_jvm::session::{JvmLog, Launch, Session};
use jriffle_model::TestId;

use super::modules::Modules;
use crate::Error;

const DRIVER: &str = "dev.jriffle.agent.Driver";
const BRIEF_MILLIS: u64 = 1000;

pub struct Fork {
    pub java_home: PathBuf,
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
    millis: u64,
}

impl Fork {
    pub fn new(log: JvmLog, modules: &Modules) -> Self {
        let mut methods: HashMap<TestId, Method> = HashMap::new();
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
                method.millis += record.millis;
            }
        }
        Self {
            java_home: log.jvm.java_home,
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

    /// The command that runs those of `steps` that are this fork's, through the agent's own driver.
    pub fn command(
        &self,
        session: &Session,
        steps: &[TestId],
        folder: &Path,
    ) -> Result<Command, Error> {
        let launch = self
            .launch
            .as_ref()
            .expect("only a fork that can start is started");
        let tests = Vec::from_iter(steps.iter().filter_map(|step| self.methods.get(step)));
        let mut lines = Vec::from_iter(tests.iter().flat_map(|test| &test.steps));
        // Steps in the stock run's order keep that order in each root.
        if tests.is_sorted_by(|a, b| a.steps[0].0 < b.steps[0].0) {
            lines.sort();
        }
        let plan = &session.exchange;
        plan.add("step", lines.iter().map(|(_, line)| line))?;
        plan.add("assertions", launch.assertions.then_some(true))?;
        let java = Java::of_home_or_default(Some(&self.java_home))?;
        let ours = session.setup.plan.properties(java.jdk.feature);
        let properties = (launch.properties.iter())
            .filter(|(name, _)| ours.iter().all(|(own, _)| own != name))
            .map(|(name, value)| format!("{}={}", escaped(name), escaped(value)));
        plan.add("property", properties)?;

        let class_path = env::join_paths(&launch.class_path)
            .map_err(|_| jriffle_jvm::Error::SeparatorInPath(self.folder.clone()))?;
        // Old Gradles read the class path from stdin through a security manager of their own.
        let arguments = launch
            .arguments
            .iter()
            .filter(|flag| !flag.starts_with("-Djava.security.manager=worker.org.gradle."));
        let mut invocation = Invocation {
            folder: Some(folder.into()),
            ..Invocation::default()
        };
        // A brief run is mostly start-up, where the optimizing compiler only competes for the cores.
        if tests.iter().map(|test| test.millis).sum::<u64>() < BRIEF_MILLIS {
            invocation.arguments.push("-XX:TieredStopAtLevel=1".into());
        }
        // The JVM's input arguments hold those from JAVA_TOOL_OPTIONS and its kin, so these stay unset.
        invocation
            .arguments
            .extend(arguments.map(|flag| without_coverage(flag).into()));
        invocation
            .arguments
            .extend(["-cp".into(), class_path, DRIVER.into()]);

        let invocation = session
            .setup
            .apply(invocation, &java, Some(session.path()))?;

        let mut command = Command::new(&java.program);
        command.env_clear().envs(&launch.environment);
        Ok(invocation.applied_to(command))
    }
}

/// JaCoCo still rewrites the classes as in the stock run, but adds nothing to the build's data.
fn without_coverage(flag: &str) -> String {
    let agent = flag
        .strip_prefix("-javaagent:")
        .map(|rest| rest.split_once('=').unwrap_or((rest, "")));
    let is_jacoco = |jar: &str| {
        Path::new(jar)
            .file_name()
            .is_some_and(|name| name.to_string_lossy().contains("jacoco"))
    };
    match agent.filter(|(jar, _)| is_jacoco(jar)) {
        Some((jar, "")) => format!("-javaagent:{jar}=output=none"),
        Some(_) => format!("{flag},output=none"),
        None => flag.to_owned(),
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
