//! Which list to test next. A state machine, so that a copy can run ahead on guessed outcomes.
//!
//! Every trial drops one stretch of the best list so far. Search.java takes the same steps.

use std::ops::Range;

use crate::gaps::Gaps;
use crate::selection::Selection;

/// Up to this size, a result is not worth more trials than 1-minimality takes.
const SMALL: usize = 6;
/// The longest stretch that a sweep drops.
const WIDEST: usize = 8;

#[derive(Clone)]
enum Phase {
    /// Looks for the last needed item among the first `left`. The `least` after it are
    /// already dropped, and at most `most` can be.
    Bisect {
        left: usize,
        least: usize,
        most: usize,
    },
    /// Tries to drop each stretch of `width` items, from the one that stops at `end` backwards.
    Sweep {
        width: usize,
        end: usize,
        dropped: bool,
    },
    Done,
}

#[derive(Clone)]
pub struct Search {
    kept: Selection,
    phase: Phase,
    gaps: Gaps,
    /// The fewest items that may be tested.
    floor: usize,
    /// A sweep has dropped what bisection kept, so items depend on each other, as brackets do.
    structured: bool,
}

impl Search {
    pub fn new(len: usize, test_empty: bool) -> Self {
        let floor = usize::from(!test_empty);
        let mut search = Self {
            kept: Selection::all(len),
            phase: Phase::Bisect {
                left: len,
                least: 0,
                most: len.saturating_sub(floor),
            },
            gaps: Gaps::new(),
            floor,
            structured: false,
        };
        search.settle();
        search
    }

    pub fn kept(&self) -> &Selection {
        &self.kept
    }

    /// None once the list is minimal.
    pub fn candidate(&self) -> Option<Selection> {
        self.cut().map(|cut| self.kept.without(cut))
    }

    /// Roughly how likely the candidate is to fail.
    pub fn chance_of_failing(&self) -> f64 {
        match self.phase {
            Phase::Bisect { least, most, .. } if most - least > 1 => 0.45,
            _ => 0.2,
        }
    }

    fn cut(&self) -> Option<Range<usize>> {
        match self.phase {
            Phase::Bisect { left, least, most } => {
                Some(left - self.gaps.split(least, most, left)..left - least)
            }
            Phase::Sweep { width, end, .. } => Some(end - width..end),
            Phase::Done => None,
        }
    }

    /// Takes the candidate's outcome.
    pub fn advance(&mut self, failed: bool) {
        let Some(cut) = self.cut() else { return };
        if failed {
            self.kept = self.kept.without(cut.clone());
        }
        match &mut self.phase {
            Phase::Bisect { least, .. } if failed => *least += cut.len(),
            Phase::Bisect { least, most, .. } => *most = *least + cut.len() - 1,
            Phase::Sweep { end, dropped, .. } if failed => {
                // The stretches across the seam are new, and undo nested brackets from the inside.
                *end = (*end - 1).min(self.kept.len());
                *dropped = true;
                self.structured = true;
            }
            Phase::Sweep { end, .. } => *end -= 1,
            Phase::Done => {}
        }
        self.settle();
    }

    /// Moves on until there is something to test, or nothing ever again.
    fn settle(&mut self) {
        let len = self.kept.len();
        let sweep = |width| Phase::Sweep {
            width,
            end: len,
            dropped: false,
        };
        loop {
            self.phase = match self.phase {
                Phase::Bisect { least, most, .. } if least < most => return,
                Phase::Bisect { left, least, .. } if least == left => sweep(1),
                Phase::Bisect { left, least, .. } => {
                    self.gaps.record(least);
                    let left = left - least - 1;
                    Phase::Bisect {
                        left,
                        least: 0,
                        most: left,
                    }
                }
                Phase::Sweep { width, end, .. } if end >= width && len >= width + self.floor => {
                    return;
                }
                Phase::Sweep { dropped: true, .. } => sweep(1),
                Phase::Sweep { width, .. } if width < self.widest() => sweep(width + 1),
                Phase::Sweep { .. } => Phase::Done,
                Phase::Done => return,
            };
        }
    }

    fn widest(&self) -> usize {
        if self.structured {
            WIDEST
        } else if self.kept.len() > SMALL {
            2
        } else {
            1
        }
    }
}
