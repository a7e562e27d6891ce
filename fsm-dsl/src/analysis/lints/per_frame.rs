//! What depends on the length of a step: `per_frame`, and `lost_fraction` for a cast of `dt`.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use fsm_runtime::Time;

use super::context::LintContext;
use super::votes::Votes;
use crate::analysis::solver::is_reversed;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;
use crate::source::Span;

/// How long a step is taken to be, in a machine with no `clock`.
const FRAME: Time = Time::from_millis(16);
const IF_FIXED: &str =
    "if the host steps at a fixed rate, declare a `clock` or add `#[allow(per_frame)]`";

pub fn check(context: &LintContext, votes: &mut Votes) {
    context.budget.refill();
    let machine = context.machine;
    let mut checker = Checker {
        context,
        state: StateId::ROOT,
        tunings: OnceCell::new(),
        lets: BTreeMap::new(),
        reset: Vec::new(),
        verdicts: BTreeMap::new(),
    };
    for (id, state) in machine.states.iter() {
        checker.state = id;
        machine.polled_rules(id).for_each(|rule| checker.beat(rule));
        if !state.tick.is_empty() {
            checker.ticks(state);
        }
    }
    checker.verdicts.into_iter().for_each(|((_, span), verdict)| votes.cast(span, verdict));
}

/// The params of the defaults, or of a variant.
type Tuning = (Option<VariantId>, Table<ParamId, Value>);

struct Checker<'a> {
    context: &'a LintContext<'a>,
    state: StateId,
    tunings: OnceCell<Vec<Tuning>>,
    lets: BTreeMap<LocalId, Reading>,
    /// The vars to which the state's `tick` gives a value with `=`.
    reset: Vec<VarId>,
    /// By the use and the text. One call of a function is enough for a finding in that use.
    verdicts: BTreeMap<(Option<StateId>, Span), Option<Diagnostic>>,
}

/// What is known of the value of a `let`.
struct Reading {
    pace: Pace,
    /// One for each tuning, if it is fixed.
    values: Option<Vec<Value>>,
}

/// What some conditions read that can set a rate of its own.
#[derive(Clone, Copy, PartialEq)]
enum Pace {
    Nothing,
    OneVar(VarId),
    /// Time, or several vars.
    More,
}

impl Pace {
    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nothing, it) | (it, Self::Nothing) => it,
            _ if self == other => self,
            _ => Self::More,
        }
    }
}

impl<'a> Checker<'a> {
    fn vote(&mut self, span: Span, verdict: Option<Diagnostic>) {
        let machine = self.context.machine;
        let copy = machine.path_up(self.state).find(|&it| machine.states[it].uses.is_some());
        let known = self.verdicts.entry((copy, span)).or_default();
        *known = known.take().or(verdict);
    }

    fn beat(&mut self, rule: &Rule) {
        let Timing::Periodic { period } = &rule.timing else { return };
        let longest = match &period.kind {
            ExprKind::Pick { start, end, .. } if !is_reversed(start, end) => end,
            _ => period,
        };
        let Some(longest) = longest.constant().map(Value::time) else { return };
        let tick = self.context.tick_at(self.state, rule.span);
        let draws = |guard: &Expr| guard.find(Expr::is_draw).is_some();
        let loses_beats = !longest.is_zero()
            && longest < tick.unwrap_or(FRAME)
            && !rule.reads_beats()
            && (rule.effect.target().is_none() || rule.guard.as_ref().is_some_and(draws));
        let warning = || {
            let label = match tick {
                Some(_) => format!("{longest} is less than one tick of the `clock`"),
                None => format!("{longest} is less than a frame, which takes about {FRAME}"),
            };
            let help = "count the `beats` that have passed, or lengthen the period; if this is meant, add `#[allow(per_frame)]`";
            let message = "this rule fires at most once in a step, however short its period is";
            Diagnostic::new(Code::PerFrame, rule.span, message).label(label).help(help)
        };
        self.vote(rule.span, loses_beats.then(warning));
    }

    fn ticks(&mut self, state: &'a State) {
        let of_rules = self.context.machine.tick_rules(self.state).map(|it| it.effect.block());
        let blocks: Vec<&Block> = of_rules.chain([&state.tick]).collect();
        self.reset.clear();
        for block in &blocks {
            walk_block(block, &mut |statement| {
                if let StatementKind::Assign(var, _) = statement.kind {
                    self.reset.extend(increment(statement).is_none().then_some(var));
                }
                for expr in statement.exprs() {
                    expr.walk(&mut |part| self.cast(part, statement.span));
                }
            });
        }
        self.reset.sort();
        blocks.into_iter().for_each(|block| self.block(block, Pace::Nothing));
    }

