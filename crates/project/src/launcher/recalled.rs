//! What a launcher may take from the last `jriffle test`.

use jriffle_engine::Observation;
use jriffle_model::FailedTest;

/// Where the stock run comes from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum StockRun {
    Build,
    /// From the build, and kept for later commands.
    BuildAndRemember,
    /// The remembered tests that the filter selects, if nothing has changed.
    Recall,
    /// As `Recall`, if the filter can select no others.
    RecallWhole,
    /// As `RecallWhole`. A failure that was confirmed then needs no control run.
    RecallForReplay,
}

pub struct Recalled {
    pub stock: Observation,
    pub confirmed: Vec<FailedTest>,
}
