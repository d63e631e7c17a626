//! The engine on a fake executor: no JVM starts.

mod clock;
mod decisions;
mod draw;
mod mixed;
mod one_pass;
mod races;
mod random;
mod reads;
mod shared_state;
mod simulation;
mod timing;
mod verify;
mod world;
