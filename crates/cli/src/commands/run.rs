//! `jriffle run`.

use std::ffi::OsString;
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use jriffle_model::{ExecutionId, Mode, Seed};
use jriffle_runner::{Cache, Invocation, Java, Shuffle, hand_over};

use crate::error::Error;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  jriffle run -- java -jar app.jar
  jriffle run --id stable-42 -- java -cp classes com.example.Main")]
pub struct Args {
    /// Replay this execution, such as stable-42
    #[arg(long, conflicts_with_all = ["seed", "mode"])]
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
    /// `java` and its arguments
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

pub fn run(mut args: Args) -> Result<ExitCode, Error> {
    let shuffle = Shuffle {
        mode: args.id.map(|id| id.mode).or(args.mode),
        seed: args.id.map(|id| id.seed).or(args.seed),
        include: args.include,
        exclude: args.exclude,
    };
    let java = Java::find(args.command.remove(0).as_ref())?;
    let boot_jar = Cache::for_user()?.boot_jar(&java.jdk)?;
    let invocation =
        Invocation::inheriting(args.command).shuffled(java.jdk.feature, &boot_jar, &shuffle)?;
    Ok(hand_over(invocation.command(&java.program))?)
}
