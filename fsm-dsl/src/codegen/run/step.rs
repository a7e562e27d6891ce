//! `step`: time moves on, and unless the step is quiet, the states get their turns.

use proc_macro2::TokenStream;
use quote::quote;

use super::{QuietTable, host_parameter};
use crate::codegen::module::Module;
use crate::ir::*;

/// Rules and statements. More than this crowd the registers of the loop that they are inlined into.
const MOST_INLINED: usize = 50;

impl Module<'_> {
    pub fn step_methods(&self, quiet: Option<&QuietTable>) -> TokenStream {
        let (host, note) = (host_parameter(), self.note_suspensions());
        let (quiet_step, tick_fn) = (self.quiet_step(), self.tick_fn());
        let if_done = self.if_done(&quote!());
        // Where it can wait, the test for being done is left out of quiet steps.
        let (early, late) = match quiet.is_some() && !self.must_stop_when_done() {
            true => (None, if_done),
            false => (if_done, None),
        };
        // The quiet test belongs in the caller's loop, however large the rest is.
        let inlining = self.inlining_if(quiet.is_some() || self.has_state_loops());
        let rest_inlining = self.inlining_if(self.inlines_turns());
        let if_quiet = quiet.map(|_| {
            let can_skip = self.traced("unless_traced", quote!(self.fsm_is_quiet(host)), &[]);
            quote! { if #can_skip { #quiet_step return; } }
        });
        let is_quiet = quiet.map(|QuietTable { test, .. }| {
            quote!(#inlining fn fsm_is_quiet(&self, host: &(impl Host + ?::core::marker::Sized)) -> bool { #test })
        });
        let snapshot = self.take_snapshot();
        let stepped = self.trace("tell", &quote!(fsm_rt::Note::Step(dt)));
        let (call, context, drain) = (self.begin_call(), self.context(), self.drain_in_place());
        quote! {
            /// Moves time on by `dt`, a `Time` or a `Duration`, and gives each active state a turn.
            #inlining
            pub fn step(&mut self, #host, dt: impl ::core::convert::Into<fsm_rt::Time>) {
                #early
                let dt = dt.into();
                self.fsm_advance(dt);
                #if_quiet
                self.fsm_take_turns(host, dt);
            }

            #is_quiet #tick_fn

            #rest_inlining
            fn fsm_take_turns(&mut self, #host, dt: fsm_rt::Time) {
                #late #stepped #call
                self.fsm_turn(#context dt);
                #drain #note #snapshot
            }
        }
    }

    /// The constant of `Machine` and the methods of `Drive` that split a step, where that pays.
    pub fn split_step(&self) -> (Option<TokenStream>, Option<TokenStream>) {
        let Some(is_waiting) = self.waiting_test() else { return (None, None) };
        let (inlining, quiet_step) = (self.inlining_if(true), self.quiet_step());
        let is_idle = self.traced("unless_traced", quote!(is_waiting), &[]);
        let can_skip = self.traced("unless_traced", quote!(self.fsm_is_quiet(host)), &[]);
        let (moved, is_running) = match self.must_stop_when_done() {
            true => {
                (quote!(fsm_rt::dt_unless(self.fsm_is_done(), dt)), quote!(&!self.fsm_is_done()))
            }
            false => (quote!(dt), quote!()),
        };
        let methods = quote! {
            #inlining
            fn fsm_begin_step(&mut self, host: &mut FsmHost, dt: fsm_rt::Time) -> bool {
                self.fsm_advance(#moved);
                let is_waiting = { #is_waiting };
                !#is_idle #is_running
            }

            #inlining
            fn fsm_finish_step(&mut self, host: &mut FsmHost, dt: fsm_rt::Time) {
                if #can_skip { #quiet_step } else { self.fsm_take_turns(host, dt); }
            }
        };
        (
            Some(quote!(
                const FSM_SPLITS: bool = true;
            )),
            Some(methods),
        )
    }

    /// Whether the turns belong in the caller's loop too: they run often, and a call would be much
    /// of their cost.
    pub(super) fn inlines_turns(&self) -> bool {
        if self.quiet.is_none() {
            return self.has_state_loops();
        }
        let mut size = self.machine.rules.len();
        self.machine.visit_statements(&mut |_| size += 1);
        size <= MOST_INLINED && self.layout.clocks.values().any(|it| it.is_frequent)
    }

    /// What a quiet step does once time has moved on.
    fn quiet_step(&self) -> Option<TokenStream> {
        let ticks = self.quiet.as_ref()?.ticks.values().any(|&it| it);
        ticks.then(|| quote!(self.fsm_run_ticks(host, dt);)).or_else(|| self.note_suspensions())
    }

    fn tick_fn(&self) -> Option<TokenStream> {
        let ticks = &self.quiet.as_ref()?.ticks;
        let within = self.machine.any_within(|id| ticks[id]);
        let (inlining, host, call) = (self.inlining_if(true), host_parameter(), self.begin_call());
        within[StateId::ROOT].then(|| {
            let ticks = self.ticks_of(StateId::ROOT, ticks, &within);
            quote!(#inlining fn fsm_run_ticks(&mut self, #host, dt: fsm_rt::Time) { #call #ticks })
        })
    }

    fn ticks_of(
        &self,
        id: StateId,
        ticks: &Table<StateId, bool>,
        within: &Table<StateId, bool>,
    ) -> TokenStream {
        let own = ticks[id].then(|| self.block(&self.machine.states[id].tick));
        let arms = self.cases(id, &|it| !ticks[it]).into_iter().filter(|&it| within[it]);
        let arms = arms.map(|it| (it, self.ticks_of(it, ticks, within)));
        let inner = self.branch(id, arms.collect(), &quote!());
        quote!(#own #inner)
    }

    /// Whether the machine can be done, and a quiet step would then still change or run something.
    fn must_stop_when_done(&self) -> bool {
        let machine = self.machine;
        let is_left = |&state: &StateId| {
            state != StateId::ROOT && machine.states[state].kind != StateKind::Final
        };
        let can_be_done = machine.can_be_done(StateId::ROOT);
        can_be_done
            && !(machine.timers.is_empty()
                && machine.states[StateId::ROOT].tick.is_empty()
                && self.periodic_sensors.is_empty()
                && machine.states[StateId::ROOT].kind == StateKind::Compound
                && self.layout.clocks.values().flat_map(|slot| &slot.owners).all(is_left))
    }
}
