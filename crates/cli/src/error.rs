//! Why a command could not do its job, and the exit code that says so.

use std::io::{self, Write};
use std::process::ExitCode;

use anstyle::AnsiColor;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Instrument(#[from] jriffle_instrumenter::Error),
    #[error(transparent)]
    Runner(#[from] jriffle_runner::Error),
    #[error("cannot write to stdout: {0}")]
    Stdout(io::Error),
    #[error("cannot write the demo program to a temporary folder: {0}")]
    DemoFiles(io::Error),
    #[error("the demo program should have {expected}, but it printed:\n{printed}")]
    DemoSurprise {
        expected: &'static str,
        printed: String,
    },
}

/// Prints `error` and gives its exit code.
pub fn report(error: Error) -> ExitCode {
    const NOT_DONE: u8 = 2;
    let (code, help) = match &error {
        // The reader has all that it wants, as in `jriffle apis | head`.
        Error::Stdout(cause) if cause.kind() == io::ErrorKind::BrokenPipe => {
            return ExitCode::SUCCESS;
        }
        Error::Stdout(_) => (NOT_DONE, None),
        Error::Instrument(cause) => (NOT_DONE, cause.help()),
        Error::Runner(cause) => (NOT_DONE, cause.help()),
        Error::DemoFiles(_) => (NOT_DONE, Some("set TMPDIR to a writable folder".to_owned())),
        Error::DemoSurprise { .. } => (
            NOT_DONE,
            Some("try another JDK with --java-home".to_owned()),
        ),
    };
    let red = AnsiColor::Red.on_default().bold();
    let cyan = AnsiColor::Cyan.on_default().bold();
    let mut message = format!("{red}error:{red:#} {}\n", with_causes(&error));
    if let Some(help) = help {
        message += &format!("{cyan}help:{cyan:#} {help}\n");
    }
    // With stderr closed too, only the exit code is left to tell.
    let _ = anstream::stderr().write_all(message.as_bytes());
    ExitCode::from(code)
}

/// The message, followed by each underlying one that it does not already quote.
fn with_causes(error: &dyn std::error::Error) -> String {
    let mut message = error.to_string();
    for cause in std::iter::successors(error.source(), |cause| cause.source()) {
        let cause = cause.to_string();
        if !message.contains(&cause) {
            message = format!("{message}: {cause}");
        }
    }
    message
}
