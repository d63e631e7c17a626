//! `jriffle __rewrite`: the test agent pipes a framework's class through this.

use std::io::{self, Read, Write};
use std::process::ExitCode;

use jriffle_instrumenter::rewrite_framework_class;

use crate::error::Error;

#[derive(clap::Args)]
pub struct Args {
    /// The name of the class whose bytes are on stdin
    class: String,
}

pub fn run(args: Args) -> Result<ExitCode, Error> {
    let mut stock = Vec::new();
    if let Err(cause) = io::stdin().read_to_end(&mut stock) {
        return Err(Error::Instrument(jriffle_instrumenter::Error::Framework {
            class: args.class,
            reason: format!("cannot read stdin: {cause}"),
        }));
    }
    let hooked = rewrite_framework_class(&args.class, &stock)?;
    let mut out = io::stdout().lock();
    out.write_all(&hooked)
        .and_then(|()| out.flush())
        .map_err(Error::Stdout)?;
    Ok(ExitCode::SUCCESS)
}
