//! What the lints need of the text, where the IR does not keep it: literals before they are
//! folded, and the statements that follow a jump.

use super::builder::Builder;
use super::lookup::{Context, Scope};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{AfterJump, Arithmetic, Expr, Type};
use crate::source::Span;
use crate::syntax::tree::{self, ExprKind as Written, Operation};

const IF_MEANT: &str = "if it is meant, add `#[allow(lost_fraction)]`";

impl Builder<'_, '_> {
    pub fn note_what_follows_jumps(&mut self, block: &tree::Block) {
        for pair in block.statements.windows(2) {
            if let tree::StatementKind::Jump(jump) = &pair[0].kind {
                let (first, rest) = (pair[1].span, pair[1].span.to(block.span));
                self.program.after_jumps.insert(jump.span, AfterJump { first, rest });
            }
        }
    }

    /// `lost_fraction`, for the first step of some arithmetic.
    pub fn check_division(
        &mut self,
        first: &tree::Expr,
        step: &Operation,
        [left, right]: [&Expr; 2],
        scope: &Scope,
    ) -> Option<()> {
        (step.operator == Arithmetic::Divide).then_some(())?;
        let (left, right) = (whole(first, left)?, whole(&step.operand, right)?);
        (left.checked_rem(right)? != 0).then_some(())?;
        let message = format!("`{left} / {right}` is {}", left / right);
        let warning = Diagnostic::new(Code::LostFraction, step.operator_span, message)
            .label("this divides integers, so the fraction is lost")
            .help(format!("multiply before dividing, or work in `f32`; {IF_MEANT}"));
        self.warn(warning, scope)
    }

    /// `lost_fraction`, for a `pick` that leaves out its second end.
    pub fn check_pick(
        &mut self,
        range: Span,
        written: [&tree::Expr; 2],
        [start, end]: [&Expr; 2],
        scope: &Scope,
    ) -> Option<()> {
        let (start, end) = (whole(written[0], start)?, whole(written[1], end)?);
        (end == start + 1).then_some(())?;
        let warning = Diagnostic::new(Code::LostFraction, range, format!("this is always {start}"))
            .label("between whole numbers `pick` gives an integer, and leaves out the second end")
            .help(format!(
                "write `{start}..={end}` for either end, or `{start}.0..{end}.0` for a fraction; {IF_MEANT}"
            ));
        self.warn(warning, scope)
    }

    /// A test or a claim gets no warnings, since it can have no `#[allow]`.
    fn warn(&mut self, warning: Diagnostic, scope: &Scope) -> Option<()> {
        let can_allow = !matches!(scope.context, Context::Test { .. } | Context::Claim { .. });
        can_allow.then(|| self.report.warning(warning))
    }
}

/// The value of an integer that is written as a literal, with or without a sign.
fn whole(written: &tree::Expr, value: &Expr) -> Option<i64> {
    match &written.kind {
        Written::Negate(inner) | Written::Parenthesised(inner) => whole(inner, value),
        Written::Number(_) if matches!(value.ty, Type::I32 | Type::U32) => {
            Some(value.constant()?.as_f64() as i64)
        }
        _ => None,
    }
}
