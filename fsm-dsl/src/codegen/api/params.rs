//! `Params`. Each setter works out again all that follows from the params.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::codegen::docs;
use crate::codegen::expr::ExprContext;
use crate::codegen::module::{Module, select};
use crate::codegen::names::{self, number};
use crate::codegen::run::QuietTable;
use crate::ir::*;

impl Module<'_> {
    pub(super) fn params_type(&self, quiet: Option<&QuietTable>) -> TokenStream {
        let machine = self.machine;
        let stored =
            machine.params.iter().filter(|(_, it)| it.is_public || it.default.constant().is_none());
        let (mut declared, mut blank) = (Vec::new(), Vec::new());
        for (id, param) in stored {
            let (field, ty) = (self.param_field(id), self.rust_type(param.ty));
            let value =
                self.value(param.default.constant().unwrap_or(param.ty.default_value()), param.ty);
            declared.push(quote!(#field: #ty));
            blank.push(quote!(#field: #value));
            if let Some(flag) = self.set_flag(id) {
                declared.push(quote!(#flag: bool));
                blank.push(quote!(#flag: false));
            }
        }
        // Saves and hot reload apply edited defaults and variants, under what the game has set.
        if self.has_extras() {
            let count = number(self.public_params().count());
            declared.push(quote!(fsm_is_given: [bool; #count]));
            blank.push(quote!(fsm_is_given: [false; #count]));
        }
        if self.has_extras() || machine.variants.values().any(|it| it.param_order.is_some()) {
            declared.push(quote!(fsm_variant: usize));
            blank.push(quote!(fsm_variant: usize::MAX));
        }
        if let Some(QuietTable { ty, blank: table, .. }) = quiet {
            declared.push(quote!(fsm_quiet: #ty));
            blank.push(quote!(fsm_quiet: #table));
        }
        let variants = machine.variants.ids().map(|id| self.variant_constant(id));
        let accessors =
            self.public_params().enumerate().map(|(index, id)| self.accessors(index, id));
        let (derive, fill, traits) =
            (self.derivation(), quiet.map(|it| &it.fill), self.params_traits());
        quote! {
            /// The machine's tuning values, ready to run. Build one for each kind of agent, and
            /// not for each step: a setter works out tables that depend on the values.
            #[derive(Clone, Copy)]
            pub struct Params { #(#declared),* }

            impl Params {
                /// Each param at its default. Change one with its `with_` method.
                pub const DEFAULT: Self = Self::fsm_blank().fsm_prepared();
                #(#variants)*
                const fn fsm_blank() -> Self { Self { #(#blank),* } }

                #(#accessors)*

                const fn fsm_prepared(mut self) -> Self { #derive #fill self }
            }

            #traits
        }
    }

    pub fn public_params(&self) -> impl Iterator<Item = ParamId> {
        self.machine.params.iter().filter(|(_, param)| param.is_public).map(|(id, _)| id)
    }

    /// The field that tells whether a param was set, if it follows other params until then.
    fn set_flag(&self, id: ParamId) -> Option<proc_macro2::Ident> {
        let param = &self.machine.params[id];
        let of_variants =
            self.machine.variants.values().filter_map(|variant| variant.default_of(id));
        let follows =
            of_variants.chain([&param.default]).any(|default| default.constant().is_none());
        (param.is_public && follows).then(|| format_ident!("fsm_is_set_{}", param.name.text))
    }

    fn set(&self, params: &TokenStream, id: ParamId, value: &TokenStream) -> TokenStream {
        let (field, flag) = (self.param_field(id), self.set_flag(id).into_iter());
        quote!(#params.#field = #value; #(#params.#flag = true;)*)
    }

    fn variant_constant(&self, id: VariantId) -> TokenStream {
        let variant = &self.machine.variants[id];
        let (docs, index) = (self.variant_docs(variant), number(id.index()));
        let name = names::variant_constant(variant);
        let constants = variant.defaults.iter().filter_map(|(param, default)| {
            Some(self.set(&quote!(params), *param, &self.value(default.constant()?, default.ty)))
        });
        let mark = (self.has_extras() || variant.param_order.is_some())
            .then(|| quote!(params.fsm_variant = #index;));
        quote! {
            #docs
            pub const #name: Self = {
                let mut params = Self::fsm_blank();
                #(#constants)* #mark
                params.fsm_prepared()
            };
        }
    }

    fn accessors(&self, index: usize, id: ParamId) -> TokenStream {
        let param @ Param { name, ty, .. } = &self.machine.params[id];
        let (docs, getter, ty) =
            (self.param_docs(param), self.param_field(id), self.rust_type(*ty));
        let setter = names::setter(param);
        let summary =
            docs::line(&format!("Sets `{}`. Params whose defaults use it follow.", name.text));
        let (set, index) = (self.set(&quote!(self), id, &quote!(value)), number(index));
        let mark = self.has_extras().then(|| quote!(self.fsm_is_given[#index] = true;));
        quote! {
            #docs
            #[inline]
            #[must_use]
            pub const fn #getter(&self) -> #ty { self.#getter }

            #summary
            #[must_use]
            pub const fn #setter(mut self, value: #ty) -> Self { #set #mark self.fsm_prepared() }
        }
    }

    /// Gives each param that follows others its value.
    fn derivation(&self) -> TokenStream {
        let machine = self.machine;
        let in_order = |order: &[ParamId], variant: Option<&Variant>| -> TokenStream {
            let derive = |&id: &ParamId| {
                let default =
                    variant.and_then(|it| it.default_of(id)).unwrap_or(&machine.params[id].default);
                let (field, value) =
                    (self.param_field(id), self.at(ExprContext::Params).expr(default));
                default.constant().is_none().then(|| match self.set_flag(id) {
                    Some(flag) => quote!(if !self.#flag { self.#field = #value; }),
                    None => quote!(self.#field = #value;),
                })
            };
            order.iter().filter_map(derive).collect()
        };
        let usual = in_order(&machine.param_order, None);
        let own_orders = machine.variants.iter().filter_map(|(id, variant)| {
            let (index, code) =
                (number(id.index()), in_order(variant.param_order.as_ref()?, Some(variant)));
            Some((quote!(#index), code))
        });
        select(&quote!(self.fsm_variant), &own_orders.collect::<Vec<_>>(), &usual)
    }

    fn params_traits(&self) -> TokenStream {
        let fields: Vec<_> = self.public_params().map(|id| self.param_field(id)).collect();
        let texts = self.public_params().map(|id| &self.machine.params[id].name.text);
        quote! {
            impl ::core::default::Default for Params {
                fn default() -> Self { Self::DEFAULT }
            }

            impl ::core::cmp::PartialEq for Params {
                fn eq(&self, other: &Self) -> bool {
                    #(if self.#fields != other.#fields { return false; })*
                    true
                }
            }

            #[allow(clippy::missing_fields_in_debug)]
            impl ::core::fmt::Debug for Params {
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    let mut fields = f.debug_struct("Params");
                    #(fields.field(#texts, &self.#fields);)*
                    fields.finish()
                }
            }
        }
    }
}
