//! Properties that hold for every machine, tried on random ones. See `tests/README.md`.

mod harness;

mod agreement;
mod allocation;
mod batch;
mod coverage;
mod equality;
mod patching;
mod saving;
mod sleep;
mod tracing;

use harness::value::Handle;
use machines::CASES;

/// A module for each seed, with the generated code and its adapter.
// Their text is not formatted, which clippy finds suspicious.
#[allow(clippy::suspicious)]
mod machines {
    use crate::harness::trial::Case;

    include!(concat!(env!("OUT_DIR"), "/random.rs"));
}

/// What the adapters name.
mod adapter_prelude {
    pub use fsm_dsl::ir::*;

    pub use crate::harness::agent::Body;
    pub use crate::harness::compiled::Subject;
    pub use crate::harness::saved::Restorable;
    pub use crate::harness::value::Dynamic;
}
