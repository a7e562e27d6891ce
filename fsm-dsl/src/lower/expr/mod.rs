//! Expressions and their types.

mod call;
mod literal;
mod name;
mod operator;
mod type_help;

pub use call::{FUNCTIONS, wrong_count};
pub use literal::{tick_of, whole_number};

use type_help::TypeHelp;

use super::builder::{Builder, Declared, Item, placeholder};
use super::lookup::Scope;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;
use crate::source::Span;
use crate::syntax::tree::{self, ExprKind as Written};

/// Of types that should be one, the first in this order is the one to convert the others to.
const LOSSLESS_FIRST: [Type; 3] = [Type::Time, Type::F32, Type::I32];

/// How far the surroundings decide an expression's type. An expression is only as flexible as its
/// least flexible part.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Flexibility {
    Fixed,
    /// It has a name that is not declared, for which the error's help needs a type.
    Undeclared,
    /// A `pick` between whole numbers: `i32` or `u32`.
    AnyInteger,
    /// Whole-number literals alone, or a test's string.
    Any,
}

impl Flexibility {
    fn allow(self, hint: Option<Type>) -> Option<Type> {
        hint.filter(|ty| self != Self::AnyInteger || matches!(ty, Type::I32 | Type::U32))
    }
}

impl Builder<'_, '_> {
    pub fn typed(&mut self, written: &tree::Expr, ty: Type, scope: &Scope) -> Option<Expr> {
        let ty = ty.when_read();
        let value = self.value(written, Some(ty), scope)?;
        if value.ty == ty { Some(value) } else { self.mismatch(ty, &value, scope) }
    }

    pub fn typed_or_placeholder(&mut self, written: &tree::Expr, ty: Type, scope: &Scope) -> Expr {
        self.typed(written, ty, scope).unwrap_or_else(|| placeholder(ty, written.span))
    }

    /// A time, or a random one between two.
    pub fn time_span(&mut self, written: &tree::Expr, scope: &Scope) -> Expr {
        let Written::Range { start, end, inclusive } = &written.kind else {
            return self.typed_or_placeholder(written, Type::Time, scope);
        };
        let [start, end] =
            [start, end].map(|it| Box::new(self.typed_or_placeholder(it, Type::Time, scope)));
        Expr {
            kind: ExprKind::Pick { start, end, inclusive: *inclusive },
            ty: Type::Time,
            span: written.span,
        }
    }

    pub fn weight(&mut self, written: &tree::Expr, scope: &Scope) -> Option<Expr> {
        let weight = self.value(written, Some(Type::F32), scope)?;
        if weight.ty.is_number() {
            return Some(cast(weight, Type::F64));
        }
        let message =
            format!("a weight is a number, not a `{}`", self.program.type_name(weight.ty));
        let help = "weights are relative, so `30` and `70` give 30% and 70%";
        self.report.type_mismatch(weight.span, message, help)
    }

    /// `hint` is the type of the place where the value goes; only literals heed it.
    pub fn value(
        &mut self,
        written: &tree::Expr,
        hint: Option<Type>,
        scope: &Scope,
    ) -> Option<Expr> {
        self.observe_expr(written, scope);
        use Written::*;
        if let Path(path) = &written.kind
            && let [name] = &path.names[..]
            && let Some(Declared { item: Item::Argument(index), .. }) = scope.local(&name.text)
        {
            return self.read_argument(index, scope);
        }
        match written.kind {
            Call(_) | Parenthesised(_) | Not(_) | Negate(_) | Cast { .. } | If { .. } => {
                self.deeper(|this| this.value_of_kind(written, hint, scope))
            }
            _ => self.value_of_kind(written, hint, scope),
        }
    }

