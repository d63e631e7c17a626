//! Verdicts and causes. It starts no process and opens no file: an [`Executor`] and a [`Host`] do.

mod choice;
mod debug;
mod executor;
mod explore;
mod finding;
mod judge;
mod kind;
mod observation;
mod probe;
mod pursue;
mod read;
mod recover;
mod reordering;
mod replay;
mod rows;
mod scenario;
mod state;
mod stock_repeats;
mod suite;
mod surroundings;
mod verify;

pub use choice::{Choice, ChoiceLog, ShuffledCall, Site, Visits, parse_choices};
pub use debug::{diagnose, is_unreproduced};
pub use executor::{Error, Executor, Host, Result};
pub use explore::explore;
pub use kind::reads::{Check, Checked, Setting, check, is_local};
pub use observation::{Ending, Hindrance, Observation, ProgramOutcome, Step};
pub use pursue::{CiFailure, CiRun, Pursuit};
pub use read::{Key, Read, ReadIndex, ReadParser};
pub use replay::{Replayed, is_named, replay};
pub use scenario::{OFF, Only, Scenario, Variation};
pub use state::{Change, Owner, StateUse, Tracking, Undo, parse_state};
pub use suite::Suite;
pub use surroundings::{Aspect, Surrounding, surroundings_of};
pub use verify::{newly_broken, verify};
