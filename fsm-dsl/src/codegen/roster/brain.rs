//! `Brain`, an enum of the members' brains that passes each call on, and its twin for hot reload.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::{Member, Roster};
use crate::codegen::api::host_values::visitor_parameter;
use crate::codegen::names::number;

/// One of the two enums.
pub(super) struct BrainEnum {
    pub name: Ident,
    /// The type that each variant holds.
    pub types: Vec<TokenStream>,
    pub is_live: bool,
}

impl Roster<'_> {
    pub(super) fn brain_types(&self) -> TokenStream {
        let (runtime, options) = (self.runtime, self.module.options);
        let compiled = self.members.iter().map(|Member { module, machine, .. }| {
            let brain = crate::codegen::names::brain(machine);
            quote!(#module::#brain)
        });
        let brain =
            BrainEnum { name: format_ident!("Brain"), types: compiled.collect(), is_live: false };
        let live = options.live.then(|| {
            let types = brain.types.iter().map(|ty| quote!(FsmLive<#ty>)).collect();
            let live = self.brain_type(&BrainEnum {
                name: format_ident!("LiveBrain"),
                types,
                is_live: true,
            });
            quote!(#runtime::fsm_if_live! { #live })
        });
        let (state, brain) = (self.state_type(), self.brain_type(&brain));
        let serde = options.serde.then(|| self.serde_of_kind_and_event());
        quote!(#state #brain #live #serde)
    }

    /// `State`, and the iterator that `active` gives.
    fn state_type(&self) -> TokenStream {
        let (variants, declared) =
            (self.variants(), self.documented_variants("A state of `{name}`."));
        let modules: Vec<_> = self.members.iter().map(|it| &it.module).collect();
        let iterators: Vec<_> =
            (0..variants.len()).map(|it| format_ident!("FsmActive{it}")).collect();
        quote! {
            /// A leaf state of one of the machines that name this interface.
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            pub enum State { #(#declared(#modules::State)),* }

            #[derive(Clone)]
            enum FsmActive<#(#iterators),*> { #(#variants(#iterators)),* }

            impl<#(#iterators: ::core::iter::Iterator<Item = #modules::State>),*> ::core::iter::Iterator
                for FsmActive<#(#iterators),*>
            {
                type Item = State;

                #[inline]
                fn next(&mut self) -> ::core::option::Option<State> {
                    match self { #(Self::#variants(leaves) => leaves.next().map(State::#variants),)* }
                }
            }
        }
    }

    /// The bounds of a host that can drive each member.
    pub(super) fn host_bounds(&self) -> TokenStream {
        let modules = self.members.iter().map(|it| &it.module);
        quote!(#(#modules::Host +)* ?::core::marker::Sized)
    }

    /// A `match` that runs `code` for the member's `brain`.
    pub(super) fn for_member(&self, code: &TokenStream) -> TokenStream {
        let variants = self.variants();
        quote!(match self { #(Self::#variants(brain) => #code,)* })
    }

    fn brain_type(&self, brain @ BrainEnum { name, types, is_live }: &BrainEnum) -> TokenStream {
        let docs = match is_live {
            true => quote! {
                /// A `Brain` whose machines follow their files as they are edited.
            },
            false => quote! {
                /// The brain of any machine that names this interface. It is as large as the
                /// largest of them, and needs no heap.
            },
        };
        let declared = self.documented_variants("The brain of a `{name}`.");
        let (methods, traits) = (self.methods(brain), self.trait_impls(brain));
        let hash = self.for_member(&quote!(::core::hash::Hash::hash(brain, hasher)));
        let serde = self.module.options.serde.then(|| self.serde_of_brain(brain));
        quote! {
            #docs
            #[derive(Clone, Debug, PartialEq)]
            pub enum #name { #(#declared(#types)),* }

            impl #name { #methods }

            impl ::core::hash::Hash for #name where #(for<'a> #types: ::core::hash::Hash),* {
                fn hash<FsmHasher: ::core::hash::Hasher>(&self, hasher: &mut FsmHasher) {
                    hasher.write(&(self.kind() as u32).to_le_bytes());
                    #hash
                }
            }

            #traits #serde
        }
    }

    fn methods(&self, BrainEnum { types, .. }: &BrainEnum) -> TokenStream {
        let (variants, bounds) = (self.variants(), self.host_bounds());
        let (host, dt) = (
            quote!(host: &mut (impl #bounds)),
            quote!(dt: impl ::core::convert::Into<fsm_rt::Time>),
        );
        let [step, send, stop, next_wake, skip, is_done] = [
            quote!(brain.step(host, dt)),
            quote!(brain.send(host, ::core::convert::From::from(event))),
            quote!(brain.stop(host)),
            quote!(brain.next_wake(host)),
            quote!(brain.skip(dt)),
            quote!(brain.is_done()),
        ]
        .map(|call| self.for_member(&call));
        quote! {
            /// Starts a machine of this kind. The seed decides every draw.
            #[must_use]
            pub fn start(kind: Kind, #host, seed: u64) -> Self {
                match kind { #(Kind::#variants => Self::#variants(<#types>::start(host, seed)),)* }
            }

            /// Which machine this is.
            #[inline]
            #[must_use]
            pub const fn kind(&self) -> Kind {
                match self { #(Self::#variants(_) => Kind::#variants,)* }
            }

            /// Moves time on by `dt`, a `Time` or a `Duration`, and gives each active state a turn.
            #[inline]
            pub fn step(&mut self, #host, #dt) { #step }

            /// Handles an event, and returns whether the machine took it.
            #[inline]
            pub fn send(&mut self, #host, event: Event) -> bool { #send }

            /// Runs the `exit` blocks of all active states.
            pub fn stop(self, #host) { #stop }

            /// How long the machine can sleep; `None` is no limit.
            #[inline]
            #[must_use]
            pub fn next_wake(&self, host: &(impl #bounds)) -> ::core::option::Option<fsm_rt::Time> {
                #next_wake
            }

            /// Moves time on and runs nothing. Pass it the steps that were left out.
            #[inline]
            pub fn skip(&mut self, #dt) { #skip }

            /// Whether the outermost state has reached a `final`.
            #[inline]
            #[must_use]
            pub fn is_done(&self) -> bool { #is_done }

            /// The active leaf states, in the order written.
            #[inline]
            pub fn active(&self) -> impl ::core::iter::Iterator<Item = State> + ::core::clone::Clone + use<> {
                match self { #(Self::#variants(brain) => FsmActive::#variants(brain.active()),)* }
            }
        }
    }

    fn trait_impls(&self, BrainEnum { name, types, .. }: &BrainEnum) -> TokenStream {
        let (variants, bounds) = (self.variants(), self.host_bounds());
        let dt = quote!(dt: impl ::core::convert::Into<fsm_rt::Time>);
        let [can_sleep, ticks, has_exits] =
            [quote!(FSM_CAN_SLEEP), quote!(FSM_TICKS), quote!(FSM_HAS_EXITS)]
                .map(|item| quote!(const #item: bool = #(<#types as fsm_rt::Machine>::#item)||*;));
        // The states of the members are numbered one after another.
        let mut count = 0;
        let tags = self.members.iter().map(|member| {
            let first = (count > 0).then(|| number(count)).into_iter();
            count += member.machine.states.len();
            quote!(#(#first +)* fsm_rt::Machine::fsm_main_tag(brain))
        });
        let (tags, count) = (tags.collect::<Vec<_>>(), number(count));
        let skip = self.for_member(&quote!(fsm_rt::Machine::fsm_skip_unobserved(brain, dt)));
        let visit_held = self.for_member(&quote!(fsm_rt::Machine::fsm_visit_held(brain, visit)));
        let (visit, visit_event) = (visitor_parameter(), self.module.visit_event());
        let sleep = self.for_member(&quote!(fsm_rt::Drive::fsm_sleep(brain, host)));
        // An agent's host need not be able to answer what only another kind asks.
        let pushed = self.module.machine.inputs.values().filter(|input| input.is_pushed);
        let (pushed, reads): (Vec<_>, Vec<_>) = pushed
            .map(|it| {
                (format!("pushed input `{}`", it.name.text), self.module.host_method(&it.name))
            })
            .unzip();
        let time = quote!(::core::option::Option<fsm_rt::Time>);
        quote! {
            impl fsm_rt::Machine for #name {
                type Event = Event;

                #can_sleep #ticks #has_exits
                const FSM_STATES: usize = #count;
                const FSM_HAS_KINDS: bool = true;
                const FSM_PUSHED: &'static [&'static str] = &[#(#pushed),*];

                #[inline]
                fn fsm_version() -> u64 { #(<#types as fsm_rt::Machine>::fsm_version())+* }
                #[inline]
                fn fsm_main_tag(&self) -> usize { match self { #(Self::#variants(brain) => #tags,)* } }
                #[inline]
                fn is_done(&self) -> bool { Self::is_done(self) }
                #[inline]
                fn skip(&mut self, #dt) { Self::skip(self, dt); }
                #[inline]
                fn fsm_skip_unobserved(&mut self, dt: fsm_rt::Time) { #skip }
                fn fsm_kind_name(kind: usize) -> ::core::option::Option<&'static ::core::primitive::str> {
                    Kind::ALL.get(kind).copied().map(Kind::name)
                }
                fn fsm_kind_named(name: &::core::primitive::str) -> ::core::option::Option<usize> {
                    name.parse::<Kind>().ok().map(|kind| kind as usize)
                }
                fn fsm_visit_held(&mut self, #visit) { #visit_held }
                #visit_event
            }

            #[doc(hidden)]
            impl fsm_rt::Leaves for #name {
                type Leaf = State;

                #[inline]
                fn fsm_active(&self) -> impl ::core::iter::Iterator<Item = State> + ::core::clone::Clone + use<> {
                    Self::active(self)
                }
            }

            #[doc(hidden)]
            impl fsm_rt::KindOf<#name> for Kind {
                fn fsm_index(self) -> usize { self as usize }
            }

            impl<FsmHost: #bounds> fsm_rt::Drive<FsmHost> for #name {
                fn start(_: &mut FsmHost, _: u64) -> Self { fsm_rt::refuse_start::<Self, FsmHost>() }
                fn fsm_start_kind(kind: usize, host: &mut FsmHost, seed: u64) -> Self {
                    Self::start(Kind::ALL[kind], host, seed)
                }
                #[inline]
                fn step(&mut self, host: &mut FsmHost, #dt) { Self::step(self, host, dt); }
                #[inline]
                fn send(&mut self, host: &mut FsmHost, event: Event) -> bool { Self::send(self, host, event) }
                #[inline]
                fn stop(self, host: &mut FsmHost) { Self::stop(self, host); }
                #[inline]
                fn next_wake(&self, host: &FsmHost) -> #time { Self::next_wake(self, host) }
                #[inline]
                fn fsm_sleep(&self, host: &FsmHost) -> #time { #sleep }
                fn fsm_visit_pushed(host: &FsmHost, visit: &mut dyn ::core::ops::FnMut(&dyn ::core::fmt::Debug)) {
                    #(visit(&#reads(host));)*
                }
            }
        }
    }
}
