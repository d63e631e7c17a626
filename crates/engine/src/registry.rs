//! The list of kinds, and what follows from it.

use std::sync::Arc;

use jriffle_model::{
    Diagnosis, ExecutionId, Finding, KindName, Options, ParseError, Results, Schedule,
};

use crate::about::About;
use crate::atom::Atom;
use crate::executor::{Error, Executor, Host};
use crate::probe::Probe;
use crate::recover::run_to_end;
use crate::scenario::{Part, Scenario, Variation};
use crate::suite::{Settings, Suite};

/// One execution of the schedule.
#[derive(Debug, Clone, PartialEq)]
pub struct Round {
    pub id: ExecutionId,
    /// One for each kind that it varies, in the order of the registry.
    pub parts: Vec<ExecutionId>,
}

impl Round {
    /// It has `name` only if it varies several kinds.
    pub(crate) fn of(name: ExecutionId, parts: Vec<ExecutionId>) -> Self {
        let id = if let [only] = parts[..] { only } else { name };
        Self { id, parts }
    }
}

impl From<ExecutionId> for Round {
    fn from(id: ExecutionId) -> Self {
        Self::of(id, vec![id])
    }
}

/// A test that several of them fail in one execution is blamed for the first.
#[derive(Clone, Copy)]
pub struct Kinds(pub &'static [&'static About]);

