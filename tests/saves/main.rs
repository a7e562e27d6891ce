//! Saving and restoring, through the public API.

mod damage;
mod edits;
mod post;
mod round_trip;
