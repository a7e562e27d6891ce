//! Statements.

use fsm_runtime::Time;
use fsm_runtime::support::{Note, laps};

use super::Run;
use crate::scratch::{Queued, Scratch};
use crate::{Host, Observation, Point};
use fsm_dsl::ir::{
    ActionId, Arm, EventId, Expr, Loop, Rule, Statement, StatementKind, TimerCommand, Value,
};

impl<H: Host + ?Sized> Run<'_, H> {
    /// Runs a block that contains no jump.
    #[inline]
    pub(super) fn run(&mut self, block: &[Statement]) {
        if !block.is_empty() {
            self.run_jumping(block, Time::ZERO);
        }
    }

    /// Returns whether a jump was taken, which ends the block.
    pub(super) fn run_jumping(&mut self, block: &[Statement], head_start: Time) -> bool {
        block.iter().any(|statement| self.execute(statement, head_start))
    }

    #[inline]
    fn execute(&mut self, statement: &Statement, head_start: Time) -> bool {
        self.host.reached(Point::Statement(statement.span));
        self.tell_statement(statement);
        match &statement.kind {
            StatementKind::Call(action, arguments) => self.call(*action, arguments),
            StatementKind::Raise(event, fields) => self.raise(*event, fields),
            StatementKind::Assign(var, value) => {
                let value = self.value(value);
                self.brain.set_var(*var, value);
            }
            StatementKind::Let(local, value) => self.scratch.locals[*local] = self.value(value),
            StatementKind::Timer(timer, command) => match command {
                TimerCommand::Start(length) => {
                    let length = self.value(length).time();
                    self.brain.timer_mut(*timer).start(length);
                }
                TimerCommand::Stop => self.brain.timer_mut(*timer).stop(),
                TimerCommand::Pause => self.brain.timer_mut(*timer).pause(),
                TimerCommand::Resume => self.brain.timer_mut(*timer).resume(),
            },
            StatementKind::If { arms, otherwise } => {
                let taken = arms.iter().take_while(|arm| !self.takes(arm)).count();
                self.host.reached(Point::Arm(statement.span, taken));
                let block = arms.get(taken).map_or(otherwise, |arm| &arm.block);
                return !block.is_empty() && self.run_jumping(block, head_start);
            }
            StatementKind::Breakable(block) => {
                return self.run_jumping(block, head_start)
                    && !std::mem::take(&mut self.is_breaking);
            }
            StatementKind::Break => {
                self.is_breaking = true;
                return true;
            }
            StatementKind::Jump(jump) => {
                if let Some(aim) = self.resolve_choice(jump.target) {
                    if let Some(rule) = self.ticking.take() {
                        self.tell(Note::Fired(rule.0));
                    }
                    self.host.reached(Point::Part(jump.span));
                    self.host.reached(Point::Way(jump.span, self.origin));
                    self.transition(jump, aim, head_start);
                    return true;
                }
            }
            StatementKind::For(it) => match (self.value(&it.start), self.value(&it.end)) {
                (Value::I32(start), Value::I32(end)) => self.repeat(it, start, end, Value::I32),
                (Value::U32(start), Value::U32(end)) => self.repeat(it, start, end, Value::U32),
                _ => {}
            },
            StatementKind::Tick(rule) => {
                return self.machine.ticks[*rule].as_ref().is_some_and(|it| self.tick(it));
            }
        }
        false
    }

    fn repeat<T>(&mut self, it: &Loop, start: T, end: T, wrap: fn(T) -> Value)
    where
        T: Into<i64> + TryFrom<i64>,
    {
        let (laps, is_capped) = laps(start, end, it.inclusive);
        for lap in laps {
            self.scratch.locals[it.counter] = wrap(lap);
            self.run(&it.body);
        }
        if is_capped {
            self.tell(Note::Capped(it.site.0));
        }
    }

    /// Runs a `tick` block that can jump. Returns whether that ends the state's turn.
    fn tick(&mut self, rule: &Rule) -> bool {
        self.ticking = Some(rule.id);
        let has_jumped =
            !self.is_stopped(rule) && self.run_jumping(rule.effect.block(), Time::ZERO);
        self.ticking = None;
        has_jumped && !(self.is_undisturbed(rule.state) && self.brain.is_running())
    }

    fn takes(&mut self, arm: &Arm) -> bool {
        let Some(site) = arm.site else { return self.value(&arm.guard).is_true() };
        let passes = self.passes_at(site);
        if passes {
            self.tell(Note::Fired(site.0));
        }
        passes
    }

    #[inline]
    fn call(&mut self, action: ActionId, arguments: &[Expr]) {
        let first = self.push_arguments(arguments);
        self.scratch.moment += 1;
        if let Some(tracing) = self.tracing() {
            tracing.tell_action(self.host, action, &self.scratch.arguments[first..]);
        }
        self.host
            .observe(self.brain, Observation::Action(action, &self.scratch.arguments[first..]));
        self.host.action(action, &self.scratch.arguments[first..]);
        self.scratch.arguments.truncate(first);
    }

    fn raise(&mut self, event: EventId, fields: &[Expr]) {
        let first = self.push_arguments(fields);
        let Scratch { arguments, queue, queued_fields, .. } = &mut *self.scratch;
        // The queue has no room for all that `stop` could raise, and none of that is handled.
        if self.brain.is_running() {
            queued_fields.extend(&arguments[first..]);
            queue.push_back(Queued::Event {
                event,
                field_count: fields.len(),
                was_deferred: false,
            });
        }
        arguments.truncate(first);
    }
}
