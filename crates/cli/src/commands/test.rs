//! `jriffle test`.

use std::io;
use std::process::ExitCode;
use std::sync::{Mutex, PoisonError};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use jriffle_model::{Mode, Results, Schedule, Shard};
use jriffle_report::{Folder, Report};
use jriffle_runner::{Exploration, Observer, Progress, explore};

use crate::conclusion::{Conclusion, ConclusionArgs};
use crate::config::Config;
use crate::error::Error;
use crate::progress::{ProgressDisplay, say};
use crate::project::ProjectArgs;
use crate::values::{self, SeedChoice};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  jriffle test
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
    let mut folder = Folder::open(&args.project.out(&config))?;
    folder.clear()?;
    let exploration = Exploration {
        project: args.project.project(&config, folder.logs()?)?,
        schedule,
        shard,
    };
    if random {
        say(&format!(
            "random seed; repeat this run with --seed {}",
            schedule.seed
        ));
    }

    let recorder = Recorder {
        display: ProgressDisplay::start(),
        conclusion: &conclusion,
        folder: Mutex::new(&mut folder),
    };
    let results = explore(&exploration, &recorder);
    drop(recorder);
    if matches!(results, Err(jriffle_runner::Error::Interrupted)) && folder.html().exists() {
        say(&format!(
            "the results so far are in {}",
            folder.html().display()
        ));
    }
    conclusion.finish(results?.into(), Some(folder))
}

struct Recorder<'a> {
    display: ProgressDisplay,
    conclusion: &'a Conclusion,
    folder: Mutex<&'a mut Folder>,
}

impl Observer for Recorder<'_> {
    fn progress(&self, progress: Progress) {
        self.display.show(progress);
    }

    fn save(&self, results: &Results) -> io::Result<()> {
        let mut folder = self.folder.lock().unwrap_or_else(PoisonError::into_inner);
        let mut report = Report::from(results.clone());
        self.conclusion.accept(&mut report);
        folder.save(&report).map_err(io::Error::other)
    }
}
