//! Which types each operator takes.

use super::{Flexibility, cast, folded, is_quantitative};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;
use crate::lower::builder::Builder;
use crate::lower::inline::opaque;
use crate::lower::lookup::Scope;
use crate::source::Span;
use crate::syntax::tree::{self, ExprKind as Written, Name, Operation};

impl Builder<'_, '_> {
    pub(super) fn negation(
        &mut self,
        operand: &tree::Expr,
        hint: Option<Type>,
        span: Span,
        scope: &Scope,
    ) -> Option<Expr> {
        if let Written::Number(number @ tree::Number { unit: None, .. }) = &operand.kind
            && hint != Some(Type::U32)
        {
            return self.number(number, true, hint, span, scope);
        }
        let operand = self.value(operand, hint, scope)?;
        let ty = operand.ty;
        if matches!(ty, Type::I32 | Type::F32) {
            return Some(folded(ExprKind::Negate(Box::new(operand)), ty, span));
        }
        let help = self.type_help(scope).negation(&operand);
        let message = format!("cannot negate a `{}`", self.program.type_name(ty));
        self.report.type_mismatch(span, message, help)
    }

    pub(super) fn conversion(
        &mut self,
        written: &tree::Expr,
        type_name: &Name,
        scope: &Scope,
    ) -> Option<Expr> {
        let to = self.globals.find_type(type_name, self.report).map(Type::when_read);
        // `-1 as u32` converts an `i32`, but `4000000000 as u32` is no `i32`.
        let is_literal = matches!(written.kind, Written::Number(_));
        let hint = to.filter(|&to| to == Type::F32 || (to == Type::U32 && is_literal));
        let (value, to) = (self.value(written, hint, scope)?, to?);
        if (is_quantitative(value.ty) && is_quantitative(to))
            || (value.ty, to) == (Type::Percent, Type::F32)
        {
            return Some(cast(value, to));
        }
        let message = format!(
            "cannot convert `{}` to `{}`",
            self.program.type_name(value.ty),
            type_name.text
        );
        let help = "only numbers and times convert to each other, and a percentage to an `f32`";
        self.report.type_mismatch(written.span.to(type_name.span), message, help)
    }

    pub(super) fn arithmetic(
        &mut self,
        first: &tree::Expr,
        rest: &[Operation],
        hint: Option<Type>,
        scope: &Scope,
    ) -> Option<Expr> {
        let operands: Vec<&tree::Expr> =
            std::iter::once(first).chain(rest.iter().map(|it| &it.operand)).collect();
        // The literals in front of the first operand with a type of its own take theirs from it.
        let leader =
            operands.iter().position(|it| self.flexibility(it, scope) == Flexibility::Fixed);
        let mut led = leader.and_then(|index| self.value(operands[index], None, scope));
        // A term has the type of the sum, whereas a factor beside a time is a number.
        let is_sum = matches!(rest.first()?.operator, Arithmetic::Add | Arithmetic::Subtract);
        let guess =
            led.as_ref().map(|it| if is_sum { it.ty } else { literal_type_beside(it.ty) }).or(hint);
        let front = &operands[..leader.unwrap_or(operands.len())];
        let hint =
            if leader.is_some() { led.as_ref().map(|it| literal_type_beside(it.ty)) } else { hint };
        let front_hint = self.least_flexibility(front.iter().copied(), scope).allow(hint);

        let mut result: Option<Expr> = None;
        let mut has_failed = led.is_none()
            && self.least_flexibility(operands.iter().copied(), scope) <= Flexibility::Undeclared;
        for (index, written) in operands.iter().enumerate() {
            let operand = if Some(index) == leader {
                led.take()
            } else if self.flexibility(written, scope) == Flexibility::Undeclared {
                self.value(written, guess, scope)
            } else if has_failed && self.flexibility(written, scope) != Flexibility::Fixed {
                None
            } else if index < front.len() {
                self.value(written, front_hint, scope)
            } else {
                self.value(written, result.as_ref().map(|it| literal_type_beside(it.ty)), scope)
            };
            result = match (index.checked_sub(1).map(|index| &rest[index]), result, operand) {
                (None, _, operand) => operand,
                (Some(step), Some(left), Some(right)) => {
                    if index == 1 {
                        self.check_division(first, step, [&left, &right], scope);
                    }
                    self.operate(left, step.operator, step.operator_span, right, scope)
                }
                _ => None,
            };
            has_failed |= result.is_none();
        }
        result
    }

    pub fn operate(
        &mut self,
        left: Expr,
        operator: Arithmetic,
        span: Span,
        right: Expr,
        scope: &Scope,
    ) -> Option<Expr> {
        use Arithmetic::{Add, Divide, Multiply, Subtract};
        use Type::{F32, F64, Percent, Time};
        let factor =
            |value: Expr| cast(if value.ty == Percent { cast(value, F32) } else { value }, F64);
        let scales = |ty: Type| ty.is_number() || (ty == Percent && operator == Multiply);
        let (left, right, ty) = match (left.ty, operator, right.ty) {
            (ty, _, other) if ty == other && ty.is_number() => (left, right, ty),
            (Time, Add | Subtract, Time) => (left, right, Time),
            (Time, Multiply | Divide, by) if scales(by) => (left, factor(right), Time),
            (by, Multiply, Time) if scales(by) => (factor(left), right, Time),
            (F32, Multiply, Percent) | (Percent, Multiply, F32) => {
                (cast(left, F32), cast(right, F32), F32)
            }
            _ => return self.refuse_operands(&left, Some(operator), span, &right, scope),
        };
        Some(chained(left, operator, right, ty))
    }

