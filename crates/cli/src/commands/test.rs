//! `jriffle test`.

use std::process::ExitCode;
use std::time::Instant;

use jriffle_investigate::{Exploration, explore};
use jriffle_kinds::KINDS;
use jriffle_model::{Schedule, Shard};
use jriffle_project::{Project, StockRun};
use jriffle_report::Folder;

use crate::conclusion::Conclusion;
use crate::error::Error;
use crate::output::Output;
use crate::progress::say;
use crate::project::ProjectArgs;
use crate::recorder::record;
use crate::values::{self, SeedChoice, TimeLimit};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  jriffle test
  jriffle test --debug
  jriffle test --changed-since origin/main --time-limit 10m
  jriffle test --vary collections,test-order
  jriffle test --runs 10 --tests 'com.example.json.*'
  jriffle test --baseline jriffle-baseline.txt --write-baseline
  jriffle test -- ant test

A jriffle.toml in this folder can hold the flags and the command.
Exit codes: 0 nothing new found, 1 new findings, 2 unjudged tests, or the job could not be done.")]
pub struct Args {
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    output: Output,
}

pub fn run(mut args: Args) -> Result<ExitCode, Error> {
    let started = Instant::now();
    args.project.options.read_keys()?;
    let options = &args.project.options;
    let shard: Option<Shard> = options.get("shard");
    let seed = options.get("seed");
    let random = seed == Some(SeedChoice::Random);
    if random && shard.is_some_and(|shard| shard.count > 1) {
        return Err(Error::RandomShards);
    }
    let mut schedule = Schedule::default();
    schedule.runs = options.get("runs").unwrap_or(schedule.runs);
    schedule.seed = seed.map_or(schedule.seed, SeedChoice::draw);
    schedule.mode = options.get("mode");
    // The table has checked the names, so only a missing option is left to fail.
    let all = || KINDS.iter().map(|kind| kind.name).collect();
    let vary = values::kinds(&options.each("vary").join(",")).unwrap_or_else(|_| all());
    let has_others = vary != [schedule.seeded.kind()];
    schedule.other_runs = options.get("runs").filter(|_| has_others);
    let conclusion = Conclusion::prepare(options, args.output.format(options))?;
    let debug = options.is_on("debug") || conclusion.needs_causes();
    let mut folder = Folder::open(&options.out())?;
    folder.clear()?;
    let exploration = Exploration {
        project: Project {
            deadline: options.get("time-limit").map(|TimeLimit(it)| started + it),
            ..args.project.project(folder.logs()?)?
        },
        schedule,
        vary,
        shard,
        changed_since: options.get("changed-since"),
        debug: debug.then(|| options.budget()),
    };
    if random {
        say(&format!(
            "random seed; repeat this run with --seed {}",
            schedule.seed
        ));
    }

    let mut results = record(&mut folder, &conclusion, |observer| {
        explore(StockRun::BuildAndRemember, &exploration, observer)
    })?;
    jriffle_repair::advise(&exploration.project, &mut results);
    conclusion.finish(results.into(), Some(folder))
}
