//! What each event and completion leads to: no cycle, and a bound on the queue.
//!
//! Each part of the machine gets a node whose *load* is the most that running it can add to the
//! queue. A queued item's load is that of handling it, and at least 1. Handling an item never
//! raises the queue's total load, so the load of a call bounds the queue's length during it.

mod loads;
mod states;
mod ways;

use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;
use crate::limits::QUEUED_EVENTS;
use crate::lower::graph::{self};
use crate::lower::report::Report;
use crate::source::Span;
use loads::{Combine, Loads};

/// Returns the length that the queue needs.
pub fn length(machine: &Machine, choice_order: &[ChoiceId], report: &mut Report) -> usize {
    if !machine.has_queue() {
        return 0;
    }
    let mut loads = Loads::new(machine);
    let calls = loads.build(choice_order);
    let sorted = graph::sort(&loads.edges);
    for cycle in &sorted.cycles {
        let error = graph::cycle_error(
            cycle,
            "these events could go on for ever within one call",
            |node| loads.name(node),
        );
        let error = error.note("raised events and completions are all handled before the call returns, so no circle is allowed, even with a guard");
        report.error(error.help("let time pass somewhere on the way, as with `after 0s -> …;`"));
    }
    if !sorted.cycles.is_empty() {
        return 0;
    }
    let mut values = vec![0; loads.edges.len()];
    for node in sorted.order {
        let parts = loads.edges[node].iter().map(|edge| values[edge.to]);
        values[node] = match loads.combines[node] {
            Combine::Sum => parts.sum(),
            Combine::Max => parts.max().unwrap_or(0),
            Combine::Item => parts.max().unwrap_or(0).max(1),
        };
        if values[node] > QUEUED_EVENTS {
            let message = format!("more than {QUEUED_EVENTS} events could be queued at once");
            let error = Diagnostic::new(Code::Limit, loads.place_of_excess(node, &values), message);
            report.error(
                error
                    .label("the limit is passed here")
                    .help("raise fewer events in one call, or defer fewer"),
            );
            return 0;
        }
    }
    calls.map_or(0, |node| values[node])
}

impl Loads<'_> {
    fn name(&self, node: usize) -> String {
        match self.done_rules.get(&node) {
            Some(&state) => format!("`{}` being done", self.machine.states[state].name.text),
            None => format!("`{}`", self.machine.events[EventId::from_index(node)].name.text),
        }
    }

    /// A `raise` or `on done` in the part of `node` that takes it past the limit.
    fn place_of_excess(&self, node: usize, values: &[usize]) -> Span {
        let mut total = 0;
        let excess = self.edges[node].iter().find(|edge| {
            total += values[edge.to];
            total > QUEUED_EVENTS
        });
        let mut onward = std::iter::successors(excess, |edge| self.edges[edge.to].last());
        onward.find_map(|edge| edge.span).unwrap_or(self.machine.name.span)
    }
}
