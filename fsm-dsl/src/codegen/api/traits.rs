//! The runtime's traits, for code that is generic over machines.

use proc_macro2::TokenStream;
use quote::quote;

use crate::codegen::module::Module;
use crate::codegen::names::number;
use crate::ir::StateId;

impl Module<'_> {
    pub(super) fn trait_impls(&self) -> TokenStream {
        let (brain, tag) = (self.brain_name(), self.tag(&quote!(self), StateId::ROOT));
        let (can_sleep, state_count) =
            (self.watches.can_sleep(), number(self.machine.states.len()));
        let (ticks, inlining) = (self.ticks(), self.step_inlining());
        let dt = quote!(dt: impl ::core::convert::Into<fsm_rt::Time>);
        quote! {
            impl fsm_rt::Machine for #brain {
                type Event = Event;

                const FSM_CAN_SLEEP: bool = #can_sleep;
                const FSM_TICKS: bool = #ticks;
                const FSM_STATES: usize = #state_count;

                #[inline]
                fn fsm_main_tag(&self) -> usize { usize::from(#tag) }
                #[inline]
                fn is_done(&self) -> bool { Self::is_done(self) }
                #[inline]
                fn skip(&mut self, #dt) { Self::skip(self, dt); }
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
                #inlining
                fn step(&mut self, host: &mut FsmHost, #dt) { Self::step(self, host, dt); }
                #[inline]
                fn send(&mut self, host: &mut FsmHost, event: Event) -> bool { Self::send(self, host, event) }
                #[inline]
                fn stop(self, host: &mut FsmHost) { Self::stop(self, host); }
                #inlining
                fn next_wake(&self, host: &FsmHost) -> ::core::option::Option<fsm_rt::Time> {
                    Self::next_wake(self, host)
                }
            }
        }
    }
}
