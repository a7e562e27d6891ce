//! Mermaid's state diagrams. They have no tooltips, so doc comments are left out.

use std::collections::BTreeMap;

use super::placeholders::with_placeholders;
use super::text::{LABEL_COLUMNS, NOTE_COLUMNS, printable, wrap};
use crate::{Chart, Node, Shape};

struct Writer<'a> {
    chart: &'a Chart,
    children: Vec<Vec<usize>>,
    /// Where the start dot of each node points.
    initial: Vec<Option<usize>>,
    text: String,
}

pub fn mermaid(chart: &Chart) -> String {
    let chart = &with_placeholders(chart);
    let (starts, arrows): (Vec<_>, Vec<_>) =
        chart.arrows.iter().partition(|arrow| chart.nodes[arrow.from].shape == Shape::Start);
    let mut initial = vec![None; chart.nodes.len()];
    for arrow in starts {
        initial[chart.nodes[arrow.from].parent.unwrap_or(0)] = Some(arrow.to);
    }
    let text = format!("---\ntitle: \"{}\"\n---\nstateDiagram-v2\n", chart.nodes[0].title);
    let mut writer = Writer { chart, children: chart.children(), initial, text };
    writer.write_inside(0, 1);
    // Naming a state inside a box would move it there, so the arrows stand outside them all.
    let mut loops: BTreeMap<usize, Vec<String>> = BTreeMap::new();
    for arrow in arrows {
        let label = lines(&arrow.label, LABEL_COLUMNS);
        if arrow.from == arrow.to {
            loops.entry(arrow.from).or_default().push(label);
        } else {
            writer.line(1, &format!("n{} --> n{} : {label}", arrow.from, arrow.to));
        }
    }
    // Mermaid draws only one loop on a state.
    for (node, labels) in loops {
        writer.line(1, &format!("n{node} --> n{node} : {}", labels.join("<br>or<br>")));
    }
    let missed = chart.nodes.iter().enumerate().skip(1).filter(|(_, node)| node.is_missed);
    let missed: Vec<_> = missed.map(|(index, _)| format!("n{index}")).collect();
    if !missed.is_empty() {
        writer.line(1, "classDef missed stroke:#c42b2b,stroke-width:2px");
        writer.line(1, &format!("class {} missed", missed.join(",")));
    }
    writer.text
}

impl Writer<'_> {
    fn write_inside(&mut self, parent: usize, depth: usize) {
        if let Some(initial) = self.initial[parent] {
            self.line(depth, &format!("[*] --> n{initial}"));
        }
        let (regions, others): (Vec<usize>, Vec<usize>) =
            self.children[parent].iter().partition(|&&child| self.chart.is_region(child));
        others.into_iter().for_each(|child| self.write_node(child, depth));
        for (position, region) in regions.into_iter().enumerate() {
            if position > 0 {
                self.line(depth, "--");
            }
            self.write_node(region, depth);
        }
    }

    fn write_node(&mut self, index: usize, depth: usize) {
        let Node { shape, title, notes, .. } = &self.chart.nodes[index];
        let declaration = format!("state \"{}\" as n{index}", escaped(title));
        match shape {
            Shape::Start => {}
            Shape::Choice => self.line(depth, &format!("state n{index} <<choice>>")),
            Shape::Compound | Shape::Parallel => {
                self.line(depth, &format!("{declaration} {{"));
                self.write_inside(index, depth + 1);
                self.line(depth, "}");
            }
            Shape::Leaf | Shape::Final | Shape::History | Shape::Placeholder => {
                self.line(depth, &declaration);
            }
        }
        for note in notes {
            self.line(depth, &format!("n{index} : {}", lines(&note.text, NOTE_COLUMNS)));
        }
        if *shape == Shape::Final {
            self.line(depth, &format!("n{index} --> [*]"));
        }
    }

    fn line(&mut self, depth: usize, line: &str) {
        self.text += &format!("{}{line}\n", "    ".repeat(depth));
    }
}

fn lines(text: &str, columns: usize) -> String {
    wrap(text, columns).iter().map(|line| escaped(line)).collect::<Vec<_>>().join("<br>")
}

/// Mermaid reads a label as its own syntax, then as Markdown, then as HTML.
fn escaped(text: &str) -> String {
    let characters: Vec<char> = text.chars().map(printable).collect();
    let is_word = |index: usize| characters.get(index).is_some_and(|it| it.is_alphanumeric());
    let mut escaped = String::new();
    for (index, &character) in characters.iter().enumerate() {
        let is_plain = match character {
            '_' => index > 0 && is_word(index - 1) && is_word(index + 1),
            '.' | '+' | '-' | '=' => index > 0 && characters[index - 1] != '-',
            '%' => index > 0 && is_word(index - 1),
            '*' => index > 0 && characters.get(index - 1..index + 2) == Some(&[' ', '*', ' ']),
            // `direction LR` counts anywhere in a line, even across its end.
            'n' | 'N' => !ends_with_ignoring_case(&escaped, "directio"),
            _ => character.is_alphanumeric() || " (),/!|".contains(character),
        };
        if is_plain {
            escaped.push(character);
        } else {
            escaped += &format!("#{};", u32::from(character));
        }
    }
    escaped
}

fn ends_with_ignoring_case(text: &str, end: &str) -> bool {
    let start = text.len().saturating_sub(end.len());
    text.as_bytes()[start..].eq_ignore_ascii_case(end.as_bytes())
}
