//! The order in which a trial and its control are repeated.

/// Which of two `sides` goes first in this `repeat`. Taking strict turns would blame a test that fails every other time.
pub fn in_turn<T>(repeat: usize, mut sides: [T; 2]) -> [T; 2] {
    sides.rotate_left(repeat.count_ones() as usize % 2);
    sides
}
