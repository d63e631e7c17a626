//! `jriffle __rewrite`: the test agent pipes classes through this. See docs/agent.md.

use std::io::{self, BufWriter, Read, Write};
use std::process::ExitCode;

use jriffle_instrumenter::Rewriter;

use crate::error::Error;

pub fn run() -> Result<ExitCode, Error> {
    let mut out = BufWriter::new(io::stdout().lock());
    match serve(&mut io::stdin().lock(), &mut out) {
        // The JVM has ended, or needs no more.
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
    let mut rewriter = Rewriter::default();
    loop {
        let (edit, class, stock) = (block(input)?, block(input)?, block(input)?);
        let [edit, class] = [&edit, &class].map(|text| String::from_utf8_lossy(text));
        let (complaint, edited) = match rewriter.rewrite(&edit, &class, &stock) {
            Ok(edited) => (String::new(), edited),
            Err(error) => {
                let help = error.help().unwrap_or_default();
                (format!("{error}; {help}"), Default::default())
            }
        };
        let notes = edited.notes.join(";");
        for bytes in [complaint.as_bytes(), &edited.class, notes.as_bytes()] {
            out.write_all(&(bytes.len() as u32).to_be_bytes())?;
            out.write_all(bytes)?;
        }
        out.flush()?;
    }
}

fn block(input: &mut impl Read) -> io::Result<Vec<u8>> {
    let (mut length, mut bytes) = ([0; 4], Vec::new());
    input.read_exact(&mut length)?;
    let length = u32::from_be_bytes(length).into();
    input.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}
