//! Graphviz's language.

use super::placeholders::with_placeholders;
use super::text::{LABEL_COLUMNS, NOTE_COLUMNS, printable, wrap};
use crate::{Chart, Node, Shape};

const DEFAULTS: &str = r#"    graph [compound=true, newrank=true, fontname="Helvetica", labelloc=t, labeljust=l];
    node [shape=box, style=rounded, fontname="Helvetica", fontsize=12];
    edge [fontname="Helvetica", fontsize=10];
"#;

const MISSED: &str = r##"color="#c42b2b", fontcolor="#b02020""##;

pub fn dot(chart: &Chart) -> String {
    let chart = &with_placeholders(chart);
    let children = chart.children();
    let mut text = format!("digraph {} {{\n{DEFAULTS}", quoted(&chart.nodes[0].title));
    write_inside(chart, &children, 0, &mut text);
    // An edge has to name a node, and is then cut off at the border of the cluster.
    let anchor = |mut node: usize| {
        while let Some(&first) = children[node].first() {
            let is_start = |child: &&usize| chart.nodes[**child].shape == Shape::Start;
            node = *children[node].iter().find(is_start).unwrap_or(&first);
        }
        node
    };
    for arrow in &chart.arrows {
        let mut attributes = Vec::new();
        if !arrow.label.is_empty() {
            let label = wrap(&arrow.label, LABEL_COLUMNS).join("\n");
            attributes.push(format!("label={}", quoted(&label)));
        }
        if arrow.is_missed {
            attributes.push(format!("style=dashed, {MISSED}"));
        }
        for (name, end) in [("ltail", arrow.from), ("lhead", arrow.to)] {
            if chart.nodes[end].shape.contains_states() {
                attributes.push(format!("{name}=cluster_{end}"));
            }
        }
        let (from, to) = (anchor(arrow.from), anchor(arrow.to));
        text += &format!("    n{from} -> n{to} [{}];\n", attributes.join(", "));
    }
    text + "}\n"
}

fn write_inside(chart: &Chart, children: &[Vec<usize>], parent: usize, text: &mut String) {
    let indent = "    ".repeat(chart.path_up(parent).count());
    *text += &format!("{indent}graph [{}];\n", attributes(chart, parent));
    for &child in &children[parent] {
        if chart.nodes[child].shape.contains_states() {
            *text += &format!("{indent}subgraph cluster_{child} {{\n");
            write_inside(chart, children, child, text);
            *text += &format!("{indent}}}\n");
        } else {
            *text += &format!("{indent}n{child} [{}];\n", attributes(chart, child));
        }
    }
}

fn attributes(chart: &Chart, index: usize) -> String {
    let Node { shape, title, notes, docs, is_missed, .. } = &chart.nodes[index];
    let mut lines = vec![title.clone()];
    lines.extend(notes.iter().flat_map(|note| wrap(&note.text, NOTE_COLUMNS)));
    if *shape == Shape::Parallel {
        lines[0] += " (parallel)";
    }
    let look = match shape {
        _ if chart.is_region(index) => r#"style="rounded,dashed""#,
        Shape::Leaf | Shape::Compound | Shape::Parallel => "style=rounded",
        Shape::Final => "peripheries=2",
        Shape::Choice => "shape=hexagon, style=solid",
        Shape::Start => "shape=point, width=0.12",
        Shape::History => "shape=ellipse",
        Shape::Placeholder => r#"style="rounded,dotted""#,
    };
    // A cluster would otherwise inherit the tooltip and the colours of the one around it.
    let is_in_missed = chart.path_up(index).any(|it| chart.nodes[it].is_missed);
    let colours = match (is_missed, is_in_missed) {
        (true, _) => format!(", {MISSED}"),
        (false, true) => ", color=black, fontcolor=black".to_owned(),
        (false, false) => String::new(),
    };
    let tooltip = if docs.is_empty() { title } else { docs };
    format!("label={}, tooltip={}, {look}{colours}", quoted(&lines.join("\n")), quoted(tooltip))
}

fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for (index, character) in text.chars().map(printable).enumerate() {
        // Graphviz reads at most 16 KiB between two quotes.
        if index % 2000 == 1999 {
            quoted += "\" + \"";
        }
        match character {
            '\n' => quoted += "\\n",
            '&' => quoted += "&amp;",
            '"' | '\\' => quoted.extend(['\\', character]),
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}
