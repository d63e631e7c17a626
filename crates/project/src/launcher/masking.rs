//! Takes secrets out of the output and the failures of a run.

use std::fs;
use std::path::Path;

use jriffle_engine::Ending;
use jriffle_jvm::session::{JvmLog, Session};
use jriffle_jvm::supervise::Ended;
use jriffle_secrets::Secrets;

use crate::error::Error;

/// Has `run` write to a private file, which is masked into `log` once its test JVMs have shown what secrets they got.
pub fn through_private_log(
    secrets: &Secrets,
    session: &Session,
    log: &Path,
    run: impl FnOnce(&Path) -> Result<Ended, Error>,
) -> Result<Ended, Error> {
    let private = session.write("output", "")?;
    let ended = run(&private);
    match &ended {
        Ok(ended) => ended.jvms.iter().for_each(|jvm| learn(secrets, jvm)),
        // An interrupted run has printed things too.
        Err(_) => {
            let files = fs::read_dir(session.exchange.logs()).into_iter().flatten();
            for file in files.flatten() {
                let mut jvm = JvmLog::new(file.path());
                let _ = jvm.catch_up();
                learn(secrets, &jvm);
            }
        }
    }
    secrets
        .append_masked(&private, log)
        .map_err(jriffle_jvm::Error::writing(log))?;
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

fn learn(secrets: &Secrets, jvm: &JvmLog) {
    if let Some(launch) = &jvm.launch {
        secrets.learn(&launch.arguments, &launch.properties);
        secrets.learn(&[], &launch.environment);
    }
}
