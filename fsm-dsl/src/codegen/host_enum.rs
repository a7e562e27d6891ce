//! An enum of the game's own. Nothing is assumed of its discriminants or of the order of its
//! variants, so whatever needs a variant's number goes through a private twin.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::module::Module;
use super::names;
use crate::ir::*;

fn twin_name(declared: &Enum) -> Ident {
    format_ident!("FsmTwin{}", declared.name.text)
}

/// The `match` is where rustc reports a variant that only one of the two enums has.
pub fn twin(declared: &Enum, host: &HostType) -> TokenStream {
    let (twin, host) = (twin_name(declared), names::host_type(host));
    let variants: Vec<_> = declared.variants.iter().map(names::of).collect();
    quote! {
        #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::cmp::PartialEq, ::core::hash::Hash)]
        pub enum #twin { #(#variants),* }

        impl #twin {
            #[inline]
            pub const fn fsm_of(fsm_value: #host) -> Self {
                match fsm_value { #(#host::#variants => Self::#variants),* }
            }
        }
    }
}

impl Module<'_> {
    /// The function that gives the twin of a value, if `ty` is a host enum.
    pub fn twin_fn(&self, ty: Type) -> Option<TokenStream> {
        let Type::Enum(id) = ty else { return None };
        let declared = &self.program.enums[id];
        let twin = declared.host.as_ref().map(|_| twin_name(declared))?;
        Some(quote!(fsm_types::#twin::fsm_of))
    }

    /// `value`, or its twin if it is of a host enum. A cast of the result gives the position of the
    /// variant in the `.fsm` file.
    pub fn numbered_as_written(&self, value: TokenStream, ty: Type) -> TokenStream {
        match self.twin_fn(ty) {
            Some(twin) => quote!(#twin(#value)),
            None => value,
        }
    }
}
