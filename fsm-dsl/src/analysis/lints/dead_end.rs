//! `dead_end`.

use super::context::LintContext;
use super::votes::Votes;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;

pub fn check(context: &LintContext, reached: &Table<StateId, bool>, votes: &mut Votes) {
    context.budget.refill();
    let machine = context.machine;
    let is_idle =
        |state: &State| state.kind == StateKind::Leaf && state.rules.is_empty() && !state.has_tick;
    let mut exits = Exits { machine, changes: vec![0; machine.states.len() + 1] };
    if machine.states.values().any(is_idle) {
        for rule in machine.rules.values().take_while(|_| context.budget.steps_left() > 0) {
            context.ends_of(rule).into_iter().for_each(|end| exits.add(rule, end));
        }
    }
    let mut ways_out = 0;
    for (id, state) in machine.states.iter() {
        ways_out += exits.changes[id.index()];
        if is_idle(state) && reached[id] {
            let is_stuck = ways_out == 0 && context.budget.steps_left() > 0;
            votes.cast(state.name.span, is_stuck.then(|| warning(context, id)));
        }
    }
}

fn warning(context: &LintContext, id: StateId) -> Diagnostic {
    let name = &context.machine.states[id].name;
    let State { vars, choices, .. } = &context.machine.states[id];
    let help = if context.machine.is_region(id) {
        "give it a rule or a `tick`, or give the `parallel` a rule that leaves".to_owned()
    } else if vars.is_empty() && choices.is_empty() {
        format!("give it a rule, or write `final {}` if it is meant to be the end", name.text)
    } else {
        "give it a rule or a `tick`".to_owned()
    };
    Diagnostic::new(Code::DeadEnd, name.span, format!("`{}` is a dead end", name.text))
        .label("it has no rule and no `tick`, and no other rule leaves it")
        .help(help)
}

/// How many transitions can leave each state.
struct Exits<'a> {
    machine: &'a Machine,
    /// From the state before. The states inside one have consecutive ids, so two entries mark them.
    changes: Vec<i64>,
}

impl Exits<'_> {
    fn add(&mut self, rule: &Rule, end: StateId) {
        let machine = self.machine;
        // A state that is done has nothing but finals active inside it.
        let own = i64::from(!matches!(rule.timing, Timing::Completion));
        match machine.static_scope(rule.state, end) {
            StaticScope::Outward { leave, .. } => {
                self.mark(rule.state, own);
                for inner in machine.path_up(rule.state).take_while(|&it| it != leave) {
                    if machine.is_region(inner) {
                        self.mark_siblings(inner, 1);
                    }
                }
            }
            StaticScope::Inward => {
                // A `when` holds, where other rules restart their target.
                self.mark(end, if rule.timing.is_when() { 0 } else { own });
                for inner in machine.path_up(end).take_while(|&it| it != rule.state) {
                    if !machine.is_region(inner) {
                        self.mark_siblings(inner, own);
                    }
                }
            }
        }
    }

    fn mark_siblings(&mut self, state: StateId, count: i64) {
        self.mark(self.machine.states[state].parent.unwrap_or(state), count);
        self.mark(state, -count);
    }

    fn mark(&mut self, state: StateId, count: i64) {
        self.changes[state.index()] += count;
        self.changes[self.machine.states[state].last.index() + 1] -= count;
    }
}
