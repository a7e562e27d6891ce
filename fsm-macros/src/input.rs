//! What stands between the macro's brackets.

use fsm_dsl::codegen;
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Error, Ident, Lit, Meta, Result, Token};

use crate::holes::Place;
use crate::inline::{InlineText, Origin};

const USAGE: &str = "name files, as in `fsm!(\"src/guard.fsm\")`, or write a `machine` in the call";

pub enum Input {
    Files(Vec<PathLiteral>),
    Inline(InlineText),
}

impl Input {
    /// The first and the last token of a place.
    pub fn spans(&self, place: Place) -> (proc_macro::Span, proc_macro::Span) {
        match self {
            Self::Files(literals) => (literals[place.start].span, literals[place.start].span),
            Self::Inline(inline) => inline.spans(place),
        }
    }

    /// Where to show each token of the text that a place stands for.
    pub fn origins(&self, place: Place) -> Box<dyn Iterator<Item = Origin> + '_> {
        match self {
            Self::Inline(inline) if !place.is_empty() => Box::new(inline.origins(place)),
            _ => Box::new(std::iter::repeat(self.spans(place).0.into())),
        }
    }
}

pub struct PathLiteral {
    pub path: String,
    pub span: proc_macro::Span,
}

/// The attributes at the start of the call.
#[derive(Clone, Copy, Default, Hash)]
pub struct Options {
    pub code: codegen::Options,
    pub prove: bool,
}

impl Options {
    fn turn_on(&mut self, name: &str) -> bool {
        self.prove |= name == "prove";
        name == "prove" || self.code.turn_on(name)
    }
}

pub fn parse(input: ParseStream) -> Result<(Input, Options)> {
    let (mut options, mut first_option) = (Options::default(), None);
    while let Ok((span, entries)) = attribute(&input.fork())
        && entries.iter().all(|entry| options.turn_on(&entry.to_token_stream().to_string()))
    {
        first_option.get_or_insert(span);
        attribute(input)?;
    }
    match (subject(input)?, first_option) {
        (Input::Inline(_), Some(span)) if options.code.live => {
            let help = "move the machine to a file: `fsm!(#[live] \"src/guard.fsm\")`";
            Err(error(span, "`#[live]` needs a file to watch", help))
        }
        (_, Some(span)) if options.prove && !cfg!(feature = "prove") => {
            let help = "add `features = [\"prove\"]` to the dependency in `Cargo.toml`";
            Err(error(span, "`#[prove]` needs the cargo feature `prove`", help))
        }
        (subject, _) => Ok((subject, options)),
    }
}

/// `#[serde, live]` is one attribute with two entries.
fn attribute(input: ParseStream) -> Result<(Span, Punctuated<Meta, Token![,]>)> {
    input.parse::<Token![#]>()?;
    let entries;
    let brackets = syn::bracketed!(entries in input);
    Ok((brackets.span.join(), Punctuated::parse_terminated(&entries)?))
}

fn subject(input: ParseStream) -> Result<Input> {
    // An attribute that is no option belongs to the first item of inline text.
    let ahead = input.fork();
    let attributes: Vec<_> =
        std::iter::from_fn(|| ahead.peek(Token![#]).then(|| attribute(&ahead).ok())?).collect();
    if ahead.is_empty() {
        return Err(error(Span::call_site(), "`fsm!` has nothing to compile", USAGE));
    }
    if ahead.peek(Lit) {
        return match attributes.first() {
            Some((span, entries)) => Err(no_option(*span, entries)),
            None => paths(input).map(Input::Files),
        };
    }
    if ahead.peek(Ident::peek_any) && ahead.peek2(Token![!]) {
        let help = "write the path as a plain string; it starts at the crate's root";
        return Err(error(ahead.span(), "`fsm!` cannot expand another macro", help));
    }
    let text: TokenStream = input.parse()?;
    if let [_, .., TokenTree::Punct(dot), TokenTree::Ident(last)] = &*Vec::from_iter(text.clone())
        && dot.as_char() == '.'
        && last == "fsm"
    {
        return Err(Error::new_spanned(text, format!("a path needs quotes\n= help: {USAGE}")));
    }
    Ok(Input::Inline(InlineText::new(text.into())))
}

fn paths(input: ParseStream) -> Result<Vec<PathLiteral>> {
    let mut paths = Vec::new();
    while !input.is_empty() {
        let (start, literal) = (input.span(), input.parse::<syn::LitStr>().ok());
        // Read as an import's path is, in which a backslash is a separator and no escape.
        let path = literal.and_then(|literal| {
            let path = fsm_dsl::syntax::path_in(&literal.token().to_string())?;
            Some(PathLiteral { path, span: literal.span().unwrap() })
        });
        paths.push(path.ok_or_else(|| error(start, "expected a path in quotes", USAGE))?);
        if input.parse::<Option<Token![,]>>()?.is_none() && !input.is_empty() {
            return Err(error(input.span(), "expected `,`", "put commas between the paths"));
        }
    }
    Ok(paths)
}

fn no_option(span: Span, entries: &Punctuated<Meta, Token![,]>) -> Error {
    let is_unknown = |it: &&Meta| !Options::default().turn_on(&it.to_token_stream().to_string());
    let name = entries.iter().find(is_unknown).map(Meta::path).to_token_stream().to_string();
    let help = match &*name {
        "allow" | "deny" => "write it in the file, before the machine or the member that it is for",
        "doc" => "write the comment in the file, before the machine",
        "serde" | "live" | "prove" => {
            let message = format!("the option `{name}` takes no arguments");
            return error(span, &message, &format!("write `#[{name}]`"));
        }
        _ => "the options are `#[serde]`, `#[live]` and `#[prove]`",
    };
    error(span, &format!("`fsm!` has no option `{name}`"), help)
}

pub fn error(span: Span, message: &str, help: &str) -> Error {
    Error::new(span, format!("{message}\n= help: {help}"))
}
