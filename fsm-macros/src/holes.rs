//! Holes stand for the parts of an expansion that need the tokens of the call: its spans and its
//! `$crate`. With holes in their place, an expansion can be kept as text.

use std::ops::Range;

use fsm_dsl::codegen::two_modules_deeper;
use proc_macro::{Group, TokenStream, TokenTree};
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::{Ident, LitInt, LitStr};

use crate::inline::Origin;
use crate::input::Input;
use crate::report;

/// A part of the call: bytes of its inline text, or the position of a path, as an empty range.
pub type Place = Range<usize>;

struct Hole {
    /// `runtime`, `host_type`, `error`, or the code of a warning.
    kind: Ident,
    place: Place,
    text: String,
}

pub fn runtime() -> proc_macro2::TokenStream {
    hole("runtime", 0..0, "")
}

pub fn host_type(place: Place, rust: &str) -> proc_macro2::TokenStream {
    hole("host_type", place, rust)
}

pub fn error(place: Place, message: &str) -> proc_macro2::TokenStream {
    hole("error", place, message)
}

pub fn warning(code: &str, place: Place, message: &str) -> proc_macro2::TokenStream {
    hole(code, place, message)
}

fn hole(kind: &str, Range { start, end }: Place, text: &str) -> proc_macro2::TokenStream {
    let kind = quote::format_ident!("{kind}");
    quote!(fsm_hole(#kind #start #end #text))
}

impl Parse for Hole {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let number = || input.parse::<LitInt>()?.base10_parse();
        let (kind, place) = (input.parse()?, number()?..number()?);
        Ok(Self { kind, place, text: input.parse::<LitStr>()?.value() })
    }
}

/// Each token that is looked at costs time, so this looks only into modules.
pub fn fill(tokens: TokenStream, input: &Input, runtime: &TokenStream) -> TokenStream {
    let (mut filled, mut tokens) = (Vec::new(), tokens.into_iter());
    let mut is_module = false;
    while let Some(token) = tokens.next() {
        match &token {
            TokenTree::Ident(word) => match &*word.to_string() {
                "fsm_hole" => {
                    let Some(TokenTree::Group(hole)) = tokens.next() else { unreachable!() };
                    let hole: Hole = syn::parse(hole.stream()).expect("a hole is well formed");
                    filled.extend(hole.filling(input, runtime));
                    continue;
                }
                word => is_module |= word == "mod",
            },
            TokenTree::Group(body) if std::mem::take(&mut is_module) => {
                let inside = fill(body.stream(), input, runtime);
                filled.push(Group::new(body.delimiter(), inside).into());
                continue;
            }
            _ => {}
        }
        filled.push(token);
    }
    filled.into_iter().collect()
}

impl Hole {
    fn filling(self, input: &Input, runtime: &TokenStream) -> TokenStream {
        let Self { kind, place, text } = self;
        match &*kind.to_string() {
            "runtime" => runtime.clone(),
            "host_type" => {
                let rust = located(text.parse().unwrap_or_default(), &mut input.origins(place));
                two_modules_deeper(rust).into()
            }
            "error" => report::error(&text, input.spans(place)).into(),
            code => report::warning(code, &text, input.spans(place)).into(),
        }
    }
}

/// Shows each token, and each bracket, at the next of `places`. Names resolve as they did.
fn located(
    tokens: proc_macro2::TokenStream,
    places: &mut dyn Iterator<Item = Origin>,
) -> proc_macro2::TokenStream {
    let locate = |mut token: proc_macro2::TokenTree| -> proc_macro2::TokenStream {
        let span = match places.next() {
            Some(Origin { dollar_crate: Some(original), .. }) => {
                return TokenStream::from(original).into();
            }
            Some(Origin { span, .. }) => token.span().located_at(span.into()),
            None => token.span(),
        };
        if let proc_macro2::TokenTree::Group(group) = &token {
            let inside = located(group.stream(), places);
            token = proc_macro2::Group::new(group.delimiter(), inside).into();
            let _closing_bracket = places.next();
        }
        token.set_span(span);
        token.into()
    };
    tokens.into_iter().map(locate).collect()
}
