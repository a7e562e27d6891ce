//! `#[live]`: the machine's source, and its host's methods by number, for the interpreter.

use proc_macro2::TokenStream;
use quote::quote;

use crate::codegen::module::Module;
use crate::codegen::names::{self, none, number, some};
use crate::ir::*;
use crate::source::Link;

impl Module<'_> {
    pub(super) fn live(&self) -> TokenStream {
        let brain = self.brain_name();
        let (constants, vars, host) = (self.live_constants(), self.live_vars(), self.live_host());
        let defaults = self.machine.host_types().into_iter().enumerate().map(|(index, id)| {
            let (index, name, ty) =
                (number(index), self.host_value(id), self.rust_type(Type::Host(id)));
            quote!(#index => fsm_rt::Probe::<#ty>::default_value().map(FsmHostValue::#name),)
        });
        let one_leaf = (!self.machine.has_parallel())
            .then(|| quote!(#[doc(hidden)] impl fsm_rt::OneLeaf for #brain {}));
        let none = none();
        quote! {
            #[doc(hidden)]
            impl fsm_rt::Reloadable for #brain {
                type State = State;
                type Vars = Vars;

                #constants

                fn fsm_default(host_type: usize) -> ::core::option::Option<FsmHostValue> {
                    use fsm_rt::NoDefault as _;
                    match host_type { #(#defaults)* _ => #none }
                }

                #vars
            }

            #[doc(hidden)]
            impl<FsmHost: Host + ?::core::marker::Sized> fsm_rt::ReloadableWith<FsmHost> for #brain { #host }

            #one_leaf
        }
    }

    fn live_constants(&self) -> TokenStream {
        let (machine, sources) = (self.machine, self.sources);
        let links_from = |importer| {
            let links = sources.links.iter().filter(move |link| link.importer == importer);
            links.map(|Link { written, file, .. }| {
                let file = number(file.index());
                quote!((#written, #file))
            })
        };
        let files = sources.files().map(|file| {
            let (name, text, imports) = (sources.name(file), sources.text(file), links_from(Some(file)));
            let path = sources.path(file).unwrap_or(name.as_ref()).to_string_lossy();
            quote!(fsm_rt::BuiltFile { name: #name, path: #path, text: #text, imports: &[#(#imports),*] })
        });
        let (roots, initial_leaf) = (links_from(None), number(initial_leaf(machine)));
        let inputs = machine.inputs.values().map(|it| self.signature(&it.name, &[], Some(it.ty)));
        let sensors =
            machine.sensors.values().map(|it| self.signature(&it.name, &it.fields, Some(it.ty)));
        let actions = machine.actions.values().map(|it| self.signature(&it.name, &it.fields, None));

        let host_types = machine.host_types().into_iter().map(|id| {
            let HostType { name: Symbol { text, .. }, rust, .. } = &self.program.host_types[id];
            quote!((#text, #rust))
        });
        quote! {
            const FSM_FILES: &'static [fsm_rt::BuiltFile] = &[#(#files),*];
            const FSM_ROOTS: &'static [(&'static str, usize)] = &[#(#roots),*];
            const FSM_INPUTS: &'static [fsm_rt::Signature] = &[#(#inputs),*];
            const FSM_SENSORS: &'static [fsm_rt::Signature] = &[#(#sensors),*];
            const FSM_ACTIONS: &'static [fsm_rt::Signature] = &[#(#actions),*];
            const FSM_HOST_TYPES: &'static [(&'static str, &'static str)] = &[#(#host_types),*];
            const FSM_LEAVES: &'static [State] = &State::ALL;
            const FSM_INITIAL_LEAF: usize = #initial_leaf;
        }
    }

    fn live_vars(&self) -> TokenStream {
        let (blank, some, none) = (self.blank_vars(), some(), none());
        let (mut reads, mut writes) = (Vec::new(), Vec::new());
        for &id in &self.machine.states[StateId::ROOT].vars {
            let var = &self.machine.vars[id];
            let (index, name) = (number(id.index()), names::of(&var.name));
            let (dynamic, value) = (
                self.to_dynamic(&quote!(vars.#name), var.ty),
                self.out_of_dynamic(&quote!(given), var.ty),
            );
            reads.push(quote!(#index => #some(#dynamic),));
            writes.push(quote!(#index => vars.#name = #value,));
        }
        let host_values = self.machine.host_types().into_iter().map(|id| self.host_value(id));
        quote! {
            fn fsm_as_any(value: &mut FsmHostValue) -> &mut dyn ::core::any::Any {
                match *value { #(FsmHostValue::#host_values(ref mut value) => value,)* }
            }

            fn fsm_blank_vars() -> Vars { #blank }

            fn fsm_var(vars: &Vars, index: usize) -> ::core::option::Option<FsmValue> {
                match index { #(#reads)* _ => #none }
            }

            fn fsm_set_var(vars: &mut Vars, index: usize, given: FsmValue) -> ::core::option::Option<()> {
                match index { #(#writes)* _ => return #none }
                #some(())
            }
        }
    }

    fn live_host(&self) -> TokenStream {
        let (machine, some, none) = (self.machine, some(), none());
        let arm = |index: usize, name: &Symbol, fields: &[Field], result: Option<Type>| {
            let (index, name, values) =
                (number(index), self.host_method(name), self.out_of_values(fields));
            let call = quote!(#name(host, #(#values),*));
            match result.map(|ty| self.to_dynamic(&call, ty)) {
                Some(value) => quote!(#index => #some(#value),),
                None => quote!(#index => { #call; #some(()) }),
            }
        };
        let inputs =
            machine.inputs.iter().map(|(id, it)| arm(id.index(), &it.name, &[], Some(it.ty)));
        let sensors = machine
            .sensors
            .iter()
            .map(|(id, it)| arm(id.index(), &it.name, &it.fields, Some(it.ty)));
        let actions =
            machine.actions.iter().map(|(id, it)| arm(id.index(), &it.name, &it.fields, None));
        quote! {
            fn fsm_params(host: &FsmHost) -> &Params { Host::params(host) }

            fn fsm_input(host: &FsmHost, index: usize) -> ::core::option::Option<FsmValue> {
                match index { #(#inputs)* _ => #none }
            }

            fn fsm_sense(host: &mut FsmHost, index: usize, values: &[FsmValue]) -> ::core::option::Option<FsmValue> {
                match index { #(#sensors)* _ => #none }
            }

            fn fsm_act(host: &mut FsmHost, index: usize, values: &[FsmValue]) -> ::core::option::Option<()> {
                match index { #(#actions)* _ => #none }
            }

            fn fsm_roll(host: &mut FsmHost) -> ::core::option::Option<f32> { Host::fsm_roll(host) }

            fn fsm_tracer(host: &mut FsmHost) -> ::core::option::Option<&mut dyn fsm_rt::Tracer> {
                Host::fsm_tracer(host)
            }
        }
    }
}

/// The place among the leaves of one in which the machine can start.
fn initial_leaf(machine: &Machine) -> usize {
    let mut state = StateId::ROOT;
    while !machine.states[state].is_written_leaf() {
        let first = machine.states[state].children[0];
        let initial = machine.states[state].initial.as_ref();
        state = initial.map_or(first, |target| machine.ends(target)[0].state);
    }
    machine.states.values().take(state.index()).filter(|it| it.is_written_leaf()).count()
}
