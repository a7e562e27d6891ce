//! A mutation fuzzer for every stage of the compiler; see `README.md`.

mod mutate;
mod pool;
mod stages;

pub use pool::Pool;
pub use stages::{Outcome, exercise, on_small_stack};
