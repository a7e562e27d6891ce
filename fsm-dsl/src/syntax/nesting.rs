//! Makes braces match and checks that no brackets nest too deeply, before anything recurses.

use std::sync::Arc;

use super::braces::{Brace, Suspects};
use super::failure::Mistake;
use super::tokens::{Kind, Tokens};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits::NESTING;
use crate::source::Span;

/// Each one costs a pass over the file.
const MOST_BRACES_GUESSED: usize = 12;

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
    /// How many `if`s were waiting for their braces.
    ifs: usize,
}

/// The tokens with matching braces, and whether any that were added or removed are surely right.
pub fn balance(
    mut tokens: Arc<Tokens>,
    mistakes: &mut Vec<Mistake>,
) -> Option<(Arc<Tokens>, bool)> {
    let mut is_sure = true;
    for guesses in 0..=MOST_BRACES_GUESSED {
        let mistake = match check(&tokens) {
            // Guesses go by the indentation, so they count only if all of it is tidy.
            Ok(is_tidy) => return Some((tokens, is_sure && (is_tidy || guesses == 0))),
            Err(mistake) => *mistake,
        };
        let (all, has_fix) = (0..tokens.len(), mistake.error.fix.is_some());
        let fixed = mistake.repair.as_ref().and_then(|fix| tokens.fixed(all.clone(), &all, fix));
        mistakes.extend(is_sure.then_some(mistake));
        is_sure &= has_fix;
        tokens = Arc::new(fixed?);
    }
    None
}

/// Gives whether each `}` is indented as its `{` is.
fn check(tokens: &Tokens) -> Result<bool, Box<Mistake>> {
    let mut open: Vec<Open> = Vec::new();
    let mut suspects = Suspects::default();
    let mut keyword = None;
    // The condition of an `if` can begin with another, so these nest without brackets.
    let mut ifs = 0_usize;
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
                open.push(Open { bracket: token.text, place, depths, ifs });
                ifs = ifs.saturating_sub(usize::from(token.text == "{"));
            }
            "if" if ifs >= NESTING => {
                return Err(Mistake::unsure(Nest::Expressions.too_deep(token.span)).into());
            }
            "if" => ifs += 1,
            ")" if innermost == Some("(") => drop(open.pop()),
            "]" if innermost == Some("[") => drop(open.pop()),
            // An unclosed `(` is left to the grammar.
            ";" => {
                while open.pop_if(|open| open.bracket == "(").is_some() {}
                ifs = 0;
            }
            "}" => {
                while open.pop_if(|open| open.bracket != "{").is_some() {}
                let Some(opening) = open.pop() else {
                    return Err(suspects.blame_unopened(tokens, index).into());
                };
                let goes_on = [1, 2].map(|ahead| tokens.get(index + ahead).text) == ["else", "{"];
                ifs = opening.ifs.saturating_sub(usize::from(!goes_on));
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
        None => Ok(suspects.is_empty()),
    }
}
