//! Tests against real JDKs, whose homes `scripts/test` exports.

mod containers;
mod fuzz;
mod jdks;
mod mutate;
mod relocation;
mod round_trip;
