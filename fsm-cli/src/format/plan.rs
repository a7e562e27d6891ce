//! Where spaces go and lines may break. Places are indices of tokens.

use std::ops::Range;

use fsm_dsl::syntax::tokens::Tokens;

pub struct Plan {
    /// The one before each token, and one before the end of the file.
    pub joints: Vec<Joint>,
    /// Runs of tokens that stay on one line if they can. Two are apart, or one holds the other.
    pub groups: Vec<Range<usize>>,
}

/// How a token follows the one before it. It belongs to the innermost group that holds both.
#[derive(Clone, Copy)]
pub struct Joint {
    pub is_spaced: bool,
    pub breaks: Breaks,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Breaks {
    OnlyForComments,
    /// If its group does not fit on the line.
    WithGroup,
    Always,
}

/// What the token is to its group, which settles its indentation and the blank lines before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Continuation,
    /// Stands under the group's start, as `else` does.
    Aligned,
    FirstElement,
    Element,
    Closer,
}

impl Plan {
    /// Spaces as far as neighbouring tokens tell, and no breaks.
    pub fn new(tokens: &Tokens) -> Self {
        let joint = |index| Joint {
            is_spaced: is_spaced(tokens.before(index).text, tokens.get(index).text),
            breaks: Breaks::OnlyForComments,
            role: Role::Continuation,
        };
        Self { joints: (0..=tokens.len()).map(joint).collect(), groups: Vec::new() }
    }

    pub fn set(&mut self, index: usize, breaks: Breaks, role: Role) {
        self.joints[index] = Joint { breaks, role, ..self.joints[index] };
    }
}

/// Takes each `-` for a sign, and each `(` behind a word for a call's.
fn is_spaced(left: &str, right: &str) -> bool {
    match (left, right) {
        // `1. ..2.`
        (_, ".." | "..=") => left.ends_with('.'),
        ("(" | "[" | "#" | "." | "::" | ".." | "..=" | "!" | "-", _) | ("{", "}") => false,
        (_, "(" | ")" | "]" | "," | ";" | ":" | "." | "::" | "%") => false,
        _ => true,
    }
}
