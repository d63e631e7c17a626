//! `entropy check --minimize` on a simulated program.

use std::sync::atomic::{AtomicU32, Ordering};

use jriffle_engine::{
    Check, Ending, Executor, Observation, ProgramOutcome, ReadIndex, ReadParser, Result, Scenario,
    Step, check,
};
use jriffle_kinds::KINDS;
use jriffle_model::{TestId, TestName};

/// Each read gives the number of the run, and the one at a third of the way is the exit code.
struct Program {
    reads: u32,
    runs: AtomicU32,
}

impl Executor for Program {
    fn run(&self, scenario: &Scenario) -> Result<Observation> {
        let run = self.runs.fetch_add(1, Ordering::Relaxed);
        let served = ReadIndex::of(scenario.reads.as_deref().unwrap());
        let line = format!("RANDOM\tRandom.next\tP\tmain\tP.java\t1\t0\t\t1\t{run}\n");
        let mut read = ReadParser::default().parse(&line).unwrap();
        let (live, mut seen) = (read.value.clone(), Observation::default());
        for number in 1..=self.reads {
            read.number = number;
            read.value = served.value_for(&read).map_or(live.clone(), Into::into);
            seen.reads.push(read.clone());
        }
        let fingerprint = seen.reads[self.reads as usize / 3].value.to_string();
        let exit = fingerprint.parse().ok();
        let ending = Ending::Exited(ProgramOutcome { fingerprint, exit });
        seen.launches = 1;
        seen.add_jvm(vec![Step::new(scenario.steps[0].clone(), ending)]);
        Ok(seen)
    }
}

#[test]
fn launches_grow_with_the_logarithm_of_the_reads() {
    let main = TestId {
        module: String::new(),
        name: TestName("P#main".to_owned()),
    };
    let request = Check {
        runs: 2,
        minimize: true,
        budget: 100,
        bundle: None,
    };
    for reads in [1_000_u32, 100_000] {
        let checked = check(
            KINDS,
            &Program {
                reads,
                runs: 0.into(),
            },
            &crate::world::World::new(Vec::new(), 1),
            &main,
            &request,
        )
        .unwrap();
        let numbers = Vec::from_iter(checked.causes.iter().map(|key| key.read));
        assert_eq!(numbers, [reads / 3 + 1]);
        assert!(
            checked.launches <= reads.ilog2() as usize + 16,
            "{checked:?}"
        );
    }
}
