//! What a rule does once its trigger and guard are met.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::entry::HeadStart;
use super::turn::only_if;
use crate::codegen::module::{Module, select};
use crate::codegen::names::{number, some};
use crate::codegen::routes::TransitionKind;
use crate::ir::*;

impl Module<'_> {
    /// Fires `rule`, and runs `commit` first if it is certain to. An event's rule then returns its
    /// `Outcome`. A turn's rule returns only if its state was left, and else sets `outcome` or `held`.
    pub(super) fn fire(&self, rule: &Rule, commit: &TokenStream) -> TokenStream {
        let fired = self.trace_fired(rule.site());
        let commit = &quote!(#fired #commit);
        let block = match &rule.effect {
            Effect::Jump(jump) => return self.jump(rule, jump, commit, &quote!()),
            Effect::Block(block) => block,
        };
        if !rule.timing.is_polled() {
            let block = self.jumping_block(block, &|it| self.jump(rule, it, &quote!(), &quote!()));
            return quote!(#commit #block return fsm_rt::Outcome::FIRED;);
        }
        let end = quote!(break 'rule;);
        let block = self.jumping_block(block, &|jump| self.jump(rule, jump, &quote!(), &end));
        if self.may_move_and_stay(rule) {
            quote!(#commit 'rule: { #block })
        } else {
            quote!(#commit #block)
        }
    }

    /// A `tick` block that can jump. It counts as fired only when it does.
    pub(super) fn jumping_tick(&self, rule: &Rule) -> TokenStream {
        let (fired, end) = (self.trace_fired(rule.site()), quote!(break 'rule;));
        let mut code =
            self.jumping_block(rule.effect.block(), &|it| self.jump(rule, it, &fired, &end));
        if self.may_move_and_stay(rule) {
            // Unlike a rule, it runs also after an earlier transition, which may have entered more.
            code = quote!(let earlier = outcome; 'rule: { #code } outcome = outcome.and(earlier););
        }
        only_if(self.is_running(rule).as_slice(), &code)
    }

    /// Whether the rule can take a transition that does not leave its own state.
    pub(super) fn may_move_and_stay(&self, rule: &Rule) -> bool {
        let stays = |jump: &&Jump| {
            !matches!(
                TransitionKind::of(self.machine, rule.state, &jump.target),
                TransitionKind::Leaves(_)
            )
        };
        rule.effect.jumps().iter().any(stays)
    }

    fn jump(
        &self,
        rule: &Rule,
        jump: &Jump,
        commit: &TokenStream,
        end: &TokenStream,
    ) -> TokenStream {
        let transition = self.transition(rule, jump, end);
        let mut code = quote!(#commit #transition);
        if self.machine.could_hold(rule) {
            let holds = self.holds(rule.state, jump.target);
            let held = self.trace_verdict(rule, &quote!(Held));
            code = quote!(if #holds { #held held = true; } else { #code });
        }
        let (aim, some) = (self.resolve_choice(jump.target), some());
        match jump.target {
            target if self.machine.can_fail(target) => {
                let no_way = rule
                    .effect
                    .target()
                    .and_then(|_| self.trace_verdict(rule, &quote!(NoWay)))
                    .into_iter();
                quote!(if let #some(aim) = #aim { #code } #(else { #no_way })*)
            }
            Target::State(_)
                if TransitionKind::of(self.machine, rule.state, &jump.target)
                    != TransitionKind::Open =>
            {
                code
            }
            Target::State(_) | Target::Choice(_) => quote!(let aim = #aim; #code),
        }
    }

    fn holds(&self, source: StateId, target: Target) -> TokenStream {
        if let Target::State(aim) = target {
            return self.is_active(&quote!(self), aim.state);
        }
        let (first, last) = (StateId(source.0 + 1), self.machine.states[source].last);
        let (first, last) = (self.id(first), self.id(last));
        quote!(::core::matches!(aim.state, #first..=#last) && self.fsm_is_active(aim.state))
    }

    fn transition(&self, rule: &Rule, jump: &Jump, end: &TokenStream) -> TokenStream {
        let (machine, context) = (self.machine, self.context());
        let head_start =
            if machine.hands_on_overshoot(rule) { HeadStart::Given } else { HeadStart::Zero };
        let (block, branches) = (self.block(&jump.block), self.run_branches_taken(jump.target));
        let kind = TransitionKind::of(machine, rule.state, &jump.target);
        let (leave, scope) = match kind {
            TransitionKind::Leaves(state) => {
                (Some(self.leave(state)), machine.states[state].parent)
            }
            TransitionKind::Inward => (self.clear(rule.state), Some(rule.state)),
            TransitionKind::Open => (
                Some(
                    quote!(let scope = self.fsm_scope(aim); self.fsm_vacate(#context scope, aim);),
                ),
                None,
            ),
        };
        let (enter, depth) = match scope {
            Some(scope) => {
                let depth = number(usize::from(machine.states[scope].depth) + 1);
                (self.enter_towards(scope, &jump.target, head_start), quote!(#depth))
            }
            None => {
                let fill = self.call_entering(
                    &format_ident!("fsm_fill"),
                    &quote!(scope, aim,),
                    head_start,
                );
                // The call stays in registers only if no function that is not inlined borrows it.
                let is_lent_a_copy = !self.call.is_empty()
                    && self.layout.clocks.values().any(|slot| slot.is_frequent);
                let fill = match is_lent_a_copy {
                    true => quote!({
                        let (call, original) = (&mut { *call }, &mut *call);
                        let depth = #fill
                        *original = *call;
                        depth
                    };),
                    false => fill,
                };
                (quote!(let depth = #fill), quote!(depth))
            }
        };
        let (outcome, own_depth) =
            (quote!(fsm_rt::Outcome::entered(#depth)), self.depth(rule.state));
        let finish = match kind {
            TransitionKind::Inward if rule.timing.is_polled() => quote!(outcome = #outcome; #end),
            TransitionKind::Open if rule.timing.is_polled() => {
                quote!(outcome = #outcome; if outcome.left(#own_depth) { return outcome; } #end)
            }
            TransitionKind::Leaves(_) | TransitionKind::Inward | TransitionKind::Open => {
                quote!(return #outcome;)
            }
        };
        quote!(#leave #block #branches #enter #finish)
    }

    /// What a transition needs when only run time knows its scope: finding that, leaving what is
    /// inside it, and entering anew.
    pub(super) fn open_transition_fns(&self) -> TokenStream {
        if !self.routes.has_open_transition {
            return TokenStream::new();
        }
        let (mut vacate, mut fill) = (Vec::new(), Vec::new());
        let states = self.machine.states.iter();
        for (id, state) in
            states.filter(|(id, state)| self.routes.is_aimed[*id] && !state.is_leaf())
        {
            let (scope, depth) = (self.id(id), number(usize::from(state.depth) + 1));
            let mut add = |pattern: TokenStream, on_track_of, leave: Option<_>, enter| {
                let track = number(self.layout.states[on_track_of].track.index());
                let mark =
                    quote!(call.fresh_from[#track] = u8::min(call.fresh_from[#track], #depth););
                let mark = self.routes.has_fresh.then_some(mark);
                vacate.extend(leave.map(|leave: TokenStream| (pattern.clone(), leave)));
                fill.push((pattern, quote!(#mark #enter #depth)));
            };
            let aim = |state| self.aim(state, &quote!(aim), HeadStart::Given);
            if state.kind == StateKind::Compound {
                add(quote!((#scope, _)), id, self.clear(id), aim(id));
                continue;
            }
            // All its regions are active, so the target is one of them, and restarts alone.
            for &region in &state.children {
                let (region_id, enter) = (self.id(region), self.enter(region, HeadStart::Given));
                let aim = aim(region);
                add(
                    quote!((#scope, #region_id)),
                    region,
                    Some(self.leave(region)),
                    Some(quote!(#enter #aim)),
                );
            }
        }
        let (parameters, head_start) =
            (quote!(scope: u16, aim: fsm_rt::ResolvedTarget,), self.head_start_parameter());
        let vacate = select(&quote!((scope, aim.state)), &vacate, &quote!());
        let vacate = self.method(&format_ident!("fsm_vacate"), &parameters, None, &vacate);
        let fill = select(&quote!((scope, aim.state)), &fill, &quote!(0));
        let parameters = quote!(#parameters #head_start);
        let fill = self.method(&format_ident!("fsm_fill"), &parameters, Some(quote!(u8)), &fill);
        quote! {
            #[inline]
            fn fsm_scope(&self, aim: fsm_rt::ResolvedTarget) -> u16 {
                let mut scope = FSM_PLACES[usize::from(aim.state)].parent;
                while !self.fsm_is_active(scope) {
                    scope = FSM_PLACES[usize::from(scope)].parent;
                }
                scope
            }
            #vacate #fill
        }
    }
}
