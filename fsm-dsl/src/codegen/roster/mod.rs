//! The module of an interface: its `Host` and `Event`, and the `Kind` and `Brain` of its members.

mod brain;
mod kind;
mod serde;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::module::Module;
use super::{allowed_lints, docs, names};
use crate::ir::*;

pub struct Roster<'a> {
    /// That of the interface's declarations.
    module: Module<'a>,
    members: Vec<Member<'a>>,
    runtime: &'a TokenStream,
}

struct Member<'a> {
    machine: &'a Machine,
    /// Its variant in `Kind`, `State` and `Brain`.
    variant: Ident,
    module: TokenStream,
}

impl<'a> Roster<'a> {
    pub fn new(module: Module<'a>, interface: &Interface, runtime: &'a TokenStream) -> Self {
        let members = interface.members.iter().map(|&id| {
            let machine = &module.program.machines[id];
            let name = names::module(machine);
            Member { machine, variant: names::of(&machine.name), module: quote!(super::#name) }
        });
        Self { members: members.collect(), module, runtime }
    }

    pub fn docs(&self) -> TokenStream {
        let name = &self.module.machine.name;
        let about = format!(
            "The interface `{}`. A game implements its `Host` once, for all machines that have it.",
            name.text
        );
        docs::comment_and(name, &about)
    }

    pub fn body(&self) -> TokenStream {
        let (module, runtime) = (&self.module, self.runtime);
        let lints = [allowed_lints::of_machine(), allowed_lints::of_roster()];
        let (types, host, event) =
            (module.types_import(), module.host_trait(), module.event_type());
        let kind = self.kind_type();
        let brains = (!self.members.is_empty()).then(|| self.brain_types());
        quote! {
            #(#lints)*

            use #runtime::support as fsm_rt;
            #types

            #host #event #kind #brains
        }
    }

    fn variants(&self) -> Vec<&Ident> {
        self.members.iter().map(|member| &member.variant).collect()
    }

    /// Each variant, with a comment in which `{name}` stands for the machine's name.
    fn documented_variants(&self, about: &str) -> Vec<TokenStream> {
        let documented = |Member { machine, variant, .. }: &Member| {
            let docs = docs::line(&about.replace("{name}", &machine.name.text));
            quote!(#docs #variant)
        };
        self.members.iter().map(documented).collect()
    }
}
