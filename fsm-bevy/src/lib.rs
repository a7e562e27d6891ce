//! Runs fsm-lang's state machines in Bevy.
//!
//! Implement a machine's `Host` for an [`Agent`], add an [`FsmPlugin`], and spawn entities with a
//! [`Brain`]. Trigger a [`BrainEvent`] to send one an event, and observe [`Entered`] and [`Exited`]
//! to follow its states. The manual is `docs/bevy.md`.
#![warn(missing_docs)]

mod agenda;
mod agent;
mod brain;
mod events;
mod plugin;
mod systems;

pub use agent::Agent;
pub use brain::Brain;
pub use events::{BrainEvent, Entered, Exited};
pub use plugin::{FsmPlugin, StepBrains};

#[cfg(doctest)]
#[doc = include_str!("../../docs/bevy.md")]
struct Manual;
