//! Where an editor's cursor stands in the grammar. To complete a word, the editor puts [`CURSOR`]
//! in its place and parses the file again.

use super::grammar::List;
use super::keywords;

/// No declared name can be this one, because names that begin with `fsm_` are reserved.
pub const CURSOR: &str = "fsm_cursor";

/// The innermost element that holds [`CURSOR`].
pub struct Cursor {
    pub list: List,
    /// The element's text before the cursor.
    pub(super) typed: String,
    /// The element before it, if that is whole.
    pub(super) previous: String,
}

impl Cursor {
    /// Whether only attributes stand before it in the element.
    pub fn starts_element(&self) -> bool {
        self.typed.is_empty() || self.typed.ends_with(']')
    }

    /// The keywords that the grammar allows here, some of them twice.
    pub fn keywords(&self) -> Vec<&'static str> {
        let Self { list, typed, previous } = self;
        let fits = |word: &str, rest: &str| list.may_start_with(&format!("{typed} {word} {rest}"));
        // An `if` is whole without its `else`, which therefore looks like the next element.
        let continues_previous = |word: &&str| {
            let accepts = |rest| list.accepts(&format!("{previous} {typed} {word} {rest}"));
            *list == List::Statements && (accepts("{}") || accepts("_ {}"))
        };
        let mut found: Vec<_> = if self.starts_element() {
            list.keywords().collect()
        } else {
            // No word is reserved, so a keyword is a word that fits in a way that no name does.
            let mut rests = vec!["", "_", "{", "history _", "every state"];
            rests.retain(|rest| !fits("_", rest));
            let is_keyword = |word: &&str| rests.iter().any(|rest| fits(word, rest));
            keywords::INNER.iter().copied().filter(is_keyword).collect()
        };
        found.extend(keywords::INNER.iter().copied().filter(continues_previous));
        found
    }
}
