//! The programs that read each format accept it, and show the words that were meant.

use fsm_chart::{Chart, Shape, dot, mermaid, svg};
use fsm_test_support::compile_text;
use serde_json::{Value, json};

use crate::tools::{browser_script, graphviz, output_of, scratch_file};
use crate::{AWKWARD, chart, corpus, random_chart};

/// The awkward machine comes first.
fn samples() -> Vec<Chart> {
    let mut awkward = chart(AWKWARD);
    awkward.arrows[2].label =
        "</script><b>x</b> \"q\" 'r' --> %% a;b:c #1; \\N {`d`} [*]".to_owned();
    let (program, sources) = compile_text(AWKWARD);
    let machine = program.machines.values().next_back().unwrap();
    let marked = fsm_dsl::chart::marked(machine, &sources, &|span, _| span.start % 3 > 0);
    [awkward, marked].into_iter().chain(corpus("games")).chain((0..6).map(random_chart)).collect()
}

/// Without white space, since lines are broken to fit.
fn words(chart: &Chart) -> Vec<String> {
    let named = chart.nodes.iter().filter(|node| node.shape != Shape::Choice);
    let notes = chart.nodes.iter().flat_map(|node| &node.notes).map(|note| &note.text);
    let labels = chart.arrows.iter().map(|arrow| &arrow.label);
    let texts = named.map(|node| &node.title).chain(notes).chain(labels);
    texts.map(|text| text.split_whitespace().collect()).collect()
}

fn drawn_text(value: &Value) -> String {
    match value {
        Value::Object(fields) if fields.get("op").is_some_and(|op| op == "T") => {
            value["text"].as_str().unwrap().split_whitespace().collect()
        }
        Value::Object(fields) => fields.values().map(drawn_text).collect(),
        Value::Array(items) => items.iter().map(drawn_text).collect(),
        _ => String::new(),
    }
}

#[test]
fn graphviz_draws_each_dot() {
    for chart in samples() {
        let Some(mut command) = graphviz() else { return };
        let output = output_of(command.arg("-Tjson").arg(scratch_file("a.dot", &dot(&chart))));
        let drawn = drawn_text(&serde_json::from_str(&output).unwrap());
        let titles = chart.nodes.iter().map(|node| node.title.replace(' ', ""));
        for word in words(&chart).into_iter().chain(titles) {
            assert!(drawn.contains(&word), "{}: no `{word}` in {drawn}", chart.nodes[0].title);
        }
    }
}

#[test]
fn a_browser_draws_each_mermaid_text_and_each_svg() {
    let Some(mut command) = browser_script("diagrams.js") else { return };
    let sample = |chart: &Chart| {
        let docs: Vec<&str> = chart.nodes.iter().map(|node| &*node.docs).collect();
        let (mermaid, svg) = (mermaid(chart), svg(chart).unwrap());
        json!({ "mermaid": mermaid, "svg": svg, "words": words(chart), "docs": docs })
    };
    let samples: Vec<Value> = samples().iter().map(sample).collect();
    let output = output_of(command.arg(scratch_file("diagrams.json", &json!(samples).to_string())));
    assert_eq!(output.trim(), format!("{} drawn", samples.len()));
}
