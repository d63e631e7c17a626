//! The largest inputs.

pub const MAX_MIB: u64 = 64;
/// The XML checker recurses once for each level.
pub const MAX_DEPTH: usize = 256;
