//! Takes secrets out of all that a run leaves: its output, its failures and the orders that it logged.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::Path;

use jriffle_engine::{ChoiceLog, Ending, StateUse};

use crate::error::Error;
use crate::secrets::Secrets;
use crate::session::Session;
use crate::supervise::Ended;

/// Has `run` write to `log`. Where there are secrets, it writes to a private file, which is masked into `log` afterwards.
pub fn through_private_log(
    secrets: &Secrets,
    session: &Session,
    log: &Path,
    run: impl FnOnce(&Path) -> Result<Ended, Error>,
) -> Result<Ended, Error> {
    if secrets.is_empty() {
        return run(log);
    }
    let private = session.write("output", "")?;
    let ended = run(&private);
    append_masked(secrets, &private, log).map_err(|cause| Error::Write {
        path: log.into(),
        cause,
    })?;
    let mut ended = ended?;
    for jvm in &mut ended.jvms {
        jvm.error.iter_mut().for_each(|text| secrets.mask(text));
        for record in &mut jvm.records {
            let names = record.start.display.iter_mut().chain(&mut record.start.row);
            names.for_each(|text| secrets.mask_name(text));
            if let Ending::Failed(failure) = &mut record.ending {
                secrets.mask(&mut failure.message);
                secrets.mask(&mut failure.trace);
            }
        }
    }
    Ok(ended)
}

fn append_masked(secrets: &Secrets, from: &Path, to: &Path) -> io::Result<()> {
    let mut out = BufWriter::new(File::options().create(true).append(true).open(to)?);
    for line in BufReader::new(File::open(from)?).split(b'\n') {
        let mut line = String::from_utf8_lossy(&line?).into_owned();
        secrets.mask(&mut line);
        writeln!(out, "{line}")?;
    }
    out.flush()
}

pub fn mask_orders(secrets: &Secrets, log: &mut ChoiceLog) {
    let calls = log.values_mut().flat_map(|visits| &mut visits.shuffled);
    let items = calls.flat_map(|call| call.stock_order.iter_mut().chain(&mut call.failing_order));
    items.for_each(|item| secrets.mask(item));
}

pub fn mask_state(secrets: &Secrets, log: &mut [StateUse]) {
    for change in log.iter_mut().flat_map(|used| &mut used.change) {
        [&mut change.path, &mut change.before, &mut change.after]
            .into_iter()
            .for_each(|text| secrets.mask(text));
    }
}
