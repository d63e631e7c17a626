//! `jriffle nulls`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use jriffle_analysis::nulls::{self, JdkNulls, Request};
use jriffle_jvm::{Cache, Java};
use jriffle_project::Compilation;
use jriffle_project::build::ClassPath;
use jriffle_project::sources::Sources;
use jriffle_report::{Folder, NullsReport};

use crate::conclusion::read_baseline;
use crate::error::Error;
use crate::options::Options;
use crate::output::{self, Output, WITH_SARIF};
use crate::progress::{ProgressDisplay, say};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  jriffle nulls
  jriffle nulls -- mvn -Pci -pl core -am
  jriffle nulls app.jar --library lib

Without a PATH, a jriffle.toml in this folder can hold the options and the command.")]
pub struct Args {
    /// Class files, jars, and folders of either [default: the main classes of the Maven or Gradle build in this folder]
    #[arg(value_name = "PATH", conflicts_with = "out")]
    paths: Vec<PathBuf>,
    /// Classes that your code calls, which are read but not reported on; may be repeated
    #[arg(long = "library", value_name = "PATH")]
    libraries: Vec<PathBuf>,
    /// The JDK that your code calls [default: JAVA_HOME, or the `java` on the PATH]
    #[arg(long, value_name = "DIR")]
    java_home: Option<PathBuf>,
    /// Write the nullable methods to this file, one to a line
    #[arg(long, value_name = "FILE")]
    nullable_out: Option<PathBuf>,
    /// Write the unchecked uses to this file, one to a line
    #[arg(long, value_name = "FILE")]
    sites_out: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    output: Output<WITH_SARIF>,
    /// The Maven or Gradle command whose options the build needs; its goals or tasks are not run
    #[arg(last = true)]
    command: Vec<OsString>,
}

impl Args {
    /// What follows `--` is a build's command, or else more paths.
    fn sort_last_words(&mut self) -> Result<(), Error> {
        // Gradle projects have a folder called `gradle`.
        let is_path = |word: &OsString| {
            self.command.len() == 1 && !self.paths.is_empty() && Path::new(word).is_dir()
        };
        if !Compilation::accepts(&self.command) || self.command.first().is_some_and(is_path) {
            self.paths.extend(self.command.drain(..).map(PathBuf::from));
        } else if !self.paths.is_empty() {
            return Err(Error::PathsAndBuild);
        }
        Ok(())
    }

    fn class_path(&self) -> Result<ClassPath, Error> {
        let mut class_path = ClassPath::default();
        if self.paths.is_empty() {
            let here = std::env::current_dir().map_err(Error::CurrentFolder)?;
            let compilation = Compilation::of(&here, &self.options.command(&self.command))?;
            let mut folder = Folder::open(&self.options.out())?;
            class_path = compilation.run(&folder.logs()?, &ProgressDisplay::start())?;
        }
        class_path.classes.extend_from_slice(&self.paths);
        class_path.libraries.extend_from_slice(&self.libraries);
        Ok(class_path)
    }
}

pub fn run(mut args: Args) -> Result<ExitCode, Error> {
    args.sort_last_words()?;
    // The file describes the project in this folder, and a PATH may be anything else.
    if args.paths.is_empty() {
        args.options.read_keys()?;
    }
    if args.options.has_flag("min-confidence") {
        args.options.ignore_key("list-unlikely");
    }
    let options = &args.options;
    let (packages, lists_all) = (options.list("packages"), options.is_on("list-unlikely"));
    let mut baseline = read_baseline(options)?;
    let outputs = [&args.nullable_out, &args.sites_out].into_iter().flatten();
    let inputs = args.paths.iter().chain(&args.libraries);
    refuse_clashes(outputs, inputs.chain(&options.path("baseline")))?;
    // Now, so that a mistake in the flag does not cost a build.
    let named = args
        .java_home
        .as_deref()
        .map(|home| jdk_nulls(Some(home)))
        .transpose()?;
    let class_path = args.class_path()?;
    let jdk = named.or_else(default_jdk_nulls);
    let findings = nulls::find_for(&Request {
        paths: &class_path.classes,
        libraries: &class_path.libraries,
        packages: &packages,
        jdk: jdk.as_ref(),
    })?;
    if findings.own_classes.is_empty() {
        return Err(Error::NoSuchPackage(packages.join(", ")));
    }

    let least = options.get("min-confidence").unwrap_or(0.0);
    let mut report = NullsReport::new(findings, |site| {
        lists_all || !site.unlikely && site.confidence >= least
    });
    for warning in report.warnings() {
        say(&format!("warning: {warning}"));
    }
    if let Some(baseline) = &mut baseline {
        if options.is_on("write-baseline") {
            baseline.update_nulls(&report)?;
        }
        baseline.apply_to_nulls(&mut report);
    }
    report.cut_to(options.get("top"));
    report.write_lists(args.nullable_out.as_deref(), args.sites_out.as_deref())?;
    args.output.format(options).print_keeping_code(&report)?;
    match (report.new_sites, report.findings.unread) {
        (0, 0) => Ok(ExitCode::SUCCESS),
        (0, unread) => Err(Error::Unread(unread)),
        _ => Ok(ExitCode::FAILURE),
    }
}

fn jdk_nulls(home: Option<&Path>) -> Result<JdkNulls, Error> {
    let jdk = Java::of_home_or_default(home)?.jdk;
    Ok(match Cache::for_user() {
        Ok(cache) => cache.jdk_nulls(&jdk)?,
        Err(_) => JdkNulls::derive(&jdk.source)?,
    })
}

/// The analysis itself needs no Java.
fn default_jdk_nulls() -> Option<JdkNulls> {
    let warn = |cause: &Error| {
        say(&format!(
            "warning: no JDK was read, so only its best-known nullable methods count; name one with --java-home ({cause})"
        ));
    };
    jdk_nulls(None).inspect_err(warn).ok()
}

/// An output must not replace an input, or the other output.
fn refuse_clashes<'a>(
    outputs: impl Iterator<Item = &'a PathBuf>,
    inputs: impl Iterator<Item = &'a PathBuf>,
) -> Result<(), Error> {
    let identity = |path: &PathBuf| {
        path.canonicalize()
            .or_else(|_| std::path::absolute(path))
            .unwrap_or_else(|_| path.clone())
    };
    let mut taken = Vec::from_iter(inputs.map(identity));
    for output in outputs {
        if taken.contains(&identity(output)) {
            return Err(Error::OutputTaken(output.clone()));
        }
        taken.push(identity(output));
    }
    Ok(())
}

impl output::Report for NullsReport {
    fn write_text(&self, out: &mut dyn std::io::Write) -> std::io::Result<()> {
        Self::write_text(self, out)
    }

    fn sarif(&self) -> Option<jriffle_report::sarif::Log> {
        let sources = Sources::under(&std::env::current_dir().unwrap_or_default());
        Some(Self::sarif(self, &|frame| sources.of(frame, "")))
    }
}
