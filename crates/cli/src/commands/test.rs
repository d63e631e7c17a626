//! `jriffle test`.

use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use jriffle_investigate::{Exploration, explore};
use jriffle_model::{KindName, Mode, Schedule, Shard};
use jriffle_report::Folder;

use super::debug::Budget;
use crate::conclusion::ConclusionArgs;
use crate::config::Config;
use crate::error::Error;
use crate::progress::say;
use crate::project::ProjectArgs;
use crate::recorder::record;
use crate::values::{self, Kinds, SeedChoice};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  jriffle test
  jriffle test --vary all --debug
  jriffle test --vary test-order,rerun --debug
  jriffle test --runs 10 --tests 'com.example.json.*'
  jriffle test --baseline jriffle-baseline.txt --write-baseline
  jriffle test -- ant test

A jriffle.toml in this folder can hold the flags and the command.
Exit codes: 0 nothing new found, 1 new findings, 2 unjudged tests, or the job could not be done.")]
pub struct Args {
    #[arg(long, value_parser = values::runs)]
    runs: Option<usize>,
    #[arg(long, allow_negative_numbers = true, value_parser = values::seed)]
    seed: Option<SeedChoice>,
    #[arg(long, hide_possible_values = true, value_parser = PossibleValuesParser::new(Mode::ALL.map(Mode::name)).try_map(|name| name.parse::<Mode>()))]
    mode: Option<Mode>,
    #[arg(long, value_parser = values::kinds)]
    vary: Vec<Kinds>,
    #[arg(long, value_parser = values::shard)]
    shard: Option<Shard>,
    #[arg(long, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    changed_since: Option<String>,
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
    let mut schedule = Schedule::default();
    schedule.runs = args.runs.or(config.runs).unwrap_or(schedule.runs);
    schedule.seed = seed.map_or(schedule.seed, SeedChoice::draw);
    schedule.mode = args.mode.or(config.mode);
    let asked = if args.vary.is_empty() {
        &config.vary
    } else {
        &args.vary
    };
    let mut vary = Kinds::from_iter(asked.iter().flatten().copied());
    if vary.is_empty() {
        vary.insert(KindName::Collections);
    }
    let has_others = vary.iter().any(|kind| *kind != KindName::Collections);
    schedule.other_runs = args.runs.or(config.runs).filter(|_| has_others);
    let conclusion = args.conclusion.prepare(&config)?;
    let debug = args.debug || config.debug || conclusion.needs_causes();
    let mut folder = Folder::open(&args.project.out(&config))?;
    folder.clear()?;
    let exploration = Exploration {
        project: args.project.project(&config, folder.logs()?)?,
        schedule,
        vary: vary.into_iter().collect(),
        shard,
        changed_since: args.changed_since.or(config.changed_since.clone()),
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
