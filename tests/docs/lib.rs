//! Each Rust snippet of the docs is a doctest here. Each `fsm` snippet is compiled, must have no
//! warning, and has its tests run. See `build.rs`.
#![deny(deprecated)]

include!(concat!(env!("OUT_DIR"), "/pages.rs"));