    fn value_of_kind(
        &mut self,
        written: &tree::Expr,
        hint: Option<Type>,
        scope: &Scope,
    ) -> Option<Expr> {
        let span = written.span;
        let value = match &written.kind {
            Written::Number(number) => self.number(number, false, hint, span, scope)?,
            Written::Text(text) => self.text(text, hint, span, scope)?,
            Written::Path(path) => self.named_value(path, hint, scope)?,
            Written::Variant { ty, variant } => self.enum_variant(ty, variant)?,
            Written::Call(call) => self.call(call, hint, scope)?,
            Written::Parenthesised(inner) => self.value(inner, hint, scope)?,
            Written::Not(operand) => {
                let operand = self.typed(operand, Type::Bool, scope)?;
                folded(ExprKind::Not(Box::new(operand)), Type::Bool, span)
            }
            Written::Negate(operand) => self.negation(operand, hint, span, scope)?,
            Written::Cast { value, ty } => self.conversion(value, ty, scope)?,
            Written::Arithmetic { first, rest } => self.arithmetic(first, rest, hint, scope)?,
            Written::Compare { left, operator, operator_span, right } => {
                self.comparison([left, right], *operator, *operator_span, scope)?
            }
            Written::All(operands) => {
                folded(ExprKind::All(self.conditions(operands, scope)?), Type::Bool, span)
            }
            Written::Any(operands) => {
                folded(ExprKind::Any(self.conditions(operands, scope)?), Type::Bool, span)
            }
            Written::If { arms, otherwise } => self.if_expression(arms, otherwise, hint, scope)?,
            Written::Use(_) => {
                let help =
                    "only the argument of a derived machine that names a state can be a machine";
                self.report.misplaced(span, "a machine is not a value", help);
                return None;
            }
            Written::Range { .. } => {
                self.report.misplaced(
                    span,
                    "a range is not a value",
                    format!(
                        "draw a value from it with `pick({})`",
                        self.report.sources.snippet(span)
                    ),
                );
                return None;
            }
        };
        Some(Expr { span, ..value })
    }

    fn if_expression(
        &mut self,
        arms: &[(tree::Expr, tree::Expr)],
        otherwise: &tree::Expr,
        hint: Option<Type>,
        scope: &Scope,
    ) -> Option<Expr> {
        let guards = all(arms.iter().map(|(guard, _)| self.typed(guard, Type::Bool, scope)));
        let values: Vec<_> = arms.iter().map(|(_, value)| value).chain([otherwise]).collect();
        let mut values = self.alike(&values, hint, scope)?;
        let is_used = |ty: &Type| values.iter().any(|value| value.ty == *ty);
        let ty = hint
            .filter(is_used)
            .or_else(|| LOSSLESS_FIRST.into_iter().find(is_used))
            .unwrap_or(values[0].ty);
        if let Some(odd) = values.iter().find(|value| value.ty != ty) {
            return self.mismatch(ty, odd, scope);
        }
        let last = Box::new(values.pop()?);
        Some(folded(
            ExprKind::If(guards?.into_iter().zip(values).collect(), last),
            ty,
            otherwise.span,
        ))
    }

    fn conditions(&mut self, operands: &[tree::Expr], scope: &Scope) -> Option<Vec<Expr>> {
        all(operands.iter().map(|operand| self.typed(operand, Type::Bool, scope)))
    }

    fn flexibility(&self, written: &tree::Expr, scope: &Scope) -> Flexibility {
        match &written.kind {
            Written::Number(number) if number.is_whole && number.unit.is_none() => Flexibility::Any,
            Written::Text(_) => Flexibility::Any,
            Written::Parenthesised(inner) | Written::Negate(inner) => {
                self.flexibility(inner, scope)
            }
            Written::Arithmetic { first, rest } => {
                self.least_flexibility(rest.iter().map(|it| &it.operand).chain([&**first]), scope)
            }
            Written::If { arms, otherwise } => self.least_flexibility(
                arms.iter().map(|(_, value)| value).chain([&**otherwise]),
                scope,
            ),
            Written::Range { start, end, .. } => {
                self.least_flexibility([&**start, end], scope).min(Flexibility::AnyInteger)
            }
            Written::Path(path) if self.is_undeclared(path, scope) => Flexibility::Undeclared,
            Written::Call(call) if self.is_undeclared_sensor(call, scope) => {
                Flexibility::Undeclared
            }
            Written::Call(call) if self.follows_its_arguments(call, scope) => {
                self.least_flexibility(&call.arguments, scope)
            }
            Written::Number(_)
            | Written::Path(_)
            | Written::Variant { .. }
            | Written::Call(_)
            | Written::Not(_)
            | Written::Cast { .. }
            | Written::Compare { .. }
            | Written::All(_)
            | Written::Any(_)
            | Written::Use(_) => Flexibility::Fixed,
        }
    }

