//! Java statements around one piece of state.

pub(super) struct Guard {
    /// Declares the variable that holds the old value.
    pub save: String,
    pub restore: String,
}
