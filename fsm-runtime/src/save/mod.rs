//! Saves that outlive an edit of the machine.
//!
//! Games reach this as `fsm_lang::save`, which has an example.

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
