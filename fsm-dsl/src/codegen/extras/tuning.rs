//! The setters of `Params` by number, for tuning files. They need no option.

use proc_macro2::TokenStream;
use quote::quote;

use crate::codegen::expr::time;
use crate::codegen::module::Module;
use crate::codegen::names::{self, none, number, some};

impl Module<'_> {
    pub fn tunable(&self) -> TokenStream {
        let (machine, some) = (self.machine, some());
        let (name, slots) = (&machine.name.text, self.param_slots());
        let tick = machine.tick.map(time).map_or_else(none, |tick| quote!(#some(#tick)));
        let arms = self.public_params().enumerate().map(|(index, id)| {
            let (index, param) = (number(index), &machine.params[id]);
            let (setter, value) =
                (names::setter(param), self.out_of_dynamic(&quote!(given), param.ty));
            quote!(#index => #some(self.#setter(#value)),)
        });
        let none = none();
        quote! {
            fsm_rt::if_tuning! {
                #[doc(hidden)]
                impl fsm_rt::Tunable for Params {
                    const FSM_MACHINE: &'static str = #name;
                    const FSM_TICK: ::core::option::Option<fsm_rt::Time> = #tick;
                    const FSM_PARAMS: &'static [fsm_rt::Slot<&'static str>] = #slots;

                    fn fsm_with(self, index: usize, given: fsm_rt::Dynamic<()>) -> ::core::option::Option<Self> {
                        type FsmValue = fsm_rt::Dynamic<()>;
                        match index { #(#arms)* _ => #none }
                    }
                }
            }
        }
    }
}
