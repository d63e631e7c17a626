//! Failures that take two kinds. One is judged as usual, while the other is on in every run.

use std::collections::HashSet;

use itertools::Itertools;
use jriffle_model::TestId;

use super::Judge;
use super::course::Course;
use super::split::Sighting;
use crate::executor::Result;
use crate::observation::Observation;

impl Judge<'_> {
    /// `tests` have failed in `seen`, again in `course`, and under none of its parts alone.
    pub(super) fn try_pairs(
        &mut self,
        course: &Course,
        seen: &Observation,
        mut tests: Vec<TestId>,
    ) -> Result<()> {
        let (kinds, suite, round) = (self.kinds, self.suite, &course.round);
        let steady = suite.steady(&course.scenario(suite), &tests, 2)?;
        let is_unsteady = |it: &mut TestId| steady.get(it).is_none_or(|it| it.failure().is_none());
        let unsteady = Vec::from_iter(tests.extract_if(.., is_unsteady));
        self.drop_unsplit(&unsteady, course, seen);
        let pairs = round.parts.iter().copied().array_combinations();
        for [earlier, later] in pairs {
            let is_judged =
                course.arranged == Some(earlier) || kinds.background(suite, earlier).is_none();
            let (id, with) = match is_judged {
                true => (earlier, later),
                false => (later, earlier),
            };
            let mut own = tests.clone();
            own.retain(|test| self.is_open(test, id, seen));
            if own.is_empty()
                || course.arranged == Some(with)
                || kinds.background(suite, with).is_none()
            {
                continue;
            }
            let judged = kinds.beside(suite, Some(with), || {
                let again = suite.run(&course.only(&[id], |_| true).scenario(suite))?;
                own.retain(|test| again.failed(test));
                let judged = HashSet::<_>::from_iter(own.iter().cloned());
                match course.arranged == Some(id) {
                    true => self.ask(id, &again, &|test| judged.contains(test)),
                    false => self.control_and_convict(&[Sighting {
                        id,
                        seen: again,
                        tests: own,
                    }]),
                }
                .map(|()| judged)
            })?;
            tests.retain(|test| !judged.contains(test));
        }
        for test in tests {
            let reason = format!(
                "It fails under {} only when several kinds act at once, which may take more bad luck than a real run has.",
                round.id
            );
            self.excuse(test, round.id, reason);
        }
        Ok(())
    }
}
