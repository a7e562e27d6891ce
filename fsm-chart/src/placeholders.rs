//! Neither Graphviz nor Mermaid can draw an arrow between a box and what is inside it.

use std::collections::BTreeMap;
use std::mem::take;

use crate::{Chart, Shape};

/// The chart with such arrows moved to a small node inside the box. So are the box's notes.
pub fn with_placeholders(original: &Chart) -> Chart {
    let mut chart = original.clone();
    let mut added = BTreeMap::new();
    let mut placeholder = |chart: &mut Chart, state: usize, role: &'static str| {
        let title = format!("{role} {}", original.nodes[state].title);
        *added.entry((state, role)).or_insert_with(|| chart.add(Shape::Placeholder, state, title))
    };
    let is_box = |node: usize| original.nodes[node].shape.contains_states();
    for (index, node) in original.nodes.iter().enumerate() {
        if is_box(index) && !node.notes.is_empty() {
            let holder = placeholder(&mut chart, index, "anywhere in");
            chart.nodes[holder].notes = take(&mut chart.nodes[index].notes);
        }
    }
    for (index, arrow) in original.arrows.iter().enumerate() {
        if is_box(arrow.from) && original.is_within(arrow.to, arrow.from) {
            chart.arrows[index].from = placeholder(&mut chart, arrow.from, "anywhere in");
        }
        if is_box(arrow.to) && original.is_within(arrow.from, arrow.to) {
            chart.arrows[index].to = placeholder(&mut chart, arrow.to, "restart");
        }
    }
    chart
}
