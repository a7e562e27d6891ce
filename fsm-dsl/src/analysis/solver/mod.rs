//! Turns guards into formulas for one set of param values, and searches for values that satisfy them.
//!
//! The translation approximates. What it cannot follow becomes [`Formula::Unknown`], or a variable
//! that is free of all others. To refute, `Unknown` counts as true, so the formula admits every
//! real case and "never" is sound. To reproduce, it counts as false, so every solution is real.

mod budget;
mod curve;
mod domains;
mod formula;
mod set;
mod values;
mod variables;

use std::collections::HashMap;

pub use budget::Budget;
use curve::Curve;
pub use domains::{Domains, is_above_one, is_reversed, reversed_ends};
use formula::Search;
pub use formula::{Answer, Formula, GrowingFormula};
use fsm_runtime::Time;
pub use set::{Key, Set, key_of};
use variables::{Identity, ORDERS, Variable};
pub use variables::{LONGEST, Meaning};

use crate::analysis::condition::Condition;
use crate::analysis::read_write_set::ReadWriteSet;
use crate::ir::*;

/// The most steps of search that one question gets.
const STEPS_PER_QUESTION: usize = 20_000;
/// What a comparison costs to translate, in steps of search.
const STEPS_PER_COMPARISON: usize = 8;

/// A wait shorter than this is taken as none, and a flicker is followed for no longer.
pub const MOMENT: Key = Time::from_millis(1).as_units() as Key;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// To show that something never happens. `bool` and enum params are free.
    Refute,
    /// To show that something happens on each of a few short steps, while no input changes. What
    /// the host cannot simply hold at a value is [`Formula::Unknown`].
    Reproduce,
}

/// What is known about `in(…)`.
#[derive(Clone, Copy, PartialEq)]
pub enum View {
    /// A transition may be under way.
    Unsettled,
    /// Each active state that has children has one active, or all.
    Settled,
    /// This leaf is active.
    From(StateId),
}

pub struct Solver<'a> {
    domains: &'a Domains<'a>,
    budget: &'a Budget,
    pub machine: &'a Machine,
    pub variant: Option<VariantId>,
    pub params: Table<ParamId, Value>,
    /// To reproduce something: the longest `elapsed` that it has to hold for.
    pub horizon: Key,
    /// To reproduce something: a state that stays active, so that its vars keep their values.
    pub lasting: StateId,
    purpose: Purpose,
    variables: Vec<Variable<'a>>,
    /// What each variable can be.
    sets: Vec<Set>,
    identities: HashMap<Identity, usize>,
    /// By the address of the expression.
    comparisons: HashMap<*const Expr, Formula>,
}

impl<'a> Solver<'a> {
    pub fn new(
        domains: &'a Domains<'a>,
        budget: &'a Budget,
        variant: Option<VariantId>,
        purpose: Purpose,
    ) -> Self {
        let machine = domains.machine;
        budget.spend(machine.params.len());
        Self {
            domains,
            budget,
            machine,
            variant,
            params: machine.param_values(variant, |_| None),
            horizon: MOMENT,
            lasting: StateId::ROOT,
            purpose,
            variables: Vec::new(),
            sets: Vec::new(),
            identities: HashMap::new(),
            comparisons: HashMap::new(),
        }
    }

    pub fn solve(&mut self, goals: &[Formula]) -> Answer {
        let allowed = self.budget.steps_left().min(STEPS_PER_QUESTION);
        let unknown = self.purpose == Purpose::Refute;
        let mut search =
            Search { sets: &mut self.sets, unknown, steps_left: allowed, trail: Vec::new() };
        let answer = search.satisfy(goals);
        self.budget.spend(allowed - search.steps_left);
        answer
    }

    pub fn never(&mut self, goals: &[Formula]) -> bool {
        matches!(self.solve(goals), Answer::Never)
    }

