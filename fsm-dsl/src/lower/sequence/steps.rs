//! The statements of a `do`, with their names and types lowered and their loops still whole.

use std::collections::HashMap;

use super::{bracketed, walk};
use crate::ir::*;
use crate::lower::block::Jumps;
use crate::lower::builder::{Builder, Item, Space, placeholder};
use crate::lower::lookup::{Context, Scope};
use crate::lower::report::Naming;
use crate::lower::unknown::Usage;
use crate::source::Span;
use crate::syntax::tree::{self, StatementKind as Written};

/// A `do` that has yet to be unrolled.
pub struct Draft {
    pub(super) state: StateId,
    pub(super) steps: Vec<Step>,
    pub(super) waits: Vec<Wait>,
    pub(super) vars: HashMap<LocalId, VarId>,
}

pub(super) struct Wait {
    pub state: StateId,
    pub span: Span,
    pub timing: Timing,
    pub guard: Option<Expr>,
}

pub(super) struct Step {
    pub kind: StepKind,
    pub span: Span,
    /// The first hidden state that belongs to what comes after this step.
    pub next_wait: StateId,
}

#[expect(clippy::large_enum_variant, reason = "steps are few, and soon dropped")]
pub(super) enum StepKind {
    /// What runs at once, and goes on to the next step.
    Plain(Block),
    Jump(Jump),
    Wait(StateId),
    If {
        arms: Vec<(Expr, Vec<Step>)>,
        otherwise: Vec<Step>,
    },
    Loop {
        first: Round,
        next: Round,
        body: Vec<Step>,
    },
    Break,
    /// A wait or a jump that has an error. It ends the way, so that no more errors follow from it.
    Broken,
}

/// What a loop does before a round of its body.
#[derive(Clone, Default)]
pub(super) struct Round {
    pub before_test: Block,
    /// Its block runs if there is another round. Without a test, there always is.
    pub test: Option<Arm>,
}

/// Which locals of the `do` that is being lowered have to last across a wait.
#[derive(Default)]
pub struct Locals {
    /// The locals below this id may have been bound in an earlier call into the machine.
    first_fresh: usize,
    /// The hidden var of each local that is read after a wait.
    vars: HashMap<LocalId, VarId>,
}

struct Drafter<'d, 'b, 'a> {
    builder: &'d mut Builder<'b, 'a>,
    next_wait: StateId,
    waits: Vec<Wait>,
    /// The locals in scope, each with the first wait that comes after it is bound.
    in_scope: Vec<(LocalId, StateId)>,
    scopes: HashMap<LocalId, Waits>,
    /// Whether `wait (D);` is a call.
    is_wait_declared: bool,
    is_in_loop: bool,
}

impl<'a> Builder<'_, 'a> {
    pub(super) fn draft(&mut self, section: usize, block: &'a tree::Block) {
        let state = self.sections[section].state;
        let mut scope = Scope::new(section, Context::Running);
        self.locals_of_do = Some(Locals::default());
        let wait = tree::Name { text: "wait".to_owned(), span: block.span };
        let mut drafter = Drafter {
            is_wait_declared: self.peek(Space::Actions, &wait.text, &scope).is_some()
                || self.find_function(&wait, &scope).is_some(),
            builder: self,
            next_wait: StateId(state.0 + 1),
            waits: Vec::new(),
            in_scope: Vec::new(),
            scopes: HashMap::new(),
            is_in_loop: false,
        };
        let steps = drafter.block(block, &mut scope);
        let Drafter { waits, mut scopes, .. } = drafter;
        let vars = self.locals_of_do.take().unwrap_or_default().vars;
        for (local, &var) in &vars {
            let var = &mut self.machine.vars[var];
            (var.state, var.waits) = (state, Some(scopes.remove(local).unwrap_or(state..state)));
        }
        self.drafts.push(Draft { state, steps, waits, vars });
    }

    /// How to read a `let` or a binding here.
    pub fn read_local(&mut self, id: LocalId) -> ExprKind {
        let Some(locals) = self.locals_of_do.as_mut().filter(|it| id.index() < it.first_fresh)
        else {
            return ExprKind::Local(id);
        };
        let Machine { vars, locals: all, .. } = &mut self.machine;
        let Local { name, ty } = &all[id];
        ExprKind::Var(*locals.vars.entry(id).or_insert_with(|| vars.push(hidden_var(name, *ty))))
    }
}

