//! Tests against real JDKs, whose homes `scripts/test` exports.

mod bad_files;
mod boot_jar;
mod catalogue;
mod fixture;
#[path = "../../../crates/classlib/tests/classlib/jdks.rs"]
mod jdks;
#[path = "../../../crates/classlib/tests/classlib/mutate.rs"]
mod mutate;
mod rules;
