//! The parts of a program that a test could reach, as their author wrote them.

use std::collections::HashMap;

use fsm_dsl::ir::{Arm, Machine, Program, Statement, StatementKind};
use fsm_dsl::legend::text;
use fsm_dsl::source::{Sources, Span};
use fsm_dsl::syntax::{tokens::Tokens, tokens_of};
use fsm_interpreter::Point;

pub struct Part {
    pub kind: Kind,
    /// Where it is shown. For a machine, from its name to its end.
    pub span: Span,
    pub line: usize,
    /// The path of a machine or a state, and else the heading.
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Machine,
    State,
    Rule,
    Wait,
    Suspension,
    Deferral,
    Branch,
    Statement,
}

struct Lister<'a> {
    sources: &'a Sources,
    tokens: Vec<Tokens>,
    parts: HashMap<Point, Part>,
}

pub fn of(program: &Program, sources: &Sources) -> HashMap<Point, Part> {
    let tokens = sources.files().map(|file| tokens_of(file, sources.text(file))).collect();
    let mut lister = Lister { sources, tokens, parts: HashMap::new() };
    program.machines.values().for_each(|machine| lister.add_machine(machine));
    lister.parts
}

impl Lister<'_> {
    fn add_machine(&mut self, machine: &Machine) {
        let name = &machine.name;
        let (point, whole) = (Point::Part(name.span), name.span.to(machine.span));
        self.add(point, Kind::Machine, whole, name.text.clone());
        for (id, state) in machine.states.iter() {
            // A state that was copied in is listed with the machine that declares it.
            let span = state.name.span;
            if state.parent.is_some() && !state.is_hidden && machine.span.contains(span) {
                let path = format!("{}.{}", name.text, machine.path_name(id));
                self.add(Point::Part(span), Kind::State, span, path);
            }
            for it in &state.suspensions {
                self.add_written(Kind::Suspension, "suspend while ", it.span);
            }
            state.deferrals.iter().for_each(|it| self.add_written(Kind::Deferral, "", it.span));
            for (_, rule) in machine.rules_of(id).filter(|(_, rule)| !rule.is_tick()) {
                let kind = if state.is_hidden { Kind::Wait } else { Kind::Rule };
                self.add_written(kind, "", rule.span);
            }
        }
        for branch in machine.choices.values().flat_map(|choice| &choice.branches) {
            self.add_written(Kind::Branch, "", branch.heading());
        }
        machine.visit_statements(&mut |statement| self.add_statement(statement));
    }

    fn add_statement(&mut self, &Statement { ref kind, span }: &Statement) {
        match kind {
            StatementKind::If { arms, otherwise } if arms.iter().all(|it| it.site.is_some()) => {
                let headings = headings(span, arms, &self.tokens[span.file.index()]);
                let count = arms.len() + usize::from(!otherwise.is_empty());
                for (index, heading) in headings.into_iter().take(count).enumerate() {
                    let text = text(heading, self.sources);
                    self.add(Point::Arm(span, index), Kind::Branch, heading, text);
                }
            }
            // Any other jump is all that an arm does, or leads to a wait.
            StatementKind::Jump(jump) if jump.span != span => {
                self.add_written(Kind::Branch, "", jump.span);
            }
            StatementKind::Jump(_) => {}
            // What lowering puts in has the span of a name, an expression or a loop.
            _ if self.sources.snippet(span).ends_with(';') => {
                self.add(Point::Statement(span), Kind::Statement, span, String::new());
            }
            _ => {}
        }
    }

    fn add_written(&mut self, kind: Kind, keywords: &str, span: Span) {
        let text = format!("{keywords}{}", text(span, self.sources).trim_end_matches(';'));
        self.add(Point::Part(span), kind, span, text);
    }

    fn add(&mut self, point: Point, kind: Kind, span: Span, text: String) {
        let line = self.sources.line_index(span.file, span.start as usize) + 1;
        self.parts.insert(point, Part { kind, span, line, text });
    }
}

/// The words of each arm of an `if` or a `while`, with its target but without its block. The IR has
/// no place for an `else`, and gives a guard that is an argument of a function the caller's place.
fn headings(statement: Span, arms: &[Arm], tokens: &Tokens) -> Vec<Span> {
    let mut headings: Vec<Span> = Vec::new();
    let mut index = tokens.index_at(statement.start as usize);
    while index < tokens.len() && statement.contains(tokens.get(index).span) {
        let token = tokens.get(index);
        let arm = headings.len().checked_sub(1).and_then(|last| arms.get(last));
        let is_in_guard = arm.is_some_and(|arm| arm.guard.span.contains(token.span));
        match (if is_in_guard { "" } else { token.text }, headings.last_mut()) {
            ("else", _) | (_, None) => headings.push(token.span),
            ("{", _) => index = tokens.closing_brace(index),
            (";", _) => {}
            (_, Some(heading)) => *heading = heading.to(token.span),
        }
        index += 1;
    }
    headings
}
