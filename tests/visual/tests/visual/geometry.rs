//! Nothing in a drawing hides anything else.

use fsm_chart::Chart;
use fsm_chart::layout::{Drawing, Point, Rect, lay_out};

use crate::{AWKWARD, chart, corpus, random_chart};

#[test]
fn the_corpus_is_drawn_cleanly() {
    let charts = ["games", "reports", "semantics"].into_iter().flat_map(corpus);
    charts.chain([chart(AWKWARD)]).for_each(|chart| check(&chart));
}

#[test]
fn random_machines_are_drawn_cleanly() {
    let count = fsm_test_support::setting("FSM_SEEDS", 120);
    (0..count).for_each(|seed| check(&random_chart(seed)));
}

fn check(chart: &Chart) {
    let drawing = lay_out(chart).unwrap();
    let mut faults = hidden_text(chart, &drawing);
    faults.extend(stray_arrows(chart, &drawing));
    faults.extend(merged_lines(&drawing));
    assert!(faults.is_empty(), "{}: {faults:#?}", chart.nodes[0].title);
}

fn hidden_text(chart: &Chart, drawing: &Drawing) -> Vec<String> {
    let mut faults = Vec::new();
    for (index, node) in chart.nodes.iter().enumerate() {
        let (area, around) = (drawing.boxes[index], drawing.boxes[node.parent.unwrap_or(0)]);
        if !holds(around, area) || !holds(area, drawing.captions[index].area) {
            faults.push(format!("node {index} sticks out"));
        }
        if !chart.nodes[node.parent.unwrap_or(0)].shape.contains_states() {
            faults.push(format!("node {index} is in a box that has no inside"));
        }
        for other in (0..index).filter(|&other| !chart.is_within(index, other)) {
            if overlap(area, drawing.boxes[other]) {
                faults.push(format!("node {index} overlaps node {other}"));
            }
        }
    }
    let texts = texts(drawing);
    for (index, &(name, area)) in texts.iter().enumerate() {
        for (other, _) in texts[..index].iter().filter(|(_, other)| overlap(area, *other)) {
            faults.push(format!("{name:?} overlaps {other:?}"));
        }
        if drawing.boxes.iter().any(|&it| overlap(it, area) && !holds(it, area)) {
            faults.push(format!("{name:?} lies on a border"));
        }
    }
    faults
}

fn stray_arrows(chart: &Chart, drawing: &Drawing) -> Vec<String> {
    let (texts, mut faults) = (texts(drawing), Vec::new());
    for (index, (arrow, route)) in chart.arrows.iter().zip(&drawing.routes).enumerate() {
        let ends = [(route.points[0], arrow.from), (*route.points.last().unwrap(), arrow.to)];
        for (Point { x, y }, node) in ends {
            let area = drawing.boxes[node];
            let is_level = y == area.y || y == area.y + area.height;
            if !is_level || x <= area.x || x >= area.x + area.width {
                faults.push(format!("arrow {index} misses node {node}"));
            }
        }
        let lines = lines(&route.points);
        let meets = |area: Rect| lines.iter().any(|&line| overlap(line, area));
        for &(name, area) in &texts {
            let is_own = name == ("label", index);
            if meets(if is_own { area.shrunk(-1) } else { area }) != is_own {
                faults.push(format!("arrow {index} misses its label, or crosses {name:?}"));
            }
        }
        for (node, &area) in drawing.boxes.iter().enumerate() {
            let has_business = chart.is_within(arrow.from, node) || chart.is_within(arrow.to, node);
            if meets(area) && !has_business {
                faults.push(format!("arrow {index} runs through node {node}"));
            }
        }
    }
    faults
}

/// Two lines on top of each other could each be read as going on as the other.
fn merged_lines(drawing: &Drawing) -> Vec<String> {
    let all: Vec<Vec<Rect>> = drawing.routes.iter().map(|route| lines(&route.points)).collect();
    let merge = |a: &Rect, b: &Rect| {
        (a.width == 0) == (b.width == 0) && overlap(a.shrunk(-1), b.shrunk(-1))
    };
    let mut faults = Vec::new();
    for (index, lines) in all.iter().enumerate() {
        for (other, others) in all[..index].iter().enumerate() {
            if lines.iter().any(|a| others.iter().any(|b| merge(a, b))) {
                faults.push(format!("arrow {index} runs along arrow {other}"));
            }
        }
    }
    faults
}

fn texts(drawing: &Drawing) -> Vec<((&'static str, usize), Rect)> {
    let captions = drawing.captions.iter().enumerate().map(|(n, it)| (("caption", n), it.area));
    let labels = drawing.routes.iter().enumerate();
    let labels = labels.filter_map(|(n, it)| Some((("label", n), it.label.as_ref()?.area)));
    captions.chain(labels).collect()
}

/// Each straight part, as a rectangle without width or without height.
fn lines(points: &[Point]) -> Vec<Rect> {
    let line = |pair: &[Point]| {
        let (a, b) = (pair[0], pair[1]);
        assert!((a.x == b.x) != (a.y == b.y), "{points:?}");
        let (width, height) = ((a.x - b.x).abs(), (a.y - b.y).abs());
        Rect { x: a.x.min(b.x), y: a.y.min(b.y), width, height }
    };
    points.windows(2).map(line).collect()
}

fn overlap(a: Rect, b: Rect) -> bool {
    a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height
}

fn holds(outer: Rect, inner: Rect) -> bool {
    outer.x <= inner.x
        && outer.y <= inner.y
        && inner.x + inner.width <= outer.x + outer.width
        && inner.y + inner.height <= outer.y + outer.height
}
