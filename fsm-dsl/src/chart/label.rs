//! The words on a chart, in the author's own spelling.

use crate::ir::{
    Branch, Effect, Expr, ExprKind, Machine, Rule, State, Statement, StatementKind, walk_block,
};
use crate::legend;
use crate::source::{Sources, Span};

#[derive(Clone, Copy)]
pub struct Labels<'a> {
    pub machine: &'a Machine,
    pub sources: &'a Sources,
}

impl<'a> Labels<'a> {
    /// `when health <= 0`.
    pub fn trigger(self, rule: &Rule) -> String {
        match &rule.effect {
            // The title of its state says what it waits for.
            _ if self.machine.states[rule.state].is_hidden => "then".to_owned(),
            Effect::Jump(jump) => self.text(Span { end: jump.span.start, ..rule.span }),
            Effect::Block(_) => self.text(rule.span),
        }
    }

    /// `suspend while frozen` and `defer Order up to 4`, each with its span.
    pub fn pauses(self, state: &'a State) -> impl Iterator<Item = (String, Span)> {
        let suspensions = state.suspensions.iter();
        let suspensions =
            suspensions.map(move |it| (format!("suspend while {}", self.text(it.span)), it.span));
        suspensions.chain(state.deferrals.iter().map(|it| {
            let event = &self.machine.events[it.event].name.text;
            (format!("defer {event} up to {}", it.capacity), it.span)
        }))
    }

    pub fn branch(self, branch: &Branch) -> String {
        let weight = branch.weight.iter().map(|it| format!("weight {}", self.text(it.span)));
        let guard = branch.guard.iter().map(|it| format!("if {}", self.text(it.span)));
        let clauses: Vec<String> = weight.chain(guard).collect();
        if clauses.is_empty() { "else".to_owned() } else { clauses.join("\n") }
    }

    /// `/ fire, raise Shot`, if the block calls or raises anything.
    pub fn deeds(self, block: &[Statement]) -> Option<String> {
        let mut deeds = Vec::new();
        walk_block(block, &mut |statement| {
            let deed = if let StatementKind::Call(action, _) = statement.kind {
                self.machine.actions[action].name.text.clone()
            } else if let StatementKind::Raise(event, _) = statement.kind {
                format!("raise {}", self.machine.events[event].name.text)
            } else {
                return;
            };
            if !deeds.contains(&deed) {
                deeds.push(deed);
            }
        });
        (!deeds.is_empty()).then(|| format!("/ {}", deeds.join(", ")))
    }

    pub fn negated(self, guard: &Expr) -> String {
        let text = self.text(guard.span);
        match (&guard.kind, text.strip_prefix('!')) {
            (ExprKind::Not(_), Some(operand)) => operand.to_owned(),
            _ if text.contains(|it: char| !it.is_alphanumeric() && it != '_') => {
                format!("!({text})")
            }
            _ => format!("!{text}"),
        }
    }

    pub fn text(self, span: Span) -> String {
        legend::text(span, self.sources).trim_end().to_owned()
    }
}
