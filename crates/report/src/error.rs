use std::io;
use std::path::PathBuf;

use jriffle_model::Shard;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error("there are no results at {}", .0.display())]
    NoResults(PathBuf),
    #[error("{} is damaged: {problem}", path.display())]
    Damaged { path: PathBuf, problem: String },
    #[error("{} has {format} {found}, and this jriffle reads only {known}", path.display())]
    Newer {
        path: PathBuf,
        format: &'static str,
        found: u64,
        known: u64,
    },
    #[error("another jriffle is using the results folder {}", .0.display())]
    Busy(PathBuf),
    #[error("{} is in the way, and jriffle did not write it", .0.display())]
    Foreign(PathBuf),
    #[error("{} is not a shard, so it cannot be merged", .0.display())]
    NotShard(PathBuf),
    #[error("{} and {} are both shard {shard}", first.display(), second.display())]
    DuplicateShard {
        shard: Shard,
        first: PathBuf,
        second: PathBuf,
    },
    #[error("{} and {} are not shards of one run: {difference}", first.display(), second.display())]
    DifferentRuns {
        first: PathBuf,
        second: PathBuf,
        difference: String,
    },
    #[error("there is no baseline at {}", .0.display())]
    NoBaseline(PathBuf),
    #[error("{}:{line}: {problem}", path.display())]
    Baseline {
        path: PathBuf,
        line: usize,
        problem: String,
    },
}

impl Error {
    /// What the user can do next.
    pub fn help(&self) -> Option<String> {
        let help = match self {
            Self::Read { cause, .. } if cause.kind() == io::ErrorKind::InvalidData => {
                "save the file as UTF-8"
            }
            Self::Read { .. } => return None,
            Self::Write { .. } => "check that the folder is writable and the disk has room",
            Self::NoResults(_) => "run `jriffle test` first, or name the folder that it wrote",
            Self::Damaged { .. } => "run `jriffle test` again to write it anew",
            Self::Newer { .. } => "upgrade jriffle",
            Self::Busy(_) => "wait for it to end, or choose another folder with --out",
            Self::Foreign(_) => "move it away, or choose another folder with --out",
            Self::NotShard(_) => "name only folders that `jriffle test --shard K/N` wrote",
            Self::DuplicateShard { .. } => "name each shard once",
            Self::DifferentRuns { .. } => {
                "run every shard on the same commit, with the same jriffle and the same flags apart from K in --shard K/N"
            }
            Self::NoBaseline(_) => "add --write-baseline to create it",
            Self::Baseline { .. } => {
                "a baseline is the line `version 1`, then lines such as `test a.BTest#c`, `cause HashMap at a.B.render` or `null a.B#find in a.C#run`; `#` starts a comment"
            }
        };
        Some(help.to_owned())
    }
}
