//! One test JVM of the stock run, which can be started again without the build tool.

use std::collections::HashSet;
use std::env;
use std::fmt::Write;
use std::path::PathBuf;
use std::process::Command;

use crate::session::{JvmLog, Launch, Record, Session};
use crate::{Error, Invocation, Java};

const DRIVER: &str = "dev.jriffle.agent.Driver";
const BRIEF_MILLIS: u64 = 1000;

pub struct Fork {
    pub module: String,
    pub java_home: PathBuf,
    folder: PathBuf,
    launch: Option<Launch>,
    /// The tests that ran, in order.
    pub tests: Vec<Record>,
}

impl Fork {
    pub fn new(module: String, log: JvmLog) -> Self {
        let mut tests = log.records;
        tests.retain(Record::is_test);
        Self {
            module,
            java_home: log.jvm.java_home,
            folder: log.jvm.folder,
            launch: log.launch,
            tests,
        }
    }

    pub fn can_start(&self) -> bool {
        self.launch.is_some() && self.tests.iter().all(|test| test.start.root.is_some())
    }

    /// The command that runs `tests`, some of this fork's, through the agent's own driver.
    pub fn command(&self, session: &Session, tests: &[&Record]) -> Result<Option<Command>, Error> {
        let Some(launch) = &self.launch else {
            return Ok(None);
        };
        let mut seen = HashSet::new();
        let classes = tests.iter().filter_map(|test| {
            Some(format!(
                "{} {}",
                test.start.framework,
                test.start.root.as_ref()?
            ))
        });
        session.write_list("classes", classes.filter(|line| seen.insert(line.clone())))?;
        let mut methods = HashSet::new();
        let steps = tests.iter().filter_map(|test| {
            let (start, method) = (&test.start, test.start.name.method());
            let line = format!("{}\t{}\t{method}", start.framework, start.root.as_ref()?);
            methods.insert(method).then_some(line)
        });
        session.write_list("steps", steps)?;
        session.write_list("only", tests.iter().map(|test| test.start.name.method()))?;
        let mut properties = format!("jriffle.assertions={}\n", launch.assertions);
        for (name, value) in &launch.properties {
            properties += &format!("{}={}\n", escaped(name), escaped(value));
        }
        session.write("launch.properties", properties)?;

        let Ok(class_path) = env::join_paths(&launch.class_path) else {
            return Ok(None);
        };
        // Old Gradles read the class path from stdin through a security manager of their own.
        let arguments = launch
            .arguments
            .iter()
            .filter(|flag| !flag.starts_with("-Djava.security.manager=worker.org.gradle."));
        let mut invocation = Invocation {
            folder: Some(self.folder.clone()),
            ..Invocation::default()
        };
        // A brief run is mostly start-up, where the optimizing compiler only competes for the cores.
        if tests.iter().map(|test| test.millis).sum::<u64>() < BRIEF_MILLIS {
            invocation.arguments.push("-XX:TieredStopAtLevel=1".into());
        }
        // The JVM's input arguments hold those from JAVA_TOOL_OPTIONS and its kin, so these stay unset.
        invocation.arguments.extend(arguments.map(Into::into));
        invocation
            .arguments
            .extend(["-cp".into(), class_path, DRIVER.into()]);
        let java = Java::of_home_or_default(Some(&self.java_home))?;
        let invocation = session
            .plan
            .apply(invocation, &java, Some(session.path()))?;

        let mut command = Command::new(&java.program);
        command.env_clear().envs(&launch.environment);
        Ok(Some(invocation.applied_to(command)))
    }
}

/// For a properties file.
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