/// Its state and its waits are filled in once the whole `do` has been seen.
fn hidden_var(name: &Symbol, ty: Type) -> Var {
    let initialiser = placeholder(ty, name.span);
    Var {
        name: name.clone(),
        ty,
        state: StateId::ROOT,
        initialiser,
        bounds: Bounds::default(),
        waits: None,
    }
}

impl<'a> Drafter<'_, '_, 'a> {
    fn first_fresh(&mut self) -> &mut usize {
        &mut self.builder.locals_of_do.get_or_insert_default().first_fresh
    }

    /// From here on, each local that has been bound so far is read from its hidden var.
    fn outlive_locals(&mut self) {
        *self.first_fresh() = self.builder.machine.locals.len();
    }

    fn bind(&mut self, local: LocalId) {
        self.in_scope.push((local, self.next_wait));
    }

    /// Runs `inner`, and then ends the scope of the locals that it bound.
    fn nested<T>(
        &mut self,
        scope: &mut Scope<'a>,
        inner: impl FnOnce(&mut Self, &mut Scope<'a>) -> T,
    ) -> T {
        let outer = self.in_scope.len();
        let result = scope.nested(|scope| inner(self, scope));
        let ended = self.in_scope.drain(outer..);
        self.scopes.extend(ended.map(|(local, first)| (local, first..self.next_wait)));
        result
    }

    fn block(&mut self, block: &'a tree::Block, scope: &mut Scope<'a>) -> Vec<Step> {
        self.builder.note_what_follows_jumps(block);
        self.nested(scope, |this, scope| {
            let step = |written: &'a tree::Statement| {
                let kind = this.step(written, scope);
                Step { kind, span: written.span, next_wait: this.next_wait }
            };
            block.statements.iter().map(step).collect()
        })
    }

    fn step(&mut self, written: &'a tree::Statement, scope: &mut Scope<'a>) -> StepKind {
        match &written.kind {
            _ if self.is_wait(written) => self.wait(written, scope),
            Written::Jump(jump) => self.jump(jump, scope),
            Written::If { arms, otherwise } => self.conditional(arms, otherwise.as_ref(), scope),
            Written::Loop(body) => {
                self.begin_loop(body);
                self.repeat(Round::default(), Round::default(), body, scope)
            }
            Written::While { condition, body } => {
                self.begin_loop(body);
                let guard = self.builder.typed_or_placeholder(condition, Type::Bool, scope);
                let test = Arm { site: Some(SiteId::UNNUMBERED), guard, block: Vec::new() };
                let round = Round { before_test: Vec::new(), test: Some(test) };
                self.repeat(round.clone(), round, body, scope)
            }
            Written::For { counter, start, end, inclusive, body } if !self.is_plain(body) => self
                .nested(scope, |this, scope| {
                    let rounds = this.count(counter, start, end, *inclusive, scope);
                    this.begin_loop(body);
                    let (first, next) = rounds.unwrap_or_else(|| unknown_rounds(written.span));
                    this.repeat(first, next, body, scope)
                }),
            Written::Break if self.is_in_loop => StepKind::Break,
            Written::Break => {
                let help = "to skip the rest of the sequence, put that in an `if`";
                self.builder.report.misplaced(written.span, "this `break` is in no loop", help);
                StepKind::Broken
            }
            _ => {
                self.skip_unused_waits(written);
                let block = self.builder.statement(written, scope, Jumps::Allowed);
                bound_by(&block).for_each(|local| self.bind(local));
                StepKind::Plain(block)
            }
        }
    }

    fn is_wait(&self, written: &tree::Statement) -> bool {
        matches!(written.kind, Written::Wait(_))
            || bracketed(written).is_some() && !self.is_wait_declared
    }

    /// Passes the hidden states that were made for calls of an action named `wait`.
    fn skip_unused_waits(&mut self, written: &tree::Statement) {
        self.next_wait.0 += match &written.kind {
            Written::For { body, .. } => super::possible_waits(body).len() as u32,
            _ => bracketed(written).is_some().into(),
        };
    }

