//! What a failed test has to tell.

use fsm_runtime::Time;

use super::Runner;
use super::world::Call;
use crate::model::{Expr, ExprKind, RuleId, StateId, TestStep, Type};
use crate::source::Span;

#[derive(Debug)]
pub struct Failure {
    /// The statement that failed.
    pub span: Span,
    pub mismatch: Mismatch,
    /// The sum of the steps so far.
    pub time: Time,
    /// The active leaves.
    pub active: Vec<StateId>,
    /// The last few, oldest first.
    pub transitions: Vec<Transition>,
}

#[derive(Debug, PartialEq)]
pub enum Mismatch {
    /// An `expect` is false.
    False {
        /// The operands of its `&&` that are false, or else the whole of it.
        claims: Vec<Span>,
        /// The parts of those, and the value of each.
        parts: Vec<(Span, String)>,
    },
    /// Calls are written as in a test, without the `;`.
    Calls {
        expected: Vec<String>,
        actual: Vec<String>,
        /// How many more followed `actual`.
        further: u64,
    },
    /// `run … by 0s`.
    EndlessRun,
}

/// The leaves that were left and entered. The start leaves none, and `stop` enters none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Transition {
    pub time: Time,
    pub rule: Option<RuleId>,
    pub left: Vec<StateId>,
    pub entered: Vec<StateId>,
}

impl Runner<'_> {
    pub(super) fn failure(&self, step: &TestStep, mismatch: Mismatch) -> Failure {
        Failure {
            span: step.span,
            mismatch,
            time: self.world.now,
            active: self.brain.iter().flat_map(|brain| self.interpreter.active(brain)).collect(),
            transitions: self.world.transitions.iter().cloned().collect(),
        }
    }

    pub(super) fn explain(&self, claim: &Expr) -> Mismatch {
        let mut claims = Vec::new();
        self.find_false(claim, &mut claims);
        let mut parts = Vec::new();
        for claim in &claims {
            claim.visit_operands(&mut |operand| self.list_values(operand, &mut parts));
        }
        Mismatch::False { claims: claims.iter().map(|claim| claim.span).collect(), parts }
    }

    fn find_false<'e>(&self, claim: &'e Expr, found: &mut Vec<&'e Expr>) {
        match &claim.kind {
            ExprKind::All(operands) => operands.iter().for_each(|it| self.find_false(it, found)),
            _ if self.value(claim).is_true() => {}
            _ => found.push(claim),
        }
    }

    /// Leaves out constants, which can be read off the line, and what lowering put in.
    fn list_values(&self, expr: &Expr, parts: &mut Vec<(Span, String)>) {
        expr.walk(&mut |part| {
            let is_listed = parts.last().is_some_and(|(span, _)| *span == part.span);
            if part.constant().is_none() && part.ty != Type::F64 && !is_listed {
                parts.push((part.span, self.program.show(self.value(part))));
            }
        });
    }

    pub(super) fn compare_calls(&self, expected: &[Call]) -> Mismatch {
        let show = |calls: &[Call]| calls.iter().map(|call| self.show_call(call)).collect();
        let further = self.world.further_calls;
        Mismatch::Calls { expected: show(expected), actual: show(&self.world.calls), further }
    }

    fn show_call(&self, call: &Call) -> String {
        let arguments: Vec<_> = call.arguments.iter().map(|it| self.program.show(*it)).collect();
        format!("{}({})", self.machine.actions[call.action].name.text, arguments.join(", "))
    }
}
