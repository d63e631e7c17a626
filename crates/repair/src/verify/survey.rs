//! One run of every test of a build, whatever filter led to the findings.

use std::collections::{BTreeMap, BTreeSet};

use jriffle_engine::{Rigour, Suite};
use jriffle_kinds::KINDS;
use jriffle_model::{Finding, Results, Seed, TestId, Verdict, Verified};
use jriffle_project::{Launcher, Observer, Project, StockRun, with_suite};

use super::unfiltered::unfiltered;
use crate::Error;

/// A coin keeps failing through these once in 256 times.
const REPEATS_OF_UNSTEADY: usize = 8;
const REPEATS_OF_UNKNOWN: usize = 2;

/// What to find out beside how each test ends on the stock JDK.
pub struct Questions<'a> {
    pub last: &'a Results,
    /// These are verified, with fresh IDs that follow from `seed`.
    pub findings: &'a [&'a Finding],
    pub seed: Seed,
    /// These count as failing only if they keep failing.
    pub unsteady: &'a BTreeSet<TestId>,
    /// These may be flaky for all that is known, and get a few repeats.
    pub is_unknown: &'a dyn Fn(&TestId) -> bool,
}

#[derive(Default)]
pub struct Survey {
    pub passing: BTreeSet<TestId>,
    /// Tests and classes, each with words that follow "it".
    pub failing: BTreeMap<TestId, String>,
    /// Those of `passing` that failed at first.
    pub wavering: BTreeSet<TestId>,
    /// Why some tests may have gone unseen, in words that follow "because".
    pub gap: Option<String>,
    /// In the order of the questions.
    pub findings: Vec<Verified>,
    pub launches: usize,
}

/// The tests of `last` that may fail on the stock JDK by chance.
pub fn unsteady_tests(last: &Results) -> BTreeSet<TestId> {
    let by_chance = |it: &&Finding| {
        it.verdict == Verdict::Flaky
            || it
                .kind()
                .is_some_and(|kind| KINDS.get(kind).nature.forces_luck)
    };
    let findings = last.tests.iter().filter(by_chance);
    findings.map(|it| it.test.clone()).collect()
}

/// Gives `work` the whole suite. A filter such as `-Dtest` can also add tests, so if `last` has some that the whole suite
/// lacks, `work` then gets the suite of the user's own command. Its last argument says that no further suite follows.
pub fn with_whole_suite(
    project: &Project,
    last: &Results,
    source: StockRun,
    observer: &dyn Observer,
    mut work: impl FnMut(&Suite, &Launcher, bool) -> Result<(), Error>,
) -> Result<(), Error> {
    for command in [unfiltered(&project.command), project.command.clone()] {
        let is_users = command == project.command;
        let whole = Project {
            command,
            filter: Vec::new(),
            ..project.clone()
        };
        let is_last = with_suite(&whole, source, observer, |suite, launcher, _| {
            let is_last = is_users || last.suite.iter().all(|it| suite.stock.step(it).is_some());
            work(suite, launcher, is_last).map(|()| is_last)
        })?;
        if is_last {
            break;
        }
    }
    Ok(())
}

impl Survey {
    pub fn of_whole(
        project: &Project,
        questions: &Questions,
        observer: &dyn Observer,
    ) -> Result<Self, Error> {
        let mut survey = Self::default();
        let add = |suite: &Suite, launcher: &Launcher, is_last| {
            survey.add(suite, launcher, questions, is_last)
        };
        with_whole_suite(project, questions.last, StockRun::Build, observer, add)?;
        Ok(survey)
    }

    /// A finding that `suite` lacks is left to the next one, unless this `is_last`.
    pub fn add(
        &mut self,
        suite: &Suite,
        launcher: &Launcher,
        questions: &Questions,
        is_last: bool,
    ) -> Result<(), Error> {
        let unseen = suite.stock.unseen.first();
        let unseen =
            unseen.map(|test| format!("the build runs {test}, which jriffle cannot follow"));
        self.gap = (self.gap.take())
            .or(launcher.stopped_early(&suite.stock))
            .or(unseen);
        let failing = suite.lasting_failures(&|test| match questions.unsteady.contains(test) {
            true => REPEATS_OF_UNSTEADY,
            false if (questions.is_unknown)(test) => REPEATS_OF_UNKNOWN,
            false => 0,
        })?;
        let failed = suite.stock.failures().map(|(test, _)| test);
        self.wavering
            .extend(failed.filter(|it| !failing.contains_key(it)).cloned());
        self.failing.extend(failing);
        self.passing.extend(suite.stock.tests().cloned());
        self.passing.retain(|test| !self.failing.contains_key(test));
        let mut open = questions.findings.to_vec();
        open.retain(|it| {
            self.findings.iter().all(|done| done.test != it.test)
                && (is_last || suite.stock.step(&it.test).is_some())
        });
        let verified = jriffle_engine::verify(
            KINDS,
            suite,
            questions.last,
            &open,
            questions.seed,
            Rigour::Full,
        )?;
        self.findings.extend(verified);
        let place = |it: &Verified| {
            questions
                .findings
                .iter()
                .position(|own| own.test == it.test)
        };
        self.findings.sort_by_cached_key(place);
        self.launches += suite.launches();
        Ok(())
    }
}
