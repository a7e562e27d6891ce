//! Statements. Those that can change nothing that is tracked are passed over.

use fsm_runtime::support::MOST_LAPS;

use super::*;
use crate::range::{Operation, nearest};

/// How a block ended.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Plain,
    Broke,
    Jumped,
}

impl<'a> Call<'a> {
    /// Runs a block that hands on no overshoot.
    pub(super) fn run_block(&mut self, block: &'a [Statement]) -> Path {
        self.statements(block, self.now).map(drop)
    }

    /// Returns whether a jump was taken.
    pub(super) fn run_jumping(&mut self, block: &'a [Statement], since: Instant) -> Path<bool> {
        Ok(self.statements(block, since)? == Ending::Jumped)
    }

    fn statements(&mut self, block: &'a [Statement], since: Instant) -> Path<Ending> {
        for (index, statement) in block.iter().enumerate() {
            self.model.problem.budget.charge(2);
            let reach =
                if let StatementKind::Let(..) = statement.kind { block.len() } else { index + 1 };
            if !self.model.block_matters(&block[index..reach]) {
                if let StatementKind::Let(local, _) = statement.kind {
                    self.locals.remove(local);
                }
                continue;
            }
            let ending = self.execute(statement, since)?;
            if ending != Ending::Plain {
                return Ok(ending);
            }
        }
        Ok(Ending::Plain)
    }

    fn execute(&mut self, statement: &'a Statement, since: Instant) -> Path<Ending> {
        match &statement.kind {
            StatementKind::Call(action, arguments) => {
                let arguments = self.values(arguments)?;
                self.occur(Subject::Action(*action), &arguments)?;
            }
            StatementKind::Raise(event, fields) => {
                let fields = self.values(fields)?;
                self.queue.push_back(Queued::Event { event: *event, fields, was_deferred: false });
            }
            StatementKind::Assign(var, value) => self.assign(*var, value)?,
            StatementKind::Let(local, value) => {
                let value = self.value(value)?;
                self.locals.set(*local, value);
            }
            StatementKind::Timer(timer, command) => self.command_timer(*timer, command)?,
            StatementKind::If { arms, otherwise } => {
                for arm in arms {
                    if self.is_true(&arm.guard)? {
                        return self.statements(&arm.block, since);
                    }
                }
                return self.statements(otherwise, since);
            }
            StatementKind::Breakable(block) if self.run_jumping(block, since)? => {
                return Ok(Ending::Jumped);
            }
            StatementKind::Breakable(_) => {}
            StatementKind::Break => return Ok(Ending::Broke),
            StatementKind::Jump(jump) => {
                if let Some((aim, branches)) = self.resolve_choice(jump.target)? {
                    return self.transition(jump, aim, &branches, since).map(|()| Ending::Jumped);
                }
            }
            StatementKind::For(it) => self.repeat(it)?,
            StatementKind::Tick(rule) => {
                let rule = &self.machine.rules[*rule];
                let has_jumped =
                    !self.is_stopped(rule) && self.run_jumping(rule.effect.block(), self.now)?;
                if has_jumped && (self.is_over || !self.is_undisturbed(rule.state)) {
                    return Ok(Ending::Jumped);
                }
            }
        }
        Ok(Ending::Plain)
    }

    pub(super) fn assign(&mut self, var: VarId, value: &'a Expr) -> Path {
        if !self.model.precision.tracks(Detail::Var(var)) {
            if self.model.keeps_answer(value) {
                self.value(value)?;
            }
            return Ok(());
        }
        let value = self.value(value)?;
        if let Operand::Span(end, start) = value {
            self.slots.remove(Slot::Var(var));
            return self.set_clock(Timed::Var(var), Some(Clock::At(start, Some(end))));
        }
        self.clocks.remove(Timed::Var(var));
        if self.slots.get(Slot::Var(var)) != Some(value) {
            self.change()?;
        }
        self.slots.set(Slot::Var(var), value);
        Ok(())
    }

    fn repeat(&mut self, it: &'a Loop) -> Path {
        let ty = it.start.ty;
        let (mut counter, end) = (self.value(&it.start)?, self.value(&it.end)?);
        if !self.is_below(ty, counter, end, !it.inclusive, None)? {
            return Ok(());
        }
        for _ in 0..MOST_LAPS {
            // The search sees that its budget is spent, and concludes nothing.
            if self.model.problem.budget.is_spent() {
                return Err(Impossible);
            }
            self.locals.set(it.counter, counter);
            self.run_block(&it.body)?;
            let last = counter;
            let one = Operand::Known(nearest(ty, 1.0));
            counter =
                self.operate(Operation::Arithmetic(Arithmetic::Add), ty, [(ty, last), (ty, one)]);
            if !self.is_below(ty, if it.inclusive { last } else { counter }, end, true, None)? {
                break;
            }
        }
        Ok(())
    }
}
