//! How a `Host` and an `Event` extend those of interfaces.

use proc_macro2::TokenStream;
use quote::quote;

use crate::codegen::module::Module;
use crate::codegen::names;
use crate::ir::*;

impl Module<'_> {
    /// The interface whose declarations this module is of, if it is no machine's.
    pub fn interface(&self) -> Option<InterfaceId> {
        self.program.interface_around(self.machine.span)
    }

    /// A test's copy has other types, so its `Host` has all methods itself.
    pub fn extended_interfaces(&self) -> Vec<InterfaceId> {
        let (all, own) = (self.machine.interfaces.iter().copied(), self.interface());
        all.filter(|&it| !self.is_test_copy && Some(it) != own).collect()
    }

    /// The interface whose `Host` has this method, if it is not in this module's.
    pub fn owner_of_method(&self, name: &Symbol) -> Option<InterfaceId> {
        let owner = self.program.interface_around(name.span);
        owner.filter(|_| !self.is_test_copy && owner != self.interface())
    }

    pub fn interface_module(&self, id: InterfaceId) -> TokenStream {
        let name = names::module(&self.program.interfaces[id].declarations);
        quote!(super::#name)
    }

    /// The path of the method for an input, a sensor or an action.
    pub fn host_method(&self, name: &Symbol) -> TokenStream {
        let module = self.owner_of_method(name).map(|id| self.interface_module(id)).into_iter();
        let name = names::of(name);
        quote!(#(#module::)* Host::#name)
    }

    pub(super) fn supertraits(&self) -> Vec<TokenStream> {
        let outermost = self.program.outermost_interfaces(&self.extended_interfaces());
        let modules = outermost.into_iter().map(|id| self.interface_module(id));
        modules.map(|module| quote!(#module::Host)).collect()
    }

    /// The default body of `fsm_roll`: the first answer that an interface gives.
    pub(super) fn inherited_roll(&self) -> TokenStream {
        match &self.supertraits()[..] {
            [] => names::none(),
            [first, rest @ ..] => {
                quote!(#first::fsm_roll(self) #(.or_else(|| #rest::fsm_roll(self)))*)
            }
        }
    }

    /// The same for `fsm_tracer`. It asks twice, since a borrow cannot be returned on a condition.
    pub(super) fn inherited_tracer(&self) -> TokenStream {
        match &self.supertraits()[..] {
            [] => names::none(),
            [rest @ .., last] => quote! {
                #(if #rest::fsm_tracer(self).is_some() { return #rest::fsm_tracer(self); })*
                #last::fsm_tracer(self)
            },
        }
    }

    pub(super) fn event_conversions(&self) -> TokenStream {
        let conversion = |id| {
            let module = self.interface_module(id);
            let events = self.program.interfaces[id].declarations.events.values();
            let events = events.map(|event| self.event_with_locals(event));
            quote! {
                impl ::core::convert::From<#module::Event> for Event {
                    #[inline]
                    fn from(event: #module::Event) -> Self {
                        match event { #(#module::Event::#events => Self::#events,)* }
                    }
                }
            }
        };
        self.extended_interfaces().into_iter().map(conversion).collect()
    }

    /// `Hit { damage: fsm_0 }`, which is both a pattern and an expression.
    pub fn event_with_locals(&self, Event { name, fields, .. }: &Event) -> TokenStream {
        let (name, locals) = (names::of(name), names::positional(fields));
        let fields = fields.iter().map(|field| names::of(&field.name));
        if locals.is_empty() { quote!(#name) } else { quote!(#name { #(#fields: #locals),* }) }
    }
}
