//! `next_wake`: the plan of [`crate::analysis::watch`], as code.

use std::collections::HashMap;

use proc_macro2::TokenStream;
use quote::quote;

use crate::analysis::watch::{Reaction, Watch};
use crate::codegen::expr::{ExprContext, time};
use crate::codegen::module::{Module, select};
use crate::codegen::names::{self, none, some};
use crate::ir::*;

/// States that wait for the same things share a function. Most wait for one clock, and a crowd
/// would mispredict a branch on which of them is active after every wake.
#[derive(Default)]
struct Watchers {
    /// The first state that had each body, and so gives the function its name.
    by_body: HashMap<String, StateId>,
    functions: Vec<TokenStream>,
}

impl Module<'_> {
    /// The body of `next_wake`.
    pub fn next_wake(&self) -> TokenStream {
        let (machine, some, none) = (self.machine, some(), none());
        let done = machine
            .can_be_done(StateId::ROOT)
            .then(|| quote!(if self.fsm_is_done() { return #none; }));
        if !self.watches.can_sleep() {
            return quote!(#done #some(fsm_rt::Time::ZERO));
        }
        // Most states of a busy machine never sleep, and a crowd asks after each step.
        let restless = machine.states.iter().filter(|&(id, state)| {
            state.kind != StateKind::Compound
                && self.layout.states[id].track == TrackId(0)
                && self.watches.is_restless(id)
        });
        let restless: Vec<_> = restless.map(|(id, _)| self.id(id)).collect();
        let tag = self.tag(&quote!(self), StateId::ROOT);
        let restless = (!restless.is_empty())
            .then(|| quote!(if ::core::matches!(#tag, #(#restless)|*) { return #some(fsm_rt::Time::ZERO); }));
        quote! {
            #done #restless
            let mut wake = fsm_rt::Wake::NEVER;
            self.fsm_watch(host, &mut wake);
            wake.finish()
        }
    }

    pub(super) fn wake_fns(&self) -> TokenStream {
        if !self.watches.can_sleep() {
            return TokenStream::new();
        }
        let mut watchers = Watchers::default();
        let body = self.watch_body(StateId::ROOT, &mut watchers);
        watchers.functions.push(self.watch_fn(StateId::ROOT, &body));
        watchers.functions.into_iter().collect()
    }

    fn watch_fn(&self, id: StateId, body: &TokenStream) -> TokenStream {
        let (inlining, name) = (self.inlining(), self.state_fn("watch", id));
        quote! {
            #inlining
            fn #name(&self, host: &(impl Host + ?::core::marker::Sized), wake: &mut fsm_rt::Wake) { #body }
        }
    }

    /// The state whose function watches for `id`, if that waits for anything.
    fn watcher(&self, id: StateId, watchers: &mut Watchers) -> Option<StateId> {
        let body = Some(self.watch_body(id, watchers)).filter(|body| !body.is_empty())?;
        Some(*watchers.by_body.entry(body.to_string()).or_insert_with(|| {
            watchers.functions.push(self.watch_fn(id, &body));
            id
        }))
    }

    fn watch_body(&self, id: StateId, watchers: &mut Watchers) -> TokenStream {
        let (state, reactions) = (&self.machine.states[id], &self.watches.reactions[id]);
        let inner = if state.kind == StateKind::Compound {
            self.watch_active_child(id, watchers)
        } else {
            let regions = state.children.iter().filter_map(|&it| self.watcher(it, watchers));
            regions.map(|watcher| self.call_watcher(watcher)).collect()
        };
        let may_hold = reactions.iter().any(|reaction| !reaction.holds.is_known(false));
        let held = may_hold.then(|| quote!(let mut held = fsm_rt::Truth::False;));
        let reactions = reactions.iter().map(|reaction| self.reaction(reaction));
        let running = quote!(#held #(#reactions)* #inner);
        let Some(suspension) = &self.watches.suspensions[id] else { return running };
        let (condition, still) = (self.truth(suspension), self.still_field(id));
        let running = (!running.is_empty()).then(|| quote!(if !self.#still { #running }));
        quote! {
            let condition = #condition;
            wake.unless_unchanged(self.#still, condition);
            #running
        }
    }

    /// One arm for each way to wait, and no branch at all if the states inside all wait alike.
    fn watch_active_child(&self, id: StateId, watchers: &mut Watchers) -> TokenStream {
        let mut cases = Vec::new();
        self.list_watch_cases(id, &mut cases);
        let mut cases: Vec<_> = cases.iter().map(|&it| (self.watcher(it, watchers), it)).collect();
        cases.sort();
        let alike = || cases.chunk_by(|one, other| one.0 == other.0);
        if alike().count() == 1 {
            return cases[0].0.map(|watcher| self.call_watcher(watcher)).unwrap_or_default();
        }
        let arms = alike().filter_map(|cases| {
            let patterns = cases.iter().map(|&(_, case)| self.ids_within(case));
            Some((quote!(#(#patterns)|*), self.call_watcher(cases[0].0?)))
        });
        select(&self.tag(&quote!(self), id), &arms.collect::<Vec<_>>(), &quote!())
    }

    /// The children of `id`, with their own in place of any that only chooses among those.
    fn list_watch_cases(&self, id: StateId, cases: &mut Vec<StateId>) {
        for &child in &self.machine.states[id].children {
            let is_compound = self.machine.states[child].kind == StateKind::Compound;
            if is_compound
                && self.watches.reactions[child].is_empty()
                && !self.machine.is_suspendable(child)
            {
                self.list_watch_cases(child, cases);
            } else {
                cases.push(child);
            }
        }
    }

    fn call_watcher(&self, watcher: StateId) -> TokenStream {
        let name = self.state_fn("watch", watcher);
        quote!(self.#name(host, wake);)
    }

    fn reaction(&self, Reaction { trigger, acts, holds }: &Reaction) -> TokenStream {
        let met_and = |watch: &Watch| {
            let code = self.truth(watch);
            if watch.is_known(true) { quote!(met) } else { quote!(met.and(|| #code)) }
        };
        let held = (!holds.is_known(false)).then(|| met_and(holds)).into_iter();
        let (trigger, acts) = (self.truth(trigger), met_and(acts));
        quote! {
            let met = #trigger;
            let acts = #acts;
            wake.if_possible(acts);
            #(held = held.or(|| #held);)*
        }
    }

    fn truth(&self, watch: &Watch) -> TokenStream {
        let (writer, brain) = (self.at(ExprContext::Wake), quote!(self));
        let of = |value: TokenStream| quote!(fsm_rt::Truth::of(#value));
        match watch {
            Watch::Known(value) => of(quote!(#value)),
            Watch::Stable(expr) => of(writer.expr(expr)),
            Watch::Polled => quote!(fsm_rt::Truth::Either),
            Watch::Now => quote!(wake.now()),
            Watch::Cached(id, inner) => {
                let (field, answer) =
                    (self.sensor_name("kept_", *id), self.sensor_name("fsm_kept_", *id));
                let period = self.machine.sensors[*id].period.as_ref().map(|it| writer.expr(it));
                let inner = if let Watch::Stable(Expr { kind: ExprKind::Sensor(..), .. }) = **inner
                {
                    quote!(fsm_rt::Truth::of)
                } else {
                    let inner = self.truth(inner);
                    quote!(|#answer| #inner)
                };
                quote!(wake.kept(&self.#field, #period).map_or(fsm_rt::Truth::Either, #inner))
            }
            Watch::Active(state) => of(self.is_active(&brain, *state)),
            Watch::Done(state) => of(self.is_done(&brain, *state)),
            Watch::Held => quote!(held),
            Watch::Reached(timing) => {
                let (clock, mark) = (names::clock(timing.id()), time(timing.mark()));
                // The later rules of a timeline cannot come due before the present one.
                let clock = match *timing {
                    RuleClock::Phase { phase, .. } => {
                        let phase = names::number(phase);
                        quote!(self.#clock.only_in(#phase))
                    }
                    RuleClock::Shared { .. } | RuleClock::Own(_) => quote!(self.#clock.plain()),
                };
                of(quote!(wake.reached(#clock, #mark)))
            }
            Watch::Sustained { clock, guard, length } => {
                let (clock, guard, length) =
                    (names::clock(*clock), self.truth(guard), writer.expr(length));
                quote!({ let guard = #guard; wake.sustained(self.#clock.plain(), guard, #length) })
            }
            Watch::Ready(id) => {
                let timer = self.timer_field(*id);
                quote!(wake.ready(self.#timer))
            }
            Watch::Elapsed { state, mark, is_strict } => {
                let clock = self.layout.states[*state].clock.map(|clock| names::clock(clock.id));
                let (test, mark) =
                    (if *is_strict { quote!(above) } else { quote!(at_least) }, writer.expr(mark));
                quote!(wake.#test(self.#clock.elapsed(), #mark))
            }
            Watch::Monotone(left, comparison, right) => {
                let test = self.at(ExprContext::Ahead).comparison(left, *comparison, right);
                quote!(wake.monotone(|ahead| #test))
            }
            Watch::Not(inner) => {
                let inner = self.truth(inner);
                quote!(::core::ops::Not::not(#inner))
            }
            Watch::All(parts) | Watch::Any(parts) => {
                let join = if matches!(watch, Watch::All(_)) { quote!(and) } else { quote!(or) };
                let mut parts = parts.iter().map(|part| self.truth(part));
                let first = parts.next();
                quote!(#first #(.#join(|| #parts))*)
            }
        }
    }
}
