//! State that tests share: the kinds `test-order` and `rerun`.

mod aim;
mod claims;
mod files;
mod inquiry;
mod known;
mod layout;
mod naming;
mod pair_up;
mod partners;
mod rerun;
mod set_up_once;
mod state;
mod test_order;
mod twice;

pub use rerun::ABOUT as RERUN;
pub use test_order::ABOUT as TEST_ORDER;
