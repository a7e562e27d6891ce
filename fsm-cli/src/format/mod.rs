//! The formatter, which changes nothing but the white space between tokens and comments.
//!
//! `structure` reads off the tree where a line may break, and writes that into a `plan`.
//! [`print`] follows the plan, and puts back the comments of each `gap`. `saved` restores the
//! file's line ends.

mod gap;
mod plan;
mod print;
mod saved;
mod structure;

use fsm_dsl::diagnostic::{Code, Diagnostic};
use fsm_dsl::limits::FILE_BYTES;
use fsm_dsl::source::{FileId, Sources, Span, decode};
use fsm_dsl::syntax;
pub use saved::appended;

const FILE: FileId = FileId(0);

/// Why a file cannot be formatted.
#[derive(Debug)]
pub struct Refusal {
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
}

/// The file's new contents. `name` is what a refusal calls it.
pub fn format(name: &str, bytes: &[u8]) -> Result<Vec<u8>, Refusal> {
    let decoded = decode(FILE, bytes);
    let text = &decoded.text;
    let formatted = match decoded.error {
        Some(error) => Err(vec![error]),
        None => format_text(text).and_then(|text| within_limit(saved::replaced(bytes, &text))),
    };
    formatted.map_err(|mut diagnostics| {
        diagnostics.sort_by_key(|diagnostic| diagnostic.span);
        let mut sources = Sources::default();
        sources.add(name.to_owned(), None, decoded.text);
        Refusal { sources, diagnostics }
    })
}

/// Gives lines that end in `\n`.
fn format_text(text: &str) -> Result<String, Vec<Diagnostic>> {
    let (tree, errors) = syntax::parse(FILE, text);
    if !errors.is_empty() {
        return Err(errors);
    }
    let plan = structure::plan(&tree, &tree.tokens);
    Ok(print::print(text, &tree.tokens, plan).replace("\r\n", "\n"))
}

fn within_limit(bytes: Vec<u8>) -> Result<Vec<u8>, Vec<Diagnostic>> {
    if bytes.len() <= FILE_BYTES {
        return Ok(bytes);
    }
    let message = format!("formatted, this file would be larger than {} MiB", FILE_BYTES >> 20);
    let error = Diagnostic::new(Code::Limit, Span::new(FILE, 0..0), message);
    Err(vec![error.help("split it into several files, and join them with `import`")])
}
