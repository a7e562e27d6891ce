//! Checks that braces match and that no brackets nest too deeply, before anything recurses.

use super::braces::{Brace, Suspects};
use super::repair::Mistake;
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
    place: Brace,
    /// How many of each [`Nest`] are open, this one included.
    depths: [usize; 3],
}

pub struct Indentation {
    /// Each `}` is indented as its `{` is.
    pub is_tidy: bool,
}

pub fn check(tokens: &Tokens) -> Result<Indentation, Box<Mistake>> {
    let mut open: Vec<Open> = Vec::new();
    let mut suspects = Suspects::default();
    let mut keyword = None;
    let mut indentation = 0;
    for index in 0..tokens.len() {
        let token = tokens.get(index);
        let own_indentation = tokens.indentation(index);
        indentation = own_indentation.unwrap_or(indentation);
        let place = Brace { index, indentation };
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
                    return Err(Mistake::unsure(nest.too_deep(token.span)).into());
                }
                open.push(Open { bracket: token.text, place, depths });
            }
            ")" if innermost == Some("(") => drop(open.pop()),
            "]" if innermost == Some("[") => drop(open.pop()),
            // An unclosed `(` is left to the grammar.
            ";" => while open.pop_if(|open| open.bracket == "(").is_some() {},
            "}" => {
                while open.pop_if(|open| open.bracket != "{").is_some() {}
                let Some(opening) = open.pop() else {
                    return Err(suspects.blame_unopened(tokens, index).into());
                };
                suspects.note_pair(opening.place, place, own_indentation.is_some());
            }
            _ => {}
        }
        if matches!(token.text, "{" | "}" | ";") {
            keyword = None;
        } else if token.kind == Kind::Word && matches!(innermost, None | Some("{")) {
            keyword = keyword.or(Some(token.text));
        }
    }
    match open.into_iter().rfind(|open| open.bracket == "{") {
        Some(last) => Err(suspects.blame_unclosed(tokens, last.place).into()),
        None => Ok(Indentation { is_tidy: suspects.is_empty() }),
    }
}
