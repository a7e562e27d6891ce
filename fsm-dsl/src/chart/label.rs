//! The words on a chart, in the author's own spelling.

use crate::ir::{
    Arm, Branch, Effect, Expr, ExprKind, Jump, Machine, Rule, State, Statement, StatementKind,
    walk_block,
};
use crate::legend;
use crate::source::{Sources, Span};

/// Behind more arms of an `if` than this, `else` stands for all their guards. Each label of a chain
/// would otherwise be longer than the last.
const MOST_NEGATED: usize = 3;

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

    /// Each jump of the block, with `way` and the conditions that lead to it.
    pub fn find_jumps(
        self,
        block: &'a [Statement],
        way: &str,
        found: &mut Vec<(&'a Jump, String)>,
    ) {
        let before = found.len();
        for statement in block {
            match &statement.kind {
                StatementKind::Jump(jump) if found.len() > before => {
                    found.push((jump, format!("{way}\nelse")));
                }
                StatementKind::Jump(jump) => found.push((jump, way.to_owned())),
                StatementKind::If { arms, otherwise } => {
                    let way_past = |count: usize| {
                        if count > MOST_NEGATED {
                            return format!("{way}\nelse");
                        }
                        let negated = arms[..count].iter().map(|arm| self.negated(&arm.guard));
                        negated.fold(way.to_owned(), |way, guard| format!("{way}\nif {guard}"))
                    };
                    for (index, Arm { guard, block, .. }) in arms.iter().enumerate() {
                        let taken = format!("{}\nif {}", way_past(index), self.text(guard.span));
                        self.find_jumps(block, &taken, found);
                    }
                    self.find_jumps(otherwise, &way_past(arms.len()), found);
                }
                StatementKind::Breakable(block) => self.find_jumps(block, way, found),
                StatementKind::Break
                | StatementKind::Call(..)
                | StatementKind::Assign(..)
                | StatementKind::Let(..)
                | StatementKind::Raise(..)
                | StatementKind::For(_)
                | StatementKind::Tick(_)
                | StatementKind::Timer(..) => {}
            }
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
            let deed = match statement.kind {
                StatementKind::Call(action, _) => self.machine.actions[action].name.text.clone(),
                StatementKind::Raise(event, _) => {
                    format!("raise {}", self.machine.events[event].name.text)
                }
                StatementKind::Assign(..)
                | StatementKind::Let(..)
                | StatementKind::Timer(..)
                | StatementKind::If { .. }
                | StatementKind::Breakable(_)
                | StatementKind::Break
                | StatementKind::For(_)
                | StatementKind::Tick(_)
                | StatementKind::Jump(_) => return,
            };
            if !deeds.contains(&deed) {
                deeds.push(deed);
            }
        });
        (!deeds.is_empty()).then(|| format!("/ {}", deeds.join(", ")))
    }

    fn negated(self, guard: &Expr) -> String {
        let text = self.text(guard.span);
        match (&guard.kind, text.strip_prefix('!')) {
            (ExprKind::Not(_), Some(operand)) => operand.to_owned(),
            _ if text.contains(|it: char| !it.is_alphanumeric() && it != '_') => {
                format!("!({text})")
            }
            _ => format!("!{text}"),
        }
    }

    fn text(self, span: Span) -> String {
        legend::text(span, self.sources).trim_end().to_owned()
    }
}
