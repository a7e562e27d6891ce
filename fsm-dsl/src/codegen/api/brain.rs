//! The brain's fields, and the private methods that only read or age them.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

use crate::codegen::module::{Module, select};
use crate::codegen::names::{self, number};
use crate::ir::*;

struct BrainField {
    name: TokenStream,
    ty: TokenStream,
    initial: TokenStream,
}

impl Module<'_> {
    pub(super) fn brain_type(&self) -> TokenStream {
        let (docs, name) = (self.brain_docs(), self.brain_name());
        let fields = self
            .brain_fields(false)
            .into_iter()
            .map(|BrainField { name, ty, .. }| quote!(#name: #ty));
        quote! {
            #docs
            #[derive(Clone)]
            pub struct #name { #(#fields),* }
        }
    }

    pub fn blank_vars(&self) -> TokenStream {
        let fields = self.machine.states[StateId::ROOT].vars.iter().map(|&id| {
            let Var { name, ty, .. } = &self.machine.vars[id];
            let (name, value) = (names::of(name), self.value(ty.default_value(), *ty));
            quote!(#name: #value)
        });
        quote!(Vars { #(#fields),* })
    }

    /// A brain in which no state is active yet. It needs `seed`, and for its sensors' first periods
    /// `host`, if it has one.
    pub fn blank_brain(&self, has_host: bool) -> TokenStream {
        let fields = self.brain_fields(has_host).into_iter();
        let fields = fields.map(|BrainField { name, initial, .. }| quote!(#name: #initial));
        quote!(Self { #(#fields),* })
    }

    fn brain_fields(&self, has_host: bool) -> Vec<BrainField> {
        let machine = self.machine;
        let mut fields = Vec::new();
        let mut add = |name: &dyn ToTokens, ty: TokenStream, initial| {
            fields.push(BrainField { name: name.to_token_stream(), ty, initial });
        };
        let tag =
            if machine.states.len() <= 256 { quote!(fsm_rt::Tag8) } else { quote!(fsm_rt::Tag16) };
        for (id, slot) in self.layout.clocks.iter() {
            let tag_bits = if self.packs_tag && id == ClockId(0) {
                machine.states.len().next_power_of_two().ilog2()
            } else {
                0
            };
            let bits = [tag_bits, slot.phase_bits].map(Literal::u32_unsuffixed);
            let ty = quote!(fsm_rt::PackedClock<#(#bits),*>);
            add(&names::clock(id), ty, quote!(fsm_rt::PackedClock::ZERO));
        }
        for track in self.layout.tracks().skip(self.packs_tag.into()) {
            add(&self.track_field(track), tag.clone(), quote!(#tag::ZERO));
        }
        for (id, _) in self.layout.states.iter().filter(|(_, state)| state.remembers) {
            add(&self.memory_field(id), tag.clone(), quote!(#tag::ZERO));
        }
        add(&quote!(vars), quote!(Vars), self.blank_vars());
        for (id, var) in machine.vars.iter().filter(|(_, var)| var.state != StateId::ROOT) {
            let (field, ty) = (self.var_field(id), self.rust_type(var.ty));
            match var.is_optional() {
                true => add(&field, quote!(::core::option::Option<#ty>), names::none()),
                false => add(&field, ty, self.value(var.ty.default_value(), var.ty)),
            }
        }
        for id in machine.timers.ids() {
            add(&self.timer_field(id), quote!(fsm_rt::Timer), quote!(fsm_rt::Timer::READY));
        }
        for (id, period) in self.periodic_sensors() {
            let ty = self.rust_type(machine.sensors[id].ty);
            let period = if has_host { self.expr(period) } else { quote!(fsm_rt::Time::ZERO) };
            add(
                &self.sensor_name("kept_", id),
                quote!(fsm_rt::SensorCache<#ty>),
                quote!(fsm_rt::SensorCache::new(#period, seed)),
            );
        }
        for state in machine.suspendable_states() {
            add(&self.still_field(state), quote!(bool), quote!(false));
        }
        if !self.deferrals.is_empty() {
            let most = number(machine.most_deferred(StateId::ROOT));
            add(
                &quote!(deferred),
                quote!(fsm_rt::Deferred<FsmDeferral, #most>),
                quote!(fsm_rt::Deferred::EMPTY),
            );
        }
        if self.draws {
            add(&quote!(dice), quote!(fsm_rt::Dice), quote!(fsm_rt::Dice::new(seed)));
        }
        fields
    }

    pub(super) fn storage_methods(&self) -> TokenStream {
        let (machine, brain) = (self.machine, self.brain_name());
        let clocks = self.advance_clocks();
        let timers = machine.timers.ids().map(|id| self.timer_field(id));
        let others =
            timers.chain(self.periodic_sensors().map(|(id, _)| self.sensor_name("kept_", id)));
        let tracks = self.layout.tracks().skip(1).map(|track| {
            let (index, field) = (number(track.index()), self.track_field(track));
            (quote!(#index), quote!(self.#field.tag()))
        });
        let main_tag = self.tag(&quote!(self), StateId::ROOT);
        let innermost = select(&quote!(place.track), &tracks.collect::<Vec<_>>(), &main_tag);
        let done =
            machine.states.ids().filter(|&id| machine.can_be_done(id)).map(|id| self.done_fn(id));
        let inlining = self.inlining_if(self.layout.clocks.len() <= 16);
        quote! {
            impl #brain {
                #inlining
                fn fsm_advance(&mut self, dt: fsm_rt::Time) {
                    #clocks
                    #(self.#others.advance(dt);)*
                }

                #[inline]
                fn fsm_is_active(&self, state: u16) -> bool {
                    let place = FSM_PLACES[usize::from(state)];
                    let innermost = #innermost;
                    state <= innermost && innermost <= place.last
                }

                #(#done)*
            }
        }
    }

    fn advance_clocks(&self) -> TokenStream {
        let advance_all = |advance: TokenStream| {
            let clocks = self.layout.clocks.iter().map(|(id, slot)| {
                let (clock, dt) = (names::clock(id), self.dt_of(slot));
                let advance = if slot.parks { &quote!(advance_unless_parked) } else { &advance };
                quote!(self.#clock.#advance(#dt);)
            });
            clocks.collect::<TokenStream>()
        };
        let checked = advance_all(quote!(advance));
        // No clock is ahead of the machine's own `elapsed`, so one test of that serves for all.
        match self.layout.states[StateId::ROOT].clock.filter(|it| it.delay.is_zero()) {
            Some(age) if self.layout.clocks.len() > 2 => {
                let (age, unchecked) =
                    (names::clock(age.id), advance_all(quote!(advance_within_room)));
                quote!(if self.#age.has_room_for(dt) { #unchecked } else { fsm_rt::cold(); #checked })
            }
            _ => checked,
        }
    }

    fn done_fn(&self, id: StateId) -> TokenStream {
        let (state, brain) = (&self.machine.states[id], quote!(self));
        let body = if state.kind == StateKind::Parallel {
            let regions = state.children.iter().map(|&region| self.is_done(&brain, region));
            quote!(#(#regions)&&*)
        } else {
            let (tag, finals) =
                (self.tag(&brain, id), self.machine.finals_of(id).map(|it| self.id(it)));
            quote!(::core::matches!(#tag, #(#finals)|*))
        };
        let name = self.state_fn("is_done", id);
        quote!(#[inline] fn #name(&self) -> bool { #body })
    }
}
