//! What stands where `fsm!` was called: the enums, and a module for each machine and interface.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};

use super::module::Module;
use super::roster::Roster;
use super::{Options, allowed_lints, consts, docs, extras, host_enum, names};
use crate::ir::*;
use crate::rust_name;
use crate::source::Sources;

/// Where generated code goes.
#[derive(Clone, Copy)]
pub enum Destination<'a> {
    /// `host_type` writes each host type, with the spans at which rustc is to report on it, and
    /// [`two_modules_deeper`].
    /// Without `has_tests`, what would stand under `#[cfg(test)]` is left out.
    Macro { host_type: &'a dyn Fn(&HostType) -> TokenStream, has_tests: bool },
    /// Into a file of the game's own.
    Text { traces: bool },
}

/// The items for a program, to be printed. `runtime` is the path of the crate that holds `support`.
pub fn generate(
    program: &Program,
    sources: &Sources,
    runtime: &TokenStream,
    options: Options,
) -> TokenStream {
    generate_for(Destination::Text { traces: true }, program, sources, runtime, options)
}

/// `runtime` and the host types stand only directly in a module, which is where `fsm!` looks for them.
pub fn generate_for(
    destination: Destination,
    program: &Program,
    sources: &Sources,
    runtime: &TokenStream,
    options: Options,
) -> TokenStream {
    let (allow, write_type, traces, has_tests) = match destination {
        Destination::Macro { host_type, has_tests } => (None, Some(host_type), true, has_tests),
        Destination::Text { traces } => (Some(allowed_lints::of_text()), None, traces, true),
    };
    let mut items = TokenStream::new();
    let mut exports = Vec::new();
    let mut has_copies = false;
    for (id, machine) in program.machines.iter() {
        let tests: Vec<&Test> = program.tests.iter().filter(|test| test.machine == id).collect();
        let module = |is_test_copy, options| Module {
            is_printed: write_type.is_none(),
            ..Module::new(program, sources, machine, is_test_copy, options, traces)
        };
        // In a test, a host value is a string.
        let needs_copy =
            !tests.is_empty() && (!machine.is_named || !machine.host_types().is_empty());
        if machine.is_named {
            let name = names::module(machine);
            let own_tests = if has_tests && !needs_copy { &tests[..] } else { &[] };
            let body = module(false, options).body(runtime, own_tests);
            let docs = docs::of_module(machine, sources);
            items.extend(quote! { #docs #allow pub mod #name { #body } });
            exports.push(name);
        }
        has_copies |= needs_copy;
        if needs_copy && has_tests {
            let name = names::ident(&rust_name::test_copy(&machine.name.text));
            let body = module(true, Options::default()).body(runtime, &tests);
            items.extend(
                quote! { #[cfg(test)] #allow mod #name { #![allow(clippy::explicit_auto_deref)] #body } },
            );
        }
    }
    let interfaces: Vec<_> = program.interfaces.values().filter(|it| it.is_generated).collect();
    for interface in &interfaces {
        let module = Module::new(program, sources, &interface.declarations, false, options, traces);
        let (name, roster) =
            (names::module(module.machine), Roster::new(module, interface, runtime));
        let (docs, body) = (roster.docs(), roster.body());
        items.extend(quote! { #docs #allow pub mod #name { #body } });
        exports.push(name);
    }
    if program.consts.is_empty()
        && program.enums.is_empty()
        && program.host_types.is_empty()
        && interfaces.is_empty()
        && !has_copies
    {
        return items;
    }
    // Inside a function, a module cannot name the items beside it, so all go in one more module.
    let wrapper = wrapper_name(program, sources);
    let enums = program.enums.values().map(|it| {
        if let Some(host) = &it.host {
            return host_enum::twin(it, host);
        }
        let (enumeration, impls) =
            (enumeration(it), options.serde.then(|| extras::enum_impls(program, it)));
        quote!(#enumeration #impls)
    });
    let host_enums = program.enums.values().filter_map(|it| it.host.as_ref());
    let host_types: Vec<_> = program.host_types.values().chain(host_enums).collect();
    let aliases = host_types.iter().map(|host_type| {
        let name = names::host_type(host_type);
        let rust = match write_type {
            Some(write_type) => write_type(host_type),
            None => two_modules_deeper(host_type.rust.parse().unwrap_or_default()),
        };
        quote! { pub type #name = #rust; }
    });
    let import = (!host_types.is_empty()).then(|| {
        quote! { #[allow(clippy::wildcard_imports)] use super::super::*; }
    });
    let support = options.serde.then(|| quote!(use #runtime::support as fsm_rt;));
    let consts = (!program.consts.is_empty()).then(|| consts::module(program, runtime)).into_iter();
    let const_names = program.consts.iter().map(|it| names::of(&it.name));
    let lints = allowed_lints::of_names();
    let enum_names =
        program.enums.values().filter(|it| it.host.is_none()).map(|it| names::of(&it.name));
    quote! {
        #allow
        pub use #wrapper::{#(fsm_types::#enum_names,)* #(fsm_consts::#const_names,)* #(#exports),*};

        mod #wrapper {
            #allow pub mod fsm_types { #lints #support #import #(#aliases)* #(#enums)* }
            #(#allow #consts)*
            #items
        }
    }
}

/// A name that no other call in the same place has.
fn wrapper_name(program: &Program, sources: &Sources) -> Ident {
    if let Some(machine) = program.machines.values().find(|machine| machine.is_named) {
        return names::ident(&rust_name::wrapper(&machine.name.text));
    }
    let bytes = sources.files().flat_map(|file| sources.text(file).bytes());
    let fnv = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    format_ident!("fsm_{:08x}", bytes.fold(0x811C_9DC5, fnv))
}

fn enumeration(Enum { name, variants, .. }: &Enum) -> TokenStream {
    let text = &name.text;
    let about = format!("The enum `{text}`, which the machines of this call of `fsm!` share.");
    let (docs, name) = (docs::comment_or(name, &about), names::of(name));
    let variants = variants.iter().enumerate().map(|(index, variant)| {
        let about = format!("What a machine writes as `{text}::{}`.", variant.text);
        let (docs, name) = (docs::comment_or(variant, &about), names::of(variant));
        let default = (index == 0).then(|| quote!(#[default]));
        quote!(#docs #default #name)
    });
    quote! {
        #docs
        // With whole paths, since this module sees the game's imports, which may hide these macros.
        #[derive(
            ::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug, ::core::default::Default,
            ::core::cmp::PartialEq, ::core::cmp::Eq, ::core::hash::Hash
        )]
        pub enum #name { #(#variants),* }
    }
}

/// Makes the paths that begin with `self` or `super` mean what they do at the call site.
pub fn two_modules_deeper(tokens: TokenStream) -> TokenStream {
    let mut deeper = TokenStream::new();
    let mut colons = 0;
    for token in tokens {
        let begins_path = colons < 2;
        colons = if matches!(&token, TokenTree::Punct(it) if it.as_char() == ':') {
            colons + 1
        } else {
            0
        };
        let span = token.span();
        deeper.extend(match token {
            TokenTree::Ident(word) if begins_path && word == "self" => {
                quote_spanned!(span=> super::super)
            }
            TokenTree::Ident(word) if begins_path && word == "super" => {
                quote_spanned!(span=> super::super::super)
            }
            TokenTree::Group(group) => {
                let mut group = Group::new(group.delimiter(), two_modules_deeper(group.stream()));
                group.set_span(span);
                quote!(#group)
            }
            token => token.into(),
        });
    }
    deeper
}
