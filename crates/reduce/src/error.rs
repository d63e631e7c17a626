use std::io;
use std::path::PathBuf;
use std::time::Duration;

use crate::limits::{MAX_DEPTH, MAX_MIB};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// From running the command, as when it is interrupted.
    #[error(transparent)]
    Process(#[from] jriffle_process::Error),
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("{} is not a regular file", .0.display())]
    NotAFile(PathBuf),
    #[error("{} is larger than {MAX_MIB} MiB", .0.display())]
    TooLarge(PathBuf),
    #[error("the output {} is the input, which is never changed", .0.display())]
    OutputIsInput(PathBuf),
    #[error("cannot write {}: {cause}", path.display())]
    Output { path: PathBuf, cause: io::Error },
    #[error("cannot write a candidate to a temporary folder: {0}")]
    Scratch(io::Error),
    #[error("{} starts like UTF-16 or UTF-32, but is not valid UTF-16", .0.display())]
    Encoding(PathBuf),
    #[error("{} is not well-formed XML: {problem}", path.display())]
    NotXml { path: PathBuf, problem: String },
    #[error("{} nests elements more than {MAX_DEPTH} deep", .0.display())]
    TooDeep(PathBuf),
    #[error("the command has no {{}}, so it would never see a candidate")]
    NoPlaceholder,
    #[error("cannot start {}: {cause}", program.display())]
    Start { program: PathBuf, cause: io::Error },
    #[error("{} does not show the failure: the command ended with {status}{said}", path.display())]
    NoFailure {
        path: PathBuf,
        status: std::process::ExitStatus,
        said: String,
    },
    #[error("the command was still running on {} after {limit:?}", path.display())]
    InputHangs { path: PathBuf, limit: Duration },
}

impl Error {
    /// What the user can do next.
    pub fn help(&self) -> Option<String> {
        let help = match self {
            Self::Process(_) => return None,
            Self::Read { .. } => "give the file to shrink before --, and the command after it",
            Self::NotAFile(_) => "the input and the output must each be one ordinary file",
            Self::TooLarge(_) => "cut it down first, such as with `head` or `split`",
            Self::OutputIsInput(_) | Self::Output { .. } => {
                "name another file, in a writable folder, with -o"
            }
            Self::Scratch(_) => "set TMPDIR to a writable folder with enough room",
            Self::Encoding(_) => "use --by bytes",
            Self::NotXml { .. } | Self::TooDeep(_) => "use --by lines or --by tokens",
            Self::NoPlaceholder => {
                "put {} where the file's path goes, as in `jriffle reduce in.txt -- ./crashes.sh {}`"
            }
            Self::Start { .. } => {
                "the command is not run by a shell; for a pipeline use `-- sh -c 'parse \"$1\" 2>&1 | grep -q Boom' sh {}`"
            }
            Self::NoFailure { .. } => {
                "the command must exit 0 while the failure is there, as in `-- sh -c 'parse \"$1\" 2>&1 | grep -q Boom' sh {}`"
            }
            Self::InputHangs { .. } => {
                "raise --timeout; if the hang is the failure, make the command exit 0 when its own time limit passes"
            }
        };
        Some(help.to_owned())
    }
}
