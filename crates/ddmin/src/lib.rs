//! Delta debugging: shrinks a list that makes a test fail until no single item can go.
//!
//! ```
//! use jriffle_ddmin::{Options, Outcome, minimize};
//!
//! let reduced = minimize(&[1, 2, 3, 4], &Options::default(), |list| {
//!     let fails = list.contains(&1) && list.contains(&3);
//!     Ok::<_, ()>(if fails { Outcome::Fail } else { Outcome::Pass })
//! });
//! assert_eq!(reduced.unwrap().items, [1, 3]);
//! ```

mod gaps;
mod outcome;
mod search;
mod selection;
mod trials;

pub use outcome::Outcome;
use search::Search;
pub use selection::Selection;
use trials::Trials;

#[derive(Debug, Clone)]
pub struct Options {
    /// How many trials may run at once. The result does not depend on it.
    pub jobs: usize,
    /// The most trials. Guesses of further jobs that go unused are not charged, or the result would depend on `jobs`.
    pub budget: Option<usize>,
    /// Whether the empty list may be tested. Otherwise it is taken to pass.
    pub test_empty: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            jobs: 1,
            budget: None,
            test_empty: false,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reduced<T> {
    /// In input order.
    pub items: Vec<T>,
    /// Every call of the test, unused guesses included.
    pub runs: usize,
    /// False if the budget ran out, and `items` is only the best so far.
    pub minimal: bool,
}

/// A trial whose outcome the search has used.
#[derive(Debug)]
pub struct Step<'a> {
    /// After [`Outcome::Fail`], this is the best so far.
    pub candidate: &'a Selection,
    pub outcome: Outcome,
}

/// Shrinks `items`, which the caller has seen fail, to a 1-minimal list that still fails.
///
/// No list is tested twice. An error ends the search, unless it came from an unused guess.
pub fn minimize<T: Clone + Sync, E: Send>(
    items: &[T],
    options: &Options,
    test: impl Fn(&[T]) -> Result<Outcome, E> + Sync,
) -> Result<Reduced<T>, E> {
    let test = |candidate: &Selection| test(&candidate.pick(items));
    let reduced = minimize_indices(items.len(), options, test, |_| Ok(()))?;
    Ok(Reduced {
        items: reduced.items.iter().map(|&i| items[i].clone()).collect(),
        runs: reduced.runs,
        minimal: reduced.minimal,
    })
}

/// [`minimize`] for the indices below `len`. `watch` sees the same steps for any number of jobs.
pub fn minimize_indices<E: Send>(
    len: usize,
    options: &Options,
    test: impl Fn(&Selection) -> Result<Outcome, E> + Sync,
    mut watch: impl FnMut(Step) -> Result<(), E>,
) -> Result<Reduced<usize>, E> {
    let mut search = Search::new(len, options.test_empty);
    let mut trials = Trials::new(test);
    let mut budget = options.budget.unwrap_or(usize::MAX);
    let minimal = loop {
        let Some(candidate) = search.candidate() else {
            break true;
        };
        let outcome = match trials.recall(&candidate) {
            Some(outcome) => outcome,
            None if budget == 0 => break false,
            None => {
                let outcome = trials.decide(&search, &candidate, options.jobs.clamp(1, budget))?;
                budget -= 1;
                watch(Step {
                    candidate: &candidate,
                    outcome,
                })?;
                outcome
            }
        };
        search.advance(outcome == Outcome::Fail);
    };
    Ok(Reduced {
        items: search.kept().indices().collect(),
        runs: trials.runs(),
        minimal,
    })
}
