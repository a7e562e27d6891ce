//! Statements and jumps.

use super::builder::{Builder, Item, StateOrChoice};
use super::lookup::Scope;
use super::report::Naming;
use super::unknown::Usage;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;
use crate::source::Span;
use crate::syntax::tree::{self, Call, Name};

/// Whether a block may jump, and if not, whose it is.
#[derive(Clone, Copy)]
pub enum Jumps {
    Allowed,
    NotInEnter,
    NotInExit,
    NotInFor,
    NotInFunction,
    NotInWhen,
    NotInTransition,
}

impl<'a> Builder<'_, 'a> {
    pub fn block(&mut self, block: &'a tree::Block, scope: &mut Scope<'a>, jumps: Jumps) -> Block {
        self.note_what_follows_jumps(block);
        scope.nested(|scope| {
            self.deeper(|this| {
                block.statements.iter().flat_map(|it| this.statement(it, scope, jumps)).collect()
            })
        })
    }

    /// Gives nothing for a statement that has an error, and all of a function's body for a call of it.
    pub fn statement(
        &mut self,
        written: &'a tree::Statement,
        scope: &mut Scope<'a>,
        jumps: Jumps,
    ) -> Block {
        self.observe_statement(&written.kind, scope);
        if let tree::StatementKind::Call(call) = &written.kind
            && let Some(id) = self.find_function(&call.name, scope)
        {
            return self.call_for_effect(id, call, scope).unwrap_or_default();
        }
        let kind = self.statement_kind(written, scope, jumps);
        kind.map(|kind| Statement { kind, span: written.span }).into_iter().collect()
    }

    pub fn jump(&mut self, jump: &'a tree::Jump, scope: &mut Scope<'a>) -> Option<Jump> {
        let target = self.target(&jump.target, jump.history, scope.section);
        let block = jump.block.as_ref().map(|it| self.block(it, scope, Jumps::NotInTransition));
        Some(Jump { target: target?, block: block.unwrap_or_default(), span: jump.span })
    }

    pub fn target(
        &mut self,
        path: &tree::Path,
        history: History,
        section: usize,
    ) -> Option<Target> {
        self.offer_places(path, section, history == History::Ignored);
        let place = self.find_place(path, section)?;
        self.check_capture(path, place, section);
        let id = match place {
            StateOrChoice::State(state) => {
                return Some(Target::State(ResolvedTarget { state, history }));
            }
            StateOrChoice::Choice(id) => id,
        };
        let Choice { name, state, .. } = &self.machine.choices[id];
        let (message, help) = if history != History::Ignored {
            (
                format!("`{}` is a choice, which has no history", name.text),
                "remove `history`, or name a state",
            )
        } else if !self.machine.is_within(self.sections[section].state, *state) {
            let owner = &self.machine.states[*state].name.text;
            let message = format!("the choice `{}` can only be used inside `{owner}`", name.text);
            (message, "move the choice out to a state that holds both places")
        } else {
            return Some(Target::Choice(id));
        };
        self.report.fail(
            Diagnostic::new(Code::Misplaced, path.span, message)
                .related(name.span, "declared here")
                .help(help),
        )
    }

    fn statement_kind(
        &mut self,
        written: &'a tree::Statement,
        scope: &mut Scope<'a>,
        jumps: Jumps,
    ) -> Option<StatementKind> {
        Some(match &written.kind {
            tree::StatementKind::Call(call) => {
                let (action, arguments) = self.action_call(call, scope)?;
                StatementKind::Call(action, arguments)
            }
            tree::StatementKind::Raise(call) => {
                if scope.is_in_plain_for {
                    let help = "note in a var what happened, and raise the event after the loop";
                    let error = Diagnostic::new(
                        Code::Misplaced,
                        written.span,
                        "a plain `for` cannot raise an event",
                    );
                    return self.refuse(error.help(help), scope);
                }
                let (event, arguments) = self.event_call(call, scope)?;
                self.program.raised_events.insert(self.machine.events[event].name.span);
                StatementKind::Raise(event, arguments)
            }
            tree::StatementKind::Assign { name, operator, operator_span, value } => {
                self.assignment(name, operator.map(|it| (it, *operator_span)), value, scope)?
            }
            tree::StatementKind::Let { name, value } => {
                let symbol = self.report.symbol(name, &[], Naming::ValueOrEvent);
                let value = self.value(value, None, scope);
                let local = value
                    .as_ref()
                    .map(|value| self.machine.locals.push(Local { name: symbol, ty: value.ty }));
                scope.bind(name, local.map_or(Item::Broken, Item::Local));
                StatementKind::Let(local?, value?)
            }
            tree::StatementKind::For { counter, start, end, inclusive, body } => {
                let heading = written.span.to(end.span);
                self.plain_for(heading, counter, [start, end], *inclusive, body, scope)?
            }
            tree::StatementKind::While { .. }
            | tree::StatementKind::Loop(_)
            | tree::StatementKind::Break
            | tree::StatementKind::Wait(_) => self.refuse_step(written, jumps)?,
            tree::StatementKind::Method { receiver, call } => {
                self.timer_command(receiver, call, scope)?
            }
            tree::StatementKind::If { arms, otherwise } => {
                let mut lowered = Vec::new();
                for (guard, effect) in arms {
                    lowered.push(Arm {
                        site: Some(SiteId::UNNUMBERED),
                        guard: self.typed_or_placeholder(guard, Type::Bool, scope),
                        block: self.arm(effect, scope, jumps),
                    });
                }
                let otherwise = otherwise.as_ref().map(|effect| self.arm(effect, scope, jumps));
                StatementKind::If { arms: lowered, otherwise: otherwise.unwrap_or_default() }
            }
            tree::StatementKind::Jump(jump) => self.jump_statement(jump, scope, jumps)?,
        })
    }

    fn arm(&mut self, effect: &'a tree::Effect, scope: &mut Scope<'a>, jumps: Jumps) -> Block {
        match effect {
            tree::Effect::Block(block) => self.block(block, scope, jumps),
            tree::Effect::Jump(jump) => {
                let kind = self.jump_statement(jump, scope, jumps);
                kind.map(|kind| Statement { kind, span: jump.span }).into_iter().collect()
            }
        }
    }

    fn jump_statement(
        &mut self,
        jump: &'a tree::Jump,
        scope: &mut Scope<'a>,
        jumps: Jumps,
    ) -> Option<StatementKind> {
        let lowered = self.jump(jump, scope);
        let (place, help) = match jumps {
            Jumps::Allowed => return lowered.map(StatementKind::Jump),
            Jumps::NotInEnter => (
                "an `enter` block",
                "decide before the state is entered, in a `choice`; or on its first step, with `after 0s { … }`",
            ),
            Jumps::NotInExit => (
                "an `exit` block",
                "the target is settled by then; let the rules that leave go to a `choice`",
            ),
            Jumps::NotInFor => {
                ("a plain `for`", "note in a var what happened, and jump after the loop")
            }
            Jumps::NotInFunction => (
                "a function",
                "let the caller jump after the call, or raise an event for a rule that does",
            ),
            Jumps::NotInWhen => (
                "the block of a `when`",
                "put the target before the block: `when condition -> State { … }`",
            ),
            Jumps::NotInTransition => (
                "the block of a transition",
                "a transition has one target; to decide among several, let it go to a `choice`",
            ),
        };
        let note = "only a `tick` can, and the block of an `on`, `after` or `every` rule with no target of its own";
        let error = Diagnostic::new(Code::Misplaced, jump.span, format!("{place} cannot jump"));
        self.report.fail(error.note(note).help(help))
    }

    pub fn action_call(&mut self, call: &Call, scope: &Scope) -> Option<(ActionId, Vec<Expr>)> {
        let Item::Action(id) = self.find(&call.name, Usage::Call(&call.arguments), scope)? else {
            return None;
        };
        Some((id, self.arguments(Item::Action(id), &call.arguments, call.span, scope)?))
    }

    pub fn event_call(&mut self, call: &Call, scope: &Scope) -> Option<(EventId, Vec<Expr>)> {
        let id = self.find_event(&call.name, Usage::Raise(&call.arguments), scope)?;
        Some((id, self.arguments(Item::Event(id), &call.arguments, call.span, scope)?))
    }

    fn assignment(
        &mut self,
        name: &Name,
        operator: Option<(Arithmetic, Span)>,
        value: &tree::Expr,
        scope: &Scope,
    ) -> Option<StatementKind> {
        let item = self.find(name, Usage::Assign(value), scope)?;
        let Item::Var(id) = item else {
            let help = match item {
                Item::Input(_) | Item::Sensor(_) => {
                    "the host owns it; change it through an `action`"
                }
                Item::Timer(_) => "use `.start(…)` or `.stop()`",
                _ => "declare a `var` for a value that changes",
            };
            let message = format!("cannot assign to `{}`, which is {}", name.text, item.describe());
            self.report.misplaced(name.span, message, help);
            return None;
        };
        let ty = self.machine.vars[id].ty.when_read();
        let mut value = self.typed(value, ty, scope)?;
        if let Some((operator, span)) = operator {
            let var = Expr { kind: ExprKind::Var(id), ty, span: name.span };
            value = self.operate(var, operator, span, value, scope)?;
        }
        Some(StatementKind::Assign(id, value))
    }

    fn timer_command(
        &mut self,
        receiver: &Name,
        call: &Call,
        scope: &Scope,
    ) -> Option<StatementKind> {
        let timer = self.find_timer(receiver, scope)?;
        let (command, argument_count) = match &*call.name.text {
            "start" => (None, 1),
            "stop" => (Some(TimerCommand::Stop), 0),
            "pause" => (Some(TimerCommand::Pause), 0),
            "resume" => (Some(TimerCommand::Resume), 0),
            method => {
                let remedy = match method {
                    "ready" | "remaining" => {
                        &format!("`{}.{method}` is a value; read it in a condition", receiver.text)
                    }
                    _ => "a timer has `start(time)`, `stop()`, `pause()` and `resume()`",
                };
                let methods = ["start", "stop", "pause", "resume"];
                self.report.unknown("timer method", &call.name, methods, remedy);
                return None;
            }
        };
        self.expect_argument_count(call, argument_count)?;
        let command = command
            .unwrap_or_else(|| TimerCommand::Start(self.time_span(&call.arguments[0], scope)));
        Some(StatementKind::Timer(timer, command))
    }

    pub fn find_timer(&mut self, name: &Name, scope: &Scope) -> Option<TimerId> {
        match self.find(name, Usage::Timer, scope)? {
            Item::Timer(id) => Some(id),
            item => {
                let message = format!("`{}` is {}, not a timer", name.text, item.describe());
                let help = "only a `timer` has fields and methods; ask the host for anything else with a `sensor`";
                self.report.type_mismatch(name.span, message, help)
            }
        }
    }
}
