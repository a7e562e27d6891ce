//! The last pass: vars' initialisers, blocks, rules and choices.

use std::collections::HashMap;

use super::block::Jumps;
use super::builder::{Builder, Declared, Item, placeholder};
use super::checks::placement::heading;
use super::lookup::{Context, Scope};
use super::report::Naming;
use super::unknown::Usage;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;
use crate::source::Span;
use crate::syntax::tree::{self, Member, MemberKind, Name};

impl<'a> Builder<'_, 'a> {
    pub fn lower_members(&mut self) {
        for section in 0..self.sections.len() {
            let mut initial = None;
            for member in self.sections[section].members {
                self.lower_member(section, member, &mut initial);
            }
            for (id, choice) in std::mem::take(&mut self.sections[section].choices) {
                self.lower_choice(section, id, choice);
            }
        }
        for (position, rule) in std::mem::take(&mut self.jumping_ticks) {
            let state = rule.state;
            self.machine.states[state].tick[position].kind =
                StatementKind::Tick(self.machine.add_tick_rule(rule));
        }
    }

    /// Whether this is the top level of a used machine.
    fn stops_when_done(&self, section: usize) -> bool {
        let section = &self.sections[section];
        section.parent.is_none() && section.instance != 0 && self.machine.can_be_done(section.state)
    }

    /// `initial` is where the section's first `initial` stands.
    fn lower_member(&mut self, section: usize, member: &'a Member, initial: &mut Option<Span>) {
        let state = self.sections[section].state;
        let mut scope = Scope::new(section, Context::Running);
        match &member.kind {
            MemberKind::Var { name, initialiser: Some(value), .. } => {
                if let Some(&Declared { item: Item::Var(id), .. }) =
                    self.sections[section].vars.get(&*name.text)
                {
                    scope.first_unset_var = Some(id);
                    self.machine.vars[id].initialiser =
                        self.typed_or_placeholder(value, self.machine.vars[id].ty, &scope);
                }
            }
            // Each call copies it in.
            MemberKind::Function(_) => {}
            MemberKind::Enter(block) => {
                let block = self.block(block, &mut scope, Jumps::NotInEnter);
                self.machine.states[state].enter.extend(block);
            }
            MemberKind::Exit(block) => {
                let block = self.block(block, &mut scope, Jumps::NotInExit);
                self.machine.states[state].exit.extend(block);
            }
            MemberKind::Tick(block) => self.lower_tick(section, member.span, block),
            MemberKind::Do(block) => self.lower_do(section, member, block),
            MemberKind::Rule(rule) => {
                if let Some(rule) = self.rule(rule, &mut scope) {
                    self.machine.add_rule(rule);
                }
            }
            MemberKind::Initial(path) => self.lower_initial(section, member, path, initial),
            MemberKind::Suspend(condition) => {
                self.lower_suspension(section, member.span, condition)
            }
            MemberKind::Defer { event, capacity } => {
                self.lower_deferral(section, member.span, event, capacity)
            }
            MemberKind::Clock { .. }
            | MemberKind::Param { .. }
            | MemberKind::Variant { .. }
            | MemberKind::Input(_)
            | MemberKind::Sensor(_)
            | MemberKind::Event { .. }
            | MemberKind::Action { .. }
            | MemberKind::Timer(_)
            | MemberKind::Var { initialiser: None, .. }
            | MemberKind::State(_)
            | MemberKind::Choice(_) => {}
        }
    }

    fn lower_tick(&mut self, section: usize, whole: Span, written: &'a tree::Block) {
        let (state, span) = (self.sections[section].state, written.span);
        let mut scope = Scope::new(section, Context::Tick);
        let mut block = self.block(written, &mut scope, Jumps::Allowed);
        let (mut jumps, stops_when_done) = (false, self.stops_when_done(section));
        walk_block(&block, &mut |it| jumps |= matches!(it.kind, StatementKind::Jump(_)));
        if jumps {
            let (id, effect) = (self.machine.next_rule_id(), Effect::Block(block));
            let span = Span { end: whole.start + "tick".len() as u32, ..whole };
            let rule = Rule {
                id,
                state,
                span,
                timing: Timing::EachStep,
                guard: None,
                effect,
                stops_when_done,
            };
            self.jumping_ticks.push((self.machine.states[state].tick.len(), rule));
            block = vec![Statement { kind: StatementKind::Tick(id), span }];
        } else if stops_when_done && !block.is_empty() {
            let done = Expr { kind: ExprKind::Done(state), ty: Type::Bool, span };
            let running = Expr { kind: ExprKind::Not(Box::new(done)), ty: Type::Bool, span };
            let arms = vec![Arm { site: None, guard: running, block }];
            let kind = StatementKind::If { arms, otherwise: Vec::new() };
            block = vec![Statement { kind, span }];
        }
        self.machine.states[state].tick.extend(block);
        self.machine.states[state].has_tick = true;
    }

    fn lower_initial(
        &mut self,
        section: usize,
        member: &Member,
        path: &tree::Path,
        first: &mut Option<Span>,
    ) {
        let (state, span) = (self.sections[section].state, heading(member));
        if let Some(first) = first.replace(span) {
            let error = Diagnostic::new(Code::Misplaced, span, "a state has only one `initial`");
            return self
                .report
                .error(error.related(first, "the other is here").help("remove one of them"));
        }
        if let Some(target) = self.target(path, History::Ignored, section) {
            self.machine.states[state].initial = Some(target);
            self.initials.push((state, span));
        }
    }

    fn lower_choice(&mut self, section: usize, id: ChoiceId, choice: &'a tree::Choice) {
        let mut scope = Scope::new(section, Context::Running);
        let mut is_damaged = self.report.is_damaged(self.machine.choices[id].span);
        for branch in &choice.branches {
            let guard = self.guard(branch.guard.as_ref(), &scope);
            let weight = branch.weight.as_ref().map(|weight| {
                self.weight(weight, &scope).unwrap_or_else(|| {
                    is_damaged = true;
                    placeholder(Type::F64, weight.span)
                })
            });
            match self.jump(&branch.jump, &mut scope) {
                Some(jump) => self.machine.choices[id].branches.push(Branch {
                    site: SiteId::UNNUMBERED,
                    guard,
                    weight,
                    jump,
                    span: branch.span,
                }),
                None => is_damaged = true,
            }
        }
        if is_damaged {
            self.damaged_choices.insert(id);
        }
    }

    pub fn guard(&mut self, guard: Option<&tree::Expr>, scope: &Scope) -> Option<Expr> {
        guard.map(|guard| self.typed_or_placeholder(guard, Type::Bool, scope))
    }

    fn rule(&mut self, rule: &'a tree::Rule, scope: &mut Scope<'a>) -> Option<Rule> {
        let timing = self.timing(rule, scope);
        scope.has_beats = matches!(rule.trigger, tree::Trigger::Every { .. });
        let guard = self.guard(written_guard(&rule.trigger), scope);
        let (effect, span) = match &rule.effect {
            tree::Effect::Jump(jump) => {
                (self.jump(jump, scope).map(Effect::Jump), rule.trigger_span.to(jump.span))
            }
            tree::Effect::Block(block) => {
                let is_when = matches!(rule.trigger, tree::Trigger::When { .. });
                let jumps = if is_when { Jumps::NotInWhen } else { Jumps::Allowed };
                (Some(Effect::Block(self.block(block, scope, jumps))), rule.trigger_span)
            }
        };
        let (state, stops_when_done) =
            (self.sections[scope.section].state, self.stops_when_done(scope.section));
        let id = self.machine.next_rule_id();
        Some(Rule { id, state, span, timing: timing?, guard, effect: effect?, stops_when_done })
    }

    fn timing(&mut self, rule: &'a tree::Rule, scope: &mut Scope<'a>) -> Option<Timing> {
        self.observe_trigger(&rule.trigger, scope);
        Some(match &rule.trigger {
            tree::Trigger::When { sustain: None, .. } => Timing::EachStep,
            tree::Trigger::When { sustain: Some(length), .. } => {
                let tuning = Scope::new(scope.section, Context::Tuning("the time of a `for`"));
                Timing::Sustained { length: self.typed_or_placeholder(length, Type::Time, &tuning) }
            }
            tree::Trigger::After { delay, .. } => {
                Timing::Once { delay: self.time_span(delay, scope) }
            }
            tree::Trigger::Every { period, .. } => {
                Timing::Periodic { period: self.time_span(period, scope) }
            }
            tree::Trigger::On { event, bindings, .. } => {
                let id = self.find_event(event, Usage::Handle(bindings), scope);
                let bindings = self.bind_fields(id.map(Subject::Event), bindings, scope);
                Timing::Event { event: id?, bindings }
            }
            tree::Trigger::Done { .. } => {
                if self.sections[scope.section].parent.is_none() {
                    let help = "a machine that is done stays done; wrap its states in one that has the `on done`";
                    self.report.misplaced(
                        rule.trigger_span,
                        "a machine has no top-level `on done`",
                        help,
                    );
                    return None;
                }
                Timing::Completion
            }
        })
    }

    pub fn bind_fields(
        &mut self,
        event: Option<Subject>,
        names: &'a [Name],
        scope: &mut Scope<'a>,
    ) -> Vec<Option<LocalId>> {
        scope.subject = event;
        let field_count = event.map_or(0, |it| it.fields(&self.machine).len());
        if let (Some(id), Some(extra)) = (event, names.get(field_count)) {
            let event = id.name(&self.machine);
            let message =
                format!("`{}` has {}", event.text, super::expr::counted(field_count, "field"));
            let error = Diagnostic::new(Code::TypeMismatch, extra.span, message)
                .label("there is no field for this");
            self.report.error(
                error
                    .related(event.span, "declared here")
                    .help("bind at most one name for each field"),
            );
        }
        let mut bindings = vec![None; field_count];
        let (mut is_swapped, mut seen) = (false, HashMap::new());
        for (position, name) in names.iter().enumerate().filter(|(_, name)| name.text != "_") {
            if let Some(first) = seen.insert(&name.text, name) {
                self.report.duplicate(
                    &name.text,
                    first.span,
                    name.span,
                    "give each field its own name, or `_`",
                );
            }
            let symbol = self.report.symbol(name, &[], Naming::ValueOrEvent);
            let event = event.filter(|_| position < field_count);
            is_swapped =
                is_swapped || event.is_some_and(|id| self.refuse_swap(id, position, name, scope));
            let local = event.filter(|_| !is_swapped).map(|id| {
                let ty = id.fields(&self.machine)[position].ty;
                *bindings[position].insert(self.machine.locals.push(Local { name: symbol, ty }))
            });
            scope.bind(name, local.map_or(Item::Broken, Item::Local));
        }
        bindings
    }

    /// Reports a binding that has the name of another field.
    fn refuse_swap(&mut self, event: Subject, position: usize, name: &Name, scope: &Scope) -> bool {
        let own = &self.instances[self.sections[scope.section].instance].event_fields;
        let own = if let Subject::Event(id) = event { own.get(&id) } else { None };
        let fields: Vec<&str> = match own {
            Some(fields) => fields.iter().map(|field| &*field.name.text).collect(),
            None => event.fields(&self.machine).iter().map(|field| &*field.name.text).collect(),
        };
        let is_swapped = fields[position] != name.text && fields.contains(&&*name.text);
        if is_swapped {
            let message =
                format!("`{}` would be bound to the field `{}`", name.text, fields[position]);
            let help = format!(
                "names bind by position: write `({})`, with `_` for any that you leave out",
                fields.join(", ")
            );
            self.report.misplaced(name.span, message, help);
        }
        is_swapped
    }
}

fn written_guard(trigger: &tree::Trigger) -> Option<&tree::Expr> {
    use tree::Trigger::*;
    match trigger {
        When { guard, .. } => Some(guard),
        After { guard, .. } | Every { guard, .. } | On { guard, .. } | Done { guard } => {
            guard.as_ref()
        }
    }
}
