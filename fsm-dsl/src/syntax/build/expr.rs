//! Expressions. `depth` counts the brackets, casts and unary operators around one.

use super::{Builder, Built, Pair, Parts, Rule, written};
use crate::diagnostic::Diagnostic;
use crate::limits::NESTING;
use crate::source::Span;
use crate::syntax::nesting::Nest;
use crate::syntax::tree::{Arithmetic, Call, Comparison, Expr, ExprKind, Operation};
use crate::syntax::{error, literal, quoted};

#[derive(Clone, Copy)]
enum Operator {
    Or,
    And,
    Compare(Comparison),
    Arithmetic(Arithmetic),
}

impl Operator {
    fn new(text: &str) -> Self {
        match text {
            "||" => Self::Or,
            "&&" => Self::And,
            "==" => Self::Compare(Comparison::Equal),
            "!=" => Self::Compare(Comparison::NotEqual),
            "<" => Self::Compare(Comparison::Less),
            "<=" | "within" => Self::Compare(Comparison::LessOrEqual),
            ">" | "beyond" => Self::Compare(Comparison::Greater),
            ">=" => Self::Compare(Comparison::GreaterOrEqual),
            "+" => Self::Arithmetic(Arithmetic::Add),
            "-" => Self::Arithmetic(Arithmetic::Subtract),
            "*" => Self::Arithmetic(Arithmetic::Multiply),
            _ => Self::Arithmetic(Arithmetic::Divide),
        }
    }

    /// Higher binds tighter.
    fn precedence(self) -> u8 {
        match self {
            Self::Or => 0,
            Self::And => 1,
            Self::Compare(_) => 2,
            Self::Arithmetic(Arithmetic::Add | Arithmetic::Subtract) => 3,
            Self::Arithmetic(Arithmetic::Multiply | Arithmetic::Divide) => 4,
        }
    }
}

/// An operator and the operand to its right.
type Link = (Operator, Span, Expr);
type Links = std::iter::Peekable<std::vec::IntoIter<Link>>;

impl Builder {
    pub(super) fn expr(&self, pair: Pair) -> Built<Expr> {
        self.nested_expr(pair, 0)
    }

    pub(super) fn optional_expr(&self, parts: &mut Parts) -> Built<Option<Expr>> {
        parts.optional(Rule::expr).map(|pair| self.expr(pair)).transpose()
    }

    /// The expression that comes next, behind an `=` if there is one.
    pub(super) fn assigned(&self, parts: &mut Parts) -> Built<Expr> {
        parts.optional(Rule::equals);
        self.expr(parts.required())
    }

    pub(super) fn call(&self, pair: Pair, depth: usize) -> Built<Call> {
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        let name = self.name(parts.required());
        let arguments = parts.next().map(|arguments| self.arguments(arguments, depth));
        Ok(Call { name, arguments: arguments.transpose()?.unwrap_or_default(), span })
    }

    pub(super) fn arguments(&self, pair: Pair, depth: usize) -> Built<Vec<Expr>> {
        let depth = deeper(depth, self.span(&pair))?;
        let mut arguments = Vec::new();
        for argument in Parts::of(pair) {
            arguments.push(self.range(argument, depth)?);
        }
        Ok(arguments)
    }

    /// An expression, or two with `..` or `..=` between them.
    pub(super) fn range(&self, pair: Pair, depth: usize) -> Built<Expr> {
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        let start = self.nested_expr(parts.required(), depth)?;
        let Some(dots) = parts.next() else { return Ok(start) };
        let end = Box::new(self.nested_expr(parts.required(), depth)?);
        let inclusive = dots.as_rule() == Rule::through;
        Ok(Expr { kind: ExprKind::Range { start: Box::new(start), end, inclusive }, span })
    }

    fn nested_expr(&self, pair: Pair, depth: usize) -> Built<Expr> {
        let mut parts = Parts::of(pair);
        let first = self.operand(&mut parts, depth)?;
        let mut links = Vec::new();
        while let Some(operator) = parts.next() {
            let operand = self.operand(&mut parts, depth)?;
            links.push((Operator::new(written(&operator)), self.span(&operator), operand));
        }
        self.climb(first, &mut links.into_iter().peekable(), 0)
    }

    /// Joins to `left` all that follows it with operators of at least this precedence.
    fn climb(&self, mut left: Expr, links: &mut Links, lowest: u8) -> Built<Expr> {
        let precedence = |(operator, ..): &Link| operator.precedence();
        while let Some(level) = links.peek().map(precedence).filter(|&level| level >= lowest) {
            let mut chain = Vec::new();
            while let Some((operator, span, right)) =
                links.next_if(|link| precedence(link) == level)
            {
                chain.push((operator, span, self.climb(right, links, level + 1)?));
            }
            left = self.join(left, chain)?;
        }
        Ok(left)
    }

