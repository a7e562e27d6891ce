//! Inline text, rebuilt from its tokens. `Span::source_text` would not do: it is `None` under
//! rust-analyzer, and wrong for tokens that another macro has put together.

use std::ops::Range;

use proc_macro::{Delimiter, Group, Spacing, Span, TokenStream, TokenTree};

/// Each token stands at the line and column that it has in the Rust file, wherever it can.
pub struct InlineText {
    pub text: String,
    tokens: Vec<(Range<usize>, Origin)>,
    /// Where the text ends, from 1.
    line: usize,
    column: usize,
    /// The last token was the start of an operator such as `->`.
    is_joint: bool,
}

/// What a token of the text was made from.
#[derive(Clone)]
pub struct Origin {
    pub span: Span,
    /// A `$crate`, which is `crate` in the text. Only the token itself knows which crate it means.
    pub dollar_crate: Option<TokenTree>,
}

impl From<Span> for Origin {
    fn from(span: Span) -> Self {
        Self { span, dollar_crate: None }
    }
}

/// What is left to write. A stack of these stands in for recursion, as groups nest without limit.
enum Pending {
    Tokens(proc_macro::token_stream::IntoIter),
    Closing(&'static str, Span),
}

impl InlineText {
    pub fn new(stream: TokenStream) -> Self {
        let mut inline =
            Self { text: String::new(), tokens: Vec::new(), line: 1, column: 1, is_joint: false };
        let mut pending = vec![Pending::Tokens(stream.into_iter())];
        while let Some(next) = pending.pop() {
            match next {
                Pending::Closing(bracket, span) => inline.write(bracket, span.into()),
                Pending::Tokens(mut tokens) => {
                    if let Some(token) = tokens.next() {
                        pending.push(Pending::Tokens(tokens));
                        inline.token(token, &mut pending);
                    }
                }
            }
        }
        inline
    }

    /// The first and the last token of these bytes.
    pub fn spans(&self, bytes: Range<usize>) -> (Span, Span) {
        let span = |index: usize| {
            self.tokens
                .get(index)
                .or(self.tokens.last())
                .map_or_else(Span::call_site, |token| token.1.span)
        };
        let first = self.tokens.partition_point(|(range, _)| range.end <= bytes.start);
        let end = self.tokens.partition_point(|(range, _)| range.start < bytes.end);
        (span(first), span(end.max(first + 1) - 1))
    }

    /// Each token and each bracket of these bytes.
    pub fn origins(&self, bytes: Range<usize>) -> impl Iterator<Item = Origin> {
        let first = self.tokens.partition_point(|(range, _)| range.end <= bytes.start);
        self.tokens[first..]
            .iter()
            .take_while(move |it| it.0.start < bytes.end)
            .map(|it| it.1.clone())
    }

    fn token(&mut self, token: TokenTree, pending: &mut Vec<Pending>) {
        let TokenTree::Group(group) = token else {
            let (text, span) = (token.to_string(), token.span());
            match &*text {
                "$crate" => self.write("crate", Origin { span, dollar_crate: Some(token.clone()) }),
                _ => self.write(&text, span.into()),
            }
            self.is_joint =
                matches!(token, TokenTree::Punct(punct) if punct.spacing() == Spacing::Joint);
            return;
        };
        if let Some((opening, closing)) = brackets(&group) {
            self.write(opening, group.span_open().into());
            pending.push(Pending::Closing(closing, group.span_close()));
        }
        pending.push(Pending::Tokens(group.stream().into_iter()));
    }

    fn write(&mut self, token: &str, origin: Origin) {
        if !std::mem::take(&mut self.is_joint) {
            self.move_to(origin.span.line(), origin.span.column(), token);
        }
        self.tokens.push((self.text.len()..self.text.len() + token.len(), origin));
        self.push(token);
    }

    fn move_to(&mut self, line: usize, column: usize, token: &str) {
        self.push(&"\n".repeat(line.saturating_sub(self.line)));
        let is_word = |character: char| character.is_alphanumeric() || character == '_';
        let would_merge = self.text.ends_with(is_word) && token.starts_with(is_word);
        let gap = column.checked_sub(self.column).filter(|_| line == self.line);
        self.push(&" ".repeat(gap.unwrap_or(1).max(usize::from(would_merge))));
    }

    fn push(&mut self, text: &str) {
        for character in text.chars() {
            (self.line, self.column) =
                if character == '\n' { (self.line + 1, 1) } else { (self.line, self.column + 1) };
        }
        self.text.push_str(text);
    }
}

fn brackets(group: &Group) -> Option<(&'static str, &'static str)> {
    match group.delimiter() {
        Delimiter::Brace => Some(("{", "}")),
        Delimiter::Bracket => Some(("[", "]")),
        Delimiter::Parenthesis => Some(("(", ")")),
        Delimiter::None => is_operation(group).then_some(("(", ")")),
    }
}

/// Whether this is a `$value:expr` such as `a + b`, which must stay one operand. A `$name:ty` such
/// as `Option<T>` is not, nor is a range.
fn is_operation(group: &Group) -> bool {
    let tokens: Vec<TokenTree> = group.stream().into_iter().collect();
    let is_any = |token: &TokenTree, marks: &str| matches!(token, TokenTree::Punct(punct) if marks.contains(punct.as_char()));
    let is_range = tokens.windows(2).any(|pair| pair.iter().all(|token| is_any(token, ".")));
    let is_doc = tokens.first().is_some_and(|first| first.to_string() == "doc");
    match tokens.as_slice() {
        [_, inner @ .., last] if !is_range && !is_doc && !is_any(last, ">") => {
            inner.iter().any(|token| is_any(token, "+-*/&|<>="))
        }
        _ => false,
    }
}