    fn least_flexibility<'e>(
        &self,
        parts: impl IntoIterator<Item = &'e tree::Expr>,
        scope: &Scope,
    ) -> Flexibility {
        parts
            .into_iter()
            .map(|part| self.flexibility(part, scope))
            .min()
            .unwrap_or(Flexibility::Fixed)
    }

    /// Lowers operands that should have one type, so that literals take that of the others.
    pub fn alike(
        &mut self,
        operands: &[&tree::Expr],
        hint: Option<Type>,
        scope: &Scope,
    ) -> Option<Vec<Expr>> {
        let leader =
            operands.iter().position(|it| self.flexibility(it, scope) == Flexibility::Fixed);
        let mut led = leader.and_then(|index| self.value(operands[index], None, scope));
        let hint = match (leader, &led) {
            (None, _) => self.least_flexibility(operands.iter().copied(), scope).allow(hint),
            (Some(_), led) => led.as_ref().map(|value| value.ty),
        };
        let is_lost = led.is_none()
            && self.least_flexibility(operands.iter().copied(), scope) <= Flexibility::Undeclared;
        all(operands.iter().enumerate().map(|(index, operand)| {
            if Some(index) == leader {
                led.take()
            } else if is_lost && self.flexibility(operand, scope) > Flexibility::Undeclared {
                None
            } else {
                self.value(operand, hint, scope)
            }
        }))
    }

    pub fn mismatch<T>(&mut self, expected: Type, found: &Expr, scope: &Scope) -> Option<T> {
        let help = self.type_help(scope).conversion(expected, found);
        self.mismatch_with_help(expected, found, help)
    }

    fn mismatch_with_help<T>(&mut self, expected: Type, found: &Expr, help: String) -> Option<T> {
        let [wanted, got] = [expected, found.ty].map(|ty| self.program.type_name(ty));
        let message = format!("expected `{wanted}`, found `{got}`");
        let error = Diagnostic::new(Code::TypeMismatch, found.span, message);
        self.report.fail(error.label(format!("this is of type `{got}`")).help(help))
    }

    fn type_help(&self, scope: &Scope) -> TypeHelp<'_> {
        let tick = self.instances[self.sections[scope.section].instance].tick;
        TypeHelp {
            program: self.program,
            sources: self.report.sources,
            calls: &self.report.calls,
            tick,
        }
    }
}

/// Whether the type is a number or a time.
fn is_quantitative(ty: Type) -> bool {
    ty.is_number() || ty == Type::Time
}

/// Lowers every one, so that each reports its errors, and fails if any did.
pub fn all<T>(items: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    items.collect::<Vec<_>>().into_iter().collect()
}

fn constant(value: Value, ty: Type, span: Span) -> Expr {
    Expr { kind: ExprKind::Constant(value), ty, span }
}

/// An operator, or its result if its operands are constants.
fn folded(kind: ExprKind, ty: Type, span: Span) -> Expr {
    let expr = Expr { kind, ty, span };
    let mut is_constant = true;
    expr.visit_operands(&mut |operand| is_constant &= operand.constant().is_some());
    let value = if is_constant { expr.evaluate(&mut |_| None) } else { None };
    value.map_or(expr, |value| constant(value, ty, span))
}

fn cast(value: Expr, to: Type) -> Expr {
    let span = value.span;
    if value.ty == to { value } else { folded(ExprKind::Cast(Box::new(value)), to, span) }
}

/// "1 field", "no fields".
pub fn counted(count: usize, noun: &str) -> String {
    match count {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    }
}
