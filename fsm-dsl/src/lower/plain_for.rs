//! A `for` that runs at once, and the bounds of any `for`.

use fsm_runtime::support::{MOST_LAPS, laps};

use super::block::Jumps;
use super::builder::{Builder, Item};
use super::lookup::Scope;
use super::report::Naming;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;
use crate::source::Span;
use crate::syntax::tree::{self, Name};

impl<'a> Builder<'_, 'a> {
    pub fn plain_for(
        &mut self,
        heading: Span,
        counter: &'a Name,
        [start, end]: [&tree::Expr; 2],
        inclusive: bool,
        body: &'a tree::Block,
        scope: &mut Scope<'a>,
    ) -> Option<StatementKind> {
        let arguments_read = self.calls.arguments_read;
        let bounds = self.for_bounds(start, end, scope);
        // A function's argument never counts as constant.
        if let Some((start, end)) = &bounds
            && arguments_read == self.calls.arguments_read
        {
            self.check_laps(start, end, inclusive, heading);
        }
        let was_in_for = std::mem::replace(&mut scope.is_in_plain_for, true);
        let (counter, body) = scope.nested(|scope| {
            let counter = self.bind_counter(counter, bounds.as_ref().map(|it| it.0.ty), scope);
            (counter, self.block(body, scope, Jumps::NotInFor))
        });
        scope.is_in_plain_for = was_in_for;
        let ((start, end), counter, site) = (bounds?, counter?, SiteId::UNNUMBERED);
        Some(StatementKind::For(Box::new(Loop {
            site,
            heading,
            counter,
            start,
            end,
            inclusive,
            body,
        })))
    }

    /// Two integers of one type.
    pub fn for_bounds(
        &mut self,
        start: &tree::Expr,
        end: &tree::Expr,
        scope: &Scope,
    ) -> Option<(Expr, Expr)> {
        let [start, end]: [Expr; 2] = self.alike(&[start, end], None, scope)?.try_into().ok()?;
        let is_integer = |bound: &&Expr| matches!(bound.ty, Type::I32 | Type::U32);
        // A literal has taken the other bound's type, so that one is the cause.
        let mut suspects = [&start, &end];
        suspects.sort_by_key(|bound| bound.constant().is_some());
        let odd = suspects.iter().copied().find(|bound| !is_integer(bound));
        match odd {
            Some(odd) => self.mismatch(Type::I32, odd, scope),
            None if start.ty == end.ty => Some((start, end)),
            None => {
                self.mismatch(Type::I32, if start.ty == Type::U32 { &start } else { &end }, scope)
            }
        }
    }

    /// `ty` is `None` if the bounds have an error.
    pub fn bind_counter(
        &mut self,
        name: &'a Name,
        ty: Option<Type>,
        scope: &mut Scope<'a>,
    ) -> Option<LocalId> {
        if name.text == "_" {
            let name = Symbol { text: "lap".to_owned(), span: name.span, docs: Vec::new() };
            return Some(self.machine.locals.push(Local { name, ty: ty? }));
        }
        let symbol = self.report.symbol(name, &[], Naming::ValueOrEvent);
        let local = ty.map(|ty| self.machine.locals.push(Local { name: symbol, ty }));
        scope.bind(name, local.map_or(Item::Broken, Item::Local));
        local
    }

    fn check_laps(&mut self, start: &Expr, end: &Expr, inclusive: bool, heading: Span) {
        let whole = |bound: &Expr| Some(bound.constant()?.as_f64() as i64);
        if whole(start).zip(whole(end)).is_some_and(|(start, end)| laps(start, end, inclusive).1) {
            let message = format!("a plain `for` runs at most {MOST_LAPS} times");
            let error = Diagnostic::new(Code::Limit, heading, message).label("this asks for more");
            self.report.error(error.help("use a shorter range, or let an action do the work"));
        }
    }
}
