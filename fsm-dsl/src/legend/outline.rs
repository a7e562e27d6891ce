//! What the replay page knows of a machine beyond its chart, as the JSON of `Outline` in
//! `fsm-record/page/machine.js`. It holds only numbers and names, so nothing needs escaping.

use std::collections::BTreeMap;

use super::line_of;
use crate::ir::*;
use crate::source::{FileId, Sources, Span};

/// The outline, and then the name and the text of each excerpt.
pub fn parts(machine: &Machine, sources: &Sources, has_excerpts: bool) -> Vec<String> {
    let triggers = machine.rules.values().map(|rule| trigger(machine, rule));
    let waits = machine.states.iter().filter(|(_, it)| it.is_hidden).map(|(id, _)| id.0);
    let stoppable = machine.rules.values().filter(|it| it.stops_when_done).map(|it| it.id.0);
    let mut json = format!(
        r#"{{"triggers":[{}],"hidden":{:?},"stoppable":{:?}"#,
        triggers.map(|it| format!("\"{it}\"")).collect::<Vec<_>>().join(","),
        waits.collect::<Vec<_>>(),
        stoppable.collect::<Vec<_>>(),
    );
    let mut texts = Vec::new();
    if has_excerpts {
        let place = |span| <[u32; 2]>::from(line_of(span, sources));
        let excerpts = excerpts(machine);
        let own = |(id, state): (StateId, &State)| match id {
            StateId::ROOT => machine.name.span,
            _ if state.is_hidden => state.span,
            _ => state.name.span,
        };
        json += &format!(
            r#","excerpts":{:?},"statePlaces":{:?},"rulePlaces":{:?}"#,
            excerpts.values().map(|&span| place(span)).collect::<Vec<_>>(),
            machine.states.iter().map(own).map(place).collect::<Vec<_>>(),
            machine.sites.values().map(|site| place(site.span)).collect::<Vec<_>>(),
        );
        for span in excerpts.into_values() {
            texts.extend([sources.name(span.file), super::lines(span, sources)].map(str::to_owned));
        }
    }
    [json + "}"].into_iter().chain(texts).collect()
}

fn trigger(machine: &Machine, rule: &Rule) -> String {
    match &rule.timing {
        Timing::Event { event, .. } => format!("on {}", machine.events[*event].name.text),
        Timing::Completion => "done".to_owned(),
        _ if rule.is_tick() => "tick".to_owned(),
        _ if rule.yields_to_hold() => "when".to_owned(),
        _ => "step".to_owned(),
    }
}

/// For each file, the stretch that holds all of the machine's parts in it. Tests and other
/// machines before or after that stay out of the game and of the page.
fn excerpts(machine: &Machine) -> BTreeMap<FileId, Span> {
    let mut excerpts = BTreeMap::new();
    let mut include = |span: Span| {
        let known: &mut Span = excerpts.entry(span.file).or_insert(span);
        (known.start, known.end) = (known.start.min(span.start), known.end.max(span.end));
    };
    include(machine.span);
    machine.states.values().for_each(|state| include(state.span));
    machine.sites.values().for_each(|site| include(site.span));
    machine.visit_statements(&mut |statement| include(statement.span));
    excerpts
}
