/// What one trial showed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// The failure is gone.
    Pass,
    /// The same failure is still there.
    Fail,
    /// The test cannot tell: it hung, or failed in another way.
    Unresolved,
}
