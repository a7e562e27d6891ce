//! Saves that outlive an edit of the machine.
//!
//! `fsm!(#[serde] "guard.fsm")` makes a machine `Serialize` and `Deserialize`. What it writes can
//! also be read as a [`Save`], which the machine's `restore` fits to the machine as it is now. The
//! manual's `docs/saving.md` has the rules.
//!
//! The examples of this module share these two versions of a machine, and the `save`:
//!
//! ```
//! use fsm_lang::save::*;
//!
//! mod release {
//!     fsm_lang::fsm! {
//!         #[serde]
//!         machine Guard {
//!             state Walk { after 5s -> Rest; }
//!             state Rest { after 2s -> Walk; }
//!         }
//!     }
//! }
//!
//! mod patch {
//!     fsm_lang::fsm! {
//!         #[serde]
//!         machine Guard {
//!             var naps: u32;
//!             state Walk { after 5s -> Nap; }
//!             #[was(Rest)]
//!             state Nap { after 2s -> Walk { naps += 1; } }
//!         }
//!     }
//! }
//!
//! struct Body;
//! impl release::guard::Host for Body {}
//! impl patch::guard::Host for Body {}
//!
//! let mut brain = release::guard::Guard::start(&mut Body, 1);
//! brain.step(&mut Body, fsm_lang::Time::from_secs(6));
//! let save: Save = brain.save().unwrap();
//!
//! let (brain, _report) = patch::guard::Guard::restore(&mut Body, &save).unwrap();
//! assert_eq!(brain.state(), patch::guard::State::Nap);
//! ```

#[cfg(feature = "serde")]
mod codec;
mod document;
#[doc(hidden)]
mod fit;
#[cfg(feature = "serde")]
mod format;
#[cfg(feature = "serde")]
#[doc(hidden)]
mod host_value;
#[doc(hidden)]
mod image;
mod match_rules;
#[doc(hidden)]
mod match_states;
#[cfg(feature = "serde")]
mod params;
#[doc(hidden)]
mod pauses;
mod report;
#[cfg(feature = "serde")]
#[doc(hidden)]
mod saved;
mod sequence;
mod value;
#[cfg(feature = "serde")]
mod visit;

pub use document::Save;
#[cfg(feature = "serde")]
pub use params::SavedParams;
#[cfg(feature = "serde")]
pub(crate) use params::unknown_name;
pub use report::{Change, ChangeKind, Error, Report};

#[cfg(all(feature = "crowd", feature = "serde"))]
pub(crate) use {codec::whole, document::Format, saved::Event as SavedEvent};

/// For generated code and hot reload.
#[doc(hidden)]
pub mod support {
    pub use alloc::string::String;
    pub use alloc::vec::Vec;

    #[cfg(feature = "serde")]
    pub use serde;

    pub use super::fit::{Fit, fit};
    pub use super::image::{Image, path_of};
    pub use super::match_states::{Namesakes, match_states};
    pub use super::pauses::Signal;
    pub use super::{Error, Report, Save};
    #[cfg(feature = "serde")]
    pub use super::{host_value::*, params::*, saved::*};
}
