//! The hidden inputs, a module each.

mod collections;
mod interface;
pub mod reads;

pub use collections::Collections;
pub use interface::Kind;
pub(crate) use interface::{NOT_REPRODUCED, unexplained};
