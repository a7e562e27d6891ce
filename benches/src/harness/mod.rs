//! Runs several versions of one behaviour in turn, on the same inputs, and compares them.

mod body;
mod census;
mod duel;
mod filter;
mod flock;
mod horde;
mod race;
mod rng;
mod script;
pub mod stopwatch;

pub use body::{Body, checksum, hash_with};
pub use census::Census;
pub use duel::{BY_HAND, Duel, GENERATED, duel_table};
pub use filter::{is_wanted, want_only};
pub use flock::Flock;
pub use horde::{Horde, News, batched, each, looped};
pub use race::{Contender, Lap, Pace, Race, Results};
pub use rng::{Draw, Rng, rng_for};
pub use script::{Frame, Order, Script};

use std::path::Path;
use std::process::Command;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// How much work a benchmark does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scale {
    #[default]
    Full,
    /// Just enough to compare checksums.
    Quick,
}

impl Scale {
    pub fn pick<T>(self, full: T, quick: T) -> T {
        match self {
            Self::Full => full,
            Self::Quick => quick,
        }
    }

    /// How many agents stand for a crowd of `full`.
    pub fn agents(self, full: usize) -> usize {
        self.pick(full, full.min(600))
    }
}

/// The root of the checkout.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("`benches` lies in the checkout")
}

/// The cargo that built this, run in `folder`.
pub fn cargo(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(folder);
    command
}

/// Runs a command to its end, and returns what it printed.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    if !output.status.success() {
        let message = String::from_utf8_lossy(&output.stderr);
        return Err(format!("{command:?} failed:\n{message}").into());
    }
    Ok(String::from_utf8(output.stdout)?)
}
