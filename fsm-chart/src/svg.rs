//! A finished picture. The `data-` attributes let a page light its parts.

use super::layout::{Caption, Drawing, Point, Rect, Role, Route, TooLarge, lay_out};
use super::text::escape_xml;
use crate::{Arrow, Chart, Shape};

const CORNER: i32 = 8;
const TIP_LENGTH: i32 = 8;

pub fn svg(chart: &Chart) -> Result<String, TooLarge> {
    let drawing = lay_out(chart)?;
    let (width, height) = (drawing.boxes[0].width + 8, drawing.boxes[0].height + 8);
    let mut text = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"fsm\" width=\"{width}\" \
         height=\"{height}\" viewBox=\"-4 -4 {width} {height}\" role=\"img\" \
         aria-label=\"The states of {}\">\n<style>\n{}</style>\n",
        escape_xml(&chart.nodes[0].title),
        include_str!("svg.css"),
    );
    (0..chart.nodes.len()).for_each(|index| text += &node(chart, &drawing, index));
    for (index, route) in drawing.routes.iter().enumerate() {
        text += &arrow(chart, &chart.arrows[index], route);
    }
    Ok(text + "</svg>\n")
}

fn node(chart: &Chart, drawing: &Drawing, index: usize) -> String {
    let node = &chart.nodes[index];
    let area @ Rect { x, y, width, height } = drawing.boxes[index];
    let (class, outline) = match node.shape {
        _ if node.parent.is_none() => ("machine", rect("box", area, 10)),
        Shape::Compound | Shape::Parallel => ("group", rect("box", area, 10)),
        Shape::Leaf | Shape::Placeholder => ("leaf", rect("box", area, 7)),
        Shape::Final => ("final", rect("box", area, 7) + &rect("box", area.shrunk(3), 4)),
        Shape::History => ("history", rect("box", area, height / 2)),
        Shape::Start => ("start", rect("tip", area, height / 2)),
        Shape::Choice => {
            let (half, flat) = (height / 2, width - 20);
            let sides = format!("l10 -{half}h{flat}l10 {half}l-10 {half}h-{flat}z");
            ("choice", format!("<path class=\"box\" d=\"M{x} {}{sides}\"/>", y + half))
        }
    };
    let region = if chart.is_region(index) { " region" } else { "" };
    let tooltip = match escape_xml(&node.docs) {
        docs if docs.is_empty() => docs,
        docs => format!("<title>{docs}</title>"),
    };
    let words = caption(&drawing.captions[index]);
    let missed = missed(node.is_missed);
    format!(
        "<g class=\"{class}{region}{missed}\" data-node=\"{index}\">{tooltip}{outline}{words}</g>\n"
    )
}

fn arrow(chart: &Chart, arrow: &Arrow, route: &Route) -> String {
    let mut points = route.points.clone();
    let [.., before, end] = &mut points[..] else { return String::new() };
    let Point { x, y } = *end;
    let back = TIP_LENGTH * (before.y - y).signum();
    end.y += back;
    let mut parts = format!("<path class=\"line\" d=\"{}\"/>", rounded(&points));
    parts += &format!("<path class=\"tip\" d=\"M{x} {y}l4 {back}h-8z\"/>");
    // The dot tells a parent's own rule from an arrow that only passes its border.
    if chart.nodes[arrow.from].shape.contains_states() {
        let Point { x, y } = points[0];
        parts += &format!("<circle class=\"tip\" cx=\"{x}\" cy=\"{y}\" r=\"3.5\"/>");
    }
    if let Some(label) = &route.label {
        parts += &(rect("label", label.area, 5) + &caption(label));
    }
    let target = &chart.nodes[arrow.to];
    let to = target.parent.filter(|_| target.shape == Shape::History).unwrap_or(arrow.to);
    let mut data =
        format!("data-from=\"{}\" data-to=\"{to}\"{}", arrow.from, data_rule(arrow.rule));
    if !arrow.after.is_empty() {
        data += &format!(" data-after=\"{}\"", arrow.after_text());
    }
    if arrow.line.is_some() {
        data += &format!(" data-line=\"{}\"", arrow.line_text());
    }
    format!("<g class=\"arrow{}\" {data}>{parts}</g>\n", missed(arrow.is_missed))
}

fn rounded(points: &[Point]) -> String {
    let mut path = format!("M{} {}", points[0].x, points[0].y);
    for window in points.windows(3) {
        let corner = window[1];
        let near = |other: Point| {
            let towards = |distance: i32| (distance / 2).clamp(-CORNER, CORNER);
            (corner.x + towards(other.x - corner.x), corner.y + towards(other.y - corner.y))
        };
        let (from, to) = (near(window[0]), near(window[2]));
        path += &format!("L{} {}Q{} {} {} {}", from.0, from.1, corner.x, corner.y, to.0, to.1);
    }
    let end = points[points.len() - 1];
    path + &format!("L{} {}", end.x, end.y)
}

fn caption(caption: &Caption) -> String {
    let mut text = String::new();
    for (line, Point { x, y }) in caption.baselines() {
        let class = match line.role {
            Role::Title => " class=\"title\"",
            Role::Note if line.is_missed => " class=\"note missed\"",
            Role::Note => " class=\"note\"",
            Role::Label => "",
        };
        let anchor = if caption.is_centred { " text-anchor=\"middle\"" } else { "" };
        let (rule, words) = (data_rule(line.rule), escape_xml(&line.text));
        text += &format!("<text{class} x=\"{x}\" y=\"{y}\"{anchor}{rule}>{words}</text>");
    }
    text
}

fn rect(class: &str, Rect { x, y, width, height }: Rect, radius: i32) -> String {
    format!(
        "<rect class=\"{class}\" x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" \
         rx=\"{radius}\"/>"
    )
}

fn missed(is_missed: bool) -> &'static str {
    if is_missed { " missed" } else { "" }
}

fn data_rule(rule: Option<u32>) -> String {
    rule.map(|rule| format!(" data-rule=\"{}\"", rule)).unwrap_or_default()
}