    /// Whether a `for` with this body runs at once.
    fn is_plain(&self, body: &tree::Block) -> bool {
        let is_jump = |effect: &tree::Effect| matches!(effect, tree::Effect::Jump(_));
        let mut is_plain = true;
        walk(body, &mut |statement| {
            is_plain &= match &statement.kind {
                Written::If { arms, otherwise } => {
                    !arms.iter().map(|(_, effect)| effect).chain(otherwise).any(is_jump)
                }
                Written::Break | Written::Raise(_) | Written::Jump(_) => false,
                // One that never waits is an error, which is reported there.
                Written::While { .. } | Written::Loop(_) => false,
                _ => !self.is_wait(statement),
            }
        });
        is_plain
    }

    fn jump(&mut self, jump: &'a tree::Jump, scope: &mut Scope<'a>) -> StepKind {
        self.builder.jump(jump, scope).map_or(StepKind::Broken, StepKind::Jump)
    }

    fn wait(&mut self, written: &'a tree::Statement, scope: &mut Scope<'a>) -> StepKind {
        let state = self.next_wait;
        self.next_wait.0 += 1;
        self.outlive_locals();
        let Some((timing, guard)) = self.trigger(written, state, scope) else {
            return StepKind::Broken;
        };
        self.waits.push(Wait { state, span: self.builder.heading_of(written), timing, guard });
        StepKind::Wait(state)
    }

    fn trigger(
        &mut self,
        written: &'a tree::Statement,
        state: StateId,
        scope: &mut Scope<'a>,
    ) -> Option<(Timing, Option<Expr>)> {
        let builder = &mut *self.builder;
        let length = match &written.kind {
            Written::Wait(tree::Wait::For { length, is_at_least }) => {
                builder.machine.states[state].ignores_head_start = *is_at_least;
                length
            }
            Written::Wait(tree::Wait::Until(guard)) => {
                builder.observe_polled(guard);
                return Some((Timing::EachStep, builder.guard(Some(guard), scope)));
            }
            Written::Wait(tree::Wait::On { event, bindings, guard }) => {
                builder.observe_event(event, bindings, &[], scope);
                let event = builder.find_event(event, Usage::Handle(bindings), scope);
                let bindings = builder.bind_fields(event.map(Subject::Event), bindings, scope);
                let guard = builder.guard(guard.as_ref(), scope);
                bindings.iter().flatten().for_each(|&local| self.bind(local));
                return Some((Timing::Event { event: event?, bindings }, guard));
            }
            _ => bracketed(written)?,
        };
        if builder.guess_type(length, scope) == "bool" {
            let help =
                format!("write `wait until {}`", builder.report.sources.snippet(length.span));
            return builder.report.type_mismatch(
                length.span,
                "this is a condition, not a time",
                help,
            );
        }
        Some((Timing::Once { delay: builder.time_span(length, scope) }, None))
    }

    fn conditional(
        &mut self,
        arms: &'a [(tree::Expr, tree::Effect)],
        otherwise: Option<&'a tree::Effect>,
        scope: &mut Scope<'a>,
    ) -> StepKind {
        // A wait in one arm does not come before another arm.
        let (before, mut after) = (*self.first_fresh(), *self.first_fresh());
        let mut arm = |this: &mut Self, effect: &'a tree::Effect, scope: &mut Scope<'a>| {
            let steps = match effect {
                tree::Effect::Block(block) => this.block(block, scope),
                tree::Effect::Jump(jump) => {
                    let kind = this.jump(jump, scope);
                    vec![Step { kind, span: jump.span, next_wait: this.next_wait }]
                }
            };
            after = after.max(std::mem::replace(this.first_fresh(), before));
            steps
        };
        let mut lowered = Vec::new();
        for (guard, effect) in arms {
            let guard = self.builder.typed_or_placeholder(guard, Type::Bool, scope);
            lowered.push((guard, arm(self, effect, scope)));
        }
        let otherwise = otherwise.map(|effect| arm(self, effect, scope)).unwrap_or_default();
        *self.first_fresh() = after;
        StepKind::If { arms: lowered, otherwise }
    }

    /// A wait anywhere in a loop comes before all of its next round.
    fn begin_loop(&mut self, body: &tree::Block) {
        if super::possible_waits(body).into_iter().any(|it| self.is_wait(it)) {
            self.outlive_locals();
        }
    }

    fn repeat(
        &mut self,
        first: Round,
        next: Round,
        body: &'a tree::Block,
        scope: &mut Scope<'a>,
    ) -> StepKind {
        let was_in_loop = std::mem::replace(&mut self.is_in_loop, true);
        let body = self.block(body, scope);
        self.is_in_loop = was_in_loop;
        StepKind::Loop { first, next, body }
    }

