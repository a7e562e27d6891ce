//! `#[serde]`: the brain to and from an `Image`, `save`, `restore`, and the serde impls.

use proc_macro2::TokenStream;
use quote::quote;

use crate::codegen::module::Module;
use crate::codegen::names::{self, none, number, some};
use crate::codegen::run::{HeadStart, host_parameter};
use crate::ir::*;

impl Module<'_> {
    pub(super) fn serde(&self) -> TokenStream {
        let (brain, host, repairs) = (self.brain_name(), host_parameter(), self.repairs());
        let (signal_fn, note) = (self.signal_fn(), self.note_suspensions().into_iter());
        let parts = [self.host_value_text(), self.image_fns(), self.builder_fns()];
        let impls = [
            serde_impls(
                &quote!(#brain),
                &quote!(fsm_rt::save::serde),
                &quote!(fsm_rt::save::serialize_machine(self, serializer)),
                &quote!(fsm_rt::save::deserialize_machine(deserializer)),
            ),
            serde_impls(
                &quote!(Event),
                &quote!(fsm_rt::save::serde),
                &quote!(fsm_rt::save::serialize_event::<#brain, _>(*self, serializer)),
                &quote!(fsm_rt::save::deserialize_event::<#brain, _>(deserializer)),
            ),
            serde_impls(
                &quote!(Params),
                &quote!(fsm_rt::save::serde),
                &quote!(fsm_rt::save::serialize_params::<#brain, _>(self, serializer)),
                &quote!(fsm_rt::save::deserialize_params::<#brain, _>(deserializer)),
            ),
        ];
        let items = quote! {
            impl #brain {
                /// All that the machine holds, by name.
                ///
                /// # Errors
                ///
                /// If a value of a host type cannot be serialised, or would not come back equal.
                pub fn save(&self) -> ::core::result::Result<fsm_rt::save::Save, fsm_rt::save::Error> {
                    fsm_rt::save::save(self)
                }

                /// Loads a save that may be of an earlier version of the machine, and reports what
                /// could not be kept. Only states that have to be entered anew run their blocks.
                ///
                /// # Errors
                ///
                /// If the save is damaged, or is another machine's.
                pub fn restore(#host, save: &fsm_rt::save::Save) -> ::core::result::Result<(Self, fsm_rt::save::Report), fsm_rt::save::Error> {
                    let (mut brain, fit) = fsm_rt::save::load::<Self>(save)?;
                    brain.fsm_repair(host, &fit);
                    ::core::result::Result::Ok((brain, fit.report))
                }

                fn fsm_repair(&mut self, #host, fit: &fsm_rt::save::Fit<FsmHostValue>) {
                    self.fsm_make_repairs(host, fit);
                    #(if fit.runs_anything() { #note })*
                }

                fn fsm_make_repairs(&mut self, #host, fit: &fsm_rt::save::Fit<FsmHostValue>) { #repairs }

                #signal_fn
            }

            #[doc(hidden)]
            impl fsm_rt::save::Saved for #brain { #(#parts)* }

            #[doc(hidden)]
            impl fsm_rt::save::ParamsOf for Params { type Machine = #brain; }

            #(#impls)*
        };
        quote!(fsm_rt::if_serde! { #items })
    }

    /// Only the host types that are saved need to be `Serialize` and `Deserialize`.
    fn host_value_text(&self) -> TokenStream {
        let machine = self.machine;
        let saved: Vec<Type> = (machine.vars.values().map(|var| var.ty))
            .chain(self.periodic_sensors().map(|(id, _)| machine.sensors[id].ty))
            .chain(self.public_events().flat_map(|(_, event)| &event.fields).map(|field| field.ty))
            .chain(self.deferrals.iter().flat_map(|it| self.fields_of(it)).map(|field| field.ty))
            .collect();
        let ids = self.program.host_types.ids().filter(|&id| saved.contains(&Type::Host(id)));
        let (variants, texts): (Vec<_>, Vec<_>) =
            ids.map(|id| (self.host_value(id), &self.program.host_types[id].name.text)).unzip();
        quote! {
            fn fsm_encode(value: FsmHostValue) -> ::core::result::Result<fsm_rt::save::String, fsm_rt::save::String> {
                match value {
                    #(FsmHostValue::#variants(value) => fsm_rt::save::encode(&value),)*
                    _ => fsm_rt::save::encode(&()),
                }
            }

            fn fsm_decode(host_type: &str, text: &str) -> ::core::result::Result<FsmHostValue, fsm_rt::save::String> {
                match host_type {
                    #(#texts => fsm_rt::save::decode(text).map(FsmHostValue::#variants),)*
                    _ => ::core::result::Result::Err(fsm_rt::save::String::from("the game was not built to save it")),
                }
            }
        }
    }

    fn image_fns(&self) -> TokenStream {
        let (machine, some) = (self.machine, some());
        let (mut out, mut back) = self.pauses_in_image();
        // Clocks first, since track 0 may lie in one.
        for id in self.layout.clocks.ids() {
            let (index, field) = (number(id.index()), names::clock(id));
            out.extend(quote!(image.clocks[#index] = self.#field.plain();));
            back.extend(quote!(brain.#field = fsm_rt::PackedClock::pack(image.clocks[#index]);));
        }
        let tracks =
            self.layout.tracks().map(|it| (quote!(tracks), it.index(), self.track_field(it)));
        let remembering = machine.states.ids().filter(|&id| self.layout.states[id].remembers);
        for (list, index, field) in tracks
            .chain(remembering.map(|id| (quote!(memories), id.index(), self.memory_field(id))))
        {
            let index = number(index);
            out.extend(quote!(image.#list[#index] = self.#field.tag();));
            back.extend(quote!(brain.#field.set_tag(image.#list[#index]);));
        }
        for (id, var) in machine.vars.iter() {
            let (index, field) = (number(id.index()), self.var_field(id));
            let mut value = self.out_of_dynamic(&quote!(saved), var.ty);
            if var.is_optional() {
                let dynamic = self.to_dynamic(&quote!(value), var.ty);
                out.extend(quote!(image.vars[#index] = self.#field.map(|value| #dynamic);));
                value = quote!(#some(#value));
            } else {
                let dynamic = self.to_dynamic(&quote!(self.#field), var.ty);
                out.extend(quote!(image.vars[#index] = #some(#dynamic);));
            }
            back.extend(
                quote!(if let #some(saved) = image.vars[#index] { brain.#field = #value; }),
            );
        }
        for id in machine.timers.ids() {
            let (index, field) = (number(id.index()), self.timer_field(id));
            out.extend(quote!(image.timers[#index] = self.#field;));
            back.extend(quote!(brain.#field = image.timers[#index];));
        }
        for (index, (id, _)) in self.periodic_sensors().enumerate() {
            let (index, field, ty) =
                (number(index), self.sensor_name("kept_", id), machine.sensors[id].ty);
            let (dynamic, value) =
                (self.to_dynamic(&quote!(answer), ty), self.out_of_dynamic(&quote!(saved), ty));
            out.extend(
                quote!(image.sensors[#index] = self.#field.convert(|answer| #some(#dynamic));),
            );
            back.extend(
                quote!(brain.#field = image.sensors[#index].convert(|saved| #some(#value));),
            );
        }
        let blank = self.blank_brain(false);
        quote! {
            fn fsm_image(&self) -> fsm_rt::save::Image<FsmHostValue> {
                let mut image = fsm_rt::save::Image::blank(&<Self as fsm_rt::Reflect>::FSM_SCHEMA);
                #out
                image.dice = self.dice;
                image
            }

            fn fsm_from_image(image: &fsm_rt::save::Image<FsmHostValue>) -> ::core::option::Option<Self> {
                let seed = image.dice.state();
                let mut brain = #blank;
                #back
                #some(brain)
            }
        }
    }

    fn builder_fns(&self) -> TokenStream {
        let (machine, some, none) = (self.machine, some(), none());
        let events = self.public_events().enumerate().map(|(index, (id, event))| {
            let (index, event) =
                (number(index), self.public_event(id, self.out_of_values(&event.fields)));
            quote!(#index => #some(#event),)
        });
        let variants = machine.variants.iter().map(|(id, variant)| {
            let (index, name) = (number(id.index()), names::variant_constant(variant));
            quote!(#some(#index) => Params::#name,)
        });
        let public: Vec<ParamId> = self.public_params().collect();
        // In this order, a param that only followed its default goes on following it.
        let params = machine.param_order.iter().filter_map(|id| {
            let (index, param) = (number(public.binary_search(id).ok()?), &machine.params[*id]);
            let (field, value) =
                (self.param_field(*id), self.out_of_dynamic(&quote!(saved), param.ty));
            let setter = names::setter(param);
            Some(quote! {
                if let #some(saved) = *values.get(#index)? {
                    let value = #value;
                    if sets_all || value != params.#field { params = params.#setter(value); }
                }
            })
        });
        quote! {
            fn fsm_event(index: usize, values: &[FsmValue]) -> ::core::option::Option<Event> {
                match index { #(#events)* _ => #none }
            }

            fn fsm_build_params(
                variant: ::core::option::Option<usize>,
                values: &[::core::option::Option<FsmValue>],
                sets_all: bool,
            ) -> ::core::option::Option<Params> {
                let mut params = match variant { #(#variants)* _ => Params::DEFAULT };
                #(#params)*
                #some(params)
            }
        }
    }

    fn repairs(&self) -> TokenStream {
        let (machine, some) = (self.machine, some());
        let vars = machine.vars.iter().filter(|(_, var)| var.waits.is_none()).map(|(id, var)| {
            let (index, field, value) =
                (number(id.index()), self.var_field(id), self.expr(&var.initialiser));
            quote!(fsm_rt::Repair::Var(#index) => self.#field = #value,)
        });
        let rules = machine.rules.ids().filter_map(|id| self.retiming(id));
        let states = machine.states.iter().skip(1).map(|(id, state)| {
            let can_be_entered = !state.is_leaf() || machine.is_region(id);
            let (enter, number) = (self.enter(id, HeadStart::Zero), self.id(id));
            let enter = can_be_entered.then(|| quote!(fsm_rt::Repair::Enter(#number) => { #enter }));
            let complete = machine.has_on_done(id).then(|| {
                quote!(fsm_rt::Repair::Complete(#number) => call.queue.push(FsmSignal::Done(#number, fsm_rt::Time::ZERO)),)
            });
            quote!(#enter #complete)
        });
        let beginnings = machine.states.ids().filter_map(|id| {
            let (begin, id) = (self.begin(id, HeadStart::Zero)?, self.id(id));
            Some(quote!(fsm_rt::Repair::Begin(#id) => { #begin }))
        });
        let tracks = self.layout.tracks().map(|track| {
            let (index, field) = (number(track.index()), self.track_field(track));
            quote!(fsm_rt::Repair::Resume { state, track: #index } => self.#field.set_tag(state),)
        });
        let call = self.begin_call();
        let repair = quote!(match *repair { #(#vars)* #(#rules)* #(#states)* #(#beginnings)* #(#tracks)* _ => {} });
        // Many states can be entered at once here, so what they raise waits in a longer queue.
        let set_aside = self.call.has_queue.then(
            || quote!(while let #some(signal) = call.queue.pop() { waiting.push_back(signal); }),
        );
        let handle = self.handle_signal(true);
        quote! {
            #call
            let mut waiting = fit.raised_as(Self::fsm_signal);
            for repair in &fit.repairs { #repair #set_aside }
            while let #some(signal) = waiting.pop_front() { #handle #set_aside }
        }
    }

    fn retiming(&self, id: RuleId) -> Option<TokenStream> {
        let rule = &self.machine.rules[id];
        let clock = self.layout.rules[id].filter(|it| !matches!(it, RuleClock::Shared { .. }))?;
        let (clock, elapsed) =
            (names::clock(clock.id()), names::clock(self.layout.states[rule.state].clock?.id));
        let skip_beats = match rule.timing {
            Timing::Once { .. } => None,
            Timing::Periodic { .. } => {
                Some(quote!(if self.#clock.is_due() { self.#clock.next_beat(time); }))
            }
            Timing::EachStep
            | Timing::Sustained { .. }
            | Timing::Event { .. }
            | Timing::Completion => return None,
        };
        let (index, time) = (number(id.index()), self.expr(rule.timing.time()?));
        Some(quote!(fsm_rt::Repair::Rule(#index) => {
            let time = #time;
            self.#clock.start(self.#elapsed.elapsed(), time);
            #skip_beats
        }))
    }
}

/// The serde impls of an enum at the call site.
pub fn enum_impls(program: &Program, Enum { name, variants, .. }: &Enum) -> TokenStream {
    let (name, save) = (names::of(name), quote!(fsm_rt::save));
    let texts = variants.iter().map(|it| &it.text);
    // Former names come last, so that a name in use wins.
    let former = variants.iter().flat_map(|variant| {
        let names = program.former_names.get(&variant.span).into_iter().flatten();
        names.map(move |name| (name, variant))
    });
    let (known, variants): (Vec<_>, Vec<_>) =
        texts.clone().zip(variants).chain(former).map(|(text, it)| (text, names::of(it))).unzip();
    let impls = serde_impls(
        &quote!(#name),
        &quote!(#save::serde),
        &quote!(serializer.serialize_str([#(#texts),*][*self as usize])),
        &quote!(#save::deserialize_variant(&[#(#known),*], &[#(Self::#variants),*], deserializer)),
    );
    quote!(fsm_rt::if_serde! { #impls })
}

pub fn serde_impls(
    ty: &TokenStream,
    serde: &TokenStream,
    serialize: &TokenStream,
    deserialize: &TokenStream,
) -> TokenStream {
    quote! {
        impl #serde::Serialize for #ty {
            fn serialize<FsmS: #serde::Serializer>(&self, serializer: FsmS) -> ::core::result::Result<FsmS::Ok, FsmS::Error> {
                #serialize
            }
        }

        impl<'de> #serde::Deserialize<'de> for #ty {
            fn deserialize<FsmD: #serde::Deserializer<'de>>(deserializer: FsmD) -> ::core::result::Result<Self, FsmD::Error> {
                #deserialize
            }
        }
    }
}
