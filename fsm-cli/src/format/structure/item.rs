//! Items, members the steps of tests and the lines of claims.

use std::ops::Range;

use super::Planner;
use crate::format::plan::Breaks;
use fsm_dsl::source::Span;
use fsm_dsl::syntax::tree::*;

impl Planner<'_> {
    pub(super) fn item(&mut self, item: &Item) {
        self.line(&item.preamble.attributes, item.span);
        match &item.kind {
            ItemKind::Import(_) => {}
            ItemKind::Enum(Enum { host, .. }) => {
                host.iter().for_each(|path| self.rust(self.indices(path.span)));
                self.comma_list(self.opener(item.span));
            }
            ItemKind::Const(constant) => self.expr(&constant.value),
            ItemKind::Function(function) => self.function(function, item.span),
            ItemKind::Interface(interface) => self.members(&interface.members, item.span),
            ItemKind::HostType(host_type) => self.rust(self.indices(host_type.rust_span)),
            ItemKind::Machine(machine) => {
                machine.base.iter().for_each(|base| self.arguments(base));
                self.members(&machine.members, item.span);
            }
            ItemKind::Test(test) => {
                test.steps.iter().for_each(|step| self.test_step(step));
                self.body(item.span);
            }
            ItemKind::Claim(claim) => {
                claim.lines.iter().for_each(|line| self.claim_line(line));
                self.body(item.span);
            }
        }
    }

    /// Rust is not ours to lay out: it gets a space wherever it had any.
    fn rust(&mut self, indices: Range<usize>) {
        for index in indices.clone() {
            let is_apart = self.tokens.before(index).span.end < self.tokens.get(index).span.start;
            self.plan.joints[index].is_spaced = is_apart || index == indices.start;
            self.is_list[index] = false;
        }
    }

    fn members(&mut self, members: &[Member], owner: Span) {
        members.iter().for_each(|member| self.member(member));
        self.body(owner);
    }

    fn member(&mut self, member: &Member) {
        self.line(&member.preamble.attributes, member.span);
        match &member.kind {
            MemberKind::Param { default, .. } => self.expr(default),
            MemberKind::Variant { .. }
                if self.tokens.before(self.indices(member.span).end).text == ";" => {}
            MemberKind::Variant { settings, .. } => {
                let breaks = if settings.len() > 1 { Breaks::Always } else { Breaks::WithGroup };
                self.list(self.opener(member.span), ";", breaks);
                self.exprs(settings.iter().map(|setting| &setting.value));
            }
            MemberKind::Input(input) => self.bounds(input.bounds.as_ref()),
            MemberKind::Sensor(sensor) => {
                self.bounds(sensor.bounds.as_ref());
                if let Some(period) = &sensor.period {
                    self.space(self.first(period.span) - 1);
                    self.expr(period);
                }
            }
            MemberKind::Var { bounds, initialiser, .. } => {
                self.bounds(bounds.as_ref());
                if let Some(initialiser) = initialiser {
                    // `0.. = 1` must not become `0..= 1`.
                    self.space(self.first(initialiser.span) - 1);
                    self.expr(initialiser);
                }
            }
            MemberKind::Function(function) => self.function(function, member.span),
            MemberKind::Suspend(expr) | MemberKind::Defer { capacity: expr, .. } => self.expr(expr),
            MemberKind::State(state) => {
                state.uses.iter().for_each(|used| self.arguments(used));
                self.members(&state.members, member.span);
            }
            MemberKind::Choice(choice) => {
                choice.branches.iter().for_each(|branch| self.branch(branch));
                self.body(member.span);
            }
            MemberKind::Enter(block)
            | MemberKind::Exit(block)
            | MemberKind::Tick(block)
            | MemberKind::Do(block) => {
                self.block(block);
            }
            MemberKind::Rule(rule) => self.rule(rule, self.first(member.span)),
            MemberKind::Clock { .. }
            | MemberKind::Event { .. }
            | MemberKind::Action { .. }
            | MemberKind::Timer(_)
            | MemberKind::Initial(_) => {}
        }
    }

    fn function(&mut self, function: &Function, span: Span) {
        match &function.body {
            FunctionBody::Block(block) => self.block(block),
            FunctionBody::Value { lets, value, .. } => {
                let breaks = if lets.is_empty() { Breaks::WithGroup } else { Breaks::Always };
                self.statements(lets, breaks);
                self.element(self.indices(value.span), breaks);
                self.expr(value);
                self.closer(self.indices(span).end - 1, breaks);
            }
        }
    }

    pub(super) fn arguments(&mut self, used: &Use) {
        self.exprs(used.arguments.iter().map(|it| &it.value));
    }

    fn bounds(&mut self, bounds: Option<&Bounds>) {
        if let Some(bounds) = bounds {
            self.space(self.first(bounds.span));
            self.exprs(bounds.low.iter().chain(&bounds.high));
        }
    }

    fn branch(&mut self, branch: &Branch) {
        self.line(&[], branch.span);
        self.exprs(&branch.weight);
        match branch.weight {
            Some(_) => self.clause(branch.guard.as_ref()),
            None => self.exprs(&branch.guard),
        }
        self.jump(&branch.jump, self.first(branch.span));
    }

    fn rule(&mut self, rule: &Rule, start: usize) {
        let (subject, clause) = match &rule.trigger {
            Trigger::When { guard, sustain } => (Some(guard), sustain),
            Trigger::After { delay: span, guard } | Trigger::Every { period: span, guard } => {
                (Some(span), guard)
            }
            Trigger::On { guard, .. } | Trigger::Done { guard } => (None, guard),
        };
        self.exprs(subject);
        self.clause(clause.as_ref());
        self.effect(&rule.effect, start);
    }

    fn claim_line(&mut self, line: &ClaimLine) {
        self.line(&[], line.span);
        match &line.kind {
            ClaimLineKind::Set { arguments, value, .. } => {
                self.exprs(arguments.iter().flatten().chain([value]));
            }
            ClaimLineKind::Condition { moment: Moment::On { guard, .. }, condition, .. } => {
                self.clause(guard.as_ref());
                self.clause(Some(condition));
            }
            ClaimLineKind::Condition { condition, .. } => self.expr(condition),
            ClaimLineKind::ReachEveryState => {}
        }
    }

    fn test_step(&mut self, step: &TestStep) {
        self.line(&[], step.span);
        match &step.kind {
            TestStepKind::Set { arguments, value, .. } => {
                self.exprs(arguments.iter().flatten().chain([value]));
            }
            TestStepKind::Seed(expr)
            | TestStepKind::Roll(expr)
            | TestStepKind::Step(expr)
            | TestStepKind::Expect(expr) => self.expr(expr),
            TestStepKind::Run { total, by, until } => {
                self.exprs([total, by]);
                self.clause(until.as_ref());
            }
            TestStepKind::Send(call) => self.exprs(&call.arguments),
            TestStepKind::ExpectCalls(calls) => {
                self.list(self.opener(step.span), ";", Breaks::WithGroup);
                self.exprs(calls.iter().flat_map(|call| &call.arguments));
            }
            TestStepKind::Start | TestStepKind::Stop | TestStepKind::ForgetCalls => {}
        }
    }
}
