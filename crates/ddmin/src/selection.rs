//! A subset of a list.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

/// Indices as ascending ranges that never touch, so that a long list is cheap and equal sets compare equal.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Selection {
    ranges: Vec<Range<usize>>,
    len: usize,
}

impl Selection {
    /// Every index below `len`.
    pub fn all(len: usize) -> Self {
        let ranges = Vec::from_iter((len > 0).then_some(0..len));
        Self { ranges, len }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn ranges(&self) -> &[Range<usize>] {
        &self.ranges
    }

    pub fn indices(&self) -> impl Iterator<Item = usize> {
        self.ranges.iter().cloned().flatten()
    }

    pub fn pick<T: Clone>(&self, items: &[T]) -> Vec<T> {
        self.indices().map(|index| items[index].clone()).collect()
    }

    /// `cut` counts positions within this selection, and is not empty.
    pub(crate) fn without(&self, cut: Range<usize>) -> Self {
        let mut ranges = Vec::with_capacity(self.ranges.len() + 1);
        let mut passed = 0;
        for range in &self.ranges {
            let index = |at: usize| range.start + at.saturating_sub(passed).min(range.len());
            let sides = [range.start..index(cut.start), index(cut.end)..range.end];
            ranges.extend(sides.into_iter().filter(|side| !side.is_empty()));
            passed += range.len();
        }
        let len = self.len - cut.len();
        Self { ranges, len }
    }

    /// Stands for the set in the cache, which would otherwise grow with trials times items.
    pub(crate) fn fingerprint(&self) -> [u64; 2] {
        [0_u8, 1].map(|salt| {
            let mut hasher = DefaultHasher::new();
            (salt, self).hash(&mut hasher);
            hasher.finish()
        })
    }
}
