//! A small language for game AI state machines.
#![no_std]
#![warn(missing_docs)]

pub use fsm_runtime::*;