impl Kinds {
    pub fn iter(self) -> impl Iterator<Item = &'static About> + Clone {
        self.0.iter().copied()
    }

    pub fn named(self, name: &str) -> Option<&'static About> {
        self.iter().find(|kind| kind.name.0 == name)
    }

    /// # Panics
    /// If there is no such kind. Names are checked where they are read, with [`Self::id`] and [`Self::check`].
    pub fn get(self, name: KindName) -> &'static About {
        self.named(name.0)
            .expect("the name of a kind is checked where it is read")
    }

    pub fn of(self, id: ExecutionId) -> &'static About {
        self.get(id.kind())
    }

    /// The kind of its verdict, or else that of the cause of its failure in the stock run.
    pub fn behind(self, finding: &Finding) -> Option<&'static About> {
        let of_cause = || self.named(&finding.causes().first()?.kind);
        finding.kind().map(|name| self.get(name)).or_else(of_cause)
    }

    pub fn position(self, name: KindName) -> Option<usize> {
        self.iter().position(|kind| kind.name == name)
    }

    pub fn id(self, text: &str) -> Result<ExecutionId, ParseError> {
        let id: ExecutionId = text.parse()?;
        match self.knows(id) {
            true => Ok(id),
            false => Err(ParseError::Mode(id.mode.to_string())),
        }
    }

    fn knows(self, id: ExecutionId) -> bool {
        id.is_combined()
            || self.named(id.kind().0).is_some() && id.mode.name() != KindName::WITH_MODES.0
    }

    /// Whether stored results name only kinds that are here.
    pub fn check(self, results: &Results) -> Result<(), String> {
        if let Some(name) = results.varied.iter().find(|it| self.named(it.0).is_none()) {
            return Err(format!("`{name}` is not a kind"));
        }
        for finding in &results.tests {
            let (verdict, id) = (finding.verdict, finding.id);
            let kind = |id: ExecutionId| self.named(id.kind().0).filter(|_| self.knows(id));
            let fits = |id| match verdict.blames() {
                true => kind(id).is_some_and(|kind| kind.verdict == verdict.name()),
                false => self.knows(id),
            };
            if !id.map_or(!verdict.blames(), fits)
                || finding.with.is_some_and(|id| kind(id).is_none())
            {
                return Err(format!(
                    "no kind has the verdict `{verdict}` and the ID of {}",
                    finding.test
                ));
            }
        }
        Ok(())
    }

    pub fn executions(self, schedule: Schedule, kind: KindName) -> Vec<ExecutionId> {
        schedule.executions_of(kind, self.get(kind).runs)
    }

    /// The Nth execution of each varied kind goes into the Nth round. Those that repeat tests follow, each by itself.
    pub fn rounds(self, schedule: Schedule, varied: &[KindName]) -> Vec<Round> {
        let (apart, joint): (Vec<_>, Vec<_>) =
            (varied.iter().copied()).partition(|&kind| self.get(kind).nature.repeats_tests);
        let lists = Vec::from_iter(joint.iter().map(|&kind| self.executions(schedule, kind)));
        let count = lists.iter().map(Vec::len).max().unwrap_or(0);
        let usual = Schedule {
            other_runs: None,
            ..schedule
        };
        let names = usual.executions_of(KindName::ALL, count).into_iter();
        let rounds = names.enumerate().map(|(place, name)| {
            let parts = lists.iter().filter_map(|ids| ids.get(place).copied());
            Round::of(name, parts.collect())
        });
        // More of these would only repeat the first, which is worth it only when nothing else was asked for.
        let own = if joint.is_empty() { schedule } else { usual };
        let apart = apart.iter().flat_map(|&kind| self.executions(own, kind));
        rounds.chain(apart.map(Round::from)).collect()
    }

    /// Those that fall to the shard of `results`.
    pub fn own_rounds(self, results: &Results) -> Vec<Round> {
        let rounds = self.rounds(results.schedule, &results.varied);
        let positions = rounds.into_iter().enumerate();
        let own = positions.filter(|(at, _)| results.shard.is_none_or(|shard| shard.holds(*at)));
        own.map(|(_, round)| round).collect()
    }

    /// What `id` varies: as in `last` if it ran there, and else every kind that can share a JVM.
    pub fn parts(self, id: ExecutionId, last: &Results) -> Vec<ExecutionId> {
        if !id.is_combined() {
            return vec![id];
        }
        if let Some(execution) = last.executions.iter().find(|it| it.id == id) {
            return execution.ids().to_vec();
        }
        let joint = self.iter().filter(|kind| !kind.nature.repeats_tests);
        let schedule = Schedule::ending_at(id.seed);
        Vec::from_iter(joint.filter_map(|kind| self.executions(schedule, kind.name).pop()))
    }

    /// Makes the stock run.
    pub fn discover<'a>(
        self,
        executor: &'a dyn Executor,
        host: &'a dyn Host,
        jobs: usize,
    ) -> Result<Suite<'a>, Error> {
        host.phase("stock run");
        let stock = run_to_end(executor, Scenario::default(), |_, _| false)?;
        Ok(Suite::of(stock, self.settings(), executor, host, jobs))
    }

    pub(crate) fn settings(self) -> Settings {
        Arc::new(move |id, today, stock| (self.of(id).make)().settings(id, today, stock))
    }

    /// What `id` varies while another kind is blamed, if it may vary anything then.
    pub fn background(self, suite: &Suite, id: ExecutionId) -> Option<Part> {
        let part = suite.resolved(id.into()).parts.swap_remove(0);
        (self.of(id).make)().as_background(part)
    }

    /// Does `work` with the kind of `with` varied in every run.
    pub(crate) fn beside<T>(
        self,
        suite: &Suite,
        with: Option<ExecutionId>,
        work: impl FnOnce() -> T,
    ) -> T {
        let part = with.and_then(|id| self.background(suite, id));
        let before = std::mem::replace(&mut *suite.background.lock(), part);
        let done = work();
        *suite.background.lock() = before;
        done
    }

    /// Asks one kind after another whether it decides how the probe's test ends with nothing varied.
    pub(crate) fn cure(self, probe: &mut Probe) -> Result<Option<Diagnosis>, Error> {
        // Another hash order may hide a polluter or a locale by chance, so the kinds that fix luck come last.
        let mut kinds = Vec::from_iter(self.iter());
        kinds.sort_by_key(|kind| kind.nature.fixes_luck);
        let mut found = kinds.into_iter().map(|kind| (kind.make)().cure(probe));
        found.find_map(Result::transpose).transpose()
    }

    /// In the spelling that is stored and compared.
    pub fn completed(self, mut options: Options) -> Options {
        self.iter().for_each(|kind| (kind.complete)(&mut options));
        options
    }

    /// What `ids` vary with `only`, whose entries are those of `--only`.
    pub fn narrowed(self, ids: &[ExecutionId], only: &[String]) -> Result<Vec<Part>, String> {
        let &[id] = ids else {
            return match only {
                [] => Ok(Variation::of(ids).parts),
                _ => Err("--only takes the ID of one kind, as a finding has it".to_owned()),
            };
        };
        let entries = only.iter().flat_map(|entries| entries.split(';'));
        let atoms = entries.map(|entry| entry.parse().and_then(self.of(id).admit));
        let atoms = atoms.collect::<Result<Vec<Atom>, _>>()?;
        let (settings, only): (Vec<_>, Vec<_>) =
            atoms.into_iter().partition(|it| it.site.is_empty());
        let [settings, only] =
            [settings, only].map(|atoms| Some(atoms).filter(|it| !it.is_empty()));
        Ok(vec![Part { id, settings, only }])
    }

    /// The first part that only a JVM which jriffle starts can run, since the build would choose the order.
    pub fn arranged(self, variation: &Variation) -> Option<ExecutionId> {
        let mut ids = variation.parts.iter().map(|part| part.id);
        ids.find(|&id| self.of(id).arranges_tests())
    }
}
