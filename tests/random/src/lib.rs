//! Seeded random `.fsm` source, for property tests.
//!
//! ```
//! use fsm_random::{Knobs, source};
//!
//! let text = source(7, &Knobs { states: 4, ..Knobs::GUARDS });
//! assert!(text.contains("machine Subject"));
//! ```
//!
//! The source is free of errors by construction, but not of warnings.

mod block;
mod declarations;
mod expr;
mod function;
mod interface;
mod jump;
mod knobs;
mod pause;
mod ring;
mod rng;
mod roster;
mod sequence;
mod state;
mod tree;
mod types;
mod writer;

pub use knobs::Knobs;
pub use ring::ring;
pub use rng::Rng;

use interface::Interface;
use writer::Writer;

/// The name of the last machine of a file. Any others are there for it to use.
pub const MACHINE: &str = "Subject";

/// A whole file. Its host type, if it has one, is `crate::Handle`.
pub fn source(seed: u64, knobs: &Knobs) -> String {
    let rng = Rng::new(seed);
    let interface = Interface::new(&rng, knobs);
    let mut text = interface.type_declarations();
    text += &function::consts(&rng, knobs);
    let mut parts = Vec::new();
    for name in ["Piece", "Part"] {
        if rng.chance(knobs.used_machines) {
            let small = Knobs { states: 3, ..*knobs };
            parts.push(Writer::write(name, &rng, &small, &interface, &parts, &mut text));
        }
    }
    Writer::write(MACHINE, &rng, knobs, &interface, &parts, &mut text);
    indented(&text)
}

fn indented(text: &str) -> String {
    let mut depth = 0;
    let mut lines = String::new();
    for line in text.lines() {
        depth -= usize::from(line.starts_with('}'));
        lines += &format!("{}{line}\n", "    ".repeat(depth));
        depth += usize::from(line.ends_with('{'));
    }
    lines
}
