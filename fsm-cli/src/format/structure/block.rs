//! Headings, blocks and expressions.

use super::Planner;
use crate::format::plan::{Breaks, Role};
use fsm_dsl::source::Span;
use fsm_dsl::syntax::tree::*;

impl Planner<'_> {
    /// An expression whose keyword starts a line of a long heading.
    pub(super) fn clause(&mut self, expr: Option<&Expr>) {
        if let Some(expr) = expr {
            self.plan.set(self.first(expr.span) - 1, Breaks::WithGroup, Role::Continuation);
            self.expr(expr);
        }
    }

    /// Also closes the heading that began at `start`.
    pub(super) fn effect(&mut self, effect: &Effect, start: usize) {
        match effect {
            Effect::Jump(jump) => self.jump(jump, start),
            Effect::Block(block) => self.headed_block(block, start),
        }
    }

    pub(super) fn jump(&mut self, jump: &Jump, start: usize) {
        let indices = self.indices(jump.span);
        if indices.start > start {
            self.plan.set(indices.start, Breaks::WithGroup, Role::Continuation);
        }
        match &jump.block {
            Some(block) => self.headed_block(block, start),
            None => self.plan.groups.push(start..indices.end),
        }
    }

    fn headed_block(&mut self, block: &Block, start: usize) {
        let open = self.first(block.span);
        self.plan.groups.push(start..open + 1);
        self.plan.set(open, Breaks::WithGroup, Role::Aligned);
        self.block(block);
    }

    /// A block shares its heading's line only if it is one plain statement.
    pub(super) fn block(&mut self, block: &Block) {
        let is_plain = |statement: &Statement| match &statement.kind {
            StatementKind::If { .. }
            | StatementKind::For { .. }
            | StatementKind::While { .. }
            | StatementKind::Loop(_) => false,
            StatementKind::Jump(jump) => jump.block.is_none(),
            _ => true,
        };
        let is_short = matches!(&block.statements[..], [only] if is_plain(only));
        let breaks = if is_short { Breaks::WithGroup } else { Breaks::Always };
        self.statements(&block.statements, breaks);
        self.closer(self.indices(block.span).end - 1, breaks);
    }

    pub(super) fn statements(&mut self, statements: &[Statement], breaks: Breaks) {
        for statement in statements {
            self.element(self.indices(statement.span), breaks);
            self.statement(statement);
        }
    }

    fn statement(&mut self, statement: &Statement) {
        match &statement.kind {
            StatementKind::Call(call)
            | StatementKind::Raise(call)
            | StatementKind::Method { call, .. } => self.exprs(&call.arguments),
            StatementKind::Assign { value, .. } | StatementKind::Let { value, .. } => {
                self.expr(value);
            }
            StatementKind::Jump(jump) => self.jump(jump, self.first(statement.span)),
            StatementKind::For { start, end, body, .. } => {
                self.exprs([start, end]);
                self.headed_block(body, self.first(statement.span));
            }
            StatementKind::While { condition, body } => {
                self.expr(condition);
                self.headed_block(body, self.first(statement.span));
            }
            StatementKind::Loop(body) => self.block(body),
            StatementKind::Break => {}
            StatementKind::Wait(Wait::For { length: expr, .. } | Wait::Until(expr)) => {
                self.expr(expr)
            }
            StatementKind::Wait(Wait::On { guard, .. }) => self.clause(guard.as_ref()),
            StatementKind::If { arms, otherwise } => {
                for (position, (guard, effect)) in arms.iter().enumerate() {
                    let keyword = self.first(guard.span) - 1;
                    let start = if position == 0 { keyword } else { self.else_at(keyword - 1) };
                    self.expr(guard);
                    self.effect(effect, start);
                }
                if let Some(effect) = otherwise {
                    let (Effect::Jump(Jump { span, .. }) | Effect::Block(Block { span, .. })) =
                        effect;
                    let start = self.else_at(self.first(*span) - 1);
                    self.effect(effect, start);
                }
            }
        }
    }

    fn else_at(&mut self, index: usize) -> usize {
        let follows_block = self.tokens.before(index).text == "}";
        let breaks = if follows_block { Breaks::OnlyForComments } else { Breaks::Always };
        self.plan.set(index, breaks, Role::Aligned);
        index
    }

    pub(super) fn exprs<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    pub(super) fn expr(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Call(call) => self.exprs(&call.arguments),
            ExprKind::Range { start, end, .. } => self.exprs([&**start, &**end]),
            ExprKind::Not(value) | ExprKind::Negate(value) | ExprKind::Cast { value, .. } => {
                self.expr(value);
            }
            ExprKind::Parenthesised(inner) => {
                let indices = self.indices(expr.span);
                let before = self.tokens.before(indices.start).text;
                if !matches!(before, "(" | "!" | "-" | ".." | "..=") {
                    self.space(indices.start);
                }
                self.is_list[indices.start] = false;
                self.closer(indices.end - 1, Breaks::OnlyForComments);
                self.plan.groups.push(indices);
                self.expr(inner);
            }
            ExprKind::Arithmetic { first, rest } => {
                self.chain(expr.span, first, rest.iter().map(|it| &it.operand));
            }
            ExprKind::Compare { left, right, .. } => self.chain(expr.span, left, [&**right]),
            ExprKind::All(operands) | ExprKind::Any(operands) => {
                self.chain(expr.span, &operands[0], &operands[1..]);
            }
            ExprKind::If { arms, otherwise } => {
                self.plan.groups.push(self.indices(expr.span));
                self.exprs(arms.iter().map(|(condition, _)| condition));
                for value in arms.iter().map(|(_, value)| value).chain([&**otherwise]) {
                    let indices = self.indices(value.span);
                    self.closer(indices.end, Breaks::WithGroup);
                    self.element(indices, Breaks::WithGroup);
                    self.expr(value);
                }
            }
            ExprKind::Use(used) => self.arguments(used),
            ExprKind::Number(_)
            | ExprKind::Text(_)
            | ExprKind::Path(_)
            | ExprKind::Variant { .. } => {}
        }
    }

    /// Operators of one precedence, each of which starts a line if they do not fit on one.
    fn chain<'e>(&mut self, span: Span, first: &Expr, rest: impl IntoIterator<Item = &'e Expr>) {
        self.plan.groups.push(self.indices(span));
        self.expr(first);
        for operand in rest {
            let start = self.first(operand.span);
            self.plan.set(start - 1, Breaks::WithGroup, Role::Continuation);
            self.space(start);
            self.expr(operand);
        }
    }
}
