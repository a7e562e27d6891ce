//! Entering states.
//!
//! `fsm_enter_S` makes `S` active. Then `fsm_begin_S` goes on to its initial states, or
//! `fsm_aim_S` towards a state that is known only at run time. A function costs rustc
//! as much as several statements, so the shortest are written in place.

use proc_macro2::TokenStream;
use quote::quote;

use crate::codegen::expr::time;
use crate::codegen::module::{Module, select};
use crate::codegen::names::{self, some};
use crate::codegen::routes::few_ends;
use crate::ir::*;

/// The `elapsed` with which the states that a transition enters begin.
#[derive(Clone, Copy)]
pub enum HeadStart {
    Zero,
    /// In the local `head_start`.
    Given,
}

impl Module<'_> {
    pub(super) fn entry_fns(&self) -> TokenStream {
        let head_start = self.head_start_parameter();
        let mut functions = TokenStream::new();
        for (id, state) in self.machine.states.iter() {
            let method = |verb, parameters: &TokenStream, body| {
                self.method(&self.state_fn(verb, id), parameters, None, &body)
            };
            if self.has_enter_fn(id) {
                functions.extend(method("enter", &head_start, self.entry(id, HeadStart::Given)));
            }
            if !state.is_leaf() {
                if self.plain_initial(id).is_none() {
                    functions.extend(method("begin", &head_start, self.beginning(id)));
                }
                let parameters = quote!(aim: fsm_rt::ResolvedTarget, #head_start);
                functions.extend(
                    self.routes.is_aimed[id].then(|| method("aim", &parameters, self.aiming(id))),
                );
            }
        }
        functions
    }

    pub(super) fn head_start_parameter(&self) -> TokenStream {
        if self.hands_on_overshoot { quote!(head_start: fsm_rt::Time) } else { quote!() }
    }

    pub(super) fn head_start(&self, head_start: HeadStart) -> TokenStream {
        match head_start {
            HeadStart::Given if self.hands_on_overshoot => quote!(head_start),
            HeadStart::Given | HeadStart::Zero => quote!(fsm_rt::Time::ZERO),
        }
    }

    /// Calls a method that takes `arguments` and a head start.
    pub(super) fn call_entering(
        &self,
        function: &proc_macro2::Ident,
        arguments: &TokenStream,
        head_start: HeadStart,
    ) -> TokenStream {
        let head_start = self.hands_on_overshoot.then(|| self.head_start(head_start));
        let context = self.context();
        quote!(self.#function(#context #arguments #head_start);)
    }

    pub fn enter(&self, id: StateId, head_start: HeadStart) -> Option<TokenStream> {
        if self.has_enter_fn(id) {
            return Some(self.call_entering(&self.state_fn("enter", id), &quote!(), head_start));
        }
        self.moves.has_entry[id]
            .then(|| self.entry(id, head_start))
            .or_else(|| self.trace_entry(id))
    }

    fn has_enter_fn(&self, id: StateId) -> bool {
        let state = &self.machine.states[id];
        let starts_clock = |&rule: &RuleId| {
            matches!(self.layout.rules[rule], Some(RuleClock::Own(_) | RuleClock::Phase { .. }))
        };
        self.moves.has_entry[id]
            && (!(state.vars.is_empty() && state.enter.is_empty())
                || state.rules.iter().any(starts_clock)
                || state.kind == StateKind::Final && self.machine.has_completions()
                || state.ignores_head_start)
    }

    /// The state's initial one, if that is a child and a leaf.
    fn plain_initial(&self, id: StateId) -> Option<StateId> {
        let (states, state) = (&self.machine.states, &self.machine.states[id]);
        let Some(Target::State(ResolvedTarget { state: child, .. })) = state.initial else {
            return None;
        };
        (state.sequence.is_none() && states[child].parent == Some(id) && states[child].is_leaf())
            .then_some(child)
    }

    pub fn begin(&self, id: StateId, head_start: HeadStart) -> Option<TokenStream> {
        if let Some(child) = self.plain_initial(id) {
            return Some(self.enter(child, head_start).unwrap_or_default());
        }
        let begin = self.call_entering(&self.state_fn("begin", id), &quote!(), head_start);
        (!self.machine.states[id].is_leaf()).then_some(begin)
    }

    /// Goes on from `id`, which is active and has no active child, towards `aim`.
    pub(super) fn aim(
        &self,
        id: StateId,
        aim: &TokenStream,
        head_start: HeadStart,
    ) -> Option<TokenStream> {
        let aim = self.call_entering(&self.state_fn("aim", id), &quote!(#aim,), head_start);
        (!self.machine.states[id].is_leaf()).then_some(aim)
    }

    /// Enters the states inside `scope` that lead to `target`. A choice has been resolved into the
    /// local `aim` by then. Of a `parallel` scope, only the one region is entered.
    pub(super) fn enter_towards(
        &self,
        scope: StateId,
        target: &Target,
        head_start: HeadStart,
    ) -> TokenStream {
        let Some((&last, others)) = few_ends(self.machine, target).and_then(<[_]>::split_last)
        else {
            return self.aim(scope, &quote!(aim), head_start).unwrap_or_default();
        };
        let enter = |end| self.enter_path(scope, end, head_start);
        let arms: Vec<_> = others.iter().map(|&end| (self.id(end.state), enter(end))).collect();
        select(&quote!(aim.state), &arms, &enter(last))
    }

    fn enter_path(
        &self,
        scope: StateId,
        aim: ResolvedTarget,
        head_start: HeadStart,
    ) -> TokenStream {
        let machine = self.machine;
        let mut path: Vec<_> = machine.path_up(aim.state).take_while(|&it| it != scope).collect();
        let mut code = TokenStream::new();
        while let Some(state) = path.pop() {
            code.extend(self.enter(state, head_start));
            if state == aim.state && aim.history == History::Ignored {
                code.extend(self.begin(state, head_start));
            } else if state == aim.state || machine.states[state].kind == StateKind::Parallel {
                code.extend(self.aim(state, &self.resolve_choice(Target::State(aim)), head_start));
                break;
            }
        }
        code
    }

    fn entry(&self, id: StateId, head_start: HeadStart) -> TokenStream {
        let (state, layout) = (&self.machine.states[id], self.layout.states[id]);
        let (own_id, head_start) = (self.id(id), self.head_start(head_start));
        let track = self.track_field(layout.track);
        let tag = self.moves.writes_tag[id].then(|| quote!(self.#track.set_tag(#own_id);));
        // The child that was entered last is the one that was active when its parent was left.
        let memory =
            state.parent.filter(|&parent| self.layout.states[parent].remembers).map(|parent| {
                let memory = self.memory_field(parent);
                quote!(self.#memory.set_tag(#own_id);)
            });
        let clock = layout.clock.map(|StateClock { id, delay }| {
            let (clock, delay) = (names::clock(id), time(delay));
            quote!(self.#clock.start(#head_start, #delay);)
        });
        let vars = state.vars.iter().map(|&var| {
            let (field, value) =
                (self.var_field(var), self.expr(&self.machine.vars[var].initialiser));
            quote!(self.#field = #value;)
        });
        let block = self.block(&state.enter);
        let rule_clocks = self.machine.polled_rules(id).filter_map(|rule| self.start_clock(rule));
        let spare = self.layout.spare_alarms(id).map(names::clock);
        let completions = (state.kind == StateKind::Final).then(|| self.completions(id));
        let trace = self.trace_entry(id);
        let restart =
            state.ignores_head_start.then(|| quote!(let head_start = fsm_rt::Time::ZERO;));
        quote!(#restart #trace #tag #memory #clock #(#vars)* #block #(#rule_clocks)* #(self.#spare.park();)* #completions)
    }

    fn start_clock(&self, rule: &Rule) -> Option<TokenStream> {
        let (RuleClock::Own(clock) | RuleClock::Phase { id: clock, phase: 0 }) =
            self.layout.rules[rule.id]?
        else {
            return None;
        };
        let (clock, head_start) = (names::clock(clock), self.head_start(HeadStart::Given));
        match &rule.timing {
            Timing::Once { delay } | Timing::Periodic { period: delay } => {
                let delay = self.expr(delay);
                Some(quote!(let delay = #delay; self.#clock.start(#head_start, delay);))
            }
            Timing::Sustained { .. } => Some(quote!(self.#clock.park();)),
            Timing::EachStep | Timing::Event { .. } | Timing::Completion => None,
        }
    }

    fn completions(&self, final_state: StateId) -> TokenStream {
        let completed = self.machine.completed_by(final_state).enumerate();
        let push = |(index, state)| {
            let (id, head_start) = (self.id(state), self.head_start(HeadStart::Given));
            let push = quote!(call.queue.push(FsmSignal::Done(#id, #head_start)););
            let is_done = self.is_done(&quote!(self), state);
            if index == 0 { push } else { quote!(if #is_done { #push }) }
        };
        completed.filter(|&(_, state)| self.machine.has_on_done(state)).map(push).collect()
    }

    fn beginning(&self, id: StateId) -> TokenStream {
        let state = &self.machine.states[id];
        if let Some(sequence) = &state.sequence {
            return self.start_of(id, &sequence.start);
        }
        let Some(initial) = &state.initial else {
            let enter = |&it| [self.enter(it, HeadStart::Given), self.begin(it, HeadStart::Given)];
            return state.children.iter().flat_map(enter).flatten().collect();
        };
        let resolve = matches!(initial, Target::Choice(_)).then(|| {
            let (aim, blocks) = (self.resolve_choice(*initial), self.run_branches_taken(*initial));
            quote!(let aim = #aim; #blocks)
        });
        let enter = self.enter_towards(id, initial, HeadStart::Given);
        quote!(#resolve #enter)
    }

    /// What a `do` runs before its first wait.
    fn start_of(&self, id: StateId, start: &[Statement]) -> TokenStream {
        let block = self.jumping_block(start, &|jump| {
            let enter = self.enter_towards(id, &jump.target, HeadStart::Given);
            quote!(#enter return;)
        });
        quote!(#![allow(clippy::needless_return)] #block)
    }

    fn aiming(&self, id: StateId) -> TokenStream {
        let (state, own_id) = (&self.machine.states[id], self.id(id));
        let enter = |child, aim: &TokenStream| {
            let (enter, aim) =
                (self.enter(child, HeadStart::Given), self.aim(child, aim, HeadStart::Given));
            quote!(#enter #aim)
        };
        if state.kind == StateKind::Parallel {
            let region = |&region: &StateId| {
                let (first, last) = (self.id(region), self.id(self.machine.states[region].last));
                enter(region, &quote!(aim.for_region(#own_id, #first, #last)))
            };
            return state.children.iter().map(region).collect();
        }
        let recall = self.layout.states[id].remembers.then(|| {
            let (memory, some) = (self.memory_field(id), some());
            quote! {
                let aim = match aim.recall(self.#memory.tag()) {
                    #some(recalled) if aim.state == #own_id => recalled,
                    _ => aim,
                };
            }
        });
        let arm = |child| self.routes.is_aimed[child].then(|| enter(child, &quote!(aim)));
        let begin = self.begin(id, HeadStart::Given).unwrap_or_default();
        let onward = self.for_child(id, &quote!(aim.state), arm, &begin);
        quote!(#recall #onward)
    }
}
