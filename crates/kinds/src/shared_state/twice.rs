//! Running tests twice, and what comes of it.

use std::collections::{HashMap, HashSet};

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
    let repeated = HashSet::<_>::from_iter(suite.methods_of(tests));
    let mut whole = HashMap::new();
    for class in tests.iter().filter(|test| test.name.is_class()) {
        for method in suite.methods_of([class]) {
            whole.insert(method, class);
        }
    }
    let company = HashSet::<_>::from_iter(company);
    let blocks = layout.blocks();
    let joined = blocks.chunk_by(|a, b| {
        whole
            .get(&a[0])
            .is_some_and(|class| whole.get(&b[0]) == Some(class))
    });
    let mut blocks = Vec::from_iter(joined.map(<[_]>::concat));
    if backwards {
        blocks.reverse();
    }
    let mut steps = Vec::new();
    for block in blocks {
        if block.iter().any(|method| repeated.contains(method)) {
            steps.extend(block.iter().chain(&block).cloned());
        } else {
            steps.extend(block.into_iter().filter(|method| company.contains(method)));
        }
    }
    steps
}
