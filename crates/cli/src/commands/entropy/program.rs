//! The flags that name a Java program.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use jriffle_engine::ProgramOutcome;
use jriffle_investigate::entropy::Program;

use crate::values;

#[derive(clap::Args)]
pub struct ProgramArgs {
    /// The JDK [default: JAVA_HOME, or the java on the PATH]
    #[arg(long, value_name = "DIR")]
    java_home: Option<PathBuf>,
    /// An option for the JVM, as in -J-Dname=value
    #[arg(short = 'J', long, value_name = "OPTION", allow_hyphen_values = true)]
    jvm_option: Vec<OsString>,
    /// How long one run may take; a run that takes longer has an outcome of its own [default: from the first run]
    #[arg(long, value_name = "SECS", value_parser = values::seconds)]
    timeout: Option<Duration>,
    /// As for java
    #[arg(long, value_name = "CP")]
    class_path: OsString,
    /// The main class and its arguments
    #[arg(value_name = "MAIN", required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

impl From<ProgramArgs> for Program {
    fn from(mut args: ProgramArgs) -> Self {
        Self {
            java_home: args.java_home,
            jvm_options: args.jvm_option,
            class_path: args.class_path,
            main: args.command.remove(0).to_string_lossy().into_owned(),
            arguments: args.command,
            timeout: args.timeout,
        }
    }
}

pub fn describe(outcome: &ProgramOutcome) -> String {
    let ending = outcome
        .exit
        .map_or("killed or timed out".to_owned(), |code| {
            format!("exit {code}")
        });
    format!("{} ({ending})", outcome.fingerprint)
}
