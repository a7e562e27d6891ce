//! The private functions that run a machine.
#![warn(clippy::wildcard_enum_match_arm)]

mod block;
mod call;
mod choice;
mod defer;
mod dispatch;
mod entry;
mod events;
mod exit;
mod jump;
mod quiet;
mod step;
mod suspend;
mod timeline;
mod turn;
mod wake;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

pub use self::entry::HeadStart;
pub use self::quiet::QuietTable;
use super::module::Module;
use crate::ir::{StateId, StateKind};

impl Module<'_> {
    pub fn run(&self) -> TokenStream {
        let brain = self.brain_name();
        let types = [self.call_type(), self.signal_type(), self.deferral_type()];
        let functions = [
            self.turn_fns(),
            self.event_fns(),
            self.entry_fns(),
            self.exit_fns(),
            self.open_transition_fns(),
            self.choice_fns(),
            self.sensor_fns(),
            self.suspension_fns(),
            self.wake_fns(),
        ];
        quote! {
            #(#types)*
            impl #brain { #(#functions)* }
        }
    }

    /// Whether the state has one arm in its parent's `match`, which its code may fill. That spares
    /// rustc a function, which the optimiser would inline.
    fn is_in_arm(&self, id: StateId) -> bool {
        let states = &self.machine.states;
        self.is_small()
            && states[id].parent.is_some_and(|it| states[it].kind == StateKind::Compound)
    }

    /// A method that takes the host, the call and `parameters`.
    fn method(
        &self,
        name: &Ident,
        parameters: &TokenStream,
        result: Option<TokenStream>,
        body: &TokenStream,
    ) -> TokenStream {
        self.method_with(&self.inlining(), name, parameters, result, body)
    }

    fn method_with(
        &self,
        inlining: &TokenStream,
        name: &Ident,
        parameters: &TokenStream,
        result: Option<TokenStream>,
        body: &TokenStream,
    ) -> TokenStream {
        let host = host_parameter();
        let call = (!self.call.is_empty()).then(|| quote!(call: &mut FsmCall,));
        let result = result.map(|ty| quote!(-> #ty));
        if self.is_small() || !self.traces {
            return quote! { #inlining fn #name(&mut self, #host, #call #parameters) #result { #body } };
        }
        // The bound keeps rustc from inlining the tracing calls before the host is known, and
        // with it that they are empty. That saves a fifth of a release build.
        quote! {
            #inlining
            fn #name<FsmHost: Host + ?::core::marker::Sized>(&mut self, host: &mut FsmHost, #call #parameters) #result
            where FsmTrace: fsm_rt::TraceHooks<FsmHost> { #body }
        }
    }

    /// The arguments that every [`Module::method`] takes first.
    pub fn context(&self) -> TokenStream {
        if self.call.is_empty() { quote!(host,) } else { quote!(host, call,) }
    }
}

pub fn host_parameter() -> TokenStream {
    quote!(host: &mut (impl Host + ?::core::marker::Sized))
}
