//! Writes what follows each wait, up to the next ones, as the block of its rule.
//!
//! A jump ends a block, and a `break` leaves a [`StatementKind::Breakable`], so what comes after
//! an `if` or a loop is written once, and not once for each way to it. A block thus holds a
//! statement at most once for each loop around that, and once more.

use super::steps::{Draft, Round, Step, StepKind, Wait, bound_by};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;
use crate::limits;
use crate::lower::builder::Builder;
use crate::lower::report::Report;
use crate::source::Span;

/// How the ways through some steps can end, other than by a wait or a jump.
#[derive(Clone, Copy, Default)]
struct Exits {
    goes_on: bool,
    breaks: bool,
}

impl Exits {
    const NONE: Self = Self { goes_on: false, breaks: false };
    const GOES_ON: Self = Self { goes_on: true, breaks: false };

    fn or(self, other: Self) -> Self {
        Self { goes_on: self.goes_on || other.goes_on, breaks: self.breaks || other.breaks }
    }
}

struct Unroller<'u, 'a> {
    machine: &'u Machine,
    report: &'u mut Report<'a>,
    draft: &'u Draft,
    has_waited: bool,
}

impl Builder<'_, '_> {
    pub fn unroll_sequences(&mut self) {
        for draft in std::mem::take(&mut self.drafts) {
            let mut unroller = Unroller {
                machine: &self.machine,
                report: self.report,
                draft: &draft,
                has_waited: false,
            };
            let start = unroller.rule_block(None);
            unroller.has_waited = true;
            let block = |wait: &Wait| unroller.rule_block(Some(wait.state));
            let blocks: Vec<Block> = draft.waits.iter().map(block).collect();
            if let Some(sequence) = &mut self.machine.states[draft.state].sequence {
                sequence.start = start;
            }
            for (wait, block) in draft.waits.into_iter().zip(blocks) {
                self.machine.add_rule(Rule {
                    id: self.machine.next_rule_id(),
                    state: wait.state,
                    span: wait.span,
                    timing: wait.timing,
                    guard: wait.guard,
                    effect: Effect::Block(block),
                    stops_when_done: false,
                });
            }
        }
    }
}

impl Unroller<'_, '_> {
    /// What follows `wait`, or else the start.
    fn rule_block(&mut self, wait: Option<StateId>) -> Block {
        let mut block = Vec::new();
        if self.report.unrolled_parts > limits::UNROLLED_PARTS {
            return block;
        }
        let exits = match wait {
            Some(wait) => self.resume(&self.draft.steps, wait, &mut block),
            None => self.steps(&self.draft.steps, &mut block),
        };
        let state = &self.machine.states[self.draft.state];
        if exits.goes_on {
            block.push(jump_to(state.last, self.machine.states[state.last].span));
        }
        if self.report.unrolled_parts > limits::UNROLLED_PARTS {
            let span = wait.map_or(state.name.span, |it| self.machine.states[it].span);
            let error = Diagnostic::new(Code::Limit, span, "this sequence is too large")
                .label("the limit is passed here")
                .note("each wait gets a copy of all that can follow it before the next one");
            self.report.error(error.help("split it into several states, or skip fewer waits"));
        }
        block
    }

    /// Writes what follows `wait`, which lies in `steps`, up to their end.
    fn resume(&mut self, steps: &[Step], wait: StateId, block: &mut Block) -> Exits {
        let [step, rest @ ..] = &steps[steps.partition_point(|it| it.next_wait <= wait)..] else {
            return Exits::NONE;
        };
        let exits = match &step.kind {
            StepKind::If { arms, otherwise } => {
                let holds_it = |arm: &&Vec<Step>| arm.last().is_some_and(|it| wait < it.next_wait);
                let arm = arms.iter().map(|(_, arm)| arm).find(holds_it).unwrap_or(otherwise);
                self.resume(arm, wait, block)
            }
            StepKind::Loop { next, body, .. } => {
                let mut round = Vec::new();
                let mut exits = self.resume(body, wait, &mut round);
                if std::mem::take(&mut exits.goes_on) {
                    exits = exits.or(self.round(next, body, step.span, &mut round));
                }
                leave_loop(round, exits, step.span, block)
            }
            _ => {
                let waits = &self.draft.waits;
                let timing = &waits[waits.partition_point(|it| it.state < wait)].timing;
                if let Timing::Event { bindings, .. } = timing {
                    bindings.iter().flatten().for_each(|&local| self.keep(local, block));
                }
                Exits::GOES_ON
            }
        };
        match exits.goes_on {
            true => Exits { goes_on: false, ..exits }.or(self.steps(rest, block)),
            false => exits,
        }
    }

    fn steps(&mut self, steps: &[Step], block: &mut Block) -> Exits {
        let mut breaks = false;
        for step in steps {
            let exits = self.step(step, block);
            breaks |= exits.breaks;
            if !exits.goes_on {
                return Exits { goes_on: false, breaks };
            }
        }
        Exits { goes_on: true, breaks }
    }

