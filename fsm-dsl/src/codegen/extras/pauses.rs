//! `#[serde]`: which states stand still and what states keep, to and from an `Image`.

use proc_macro2::TokenStream;
use quote::quote;

use crate::codegen::module::Module;
use crate::codegen::names::{self, none, number, some};
use crate::ir::*;

impl Module<'_> {
    /// Statements that fill `image` from `self`, and `brain` from `image`.
    pub(super) fn pauses_in_image(&self) -> (TokenStream, TokenStream) {
        let (mut out, mut back) = (TokenStream::new(), TokenStream::new());
        for state in self.machine.suspendable_states() {
            let (index, field) = (number(state.index()), self.still_field(state));
            out.extend(quote!(image.still[#index] = self.#field;));
            back.extend(quote!(brain.#field = image.still[#index];));
        }
        let (mut writes, mut reads) = (Vec::new(), Vec::new());
        for deferral in &self.deferrals {
            let (fields, capacity) = (self.fields_of(deferral), number(deferral.capacity));
            let (state, event) = (self.id(deferral.state), number(deferral.event.index()));
            let locals = names::positional(fields);
            let values = locals.iter().zip(fields).map(|(it, field)| self.to_dynamic(it, field.ty));
            let (pattern, kept) =
                (self.kept(deferral, &locals), self.kept(deferral, &self.out_of_values(fields)));
            writes.push(quote!(#pattern => image.defer(#state, #event, &[#(#values),*]),));
            reads.push(quote!((#state, #event) => brain.deferred.keep(#kept, #capacity),));
        }
        if !self.deferrals.is_empty() {
            let none = none();
            out.extend(quote!(for kept in self.deferred.iter() { match kept { #(#writes)* } }));
            back.extend(
                quote!(for (state, fsm_rt::save::Signal { event, values }) in &image.deferred {
                    match (*state, *event) { #(#reads)* _ => return #none };
                }),
            );
        }
        (out, back)
    }

    /// Builds any event, since a patch can take its `defer` away while a save still holds it.
    pub(super) fn signal_fn(&self) -> TokenStream {
        let (signal, some, none) = (self.signal(), some(), none());
        let arms = self.machine.events.iter().map(|(id, event)| {
            let (index, values) = (number(id.index()), self.out_of_values(&event.fields));
            let signal = self.signal_of(id, values);
            quote!(#index => #some(#signal),)
        });
        quote! {
            fn fsm_signal(fsm_rt::save::Signal { event, values }: &fsm_rt::save::Signal<FsmHostValue>) -> ::core::option::Option<#signal> {
                match *event { #(#arms)* _ => #none }
            }
        }
    }
}
