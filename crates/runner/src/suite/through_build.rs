//! Runs tests by running the project's build.

use std::collections::{BTreeSet, HashSet};
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::Suite;
use super::direct::done_before_crash;
use crate::Error;
use crate::build::Tool;
use crate::session::{JvmLog, Plan, Session};
use crate::supervise::{Limits, supervise};

#[derive(Default)]
pub struct Built {
    pub succeeded: bool,
    pub jvms: Vec<JvmLog>,
    pub longest_silence: Duration,
}

impl Suite<'_> {
    /// After a test has hung or ended its JVM, the build runs again for the tests that were not reached.
    pub(super) fn run_build(
        &self,
        plan: &Plan,
        only: Option<&BTreeSet<&str>>,
        limits: Limits,
        on_tests: &dyn Fn(u64),
    ) -> Result<Built, Error> {
        let _turn = (self.build.tool != Tool::Other).then(|| self.building.lock());
        let mut built = Built::default();
        let mut skipped: HashSet<String> = self
            .fatal_on_stock()
            .map(|test| test.name.method().to_owned())
            .collect();
        while only.is_none_or(|only| only.iter().any(|test| !skipped.contains(*test))) {
            let session = Session::new(plan.clone())?;
            session.write_list("relaunch", &self.test_mains)?;
            session.write_list("filter", &self.project.filter)?;
            session.write_list("only", only.into_iter().flatten())?;
            session.write_list("skip", &skipped)?;
            if session.is_stock() {
                session.write("record", "")?;
            }
            self.launches.fetch_add(1, Ordering::Relaxed);
            let ended = supervise(
                self.build.command(&session)?,
                &session.events(),
                &self.log(plan.id),
                limits,
                on_tests,
            )?;
            for log in &ended.jvms {
                self.check_receipt(log, plan.id)?;
            }
            let count = skipped.len();
            skipped.extend(done_before_crash(&ended.jvms));
            // A launcher may call it a failure that a second try had no test left.
            let nothing_left = !built.jvms.is_empty()
                && !ended.jvms.is_empty()
                && ended.jvms.iter().all(|jvm| jvm.records.is_empty());
            built.succeeded = nothing_left || ended.status.is_some_and(|status| status.success());
            built.longest_silence = built.longest_silence.max(ended.longest_silence);
            built.jvms.extend(ended.jvms);
            if skipped.len() == count {
                break;
            }
        }
        Ok(built)
    }
}
