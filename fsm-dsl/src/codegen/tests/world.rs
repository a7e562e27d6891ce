//! The host of a test: it answers what the test has set, and notes what the machine does.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::codegen::module::Module;
use crate::codegen::names;
use crate::ir::*;

/// The fields of `FsmWorld`, and its methods as a `Host`.
#[derive(Default)]
struct Members {
    declared: Vec<TokenStream>,
    initial: Vec<TokenStream>,
    /// Each with the interface whose `Host` has it, if it is not in the machine's.
    methods: Vec<(Option<InterfaceId>, TokenStream)>,
}

impl Members {
    fn add_field(&mut self, name: &Ident, ty: &TokenStream, initial: &TokenStream) {
        self.declared.push(quote!(#name: #ty));
        self.initial.push(quote!(#name: #initial));
    }
}

impl Module<'_> {
    pub(super) fn input_field(&self, id: InputId) -> Ident {
        format_ident!("input_{}", self.machine.inputs[id].name.text)
    }

    pub fn count_field(&self, counted: Counted) -> Ident {
        match counted {
            Counted::Action(id) => format_ident!("count_{}", self.machine.actions[id].name.text),
            Counted::Sensor(id) => self.sensor_name("count_", id),
        }
    }

    pub(super) fn world(&self) -> TokenStream {
        let mut members = Members::default();
        self.machine.inputs.ids().for_each(|id| self.add_input(id, &mut members));
        self.machine.sensors.ids().for_each(|id| self.add_sensor(id, &mut members));
        self.machine.actions.ids().for_each(|id| self.add_action(id, &mut members));
        let Members { declared, initial, methods } = members;
        let methods_of = |owner| methods.iter().filter(move |it| it.0 == owner).map(|it| &it.1);
        let inherited = self.extended_interfaces().into_iter().map(|id| {
            let (module, methods) = (self.interface_module(id), methods_of(Some(id)));
            quote!(impl super::#module::Host for FsmWorld { #(#methods)* })
        });
        let methods = methods_of(None);
        quote! {
            type FsmArguments = fsm_std::vec::Vec<fsm_rt::Argument>;

            struct FsmWorld {
                params: Params,
                rolls: fsm_std::collections::VecDeque<f32>,
                calls: fsm_std::vec::Vec<fsm_rt::Call<FsmArguments>>,
                most_calls: usize,
                #(#declared),*
            }

            #(#inherited)*

            impl Host for FsmWorld {
                #(#methods)*
                fn params(&self) -> &Params { &self.params }
                fn fsm_roll(&mut self) -> ::core::option::Option<f32> { self.rolls.pop_front() }
            }

            impl FsmWorld {
                fn new(params: &Params, most_calls: usize) -> Self {
                    let (rolls, calls) = ::core::default::Default::default();
                    Self { params: *params, rolls, calls, most_calls, #(#initial),* }
                }

                fn run(&mut self, brain: &mut FsmBrain, mut left: fsm_rt::Time, by: fsm_rt::Time, place: &str) {
                    ::core::assert!(!by.is_zero(), "{place}: a run by 0s would never end");
                    while !left.is_zero() && !brain.is_done() {
                        let dt = fsm_rt::min_time(by, left);
                        brain.step(self, dt);
                        left -= dt;
                    }
                }

                fn expect(holds: bool, brain: &FsmBrain, claim: &str, place: &str) {
                    ::core::assert!(holds, "{place}: expected `{claim}`\n  but the machine is {brain:?}");
                }

                fn expect_calls(&mut self, expected: &[fsm_rt::Call<FsmArguments>], place: &str) {
                    let calls = ::core::mem::take(&mut self.calls);
                    ::core::assert!(calls == expected, "{place}: expected the calls {expected:?}\n  but they were {calls:?}");
                }
            }
        }
    }

    fn add_input(&self, id: InputId, members: &mut Members) {
        let input = &self.machine.inputs[id];
        let (name, field, ty) =
            (names::of(&input.name), self.input_field(id), self.rust_type(input.ty));
        members.add_field(&field, &ty, &self.value(input.ty.default_value(), input.ty));
        let method = quote!(fn #name(&self) -> #ty { self.#field });
        members.methods.push((self.owner_of_method(&input.name), method));
    }

    fn add_sensor(&self, id: SensorId, members: &mut Members) {
        let sensor = &self.machine.sensors[id];
        let (name, ty) = (names::of(&sensor.name), self.rust_type(sensor.ty));
        let (usual, answers) = (self.sensor_name("usual_", id), self.sensor_name("answers_", id));
        members.add_field(&usual, &ty, &self.value(sensor.ty.default_value(), sensor.ty));
        members.add_field(
            &answers,
            &quote!(fsm_std::vec::Vec<(FsmArguments, #ty)>),
            &quote!(fsm_std::vec::Vec::new()),
        );
        let (parameters, note) = self.noting(Counted::Sensor(id), &sensor.fields, members);
        let method = quote! {
            fn #name(&mut self, #parameters) -> #ty {
                #note
                let own = self.#answers.iter().rfind(|(set, _)| *set == arguments);
                own.map_or(self.#usual, |(_, answer)| *answer)
            }
        };
        members.methods.push((self.owner_of_method(&sensor.name), method));
    }

    fn add_action(&self, id: ActionId, members: &mut Members) {
        let action = &self.machine.actions[id];
        let (name, text) = (names::of(&action.name), &action.name.text);
        let (parameters, note) = self.noting(Counted::Action(id), &action.fields, members);
        let method = quote! {
            fn #name(&mut self, #parameters) {
                #note
                if self.calls.len() < self.most_calls {
                    self.calls.push(fsm_rt::Call(#text, arguments));
                }
            }
        };
        members.methods.push((self.owner_of_method(&action.name), method));
    }

    /// A method's parameters, and the statements that count its call and gather `arguments`.
    fn noting(
        &self,
        counted: Counted,
        fields: &[Field],
        members: &mut Members,
    ) -> (TokenStream, TokenStream) {
        let count = self.count_field(counted);
        members.add_field(&count, &quote!(u32), &quote!(0));
        let names = names::positional(fields);
        let types = fields.iter().map(|field| self.rust_type(field.ty));
        let arguments = self.recorded(names.iter().cloned().zip(fields.iter().map(|it| it.ty)));
        let note = quote! {
            self.#count = self.#count.saturating_add(1);
            let arguments: FsmArguments = #arguments;
        };
        (quote!(#(#names: #types),*), note)
    }

    pub(super) fn recorded(
        &self,
        values: impl Iterator<Item = (TokenStream, Type)>,
    ) -> TokenStream {
        let arguments = values.map(|(value, ty)| match ty {
            Type::Bool => quote!(Bool(#value)),
            Type::I32 => quote!(I32(#value)),
            Type::U32 => quote!(U32(#value)),
            Type::F32 | Type::F64 | Type::Distance => quote!(F32(#value)),
            Type::Time => quote!(Time(#value)),
            Type::Percent => quote!(Percent(#value)),
            Type::Host(_) => quote!(Text(#value)),
            Type::Enum(id) => {
                let count = self.program.enums[id].variants.len() as u32;
                let texts = (0..count).map(|variant| self.program.show(Value::Enum(id, variant)));
                let value = self.numbered_as_written(value, ty);
                quote!(Variant([#(#texts),*][#value as usize]))
            }
        });
        quote!(fsm_std::vec![#(fsm_rt::Argument::#arguments),*])
    }
}
