//! What lasts for one call into the machine, and the sensors whose answers are among it.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::codegen::module::Module;
use crate::codegen::names::{none, number, some};
use crate::ir::*;

struct CallField {
    name: Ident,
    ty: TokenStream,
    initial: TokenStream,
}

impl Module<'_> {
    fn call_fields(&self) -> Vec<CallField> {
        let mut fields = Vec::new();
        for &id in &self.call.sensors {
            let (name, ty) = (self.sensor_name("answer_", id), self.machine.sensors[id].ty);
            let ty = self.rust_type(ty);
            fields.push(CallField {
                name,
                ty: quote!(::core::option::Option<#ty>),
                initial: none(),
            });
        }
        for &id in &self.call.choices {
            let name = self.choice_name("branch_", id);
            fields.push(CallField { name, ty: quote!(usize), initial: quote!(0) });
        }
        if self.call.has_queue {
            let (signal, length) = (self.signal(), number(self.queue_capacity()));
            let (name, initial) = (format_ident!("queue"), quote!(fsm_rt::Queue::EMPTY));
            fields.push(CallField { name, ty: quote!(fsm_rt::Queue<#signal, #length>), initial });
        }
        if self.call.has_fresh {
            // For each track, the least depth at which this step has entered a state.
            let (name, tracks) = (format_ident!("fresh_from"), number(self.layout.track_count));
            fields.push(CallField {
                name,
                ty: quote!([u8; #tracks]),
                initial: quote!([u8::MAX; #tracks]),
            });
        }
        fields
    }

    fn queue_capacity(&self) -> usize {
        let machine = self.machine;
        // `restore` can enter states in a way that no transition does, so the queue has room for all
        // that could be raised.
        let mut on_entry = 0;
        if self.options.serde {
            machine.visit_statements(&mut |it| {
                on_entry += usize::from(matches!(it.kind, StatementKind::Raise(..)))
            });
            on_entry += machine.states.ids().filter(|&id| machine.has_on_done(id)).count();
        }
        machine.queue_length.max(on_entry.min(crate::limits::QUEUED_EVENTS)).max(1)
    }

    pub(super) fn call_type(&self) -> TokenStream {
        if self.call.is_empty() {
            return TokenStream::new();
        }
        let fields = self.call_fields();
        let declared = fields.iter().map(|CallField { name, ty, .. }| quote!(#name: #ty));
        let initial = fields.iter().map(|CallField { name, initial, .. }| quote!(#name: #initial));
        let answers = self.call.sensors.iter().map(|&id| self.sensor_name("answer_", id));
        let none = none();
        quote! {
            #[derive(Clone, Copy)]
            struct FsmCall { #(#declared),* }

            impl FsmCall {
                #[inline]
                const fn new() -> Self { Self { #(#initial),* } }

                #[inline]
                const fn forget_answers(&mut self) { #(self.#answers = #none;)* }
            }
        }
    }

    /// The first statement of each public method that runs rules or blocks.
    pub fn begin_call(&self) -> Option<TokenStream> {
        (!self.call.is_empty()).then(|| quote!(let call = &mut FsmCall::new();))
    }

    /// Those whose answer the brain keeps, with the period.
    pub fn periodic_sensors(&self) -> impl Iterator<Item = (SensorId, &Expr)> {
        let with_period = |&id| Some((id, self.machine.sensors[id].kept_period()?));
        self.periodic_sensors.iter().filter_map(with_period)
    }

    pub(super) fn sensor_fns(&self) -> TokenStream {
        self.reused_sensors.iter().map(|&id| self.sensor_fn(id)).collect()
    }

    fn sensor_fn(&self, id: SensorId) -> TokenStream {
        let sensor = &self.machine.sensors[id];
        let (method, some) = (self.host_method(&sensor.name), some());
        let (answer, kept) = (self.sensor_name("answer_", id), self.sensor_name("kept_", id));
        let plain = quote!(*call.#answer.get_or_insert_with(|| #method(host)));
        let body = sensor.kept_period().map_or(plain.clone(), |period| {
            let zero =
                period.constant().is_none().then(|| quote!(if period.is_zero() { return #plain; }));
            let period = self.expr(period);
            quote! {
                let period = #period;
                #zero
                if let #some(answer) = self.#kept.answer() { return answer; }
                self.#kept.keep(period, #method(host))
            }
        });
        let result = Some(self.rust_type(sensor.ty));
        self.method(&self.sensor_name("fsm_sense_", id), &quote!(), result, &body)
    }
}
