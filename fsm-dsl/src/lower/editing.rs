//! What lowering tells an editor: the meaning of each name, and what may stand at [`CURSOR`].
//!
//! The passes call the `observe_*` and `offer*` methods, which do nothing in an ordinary compilation.

use std::collections::{HashMap, HashSet};

use super::builder::{Builder, Item, Space, StateOrChoice};
use super::lookup::{Context, Scope};
use super::report::Report;
use super::unknown::Usage;
use crate::ir::{Reference, StateId, Subject};
use crate::load::Unit;
use crate::source::{Sources, Span};
use crate::syntax::CURSOR;
use crate::syntax::tree::*;

/// The names of some files, resolved as far as their errors allow.
pub struct Resolution {
    /// Sorted.
    pub references: Vec<Reference>,
    /// The type of each `let` and binding, by the span of its name.
    pub local_types: HashMap<Span, String>,
    /// What may stand at the cursor, the likeliest first.
    pub offers: Vec<Offer>,
}

/// The text to write, and the name in its declaration unless it is built in.
pub type Offer = (String, Option<Span>);

#[derive(Default)]
pub struct Editing {
    offers: Vec<Offer>,
    /// The first to answer knows the most. Later ones are fallbacks, or copies of a used machine.
    is_answered: bool,
    /// The last guard that is tried on every step.
    polled_guard: Span,
    observed: HashSet<Span>,
}

pub fn resolve(units: &[Unit], sources: &Sources) -> Resolution {
    let mut editing = Some(Editing::default());
    let (program, _) = super::lower_with(units, sources, &mut editing);
    let locals = program.machines.values().flat_map(|machine| machine.locals.values());
    let local_types = locals.map(|it| (it.name.span, program.type_name(it.ty).to_owned()));
    let (local_types, offers) = (local_types.collect(), editing.unwrap_or_default().offers);
    Resolution { references: program.references, local_types, offers }
}

pub fn declared(name: &str, span: Span) -> Offer {
    (name.to_owned(), Some(span))
}

pub fn built_in<'w>(words: impl IntoIterator<Item = &'w str>) -> impl Iterator<Item = Offer> {
    words.into_iter().map(|word| (word.to_owned(), None))
}

impl Report<'_> {
    /// Whether the editor still waits to hear what may stand in place of this name.
    pub fn is_cursor(&self, name: &Name) -> bool {
        self.editing.as_ref().is_some_and(|editing| !editing.is_answered) && name.text == CURSOR
    }

    /// Offers what is declared, in the order written, and leaves room for a last answer.
    pub fn offer_declared<'n>(&mut self, name: &Name, all: impl Iterator<Item = (&'n str, Span)>) {
        if self.is_cursor(name)
            && let Some(editing) = &mut self.editing
        {
            editing.offers.extend(all.map(|(name, span)| declared(name, span)));
            editing.offers.sort_by_key(|(_, span)| *span);
        }
    }

    /// Gives the last answer.
    pub fn offer(&mut self, offers: impl IntoIterator<Item = Offer>) {
        if let Some(editing) = &mut self.editing {
            editing.offers.extend(offers);
            editing.is_answered = true;
        }
    }
}

impl Builder<'_, '_> {
    pub fn observe_expr(&mut self, expr: &Expr, scope: &Scope) {
        if !self.report.editing.as_mut().is_some_and(|it| it.observed.insert(expr.span)) {
            return;
        }
        let operands: Vec<&Expr> = match &expr.kind {
            ExprKind::Number(_) | ExprKind::Text(_) => return,
            ExprKind::Path(path) => return self.offer_values(&path.names[0], scope),
            ExprKind::Variant { ty, variant } => {
                if let Some(crate::ir::Type::Enum(id)) = self.globals.find_type(ty, self.report) {
                    let variants = self.program.enums[id].variants.iter();
                    self.report.offer_declared(variant, variants.map(|it| (&*it.text, it.span)));
                }
                return;
            }
            ExprKind::Call(call) => return self.observe_call(call, scope),
            ExprKind::Cast { value, ty } => {
                if self.report.is_cursor(ty) {
                    self.report.offer(built_in(["f32", "i32", "u32", "time"]));
                }
                vec![value]
            }
            ExprKind::Parenthesised(it) | ExprKind::Not(it) | ExprKind::Negate(it) => vec![it],
            ExprKind::Range { start: left, end: right, .. }
            | ExprKind::Compare { left, right, .. } => vec![left, right],
            ExprKind::Arithmetic { first, rest } => {
                rest.iter().map(|it| &it.operand).chain([&**first]).collect()
            }
            ExprKind::If { arms, otherwise } => arms
                .iter()
                .flat_map(|(guard, value)| [guard, value])
                .chain([&**otherwise])
                .collect(),
            ExprKind::Use(_) => return,
            ExprKind::All(operands) | ExprKind::Any(operands) => operands.iter().collect(),
        };
        self.resolve_all(operands, scope);
    }

