//! Saving and restoring, through the public API.

mod damage;
mod edits;
mod fixture;
mod host_values;
mod level_damage;
mod level_patches;
mod levels;
mod notations;
mod params;
mod patches;
mod pauses;
mod rosters;
mod round_trip;
mod sequences;
mod tuning;