    /// The positions of as few of `suspects` as still rule out `given`. The earliest are preferred.
    pub fn blame(&mut self, given: &[Formula], suspects: &[Formula]) -> Vec<usize> {
        let mut blamed: Vec<usize> = (0..suspects.len()).collect();
        for position in (0..suspects.len()).rev().take_while(|_| self.budget.steps_left() > 0) {
            self.budget.spend(blamed.len());
            let others = blamed.iter().filter(|&&it| it != position).map(|&it| &suspects[it]);
            if self.never(&given.iter().chain(others).cloned().collect::<Vec<_>>()) {
                blamed.remove(position);
            }
        }
        blamed
    }

    pub fn meaning(&self, variable: usize) -> Meaning<'a> {
        self.variables[variable].meaning
    }

    pub fn reads(&self, formula: &Formula) -> ReadWriteSet {
        let mut reads = ReadWriteSet::NOTHING;
        formula.visit_variables(&mut |variable| {
            self.budget.spend(1);
            reads |= self.variables[variable].reads;
        });
        reads
    }

    /// The value of an expression that does not vary.
    pub fn fixed(&self, expr: &Expr) -> Option<Value> {
        expr.evaluate(&mut |leaf| match (&leaf.kind, leaf.ty) {
            (_, Type::Bool | Type::Enum(_)) if self.purpose == Purpose::Refute => None,
            (ExprKind::Param(id), _) => Some(self.params[*id]),
            _ => None,
        })
    }

    /// The least and the most that a wait can be.
    pub fn wait(&self, time: &Expr) -> (Key, Key) {
        match &time.kind {
            // That is an `empty_range`. The true wait, its first end, lies between these two.
            ExprKind::Pick { start, end, .. } if is_reversed(start, end) => {
                (self.wait(end).0, self.wait(start).1)
            }
            ExprKind::Pick { start, end, .. } => {
                let (start, end) = (self.wait(start), self.wait(end));
                (start.0, start.1.max(end.1))
            }
            _ => self.fixed(time).map(key_of).map_or((0, LONGEST), |time| (time, time)),
        }
    }

    pub fn elapsed_within(&mut self, state: StateId, low: Key, high: Key) -> Formula {
        if low <= 0 && high >= LONGEST {
            return Formula::TRUE;
        }
        Formula::Atom(self.elapsed(state), Set::range(low, high))
    }

    pub fn guard(&mut self, guard: Option<&'a Expr>, view: View) -> Formula {
        guard.map_or(Formula::TRUE, |guard| self.condition(&Condition::of(guard), view))
    }

    /// The branch's guard is true, and its weight is above 0.
    pub fn is_open(&mut self, branch: &'a Branch, view: View) -> Formula {
        let weighs = branch.weight.as_ref().map_or(Formula::TRUE, |weight| {
            self.threshold(weight, Comparison::Greater, Value::F64(0.0))
        });
        Formula::all(vec![self.guard(branch.guard.as_ref(), view), weighs])
    }

    pub fn has_way(&mut self, target: Target, view: View) -> Formula {
        match target {
            Target::Choice(id) if self.machine.choices[id].can_fail => {
                let branches = self.machine.choices[id].branches.iter();
                let branches = branches.map(|branch| match self.budget.spend(1) {
                    true => self.is_open(branch, view),
                    false => Formula::Unknown,
                });
                Formula::any(branches.collect())
            }
            _ => Formula::TRUE,
        }
    }

    pub fn is_active(&mut self, state: StateId) -> Formula {
        let machine = self.machine;
        let choices = machine.path_up(state).filter_map(|child| {
            let parent = machine.states[child].parent.filter(|_| !machine.is_region(child))?;
            let within = Set::range(child.0.into(), machine.states[child].last.0.into());
            Some(Formula::Atom(self.active_child(parent), within))
        });
        Formula::all(choices.collect())
    }

    fn condition(&mut self, condition: &Condition<'a>, view: View) -> Formula {
        if !self.budget.spend(1) {
            return Formula::Unknown;
        }
        let mut each =
            |parts: &[Condition<'a>]| parts.iter().map(|it| self.condition(it, view)).collect();
        match condition {
            Condition::All(parts) => Formula::all(each(parts)),
            Condition::Any(parts) => Formula::any(each(parts)),
            Condition::Not(part) => self.condition(part, view).negated(),
            Condition::Threshold(threshold) => self.part(threshold.expr, view),
            Condition::Tuning(expr) | Condition::Flag(expr) | Condition::Opaque(expr) => {
                self.part(expr, view)
            }
        }
    }

    fn part(&mut self, expr: &'a Expr, view: View) -> Formula {
        if let Some(known) = self.comparisons.get(&std::ptr::from_ref(expr)) {
            return known.clone();
        }
        if let Some(value) = self.fixed(expr) {
            return Formula::Constant(value.is_true());
        }
        let mut each = |parts: &'a [Expr]| parts.iter().map(|it| self.part(it, view)).collect();
        let formula = match (&expr.kind, view) {
            // Logic over free params, which a `Condition` leaves whole.
            (ExprKind::All(parts), _) => return Formula::all(each(parts)),
            (ExprKind::Any(parts), _) => return Formula::any(each(parts)),
            (ExprKind::Not(part), _) => return self.part(part, view).negated(),
            (ExprKind::Local(_), _) if !std::ptr::eq(self.behind(expr), expr) => {
                return self.guard(Some(self.behind(expr)), view);
            }
            (ExprKind::Let(bindings, body), _) if bindings.iter().all(|it| it.0.is_none()) => {
                return self.guard(Some(body), view);
            }
            (&ExprKind::In(state), View::Settled) => return self.is_active(state),
            (&ExprKind::In(state), View::From(leaf)) => {
                return match self.machine.is_within(leaf, state) {
                    false if self.machine.can_coexist(leaf, state) => Formula::Unknown,
                    is_active => Formula::Constant(is_active),
                };
            }
            (ExprKind::In(_), View::Unsettled) => return self.atom(expr, Set::only(1)),
            (ExprKind::Compare(comparison, left, right), _) => {
                self.comparison(self.behind(left), *comparison, self.behind(right))
            }
            // That is a `certain_chance`, and what follows from it is not reported as well.
            (ExprKind::Chance(odds), _) if is_above_one(odds) => Formula::Unknown,
            (ExprKind::Chance(odds), _) => match self.fixed(odds).map(Value::as_f64) {
                Some(odds) if odds <= 0.0 || odds >= 1.0 => Formula::Constant(odds > 0.0),
                _ => Formula::Unknown,
            },
            (ExprKind::TimerReady(_), _) => self.atom(expr, Set::only(0)),
            _ => self.atom(expr, Set::only(1)),
        };
        self.comparisons.insert(expr, formula.clone());
        formula
    }

    /// While no value changes, a `let` can stand for its expression.
    fn behind(&self, expr: &'a Expr) -> &'a Expr {
        let (ExprKind::Local(id), Purpose::Reproduce) = (&expr.kind, self.purpose) else {
            return expr;
        };
        self.domains.lets.get(id).copied().filter(|value| is_steady(value)).unwrap_or(expr)
    }

    fn comparison(&mut self, left: &'a Expr, comparison: Comparison, right: &'a Expr) -> Formula {
        match (self.fixed(left), self.fixed(right)) {
            _ if matches!(left.ty, Type::Host(_)) && self.purpose == Purpose::Reproduce => {
                Formula::Unknown
            }
            (_, Some(limit)) => self.threshold(left, comparison, limit),
            (Some(limit), _) => self.threshold(right, comparison.flipped(), limit),
            _ if left.ty == Type::F64 || !self.can_follow(left) || !self.can_follow(right) => {
                Formula::Unknown
            }
            _ => {
                let (first, second) = (self.variable_for(left), self.variable_for(right));
                // `.ready` has the variable of `.remaining`, whose keys are not those of a `bool`.
                let reads_ready =
                    [left, right].iter().any(|it| matches!(it.kind, ExprKind::TimerReady(_)));
                let is_asked_anew = self.is_asked_anew(left) || self.is_asked_anew(right);
                if reads_ready || is_asked_anew && first == second {
                    return Formula::Unknown;
                }
                let comparison = if first > second { comparison.flipped() } else { comparison };
                let orders = (0..).zip(ORDERS).filter(|(_, (a, b))| comparison.is_true(a, b));
                let orders = Set::of(orders.map(|(key, _)| (key, key)));
                let order = self.order_of(first.min(second), first.max(second), left.ty);
                if is_asked_anew {
                    self.by_range_alone(order, &orders)
                } else {
                    Formula::Atom(order, orders)
                }
            }
        }
    }

    fn threshold(&mut self, side: &'a Expr, comparison: Comparison, limit: Value) -> Formula {
        if let Some(value) = self.fixed(side) {
            return Formula::Constant(value.compare(comparison, limit));
        }
        if side.ty == Type::Bool {
            let is_true = self.condition(&Condition::of(side), View::Unsettled);
            let keeps_sense = Value::Bool(true).compare(comparison, limit);
            return if keeps_sense { is_true } else { is_true.negated() };
        }
        self.budget.spend(STEPS_PER_COMPARISON);
        let curve = Curve::of(side, &|expr| self.fixed(expr));
        if matches!(curve.base.ty, Type::F64 | Type::Host(_)) {
            return Formula::Unknown;
        }
        let keys = curve.keys_where(comparison, limit, self.keys_of(curve.base.ty));
        if self.purpose == Purpose::Reproduce && matches!(curve.base.kind, ExprKind::Elapsed(_)) {
            let early = Set::range(1, self.horizon);
            return match (keys.covers(&early), keys.intersects(&early)) {
                (false, true) => Formula::Unknown,
                (is_true, _) => Formula::Constant(is_true),
            };
        }
        self.atom(curve.base, keys)
    }

    fn atom(&mut self, expr: &'a Expr, keys: Set) -> Formula {
        if !self.can_follow(expr) {
            return Formula::Unknown;
        }
        let variable = self.variable_for(expr);
        if self.is_asked_anew(expr) {
            self.by_range_alone(variable, &keys)
        } else {
            Formula::Atom(variable, keys)
        }
    }

    /// A sensor with arguments may answer differently each time, so no refutation may rest on two
    /// of its answers being equal. To reproduce something, the host may keep them equal.
    fn is_asked_anew(&self, expr: &Expr) -> bool {
        let has_arguments = |part: &Expr| matches!(&part.kind, ExprKind::Sensor(_, arguments) if !arguments.is_empty());
        self.purpose == Purpose::Refute && expr.find(has_arguments).is_some()
    }

    /// Whether the variable is among `keys`, as far as its range settles that.
    fn by_range_alone(&self, variable: usize, keys: &Set) -> Formula {
        match (keys.covers(&self.sets[variable]), keys.intersects(&self.sets[variable])) {
            (false, true) => Formula::Unknown,
            (is_true, _) => Formula::Constant(is_true),
        }
    }

    /// Whether the expression can be a variable.
    fn can_follow(&self, expr: &Expr) -> bool {
        // That is an `empty_range`, and guards on such a value are not reported as well.
        let has_empty_range =
            |part: &Expr| self.domains.declared(part).1.and_then(reversed_ends).is_some();
        if expr.find(has_empty_range).is_some() {
            return false;
        }
        match (self.purpose, &expr.kind) {
            // Each `every` has its own beats.
            (Purpose::Refute, _) => {
                expr.find(|it| it.is_draw() || matches!(it.kind, ExprKind::Beats)).is_none()
            }
            (_, ExprKind::Input(_) | ExprKind::TimerReady(_) | ExprKind::TimerRemaining(_)) => true,
            (_, ExprKind::Sensor(_, arguments)) => arguments.iter().all(is_steady),
            // These are not initialised again, so every value is a possible one.
            (_, ExprKind::Var(id)) => {
                self.machine.is_within(self.lasting, self.machine.vars[*id].state)
            }
            _ => false,
        }
    }
}

/// Whether it keeps its value while no input changes and no block writes a var that it reads.
fn is_steady(expr: &Expr) -> bool {
    use ExprKind::{Constant, Input, Param, Var};
    let varies = |part: &Expr| {
        !part.is_operator() && !matches!(part.kind, Constant(_) | Param(_) | Input(_) | Var(_))
    };
    expr.find(varies).is_none()
}
