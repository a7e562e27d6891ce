//! Generated code as text for people.

use std::{panic, thread};

use fsm_dsl::codegen::{Destination, generate_for};
use fsm_dsl::ir::Program;
use fsm_dsl::source::{Sources, is_disruptive};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;

/// syn recurses, and on Windows the main thread has a megabyte.
const STACK_BYTES: usize = 256 << 20;

pub struct Options<'a> {
    pub runtime: &'a str,
    pub traces: bool,
}

pub fn readable(program: &Program, sources: &Sources, options: &Options) -> Result<String, String> {
    let write = || {
        let text = Destination::Text { traces: options.traces };
        let mut code = String::new();
        syn::parse_str(options.runtime)
            .map(|runtime| generate_for(text, program, sources, &runtime, Default::default()))
            .and_then(|items| write_items(items, "", &mut code))
            .map_err(|cause| format!("the output is not Rust: {cause}"))?;
        Ok(code)
    };
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, write);
        let outcome = thread.map_or_else(|_| Ok(write()), |thread| thread.join());
        outcome.unwrap_or_else(|cause| panic::resume_unwind(cause))
    })
}

/// Goes module by module, since a syntax tree takes many times the memory of its tokens.
fn write_items(items: TokenStream, indent: &str, code: &mut String) -> syn::Result<()> {
    let unparse = |tokens| syn::parse2(tokens).map(|file| prettyplease::unparse(&file));
    let mut pending = Vec::new();
    for token in items {
        match (&pending[..], token) {
            ([.., TokenTree::Ident(word), _], TokenTree::Group(body))
                if word == "mod" && body.delimiter() == Delimiter::Brace =>
            {
                let up_to_body = unparse(quote!(#(#pending)* {}))?;
                pending.clear();
                write_lines(up_to_body.trim_end_matches(['}', '\n']), indent, code);
                write_items(body.stream(), &format!("{indent}    "), code)?;
                write_lines("}", indent, code);
            }
            (_, token) => pending.push(token),
        }
    }
    write_lines(&unparse(TokenStream::from_iter(pending))?, indent, code);
    Ok(())
}

/// Puts an empty line before each item that follows another.
fn write_lines(lines: &str, indent: &str, code: &mut String) {
    const OPENINGS: [&str; 9] =
        ["///", "#[", "pub ", "fn ", "impl", "mod ", "struct ", "enum ", "use "];
    for line in lines.lines() {
        let previous = code.lines().next_back().unwrap_or_default();
        let opens_item = OPENINGS.iter().any(|it| line.trim_start().starts_with(it));
        if opens_item && previous.ends_with(['}', ';']) && !previous.trim_start().starts_with("//")
        {
            code.push('\n');
        }
        match line.split_once("///") {
            // rustc refuses a mark of text direction in a comment, but takes it as an escape.
            Some((gap, doc)) if gap.trim().is_empty() && doc.contains(is_disruptive) => {
                code.extend([indent, gap, &format!("#[doc = {doc:?}]\n")]);
            }
            _ => code.extend([indent, line, "\n"]),
        }
    }
}
