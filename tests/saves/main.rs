//! Saving and restoring, through the public API.

mod damage;
mod edits;
mod fixture;
mod round_trip;
