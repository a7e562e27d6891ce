//! Writes out the tokens and comments, breaking the groups that do not fit, outermost first.

use std::cmp::Reverse;
use std::ops::Range;

use super::gap::{Gap, gaps, realigned};
use super::plan::{Breaks, Joint, Plan, Role};
use fsm_dsl::syntax::tokens::Tokens;

const WIDTH: usize = 100;
const INDENT: &str = "    ";

/// A token, or the end of the file, with all that comes between it and the token before.
struct Piece<'a> {
    text: &'a str,
    previous: &'a str,
    joint: Joint,
    gap: Gap<'a>,
}

/// A group that is being written.
#[derive(Clone, Copy)]
struct Open {
    end: usize,
    is_broken: bool,
    /// The indentation of the lines inside it.
    inner: usize,
}

pub fn print(source: &str, tokens: &Tokens, Plan { joints, mut groups }: Plan) -> String {
    let text = |index| &source[tokens.get(index).span.range()];
    let piece = |(index, (joint, gap)): (usize, _)| Piece {
        text: text(index),
        previous: text(index.wrapping_sub(1)),
        joint,
        gap,
    };
    let pieces: Vec<_> =
        joints.into_iter().zip(gaps(source, tokens)).enumerate().map(piece).collect();
    let ruler = Ruler::new(&pieces);

    groups.sort_by_key(|group| (group.start, Reverse(group.end)));
    let mut groups = groups.into_iter().peekable();
    let file = Open { end: usize::MAX, is_broken: true, inner: 0 };
    let mut open: Vec<Open> = Vec::new();
    let mut page = Page::default();
    for (index, piece) in pieces.iter().enumerate() {
        while open.pop_if(|group| group.end <= index).is_some() {}
        page.lead_up_to(piece, *open.last().unwrap_or(&file));
        while let Some(group) = groups.next_if(|group| group.start == index) {
            let is_broken = open.last().unwrap_or(&file).is_broken
                && !ruler.fits(&group, page.column + width(piece.text));
            open.push(Open { end: group.end, is_broken, inner: page.level + 1 });
        }
        page.write(piece.text);
    }
    page.text
}

impl Piece<'_> {
    /// The white space before its `position`th comment, or else its token, within a line.
    fn space(&self, position: usize) -> &'static str {
        let hugs_left = position == 0 && self.previous == "(";
        let hugs_right = position == self.gap.comments.len()
            && (position == 0 || matches!(self.text, ")" | "," | ";"));
        if self.joint.is_spaced || !(hugs_left || hugs_right) { " " } else { "" }
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        self.gap.comments.iter().map(|&(_, comment)| comment).chain([self.text])
    }

    fn must_break(&self) -> bool {
        self.joint.breaks == Breaks::Always
            || self.gap.is_pinned()
            || (self.joint.role == Role::Element && self.gap.line_ends > 1)
            || self.texts().any(|text| text.contains('\n'))
    }

    /// The number of line ends before its `position`th comment, or else its token.
    fn line_ends(&self, position: usize, is_broken: bool) -> usize {
        let Self { gap, joint, .. } = self;
        let is_token = position == gap.comments.len();
        let written = gap.comments.get(position).map_or(gap.line_ends, |&(count, _)| count);
        let most = match joint.role {
            Role::Element => 2,
            Role::FirstElement if position > 0 => 2,
            Role::Closer if !is_token && (position > 0 || self.previous != "{") => 2,
            _ => 1,
        };
        if gap.is_pinned() {
            return written.clamp(usize::from(is_token && joint.role == Role::Closer), most);
        }
        // A comment within a line goes with the element behind it, or else with what it follows.
        let leads = matches!(joint.role, Role::FirstElement | Role::Element);
        let is_at_break = if leads { position == 0 } else { is_token };
        let breaks = is_broken && joint.breaks != Breaks::OnlyForComments;
        if breaks && is_at_break { written.clamp(1, most) } else { 0 }
    }
}

/// Measures any group at once, from sums over the pieces.
struct Ruler {
    /// The width of the pieces before each, on one line.
    widths: Vec<usize>,
    /// How many of the pieces before each cannot share a line with the one before.
    forced: Vec<usize>,
    /// From each piece on, the first that could start a line.
    next_break: Vec<usize>,
}

impl Ruler {
    fn new(pieces: &[Piece]) -> Self {
        let (mut widths, mut forced) = (vec![0], vec![0]);
        for (index, piece) in pieces.iter().enumerate() {
            let parts = piece.texts().enumerate();
            let own: usize = parts.map(|(at, text)| piece.space(at).len() + width(text)).sum();
            widths.push(widths[index] + own);
            forced.push(forced[index] + usize::from(piece.must_break()));
        }
        let mut next_break = vec![pieces.len(); pieces.len() + 1];
        for (index, piece) in pieces.iter().enumerate().rev() {
            let may_break = piece.joint.breaks == Breaks::WithGroup || piece.must_break();
            next_break[index] = if may_break { index } else { next_break[index + 1] };
        }
        Self { widths, forced, next_break }
    }

    /// `column` is the one behind the group's first token.
    fn fits(&self, group: &Range<usize>, column: usize) -> bool {
        let rest = self.widths[self.next_break[group.end]] - self.widths[group.start + 1];
        self.forced[group.end] == self.forced[group.start + 1] && column + rest <= WIDTH
    }
}

fn width(text: &str) -> usize {
    text.chars().count()
}

#[derive(Default)]
struct Page {
    text: String,
    column: usize,
    /// The indentation of the last line.
    level: usize,
}

impl Page {
    /// Writes all that comes before the piece's token.
    fn lead_up_to(&mut self, piece: &Piece, group: Open) {
        let outer = group.inner.saturating_sub(1);
        for (position, text) in piece.texts().enumerate() {
            let is_token = position == piece.gap.comments.len();
            let line_ends = piece.line_ends(position, group.is_broken);
            if self.text.is_empty() {
                // Nothing comes before a file's first comment or token.
            } else if line_ends == 0 {
                self.write(piece.space(position));
            } else {
                let role = piece.joint.role;
                let is_outer = role == Role::Aligned || (role == Role::Closer && is_token);
                self.level = if is_outer { outer } else { group.inner };
                self.write(&("\n".repeat(line_ends) + &INDENT.repeat(self.level)));
            }
            if !is_token {
                let starts_line = line_ends > 0 || self.text.is_empty();
                let moved = realigned(text, &INDENT.repeat(self.level)).filter(|_| starts_line);
                self.write(moved.as_deref().unwrap_or(text));
            }
        }
    }

    fn write(&mut self, text: &str) {
        self.text.push_str(text);
        self.column = match text.rsplit_once('\n') {
            Some((_, last_line)) => width(last_line),
            None => self.column + width(text),
        };
    }
}
