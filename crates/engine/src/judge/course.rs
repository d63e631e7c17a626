//! Tests in an order, and the kinds that they run under.

use std::collections::{BTreeSet, HashMap, HashSet};

use jriffle_model::{ExecutionId, TestId};

use crate::registry::Round;
use crate::scenario::{Scenario, Variation};
use crate::suite::{Reach, Suite};

/// A round, or a piece of one.
#[derive(Clone)]
pub struct Course {
    pub round: Round,
    /// Methods, which may repeat.
    pub order: Vec<TestId>,
    /// The part that has chosen the order.
    pub(super) arranged: Option<ExecutionId>,
    /// Findings that run only for what they do to others.
    pub(super) spared: Vec<TestId>,
}

impl Course {
    /// With only these of its `parts`, and the methods that are `wanted`.
    pub(super) fn only(&self, parts: &[ExecutionId], wanted: impl Fn(&TestId) -> bool) -> Self {
        let kept = |methods: &[TestId]| methods.iter().filter(|it| wanted(it)).cloned().collect();
        Self {
            round: Round::of(self.round.id, parts.to_vec()),
            order: kept(&self.order),
            arranged: self.arranged.filter(|id| parts.contains(id)),
            spared: kept(&self.spared),
        }
    }

    /// As far as the last of `tests` in each class or JVM.
    pub(super) fn up_to(&self, suite: &Suite, tests: &[TestId], reach: Reach) -> Self {
        let place = |method: &TestId| {
            let method = suite.method(method);
            let outer = method.root.as_deref().unwrap_or(method.id.name.class());
            (method.jvm, (reach == Reach::Class).then_some(outer))
        };
        let own = HashSet::<_>::from_iter(suite.methods_of(tests));
        let steps = self.order.iter().enumerate();
        let ends = steps.clone().filter(|(_, method)| own.contains(method));
        let ends = HashMap::<_, _>::from_iter(ends.map(|(at, method)| (place(method), at)));
        let earlier = steps.filter(|(at, method)| ends.get(&place(method)) >= Some(at));
        let earlier = HashSet::<_>::from_iter(earlier.map(|(_, method)| method));
        self.only(&self.round.parts, |method| earlier.contains(method))
    }

    /// The parts that leave the order of tests alone.
    pub(super) fn plain(&self) -> Vec<ExecutionId> {
        let parts = self.round.parts.iter().copied();
        parts.filter(|&id| Some(id) != self.arranged).collect()
    }

    /// Those that the stock run had in its methods.
    pub(super) fn tests<'s>(&self, suite: &'s Suite) -> BTreeSet<&'s TestId> {
        let methods = self.order.iter().map(|method| suite.method(method));
        methods.flat_map(|method| &method.tests).collect()
    }

    pub(super) fn scenario(&self, suite: &Suite) -> Scenario {
        let variation = Variation {
            spared: self.spared.clone(),
            ..Variation::of(&self.round.parts)
        };
        match self.arranged {
            Some(_) => suite.arranged(variation, self.order.clone()),
            None => suite.scenario(variation, &self.order),
        }
    }
}
