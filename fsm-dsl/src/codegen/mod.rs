//! Rust tokens from a program.
//!
//! `api/` writes what a user sees, `run/` the private functions behind it, `docs/` its doc
//! comments, `extras/` what the options of `fsm!` ask for, and `tests/` the `#[test]`s.
//!
//! The output grows linearly: each state has at most one function of each kind, and
//! rules call those rather than repeat them.

mod allowed_lints;
mod api;
mod call_site;
mod consts;
mod docs;
mod expr;
mod extras;
mod host_enum;
mod module;
mod names;
mod plan;
mod roster;
mod routes;
mod run;
mod tests;
mod trace;

pub use call_site::{Destination, generate, generate_for, two_modules_deeper};
pub use extras::Options;
