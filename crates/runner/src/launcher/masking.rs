//! Takes secrets out of all that a run leaves: its output, its failures and the orders that it logged.

use std::path::Path;

use jriffle_engine::{ChoiceLog, Ending, Read, StateUse, Variation};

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
    secrets.append_masked(&private, log)?;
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

/// A masked value is never served, so it is an error if a run that was to get one found its variable unset.
pub fn mask_reads(secrets: &Secrets, asked: &Variation, reads: &mut [Read]) -> Result<(), Error> {
    for read in reads.iter_mut().filter(|read| !read.is_volatile()) {
        let mut value = read.value.to_string();
        secrets.mask(&mut value);
        read.value = value.into();
    }
    let masked = asked.reads.iter().flatten().filter(|read| read.is_masked());
    let unset =
        masked.filter(|old| (reads.iter()).any(|new| new.place == old.place && new.is_unset()));
    match Vec::from_iter(unset.map(|read| read.place.name.clone())) {
        missing if missing.is_empty() => Ok(()),
        missing => Err(Error::SecretMissing(missing)),
    }
}
