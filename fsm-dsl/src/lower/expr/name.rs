//! Values that are read by name, and where each may be read.

use super::constant;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;
use crate::lower::builder::{Builder, Item, Space};
use crate::lower::definitions::A_CONST;
use crate::lower::lookup::{Context, Scope};
use crate::lower::report::BUILT_IN_VALUES;
use crate::lower::unknown::Usage;
use crate::source::Span;
use crate::syntax::tree::{Name, Path};

const READABLE_IN_TESTS: &str =
    "a test can read `in(S)`, `done`, `count(x)`, params, vars, and top-level timers";

impl Builder<'_, '_> {
    pub(super) fn is_undeclared(&self, path: &Path, scope: &Scope) -> bool {
        matches!(&path.names[..], [name] if !BUILT_IN_VALUES.contains(&&*name.text) && name.text != "beats"
            && self.find_const(name).is_none() && self.peek(Space::Values, &name.text, scope).is_none())
    }

    pub(super) fn named_value(
        &mut self,
        path: &Path,
        hint: Option<Type>,
        scope: &Scope,
    ) -> Option<Expr> {
        let (kind, ty) = match &path.names[..] {
            [name] => self.plain_name(name, hint, scope)?,
            [timer, field] if self.begins_with_value(timer, field, scope) => {
                self.timer_field(timer, field, scope)?
            }
            names => return self.dotted_name(names, path.span, scope),
        };
        self.reading(kind, ty, path.span, scope)
    }

    /// In a test, a state's var wins over a field that the value of the same name cannot have.
    fn begins_with_value(&self, first: &Name, field: &Name, scope: &Scope) -> bool {
        self.peek(Space::Values, &first.text, scope).is_some_and(|value| {
            let is_field =
                matches!((value.item, &*field.text), (Item::Timer(_), "ready" | "remaining"));
            is_field || !scope.is_test() || !self.instances[0].places.contains_key(&*first.text)
        })
    }

    fn plain_name(
        &mut self,
        name: &Name,
        hint: Option<Type>,
        scope: &Scope,
    ) -> Option<(ExprKind, Type)> {
        if self.peek(Space::Values, &name.text, scope).is_none() && self.find_const(name).is_none()
        {
            match &*name.text {
                "elapsed" | "done" if !self.has_states(scope) => return self.refuse_states(name),
                "true" | "false" => {
                    return Some((
                        ExprKind::Constant(Value::Bool(name.text == "true")),
                        Type::Bool,
                    ));
                }
                "far" => return Some((ExprKind::Constant(Value::F32(f32::INFINITY)), Type::F32)),
                "elapsed" => {
                    return Some((
                        ExprKind::Elapsed(self.sections[scope.section].state),
                        Type::Time,
                    ));
                }
                "dt" => return Some((ExprKind::Dt, Type::Time)),
                "beats" => return Some((ExprKind::Beats, Type::U32)),
                "done" => return Some((ExprKind::Done(StateId::ROOT), Type::Bool)),
                _ => {}
            }
        }
        let item = self.find(name, Usage::Read(hint), scope)?;
        if let Item::Const(id) = item {
            return self.read_const(id, name).map(|it| (it.kind, it.ty));
        }
        let machine = &self.machine;
        Some(match item {
            Item::Param(id) => (ExprKind::Param(id), machine.params[id].ty),
            Item::Input(id) => (ExprKind::Input(id), machine.inputs[id].ty),
            Item::Var(id) => (ExprKind::Var(id), machine.vars[id].ty),
            Item::Local(id) => (self.read_local(id), self.machine.locals[id].ty),
            Item::Sensor(id) => {
                let ty = machine.sensors[id].ty;
                (ExprKind::Sensor(id, self.arguments(item, &[], name.span, scope)?), ty)
            }
            _ => {
                let text = &name.text;
                let message = format!("the timer `{text}` is not a value");
                let help = format!("read `{text}.ready` or `{text}.remaining`");
                return self.report.type_mismatch(name.span, message, help);
            }
        })
    }

