//! Benchmarks of fsm-lang. `docs/performance.md` has the method and the results.
//!
//! Each group of tables has a module. [`harness`] times them, [`report`] prints them, and
//! `patroller` is the workload that several share.
//!
//! To add a row, give a [`harness::Race`] one more contender. To add tables, write a function that
//! returns them, list it in [`GROUPS`], and put its markers in `docs/performance.md`.

mod crowd;
mod games;
pub mod harness;
mod interpreter;
mod patroller;
pub mod peers;
pub mod report;
mod sequence;
mod step;
mod tools;

pub use crowd::lights::sleeping_lights;
use harness::{Result, Scale};
use report::Table;

/// Tables that are measured together, and picked by name on the command line.
pub struct Group {
    pub name: &'static str,
    pub about: &'static str,
    pub run: fn(Scale) -> Result<Vec<Table>>,
}

pub const GROUPS: &[Group] = &[
    Group { name: "step", about: "`step` beside a hand-written match", run: step::tables },
    Group { name: "sequence", about: "a `do` beside written states", run: sequence::tables },
    Group { name: "peers", about: "the patroller in other libraries and Lua", run: peers::tables },
    Group { name: "games", about: "enemies that act often, and `step_all`", run: games::tables },
    Group { name: "crowd", about: "a `Crowd` that is awake", run: crowd::awake::tables },
    Group { name: "sleepers", about: "a `Crowd` that sleeps", run: crowd::lights::tables },
    Group {
        name: "interpreter",
        about: "a machine that is read at run time",
        run: interpreter::tables,
    },
];

/// Groups that build and run other programs. That is slow, so `--quick` runs them only by name.
pub const TOOL_GROUPS: &[Group] = &[
    Group { name: "bevy", about: "the Bevy plugin", run: tools::programs::bevy },
    Group { name: "editor", about: "a keystroke in `fsm lsp`", run: tools::programs::editor },
    Group { name: "replay", about: "the replay page in a browser", run: tools::programs::replay },
    Group { name: "check", about: "`fsm check` on large machines", run: tools::check::tables },
    Group { name: "prove", about: "`fsm prove` on claims", run: tools::prove::tables },
    Group { name: "builds", about: "cargo's build times", run: tools::builds::tables },
];
