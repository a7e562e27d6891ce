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
#[doc(hidden)]
mod image;
mod report;
#[cfg(feature = "serde")]
#[doc(hidden)]
mod saved;

pub use document::Save;
pub use report::{Change, ChangeKind, Error, Report};

/// For generated code and hot reload.
#[doc(hidden)]
pub mod support {
    pub use alloc::collections::VecDeque;
    pub use alloc::string::String;
    pub use alloc::vec::Vec;

    #[cfg(feature = "serde")]
    pub use serde;

    pub use super::fit::{Fit, fit};
    pub use super::image::Image;
    #[cfg(feature = "serde")]
    pub use super::saved::*;
    pub use super::{Error, Report, Save};
}
