//! `Crowd`, mostly on machines written by hand so that they can do what the scheduler finds hardest.

mod agents;
mod compiled;
mod lockstep;
mod mail;
mod memory;
#[cfg(feature = "rayon")]
mod parallel;
mod sentry;
