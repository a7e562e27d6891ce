//! Blocks, and what stands in them.

use super::{Builder, Built, Pair, Parts, Rule};
use crate::syntax::tree::{
    Arithmetic, Block, Effect, History, Jump, Statement, StatementKind, Wait,
};

impl Builder {
    pub(super) fn block(&mut self, pair: Pair) -> Block {
        Block { span: self.span(&pair), statements: self.list(pair, Self::statement) }
    }

    pub(super) fn effect(&mut self, pair: Pair) -> Effect {
        match pair.as_rule() {
            Rule::jump => Effect::Jump(self.jump(pair)),
            _ => Effect::Block(self.block(pair)),
        }
    }

    pub(super) fn jump(&mut self, pair: Pair) -> Jump {
        let whole = self.span(&pair);
        let mut parts = Parts::of(pair);
        let history = if parts.optional(Rule::deep_history).is_some() {
            History::Deep
        } else if parts.optional(Rule::history).is_some() {
            History::Shallow
        } else {
            History::Ignored
        };
        let target = self.path(parts.required());
        let block = parts.next().map(|block| self.block(block));
        Jump { history, span: whole.to(target.span), target, block }
    }

    pub fn statement(&mut self, pair: Pair) -> Built<Statement> {
        let span = self.span(&pair);
        let statement = Parts::of(pair).required();
        let kind = match statement.as_rule() {
            Rule::jump => StatementKind::Jump(self.jump(statement)),
            Rule::conditional => self.conditional(Parts::of(statement))?,
            Rule::for_loop => self.for_loop(Parts::of(statement))?,
            Rule::while_loop => {
                let mut parts = Parts::of(statement);
                StatementKind::While {
                    condition: self.expr(parts.required())?,
                    body: self.block(parts.required()),
                }
            }
            Rule::endless_loop => StatementKind::Loop(self.block(Parts::of(statement).required())),
            Rule::break_loop => StatementKind::Break,
            Rule::wait => StatementKind::Wait(self.wait(Parts::of(statement))?),
            _ => self.simple_statement(statement)?,
        };
        Ok(Statement { kind, span })
    }

    fn conditional(&mut self, mut parts: Parts) -> Built<StatementKind> {
        let mut arms = Vec::new();
        while let Some(guard) = self.optional_expr(&mut parts)? {
            arms.push((guard, self.effect(parts.required())));
        }
        Ok(StatementKind::If { arms, otherwise: parts.next().map(|effect| self.effect(effect)) })
    }

    fn for_loop(&mut self, mut parts: Parts) -> Built<StatementKind> {
        Ok(StatementKind::For {
            counter: self.name(parts.required()),
            start: self.expr(parts.required())?,
            inclusive: parts.required().as_rule() == Rule::through,
            end: self.expr(parts.required())?,
            body: self.block(parts.required()),
        })
    }

    fn wait(&self, mut parts: Parts) -> Built<Wait> {
        let is_at_least = parts.optional(Rule::at_least).is_some();
        let subject = parts.required();
        if subject.as_rule() == Rule::span {
            return Ok(Wait::For { length: self.range(subject, 0)?, is_at_least });
        }
        let (rule, mut parts) = (subject.as_rule(), Parts::of(subject));
        if rule == Rule::until {
            return Ok(Wait::Until(self.expr(parts.required())?));
        }
        Ok(Wait::On {
            event: self.name(parts.required()),
            bindings: parts.optional(Rule::bindings).map_or_else(Vec::new, |it| self.names(it)),
            guard: self.optional_expr(&mut parts)?,
        })
    }

    pub(super) fn simple_statement(&self, pair: Pair) -> Built<StatementKind> {
        let rule = pair.as_rule();
        if rule == Rule::call {
            return Ok(StatementKind::Call(self.call(pair, 0)?));
        }
        let mut parts = Parts::of(pair);
        let first = parts.required();
        Ok(match rule {
            Rule::raise => StatementKind::Raise(self.call(first, 0)?),
            Rule::binding => {
                StatementKind::Let { name: self.name(first), value: self.assigned(&mut parts)? }
            }
            Rule::method => StatementKind::Method {
                receiver: self.name(first),
                call: self.call(parts.required(), 0)?,
            },
            _ => {
                let operator = parts.required();
                StatementKind::Assign {
                    name: self.name(first),
                    operator: match operator.as_rule() {
                        Rule::plus_equals => Some(Arithmetic::Add),
                        Rule::minus_equals => Some(Arithmetic::Subtract),
                        _ => None,
                    },
                    operator_span: self.span(&operator),
                    value: self.expr(parts.required())?,
                }
            }
        })
    }
}
