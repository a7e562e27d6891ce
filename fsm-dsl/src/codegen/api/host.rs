//! What passes between a machine and its game: `Host`, `Event` and `Vars`.

use proc_macro2::TokenStream;
use quote::quote;

use crate::codegen::module::Module;
use crate::codegen::names;
use crate::ir::*;

impl Module<'_> {
    pub fn host_trait(&self) -> TokenStream {
        let machine = self.machine;
        let is_own = |name: &Symbol| self.owner_of_method(name).is_none();
        let inputs = machine.inputs.values().filter(|it| is_own(&it.name)).map(
            |input @ Input { name, ty, .. }| {
                let (docs, name, ty) =
                    (self.input_docs(input), names::of(name), self.rust_type(*ty));
                quote!(#docs fn #name(&self) -> #ty;)
            },
        );
        let sensors = machine.sensors.values().filter(|it| is_own(&it.name)).map(
            |sensor @ Sensor { name, fields, ty, .. }| {
                let (docs, name) = (self.sensor_docs(sensor), names::of(name));
                let (fields, ty) = (fields.iter().map(|it| self.field(it)), self.rust_type(*ty));
                quote!(#docs fn #name(&mut self, #(#fields),*) -> #ty;)
            },
        );
        let actions = machine
            .actions
            .values()
            .zip(self.action_docs())
            .filter(|(it, _)| is_own(&it.name))
            .map(|(action, docs)| {
                let (name, fields) =
                    (names::of(&action.name), action.fields.iter().map(|it| self.field(it)));
                quote!(#docs fn #name(&mut self, #(#fields),*);)
            });
        let params = match machine.variants.is_empty() {
            true => quote!(
                #[inline]
                fn params(&self) -> &Params {
                    &Params::DEFAULT
                }
            ),
            false => quote!(
                fn params(&self) -> &Params;
            ),
        };
        let params = self.interface().is_none().then(|| {
            quote! {
                /// This agent's tuning values. Build them once for each kind of agent.
                #params
            }
        });
        let (roll, tracer, supertraits) =
            (self.inherited_roll(), self.inherited_tracer(), self.supertraits());
        let colon = (!supertraits.is_empty()).then(|| quote!(:));
        let tracer = self.traces.then(|| quote! {
                /// Who is told what the machine does, and why. It is asked before each trace.
                #[inline]
                fn fsm_tracer(&mut self) -> ::core::option::Option<&mut dyn fsm_rt::Tracer> { #tracer }
        });
        quote! {
            /// What the machine needs of the game: its inputs, sensors and actions.
            pub trait Host #colon #(#supertraits)+* {
                #(#inputs)* #(#sensors)* #(#actions)*

                #params

                /// A number in `[0, 1)` for the next draw, in place of the machine's own generator.
                #[inline]
                fn fsm_roll(&mut self) -> ::core::option::Option<f32> { #roll }

                #tracer
            }
        }
    }

    fn field(&self, field: &Field) -> TokenStream {
        let (name, ty) = (names::of(&field.name), self.rust_type(field.ty));
        quote!(#name: #ty)
    }

    pub fn event_type(&self) -> TokenStream {
        let events = self.machine.events.values().zip(self.event_docs());
        let variants = events.filter(|(event, _)| !event.is_private).map(|(event, docs)| {
            let (name, fields) = (names::of(&event.name), &event.fields);
            let (field_docs, declared): (Vec<_>, Vec<_>) =
                fields.iter().map(|it| (self.field_docs(it), self.field(it))).unzip();
            if fields.is_empty() {
                quote!(#docs #name)
            } else {
                quote!(#docs #name { #(#field_docs #declared),* })
            }
        });
        let conversions = self.event_conversions();
        quote! {
            /// Something that happened, to `send` to the machine.
            #[derive(Clone, Copy, Debug, PartialEq)]
            pub enum Event { #(#variants),* }

            #conversions
        }
    }

    pub(super) fn vars_type(&self) -> TokenStream {
        let fields = self.machine.states[StateId::ROOT].vars.iter().map(|&id| {
            let var @ Var { name, ty, .. } = &self.machine.vars[id];
            let (docs, name, ty) = (self.var_docs(var), names::of(name), self.rust_type(*ty));
            quote!(#docs pub #name: #ty)
        });
        quote! {
            /// The machine's top-level vars, which the brain's `vars` and `vars_mut` give.
            #[derive(Clone, Copy, Debug, PartialEq)]
            pub struct Vars { #(#fields),* }
        }
    }
}
