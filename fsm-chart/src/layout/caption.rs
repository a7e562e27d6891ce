//! Blocks of text and the room that they need. The sizes match `svg.css`.

use super::{Point, Rect};
use crate::text::{LABEL_COLUMNS, NOTE_COLUMNS, width, wrap};
use crate::{Node, Note, Shape};

#[derive(Clone, Debug)]
pub struct Caption {
    pub area: Rect,
    pub lines: Vec<Line>,
    pub is_centred: bool,
    padding: Point,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub text: String,
    pub role: Role,
    pub rule: Option<u32>,
    pub is_missed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Title,
    Note,
    Label,
}

impl Role {
    fn font_size(self) -> i32 {
        if self == Self::Title { 13 } else { 11 }
    }

    fn line_height(self) -> i32 {
        if self == Self::Title { 18 } else { 14 }
    }
}

impl Caption {
    pub(super) fn of_label(text: &str) -> Self {
        Self::new(lines(text, LABEL_COLUMNS, Role::Label, None), Point { x: 6, y: 3 }, true)
    }

    pub(super) fn of_node(node: &Node) -> Self {
        let title = |role, text| vec![Line { text, role, rule: None, is_missed: false }];
        let (mut all, x, y) = match node.shape {
            Shape::Start => (Vec::new(), 6, 6),
            Shape::Choice | Shape::History => (title(Role::Label, node.title.clone()), 16, 6),
            Shape::Compound => (title(Role::Title, node.title.clone()), 0, 0),
            Shape::Parallel => (title(Role::Title, format!("{} (parallel)", node.title)), 0, 0),
            _ => (title(Role::Title, node.title.clone()), 14, 8),
        };
        for note in &node.notes {
            all.extend(lines(&note.text, NOTE_COLUMNS, Role::Note, Some(note)));
        }
        Self::new(all, Point { x, y }, !node.shape.contains_states())
    }

    fn new(lines: Vec<Line>, padding: Point, is_centred: bool) -> Self {
        let widest = lines.iter().map(|line| width(&line.text, line.role.font_size())).max();
        // An even width puts the centre on a whole pixel.
        let width = (widest.unwrap_or(0) + 1) / 2 * 2 + 2 * padding.x;
        let height = lines.iter().map(|line| line.role.line_height()).sum::<i32>() + 2 * padding.y;
        Self { area: Rect { x: 0, y: 0, width, height }, lines, is_centred, padding }
    }

    /// Each line, with the middle or the start of its baseline.
    pub fn baselines(&self) -> impl Iterator<Item = (&Line, Point)> {
        let x = self.area.x + if self.is_centred { self.area.width / 2 } else { self.padding.x };
        self.lines.iter().scan(self.area.y + self.padding.y, move |bottom, line| {
            *bottom += line.role.line_height();
            Some((line, Point { x, y: *bottom - line.role.line_height() / 4 }))
        })
    }
}

fn lines(text: &str, columns: usize, role: Role, note: Option<&Note>) -> Vec<Line> {
    let (rule, is_missed) = note.map_or((None, false), |note| (note.rule, note.is_missed));
    wrap(text, columns).into_iter().map(|text| Line { text, role, rule, is_missed }).collect()
}