    pub(super) fn comparison(
        &mut self,
        sides: [&tree::Expr; 2],
        comparison: Comparison,
        span: Span,
        scope: &Scope,
    ) -> Option<Expr> {
        let [mut left, mut right] = self.alike(&sides, None, scope)?.try_into().ok()?;
        match (left.ty, right.ty) {
            (Type::Percent, ty) if is_quantitative(ty) && self.bounds_of(&right).is_some() => {
                (right, left) = self.share(right, left, span)?
            }
            (ty, Type::Percent) if is_quantitative(ty) && self.bounds_of(&left).is_some() => {
                (left, right) = self.share(left, right, span)?
            }
            (one, other) if one != other => {
                return self.refuse_operands(&left, None, span, &right, scope);
            }
            (Type::Bool | Type::Enum(_) | Type::Host(_), _)
                if !matches!(comparison, Comparison::Equal | Comparison::NotEqual) =>
            {
                let message =
                    format!("values of type `{}` have no order", self.program.type_name(left.ty));
                return self.report.type_mismatch(span, message, "compare them with `==` or `!=`");
            }
            _ => {}
        }
        Some(folded(
            ExprKind::Compare(comparison, Box::new(left), Box::new(right)),
            Type::Bool,
            span,
        ))
    }

    /// The name and the declared range of an input, a sensor or a var.
    fn bounds_of(&self, value: &Expr) -> Option<(&Symbol, &Bounds)> {
        let Machine { inputs, sensors, vars, .. } = &self.machine;
        match value.kind {
            ExprKind::Var(id) => Some((&vars[id].name, &vars[id].bounds)),
            ExprKind::Input(id) => Some((&inputs[id].name, &inputs[id].bounds)),
            ExprKind::Sensor(id, _) => Some((&sensors[id].name, &sensors[id].bounds)),
            _ => None,
        }
    }

    /// The two sides of a comparison of `value` with a share of its upper bound.
    fn share(&mut self, value: Expr, percent: Expr, span: Span) -> Option<(Expr, Expr)> {
        // Ranges are lowered later, since they can call functions. Each call will check this.
        if self.is_checking_body() {
            return Some((opaque(Type::F64, value.span), opaque(Type::F64, percent.span)));
        }
        let (name, bounds) = self.bounds_of(&value)?;
        let Some(bound) = bounds.high.clone() else {
            let unit = if value.ty == Type::Time { "s" } else { "" };
            let error = Diagnostic::new(
                Code::TypeMismatch,
                span,
                format!("`{}` has no upper bound to take a share of", name.text),
            )
            .related(name.span, "declared here")
            .help(format!("give its declaration a range, such as `in 0{unit}..=100{unit}`"));
            return self.report.fail(error);
        };
        let bound = Expr { span: percent.span, ..cast(bound, Type::F64) };
        let limit = chained(cast(percent, Type::F64), Arithmetic::Multiply, bound, Type::F64);
        let span = value.span;
        Some((Expr { kind: ExprKind::Hundredfold(Box::new(value)), ty: Type::F64, span }, limit))
    }

    fn refuse_operands<T>(
        &mut self,
        left: &Expr,
        operator: Option<Arithmetic>,
        span: Span,
        right: &Expr,
        scope: &Scope,
    ) -> Option<T> {
        let [left_name, right_name] = [left, right].map(|side| self.program.type_name(side.ty));
        let verb = match operator {
            Some(Arithmetic::Add) => "add",
            Some(Arithmetic::Subtract) => "subtract",
            Some(Arithmetic::Multiply) => "multiply",
            Some(Arithmetic::Divide) => "divide",
            None => "compare",
        };
        let help = self.type_help(scope).operands(left, operator, right);
        let error = Diagnostic::new(
            Code::TypeMismatch,
            span,
            format!("cannot {verb} `{left_name}` and `{right_name}`"),
        )
        .related(left.span, format!("`{left_name}`"))
        .related(right.span, format!("`{right_name}`"));
        self.report.fail(error.help(help))
    }
}

/// The type of whole-number literals in arithmetic with a value of type `ty`.
fn literal_type_beside(ty: Type) -> Type {
    if ty.is_number() { ty } else { Type::F32 }
}

/// Adds one step to a chain, so that a long chain stays flat.
fn chained(left: Expr, operator: Arithmetic, right: Expr, ty: Type) -> Expr {
    let span = left.span.to(right.span);
    match left.kind {
        ExprKind::Arithmetic(first, mut rest) if left.ty == ty => {
            rest.push((operator, right));
            Expr { kind: ExprKind::Arithmetic(first, rest), ty, span }
        }
        _ => folded(ExprKind::Arithmetic(Box::new(left), vec![(operator, right)]), ty, span),
    }
}
