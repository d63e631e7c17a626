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

/// In the order in which they run.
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
        self.named(id.kind().0).is_some() && id.mode.name() != KindName::WITH_MODES.0
    }

    /// Whether stored results name only kinds that are here.
    pub fn check(self, results: &Results) -> Result<(), String> {
        if let Some(name) = results.varied.iter().find(|it| self.named(it.0).is_none()) {
            return Err(format!("`{name}` is not a kind"));
        }
        for finding in &results.tests {
            let (verdict, id) = (finding.verdict, finding.id);
            let fits =
                |id| self.knows(id) && (!verdict.blames() || self.of(id).verdict == verdict.name());
            if !id.map_or(!verdict.blames(), fits) {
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

    /// The executions of every varied kind, in the order to run them.
    pub fn scheduled(self, results: &Results) -> Vec<ExecutionId> {
        let varied = results.varied.iter();
        varied
            .flat_map(|&kind| self.executions(results.schedule, kind))
            .collect()
    }

    /// Those of them that fall to the shard of `results`.
    pub fn own_executions(self, results: &Results) -> Vec<ExecutionId> {
        let positions = self.scheduled(results).into_iter().enumerate();
        let own = positions.filter(|(at, _)| results.shard.is_none_or(|shard| shard.holds(*at)));
        own.map(|(_, id)| id).collect()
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

    /// What `id` varies with `only`, whose entries are those of `--only`.
    pub fn narrowed(self, id: ExecutionId, only: &[String]) -> Result<Part, String> {
        let entries = only.iter().flat_map(|entries| entries.split(';'));
        let atoms = entries.map(|entry| entry.parse().and_then(self.of(id).admit));
        let atoms = atoms.collect::<Result<Vec<Atom>, _>>()?;
        let (settings, only): (Vec<_>, Vec<_>) =
            atoms.into_iter().partition(|it| it.site.is_empty());
        let [settings, only] =
            [settings, only].map(|atoms| Some(atoms).filter(|it| !it.is_empty()));
        Ok(Part { id, settings, only })
    }

    /// The first part that only a JVM which jriffle starts can run, since the build would choose the order.
    pub fn arranged(self, variation: &Variation) -> Option<ExecutionId> {
        let mut ids = variation.parts.iter().map(|part| part.id);
        ids.find(|&id| self.of(id).arranges_tests())
    }
}
