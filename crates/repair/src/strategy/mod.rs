//! The kinds of repair. Each returns its candidates best first, and none where it does not apply.

mod assertion;
mod environment;
mod linked_collection;
mod property_order;
mod restore_state;
mod sites;
mod sorted_listing;

use jriffle_model::Cause;

use crate::Candidate;
use crate::lead::Inquiry;

type CauseStrategy = fn(Inquiry, &Cause) -> Vec<Candidate>;
type TestStrategy = fn(Inquiry) -> Vec<Candidate>;

/// These remove one cause.
pub(crate) const FOR_CAUSE: &[CauseStrategy] = &[
    linked_collection::at_creation,
    environment::propose,
    property_order::propose,
    sorted_listing::propose,
];

/// These change a test so that it stands all its causes.
pub(crate) const FOR_TEST: &[TestStrategy] = &[
    linked_collection::throughout_test,
    assertion::order_free::propose,
    assertion::json_trees::propose,
    restore_state::propose,
];
