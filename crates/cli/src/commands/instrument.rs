//! `jriffle instrument`, and the `instrument` binary.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use jriffle_instrumenter::{Options, Summary, instrument};
use jriffle_jvm::invocation::Invocation;
use jriffle_project::shell_word;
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
    /// From JDK 9 on, also write the patches for java.xml and java.desktop to this folder
    #[arg(long, value_name = "DIR")]
    modules: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Written {
    output: String,
    /// What `java` needs in order to load it.
    flag: String,
    /// What it needs in order to load the patches of `--modules` too.
    module_flags: Vec<String>,
    #[serde(flatten)]
    summary: Summary,
}

pub fn run(args: Args) -> Result<ExitCode, Error> {
    let options = Options {
        dump: args.dump,
        modules: args.modules,
    };
    let summary = instrument(&args.library, &args.out, &options)?;
    if let Some(warning) = summary.warning() {
        eprintln!("{warning}");
    }
    // The JVM silently ignores a patch that it cannot find from its own folder.
    let absolute = |jar: &PathBuf| std::path::absolute(jar).unwrap_or_else(|_| jar.clone());
    let flag = Invocation::boot_flag(summary.jdk.feature, &absolute(&args.out));
    let module_flags = summary
        .module_jars
        .iter()
        .map(|(module, jar)| Invocation::module_flag(module, absolute(jar).as_ref()))
        .map(|flag| flag.display().to_string())
        .collect();
    args.output.print(&Written {
        output: args.out.display().to_string(),
        flag: flag.display().to_string(),
        module_flags,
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
        let flags = [&self.flag].into_iter().chain(&self.module_flags);
        let flags: Vec<_> = flags.map(|flag| shell_word(flag.as_ref())).collect();
        writeln!(out, "use it with: java {} ...", flags.join(" "))
    }
}
