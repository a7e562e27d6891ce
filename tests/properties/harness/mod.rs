//! Plays random moves on a random machine, on either back end.
//!
//! A `trial` is one run. Its `player` picks moves near the machine's landmarks, an `agent` makes
//! them, and the `world` is that agent's host and records its calls.

pub mod agent;
pub mod compiled;

pub mod player;
pub mod saved;
pub mod trial;
pub mod value;
pub mod world;
