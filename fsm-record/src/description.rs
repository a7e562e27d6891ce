//! What the page has to know of each kind of machine.

use std::sync::{Arc, Weak};

use fsm_chart::{Chart, Shape, svg};
use fsm_runtime::support::Described;
use serde_json::{Value, json};

pub struct Description {
    /// Differs between two versions of one machine.
    pub fingerprint: String,
    chart: Chart,
    rules: Vec<Value>,
    outline: Value,
    /// The name and then the text of each.
    excerpts: Vec<String>,
}

/// Lets agents of one kind share a description, which lasts while an agent or a frame needs it.
#[derive(Default)]
pub struct Descriptions(Vec<Weak<Description>>);

impl Descriptions {
    pub fn of(&mut self, legend: &dyn Described) -> Arc<Description> {
        self.0.retain(|known| known.strong_count() > 0);
        let known = self.0.iter().filter_map(Weak::upgrade).find(|known| known.describes(legend));
        known.unwrap_or_else(|| {
            let new = Arc::new(Description::new(legend));
            self.0.push(Arc::downgrade(&new));
            new
        })
    }
}

impl Description {
    fn new(legend: &dyn Described) -> Self {
        let (fingerprint, chart) = legend.chart().split_at_checked(16).unwrap_or_default();
        let rules = (0..legend.rule_count()).map(|id| legend.rule_at(id)).map(|rule| {
            json!({
                "state": rule.state.id,
                "text": rule.text,
                "file": rule.file,
                "line": rule.line,
                "isBranch": rule.is_branch,
            })
        });
        let mut parts = chart.split('\0');
        Self {
            fingerprint: fingerprint.to_owned(),
            chart: parts.next().and_then(Chart::unpack).unwrap_or_default(),
            rules: rules.collect(),
            outline: parts.next().and_then(|it| serde_json::from_str(it).ok()).unwrap_or_default(),
            excerpts: parts.map(str::to_owned).collect(),
        }
    }

    pub fn describes(&self, legend: &dyn Described) -> bool {
        legend.chart().starts_with(&self.fingerprint)
    }

    pub fn parent(&self, state: u32) -> Option<u32> {
        Some(self.chart.nodes.get(state as usize)?.parent? as u32)
    }

    pub fn is_region(&self, state: u32) -> bool {
        self.chart.is_region(state as usize)
    }

    pub fn is_within(&self, inner: u32, outer: u32) -> bool {
        self.chart.is_within(inner as usize, outer as usize)
    }

    /// Lays the diagram out, which is why it waits until a page is written.
    pub fn to_json(&self) -> Value {
        let is_state = |shape| !matches!(shape, Shape::Choice | Shape::Start | Shape::History);
        let states = self.chart.nodes.iter().take_while(|node| is_state(node.shape));
        let states = states.map(|node| {
            let notes = node.notes.iter().filter_map(|it| it.text.strip_prefix("suspend while "));
            json!({
                "name": node.title,
                "parent": node.parent,
                "isFinal": node.shape == Shape::Final,
                "isParallel": node.shape == Shape::Parallel,
                "suspensions": notes.collect::<Vec<_>>(),
            })
        });
        json!({
            "fingerprint": self.fingerprint,
            "outline": self.outline,
            "excerpts": self.excerpts,
            "states": states.collect::<Vec<_>>(),
            "rules": self.rules,
            "svg": svg(&self.chart).ok(),
        })
    }
}
