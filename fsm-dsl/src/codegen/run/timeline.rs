//! The `after` rules that share a clock by taking turns on it.

use proc_macro2::TokenStream;
use quote::quote;

use crate::codegen::expr::time;
use crate::codegen::module::Module;
use crate::codegen::names;
use crate::ir::*;

impl Module<'_> {
    /// Keeps an `after` that has fired from firing again.
    pub(super) fn spend(&self, rule: &Rule) -> TokenStream {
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
    pub(super) fn timeline(&self, id: StateId) -> impl Iterator<Item = &Rule> {
        let rules = self.machine.polled_rules(id);
        let clock = rules.clone().find_map(|rule| match self.layout.rules[rule.id]? {
            RuleClock::Phase { id, phase: 1 } => Some(id),
            RuleClock::Phase { .. } | RuleClock::Shared { .. } | RuleClock::Own(_) => None,
        });
        rules
            .filter(move |rule| self.layout.rules[rule.id].is_some_and(|it| Some(it.id()) == clock))
    }

    pub(super) fn next_in_timeline(&self, rule: &Rule) -> Option<&Rule> {
        self.timeline(rule.state).skip_while(|it| it.id != rule.id).nth(1)
    }

    /// What a tracer needs to tell how long each rule of a timeline has to wait.
    pub(super) fn timeline_times(&self, id: StateId) -> Option<TokenStream> {
        let times: Vec<_> = self.timeline(id).filter_map(Rule::constant_delay).map(time).collect();
        (self.traces && !times.is_empty())
            .then(|| quote!(let fsm_times = const { &[#(#times),*] };))
    }
}
