//! `#[serde]` for an interface. A `Brain` is saved exactly as its machine is, and an `Event` as any
//! member's, since a save names the machine and the event anyway.

use proc_macro2::TokenStream;
use quote::quote;

use super::Roster;
use super::brain::BrainEnum;
use crate::codegen::extras::serde_impls;

impl Roster<'_> {
    pub(super) fn serde_of_kind_and_event(&self) -> TokenStream {
        let (serde, member) = (quote!(fsm_rt::save::serde), &self.members[0].module);
        let kind = serde_impls(
            &quote!(Kind),
            &serde,
            &quote!(serializer.serialize_str(self.name())),
            &quote!(fsm_rt::save::deserialize_kind(deserializer)),
        );
        let events = self.module.machine.events.values();
        let arms = events.map(|event| {
            let event = self.module.event_with_locals(event);
            quote!(#member::Event::#event => ::core::result::Result::Ok(Self::#event),)
        });
        let refusal = format!("`{}` does not have this event", self.module.machine.name.text);
        let event = serde_impls(
            &quote!(Event),
            &serde,
            &quote!(#serde::Serialize::serialize(&<#member::Event as ::core::convert::From<Self>>::from(*self), serializer)),
            &quote!(match <#member::Event as #serde::Deserialize>::deserialize(deserializer)? {
                #(#arms)*
                _ => ::core::result::Result::Err(#serde::de::Error::custom(#refusal)),
            }),
        );
        quote!(fsm_rt::if_serde! { #kind #event })
    }

    pub(super) fn serde_of_brain(
        &self,
        BrainEnum { name, types, is_live }: &BrainEnum,
    ) -> TokenStream {
        let (variants, bounds, serde) =
            (self.variants(), self.host_bounds(), quote!(fsm_rt::save::serde));
        let loads = types.iter().map(|ty| match is_live {
            true => quote!(<#ty>::fsm_load_unchanged),
            false => quote!(fsm_rt::save::load_unchanged),
        });
        let impls = serde_impls(
            &quote!(#name),
            &serde,
            &self.for_member(&quote!(#serde::Serialize::serialize(brain, serializer))),
            &quote!(fsm_rt::save::deserialize_with(deserializer, |save| match fsm_rt::save::kind_of(save)? {
                #(Kind::#variants => #loads(save).map(Self::#variants),)*
            })),
        );
        let save = self.for_member(&quote!(brain.save()));
        let items = quote! {
            impl #name {
                /// All that the machine holds, by name. Its own brain can load it too.
                ///
                /// # Errors
                ///
                /// If a value of a host type cannot be serialised, or would not come back equal.
                pub fn save(&self) -> ::core::result::Result<fsm_rt::save::Save, fsm_rt::save::Error> { #save }

                /// Loads a save of any kind, which may be of an earlier version of its machine, and
                /// reports what could not be kept.
                ///
                /// # Errors
                ///
                /// If the save is damaged, or its machine is none of the kinds.
                pub fn restore(host: &mut (impl #bounds), save: &fsm_rt::save::Save) -> ::core::result::Result<(Self, fsm_rt::save::Report), fsm_rt::save::Error> {
                    match fsm_rt::save::kind_of(save)? {
                        #(Kind::#variants => <#types>::restore(host, save).map(|(brain, report)| (Self::#variants(brain), report)),)*
                    }
                }
            }

            #impls
        };
        quote!(fsm_rt::if_serde! { #items })
    }
}