    fn timer_field(
        &mut self,
        timer: &Name,
        field: &Name,
        scope: &Scope,
    ) -> Option<(ExprKind, Type)> {
        let id = self.find_timer(timer, scope)?;
        match &*field.text {
            "ready" => Some((ExprKind::TimerReady(id), Type::Bool)),
            "remaining" => Some((ExprKind::TimerRemaining(id), Type::Time)),
            _ => {
                self.report.unknown(
                    "timer field",
                    field,
                    ["ready", "remaining"],
                    "a timer has `.ready` and `.remaining`",
                );
                None
            }
        }
    }

    /// Reports a path that is no timer's field.
    fn dotted_name(&mut self, names: &[Name], span: Span, scope: &Scope) -> Option<Expr> {
        if !matches!(scope.context, Context::Test { .. } | Context::Claim { .. })
            && let Some(top) = self.used_by(&names[..names.len() - 1], scope)
        {
            return self.result_of_use(top, names, span, scope);
        }
        let first = &names[0];
        if let [_, variant] = names
            && self.program.enums.values().any(|it| it.name.text == first.text)
        {
            let error = Diagnostic::new(
                Code::UnknownName,
                span,
                format!("`{}` is an enum, not a value", first.text),
            );
            return self
                .report
                .fail(error.did_you_mean(&format!("{}::{}", first.text, variant.text)));
        }
        let last = &names[names.len() - 1];
        if scope.is_test()
            && let Some(state) = self.state_before_dot(names, scope)
        {
            return self.var_of_state(state?, last, span, scope);
        }
        let instance = &self.instances[self.sections[scope.section].instance];
        match &*last.text {
            "ready" | "remaining" => self.find(first, Usage::Timer, scope)?,
            // `Walk.steps`: the error then says whose var that is.
            _ if instance.places.contains_key(&*first.text) => {
                self.find(last, Usage::Read(None), scope)?
            }
            _ => self.find(first, Usage::Read(None), scope)?,
        };
        let message = "a value has no fields";
        let help = "only a timer has fields";
        self.report.type_mismatch(span, message, help)
    }

    /// The state that all but the last of `names` name. It is `None` if they begin with no state.
    fn state_before_dot(&mut self, names: &[Name], scope: &Scope) -> Option<Option<StateId>> {
        let names = names[..names.len() - 1].to_vec();
        let (first, machine) = (&*names[0].text, self.instances[0].tree);
        let is_place = self.instances.iter().any(|it| it.places.contains_key(first));
        if !is_place && first == machine.name.text && names.len() == 1 {
            self.report.refer(names[0].span, machine.name.span);
            return Some(Some(StateId::ROOT));
        }
        let is_path = is_place || first == machine.name.text;
        let path = Path { span: names[0].span.to(names[names.len() - 1].span), names };
        is_path.then(|| self.find_state(&path, scope.section))
    }

    /// `Walk.steps` in a test. In a use, the machine's var wins over the body's.
    fn var_of_state(
        &mut self,
        state: StateId,
        name: &Name,
        span: Span,
        scope: &Scope,
    ) -> Option<Expr> {
        let own = &self.sections[self.state_sections[state]];
        let sections = own.used.map(|it| &self.sections[it]).into_iter().chain([own]);
        let vars: Vec<_> = sections.flat_map(|it| &it.vars).collect();
        self.report.offer_declared(name, vars.iter().map(|(name, it)| (**name, it.span)));
        let Some(declared) = vars.iter().find(|it| *it.0 == name.text).map(|it| *it.1) else {
            let remedy = format!(
                "name the state that declares it, which is not `{}`",
                self.machine.states[state].name.text
            );
            self.report.unknown("var", name, vars.iter().map(|(name, _)| **name), &remedy);
            return None;
        };
        self.report.refer(name.span, declared.span);
        let Item::Var(id) = declared.item else { return None };
        self.reading(ExprKind::Var(id), self.machine.vars[id].ty, span, scope)
    }

    pub(super) fn refuse_states<T>(&mut self, name: &Name) -> Option<T> {
        let message = format!("there are no states here, so there is no `{}`", name.text);
        self.report.misplaced(
            name.span,
            message,
            "take it as an argument of a function, or declare that in the machine",
        );
        None
    }

