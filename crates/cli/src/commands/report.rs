//! `jriffle report`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use jriffle_report::{Folder, merge, read};

use crate::conclusion::Conclusion;
use crate::error::Error;
use crate::options::Options;
use crate::output::{Output, WITH_SARIF};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  jriffle report
  jriffle report --out merged shards/*
  jriffle report --format sarif > jriffle.sarif

Exit codes: 0 nothing new found, 1 new findings, 2 unjudged tests, or the results are incomplete or unreadable.")]
pub struct Args {
    #[command(flatten)]
    options: Options,
    /// The results folder of one run, or of each of its shards [default: the --out folder]
    #[arg(value_name = "RESULTS_DIR")]
    sources: Vec<PathBuf>,
    #[command(flatten)]
    output: Output<WITH_SARIF>,
}

pub fn run(mut args: Args) -> Result<ExitCode, Error> {
    args.options.read_keys()?;
    let conclusion = Conclusion::prepare(&args.options, args.output.format(&args.options))?;
    let out = args.options.out();
    if args.sources.is_empty() {
        args.sources.push(out.clone());
    }
    // Locked before it is read, so that older results never replace a run's newer ones.
    let in_place = args.sources.iter().any(|source| is_folder_of(&out, source));
    let locked = in_place.then(|| Folder::open(&out)).transpose()?;
    let parts = args
        .sources
        .iter()
        .map(|source| Ok((source.clone(), read(source)?)));
    let report = merge(parts.collect::<Result<_, Error>>()?)?;
    let folder = match locked {
        // A partial merge would replace a shard that the full merge needs.
        Some(_) if args.sources.len() > 1 && !report.missing_shards.is_empty() => None,
        Some(folder) => Some(folder),
        None => {
            let mut folder = Folder::open(&out)?;
            folder.clear_details()?;
            Some(folder)
        }
    };
    conclusion.finish(report, folder)
}

/// `source` is a results folder or the file in it.
fn is_folder_of(folder: &Path, source: &Path) -> bool {
    match (fs::canonicalize(folder), fs::canonicalize(source)) {
        (Ok(folder), Ok(source)) => source == folder || source == folder.join("report.json"),
        _ => false,
    }
}
