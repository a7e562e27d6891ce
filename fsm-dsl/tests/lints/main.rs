//! The warnings, and how every diagnostic reads.
//!
//! `UPDATE_EXPECT=1 cargo test -p fsm-dsl --test lints` writes the snapshots anew.

mod bounded;
mod calls;
mod helps;
mod marked;
mod memory;
mod random;
