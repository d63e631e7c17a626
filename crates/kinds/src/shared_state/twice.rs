//! Running tests twice, and what comes of it.

use std::collections::HashMap;

use itertools::Itertools;
use jriffle_model::{KindName, TestId};

use super::layout::Layout;
use jriffle_engine::{Ending, Observation, Step, Suite};

pub const KIND: KindName = KindName("rerun");

pub enum Twice {
    Passes,
    /// It passed, and then failed like this.
    FailsAgain(Box<Step>),
    /// It failed at once, or did not run twice.
    Untried,
}

pub struct Runs<'o>(HashMap<&'o TestId, Vec<&'o Step>>);

impl<'o> Runs<'o> {
    pub fn of(seen: &'o Observation) -> Self {
        Self(seen.all_steps().into_group_map_by(|&step| &step.test))
    }

    pub fn second(&self, test: &TestId) -> Option<&'o Step> {
        self.0.get(test)?.get(1).copied()
    }

    pub fn twice(&self, test: &TestId) -> Twice {
        match self.0.get(test).map(Vec::as_slice) {
            Some([first, later @ ..]) if first.ending == Ending::Passed && !later.is_empty() => {
                let failed = later.iter().find(|step| step.ending.failure().is_some());
                failed.map_or(Twice::Passes, |&step| {
                    Twice::FailsAgain(step.clone().into())
                })
            }
            _ => Twice::Untried,
        }
    }
}

/// The blocks that hold `tests` twice each, and among them those of `company` once. A class among `tests` is one block.
pub fn steps(
    suite: &Suite,
    layout: &Layout,
    company: &[TestId],
    tests: &[TestId],
    backwards: bool,
) -> Vec<TestId> {
    // For each method that is repeated, the first of its block.
    let mut repeated = HashMap::new();
    let (classes, methods): (Vec<_>, Vec<_>) = tests.iter().partition(|it| it.name.is_class());
    for test in classes.into_iter().chain(methods) {
        let own = suite.positions_of(test);
        for &at in &own {
            if !repeated.contains_key(&at) {
                let first = layout.block_of(own[0])[0];
                repeated.extend(layout.block_of(at).iter().map(|&it| (it, first)));
            }
        }
    }
    let once = company.iter().flat_map(|test| suite.positions_of(test));
    let mut all = Vec::from_iter(once.chain(repeated.keys().copied()).unique());
    layout.sort(&mut all);
    let block = |at: &usize| repeated.get(at).unwrap_or(&layout.block_of(*at)[0]);
    let mut blocks = Vec::from_iter(all.chunk_by(|a, b| block(a) == block(b)));
    if backwards {
        blocks.reverse();
    }
    let times = |block: &[usize]| 1 + usize::from(repeated.contains_key(&block[0]));
    layout.methods(
        blocks
            .into_iter()
            .flat_map(|block| block.repeat(times(block))),
    )
}
