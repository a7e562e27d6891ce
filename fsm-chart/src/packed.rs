//! A chart as one string. Generated code carries that, so that a recorder can draw the machine
//! without its source, and a game that records nothing pays for one unused literal.
//!
//! The nodes, an empty line, and the arrows: one on each line, with tabs between its fields.

use super::{Chart, Node};

impl Chart {
    pub fn pack(&self) -> String {
        let field = |text: &str| text.replace(['\t', '\r'], " ").replace('\n', "\r");
        let rule = |rule: Option<u32>| rule.map(|rule| rule.to_string()).unwrap_or_default();
        let mut text = String::new();
        for Node { shape, parent, title, notes, docs, .. } in &self.nodes {
            let parent = parent.map(|parent| parent.to_string()).unwrap_or_default();
            text += &format!("{}\t{parent}\t{}\t{}", *shape as u8, field(title), field(docs));
            for note in notes {
                text += &format!("\t{}\t{}", field(&note.text), rule(note.rule));
            }
            text.push('\n');
        }
        for arrow in &self.arrows {
            let (label, id, after) = (field(&arrow.label), rule(arrow.rule), arrow.after_text());
            let line = arrow.line_text();
            text += &format!("\n{}\t{}\t{label}\t{id}\t{after}\t{line}", arrow.from, arrow.to);
        }
        text
    }

    /// The reverse of [`Self::pack`].
    pub fn unpack(text: &str) -> Option<Self> {
        use super::Shape::*;
        use super::{Arrow, Note};

        let field = |text: &str| text.replace('\r', "\n");
        let rule = |text: &str| text.parse().ok();
        let verdict = |it: &str| Some((rule(it.trim_start_matches('!'))?, !it.starts_with('!')));
        let is_missed = false;
        let node = |line: &str| {
            let fields: Vec<&str> = line.split('\t').collect();
            let [shape, parent, title, docs, notes @ ..] = &fields[..] else { return None };
            let shapes = [Leaf, Final, Compound, Parallel, Choice, Start, History, Placeholder];
            let note =
                |pair: &[&str]| Note { text: field(pair[0]), rule: rule(pair[1]), is_missed };
            Some(Node {
                shape: shapes.into_iter().find(|&it| shape.parse() == Ok(it as u8))?,
                parent: parent.parse().ok(),
                title: field(title),
                notes: notes.chunks_exact(2).map(note).collect(),
                docs: field(docs),
                is_missed,
            })
        };
        let arrow = |line: &str| {
            let fields: Vec<&str> = line.split('\t').collect();
            let [from, to, label, id, after, line] = fields[..] else { return None };
            let line = line.split_once(':').and_then(|(file, line)| rule(file).zip(rule(line)));
            let (from, to) = (from.parse().ok()?, to.parse().ok()?);
            let after = after.split_whitespace().map(verdict).collect::<Option<_>>()?;
            Some(Arrow { from, to, label: field(label), rule: rule(id), after, line, is_missed })
        };
        let (nodes, arrows) = text.split_once("\n\n")?;
        Some(Self {
            nodes: nodes.split('\n').map(node).collect::<Option<_>>()?,
            arrows: arrows.split('\n').map(arrow).collect::<Option<_>>()?,
        })
    }
}
