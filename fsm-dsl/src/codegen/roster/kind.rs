//! `Kind`, which names a member of an interface.

use proc_macro2::TokenStream;
use quote::quote;

use super::Roster;
use crate::codegen::names::number;

impl Roster<'_> {
    pub(super) fn kind_type(&self) -> TokenStream {
        let (variants, count) = (self.variants(), number(self.members.len()));
        let declared = self.documented_variants("The machine `{name}`.");
        let texts: Vec<_> = self.members.iter().map(|it| &it.machine.name.text).collect();
        // Former names come last, so that a name in use wins.
        let former = self.members.iter().flat_map(|member| {
            let names = self.module.program.former_names.get(&member.machine.name.span);
            names.into_iter().flatten().map(|name| (name, &member.variant))
        });
        let (former_texts, renamed): (Vec<_>, Vec<_>) = former.unzip();
        quote! {
            /// One of the machines that name this interface.
            #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
            pub enum Kind { #(#declared),* }

            impl Kind {
                /// Every kind, in the order written.
                pub const ALL: [Self; #count] = [#(Self::#variants),*];

                /// The machine's name, which `parse` turns back into the kind.
                #[must_use]
                pub const fn name(self) -> &'static str {
                    match self { #(Self::#variants => #texts,)* }
                }
            }

            impl ::core::fmt::Display for Kind {
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    f.pad(self.name())
                }
            }

            impl ::core::str::FromStr for Kind {
                type Err = fsm_rt::UnknownKind;

                fn from_str(name: &str) -> ::core::result::Result<Self, fsm_rt::UnknownKind> {
                    let former = [#((#former_texts, Self::#renamed)),*];
                    fsm_rt::kind_named(name, &[#(#texts),*], &Self::ALL, &former)
                }
            }
        }
    }
}
