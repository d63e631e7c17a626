//! `jriffle instrument`, and the `instrument` binary.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use jriffle_instrumenter::{Options, Summary, instrument};
use jriffle_runner::{Invocation, shell_word};
use serde::Serialize;

use crate::error::Error;
use crate::output::{Output, Report};

#[derive(clap::Args)]
pub struct Args {
    /// A JDK or JRE home, an rt.jar, a java.base.jmod, a jmods folder or a lib/modules image
    library: PathBuf,
    /// The boot jar to write
    #[arg(value_name = "OUT.JAR")]
    out: PathBuf,
    /// Also write each changed class to this folder, before and after rewriting
    #[arg(long, value_name = "DIR")]
    dump: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Written {
    output: String,
    /// What `java` needs in order to load it.
    flag: String,
    #[serde(flatten)]
    summary: Summary,
}

pub fn run(args: Args) -> Result<ExitCode, Error> {
    let summary = instrument(&args.library, &args.out, &Options { dump: args.dump })?;
    // Absolute, because the JVM silently ignores a patch that it cannot find from its own folder.
    let jar = std::path::absolute(&args.out).unwrap_or_else(|_| args.out.clone());
    let flag = Invocation::boot_flag(summary.jdk.feature, &jar);
    args.output.print(&Written {
        output: args.out.display().to_string(),
        flag: flag.display().to_string(),
        summary,
    })?;
    Ok(ExitCode::SUCCESS)
}

impl Report for Written {
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let Summary {
            jdk,
            apis,
            classes_changed,
            ..
        } = &self.summary;
        writeln!(
            out,
            "wrote {} for JDK {}: {apis} APIs in {classes_changed} classes",
            self.output, jdk.runtime_version
        )?;
        writeln!(
            out,
            "use it with: java {} ...",
            shell_word(self.flag.as_ref())
        )
    }
}
