//! Events, from the inside out, and the queue.
//!
//! A *signal* is what can be queued: an `Event`, or an `FsmSignal` where there are private events
//! or completions as well.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::turn::only_if;
use crate::codegen::module::Module;
use crate::codegen::names::{self, some};
use crate::ir::*;

impl Module<'_> {
    pub fn signal(&self) -> TokenStream {
        if self.has_signal_type { quote!(FsmSignal) } else { quote!(Event) }
    }

    /// The signal for a value of `Event`, as an expression or a pattern.
    pub fn public_signal(&self, event: TokenStream) -> TokenStream {
        if self.has_signal_type { quote!(FsmSignal::Public(#event)) } else { event }
    }

    /// The signal for an event with these fields, as an expression or a pattern.
    pub fn signal_of(&self, id: EventId, values: Vec<TokenStream>) -> TokenStream {
        if !self.machine.events[id].is_private {
            return self.public_signal(self.public_event(id, values));
        }
        let name = self.private_event_name(id);
        quote!(FsmSignal::#name(#(#values),*))
    }

    pub fn public_event(&self, id: EventId, values: Vec<TokenStream>) -> TokenStream {
        let event = &self.machine.events[id];
        let (name, fields) =
            (names::of(&event.name), event.fields.iter().map(|it| names::of(&it.name)));
        if values.is_empty() {
            quote!(Event::#name)
        } else {
            quote!(Event::#name { #(#fields: #values),* })
        }
    }

    pub(super) fn signal_type(&self) -> TokenStream {
        if !self.has_signal_type {
            return TokenStream::new();
        }
        let private =
            self.machine.events.iter().filter(|(_, it)| it.is_private).map(|(id, event)| {
                let (name, types) = (
                    self.private_event_name(id),
                    event.fields.iter().map(|it| self.rust_type(it.ty)),
                );
                quote!(#name(#(#types),*),)
            });
        let done = self.machine.has_completions().then(|| quote!(Done(u16, fsm_rt::Time)));
        quote! {
            #[derive(Clone, Copy)]
            enum FsmSignal { Public(Event), #(#private)* #done }
        }
    }

    pub fn drain_queue(&self) -> Option<TokenStream> {
        self.call.has_queue.then(|| {
            quote!(if !call.queue.is_empty() {
                self.fsm_drain(host, call);
            })
        })
    }

    /// The same for a step. It handles the first signal in place, where the optimiser can join each
    /// `raise` to its rules. The rest get a copy of the call, so that it can stay in registers.
    pub(super) fn drain_in_place(&self) -> Option<TokenStream> {
        let is_direct = self.events.handlers.values().any(Option::is_some);
        if !(self.call.has_queue
            && self.is_small()
            && (is_direct || self.machine.has_completions()))
        {
            return self.drain_queue();
        }
        let (handle, some) = (self.handle_signal(self.events.queues_others), some());
        Some(quote! {
            if let #some(signal) = call.queue.pop() {
                #handle
                if !call.queue.is_empty() { self.fsm_drain(host, &mut { *call }); }
            }
        })
    }

    pub(super) fn event_fns(&self) -> TokenStream {
        let machine = self.machine;
        let listens = machine.any_within(|id| {
            id == StateId::ROOT
                || self.offered_rules(id).next().is_some()
                || machine.is_suspendable(id)
        });
        let (signal, outcome) = (self.signal(), || Some(quote!(fsm_rt::Outcome)));
        let mut functions = if self.call.has_queue { self.drain_fn() } else { quote!() };
        for (id, handlers) in self.events.handlers.iter() {
            functions.extend(handlers.as_ref().map(|states| self.handler_fn(id, states)));
        }
        for id in machine.states.ids() {
            functions.extend((listens[id] && !self.is_offered_in_place(id)).then(|| {
                let body = self.offer(id, &listens);
                self.method(&self.state_fn("on", id), &quote!(event: #signal), outcome(), &body)
            }));
            functions.extend(machine.has_on_done(id).then(|| {
                let rules = machine.completion_rules(id).map(|rule| self.try_rule(rule));
                let body = quote!(#(#rules)* fsm_rt::Outcome::NOTHING);
                self.method(
                    &self.state_fn("complete", id),
                    &self.head_start_parameter(),
                    outcome(),
                    &body,
                )
            }));
        }
        functions
    }

    fn drain_fn(&self) -> TokenStream {
        let (handle, some) = (self.handle_signal(self.events.queues_others), some());
        let body = quote!(while let #some(signal) = call.queue.pop() { #handle });
        self.method(&format_ident!("fsm_drain"), &quote!(), None, &body)
    }

    /// Tries the rules for an event that goes straight to them.
    fn handler_fn(&self, id: EventId, states: &[StateId]) -> TokenStream {
        let tries = states.iter().map(|&state| {
            let rules = self.machine.event_rules(state).filter(|rule| event_of(rule) == Some(id));
            let rules = rules.filter_map(|rule| self.try_event_rule(rule)).collect();
            let is_active = (state != StateId::ROOT).then(|| self.is_active(&quote!(self), state));
            only_if(is_active.as_slice(), &rules)
        });
        let (trace, signal) = (self.trace("event", &quote!(event)), self.signal());
        let (body, outcome) =
            (quote!(#trace #(#tries)* fsm_rt::Outcome::NOTHING), Some(quote!(fsm_rt::Outcome)));
        let (inlining, name) = (self.inlining_if(true), self.handler_name(id));
        self.method_with(&inlining, &name, &quote!(event: #signal), outcome, &body)
    }

    fn handler_name(&self, id: EventId) -> Ident {
        format_ident!("fsm_handle_{}", self.private_event_name(id))
    }

    /// Handles the local `signal`, unless the machine is done. It can be an event that has to be
    /// offered only if `offers`.
    pub fn handle_signal(&self, offers: bool) -> TokenStream {
        let machine = self.machine;
        let completions = machine.states.ids().filter(|&id| machine.has_on_done(id)).map(|state| {
            let (id, complete) = (self.id(state), self.state_fn("complete", state));
            let is_done = self.is_done(&quote!(self), state);
            // One that is out of date ends here: the states must not be offered it as an event.
            quote! {
                FsmSignal::Done(#id, head_start) => if #is_done {
                    self.#complete(host, call, head_start)
                } else {
                    fsm_rt::Outcome::NOTHING
                },
            }
        });
        let context = self.context();
        let direct = self.events.handlers.iter().filter(|(_, it)| it.is_some()).map(|(id, _)| {
            let (name, handler) = (self.private_event_name(id), self.handler_name(id));
            quote!(FsmSignal::#name(..) => self.#handler(#context signal),)
        });
        let arms: TokenStream = completions.chain(direct).collect();
        let offer = match offers || arms.is_empty() {
            true => quote!(self.fsm_on(#context signal)),
            false => quote!(fsm_rt::Outcome::NOTHING),
        };
        let handle = match arms.is_empty() {
            true => quote!(#offer;),
            false => quote!(match signal { #arms _ => #offer };),
        };
        let is_running = machine.can_be_done(StateId::ROOT).then(|| quote!(!self.fsm_is_done()));
        only_if(is_running.as_slice(), &handle)
    }

    /// The state's rules for the events that do not go straight to theirs.
    fn offered_rules(&self, id: StateId) -> impl Iterator<Item = &Rule> {
        let is_offered = |event| self.events.handlers[event].is_none();
        self.machine.event_rules(id).filter(move |rule| event_of(rule).is_some_and(is_offered))
    }

    /// Whether the state's rules stand in an arm of its parent's `match`. They return only once one
    /// has fired, and the parent would then return as well.
    fn is_offered_in_place(&self, id: StateId) -> bool {
        self.is_in_arm(id) && !self.machine.is_suspendable(id)
    }

    fn offer(&self, id: StateId, listens: &Table<StateId, bool>) -> TokenStream {
        let (state, context) = (&self.machine.states[id], self.context());
        let offer = |child| {
            let on = self.state_fn("on", child);
            listens[child].then(|| match self.is_offered_in_place(child) {
                true => self.offer(child, listens),
                false => quote!(self.#on(#context event)),
            })
        };
        let inner = if !state.children.iter().any(|&child| listens[child]) {
            None
        } else if state.kind == StateKind::Compound {
            let tag = self.tag(&quote!(self), id);
            let outcome = self.for_child(id, &tag, offer, &quote!(fsm_rt::Outcome::NOTHING));
            Some(quote!(let outcome = #outcome;))
        } else {
            let (offers, depth) =
                (state.children.iter().filter_map(|&it| offer(it)), self.depth(id));
            Some(quote! {
                let mut outcome = fsm_rt::Outcome::NOTHING;
                #(outcome = outcome.and(#offers); if outcome.left(#depth) { return outcome; })*
            })
        };
        let inner = inner.map(|inner| quote!(#inner if outcome.fired() { return outcome; }));
        let rules = self.offered_rules(id).filter_map(|rule| self.try_event_rule(rule));
        let trace = self.trace("event", &quote!(event)).filter(|_| id == StateId::ROOT);
        let (pass_over, keep) =
            (self.pass_over(id), (id == StateId::ROOT).then(|| self.keep_event()));
        quote!(#trace #pass_over #inner #(#rules)* #keep fsm_rt::Outcome::NOTHING)
    }

    fn try_event_rule(&self, rule: &Rule) -> Option<TokenStream> {
        let Timing::Event { event, bindings } = &rule.timing else { return None };
        let name = |binding: &Option<LocalId>| {
            binding.map_or(format_ident!("_"), |it| self.local_name(it))
        };
        let fields = bindings.iter().map(name).map(|name| quote!(#name)).collect();
        let (pattern, rule) = (self.signal_of(*event, fields), self.try_rule(rule));
        Some(quote!(if let #pattern = event { #rule }))
    }

    fn try_rule(&self, rule: &Rule) -> TokenStream {
        let guard = self.rule_guard(rule);
        let conditions: Vec<_> = self.is_running(rule).into_iter().chain(guard).collect();
        only_if(&conditions, &self.fire(rule, &quote!()))
    }
}

fn event_of(rule: &Rule) -> Option<EventId> {
    let Timing::Event { event, .. } = rule.timing else { return None };
    Some(event)
}
