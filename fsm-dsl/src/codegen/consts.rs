//! The `pub const` for each `const`.

use proc_macro2::TokenStream;
use quote::quote;

use super::expr::literal;
use super::{allowed_lints, docs, names};
use crate::ir::*;

/// They have a module of their own, since a pattern beside one would be taken for it.
pub fn module(program: &Program, runtime: &TokenStream) -> TokenStream {
    let items = program.consts.iter().map(|Const { name, ty, value }| {
        let docs = docs::comment_or(
            name,
            &format!("The const `{}`, which is `{}`.", name.text, program.show(*value)),
        );
        let (name, ty) = (names::of(name), names::rust_type(program, *ty));
        let value = literal(program, *value, &ty);
        quote!(#docs pub const #name: #ty = #value;)
    });
    let lints = allowed_lints::of_names();
    quote! {
        pub mod fsm_consts {
            #lints
            #![allow(clippy::approx_constant)]
            use #runtime::support as fsm_rt;
            use super::fsm_types;
            #(#items)*
        }
    }
}
