//! `defer`. The brain's field `deferred` holds values of `FsmDeferral`, which has a variant for
//! each `defer`.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::codegen::module::Module;
use crate::codegen::names::{self, number, some};
use crate::ir::*;

impl Module<'_> {
    fn deferral_name(&self, Deferral { state, event, .. }: &Deferral) -> Ident {
        // The numbers keep apart the names that would read the same.
        let (state_name, event_name) =
            (&self.machine.states[*state].unique_name, &self.machine.events[*event].name.text);
        format_ident!("{event_name}_in_{state_name}_{}_{}", state.0, event.0)
    }

    /// A kept event with these fields, as an expression or a pattern.
    pub fn kept(&self, deferral: &Deferral, fields: &[TokenStream]) -> TokenStream {
        let name = self.deferral_name(deferral);
        quote!(FsmDeferral::#name(#(#fields),*))
    }

    pub fn fields_of(&self, deferral: &Deferral) -> &[Field] {
        &self.machine.events[deferral.event].fields
    }

    /// The same event as a value of `FsmDeferral` and as a signal, for a `match` either way.
    fn kept_and_signal(&self, deferral: &Deferral) -> (TokenStream, TokenStream) {
        let fields = names::positional(self.fields_of(deferral));
        (self.kept(deferral, &fields), self.signal_of(deferral.event, fields))
    }

    pub(super) fn deferral_type(&self) -> TokenStream {
        if self.deferrals.is_empty() {
            return TokenStream::new();
        }
        let names: Vec<_> = self.deferrals.iter().map(|it| self.deferral_name(it)).collect();
        let types = self.deferrals.iter().map(|deferral| {
            let types = self.fields_of(deferral).iter().map(|it| self.rust_type(it.ty));
            quote!(#(#types),*)
        });
        let states = self.deferrals.iter().map(|it| self.id(it.state));
        let (kept, signals): (Vec<_>, Vec<_>) =
            self.deferrals.iter().map(|it| self.kept_and_signal(it)).unzip();
        let signal = self.signal();
        quote! {
            #[derive(Clone, Copy, Debug)]
            enum FsmDeferral { #(#names(#types)),* }

            impl fsm_rt::Deferral for FsmDeferral {
                #[inline]
                fn state(self) -> u16 { match self { #(Self::#names(..) => #states),* } }
            }

            impl FsmDeferral {
                #[inline]
                const fn signal(self) -> #signal { match self { #(#kept => #signals),* } }
            }
        }
    }

    /// Gives `event`, for which no rule has fired, to the first state that has room for it.
    pub(super) fn keep_event(&self) -> Option<TokenStream> {
        let tries = self.deferrals.iter().map(|deferral| {
            let (kept, signal) = self.kept_and_signal(deferral);
            let (id, capacity) = (self.id(deferral.state), number(deferral.capacity));
            let (is_active, name) = (
                self.is_active(&quote!(self), deferral.state),
                &self.machine.events[deferral.event].name.text,
            );
            let trace = self.trace("tell", &quote!(fsm_rt::Note::Deferred(#name, #id)));
            let some = some();
            let refused = self.traces.then(|| quote!(refused = #some(#name);));
            quote!(if let (#signal, true) = (event, #is_active) {
                if self.deferred.keep(#kept, #capacity) { #trace return fsm_rt::Outcome::FIRED; }
                #refused
            })
        });
        let (refused, none) = (self.trace("dropped", &quote!(refused)), names::none());
        let declared = self.traces.then(|| quote!(let mut refused = #none;));
        (!self.deferrals.is_empty()).then(|| quote!(#declared #(#tries)* #refused))
    }

    /// Queues all that the state has kept.
    pub(super) fn release_events(&self, state: StateId) -> Option<TokenStream> {
        let (id, some) = (self.id(state), some());
        (!self.machine.states[state].deferrals.is_empty()).then(|| {
            quote!(while let #some(kept) = self.deferred.take(#id) { call.queue.push(kept.signal()); })
        })
    }
}
