//! Diagnostics as tokens that make rustc show them.

use fsm_dsl::diagnostic::{Diagnostic, Style, render};
use fsm_dsl::source::Sources;
use proc_macro::Span;
use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};

/// For a diagnostic in a file, which rustc cannot show itself: the message holds the lines.
pub fn in_file(diagnostic: &Diagnostic, sources: &Sources) -> String {
    let rendered = render(diagnostic, sources, Style::Plain);
    let (heading, excerpt) = rendered.split_once('\n').unwrap_or_default();
    let (_, message) = heading.split_once("]: ").unwrap_or_default();
    format!("{}\n{}", with_code(message, diagnostic), excerpt.trim_end())
}

pub fn inline(diagnostic: &Diagnostic, sources: &Sources) -> String {
    let mut lines = vec![with_code(&diagnostic.message, diagnostic)];
    // Away from its underline, "not found" would only repeat the message.
    if !matches!(&*diagnostic.label, "" | "not found") {
        lines.push(format!("= note: {}", diagnostic.label));
    }
    for &(span, ref label) in &diagnostic.related {
        let (line, column) = sources.line_column(span);
        lines.push(format!("= note: {}:{line}:{column}: {label}", sources.name(span.file)));
    }
    lines.extend(diagnostic.notes.iter().map(|note| format!("= note: {note}")));
    lines.extend(diagnostic.help.iter().map(|help| format!("= help: {help}")));
    lines.join("\n")
}

/// rustc shows the message under the tokens from `first` to `last`.
pub fn error(message: &str, (first, last): (Span, Span)) -> TokenStream {
    let name = quote_spanned!(first.into()=> compile_error!);
    let body = quote_spanned!(last.into()=> { #message });
    quote!(#name #body)
}

/// A macro cannot warn on stable Rust, but it can use something deprecated. For a field, rustc
/// underlines everything from its name to its value.
pub fn warning(code: &str, message: &str, (first, last): (Span, Span)) -> TokenStream {
    let declared = Ident::new(code, Span::call_site().into());
    let used = Ident::new(code, first.into());
    let value = quote_spanned!(last.into()=> ());
    quote! {
        const _: () = {
            struct FsmLint { #[deprecated(note = #message)] #declared: () }
            let _ = FsmLint { #used: #value };
        };
    }
}

/// A warning's code is shown as the name of what is deprecated.
fn with_code(message: &str, diagnostic: &Diagnostic) -> String {
    if diagnostic.is_error() {
        format!("{message} [{}]", diagnostic.code)
    } else {
        message.to_owned()
    }
}