    /// The first round of a `for`, and each later one. This binds its counter.
    fn count(
        &mut self,
        name: &'a tree::Name,
        start: &tree::Expr,
        end: &tree::Expr,
        inclusive: bool,
        scope: &mut Scope<'a>,
    ) -> Option<(Round, Round)> {
        let are_single = is_single(start) && is_single(end);
        let (span, bounds) = (name.span.to(end.span), self.builder.for_bounds(start, end, scope));
        let symbol = match &*name.text {
            "_" => Symbol { text: "round".to_owned(), span: name.span, docs: Vec::new() },
            _ => self.builder.report.symbol(name, &[], Naming::ValueOrEvent),
        };
        let Some((start, end)) = bounds else {
            scope.bind(name, Item::Broken);
            return None;
        };
        let (ty, limit_name) = (start.ty, format!("{}_end", symbol.text));
        let comparison = if inclusive { Comparison::LessOrEqual } else { Comparison::Less };
        let is_not_empty = start
            .constant()
            .zip(end.constant())
            .is_some_and(|(start, end)| are_single && start.compare(comparison, end));
        let expr = |kind, ty| Expr { kind, ty, span };
        let assign = |var, value| Statement { kind: StatementKind::Assign(var, value), span };

        let (local, counter) = self.lasting_local(symbol, ty);
        if name.text != "_" {
            scope.bind(name, Item::Local(local));
        }
        let mut before_test = vec![assign(counter, start)];
        let limit = if end.constant().is_some() {
            end
        } else {
            let name = Symbol { text: limit_name, span, docs: Vec::new() };
            let (_, var) = self.lasting_local(name, ty);
            before_test.push(assign(var, end));
            expr(ExprKind::Var(var), ty)
        };
        self.outlive_locals();

        let read = || Box::new(expr(ExprKind::Var(counter), ty));
        let test = |comparison, block| {
            let kind = ExprKind::Compare(comparison, read(), Box::new(limit.clone()));
            Arm { site: None, guard: expr(kind, Type::Bool), block }
        };
        let one = expr(ExprKind::Constant(Value::U32(1).cast(ty)), ty);
        let increment = ExprKind::Arithmetic(read(), vec![(Arithmetic::Add, one)]);
        let increment = vec![assign(counter, expr(increment, ty))];
        let first =
            Round { before_test, test: (!is_not_empty).then(|| test(comparison, Vec::new())) };
        // The counter never passes an inclusive end, which may be the largest integer.
        let next = match inclusive {
            true => {
                Round { before_test: Vec::new(), test: Some(test(Comparison::Less, increment)) }
            }
            false => Round { before_test: increment, test: Some(test(comparison, Vec::new())) },
        };
        Some((first, next))
    }

    /// A local that lives in its hidden var from the start.
    fn lasting_local(&mut self, name: Symbol, ty: Type) -> (LocalId, VarId) {
        let machine = &mut self.builder.machine;
        let var = machine.vars.push(hidden_var(&name, ty));
        let local = machine.locals.push(Local { name, ty });
        self.builder.locals_of_do.get_or_insert_default().vars.insert(local, var);
        self.bind(local);
        (local, var)
    }
}

pub(super) fn bound_by(block: &Block) -> impl Iterator<Item = LocalId> {
    block.iter().filter_map(|it| {
        if let StatementKind::Let(local, _) = it.kind { Some(local) } else { None }
    })
}

/// Whether a bound is one literal or one name.
fn is_single(bound: &tree::Expr) -> bool {
    match &bound.kind {
        tree::ExprKind::Negate(operand) => matches!(operand.kind, tree::ExprKind::Number(_)),
        tree::ExprKind::Parenthesised(inner) => is_single(inner),
        kind => matches!(kind, tree::ExprKind::Number(_) | tree::ExprKind::Path(_)),
    }
}

/// The rounds of a `for` whose bounds have an error. It runs at least once, and can end.
fn unknown_rounds(span: Span) -> (Round, Round) {
    let test = Arm { site: None, guard: placeholder(Type::Bool, span), block: Vec::new() };
    (Round::default(), Round { before_test: Vec::new(), test: Some(test) })
}
