//! `jriffle test`: the executions, and a verdict for each test that failed in one.

use itertools::Itertools;
use jriffle_model::{Execution, Results};

use crate::executor::Result;
use crate::judge::Judge;

use crate::observation::Observation;
use crate::registry::Kinds;
use crate::suite::Suite;

/// Fills in `results`, which holds the request. They are saved as they come, so an error or an interruption loses none.
pub fn explore(kinds: Kinds, suite: &Suite, results: &mut Results) -> Result<()> {
    let host = suite.host;
    results.suite = suite.stock.tests().cloned().collect();
    results.stock = suite.to_run(&suite.stock);
    let mut judge = Judge::new(kinds, suite, results.schedule);
    let save = |judge: &Judge, results: &mut Results| {
        judge.fill(results);
        results.launches = suite.launches();
        host.save(results)
    };
    save(&judge, results)?;

    let ids = kinds.own_executions(results);
    let by_kind = ids.chunk_by(|a, b| a.kind() == b.mode.kind());
    let mut left = ids.len();
    for side_by_side in by_kind.flat_map(|ids| ids.chunks(suite.jobs)) {
        host.expect_tests(left * results.suite.len());
        left -= side_by_side.len();
        let scenarios = side_by_side.iter().map(|&id| judge.begin(id));
        let scenarios = scenarios.collect::<Result<Vec<_>>>()?;
        host.phase(&side_by_side.iter().join(", "));
        let runs = suite.run_all(&scenarios)?;
        for (&id, mut seen) in side_by_side.iter().zip(runs) {
            host.say(&seen.summary(&id.to_string()));
            let mut store = |judge: &Judge, seen: &Observation| {
                results.executions.pop_if(|stored| stored.id == id);
                let meant = Vec::from_iter(suite.meant_for(seen).cloned());
                results.executions.push(Execution {
                    id,
                    only: (meant.len() < results.suite.len()).then_some(meant),
                    through_build: seen.through_build,
                    run: suite.to_run(seen),
                });
                save(judge, results)
            };
            store(&judge, &seen)?;
            let launches = suite.launches();
            judge.execution(id, &mut seen)?;
            if suite.launches() > launches {
                store(&judge, &seen)?;
            }
        }
    }
    results.notes.extend(judge.finish(&results.varied)?);
    results.notes.extend(judge.note());
    results.complete = true;
    save(&judge, results)
}
