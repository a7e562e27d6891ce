//! What the options of `fsm!` ask for.

mod live;
mod pauses;
mod record;
mod reflect;
mod serde;
mod tuning;

use proc_macro2::TokenStream;
use quote::quote;

pub use self::serde::{enum_impls, serde_impls};
use super::module::Module;
use crate::schema::OwnedSchema;

/// The attributes at the start of a call of `fsm!`.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Options {
    pub serde: bool,
    pub live: bool,
    /// It has no attribute: the cargo feature of this name turns it on.
    pub record: bool,
}

impl Options {
    /// Turns on the option of this name, if there is one.
    pub fn turn_on(&mut self, name: &str) -> bool {
        match name {
            "serde" => self.serde = true,
            "live" => self.live = true,
            _ => return false,
        }
        true
    }
}

impl Module<'_> {
    pub fn has_extras(&self) -> bool {
        self.options.serde || self.options.live
    }

    pub fn extras(&self) -> Option<TokenStream> {
        let Options { serde, live, .. } = self.options;
        self.has_extras().then(|| {
            let layout = crate::ir::Layout::saved(self.machine);
            let outline = OwnedSchema::of(self.program, self.machine, &layout, self.sources);
            let reflect = self.reflect(&outline);
            let (serde, live) = (serde.then(|| self.serde()), live.then(|| self.live()));
            quote!(#reflect #serde #live)
        })
    }
}