    pub(super) fn enum_variant(&mut self, ty: &Name, variant: &Name) -> Option<Expr> {
        let found = self.globals.find_type(ty, self.report)?;
        let Type::Enum(id) = found else {
            let message = format!("`{}` is not an enum", ty.text);
            let help = "only an `enum` declared in a `.fsm` file has variants to name";
            return self.report.type_mismatch(ty.span, message, help);
        };
        let variants = &self.program.enums[id].variants;
        let Some(&position) = self.globals.enum_variants[id].get(&*variant.text) else {
            let remedy = format!("add it to `enum {}`", ty.text);
            self.report.unknown("variant", variant, variants.iter().map(|it| &*it.text), &remedy);
            return None;
        };
        self.report.refer(variant.span, variants[position].span);
        Some(constant(Value::Enum(id, position as u32), found, variant.span))
    }

    /// An expression that is no operator, if it may stand in this scope.
    pub fn reading(&mut self, kind: ExprKind, ty: Type, span: Span, scope: &Scope) -> Option<Expr> {
        use ExprKind::*;
        let is_of_the_brain =
            matches!(kind, Var(_) | In(_) | Done(_) | TimerReady(_) | TimerRemaining(_));
        if let Var(id) = kind
            && scope.call.is_some()
            && scope.first_unset_var.is_some_and(|unset| id >= unset)
        {
            let message = format!("`{}` has no value yet", self.machine.vars[id].name.text);
            let error = Diagnostic::new(Code::UnknownName, span, message);
            return self.refuse(
                error.help("a var's initialiser sees only the vars written before it"),
                scope,
            );
        }
        let (message, help) = match (&kind, scope.context) {
            // Each call will judge it.
            _ if self.is_checking_body() => return Some(Expr { kind, ty: ty.when_read(), span }),
            (Constant(_) | Param(_), _)
            | (Dt, Context::Tick)
            | (Count(_), Context::Test { .. }) => {
                return Some(Expr { kind, ty: ty.when_read(), span });
            }
            (Elapsed(_), Context::Claim { .. }) => {
                let text = "elapsed".to_owned();
                return Some(self.observed(crate::ir::Observer::Elapsed, text, ty, span));
            }
            (Dt, Context::Claim { has_dt: true, .. }) => return Some(Expr { kind, ty, span }),
            (Dt | Local(_), Context::Claim { is_in_held: true, .. }) => (
                "`held` looks back at earlier calls, in which this had no value".to_owned(),
                "move this out of the `held`",
            ),
            (Dt, Context::Claim { .. }) => (
                "in a claim, `dt` can stand only in an `assume` with no moment".to_owned(),
                "limit the length of steps on a line of its own, as in `assume dt <= 100ms;`",
            ),
            (Chance(_) | Pick { .. }, Context::Claim { .. }) => (
                "a claim cannot draw".to_owned(),
                "a claim is about every draw; to say that something is possible, write `can`",
            ),
            (Sensor(_, arguments), Context::Claim { .. }) if !arguments.is_empty() => (
                "a claim cannot ask a sensor that takes arguments".to_owned(),
                "each asking may get another answer; keep the machine's in a top-level var",
            ),
            (_, Context::Tuning(A_CONST)) => (
                "a const can use only literals and other consts".to_owned(),
                "declare a function for a value that is worked out as the machine runs",
            ),
            (_, Context::Tuning(place)) => (
                format!("{place} can use only literals and params"),
                "declare a `param` for this, or work it out in a guard or a block",
            ),
            (_, Context::Test { is_started: false }) if is_of_the_brain => {
                ("the machine has not started yet".to_owned(), "put `start;` before this")
            }
            (_, Context::Test { .. }) if !is_of_the_brain => {
                ("a test cannot read this".to_owned(), READABLE_IN_TESTS)
            }
            (Dt, _) => (
                "`dt` exists only in a `tick` block".to_owned(),
                "move this into a `tick` block, which runs once for each step",
            ),
            (Count(_), _) => {
                ("`count` can be read only in a test or a claim".to_owned(), "count in a `var`")
            }
            (Beats, _) if !scope.has_beats => (
                "`beats` exists only in the guard and the block of an `every`".to_owned(),
                "move this there; any other rule fires once when it is due",
            ),
            (Done(_), Context::Running | Context::Tick) => (
                "`done` can be read only in a test or a claim".to_owned(),
                "write `on done`, or `in(S)` for a `final`",
            ),
            _ => return Some(Expr { kind, ty: ty.when_read(), span }),
        };
        self.refuse(Diagnostic::new(Code::Misplaced, span, message).help(help), scope)
    }
}
