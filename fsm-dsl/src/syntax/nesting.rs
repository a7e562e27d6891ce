//! Checks that braces match and that no brackets nest too deeply, before anything recurses.

use super::error;
use super::tokens::{Kind, Tokens};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits::NESTING;
use crate::source::Span;

/// Each of these may nest [`NESTING`] deep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nest {
    States,
    Blocks,
    Expressions,
}

impl Nest {
    pub fn too_deep(self, span: Span) -> Diagnostic {
        let (what, help) = match self {
            Self::States => ("states nest", "put some of them side by side"),
            Self::Blocks => ("blocks nest", "use `else if`, or join conditions with `&&`"),
            Self::Expressions => ("brackets and operators nest", "take it apart with `let`"),
        };
        Diagnostic::new(Code::Limit, span, format!("{what} more than {NESTING} deep"))
            .label("the limit is passed here")
            .help(help)
    }
}

#[derive(Clone, Copy)]
struct Open<'a> {
    bracket: &'a str,
    /// The token's index.
    index: usize,
    /// That of the first token on its line.
    indentation: usize,
    /// How many of each [`Nest`] are open, this one included.
    depths: [usize; 3],
}

pub fn check(tokens: &Tokens) -> Option<Diagnostic> {
    let mut open: Vec<Open> = Vec::new();
    let mut suspects = Suspects::default();
    let mut keyword = None;
    let mut indentation = 0;
    for index in 0..tokens.len() {
        let token = tokens.get(index);
        let own_indentation = tokens.indentation(index);
        indentation = own_indentation.unwrap_or(indentation);
        let innermost = open.last().map(|open| open.bracket);
        match token.text {
            "{" | "(" | "[" => {
                let mut depths = open.last().map_or([0; 3], |open| open.depths);
                let nest = match (token.text, keyword) {
                    ("{", Some("state" | "parallel" | "final")) => Nest::States,
                    ("{", _) => Nest::Blocks,
                    _ => Nest::Expressions,
                };
                depths[nest as usize] += usize::from(!open.is_empty() || token.text != "{");
                if depths[nest as usize] > NESTING {
                    return Some(nest.too_deep(token.span));
                }
                open.push(Open { bracket: token.text, index, indentation, depths });
            }
            ")" if innermost == Some("(") => drop(open.pop()),
            "]" if innermost == Some("[") => drop(open.pop()),
            // An unclosed `(` is left to the grammar.
            ";" => while open.pop_if(|open| open.bracket == "(").is_some() {},
            "}" => {
                while open.pop_if(|open| open.bracket != "{").is_some() {}
                let Some(opening) = open.pop() else {
                    return Some(unopened(tokens, suspects.unopened.unwrap_or(index)));
                };
                suspects.note(opening, index, own_indentation);
            }
            _ => {}
        }
        if matches!(token.text, "{" | "}" | ";") {
            keyword = None;
        } else if token.kind == Kind::Word && matches!(innermost, None | Some("{")) {
            keyword = keyword.or(Some(token.text));
        }
    }
    let last = open.into_iter().rfind(|open| open.bracket == "{")?;
    Some(unclosed(tokens, suspects.unclosed.unwrap_or(last)))
}

/// The first braces whose indentation says that they were not meant as a pair.
#[derive(Default)]
struct Suspects<'a> {
    unclosed: Option<Open<'a>>,
    unopened: Option<usize>,
}

impl<'a> Suspects<'a> {
    fn note(&mut self, opening: Open<'a>, closing: usize, indentation: Option<usize>) {
        match indentation {
            Some(less) if less < opening.indentation => drop(self.unclosed.get_or_insert(opening)),
            Some(more) if more > opening.indentation => drop(self.unopened.get_or_insert(closing)),
            _ => {}
        }
    }
}

fn unclosed(tokens: &Tokens, opening: Open) -> Diagnostic {
    let ends_it = |&index: &usize| {
        let is_closing = tokens.get(index).text == "}";
        tokens
            .indentation(index)
            .is_some_and(|indentation| indentation < opening.indentation + usize::from(!is_closing))
    };
    let next = (opening.index + 1..tokens.len()).find(ends_it).unwrap_or(tokens.len());
    let last = tokens.before(next).span;
    let line = if tokens.line_start(next - 1) <= opening.index {
        " }".to_owned()
    } else {
        format!("\n{}}}", " ".repeat(opening.indentation))
    };
    error(tokens.get(opening.index).span, "this `{` is never closed")
        .related(last, "going by the indentation, it ends after this")
        .help("add a `}`")
        .fix(Span { start: last.end, ..last }, line)
}

fn unopened(tokens: &Tokens, index: usize) -> Diagnostic {
    let span = tokens.get(index).span;
    error(span, "this `}` closes nothing").help("remove it, or add the `{` that it belongs to")
}
