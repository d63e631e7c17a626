//! The hidden inputs, a module each, and their registry.

mod clock;
mod collections;
mod environment;
mod forced;
mod machine;
mod random;
mod row_order;
mod shared_state;
mod sites;
mod timing;

use jriffle_engine::Kinds;

/// Stored results list the kinds in this order, so a new one goes last.
pub const KINDS: Kinds = Kinds(&[
    &collections::ABOUT,
    &shared_state::TEST_ORDER,
    &shared_state::RERUN,
    &environment::ABOUT,
    &timing::ABOUT,
    &random::ABOUT,
    &clock::ABOUT,
    &machine::ABOUT,
    &row_order::ABOUT,
]);
