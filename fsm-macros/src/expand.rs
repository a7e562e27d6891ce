//! From the macro's input to its output.

use std::collections::BTreeSet;
use std::iter;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use fsm_dsl::codegen::{Destination, Options, generate_for};
use fsm_dsl::diagnostic::Diagnostic;
use fsm_dsl::ir::HostType;
use fsm_dsl::source::{FileId, Sources};
use fsm_dsl::{Compilation, compile, rust_name, syntax};
use proc_macro::Span;
use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::parse::Parser;

use crate::files::{self, Files};
use crate::inline::{InlineText, Origin};
use crate::input::{self, Input, PathLiteral};
use crate::rebuild;
use crate::report::Report;

pub fn expand(input: proc_macro::TokenStream, runtime: &TokenStream, record: bool) -> TokenStream {
    let attempt = AssertUnwindSafe(|| match input::parse.parse(input)? {
        (Input::Files(literals), options) => {
            expand_files(&literals, runtime, Options { record, ..options })
        }
        (Input::Inline(inline), options) => {
            Ok(expand_inline(&inline, runtime, Options { record, ..options }))
        }
    });
    let outcome = catch_unwind(attempt).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str);
        let cause = cause.or(panic.downcast_ref::<&str>().copied()).unwrap_or("unknown cause");
        let help = "this is a bug in fsm-lang; please report it with the text that was compiled";
        Err(input::error(Span::call_site().into(), &format!("internal error: {cause}"), help))
    });
    outcome.unwrap_or_else(syn::Error::into_compile_error)
}

fn expand_files(
    literals: &[PathLiteral],
    runtime: &TokenStream,
    options: Options,
) -> syn::Result<TokenStream> {
    let paths = literals.iter().map(files::find).collect::<Result<Vec<PathBuf>, _>>()?;
    let loader = Files::default();
    let compilation = compile(&paths, &loader);
    let sources = &compilation.sources;
    let identities: Vec<_> = paths.iter().map(|path| path.canonicalize().ok()).collect();
    // Files are numbered as they are met, so an imported one follows the named one that needs it.
    let literal_for = |file: FileId| {
        let mut earlier = (0..=file.0).rev().map(|file| sources.path(FileId(file)));
        let index =
            earlier.find_map(|path| identities.iter().position(|named| named.as_deref() == path));
        literals[index.unwrap_or(0)].span
    };
    let report = |diagnostic: &Diagnostic| {
        Report::in_file(diagnostic, sources, literal_for(diagnostic.span.file))
    };
    let locate = |host_type: &HostType, tokens| {
        located(tokens, &mut iter::repeat(literal_for(host_type.rust_span.file).into()))
    };
    Ok(output(&compilation, &loader, &report, &locate, runtime, options))
}

fn expand_inline(inline: &InlineText, runtime: &TokenStream, options: Options) -> TokenStream {
    let (start, _) = inline.spans(0..0);
    let (loader, path) = Files::with_inline(&inline.text, start);
    let compilation = compile(&[path], &loader);
    let sources = &compilation.sources;
    let report = |diagnostic: &Diagnostic| match diagnostic.span.file {
        FileId(0) => Report::inline(diagnostic, sources, inline.spans(diagnostic.span.range())),
        _ => Report::in_file(diagnostic, sources, start),
    };
    let locate = |host_type: &HostType, tokens| match host_type.rust_span.file {
        FileId(0) => located(tokens, &mut inline.origins(host_type.rust_span.range())),
        _ => located(tokens, &mut iter::repeat(start.into())),
    };
    output(&compilation, &loader, &report, &locate, runtime, options)
}

/// Shows each token, and each bracket, at the next of `places`. Names resolve as they did.
fn located(tokens: TokenStream, places: &mut dyn Iterator<Item = Origin>) -> TokenStream {
    let locate = |mut token: TokenTree| -> TokenStream {
        let span = match places.next() {
            Some(Origin { dollar_crate: Some(original), .. }) => {
                return proc_macro::TokenStream::from(original).into();
            }
            Some(Origin { span, .. }) => token.span().located_at(span.into()),
            None => token.span(),
        };
        if let TokenTree::Group(group) = &token {
            token = Group::new(group.delimiter(), located(group.stream(), places)).into();
            let _closing_bracket = places.next();
        }
        token.set_span(span);
        token.into()
    };
    tokens.into_iter().map(locate).collect()
}

fn output(
    Compilation { sources, diagnostics, program }: &Compilation,
    files: &Files,
    report: &dyn Fn(&Diagnostic) -> Report,
    locate: &dyn Fn(&HostType, TokenStream) -> TokenStream,
    runtime: &TokenStream,
    options: Options,
) -> TokenStream {
    let mut tokens = rebuild::on_change_of(&files.found.borrow());
    let first_error = diagnostics.iter().position(Diagnostic::is_error);
    for (index, diagnostic) in diagnostics.iter().enumerate() {
        tokens.extend(match diagnostic.is_error() {
            true if Some(index) == first_error => stand_ins(sources, &report(diagnostic)),
            true => report(diagnostic).to_error(),
            false => report(diagnostic).to_warning(diagnostic.code.name()),
        });
    }
    tokens.extend(program.iter().map(|program| {
        generate_for(Destination::Macro { locate }, program, sources, runtime, options)
    }));
    tokens
}

/// Shows the error, and keeps rustc quiet about each use of the modules and enums that could not be
/// generated. They are imported from a module that failed to expand, and rustc says nothing more
/// about such a name, or about any path through it.
fn stand_ins(sources: &Sources, error: &Report) -> TokenStream {
    let mut names = BTreeSet::new();
    for text in sources.files().map(|file| sources.text(file)) {
        let modules = ["machine", "interface"].map(|word| syntax::names_behind(word, text));
        names.extend(modules.iter().flatten().map(|name| rust_name::module(name)));
        names
            .extend(syntax::names_behind("enum", text).iter().map(|name| rust_name::escaped(name)));
    }
    // A name that the call itself begins with would make the call ambiguous.
    names.retain(|name| !matches!(&**name, "fsm_lang" | "fsm_macros"));
    let Some(first) = names.first() else { return error.to_error() };
    let (module, error) =
        (format_ident!("fsm_failed_{}", first.trim_start_matches("r#")), error.to_error());
    let names = names.iter().map(|name| format_ident!("{name}"));
    quote! {
        mod #module { #error }
        pub use #module::{#(#names),*};
    }
}
