//! Learns how many items lie between two needed ones, so that each trial halves the odds and not merely the range.
//!
//! Gaps.java does the same arithmetic in the same order.

/// Class 0 is a gap of 0, and class c holds the gaps from 2^(c-1) to 2^c - 1.
const CLASSES: usize = 34;
/// How much of its weight a gap keeps each time a newer one is seen.
const MEMORY: f64 = 0.9;
/// What each class weighs before any gap is seen.
const PRIOR: f64 = 0.04;

#[derive(Clone)]
pub struct Gaps {
    weights: [f64; CLASSES],
    found: usize,
}

impl Gaps {
    pub fn new() -> Self {
        Self {
            weights: [0.0; CLASSES],
            found: 0,
        }
    }

    pub fn record(&mut self, gap: usize) {
        self.found += 1;
        // The first is a distance to the list's end, not to another needed item.
        if self.found == 1 {
            return;
        }
        self.weights.iter_mut().for_each(|weight| *weight *= MEMORY);
        match class_of(gap) {
            0 => self.weights[0] += 1.0,
            class => {
                self.weights[class - 1] += 0.25;
                self.weights[class] += 0.5;
                self.weights[class + 1] += 0.25;
            }
        }
    }

    /// How many of `left` items to try to drop, given that the gap is from `least` to `most`.
    pub fn split(&self, least: usize, most: usize, left: usize) -> usize {
        match self.found {
            0 => return least + (most - least).div_ceil(2),
            // Most failures need a single item.
            1 if most == left => return left,
            _ => {}
        }
        let below = |gap| self.weight_below(gap, left);
        let half = (below(least) + below(most + 1)) / 2.0;
        let (mut low, mut high) = (least + 1, most);
        while low < high {
            let middle = low + (high - low) / 2;
            if (below(middle) + below(middle + 1)) / 2.0 < half {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        low
    }

    /// The weight of all gaps under `gap`. A gap of `left` or more means that nothing else is needed.
    fn weight_below(&self, gap: usize, left: usize) -> f64 {
        let mut sum = gap.min(left) as f64 / left as f64;
        if gap > left {
            sum += 1.0 / self.found as f64;
        }
        for (class, weight) in self.weights.iter().enumerate() {
            let first = (1_u64 << class) / 2;
            let size = first.max(1);
            let prior = if first < left as u64 { PRIOR } else { 0.0 };
            let covered = if gap > left {
                size
            } else {
                (gap as u64).saturating_sub(first).min(size)
            };
            sum += (weight + prior) * covered as f64 / size as f64;
        }
        sum
    }
}

fn class_of(gap: usize) -> usize {
    ((usize::BITS - gap.leading_zeros()) as usize).min(CLASSES - 2)
}
