//! The runtime's traits, for code that is generic over machines.

use proc_macro2::TokenStream;
use quote::quote;

use crate::analysis::watch::sustained_clocks;
use crate::codegen::module::Module;
use crate::codegen::names::{self, number};
use crate::ir::{Expr, ExprKind, StateId};

impl Module<'_> {
    pub(super) fn trait_impls(&self) -> TokenStream {
        let (brain, tag) = (self.brain_name(), self.tag(&quote!(self), StateId::ROOT));
        let (state_count, inlining) = (number(self.machine.states.len()), self.step_inlining());
        let always = self.inlining_if(true);
        let dt = quote!(dt: impl ::core::convert::Into<fsm_rt::Time>);
        let has_exits = self.machine.states.values().any(|state| !state.exit.is_empty());
        // A constant is written only where it differs from the trait's default.
        let flag = |name: &str, value: bool| {
            let name = names::ident(name);
            quote!(const #name: bool = #value;)
        };
        let never_sleeps = (!self.watches.can_sleep()).then(|| flag("FSM_CAN_SLEEP", false));
        let ticks = self.ticks().then(|| flag("FSM_TICKS", true));
        let no_exits = (!has_exits).then(|| flag("FSM_HAS_EXITS", false));
        let (skip_unobserved, (pushed_names, visit_pushed)) =
            (self.skip_unobserved(), self.pushed());
        let (visit_held, visit_event) = (self.visit_held(), self.visit_event());
        let (splits, halves) = self.split_step();
        quote! {
            impl fsm_rt::Machine for #brain {
                type Event = Event;

                const FSM_STATES: usize = #state_count;
                #never_sleeps #ticks #no_exits
                #splits #pushed_names

                #[inline]
                fn fsm_main_tag(&self) -> usize { usize::from(#tag) }
                #[inline]
                fn is_done(&self) -> bool { Self::is_done(self) }
                #[inline]
                fn skip(&mut self, #dt) { Self::skip(self, dt); }
                #skip_unobserved #visit_held #visit_event
            }

            #[doc(hidden)]
            impl fsm_rt::Leaves for #brain {
                type Leaf = State;

                #[inline]
                fn fsm_active(&self) -> impl ::core::iter::Iterator<Item = State> + ::core::clone::Clone + use<> {
                    Self::active(self)
                }
            }

            impl<FsmHost: Host + ?::core::marker::Sized> fsm_rt::Drive<FsmHost> for #brain {
                #[inline]
                fn start(host: &mut FsmHost, seed: u64) -> Self { Self::start(host, seed) }
                #always
                fn step(&mut self, host: &mut FsmHost, #dt) { Self::step(self, host, dt); }
                #[inline]
                fn send(&mut self, host: &mut FsmHost, event: Event) -> bool { Self::send(self, host, event) }
                #[inline]
                fn stop(self, host: &mut FsmHost) { Self::stop(self, host); }
                #inlining
                fn next_wake(&self, host: &FsmHost) -> ::core::option::Option<fsm_rt::Time> {
                    Self::next_wake(self, host)
                }
                #halves #visit_pushed
            }
        }
    }

    /// A machine with no `when … for` keeps the trait's default.
    fn skip_unobserved(&self) -> Option<TokenStream> {
        let clocks = sustained_clocks(self.machine, &self.layout);
        let keep = clocks.iter().map(|&(state, clock)| {
            let (is_active, clock) = (self.is_active(&quote!(self), state), names::clock(clock));
            quote!(if #is_active { self.#clock = before.#clock; })
        });
        (!clocks.is_empty()).then(|| {
            quote! {
                #[inline]
                fn fsm_skip_unobserved(&mut self, dt: fsm_rt::Time) {
                    let before = ::core::clone::Clone::clone(&*self);
                    Self::skip(self, dt);
                    #(#keep)*
                }
            }
        })
    }

    /// `FSM_PUSHED` and `fsm_visit_pushed`, if a sleeper of this machine can need a `wake`.
    fn pushed(&self) -> (Option<TokenStream>, Option<TokenStream>) {
        let inputs = self.machine.inputs.iter().filter(|(_, input)| input.is_pushed);
        let inputs = inputs.map(|(id, it)| ("pushed input", &it.name, ExprKind::Input(id), it.ty));
        let params = self.machine.params.iter().filter(|(_, param)| param.is_public);
        let params = params.map(|(id, it)| ("param", &it.name, ExprKind::Param(id), it.ty));
        let (names, values): (Vec<_>, Vec<_>) = inputs
            .chain(params)
            .map(|(noun, name, kind, ty)| {
                (format!("{noun} `{}`", name.text), self.expr(&Expr { kind, ty, span: name.span }))
            })
            .unzip();
        let constant =
            quote!(const FSM_PUSHED: &'static [&'static ::core::primitive::str] = &[#(#names),*];);
        let visit = quote! {
            fn fsm_visit_pushed(host: &FsmHost, visit: &mut dyn ::core::ops::FnMut(&dyn ::core::fmt::Debug)) {
                #(visit(&#values);)*
            }
        };
        (self.watches.can_sleep() && !names.is_empty()).then_some((constant, visit)).unzip()
    }
}