    /// Lowering stops at the first error in a construct, but the editor needs the names behind it.
    fn resolve_all<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>, scope: &Scope) {
        if self.report.editing.is_some() {
            exprs.into_iter().for_each(|expr| drop(self.value(expr, None, scope)));
        }
    }

    fn observe_call(&mut self, call: &Call, scope: &Scope) {
        self.offer_values(&call.name, scope);
        match (&*call.name.text, call.arguments.first().map(|it| &it.kind)) {
            ("in", Some(ExprKind::Path(path))) => self.offer_places(path, scope.section, false),
            ("elapsed", Some(ExprKind::Path(path))) if self.report.is_cursor(&path.names[0]) => {
                let mut around: Vec<_> = self.sections_up(scope.section).collect();
                around.pop();
                let states = around.iter().map(|&it| &self.machine.states[self.sections[it].state]);
                let machine = &self.instances[self.sections[scope.section].instance].tree.name;
                let states = states.map(|it| declared(&it.name.text, it.name.span));
                self.report.offer(states.chain([declared(&machine.text, machine.span)]));
            }
            _ if self.is_observer(call, scope) => drop(self.observer_call(call, scope)),
            ("count", Some(ExprKind::Path(path))) => {
                let is_counted = |item| matches!(item, Item::Sensor(_) | Item::Action(_));
                self.offer_items(&path.names[0], scope, &is_counted, &[]);
            }
            ("elapsed", Some(ExprKind::Path(_))) => {}
            _ => self.resolve_all(&call.arguments, scope),
        }
    }

    pub fn observe_statement(&mut self, statement: &StatementKind, scope: &Scope) {
        let (name, operands) = match statement {
            StatementKind::Call(call) => (&call.name, &call.arguments[..]),
            StatementKind::Method { receiver, call } => (receiver, &call.arguments[..]),
            StatementKind::Assign { name, value, .. } => (name, std::slice::from_ref(value)),
            StatementKind::Raise(call) => {
                self.offer_items(&call.name, scope, &|item| matches!(item, Item::Event(_)), &[]);
                return self.resolve_all(&call.arguments, scope);
            }
            StatementKind::Let { .. }
            | StatementKind::If { .. }
            | StatementKind::Jump(_)
            | StatementKind::For { .. }
            | StatementKind::While { .. }
            | StatementKind::Loop(_)
            | StatementKind::Break
            | StatementKind::Wait(_) => return,
        };
        let starts = |item| matches!(item, Item::Action(_) | Item::Var(_) | Item::Timer(_));
        if self.report.is_cursor(name) {
            let mut offers = self.items_in_scope(scope, &starts);
            let functions =
                self.definitions_in_scope(name, scope).into_iter().filter(|it| it.is_statement());
            offers.extend(functions.map(|it| declared(&it.name.text, it.name.span)));
            self.report.offer(offers);
        }
        self.resolve_all(operands, scope);
    }

    pub fn observe_trigger(&mut self, trigger: &Trigger, scope: &Scope) {
        match trigger {
            Trigger::When { guard, .. } | Trigger::After { guard: Some(guard), .. } => {
                self.observe_polled(guard);
            }
            Trigger::On { event, bindings, .. } => {
                let is_in_state = self.sections[scope.section].parent.is_some();
                self.observe_event(
                    event,
                    bindings,
                    if is_in_state { &["done"] } else { &[] },
                    scope,
                );
            }
            Trigger::After { .. } | Trigger::Every { .. } | Trigger::Done { .. } => {}
        }
    }

    /// A guard that is tried on every step.
    pub fn observe_polled(&mut self, guard: &Expr) {
        self.report.editing.iter_mut().for_each(|editing| editing.polled_guard = guard.span);
    }

    /// `words` may stand in place of the event.
    pub fn observe_event(
        &mut self,
        event: &Name,
        bindings: &[Name],
        words: &[&str],
        scope: &Scope,
    ) {
        self.offer_items(event, scope, &|item| matches!(item, Item::Event(_)), words);
        if bindings.iter().any(|it| self.report.is_cursor(it)) {
            let event = self.find_event(event, Usage::Handle(&[]), scope);
            self.offer_fields(event.map(Subject::Event), bindings);
        }
    }

    pub fn offer_fields(&mut self, subject: Option<Subject>, bindings: &[Name]) {
        if let Some(position) = bindings.iter().position(|it| self.report.is_cursor(it))
            && let Some(subject) = subject
        {
            let field = subject.fields(&self.machine).get(position);
            self.report.offer(field.map(|it| declared(&it.name.text, it.name.span)));
        }
    }

    pub fn observe_test_step(&mut self, step: &TestStepKind, scope: &Scope) {
        use Item::*;
        match step {
            TestStepKind::Set { name, arguments, value } => {
                let is_settable = |item| matches!(item, Input(_) | Sensor(_) | Param(_) | Var(_));
                self.offer_items(name, scope, &is_settable, &[]);
                self.resolve_all(arguments.iter().flatten().chain([value]), scope);
            }
            TestStepKind::Send(call) => {
                if self.report.is_cursor(&call.name) {
                    let events = &self.machine.events;
                    let is_public = |item| matches!(item, Event(id) if !events[id].is_private);
                    let offers = self.items_in_scope(scope, &is_public);
                    self.report.offer(offers);
                }
                self.resolve_all(&call.arguments, scope);
            }
            TestStepKind::ExpectCalls(calls) => {
                for call in calls {
                    self.offer_items(&call.name, scope, &|item| matches!(item, Action(_)), &[]);
                    self.resolve_all(&call.arguments, scope);
                }
            }
            _ => {}
        }
    }

    fn offer_values(&mut self, name: &Name, scope: &Scope) {
        if !self.report.is_cursor(name) {
            return;
        }
        let is_readable = |item| match item {
            Item::Param(_) | Item::Const(_) => true,
            Item::Var(_) | Item::Timer(_) => !matches!(scope.context, Context::Tuning(_)),
            Item::Sensor(id) if scope.is_claim() => self.machine.sensors[id].fields.is_empty(),
            Item::Input(_) | Item::Sensor(_) | Item::Local(_) | Item::Argument(_) => {
                matches!(scope.context, Context::Running | Context::Tick | Context::Claim { .. })
            }
            Item::Event(_) | Item::Action(_) | Item::Broken => false,
        };
        let is_polled =
            self.report.editing.as_ref().is_some_and(|it| it.polled_guard.contains(name.span));
        let words: &[&str] = match scope.context {
            Context::Tuning(_) => &[],
            _ if !self.has_states(scope) => &["chance", "pick"],
            // A draw that is repeated on every step is bound to succeed.
            Context::Running if is_polled => &["in", "elapsed"],
            Context::Running => &["in", "elapsed", "chance", "pick"],
            Context::Tick => &["dt", "in", "elapsed", "chance", "pick"],
            Context::Test { .. } => &["in", "done", "count"],
            Context::Claim { has_dt, .. } => {
                &["dt", "in", "since", "held", "count", "done", "elapsed"][usize::from(!has_dt)..]
            }
        };
        let pure = ["true", "false", "far", "min", "max", "clamp", "abs", "rem", "sign"];
        let mut offers = self.items_in_scope(scope, &is_readable);
        let values =
            self.definitions_in_scope(name, scope).into_iter().filter(|it| !it.is_statement());
        offers.extend(values.map(|it| declared(&it.name.text, it.name.span)));
        let enums = self.program.enums.values().map(|it| &it.name);
        let enums = enums.filter(|it| self.globals.sees(name.span.file, it.span.file));
        offers.extend(enums.map(|it| declared(&it.text, it.span)));
        let has_clock = self.instances[self.sections[scope.section].instance].tick.is_some();
        let special =
            [("ticks", has_clock), ("beats", scope.has_beats)].into_iter().filter(|it| it.1);
        let words = words.iter().copied().chain(special.map(|it| it.0)).chain(pure);
        self.report.offer(offers.into_iter().chain(built_in(words)));
    }

    pub fn offer_items(
        &mut self,
        name: &Name,
        scope: &Scope,
        fits: &dyn Fn(Item) -> bool,
        words: &[&str],
    ) {
        if self.report.is_cursor(name) {
            let offers = self.items_in_scope(scope, fits);
            self.report.offer(offers.into_iter().chain(built_in(words.iter().copied())));
        }
    }

    /// Looks up every name that the machine has. Locals come first, and then the vars of states.
    fn items_in_scope(&self, scope: &Scope, fits: &dyn Fn(Item) -> bool) -> Vec<Offer> {
        let own = &self.instances[self.sections[scope.section].instance].names;
        let mut found = Vec::new();
        for space in [Space::Values, Space::Events, Space::Actions] {
            let locals = self.machine.locals.values().map(|it| &*it.name.text);
            let vars = self.sections_up(scope.section).flat_map(|it| self.sections[it].vars.keys());
            let names = vars.chain(own[space].keys()).chain(self.joined[space].keys());
            for name in names.copied().chain(locals) {
                let Some(it) = self.peek(space, name, scope).filter(|it| fits(it.item)) else {
                    continue;
                };
                let distance = match it.item {
                    Item::Local(_) => 0,
                    Item::Var(id) if self.machine.vars[id].state != StateId::ROOT => 1,
                    _ => 2,
                };
                found.push((distance, it.span, name));
            }
        }
        found.sort();
        found.into_iter().map(|(_, span, name)| declared(name, span)).collect()
    }

    pub fn offer_places(&mut self, path: &Path, section: usize, allows_choices: bool) {
        let Some(position) = path.names.iter().position(|it| self.report.is_cursor(it)) else {
            return;
        };
        let mut found: Vec<(StateOrChoice, String)> = Vec::new();
        if position > 0 {
            let typed: Vec<_> = path.names[..position].iter().map(|it| &*it.text).collect();
            let top = self.sections[self.instances[self.sections[section].instance].section].state;
            let is_machine = position == 1 && self.machine_named(typed[0], section).is_some();
            let machine = is_machine.then_some(StateOrChoice::State(top));
            if let Some(StateOrChoice::State(id)) =
                self.resolve_uniquely(&typed, section).or(machine)
            {
                let state = &self.machine.states[id];
                let inside = state
                    .children
                    .iter()
                    .filter(|_| state.sequence.is_none())
                    .map(|&it| StateOrChoice::State(it));
                let inside =
                    inside.chain(state.choices.iter().map(|&it| StateOrChoice::Choice(it)));
                found.extend(inside.map(|it| (it, self.place_name(it).text.clone())));
            }
        } else {
            let sections = std::iter::once(section).chain(self.sections[section].used);
            for (name, namesakes) in
                sections.flat_map(|it| &self.instances[self.sections[it].instance].places)
            {
                let meant = self.resolve_uniquely(&[name], section);
                let text = |it| {
                    if meant == Some(it) {
                        Some((*name).to_owned())
                    } else {
                        self.path_to(it, section)
                    }
                };
                found.extend(namesakes.iter().filter_map(|&it| Some((it, text(it)?))));
            }
        }
        let around: Vec<_> = self.machine.path_up(self.sections[section].state).collect();
        let distance = |place| {
            let parent = match place {
                StateOrChoice::State(id) => self.machine.states[id].parent?,
                StateOrChoice::Choice(id) => self.machine.choices[id].state,
            };
            around.iter().position(|&state| state == parent)
        };
        found.retain(|&(it, _)| {
            matches!(it, StateOrChoice::State(_)) || allows_choices && distance(it).is_some()
        });
        found
            .sort_by_key(|&(it, _)| (distance(it).unwrap_or(usize::MAX), self.place_name(it).span));
        let offers = found.into_iter().map(|(it, text)| (text, Some(self.place_name(it).span)));
        self.report.offer(offers.collect::<Vec<_>>());
    }
}
