//! The kinds of repair. Each returns its candidates best first, and none where it does not apply.

mod assertion;
mod environment;
mod lifecycle;
mod linked_collection;
mod order_by;
mod port;
mod property_order;
mod seed;
mod sites;
mod sorted_collection;
mod sorted_listing;
mod sorted_traversal;
mod state;
mod threads;
mod tie_break;
mod transplant;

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
    sorted_collection::propose,
    sorted_listing::propose,
    sorted_traversal::propose,
    tie_break::propose,
    state::propose,
    threads::propose,
    seed::propose,
    port::propose,
    order_by::propose,
];

/// These change a test so that it stands all its causes.
pub(crate) const FOR_TEST: &[TestStrategy] = &[
    linked_collection::throughout_test,
    assertion::order_free::propose,
    assertion::json_trees::propose,
    assertion::text_parts::propose,
    state::whatever_it_is,
];

/// Why no test may be changed, if a cause is a fault of the main code. A patch to the test would only hide that.
pub(crate) fn programs_fault(inquiry: Inquiry) -> Option<String> {
    inquiry.lead.causes.iter().find_map(|cause| {
        let what = threads::programs_fault(inquiry, cause).or_else(|| seed::programs_fault(inquiry, cause))?;
        let place = cause.source.as_ref().map_or(cause.site.clone(), |it| format!("{}:{}", it.file, it.line));
        Some(format!("This is a bug in the program, so the test is left as it is: {what}. Look at {place}. {}", cause.fix))
    })
}
