//! A step: each active state's turn, from the outside in.

use fsm_runtime::Time;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;

use crate::codegen::expr::time;
use crate::codegen::module::Module;
use crate::codegen::names::{self, number};
use crate::codegen::trace::site_number;
use crate::ir::*;

/// What the earlier rules of a turn can have done.
#[derive(Clone, Copy, Default)]
struct Earlier {
    may_have_moved: bool,
    may_have_held: bool,
}

impl Module<'_> {
    pub(super) fn turn_fns(&self) -> TokenStream {
        let machine = self.machine;
        let has_turn = machine.any_within(|id| id == StateId::ROOT || machine.has_turn(id));
        let is_inlined = self.inlines_turns();
        let turn = |id| {
            let (parameters, result) = (quote!(dt: fsm_rt::Time), Some(quote!(fsm_rt::Outcome)));
            let always =
                self.is_copied(id) || is_inlined && (id == StateId::ROOT || self.quiet.is_some());
            let inlining = if always { self.inlining_if(true) } else { self.inlining() };
            let (name, body) = (self.state_fn("turn", id), self.turn(id, &has_turn));
            self.method_with(&inlining, &name, &parameters, result, &body)
        };
        let has_fn = |id| has_turn[id] && !(self.has_turn_in_place(id) || self.only_passes_on(id));
        machine.states.ids().filter(|&id| has_fn(id)).map(turn).collect()
    }

    fn turn(&self, id: StateId, has_turn: &Table<StateId, bool>) -> TokenStream {
        let (machine, depth) = (self.machine, self.depth(id));
        let track = number(self.layout.states[id].track.index());
        let waits = self.routes.may_be_fresh[id].then(
            || quote!(if call.fresh_from[#track] <= #depth { return fsm_rt::Outcome::NOTHING; }),
        );

        let mut earlier = Earlier::default();
        let mut rules = self.timeline_times(id).unwrap_or_default();
        for rule in machine.polled_rules(id) {
            rules.extend(self.poll(rule, earlier));
            earlier.may_have_moved |= self.may_move_and_stay(rule);
            earlier.may_have_held |= machine.could_hold(rule);
        }
        earlier.may_have_moved |= machine.tick_rules(id).any(|it| self.may_move_and_stay(it));
        let outcome =
            earlier.may_have_moved.then(|| quote!(let mut outcome = fsm_rt::Outcome::NOTHING;));
        let held = earlier.may_have_held.then(|| quote!(let mut held = false;));

        let tick = self.tick_blocks(id);
        let child_depth = number(usize::from(machine.states[id].depth) + 1);
        let child_waits = (earlier.may_have_moved
            && machine.states[id].kind == StateKind::Compound)
            .then(|| quote!(if outcome.left(#child_depth) { return outcome; }));
        let inner = self.inner_turns(id, has_turn);
        let (pass_over, dt) = (self.pass_over(id), self.own_dt(id));
        quote!(#waits #pass_over #dt #outcome #held #rules #tick #child_waits #inner)
    }

    /// A rule may have made the machine done before them, and so may each one that jumps.
    fn tick_blocks(&self, id: StateId) -> TokenStream {
        let can_end = id == StateId::ROOT && self.machine.can_be_done(id);
        let is_running = can_end.then(|| quote!(!self.fsm_is_done()));
        let tick = &self.machine.states[id].tick;
        let parts = tick.split_inclusive(|it| matches!(it.kind, StatementKind::Tick(_)));
        parts.map(|part| only_if(is_running.as_slice(), &self.block(part))).collect()
    }

    /// The branch ends the parent's turn, so a `return` means the same there. A turn that is copied
    /// keeps its calls, or the optimiser would get each arm once for each copy.
    fn has_turn_in_place(&self, id: StateId) -> bool {
        let Some(parent) = self.machine.states[id].parent else { return false };
        let may_be_outermost = parent == StateId::ROOT || !self.machine.has_turn(parent);
        self.is_in_arm(id)
            && !(self.is_copied(id) || self.is_copied(parent))
            && !(may_be_outermost && self.has_state_loops())
    }

    fn inner_turns(&self, id: StateId, has_turn: &Table<StateId, bool>) -> TokenStream {
        let (state, context) = (&self.machine.states[id], self.context());
        let turn = |child| {
            let turn = self.state_fn("turn", child);
            has_turn[child].then(|| match self.has_turn_in_place(child) {
                true => self.turn(child, has_turn),
                false => quote!(self.#turn(#context dt)),
            })
        };
        if state.kind == StateKind::Compound {
            let (gate, turn) = (self.gate(id), self.turn_of_child(id, &turn));
            return quote!(#gate #turn);
        }
        let (turns, depth) =
            (state.children.iter().filter_map(|&region| turn(region)), self.depth(id));
        quote! {
            #(let outcome = #turns; if outcome.left(#depth) { return outcome; })*
            fsm_rt::Outcome::NOTHING
        }
    }

    fn poll(&self, rule: &Rule, earlier: Earlier) -> TokenStream {
        let moved = earlier.may_have_moved.then(|| quote!(!outcome.moved()));
        let held = (earlier.may_have_held && rule.yields_to_hold()).then(|| quote!(!held));
        let mut conditions: Vec<_> =
            [moved, held, self.is_running(rule)].into_iter().flatten().collect();
        let (guard, site) = (self.rule_guard(rule), site_number(rule.site()));
        let fire = |commit| self.fire(rule, &commit);
        let clock = || names::clock(self.layout.clock_of(rule).id());
        match &rule.timing {
            Timing::EachStep => {
                conditions.extend(guard);
                only_if(&conditions, &fire(quote!()))
            }
            // The count also ends when the rule is not tried.
            Timing::Sustained { length } => {
                conditions.extend(guard);
                let (clock, length) = (clock(), self.expr(length));
                let repeats = rule.effect.target().is_none();
                let fire = fire(if repeats {
                    quote!(self.#clock.drop_periods(length);)
                } else {
                    quote!()
                });
                let is_due = self.traced(
                    "counted",
                    quote!(is_due),
                    &[&site, &quote!(self.#clock.plain(), length)],
                );
                quote! {
                    let (is_met, length) = (#(#conditions)&&*, #length);
                    let is_due = self.#clock.sustain(is_met, length);
                    if #is_due { #fire }
                }
            }
            Timing::Once { .. } => {
                conditions.extend([self.is_due(rule)].into_iter().chain(guard));
                let (clock, mark) = (clock(), time(self.layout.clock_of(rule).mark()));
                let head_start = (self.machine.hands_on_overshoot(rule)
                    && !rule.effect.jumps().is_empty())
                .then(|| quote!(let head_start = self.#clock.overshoot(#mark, dt);));
                let spend = self.machine.parks_clock(rule).then(|| self.spend(rule));
                only_if(&conditions, &fire(quote!(#head_start #spend)))
            }
            Timing::Periodic { period } => {
                conditions.push(self.is_due(rule));
                let (clock, period) = (clock(), self.expr(period));
                let fire = only_if(guard.as_slice(), &fire(quote!()));
                let beats =
                    rule.reads_beats().then(|| quote!(let fsm_beats = self.#clock.beats(period);));
                only_if(
                    &conditions,
                    &quote!(let period = #period; #beats self.#clock.next_beat(period); #fire),
                )
            }
            Timing::Event { .. } | Timing::Completion => TokenStream::new(),
        }
    }

    /// The condition that the time of an `after` or an `every` has come.
    fn is_due(&self, rule: &Rule) -> TokenStream {
        let (rule_clock, site) = (self.layout.clock_of(rule), site_number(rule.site()));
        let (clock, mark) = (names::clock(rule_clock.id()), time(rule_clock.mark()));
        let mut shown = quote!(self.#clock.plain());
        let is_due = match rule_clock {
            RuleClock::Phase { phase, .. } => {
                let is_alone = phase == 0 && self.next_in_timeline(rule).is_none();
                let phase = number(phase);
                if !is_alone {
                    shown = quote!(self.#clock.of_phase(#phase, fsm_times));
                }
                quote!(self.#clock.is_due_in(#phase))
            }
            RuleClock::Shared { mark: Time::ZERO, .. } | RuleClock::Own(_) => {
                quote!(self.#clock.is_due())
            }
            RuleClock::Shared { .. } => quote!(self.#clock.has_reached(#mark)),
        };
        self.traced("due", is_due, &[&site, &quote!(#shown, #mark)])
    }

    /// The condition that a used machine's own rule has not stopped.
    pub(super) fn is_running(&self, rule: &Rule) -> Option<TokenStream> {
        let is_done = self.state_fn("is_done", rule.state);
        (rule.stops_when_done && self.machine.can_be_done(rule.state))
            .then(|| quote!(!self.#is_done()))
    }
}

pub(super) fn only_if(conditions: &[TokenStream], code: &TokenStream) -> TokenStream {
    let mut tokens = quote!(#(#conditions)&&*).into_iter();
    match (tokens.next(), tokens.next()) {
        (None, _) => code.clone(),
        // A lone `||` needs no brackets, and rustc would warn of them.
        (Some(TokenTree::Group(lone)), None) if lone.delimiter() == Delimiter::Parenthesis => {
            let condition = lone.stream();
            quote!(if #condition { #code })
        }
        _ => quote!(if #(#conditions)&&* { #code }),
    }
}
