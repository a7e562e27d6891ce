//! `do`, lowered to hidden states.
//!
//! The skeleton makes the states, since their number is known from the text. `steps.rs` then lowers
//! the names and types, and `unroll.rs` writes a rule for each wait, once it is known which choices
//! can fail.

mod steps;
mod unroll;

use std::collections::HashMap;

use super::block::Jumps;
use super::builder::Builder;
use crate::ir::*;
use crate::source::Span;
use crate::syntax::on_one_line;
use crate::syntax::tree::{self, Member, MemberKind, StateKeyword};
pub use steps::{Draft, Locals};

impl<'a> Builder<'_, 'a> {
    /// Gives a state its hidden children, if it has a `do` and may have one.
    pub fn add_waits(&mut self, id: StateId, written: &tree::State) {
        let is_leaf = self.machine.states[id].kind == StateKind::Leaf
            && written.keyword == StateKeyword::State
            && written.uses.is_none();
        let Some((member, block)) = first_do(&written.members).filter(|_| is_leaf) else { return };
        let mut counts = HashMap::new();
        for wait in possible_waits(block) {
            let text = on_one_line(self.report.sources.snippet(self.heading_of(wait)));
            let count = *counts.entry(text.clone()).and_modify(|it| *it += 1).or_insert(1);
            let text = if count == 1 { text } else { format!("{text} #{count}") };
            self.add_hidden_state(id, text, wait.span, StateKind::Leaf);
        }
        let last = self.add_hidden_state(id, "end of do".to_owned(), block.span, StateKind::Final);
        let state = &mut self.machine.states[id];
        (state.kind, state.last) = (StateKind::Compound, last);
        state.sequence = Some(Sequence { span: member.span, start: Vec::new() });
    }

    fn add_hidden_state(
        &mut self,
        parent: StateId,
        text: String,
        span: Span,
        kind: StateKind,
    ) -> StateId {
        let id = self.add_state(Symbol { text, span, docs: Vec::new() }, span, Some(parent));
        let state = &mut self.machine.states[id];
        (state.kind, state.last, state.is_hidden) = (kind, id, true);
        state.unique_name = format!("FsmWait{}", id.0);
        id
    }

    /// A statement without its `;`.
    fn heading_of(&self, statement: &tree::Statement) -> Span {
        let text = self.report.sources.snippet(statement.span);
        let length = text.strip_suffix(';').unwrap_or(text).trim_end().len();
        Span { end: statement.span.start + length as u32, ..statement.span }
    }

    pub fn lower_do(&mut self, section: usize, member: &'a Member, block: &'a tree::Block) {
        let state = self.sections[section].state;
        let first = self.machine.states[state].sequence.as_ref().map(|it| it.span);
        let keyword = |span: Span| Span { end: span.start + "do".len() as u32, ..span };
        match first {
            Some(first) if first == member.span => self.draft(section, block),
            Some(first) => {
                let help = "join the two, or give each a region of a `parallel`";
                self.report.duplicate("do", keyword(first), keyword(member.span), help);
            }
            // The placement of what a `final` holds has been checked.
            None if self.machine.states[state].kind == StateKind::Final => {}
            None => self.report.misplaced(
                keyword(member.span),
                "only a `state` with no states inside it can have a `do`",
                "move it into a state of its own; to run it beside other states, make that a region of a `parallel`",
            ),
        }
    }

    /// Reports a statement that can stand only in a `do`.
    pub fn refuse_step<T>(&mut self, written: &tree::Statement, jumps: Jumps) -> Option<T> {
        let (keyword, help) = match written.kind {
            tree::StatementKind::While { .. } => ("while", LOOP_HELP),
            tree::StatementKind::Loop(_) => ("loop", LOOP_HELP),
            tree::StatementKind::Break => {
                ("break", "to skip the rest of a block, put that in an `if`")
            }
            _ => ("wait", WAIT_HELP),
        };
        let span = Span { end: written.span.start + keyword.len() as u32, ..written.span };
        match (&self.locals_of_do, jumps) {
            (Some(_), Jumps::NotInTransition) => self.report.misplaced(
                span,
                format!("the block of a jump cannot hold `{keyword}`"),
                "the jump has left the state by then; move this before the jump",
            ),
            _ => self.report.misplaced(span, format!("`{keyword}` belongs in a `do`"), help),
        }
        None
    }
}

const WAIT_HELP: &str =
    "move these statements into `do { … }`, which begins when its state is entered and can wait";
const LOOP_HELP: &str = "to repeat over time, move it into `do { … }` and wait in each round; to repeat at once, count with `for`";

pub fn first_do(members: &[Member]) -> Option<(&Member, &tree::Block)> {
    members.iter().find_map(|member| match &member.kind {
        MemberKind::Do(block) => Some((member, block)),
        _ => None,
    })
}

/// The waits of a `do`, in the order written. A `wait (D);` that turns out to be a call leaves its
/// state without a rule, and nothing leads there.
pub fn possible_waits(block: &tree::Block) -> Vec<&tree::Statement> {
    let mut waits = Vec::new();
    walk(block, &mut |statement| {
        if matches!(statement.kind, tree::StatementKind::Wait(_)) || bracketed(statement).is_some()
        {
            waits.push(statement);
        }
    });
    waits
}

/// The `D` of `wait (D);`.
fn bracketed(statement: &tree::Statement) -> Option<&tree::Expr> {
    match &statement.kind {
        tree::StatementKind::Call(call) if call.name.text == "wait" => match &call.arguments[..] {
            [length] => Some(length),
            _ => None,
        },
        _ => None,
    }
}

/// Visits each statement, at any depth, but for those in the blocks of jumps.
fn walk<'t>(block: &'t tree::Block, visit: &mut dyn FnMut(&'t tree::Statement)) {
    for statement in &block.statements {
        visit(statement);
        match &statement.kind {
            tree::StatementKind::If { arms, otherwise } => {
                for effect in arms.iter().map(|(_, effect)| effect).chain(otherwise) {
                    if let tree::Effect::Block(block) = effect {
                        walk(block, visit);
                    }
                }
            }
            tree::StatementKind::For { body, .. }
            | tree::StatementKind::While { body, .. }
            | tree::StatementKind::Loop(body) => walk(body, visit),
            _ => {}
        }
    }
}
