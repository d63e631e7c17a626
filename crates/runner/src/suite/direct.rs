//! Runs tests by starting the stock run's JVMs again, with no build tool.

use std::collections::HashSet;
use std::sync::atomic::Ordering;

use super::{Selection, Suite};
use crate::Error;
use crate::session::{JvmLog, Plan, Record, Session};
use crate::supervise::{Limits, supervise};

impl Suite<'_> {
    /// A JVM that does not start leaves no log, and so its tests count as not run.
    pub(super) fn run_directly(
        &self,
        plan: &Plan,
        selection: &Selection,
        limits: Limits,
        on_tests: &dyn Fn(u64),
    ) -> Result<Vec<JvmLog>, Error> {
        let fatal: HashSet<_> = self
            .fatal_on_stock()
            .map(|test| (test.module.as_str(), test.name.method()))
            .collect();
        let mut logs = Vec::new();
        for fork in &self.forks {
            let is_wanted = |test: &&Record| {
                selection.holds(&fork.module, &test.start.name)
                    && !fatal.contains(&(&*fork.module, test.start.name.method()))
            };
            let mut left: Vec<&Record> = fork.tests.iter().filter(is_wanted).collect();
            while !left.is_empty() {
                let session = Session::new(plan.clone())?;
                let Some(command) = fork.command(&session, &left)? else {
                    break;
                };
                self.launches.fetch_add(1, Ordering::Relaxed);
                let ended = match supervise(
                    command,
                    &session.events(),
                    &self.log(plan.id),
                    limits,
                    on_tests,
                ) {
                    // Such as a class path that is too long for a command line.
                    Err(Error::Start { .. }) => break,
                    ended => ended?,
                };
                let count = left.len();
                let done = done_before_crash(&ended.jvms);
                left.retain(|test| {
                    !done.is_empty()
                        && !done.contains(test.start.name.method())
                        && !done.contains(test.start.name.class())
                });
                logs.extend(ended.jvms);
                if left.len() == count {
                    break;
                }
            }
        }
        Ok(logs)
    }
}

/// The methods that started and the classes that failed, which a second try must leave out. Empty if no JVM was cut short.
pub fn done_before_crash(jvms: &[JvmLog]) -> HashSet<String> {
    if !jvms.iter().any(|jvm| jvm.cut_short) {
        return HashSet::new();
    }
    let records = jvms.iter().flat_map(|jvm| &jvm.records);
    let done = records.filter(|record| !record.start.name.is_class() || record.failure.is_some());
    done.map(|record| record.start.name.method().to_owned())
        .collect()
}
