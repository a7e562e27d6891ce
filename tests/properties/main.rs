//! Properties that hold for every machine, tried on random ones. See `tests/README.md`.

mod agent;
mod compiled;
mod edit;
mod landmarks;
mod player;
mod trial;
mod value;
mod world;

mod agreement;
mod allocation;
mod coverage;
mod equality;
mod saving;
mod sleep;
mod tracing;

use machines::CASES;
use value::Handle;

/// A module for each seed, with the generated code and its adapter.
// Their text is not formatted, which clippy finds suspicious.
#[allow(clippy::suspicious)]
mod machines {
    use crate::trial::Case;

    include!(concat!(env!("OUT_DIR"), "/random.rs"));
}

/// What the adapters name.
mod adapter_prelude {
    pub use fsm_dsl::model::*;

    pub use crate::agent::Body;
    pub use crate::compiled::Subject;
    pub use crate::saving::Restorable;
    pub use crate::value::Dynamic;
}
