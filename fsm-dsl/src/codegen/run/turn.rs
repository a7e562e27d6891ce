//! A step: each active state's turn, from the outside in.

use fsm_runtime::Time;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;

use super::quiet::none_due;
use crate::codegen::expr::time;
use crate::codegen::module::{Module, select};
use crate::codegen::names::{self, number};
use crate::codegen::trace::site_number;
use crate::ir::*;

/// A state with up to so many leaves gets a copy of its turn for each.
const MOST_COPIES: usize = 6;
/// Testing more clocks than this costs more than a branch on the state.
const MOST_AWAITED: usize = 4;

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
        let turn = |id| {
            let (parameters, result) = (quote!(dt: fsm_rt::Time), Some(quote!(fsm_rt::Outcome)));
            let always = self.is_copied(id) || id == StateId::ROOT && self.has_state_loops();
            let inlining = if always { self.inlining_if(true) } else { self.inlining() };
            let (name, body) = (self.state_fn("turn", id), self.turn(id, &has_turn));
            self.method_with(&inlining, &name, &parameters, result, &body)
        };
        machine
            .states
            .ids()
            .filter(|&id| has_turn[id] && !self.has_turn_in_place(id))
            .map(turn)
            .collect()
    }

    /// The statement that gives the machine its turn.
    ///
    /// A rule that can hold branches on the state, and so does the turn after it. A copy of the turn
    /// for each state then leaves one such branch.
    pub(super) fn outermost_turn(&self) -> TokenStream {
        let (machine, context) = (self.machine, self.context());
        let turn = quote!(self.fsm_turn(#context dt););
        let holds = machine.polled_rules(StateId::ROOT).any(|rule| machine.could_hold(rule));
        if !(holds && self.has_state_loops() && self.quiet.is_none()) {
            return turn;
        }
        let cases = machine.states.iter().filter(|&(id, state)| {
            state.kind != StateKind::Compound && self.layout.states[id].track == TrackId(0)
        });
        let arms: Vec<_> = cases.map(|(id, _)| (self.id(id), turn.clone())).collect();
        select(&self.tag(&quote!(self), StateId::ROOT), &arms, &quote!())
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

    /// The `match` ends the parent's turn, so a `return` means the same there. A turn that is copied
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
            let arms = state.children.iter().flat_map(|&child| {
                let cases = match self.is_copied(child) {
                    true => self.machine.states[child].children.clone(),
                    false => vec![child],
                };
                cases
                    .into_iter()
                    .filter_map(move |case| Some((self.ids_within(case), turn(child)?)))
            });
            let (gate, tag) = (self.gate(id), self.tag(&quote!(self), id));
            let turn = select(&tag, &arms.collect::<Vec<_>>(), &quote!(fsm_rt::Outcome::NOTHING));
            return quote!(#gate #turn);
        }
        let (turns, depth) =
            (state.children.iter().filter_map(|&region| turn(region)), self.depth(id));
        quote! {
            #(let outcome = #turns; if outcome.left(#depth) { return outcome; })*
            fsm_rt::Outcome::NOTHING
        }
    }

    /// Whether the parent's `match` has an arm for each of this state's leaves, with this turn
    /// inlined into it. A step then branches on the state once, and not once for each level.
    /// Behind quiet bounds that is too rare to pay for the code.
    fn is_copied(&self, id: StateId) -> bool {
        let (states, state) = (&self.machine.states, &self.machine.states[id]);
        self.is_small()
            && self.quiet.is_none()
            && state.kind == StateKind::Compound
            && state.parent.is_some_and(|parent| states[parent].kind == StateKind::Compound)
            && state.children.len() <= MOST_COPIES
            && state.children.iter().all(|&child| states[child].is_leaf())
    }

    /// If the states inside only wait for clocks, a test of those spares the branch on which of
    /// them is active.
    fn gate(&self, id: StateId) -> Option<TokenStream> {
        let (machine, state) = (self.machine, &self.machine.states[id]);
        let is_tested = !machine.has_turn(id)
            && match state.parent {
                Some(parent) => {
                    machine.states[parent].kind == StateKind::Compound
                        && self.awaited(parent).is_some()
                }
                None => self.quiet.is_some(),
            };
        if is_tested || state.children.len() < 2 {
            return None;
        }
        // A tracer is told of each rule that is not due.
        let is_idle = self.traced("unless_traced", none_due(self.awaited(id)?.into_iter())?, &[]);
        Some(quote!(if #is_idle { return fsm_rt::Outcome::NOTHING; }))
    }

    /// A few clocks, until one of which is due the turns of the states inside `id` do nothing.
    fn awaited(&self, id: StateId) -> Option<Vec<ClockId>> {
        let (machine, mut clocks) = (self.machine, Vec::new());
        for inner in machine.subtree(id).skip(1) {
            if !machine.states[inner].tick.is_empty() || machine.is_suspendable(inner) {
                return None;
            }
            for rule in machine.polled_rules(inner) {
                let clock = self.layout.rules[rule.id].filter(|_| !rule.timing.is_when())?.id();
                clocks.extend((!clocks.contains(&clock)).then_some(clock));
                if clocks.len() > MOST_AWAITED {
                    return None;
                }
            }
        }
        Some(clocks)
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

    /// Keeps an `after` that has fired from firing again.
    fn spend(&self, rule: &Rule) -> TokenStream {
        let clock = names::clock(self.layout.clock_of(rule).id());
        match self.next_in_timeline(rule).and_then(Rule::constant_delay).zip(rule.constant_delay())
        {
            Some((next, own)) => {
                let gap = time(next - own);
                quote!(self.#clock.next_phase(#gap);)
            }
            None => quote!(self.#clock.park();),
        }
    }

    /// The rules of the state's timeline, if it has one of more than one rule.
    fn timeline(&self, id: StateId) -> impl Iterator<Item = &Rule> {
        let rules = self.machine.polled_rules(id);
        let clock = rules.clone().find_map(|rule| match self.layout.rules[rule.id]? {
            RuleClock::Phase { id, phase: 1 } => Some(id),
            RuleClock::Phase { .. } | RuleClock::Shared { .. } | RuleClock::Own(_) => None,
        });
        rules
            .filter(move |rule| self.layout.rules[rule.id].is_some_and(|it| Some(it.id()) == clock))
    }

    fn next_in_timeline(&self, rule: &Rule) -> Option<&Rule> {
        self.timeline(rule.state).skip_while(|it| it.id != rule.id).nth(1)
    }

    /// What a tracer needs to tell how long each rule of a timeline has to wait.
    fn timeline_times(&self, id: StateId) -> Option<TokenStream> {
        let times: Vec<_> = self.timeline(id).filter_map(Rule::constant_delay).map(time).collect();
        (self.traces && !times.is_empty())
            .then(|| quote!(let fsm_times = const { &[#(#times),*] };))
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
