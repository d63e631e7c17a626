//! The hidden inputs, a module each.

mod collections;
mod environment;
mod interface;
pub mod reads;
mod shared_state;
mod sites;
pub mod timing;

use jriffle_model::KindName;

pub use environment::OUTSIDE;
pub(crate) use interface::{Kind, NOT_REPRODUCED, Proof, REPEATS, Ruling, unexplained};

/// A kind may keep what it learns of one suite.
pub(crate) fn named(name: KindName) -> Box<dyn Kind> {
    match name {
        KindName::TestOrder => Box::new(shared_state::TestOrder::default()),
        KindName::Rerun => Box::new(shared_state::Rerun),
        KindName::Environment => Box::new(environment::Environment),
        KindName::Timing => Box::new(timing::Timing::default()),
        KindName::Collections => Box::new(collections::Collections),
    }
}
