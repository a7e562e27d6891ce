//! What the author put between two tokens: comments, and the line ends around them.

use fsm_dsl::syntax::tokens::Tokens;

pub struct Gap<'a> {
    /// Each with the number of line ends before it.
    pub comments: Vec<(usize, &'a str)>,
    /// The number of line ends right before the token.
    pub line_ends: usize,
}

impl Gap<'_> {
    /// Whether it has comments that start or end a line, as they must go on doing.
    pub fn is_pinned(&self) -> bool {
        let starts_line = self.comments.iter().any(|&(line_ends, _)| line_ends > 0);
        starts_line || (!self.comments.is_empty() && self.line_ends > 0)
    }
}

/// The gap before each token, and the one before the end of the file.
pub fn gaps<'a>(source: &'a str, tokens: &Tokens) -> Vec<Gap<'a>> {
    let mut spans = tokens.comments.iter().map(|span| span.range()).peekable();
    let mut offset = 0;
    let line_ends = |from: usize, to: usize| source[from..to].matches('\n').count();
    let ranges = (0..tokens.len()).map(|index| tokens.get(index).span.range());
    let gap_before = |token: std::ops::Range<usize>| {
        let mut comments = Vec::new();
        while let Some(comment) = spans.next_if(|comment| comment.start < token.start) {
            comments.push((line_ends(offset, comment.start), trimmed(&source[comment.clone()])));
            offset = comment.end;
        }
        let gap = Gap { comments, line_ends: line_ends(offset, token.start) };
        offset = token.end;
        gap
    };
    ranges.chain(std::iter::once(source.len()..source.len())).map(gap_before).collect()
}

/// In a doc comment, spaces at the end are Markdown's line break.
fn trimmed(comment: &str) -> &str {
    if comment.starts_with("///") { comment } else { comment.trim_end() }
}

/// Moves a block comment's margin of stars under its start. Any other lines stay as they are.
pub fn realigned(comment: &str, indentation: &str) -> Option<String> {
    let (first, rest) = comment.split_once('\n').filter(|_| comment.starts_with("/*"))?;
    rest.split('\n').map(str::trim_start).try_fold(first.to_owned(), |text, line| {
        line.starts_with('*').then(|| text + "\n" + indentation + " " + line)
    })
}