    fn step(&mut self, &Step { ref kind, span, .. }: &Step, block: &mut Block) -> Exits {
        if self.report.unrolled_parts > limits::UNROLLED_PARTS {
            return Exits::NONE;
        }
        self.report.unrolled_parts += 1;
        match kind {
            StepKind::Plain(statements) => {
                self.copy(statements, block);
                bound_by(statements).for_each(|local| self.keep(local, block));
                Exits::GOES_ON
            }
            StepKind::Jump(jump) => {
                if self.has_waited {
                    self.copy(
                        &[Statement { kind: StatementKind::Jump(jump.clone()), span }],
                        block,
                    );
                } else {
                    self.refuse_early_jump(jump);
                }
                Exits { goes_on: self.machine.can_fail(jump.target), breaks: false }
            }
            StepKind::Wait(state) => {
                block.push(jump_to(*state, span));
                Exits::NONE
            }
            StepKind::If { arms, otherwise } => {
                let (mut exits, mut written) = (Exits::NONE, Vec::new());
                for (guard, steps) in arms {
                    let (guard, mut block) = (self.copy_expr(guard), Vec::new());
                    exits = exits.or(self.steps(steps, &mut block));
                    written.push(Arm { site: Some(SiteId::UNNUMBERED), guard, block });
                }
                let mut last = Vec::new();
                exits = exits.or(self.steps(otherwise, &mut last));
                let kind = StatementKind::If { arms: written, otherwise: last };
                block.push(Statement { kind, span });
                exits
            }
            StepKind::Loop { first, body, .. } => {
                let mut round = Vec::new();
                let exits = self.round(first, body, span, &mut round);
                leave_loop(round, exits, span, block)
            }
            StepKind::Break => {
                block.push(Statement { kind: StatementKind::Break, span });
                Exits { goes_on: false, breaks: true }
            }
            StepKind::Broken => Exits::NONE,
        }
    }

    /// Writes the beginning of a round. It goes on if the loop ends there.
    fn round(&mut self, round: &Round, body: &[Step], span: Span, block: &mut Block) -> Exits {
        self.copy(&round.before_test, block);
        let mut inside = round.test.as_ref().map_or_else(Vec::new, |test| test.block.clone());
        let Exits { goes_on, breaks } = self.steps(body, &mut inside);
        if goes_on {
            self.refuse_cycle(span);
        }
        let Some(Arm { site, guard, .. }) = &round.test else {
            block.append(&mut inside);
            return Exits { goes_on: false, breaks };
        };
        let arms = vec![Arm { site: *site, guard: self.copy_expr(guard), block: inside }];
        block.push(Statement { kind: StatementKind::If { arms, otherwise: Vec::new() }, span });
        Exits { goes_on: !goes_on, breaks }
    }

    /// Stores a local that has just been bound, if it is read after a wait.
    fn keep(&self, local: LocalId, block: &mut Block) {
        block.extend(self.draft.vars.get(&local).map(|&var| {
            let Local { name: Symbol { span, .. }, ty } = self.machine.locals[local];
            let value = Expr { kind: ExprKind::Local(local), ty: ty.when_read(), span };
            Statement { kind: StatementKind::Assign(var, value), span }
        }));
    }

    fn copy(&mut self, statements: &[Statement], block: &mut Block) {
        let parts = &mut self.report.unrolled_parts;
        walk_block(statements, &mut |statement| {
            *parts += 1;
            statement.exprs().into_iter().for_each(|expr| expr.walk(&mut |_| *parts += 1));
        });
        block.extend_from_slice(statements);
    }

    fn copy_expr(&mut self, expr: &Expr) -> Expr {
        expr.walk(&mut |_| self.report.unrolled_parts += 1);
        expr.clone()
    }

    fn refuse_early_jump(&mut self, jump: &Jump) {
        let error =
            Diagnostic::new(Code::Misplaced, jump.span, "a `do` can jump only once it has waited")
                .label("this can be reached while the state is still being entered")
                .note("conditions are not weighed, so a loop may run no times");
        self.report.error(error.help("put `wait 0s;` before it, which waits for the next step"));
    }

    fn refuse_cycle(&mut self, span: Span) {
        let keyword = self.report.sources.snippet(span).find(|it: char| !it.is_alphabetic());
        let span = Span { end: span.start + keyword.unwrap_or(0) as u32, ..span };
        let error = Diagnostic::new(Code::Cycle, span, "this loop can go round without waiting")
            .label("some way through it passes no `wait`")
            .note("conditions are not weighed, so an inner loop may run no times");
        self.report
            .error(error.help("end its body with `wait 0s;`, which waits for the next step"));
    }
}

fn jump_to(state: StateId, span: Span) -> Statement {
    let jump = Jump { target: Target::State(ResolvedTarget::at(state)), block: Vec::new(), span };
    Statement { kind: StatementKind::Jump(jump), span }
}

/// Adds the part of a loop that runs in one call to `block`.
fn leave_loop(mut round: Block, exits: Exits, span: Span, block: &mut Block) -> Exits {
    match exits.breaks {
        true => block.push(Statement { kind: StatementKind::Breakable(round), span }),
        false => block.append(&mut round),
    }
    Exits { goes_on: exits.goes_on || exits.breaks, breaks: false }
}
