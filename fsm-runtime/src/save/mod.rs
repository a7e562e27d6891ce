//! Saves that outlive an edit of the machine.
//!
//! `fsm!(#[serde] "guard.fsm")` makes a machine `Serialize` and `Deserialize`. What it writes can
//! also be read as a [`Save`], which the machine's `restore` fits to the machine as it is now:
//!
//! ```text
//! let save: Save = serde_json::from_str(&text)?;
//! let (brain, report) = Guard::restore(&mut body, &save)?;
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
