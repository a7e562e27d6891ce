//! What a failed test has to tell.

use fsm_runtime::Time;

use super::Session;
use super::world::Call;

use fsm_dsl::ir::{Expr, ExprKind, Program, StateId, TestStep, Type};
use fsm_dsl::source::Span;

#[derive(Debug)]
pub struct Failure {
    /// The statement that failed.
    pub span: Span,
    pub mismatch: Mismatch,
    /// The sum of the steps so far.
    pub time: Time,
    /// The active leaves.
    pub active: Vec<StateId>,
}

#[derive(Debug, PartialEq)]
pub enum Mismatch {
    /// An `expect` is false, or no step of a `run` left its `until` true.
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
    /// The var at this place was read while its state is not active.
    Inactive(Span),
    /// `run … by 0s`.
    EndlessRun,
    /// `run 0s … until`.
    NoStep,
    /// A `run` was cut short from outside.
    Interrupted,
}

impl Session {
    pub(super) fn failure(&self, step: &TestStep, mismatch: Mismatch) -> Failure {
        Failure { span: step.span, mismatch, time: self.now, active: self.active() }
    }

    pub(super) fn explain(&self, program: &Program, claim: &Expr) -> Mismatch {
        let mut claims = written_conjuncts(claim);
        claims.retain(|part| self.value(part).is_ok_and(|value| !value.is_true()));
        // A `run` of no steps fails whatever its condition says.
        if claims.is_empty() {
            return Mismatch::NoStep;
        }
        let mut parts = Vec::new();
        for claim in &claims {
            claim.visit_operands(&mut |operand| self.list_values(program, operand, &mut parts));
        }
        Mismatch::False { claims: claims.iter().map(|claim| claim.span).collect(), parts }
    }

    /// Leaves out constants, which can be read off the line, and what lowering put in.
    fn list_values(&self, program: &Program, expr: &Expr, parts: &mut Vec<(Span, String)>) {
        expr.walk(&mut |part| {
            let is_listed = parts.last().is_some_and(|(span, _)| *span == part.span);
            if part.constant().is_none()
                && part.ty != Type::F64
                && !is_listed
                && let Ok(value) = self.value(part)
            {
                parts.push((part.span, program.show(value)));
            }
        });
    }

    pub(super) fn compare_calls(&self, program: &Program, expected: &[Call]) -> Mismatch {
        let show =
            |calls: &[Call]| calls.iter().map(|call| self.show_call(program, call)).collect();
        let further = self.world.further_calls;
        Mismatch::Calls { expected: show(expected), actual: show(&self.world.calls), further }
    }

    fn show_call(&self, program: &Program, call: &Call) -> String {
        let arguments: Vec<_> = call.arguments.iter().map(|it| program.show(*it)).collect();
        format!(
            "{}({})",
            program.machines[self.machine].actions[call.action].name.text,
            arguments.join(", ")
        )
    }
}

/// The operands of an `&&` that stands in the test itself, rather than in a function.
fn written_conjuncts(claim: &Expr) -> Vec<&Expr> {
    if let ExprKind::All(parts) = &claim.kind
        && parts.iter().all(|part| claim.span.contains(part.span))
    {
        return parts.iter().flat_map(written_conjuncts).collect();
    }
    vec![claim]
}
