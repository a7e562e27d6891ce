//! What stands between the macro's brackets.

use fsm_dsl::codegen::Options;
use proc_macro::{Delimiter, Group, Span, TokenStream, TokenTree};

use crate::inline::InlineText;
use crate::report::Report;

const USAGE: &str = "name files, as in `fsm!(\"src/guard.fsm\")`, or write a `machine` in the call";

pub enum Input {
    Files(Vec<PathLiteral>),
    Inline(InlineText),
}

pub struct PathLiteral {
    pub path: String,
    pub span: Span,
}

pub fn parse(stream: TokenStream) -> Result<(Input, Options), Report> {
    let tokens: Vec<TokenTree> = stream.into_iter().collect();
    let (mut options, mut rest) = (Options::default(), tokens.as_slice());
    while let [hash, TokenTree::Group(brackets), behind @ ..] = rest
        && is_punct(hash, '#')
        && entries(brackets).all(|entry| options.turn_on(&entry))
    {
        rest = behind;
    }
    match subject(rest.iter().cloned().collect())? {
        Input::Inline(_) if options.live => {
            let help = "move the machine to a file: `fsm!(#[live] \"src/guard.fsm\")`";
            Err(Report::new(tokens[1].span(), "`#[live]` needs a file to watch", help))
        }
        input => Ok((input, options)),
    }
}

fn subject(stream: TokenStream) -> Result<Input, Report> {
    let tokens: Vec<TokenTree> = stream.clone().into_iter().map(unwrap_fragment).collect();
    let mut rest = tokens.as_slice();
    while let [hash, TokenTree::Group(_), behind @ ..] = rest
        && is_punct(hash, '#')
    {
        rest = behind;
    }
    match rest {
        [] => Err(Report::new(Span::call_site(), "`fsm!` has nothing to compile", USAGE)),
        [TokenTree::Literal(_), ..] if rest.len() < tokens.len() => Err(option(&tokens[1])),
        [TokenTree::Literal(_), ..] => paths(rest).map(Input::Files),
        [name @ TokenTree::Ident(_), bang, ..] if is_punct(bang, '!') => {
            let help = "write the path as a plain string; it starts at the crate's root";
            Err(Report::new(name.span(), "`fsm!` cannot expand another macro", help))
        }
        [first, .., dot, last] if is_punct(dot, '.') && last.to_string() == "fsm" => {
            Err(Report::new(first.span(), "a path needs quotes", USAGE).through(last.span()))
        }
        _ => Ok(Input::Inline(InlineText::new(stream))),
    }
}

fn paths(tokens: &[TokenTree]) -> Result<Vec<PathLiteral>, Report> {
    let entry = |entry: &[TokenTree]| {
        let span = entry[0].span();
        let Some(path) = fsm_dsl::syntax::path_in(&entry[0].to_string()) else {
            return Err(Report::new(span, "expected a path in quotes", USAGE));
        };
        match entry.get(1).filter(|separator| !is_punct(separator, ',')) {
            Some(other) => {
                Err(Report::new(other.span(), "expected `,`", "put commas between the paths"))
            }
            None => Ok(PathLiteral { path, span }),
        }
    };
    tokens.chunks(2).map(entry).collect()
}

/// What stands between the commas of an attribute.
fn entries(brackets: &Group) -> impl Iterator<Item = String> {
    let text = brackets.stream().to_string();
    let entries = text.strip_suffix(',').unwrap_or(&text).split(',');
    entries.map(|entry| entry.trim().to_owned()).collect::<Vec<_>>().into_iter()
}

/// The error for the `[…]` of an attribute that stands before the paths.
fn option(brackets: &TokenTree) -> Report {
    let unknown = match brackets {
        TokenTree::Group(group) => entries(group).find(|it| !Options::default().turn_on(it)),
        _ => None,
    };
    let entry = unknown.unwrap_or_default();
    let name = entry.split(['(', '=', ' ']).next().unwrap_or_default();
    let help = match name {
        "allow" | "deny" => "write it in the file, before the machine or the member that it is for",
        "doc" => "write the comment in the file, before the machine",
        "serde" | "live" => {
            let message = format!("the option `{name}` takes no arguments");
            return Report::new(brackets.span(), &message, &format!("write `#[{name}]`"));
        }
        _ => "the options are `#[serde]` and `#[live]`",
    };
    Report::new(brackets.span(), &format!("`fsm!` has no option `{name}`"), help)
}

/// A `$path:literal` from a macro of the user's comes in invisible brackets.
fn unwrap_fragment(token: TokenTree) -> TokenTree {
    if let TokenTree::Group(group) = &token
        && group.delimiter() == Delimiter::None
        && let Ok([only]) = <[TokenTree; 1]>::try_from(Vec::from_iter(group.stream()))
    {
        return unwrap_fragment(only);
    }
    token
}

pub fn is_punct(token: &TokenTree, character: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if *punct == character)
}
