//! `suspend while`.
//!
//! Each suspendable state has a flag in the brain. It is set while the state stands still: the
//! state is active, and its condition or that of a state around it was true after the last call.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::host_parameter;
use crate::codegen::module::Module;
use crate::ir::*;

/// With up to so many suspendable states, it is quicker to read all their conditions than to branch
/// on which are active.
const MOST_UNBRANCHED: usize = 2;

impl Module<'_> {
    pub fn still_field(&self, state: StateId) -> Ident {
        format_ident!("still_{}", self.machine.states[state].unique_name)
    }

    /// The last statement of each call that can change a condition or the active states.
    pub fn note_suspensions(&self) -> Option<TokenStream> {
        self.machine.suspendable_states().next().map(|_| quote!(self.fsm_note_suspensions(host);))
    }

    pub(super) fn suspension_fns(&self) -> TokenStream {
        let (machine, host, inlining) = (self.machine, host_parameter(), self.inlining());
        let conditions = machine.suspendable_states().map(|state| {
            let (name, conditions) =
                (self.state_fn("is_suspended", state), &machine.states[state].suspensions);
            let any = Expr { kind: ExprKind::Any(conditions.clone()), ..conditions[0] };
            let condition = self.expr(if let [only] = &conditions[..] { only } else { &any });
            quote!(#[inline] fn #name(&self, host: &(impl Host + ?::core::marker::Sized)) -> bool { #condition })
        });
        let notes = machine.suspendable_states().map(|state| {
            let outer = machine.states[state].parent.and_then(|it| machine.suspender(it));
            let outer = outer.map(|it| self.still_field(it)).into_iter();
            let (id, field) = (self.id(state), self.still_field(state));
            let is_suspended = self.state_fn("is_suspended", state);
            let is_still = quote!(#(self.#outer ||)* self.#is_suspended(host));
            let noted = |it| self.traced("stands_still", it, &[&id, &quote!(self.#field)]);
            let is_active = self.is_active(&quote!(self), state);
            if machine.suspendable_states().nth(MOST_UNBRANCHED).is_none() {
                let noted = noted(quote!(is_still & #is_active));
                return quote!(let is_still = #is_still; self.#field = #noted;);
            }
            let noted = noted(is_still);
            quote!(if #is_active { self.#field = #noted; })
        });
        let note = self
            .note_suspensions()
            .map(|_| quote!(#inlining fn fsm_note_suspensions(&mut self, #host) { #(#notes)* }));
        quote!(#(#conditions)* #note)
    }

    /// Ends a state's turn or its handling of an event, if the state is suspended.
    pub(super) fn pass_over(&self, state: StateId) -> Option<TokenStream> {
        self.machine.is_suspendable(state).then(|| {
            let (id, is_suspended) = (self.id(state), self.state_fn("is_suspended", state));
            let trace = self.trace("tell", &quote!(fsm_rt::Note::PassedOver(#id)));
            quote!(if self.#is_suspended(host) { #trace return fsm_rt::Outcome::NOTHING; })
        })
    }

    /// Hides `dt` behind the time that has moved in the state.
    pub(super) fn own_dt(&self, state: StateId) -> Option<TokenStream> {
        let field = self.machine.is_suspendable(state).then(|| self.still_field(state))?;
        Some(quote!(let dt = if self.#field { fsm_rt::Time::ZERO } else { dt };))
    }

    /// How far a step moves a clock on. While a state is active, its clocks and those of the
    /// states inside it serve no state outside, so any owner's flag may stop one.
    pub fn dt_of(&self, clock: &ClockSlot) -> TokenStream {
        let mut states: Vec<_> =
            clock.owners.iter().filter_map(|&it| self.machine.suspender(it)).collect();
        states.sort();
        states.dedup();
        match &states.iter().map(|&it| self.still_field(it)).collect::<Vec<_>>()[..] {
            [] => quote!(dt),
            [flag] => quote!(fsm_rt::dt_unless(self.#flag, dt)),
            flags => quote!(fsm_rt::dt_unless([#(self.#flags),*].contains(&true), dt)),
        }
    }
}
