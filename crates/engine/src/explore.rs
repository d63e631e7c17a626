//! `jriffle test`: the executions, and a verdict for each test that failed in one.

use jriffle_model::{Execution, Results};

use crate::executor::Result;
use crate::judge::Judge;
use crate::kind::Kind;
use crate::observation::Observation;
use crate::suite::Suite;

/// Fills in `results`, which holds the request. They are saved as they come, so an error or an interruption loses none.
pub fn explore(suite: &Suite, kind: &dyn Kind, results: &mut Results) -> Result<()> {
    let host = suite.host;
    results.suite = suite.stock.tests().cloned().collect();
    results.stock = suite.to_run(&suite.stock);
    results.varied.push(kind.name());
    let mut judge = Judge::new(suite, kind, results.schedule);
    let save = |judge: &Judge, results: &mut Results| {
        judge.fill(results);
        results.launches = suite.launches();
        host.save(results)
    };
    save(&judge, results)?;

    let positions = kind.executions(&results.schedule).into_iter().enumerate();
    let ours = positions.filter(|(at, _)| results.shard.is_none_or(|shard| shard.holds(*at)));
    let ids = Vec::from_iter(ours.map(|(_, id)| id));
    for (round, side_by_side) in ids.chunks(suite.jobs).enumerate() {
        host.expect_tests((ids.len() - round * suite.jobs) * results.suite.len());
        host.phase(&Vec::from_iter(side_by_side.iter().map(ToString::to_string)).join(", "));
        let scenarios = side_by_side
            .iter()
            .map(|&id| suite.scenario(id, &results.suite));
        let runs = suite.run_all(&Vec::from_iter(scenarios))?;
        for (&id, mut seen) in side_by_side.iter().zip(runs) {
            host.say(&seen.summary(&id.to_string()));
            let mut store = |judge: &Judge, seen: &Observation| {
                results.executions.pop_if(|stored| stored.id == id);
                results.executions.push(Execution {
                    id,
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
    judge.finish()?;
    results.notes.extend(judge.notes());
    results.complete = true;
    save(&judge, results)
}
