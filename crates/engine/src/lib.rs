//! Verdicts and causes. It names no kind, starts no process and opens no file: [`Kinds`], an [`Executor`] and a [`Host`] do.

mod about;
mod atom;
mod ci_run;
mod debug;
mod executor;
mod explore;
mod finding;
mod judge;
mod kind;
mod log;
mod observation;
mod pace;
mod probe;
mod pursue;
mod read;
mod reads;
mod recover;
mod registry;
mod reordering;
mod replay;
mod rows;
mod scenario;
mod stock_repeats;
mod suite;
mod turns;
mod verify;

pub use about::{About, KindOption, Nature, Properties, Words};
pub use atom::Atom;
pub use ci_run::{CiFailure, CiMachine, CiRun, CiTest, OF_CLASSES};
pub use debug::{diagnose, is_unreproduced};
pub use executor::{Budget, Error, Executor, Host, Result};
pub use explore::explore;
pub use kind::{
    Arrangement, Effort, FEWEST_TO_SHARE, Kind, NOT_REPRODUCED, Proof, REPEATS, Rigour, Ruling,
    Searched, sharing, unexplained,
};
pub use log::{Entry, ITEM_END, is_in_framework};
pub use observation::{Ending, Given, Hindrance, Observation, ProgramOutcome, Step};
pub use probe::{Probe, fails_if, outcome, reduce};
pub use pursue::Pursuit;
pub use read::{Key, Read, ReadIndex, ReadParser};
pub use reads::{Check, Checked, Setting, check, is_local};
pub use registry::{Kinds, Round};
pub use reordering::shows_reordering;
pub use replay::{Replayed, replay};
pub use scenario::{OFF, Part, Scenario, Variation};
pub use suite::{Reach, Suite};
pub use turns::in_turn;
pub use verify::{fails, newly_broken, still_failing, verify};