    fn cast(&mut self, cast: &Expr, statement: Span) {
        let (ExprKind::Cast(operand), Type::I32 | Type::U32) = (&cast.kind, cast.ty) else {
            return;
        };
        if matches!(operand.kind, ExprKind::Dt) {
            let tick = self.context.tick_at(self.state, statement);
            let message = "this is 0 for any step under a second";
            let warning = Diagnostic::new(Code::LostFraction, cast.span, message)
                .label("the cast keeps only whole seconds")
                .help("multiply before the cast, or work in `f32`; if it is meant, add `#[allow(lost_fraction)]`");
            self.vote(cast.span, tick.is_none_or(|it| it < Time::from_secs(1)).then_some(warning));
        }
    }

    fn block(&mut self, block: &'a [Statement], mut pace: Pace) {
        let machine = self.context.machine;
        // What comes with a sure way out of the state happens once, and not on each step.
        if let Some(Statement { kind: StatementKind::Jump(Jump { target, .. }), .. }) = block.last()
            && !machine.can_fail(*target)
            && !machine.ends(target).iter().any(|end| machine.is_within(end.state, self.state))
        {
            pace = Pace::More;
        }
        for statement in block {
            match &statement.kind {
                StatementKind::Let(local, value) => {
                    let reading = Reading { pace: self.pace(value), values: self.values(value) };
                    self.lets.insert(*local, reading);
                }
                StatementKind::Assign(var, value) if value.ty == Type::F32 => {
                    let is_paced = ![Pace::Nothing, Pace::OneVar(*var)].contains(&pace);
                    let verdict = if is_paced { None } else { self.meter(statement, *var) };
                    self.vote(statement.span, verdict);
                }
                StatementKind::If { arms, otherwise } => {
                    let mut pace = pace;
                    for (arm, position) in arms.iter().zip(1..) {
                        pace = pace.and(self.pace(&arm.guard));
                        let has_else = position < arms.len() || self.has_else(statement);
                        let is_free = pace == Pace::Nothing && !has_else;
                        let verdict = is_free.then(|| self.draw(&arm.guard, statement)).flatten();
                        // To mend the draw is to move all that depends on it out of the `tick`.
                        self.block(&arm.block, if verdict.is_some() { Pace::More } else { pace });
                        self.vote(arm.guard.span, verdict);
                    }
                    self.block(otherwise, pace);
                }
                StatementKind::For(it) => self.block(&it.body, pace),
                _ => {}
            }
        }
    }

    fn has_else(&self, statement: &Statement) -> bool {
        // The IR does not tell an empty `else` from none.
        let is_blank = |it: char| it.is_whitespace() || "{}".contains(it);
        matches!(&statement.kind, StatementKind::If { otherwise, .. } if !otherwise.is_empty())
            || self
                .context
                .sources
                .snippet(statement.span)
                .trim_end_matches(is_blank)
                .ends_with("else")
    }

    fn meter(&self, statement: &Statement, var: VarId) -> Option<Diagnostic> {
        let amount = increment(statement).filter(|_| self.reset.binary_search(&var).is_err())?;
        let is_rate = |amount: &Value| ![0.0, 1.0].contains(&amount.as_f64().abs());
        let tuning = self.values(amount)?.iter().position(is_rate)?;
        let name = &self.context.machine.vars[var].name.text;
        let message = format!("how fast `{name}` changes depends on the frame rate");
        let warning = Diagnostic::new(Code::PerFrame, statement.span, message)
            .label("this is the same for a long step as for a short one")
            .help(format!("multiply an amount for each second by `dt as f32`; {IF_FIXED}"));
        self.without_clock(warning, statement, tuning)
    }