    /// `chain` has one link or more, all of one precedence.
    fn join(&self, first: Expr, mut chain: Vec<Link>) -> Built<Expr> {
        let span = first.span.to(chain[chain.len() - 1].2.span);
        let operands = |first, chain: Vec<Link>| {
            std::iter::once(first).chain(chain.into_iter().map(|(.., operand)| operand)).collect()
        };
        let kind = match chain[0].0 {
            Operator::Or => ExprKind::Any(operands(first, chain)),
            Operator::And => ExprKind::All(operands(first, chain)),
            Operator::Compare(_) if chain.len() > 1 => {
                return Err(self.chained_comparison(chain[0].2.span, chain[1].1).into());
            }
            Operator::Compare(operator) => {
                let (_, operator_span, right) = chain.remove(0);
                ExprKind::Compare {
                    left: Box::new(first),
                    operator,
                    operator_span,
                    right: Box::new(right),
                }
            }
            Operator::Arithmetic(_) => {
                let rest = chain.into_iter().filter_map(|(operator, operator_span, operand)| {
                    let Operator::Arithmetic(operator) = operator else { return None };
                    Some(Operation { operator, operator_span, operand })
                });
                ExprKind::Arithmetic { first: Box::new(first), rest: rest.collect() }
            }
        };
        Ok(Expr { kind, span })
    }

    fn chained_comparison(&self, middle: Span, second_operator: Span) -> Diagnostic {
        let repeated = format!("&& {}", &self.original.text[middle.range()]);
        error(second_operator, "comparisons cannot be chained")
            .help(format!("make two comparisons: put {} before this one", quoted(&repeated)))
            .fix(Span { start: middle.end, ..middle }, format!(" {repeated}"))
    }

    fn operand(&self, parts: &mut Parts, mut depth: usize) -> Built<Expr> {
        let mut prefixes = Vec::new();
        let mut primary = parts.required();
        while matches!(primary.as_rule(), Rule::not | Rule::negate) {
            depth = deeper(depth, self.span(&primary))?;
            prefixes.push(std::mem::replace(&mut primary, parts.required()));
        }
        let mut casts = Vec::new();
        while let Some(ty) = parts.optional(Rule::type_name) {
            depth = deeper(depth, self.span(&ty))?;
            casts.push(self.name(ty));
        }
        let mut expr = self.primary(primary, depth)?;
        for prefix in prefixes.iter().rev() {
            let wrap = if prefix.as_rule() == Rule::not { ExprKind::Not } else { ExprKind::Negate };
            expr = Expr { span: self.span(prefix).to(expr.span), kind: wrap(Box::new(expr)) };
        }
        for ty in casts {
            expr = Expr {
                span: expr.span.to(ty.span),
                kind: ExprKind::Cast { value: Box::new(expr), ty },
            };
        }
        Ok(expr)
    }

    fn primary(&self, pair: Pair, depth: usize) -> Built<Expr> {
        let span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::call => ExprKind::Call(self.call(pair, depth)?),
            Rule::parenthesised => {
                let inner = self.nested_expr(Parts::of(pair).required(), deeper(depth, span)?)?;
                ExprKind::Parenthesised(Box::new(inner))
            }
            Rule::if_value => {
                let (depth, mut parts, mut arms) =
                    (deeper(depth, span)?, Parts::of(pair), Vec::new());
                loop {
                    let first = self.nested_expr(parts.required(), depth)?;
                    let Some(value) = parts.next() else {
                        break ExprKind::If { arms, otherwise: Box::new(first) };
                    };
                    arms.push((first, self.nested_expr(value, depth)?));
                }
            }
            _ => self.atom(pair, span)?,
        };
        Ok(Expr { kind, span })
    }

    fn atom(&self, pair: Pair, span: Span) -> Built<ExprKind> {
        Ok(match pair.as_rule() {
            Rule::number => ExprKind::Number(literal::number(written(&pair), span)?),
            Rule::string => ExprKind::Text(self.text(pair)?.value),
            Rule::path => ExprKind::Path(self.path(pair)),
            _ => {
                let mut parts = Parts::of(pair);
                ExprKind::Variant {
                    ty: self.name(parts.required()),
                    variant: self.name(parts.required()),
                }
            }
        })
    }
}

fn deeper(depth: usize, span: Span) -> Built<usize> {
    if depth < NESTING { Ok(depth + 1) } else { Err(Nest::Expressions.too_deep(span).into()) }
}
