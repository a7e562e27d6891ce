//! `suspend while` and `defer`.

use super::builder::Builder;
use super::lookup::{Context, Scope};
use super::unknown::Usage;
use crate::ir::*;
use crate::limits::DEFERRED_EVENTS;
use crate::source::Span;
use crate::syntax::tree::{self, Name};

impl Builder<'_, '_> {
    pub fn lower_suspension(&mut self, section: usize, span: Span, condition: &tree::Expr) {
        // The condition is read from outside, so it sees what the parent sees.
        let Some(outer) = self.sections[section].parent else {
            let help = "put its states inside one state, and suspend that";
            return self.report.misplaced(span, "a machine's top cannot be suspended", help);
        };
        let scope = Scope::new(outer, Context::Running);
        let condition = self.typed_or_placeholder(condition, Type::Bool, &scope);
        // A part that a function brought in is written elsewhere.
        let place = |part: &Expr| {
            if condition.span.contains(part.span) { part.span } else { condition.span }
        };
        if let Some(part) = condition.find(|it| matches!(it.kind, ExprKind::Sensor(..))) {
            let message = "the condition of a suspension cannot ask a sensor";
            let help = "it is read after every call; make this an input, or let a rule outside the state keep the answer in a var";
            self.report.misplaced(place(part), message, help);
        } else if let Some(part) = condition.find(Expr::is_draw) {
            let message = "the condition of a suspension cannot draw";
            let help = "it is read after every call; draw in a rule outside the state, and keep the result in a var or a timer";
            self.report.misplaced(place(part), message, help);
        }
        self.machine.states[self.sections[section].state].suspensions.push(condition);
    }

    pub fn lower_deferral(&mut self, section: usize, span: Span, name: &Name, most: &tree::Expr) {
        let (state, scope) = (self.sections[section].state, Scope::new(section, Context::Running));
        let event = self.find_event(name, Usage::Handle(&[]), &scope);
        let capacity = self.capacity(most, &scope);
        if self.sections[section].parent.is_none() {
            let help = "kept events come back when their state is left, so move this into the state that is too busy for them";
            return self.report.misplaced(span, "a machine's top cannot defer an event", help);
        }
        let Some(event) = event else { return };
        let deferrals = &mut self.machine.states[state].deferrals;
        match deferrals.iter().find(|it| it.event == event) {
            Some(first) => {
                let help = "a state defers an event once; remove one of them";
                self.report.duplicate(&name.text, first.span, span, help);
            }
            None => deferrals.push(Deferral { state, event, capacity, span }),
        }
    }

    /// After an error it is 1.
    fn capacity(&mut self, written: &tree::Expr, scope: &Scope) -> usize {
        let Some(number) = self.value(written, None, scope) else { return 1 };
        let (span, most) = (number.span, DEFERRED_EVENTS);
        let help = format!("write a whole number from 1 to {most}, or a const that has one");
        if !matches!(number.ty, Type::I32 | Type::U32) {
            let message = "the number of events to keep must be an integer";
            return self.report.type_mismatch(span, message, help).unwrap_or(1);
        }
        let message = match number.constant().map(Value::as_f64) {
            Some(number) if (1.0..=most as f64).contains(&number) => return number as usize,
            Some(_) => format!("a state can keep from 1 to {most} of an event"),
            None => "the number of events to keep must be a literal or a const".to_owned(),
        };
        self.report.misplaced(span, message, help);
        1
    }
}

/// The help for an unknown target or action with which other tools defer an event or go back.
pub fn other_tools_help(name: &str) -> Option<&'static str> {
    match &*name.to_ascii_lowercase() {
        "defer" | "postpone" => Some(
            "to keep an event until its state is left, replace the rule with `defer … up to 4;`",
        ),
        "previous" | "prev" | "back" | "pop" | "pop_state" => Some(
            "a machine has no stack of states; go back with `-> history …;`, or let the interrupted state stay active with `suspend while …;`",
        ),
        _ => None,
    }
}
