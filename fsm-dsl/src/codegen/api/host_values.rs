//! The methods of `Machine` that visit host values. One with nothing to visit keeps its default.

use proc_macro2::TokenStream;
use quote::quote;

use crate::codegen::module::Module;
use crate::codegen::names::{self, some};
use crate::ir::*;

fn is_host(ty: Type) -> bool {
    matches!(ty, Type::Host(_))
}

/// A pattern for each field, and the statements that visit those of host types, if there are any.
fn visit_fields(fields: &[Field]) -> Option<(Vec<TokenStream>, TokenStream)> {
    let (mut patterns, mut visits) = (names::positional(fields), TokenStream::new());
    for (pattern, _) in patterns.iter_mut().zip(fields).filter(|(_, field)| !is_host(field.ty)) {
        *pattern = quote!(_);
    }
    for (local, _) in patterns.iter().zip(fields).filter(|(_, field)| is_host(field.ty)) {
        visits.extend(quote!(visit(#local);));
    }
    (!visits.is_empty()).then_some((patterns, visits))
}

pub fn visitor_parameter() -> TokenStream {
    quote!(visit: &mut dyn ::core::ops::FnMut(&mut dyn ::core::any::Any))
}

impl Module<'_> {
    pub(super) fn visit_held(&self) -> Option<TokenStream> {
        let (machine, some, visit) = (self.machine, some(), visitor_parameter());
        let vars =
            machine.vars.iter().filter(|(_, var)| is_host(var.ty)).filter_map(|(id, var)| {
                let (field, owners) = (self.var_field(id), machine.owners_of(var));
                let code = match var.is_optional() {
                    true => quote!(if let #some(value) = &mut self.#field { visit(value); }),
                    false => quote!(visit(&mut self.#field);),
                };
                (!owners.is_empty()).then(|| self.if_in_any(&owners, code))
            });
        let sensors = self.periodic_sensors().filter(|(id, _)| is_host(machine.sensors[*id].ty));
        let answers = sensors.map(|(id, _)| {
            let kept = self.sensor_name("kept_", id);
            quote!(if let #some(value) = self.#kept.answer_mut() { visit(value); })
        });
        let events = self.deferrals.iter().filter_map(|deferral| {
            let (patterns, visits) = visit_fields(self.fields_of(deferral))?;
            let kept = self.kept(deferral, &patterns);
            Some(quote!(for kept in self.deferred.iter_mut() { if let #kept = kept { #visits } }))
        });
        let body: TokenStream = vars.chain(answers).chain(events).collect();
        (!body.is_empty()).then(|| quote!(fn fsm_visit_held(&mut self, #visit) { #body }))
    }

    pub fn visit_event(&self) -> Option<TokenStream> {
        let events = self.machine.events.iter().filter(|(_, event)| !event.is_private);
        let body = events.filter_map(|(id, event)| {
            let (patterns, visits) = visit_fields(&event.fields)?;
            let event = self.public_event(id, patterns);
            Some(quote!(if let #event = event { #visits }))
        });
        let (body, visit): (TokenStream, _) = (body.collect(), visitor_parameter());
        (!body.is_empty()).then(|| quote!(fn fsm_visit_event(event: &mut Event, #visit) { #body }))
    }
}
