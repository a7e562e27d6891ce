//! The machine described by name, and its values in a form whose type is known at run time.

use fsm_runtime::support::{
    self as rt, DeferralRow, EventRow, LocalRow, Name, RuleRow, Slot, StateRow,
};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use crate::codegen::module::Module;
use crate::codegen::names::{self, none, number, some};
use crate::ir::*;
use crate::schema::OwnedSchema;

impl Module<'_> {
    pub(super) fn reflect(&self, owned: &OwnedSchema) -> TokenStream {
        let (brain, schema, some, none) = (self.brain_name(), schema(owned), some(), none());
        let host_values = self.machine.host_types().into_iter().map(|id| {
            let (name, ty) = (self.host_value(id), self.rust_type(Type::Host(id)));
            quote!(#name(#ty))
        });
        let events = self.public_events().map(|(_, it)| self.signature(&it.name, &it.fields, None));
        let event_arms = self.public_events().enumerate().map(|(index, (id, event))| {
            let locals = names::positional(&event.fields);
            let pattern = self.public_event(id, locals.clone());
            let values =
                locals.iter().zip(&event.fields).map(|(it, field)| self.to_dynamic(it, field.ty));
            let index = number(index);
            quote!(#pattern => { #(field(#values);)* #index })
        });
        let params = || self.public_params().map(|id| (id, &self.machine.params[id]));
        let param_slots = self.param_slots();
        let param_arms = params().enumerate().map(|(index, (id, param))| {
            let (index, field) = (number(index), self.param_field(id));
            let value = self.to_dynamic(&quote!(params.#field), param.ty);
            quote!(#index if params.fsm_is_given[#index] => #some(#value),)
        });
        let variants = self.machine.variants.values().map(|it| &it.name.text);
        quote! {
            #[doc(hidden)]
            #[derive(Clone, Copy, Debug, PartialEq)]
            pub enum FsmHostValue { #(#host_values),* }

            type FsmValue = fsm_rt::Dynamic<FsmHostValue>;

            #[doc(hidden)]
            impl fsm_rt::Reflect for #brain {
                type HostValue = FsmHostValue;
                type Params = Params;

                const FSM_SCHEMA: fsm_rt::Schema<'static, &'static str> = #schema;
                const FSM_EVENTS: &'static [fsm_rt::Signature] = &[#(#events),*];
                const FSM_PARAMS: &'static [fsm_rt::Slot<&'static str>] = #param_slots;
                const FSM_VARIANTS: &'static [&'static str] = &[#(#variants),*];

                fn fsm_event_fields(event: Event, field: &mut dyn ::core::ops::FnMut(FsmValue)) -> usize {
                    match event { #(#event_arms)* }
                }

                fn fsm_variant(params: &Params) -> ::core::option::Option<usize> {
                    (params.fsm_variant != usize::MAX).then_some(params.fsm_variant)
                }

                fn fsm_given(params: &Params, index: usize) -> ::core::option::Option<FsmValue> {
                    match index { #(#param_arms)* _ => #none }
                }
            }
        }
    }

    pub(super) fn param_slots(&self) -> TokenStream {
        let params = self.public_params().map(|id| &self.machine.params[id]);
        let slots = params.map(|it| slot(&self.program.slot(StateId::ROOT, &it.name, it.ty)));
        quote!(&[#(#slots),*])
    }

    pub(super) fn public_events(&self) -> impl Iterator<Item = (EventId, &Event)> {
        self.machine.events.iter().filter(|(_, event)| !event.is_private)
    }

    /// The variant of `FsmHostValue` for a host type.
    pub(super) fn host_value(&self, id: HostTypeId) -> proc_macro2::Ident {
        names::of(&self.program.host_types[id].name)
    }

    pub(super) fn signature(
        &self,
        name: &Symbol,
        fields: &[Field],
        result: Option<Type>,
    ) -> TokenStream {
        let (name, some) = (&name.text, some());
        let fields =
            fields.iter().map(|it| slot(&self.program.slot(StateId::ROOT, &it.name, it.ty)));
        let result = result.map(|ty| saved_type(&self.program.saved_type(ty)));
        let result = result.map_or_else(none, |ty| quote!(#some(#ty)));
        quote!(fsm_rt::Signature { name: #name, fields: &[#(#fields),*], result: #result })
    }

    pub(super) fn to_dynamic(&self, value: &TokenStream, ty: Type) -> TokenStream {
        match ty {
            Type::Enum(_) => {
                let value = self.numbered_as_written(value.clone(), ty);
                quote!(FsmValue::Variant(#value as u32))
            }
            _ => self.dynamic_holding(value, ty),
        }
    }

    /// Takes a value of `ty` out of an `FsmValue`, or else returns `None` from the function.
    pub(super) fn out_of_dynamic(&self, dynamic: &TokenStream, ty: Type) -> TokenStream {
        let (pattern, none) = (self.dynamic_holding(&quote!(value), ty), none());
        let value = match ty {
            Type::Enum(id) => {
                let count = self.program.enums[id].variants.len() as u32;
                let variants = (0..count).map(|variant| self.value(Value::Enum(id, variant), ty));
                quote!(*[#(#variants),*].get(value as usize)?)
            }
            _ => quote!(value),
        };
        quote!(match #dynamic { #pattern => #value, _ => return #none })
    }

    /// The same for each of `fields`, from the slice `values`.
    pub(super) fn out_of_values(&self, fields: &[Field]) -> Vec<TokenStream> {
        let value = |(index, field): (usize, &Field)| {
            let index = number(index);
            self.out_of_dynamic(&quote!(*values.get(#index)?), field.ty)
        };
        fields.iter().enumerate().map(value).collect()
    }

    /// An expression or a pattern.
    fn dynamic_holding(&self, value: &TokenStream, ty: Type) -> TokenStream {
        let variant = match ty {
            Type::Bool => quote!(Bool),
            Type::I32 => quote!(I32),
            Type::U32 => quote!(U32),
            Type::F32 | Type::F64 | Type::Distance => quote!(F32),
            Type::Time => quote!(Time),
            Type::Percent => quote!(Percent),
            Type::Enum(_) => quote!(Variant),
            Type::Host(id) => {
                let name = self.host_value(id);
                return quote!(FsmValue::Host(FsmHostValue::#name(#value)));
            }
        };
        quote!(FsmValue::#variant(#value))
    }
}

fn schema(owned: &OwnedSchema) -> TokenStream {
    let (states, rules) = (owned.states.iter().map(state_row), owned.rules.iter().map(rule_row));
    let [vars, timers, sensors, fields] =
        [&owned.vars, &owned.timers, &owned.sensors, &owned.fields].map(|it| it.iter().map(slot));
    let events = owned.events.iter().map(|EventRow { name, owner, first_field, field_count }| {
 quote!(fsm_rt::EventRow { name: #name, owner: #owner, first_field: #first_field, field_count: #field_count })
});
    let deferrals = owned.deferrals.iter().map(|DeferralRow { state, event, capacity }| {
 quote!(fsm_rt::DeferralRow { state: #state, event: #event, capacity: #capacity })
});
    let locals = owned.locals.iter().map(|LocalRow { var, start, end }| {
        quote!(fsm_rt::LocalRow { var: #var, start: #start, end: #end })
    });
    let renames = owned.renames.iter().map(name);
    let (tracks, clocks) = (number(owned.track_count), number(owned.clock_count));
    quote!(fsm_rt::Schema {
        states: &[#(#states),*],
        vars: &[#(#vars),*],
        locals: &[#(#locals),*],
        rules: &[#(#rules),*],
        timers: &[#(#timers),*],
        sensors: &[#(#sensors),*],
        events: &[#(#events),*],
        fields: &[#(#fields),*],
        deferrals: &[#(#deferrals),*],
        renames: &[#(#renames),*],
        track_count: #tracks,
        clock_count: #clocks,
    })
}

fn name(Name { current, former }: &Name<String>) -> TokenStream {
    quote!(fsm_rt::Name { current: #current, former: #former })
}

fn state_row(row: &StateRow<String>) -> TokenStream {
    let name = name(&row.name);
    let kind = match row.kind {
        rt::StateKind::Sequence { fingerprint } => quote!(Sequence { fingerprint: #fingerprint }),
        plain => names::variant(plain).into_token_stream(),
    };
    let (place, clock) = (names::place(row.place), number(row.clock));
    let StateRow { remembers, has_exit, has_on_done, .. } = row;
    quote!(fsm_rt::StateRow {
        name: #name, kind: fsm_rt::StateKind::#kind, place: #place, clock: #clock,
        remembers: #remembers, has_exit: #has_exit, has_on_done: #has_on_done,
    })
}

fn rule_row(
    RuleRow { id, state, trigger, effect, timing, clock }: &RuleRow<String>,
) -> TokenStream {
    let timing = names::variant(timing);
    quote!(fsm_rt::RuleRow {
        id: #id, state: #state, trigger: #trigger, effect: #effect,
        timing: fsm_rt::Timing::#timing, clock: #clock,
    })
}

fn slot(slot: &Slot<String>) -> TokenStream {
    let (owner, name, ty) = (slot.owner, name(&slot.name), saved_type(&slot.ty));
    quote!(fsm_rt::Slot { owner: #owner, name: #name, ty: #ty })
}

fn saved_type(ty: &rt::Type<String>) -> TokenStream {
    match ty {
        rt::Type::Enum(name, variants) => quote!(fsm_rt::Type::Enum(#name, #variants)),
        rt::Type::Host(name) => quote!(fsm_rt::Type::Host(#name)),
        plain => {
            let plain = names::variant(plain);
            quote!(fsm_rt::Type::#plain)
        }
    }
}
