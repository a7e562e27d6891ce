//! From the macro's input to its output.

use std::collections::BTreeSet;
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use fsm_dsl::codegen::{Destination, generate_for};
use fsm_dsl::diagnostic::Diagnostic;
use fsm_dsl::ir::HostType;
use fsm_dsl::source::{self, FileId, Sources};
use fsm_dsl::{Compilation, compile, rust_name, syntax};
use proc_macro::Span;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::parse::Parser;

use crate::cache::Entry;
use crate::files::{self, Files};
use crate::holes::{self, Place};
use crate::input::{self, Input, Options};
use crate::rustc::BUILD;
use crate::{rebuild, report};

pub fn expand(input: proc_macro::TokenStream, runtime: &TokenStream, record: bool) -> TokenStream {
    let attempt = AssertUnwindSafe(|| {
        let (input, mut options) = input::parse.parse(input)?;
        options.code.record = record;
        expand_call(&input, runtime, options)
    });
    let outcome = catch_unwind(attempt).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str);
        let cause = cause.or(panic.downcast_ref::<&str>().copied()).unwrap_or("unknown cause");
        let help = "this is a bug in fsm-lang; please report it with the text that was compiled";
        Err(input::error(Span::call_site().into(), &format!("internal error: {cause}"), help))
    });
    outcome.unwrap_or_else(syn::Error::into_compile_error)
}

fn expand_call(input: &Input, runtime: &TokenStream, options: Options) -> syn::Result<TokenStream> {
    let (mut files, paths, heading) = match input {
        Input::Files(literals) => {
            (Files::default(), literals.iter().map(files::find).collect::<Result<_, _>>()?, "")
        }
        Input::Inline(inline) => {
            let (files, path) = Files::with_inline(&inline.text, inline.spans(0..0).0);
            (files, vec![path], inline.text.split('{').next().unwrap_or_default().trim())
        }
    };
    let key = (&files.inline, files::crate_root(), fs::canonicalize(".").ok());
    let entry = Entry::of((&paths, heading, options), key);
    let text = entry.as_ref().and_then(|entry| entry.load(&files));
    let with_holes = match text {
        Some(text) => parsed(&text),
        None => {
            files = Files { inline: files.inline, ..Files::default() };
            let compilation = compile(&paths, &files);
            let tokens = output(&compilation, input, &paths, options);
            match entry.filter(|_| compilation.program.is_some()) {
                Some(entry) => {
                    let text = tokens.to_string();
                    entry.store(&files, &text);
                    // rustc is to get the same tokens as next time, or it would check them again.
                    parsed(&text)
                }
                None => tokens.into(),
            }
        }
    };
    let mut tokens = rebuild::on_change_of(&files.found.borrow());
    tokens.extend([TokenStream::from(holes::fill(with_holes, input, &runtime.clone().into()))]);
    Ok(tokens)
}

/// By rustc's own lexer, which is optimised.
fn parsed(text: &str) -> proc_macro::TokenStream {
    text.parse().expect("printed tokens can be read")
}

/// The expansion, with holes.
fn output(
    Compilation { sources, diagnostics, program }: &Compilation,
    input: &Input,
    paths: &[PathBuf],
    options: Options,
) -> TokenStream {
    let identities: Vec<_> = paths.iter().map(|path| path.canonicalize().ok()).collect();
    let is_inline =
        |span: source::Span| matches!(input, Input::Inline(_)) && span.file == FileId(0);
    let place = |span: source::Span| -> Place {
        if is_inline(span) {
            return span.range();
        }
        // Files are numbered as they are met, so an imported one follows the named one that needs it.
        let mut earlier = (0..=span.file.0).rev().map(|file| sources.path(FileId(file)));
        let index =
            earlier.find_map(|path| identities.iter().position(|named| named.as_deref() == path));
        index.map_or(0..0, |index| index..index)
    };
    let mut tokens = TokenStream::new();
    let first_error = diagnostics.iter().position(Diagnostic::is_error);
    for (index, diagnostic) in diagnostics.iter().enumerate() {
        let describe = if is_inline(diagnostic.span) { report::inline } else { report::in_file };
        let (place, message) = (place(diagnostic.span), describe(diagnostic, sources));
        tokens.extend(match diagnostic.is_error() {
            true if Some(index) == first_error => stand_ins(sources, holes::error(place, &message)),
            true => holes::error(place, &message),
            false => holes::warning(diagnostic.code.name(), place, &message),
        });
    }
    #[cfg(feature = "prove")]
    if let Some(program) = program.as_ref().filter(|_| options.prove) {
        let errors = crate::prove::errors(program, sources, is_inline);
        tokens.extend(errors.iter().map(|(span, message)| holes::error(place(*span), message)));
    }
    let host_type = &|it: &HostType| holes::host_type(place(it.rust_span), &it.rust);
    let has_tests = BUILD.as_ref().is_none_or(|build| build.has_tests);
    let destination = Destination::Macro { host_type, has_tests };
    tokens.extend(program.iter().map(|program| {
        generate_for(destination, program, sources, &holes::runtime(), options.code)
    }));
    tokens
}

/// Shows the error, and keeps rustc quiet about each use of the modules and enums that could not be
/// generated. They are imported from a module that failed to expand, and rustc says nothing more
/// about such a name, or about any path through it.
fn stand_ins(sources: &Sources, error: TokenStream) -> TokenStream {
    let mut names = BTreeSet::new();
    for text in sources.files().map(|file| sources.text(file)) {
        let modules = ["machine", "interface"].map(|word| syntax::names_behind(word, text));
        names.extend(modules.iter().flatten().map(|name| rust_name::module(name)));
        names
            .extend(syntax::names_behind("enum", text).iter().map(|name| rust_name::escaped(name)));
    }
    // A name that the call itself begins with would make the call ambiguous.
    names.retain(|name| !matches!(&**name, "fsm_lang" | "fsm_macros"));
    let Some(first) = names.first() else { return error };
    let module = format_ident!("fsm_failed_{}", first.trim_start_matches("r#"));
    let names = names.iter().map(|name| format_ident!("{name}"));
    quote! {
        mod #module { #error }
        pub use #module::{#(#names),*};
    }
}
