//! `State`, `Group`, and the ids and places behind them.

use proc_macro2::TokenStream;
use quote::quote;

use crate::codegen::docs;
use crate::codegen::module::Module;
use crate::codegen::names::{number, place};
use crate::ir::*;

impl Module<'_> {
    pub(super) fn state_types(&self) -> TokenStream {
        let machine = self.machine;
        let (leaves, groups): (Vec<_>, Vec<_>) =
            machine.written_states().skip(1).partition(|&id| machine.states[id].is_written_leaf());
        let leaves = self.state_enum(
            &quote!(State),
            "A state with no states inside it, as the brain's `active` gives and `is_in` takes.",
            &leaves,
        );
        let groups = self.state_enum(
            &quote!(Group),
            "A state with states inside it, to ask the brain's `is_in` about.",
            &groups,
        );
        let ids = machine.states.ids().skip(1).map(|id| {
            let (name, id) = (self.state_name(id), number(id.index()));
            quote!(pub const #name: u16 = #id;)
        });
        let places = machine.states.ids().map(|id| place(self.layout.place_of(machine, id)));
        let ids = self.is_printed.then(|| quote!(mod fsm_at { #(#ids)* }));
        quote! {
            #leaves #groups #ids
            const FSM_PLACES: &[fsm_rt::StateInfo] = &[#(#places),*];
        }
    }

    fn state_enum(&self, ty: &TokenStream, summary: &str, states: &[StateId]) -> TokenStream {
        let (summary, count, brain) =
            (docs::line(summary), number(states.len()), self.brain_name());
        let names: Vec<_> = states.iter().map(|&id| self.state_name(id)).collect();
        let docs = states.iter().map(|&id| self.state_docs(id));
        let texts = states.iter().map(|&id| &self.machine.states[id].unique_name);
        let ids = states.iter().map(|&id| self.id(id));
        let (name, id) = match states {
            [] => (quote!(match self {}), quote!(match self {})),
            _ => (
                quote!(let names = &[#(#texts),*]; names[self as usize]),
                quote!(let ids = &[#(#ids),*]; ids[self as usize]),
            ),
        };
        quote! {
            #summary
            #[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Ord, Hash)]
            pub enum #ty { #(#docs #names),* }

            impl #ty {
                /// All of them, in the order written.
                pub const ALL: [Self; #count] = [#(Self::#names),*];

                /// Its name, as in this enum.
                #[must_use]
                pub const fn name(self) -> &'static str { #name }
            }

            impl ::core::cmp::Eq for #ty {}

            impl ::core::fmt::Display for #ty {
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    f.pad(self.name())
                }
            }

            #[doc(hidden)]
            impl fsm_rt::StateOf<#brain> for #ty {
                #[inline]
                fn fsm_id(self) -> u16 { #id }
            }
        }
    }
}
