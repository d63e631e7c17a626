//! `jriffle __track`: the agent pipes a program's classes through this while it tracks state. See docs/agent.md.

use std::io::{self, BufWriter, Read, Write};
use std::process::ExitCode;

use jriffle_instrumenter::StateHooks;

use crate::error::Error;

pub fn run() -> Result<ExitCode, Error> {
    match serve(
        &mut io::stdin().lock(),
        &mut BufWriter::new(io::stdout().lock()),
    ) {
        // The JVM has ended.
        Err(cause)
            if matches!(
                cause.kind(),
                io::ErrorKind::UnexpectedEof | io::ErrorKind::BrokenPipe
            ) =>
        {
            Ok(ExitCode::SUCCESS)
        }
        ended => ended.map(|()| ExitCode::SUCCESS).map_err(Error::Stdout),
    }
}

fn serve(input: &mut impl Read, out: &mut impl Write) -> io::Result<()> {
    let mut hooks = StateHooks::default();
    let count = |count: usize| (count as u32).to_be_bytes();
    loop {
        let (mut length, mut stock) = ([0; 4], Vec::new());
        input.read_exact(&mut length)?;
        input
            .take(u32::from_be_bytes(length).into())
            .read_to_end(&mut stock)?;
        let hooked = hooks.insert(&stock).unwrap_or_default();
        out.write_all(
            &[
                &count(hooked.len())[..],
                &hooked,
                &count(hooks.new_fields.len()),
            ]
            .concat(),
        )?;
        for name in hooks.new_fields.drain(..) {
            out.write_all(&[&count(name.len()), name.as_bytes()].concat())?;
        }
        out.flush()?;
    }
}