    fn draw(&self, guard: &Expr, statement: &Statement) -> Option<Diagnostic> {
        let (mut found, mut bound) = (None, Vec::new());
        guard.walk(&mut |part| match &part.kind {
            _ if found.is_some() => {}
            ExprKind::Let(bindings, _) => bound.extend(bindings),
            ExprKind::Chance(odds) => {
                let is_open = |odds: &Value| 0.0 < odds.as_f64() && odds.as_f64() < 1.0;
                found = self.values(odds).and_then(|it| Some((part, it.iter().position(is_open)?)));
            }
            ExprKind::Compare(_, left, right) => {
                found = self.pick(left, right, &bound).or_else(|| self.pick(right, left, &bound));
            }
            _ => {}
        });
        let (draw, tuning) = found?;
        let message = "how often this succeeds depends on the frame rate";
        let warning = Diagnostic::new(Code::PerFrame, draw.span, message)
            .label("a `tick` draws again on each step")
            .help(format!("draw once per period, as in `every 100ms if …`; {IF_FIXED}"));
        self.without_clock(warning, statement, tuning)
    }

    /// A `pick` that is compared with a fixed value, and a tuning in which it has several results.
    fn pick<'e>(
        &self,
        side: &'e Expr,
        limit: &Expr,
        bound: &[&'e (Option<LocalId>, Expr)],
    ) -> Option<(&'e Expr, usize)> {
        match &side.kind {
            ExprKind::Cast(inner) => self.pick(inner, limit, bound),
            &ExprKind::Bound(local) => {
                let position = bound.iter().rposition(|it| it.0 == Some(local))?;
                self.pick(&bound[position].1, limit, &bound[..position])
            }
            ExprKind::Pick { start, end, inclusive } => {
                self.values(limit)?;
                let least = f64::from(!inclusive && matches!(side.ty, Type::I32 | Type::U32));
                let mut ends = self.values(start)?.into_iter().zip(self.values(end)?);
                Some((side, ends.position(|(start, end)| end.as_f64() - start.as_f64() > least)?))
            }
            _ => None,
        }
    }

    fn without_clock(
        &self,
        mut warning: Diagnostic,
        statement: &Statement,
        tuning: usize,
    ) -> Option<Diagnostic> {
        warning.notes.extend(self.tunings()[tuning].0.map(|id| self.context.in_variant(id)));
        self.context.tick_at(self.state, statement.span).is_none().then_some(warning)
    }

    fn pace(&self, expr: &Expr) -> Pace {
        let mut pace = Pace::Nothing;
        expr.walk(&mut |part| {
            use ExprKind::*;
            pace = pace.and(match part.kind {
                Dt | Elapsed(_) | TimerReady(_) | TimerRemaining(_) => Pace::More,
                Var(id) => Pace::OneVar(id),
                Local(id) => self.lets.get(&id).map_or(Pace::Nothing, |it| it.pace),
                _ => Pace::Nothing,
            });
        });
        pace
    }

    /// Its value in each tuning, if it is made of literals, consts and params.
    fn values(&self, expr: &Expr) -> Option<Vec<Value>> {
        let of_let = |id| self.lets.get(&id)?.values.as_ref();
        let varies = |part: &Expr| match part.kind {
            ExprKind::Local(id) => of_let(id).is_none(),
            _ => !matches!(part.origin(), Origin::Tuning | Origin::Operator),
        };
        expr.find(varies).is_none().then_some(())?;
        let value = |(position, (_, params)): (usize, &Tuning)| {
            self.context.budget.spend(1).then_some(())?;
            expr.evaluate(&mut |leaf| match leaf.kind {
                ExprKind::Param(id) => Some(params[id]),
                ExprKind::Local(id) => Some(of_let(id)?[position]),
                _ => None,
            })
        };
        self.tunings().iter().enumerate().map(value).collect()
    }

    fn tunings(&self) -> &[Tuning] {
        let LintContext { machine, budget, .. } = self.context;
        self.tunings.get_or_init(|| {
            let tunings = self.context.tunings().take_while(|_| budget.spend(machine.params.len()));
            tunings.map(|it| (it, machine.param_values(it, |_| None))).collect()
        })
    }
}

/// The `K` of `x += K` or `x -= K`.
fn increment(statement: &Statement) -> Option<&Expr> {
    let StatementKind::Assign(_, value) = &statement.kind else { return None };
    let ExprKind::Arithmetic(first, rest) = &value.kind else { return None };
    // Lowering spells these out, and the `x` that it reads is the one before the operator.
    let is_spelled_out =
        (first.span.file, first.span.start) == (statement.span.file, statement.span.start);
    is_spelled_out.then(|| &rest[0].1)
}
