//! The brain's public methods.

use proc_macro2::TokenStream;
use quote::quote;

use crate::codegen::module::{Module, select};
use crate::codegen::names::{none, some};
use crate::codegen::run::{HeadStart, QuietTable, host_parameter};
use crate::ir::*;

impl Module<'_> {
    pub(super) fn public_methods(&self, quiet: Option<&QuietTable>) -> TokenStream {
        let brain = self.brain_name();
        let methods = [self.life_methods(), self.time_methods(quiet), self.reading_methods()];
        quote!(impl #brain { #(#methods)* })
    }

    pub fn if_done(&self, result: &TokenStream) -> Option<TokenStream> {
        self.machine
            .can_be_done(StateId::ROOT)
            .then(|| quote!(if self.fsm_is_done() { return #result; }))
    }

    fn life_methods(&self) -> TokenStream {
        let (host, context, call) = (host_parameter(), self.context(), self.begin_call());
        let (blank, drain, root) = (self.blank_brain(true), self.drain_queue(), StateId::ROOT);
        let (enter, begin) = (self.enter(root, HeadStart::Zero), self.begin(root, HeadStart::Zero));
        let (signal, if_done) = (self.public_signal(quote!(event)), self.if_done(&quote!(false)));
        let [started, stopped] = [quote!(Start), quote!(Stop)]
            .map(|note| self.trace("tell", &quote!(fsm_rt::Note::#note)));
        let (note, snapshot) = (self.note_suspensions(), self.take_snapshot());
        let keeps = (!self.deferrals.is_empty()).then(|| {
            quote! {
                /// An event that a state defers and has room for gives `true` as well.
            }
        });
        let (leave, track) = (self.leave(root), self.track_field(TrackId(0)));
        quote! {
            /// Enters the initial states. The seed decides every draw.
            #[must_use]
            pub fn start(#host, seed: u64) -> Self {
                let mut brain = #blank;
                brain.fsm_start(host);
                brain
            }

            fn fsm_start(&mut self, #host) {
                #started
                #call #enter #begin #drain #note #snapshot
            }

            /// Handles an event, and returns whether a rule fired for it.
            #keeps
            #[inline]
            pub fn send(&mut self, #host, event: Event) -> bool {
                #if_done #call
                let outcome = self.fsm_on(#context #signal);
                #drain #note #snapshot
                outcome.fired()
            }

            /// Runs the `exit` blocks of all active states.
            pub fn stop(mut self, #host) { self.fsm_stop(host); }

            fn fsm_stop(&mut self, #host) {
                #stopped
                #call #leave self.#track.set_tag(0);
            }
        }
    }

    fn time_methods(&self, quiet: Option<&QuietTable>) -> TokenStream {
        let (if_done, next_wake) = (self.if_done(&quote!()), self.next_wake());
        let (inlining, step) = (self.step_inlining(), self.step_methods(quiet));
        quote! {
            #step

            /// How long the machine can sleep; `None` is no limit.
            ///
            /// A step may be left out while the `dt`s left out, its own included, add up to less
            /// than this. The answer holds until the machine, a pushed input or a param changes.
            #inlining
            #[must_use]
            pub fn next_wake(&self, host: &(impl Host + ?::core::marker::Sized)) -> ::core::option::Option<fsm_rt::Time> {
                #next_wake
            }

            /// Moves time on and runs nothing. Pass it the steps that were left out, before the
            /// next `step` or `send`.
            #[inline]
            pub fn skip(&mut self, dt: impl ::core::convert::Into<fsm_rt::Time>) {
                #if_done
                self.fsm_advance(dt.into());
            }
        }
    }

    fn reading_methods(&self) -> TokenStream {
        let (is_done, active) = (self.is_done(&quote!(self), StateId::ROOT), self.active_leaves());
        let state = (!self.machine.has_parallel()).then(|| self.state_method());
        quote! {
            #state

            /// The active leaf states, in the order written.
            #[inline]
            pub fn active(&self) -> impl ::core::iter::Iterator<Item = State> + ::core::clone::Clone + use<> {
                #active
            }

            /// Whether a `State` or a `Group` is active.
            #[inline]
            #[must_use]
            pub fn is_in(&self, state: impl fsm_rt::StateOf<Self>) -> bool {
                self.fsm_is_active(state.fsm_id())
            }

            /// Whether the outermost state has reached a `final`.
            #[inline]
            #[must_use]
            pub fn is_done(&self) -> bool { #is_done }

            /// The top-level vars.
            #[inline]
            #[must_use]
            pub const fn vars(&self) -> &Vars { &self.vars }

            /// The top-level vars, to change. A sleeping machine must then be woken.
            #[inline]
            pub const fn vars_mut(&mut self) -> &mut Vars { &mut self.vars }
        }
    }

    fn leaf_arms(
        &self,
        wrap: impl Fn(TokenStream) -> TokenStream,
    ) -> Vec<(TokenStream, TokenStream)> {
        let leaves = self.machine.states.iter().filter(|(_, state)| state.is_written_leaf());
        let arm = |(id, _)| {
            let name = self.state_name(id);
            (self.ids_within(id), wrap(quote!(State::#name)))
        };
        leaves.map(arm).collect()
    }

    fn state_method(&self) -> TokenStream {
        let tag = self.tag(&quote!(self), StateId::ROOT);
        let mut arms = self.leaf_arms(|state| state);
        let last = arms.pop().map(|(_, state)| state).unwrap_or_default();
        let state = select(&tag, &arms, &last);
        quote! {
            /// The active leaf state.
            #[inline]
            #[must_use]
            pub const fn state(&self) -> State {
                #state
            }
        }
    }

    fn active_leaves(&self) -> TokenStream {
        if !self.machine.has_parallel() {
            return quote!(::core::iter::once(self.state()));
        }
        let (some, none) = (some(), none());
        let (ids, states): (Vec<_>, Vec<_>) =
            self.leaf_arms(|it| quote!(#some(#it))).into_iter().unzip();
        let tracks = self.layout.tracks().map(|it| self.track_field(it));
        quote! {
            let tags = ::core::iter::IntoIterator::into_iter([#(self.#tracks.tag()),*]);
            ::core::iter::Iterator::filter_map(tags, |tag| match tag { #(#ids => #states,)* _ => #none })
        }
    }
}
