//! `jriffle run`.

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use jriffle_engine::{Atom, Scenario};
use jriffle_jvm::invocation::Invocation;
use jriffle_jvm::invocation::indirect::run_indirectly;
use jriffle_jvm::plan::{Chosen, Plan, entry};
use jriffle_jvm::{Cache, Java};
use jriffle_kinds::KINDS;
use jriffle_model::{ExecutionId, Mode, Results, Seed};
use jriffle_process::hand_over;

use crate::error::Error;
use crate::options::Options;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  jriffle run -- java -jar app.jar
  jriffle run --id stable-42 -- java -cp classes com.example.Main
  jriffle run --id reverse-1 -- javac -processorpath processor.jar -d out Main.java")]
pub struct Args {
    /// Replay this execution, such as stable-42
    #[arg(long, conflicts_with_all = ["seed", "mode"], value_parser = crate::values::id)]
    id: Option<ExecutionId>,
    /// A 64-bit integer [default: a fresh one, printed on stderr]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<Seed>,
    /// How to choose orders [default: stable]
    #[arg(long, value_parser = PossibleValuesParser::new(Mode::ALL.map(Mode::name)).try_map(|name| name.parse::<Mode>()))]
    mode: Option<Mode>,
    /// Shuffle only these: names from `jriffle apis`, or class-name prefixes of callers
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    include: Vec<String>,
    /// Leave these unshuffled; names as for --include
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    exclude: Vec<String>,
    /// Change only this call or setting, as `jriffle entropy check` prints it
    #[arg(long, value_name = "ATOM", requires = "id")]
    only: Vec<String>,
    #[command(flatten)]
    options: Options,
    /// The JDK that a script or a build tool will start [default: JAVA_HOME, or the `java` on the PATH]
    #[arg(long, value_name = "DIR")]
    java_home: Option<PathBuf>,
    /// `java`, or a program that starts JVMs, and its arguments
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

pub fn run(mut args: Args) -> Result<ExitCode, Error> {
    if let Some(id) = args
        .id
        .filter(|&id| !id.is_combined() && KINDS.of(id).arranges_tests())
    {
        return Err(Error::ArrangesTests(id));
    }
    let program = PathBuf::from(args.command.remove(0));
    let java = match Java::find(&program) {
        Err(jriffle_jvm::Error::NotJava(_)) => return run_other(&program, &args),
        found => found?,
    };
    let boot_jar = Cache::for_user()?.boot_jar(&java.jdk)?;
    // What is not given is left to the command's own properties, or to the runtime's default.
    let id = args
        .mode
        .zip(args.seed)
        .map(|(mode, seed)| ExecutionId { mode, seed });
    let mut plan = args.plan(args.id.or(id))?;
    let parts = [
        args.mode.map(|it| Atom::setting("mode", it)),
        args.seed.map(|it| Atom::setting("seed", it)),
    ];
    let kind = args.mode.unwrap_or_default().kind();
    plan.entries
        .extend(parts.iter().flatten().map(|it| entry(kind, it)));
    let invocation =
        Invocation::inheriting(args.command).shuffled(java.jdk.feature, &boot_jar, &plan, None)?;
    Ok(hand_over(invocation.command(&java.program))?)
}

impl Args {
    fn plan(&self, id: Option<ExecutionId>) -> Result<Plan, Error> {
        let mut scenario = Scenario::default();
        if let Some(id) = id {
            let mut ids = KINDS.parts(id, &Results::default());
            ids.retain(|&id| !KINDS.of(id).arranges_tests());
            let parts = KINDS.narrowed(&ids, &self.only);
            scenario.variation.parts = parts.map_err(jriffle_project::Error::BadChoice)?;
        }
        let chosen = Chosen {
            include: self.include.clone(),
            exclude: self.exclude.clone(),
            options: self.options.of_kinds(),
        };
        Ok(Plan::of(&scenario, &chosen))
    }
}

/// Runs a program other than `java`, and gives all its JVMs one execution ID.
fn run_other(program: &Path, args: &Args) -> Result<ExitCode, Error> {
    const FRESH_SEEDS: u64 = 1_000_000_000;
    let fresh = || Seed((RandomState::new().hash_one(()) % FRESH_SEEDS).cast_signed());
    let id = args.id.unwrap_or_else(|| ExecutionId {
        mode: args.mode.unwrap_or_default(),
        seed: args.seed.unwrap_or_else(fresh),
    });
    let java_home = args.java_home.as_deref();
    let found = Java::locate(program)?;
    let java = match java_home {
        Some(_) => Java::of_home_or_default(java_home)?,
        None => Java::for_program(&found)?,
    };
    if args.id.is_none() && args.seed.is_none() {
        eprintln!("jriffle: execution {id} (replay with --id {id})");
    }
    let boot_jar = Cache::for_user()?.boot_jar(&java.jdk)?;
    let tally = run_indirectly(
        &found,
        &args.command,
        &java,
        &boot_jar,
        &args.plan(Some(id))?,
    )?;
    if tally.jvms == 0 {
        return Err(Error::NothingShuffled {
            program: program.into(),
            jdk: java.jdk.runtime_version,
        });
    }
    let plural = if tally.jvms == 1 { "" } else { "s" };
    eprintln!("jriffle: {} JVM{plural} ran under {id}", tally.jvms);
    let code = tally.status.code().and_then(|code| u8::try_from(code).ok());
    Ok(code.map_or(ExitCode::FAILURE, ExitCode::from))
}
