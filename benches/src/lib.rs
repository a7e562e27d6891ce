//! Benchmarks of fsm-lang. `docs/performance.md` has the method and the results.
//!
//! To add a row, give a [`harness::Race`] one more contender. To add tables, write a function that
//! returns them, list it in [`GROUPS`], and put its markers in `docs/performance.md`.

pub mod harness;
pub mod patroller;
pub mod report;

use harness::{Result, Scale};
use report::Table;

/// Tables that are measured together, and picked by name on the command line.
pub struct Group {
    pub name: &'static str,
    pub about: &'static str,
    pub run: fn(Scale) -> Result<Vec<Table>>,
}

pub const GROUPS: &[Group] =
    &[Group { name: "step", about: "`step` beside a hand-written match", run: patroller::tables }];
