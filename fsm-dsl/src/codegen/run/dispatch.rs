//! The branch on the active state. A crowd in mixed states mispredicts it, so a step should take
//! it once, or not at all.

use fsm_runtime::Time;
use proc_macro2::TokenStream;
use quote::quote;

use super::quiet::none_due;
use crate::codegen::module::{Module, select};
use crate::ir::*;

/// A state with up to so many leaves gets a copy of its turn for each.
const MOST_COPIES: usize = 6;
/// Testing more clocks than this costs more than a branch on the state.
const MOST_AWAITED: usize = 4;
/// More cases than this get a jump table.
const MOST_COMPARED: usize = 20;
/// More arms than this are halved first.
const LONGEST_CHAIN: usize = 7;

/// The code for the ids from `first` up to those of the next arm.
struct Arm {
    first: StateId,
    /// The shorter this is, the more often its states have something to do. With none, they never have.
    period: Option<Time>,
    code: TokenStream,
}

impl Module<'_> {
    /// Gives the active state inside `id` its turn, where `turn` has the code for that.
    pub(super) fn turn_of_child(
        &self,
        id: StateId,
        turn: &dyn Fn(StateId) -> Option<TokenStream>,
    ) -> TokenStream {
        let nothing = quote!(fsm_rt::Outcome::NOTHING);
        let mut cases = Vec::new();
        for child in self.cases(id, &|it| self.only_passes_on(it)) {
            let copies = match self.is_copied(child) {
                true => &self.machine.states[child].children[..],
                false => &[child],
            };
            cases.extend(copies.iter().filter_map(|&case| Some((case, turn(child)?))));
        }
        // Where every step comes here, the periods say nothing of which state is likeliest.
        match self.quiet.is_some() {
            true => self.branch(id, cases, &nothing),
            false => self.jump_table(id, cases, &nothing),
        }
    }

    fn jump_table(
        &self,
        id: StateId,
        cases: Vec<(StateId, TokenStream)>,
        otherwise: &TokenStream,
    ) -> TokenStream {
        let arms = cases.into_iter().map(|(case, code)| (self.ids_within(case), code));
        select(&self.tag(&quote!(self), id), &arms.collect::<Vec<_>>(), otherwise)
    }

    /// Runs the code of the case that is active, or else `otherwise`. The cases are states inside
    /// `id`, in order, and none lies inside another.
    ///
    /// A few cases get comparisons in place of a jump table. A processor notices sooner that it has
    /// mispredicted a comparison, and is misled less often.
    pub(super) fn branch(
        &self,
        id: StateId,
        cases: Vec<(StateId, TokenStream)>,
        otherwise: &TokenStream,
    ) -> TokenStream {
        let (states, tag) = (&self.machine.states, self.tag(&quote!(self), id));
        if !(2..=MOST_COMPARED).contains(&cases.len()) {
            return self.jump_table(id, cases, otherwise);
        }
        let (mut arms, mut next) = (Vec::new(), StateId(id.0 + 1));
        let params = self.machine.param_values(None, |_| None);
        let gap = |first: StateId, end: u32| {
            let has_leaf = (first.0..end).any(|it| states[StateId(it)].kind != StateKind::Compound);
            has_leaf.then(|| Arm { first, period: None, code: otherwise.clone() })
        };
        for (case, code) in cases {
            let period = Some(self.shortest_period(case, &params));
            arms.extend(gap(next, case.0));
            arms.push(Arm { first: case, period, code });
            next = StateId(states[case].last.0 + 1);
        }
        arms.extend(gap(next, states[id].last.0 + 1));
        let comparisons = self.compare(&arms);
        quote!(let tag = #tag; #comparisons)
    }

    /// Takes arms from both ends, so that the likeliest is left for the last `else`. The processor
    /// can then predict each test to fail, and is wrong at most once.
    fn compare(&self, arms: &[Arm]) -> TokenStream {
        let bound = |index: usize| self.id(arms[index].first);
        if arms.len() > LONGEST_CHAIN {
            let middle = arms.len() / 2;
            let (low, high) = (self.compare(&arms[..middle]), self.compare(&arms[middle..]));
            let bound = bound(middle);
            return quote!(if tag < #bound { #low } else { #high });
        }
        // The first state is mostly one in which an agent only begins.
        let rank = |&index: &usize| (arms[index].period.is_none(), arms[index].period, index == 0);
        let likeliest = (0..arms.len()).min_by_key(rank).unwrap_or(0);
        let below = (0..likeliest).map(|it| (it, quote!(<), bound(it + 1)));
        let above = (likeliest + 1..arms.len()).rev().map(|it| (it, quote!(>=), bound(it)));
        let tests = below.chain(above).map(|(index, side, bound)| {
            let code = &arms[index].code;
            quote!(if tag #side #bound { #code } else)
        });
        let last = &arms[likeliest].code;
        quote!(#(#tests)* { #last })
    }

    fn shortest_period(&self, id: StateId, params: &Table<ParamId, Value>) -> Time {
        let rules = self.machine.subtree(id).flat_map(|it| self.machine.polled_rules(it));
        let periods = rules.filter_map(|rule| {
            let Timing::Periodic { period } = &rule.timing else { return None };
            period.evaluate_with(params).map(Value::time)
        });
        periods.min().unwrap_or(Time::MAX)
    }

    /// The children of `id`, with their own in place of any compound state that `is_skipped`. One
    /// `match` over those branches on the state once, and not once for each level.
    pub(super) fn cases(&self, id: StateId, is_skipped: &dyn Fn(StateId) -> bool) -> Vec<StateId> {
        let states = &self.machine.states;
        let of_child = |&child: &StateId| match states[child].kind == StateKind::Compound
            && is_skipped(child)
        {
            true => self.cases(child, is_skipped),
            false => vec![child],
        };
        states[id].children.iter().flat_map(of_child).collect()
    }

    /// Whether the state's turn would only be that of its active child, so that it needs none.
    pub(super) fn only_passes_on(&self, id: StateId) -> bool {
        let (states, state) = (&self.machine.states, &self.machine.states[id]);
        state.kind == StateKind::Compound
            && state.parent.is_some_and(|parent| states[parent].kind == StateKind::Compound)
            && !(self.machine.has_turn(id) || self.routes.may_be_fresh[id])
            && self.is_small()
            && (self.quiet.is_some() || self.gate(id).is_none())
    }

    /// Whether the parent's `match` has an arm for each of this state's leaves, with this turn
    /// inlined into it. A step then branches on the state once, and not once for each level.
    /// Behind quiet bounds that is too rare to pay for the code.
    pub(super) fn is_copied(&self, id: StateId) -> bool {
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
    pub(super) fn gate(&self, id: StateId) -> Option<TokenStream> {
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
}
