//! `jriffle test`.

use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use jriffle_model::{Mode, Schedule, Shard};
use jriffle_report::Folder;
use jriffle_runner::{Exploration, explore};

use super::debug::Budget;
use crate::conclusion::ConclusionArgs;
use crate::config::Config;
use crate::error::Error;
use crate::progress::say;
use crate::project::ProjectArgs;
use crate::recorder::record;
use crate::values::{self, SeedChoice};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  jriffle test
  jriffle test --debug
  jriffle test --runs 10 --tests 'com.example.json.*'
  jriffle test --baseline jriffle-baseline.txt --write-baseline
  jriffle test -- ant test

A jriffle.toml in this folder can hold the flags and the command.
Exit codes: 0 nothing new found, 1 order-dependent tests, 2 the job could not be done.")]
pub struct Args {
    /// Shuffled executions after the stock run, up to 100000 [default: 3]
    #[arg(long, value_name = "N", value_parser = values::runs)]
    runs: Option<usize>,
    /// A 64-bit integer from which the executions follow, or `random` [default: 1]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = values::seed)]
    seed: Option<SeedChoice>,
    /// The mode of every execution [default: reverse once, then stable]
    #[arg(long, value_parser = PossibleValuesParser::new(Mode::ALL.map(Mode::name)).try_map(|name| name.parse::<Mode>()))]
    mode: Option<Mode>,
    /// Run the Kth of N shares of the executions; `jriffle report` merges them
    #[arg(long, value_name = "K/N", value_parser = values::shard)]
    shard: Option<Shard>,
    /// Go on to find the cause of each finding, as `jriffle debug` does; a baseline with causes implies it
    #[arg(long)]
    debug: bool,
    #[command(flatten)]
    budget: Budget,
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    conclusion: ConclusionArgs,
}

pub fn run(args: Args) -> Result<ExitCode, Error> {
    let config = Config::load()?;
    let shard = args.shard.or(config.shard);
    let seed = args.seed.or(config.seed);
    let random = seed == Some(SeedChoice::Random);
    if random && shard.is_some_and(|shard| shard.count > 1) {
        return Err(Error::RandomShards);
    }
    let default = Schedule::default();
    let schedule = Schedule {
        runs: args.runs.or(config.runs).unwrap_or(default.runs),
        seed: seed.map_or(default.seed, SeedChoice::draw),
        mode: args.mode.or(config.mode),
    };
    let conclusion = args.conclusion.prepare(&config)?;
    let debug = args.debug || config.debug || conclusion.needs_causes();
    let mut folder = Folder::open(&args.project.out(&config))?;
    folder.clear()?;
    let exploration = Exploration {
        project: args.project.project(&config, folder.logs()?)?,
        schedule,
        shard,
        debug: debug.then(|| args.budget.launches(&config)),
    };
    if random {
        say(&format!(
            "random seed; repeat this run with --seed {}",
            schedule.seed
        ));
    }

    let results = record(&mut folder, &conclusion, |observer| {
        explore(&exploration, observer)
    })?;
    conclusion.finish(results.into(), Some(folder))
}
