//! Built-in functions, and the arguments of sensors, actions and events.

use super::{LOSSLESS_FIRST, all, cast, counted, folded, is_quantitative};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;
use crate::lower::builder::{Builder, Declared, Item, Space};
use crate::lower::claim::{OBSERVERS, no_condition_help};
use crate::lower::lookup::Scope;
use crate::lower::unknown::Usage;
use crate::source::Span;
use crate::syntax::tree::{self, Call, ExprKind as Written, Name, NumberUnit, Path};

/// The built-in functions, and how many arguments each takes.
pub const FUNCTIONS: [(&str, usize); 11] = [
    ("abs", 1),
    ("min", 2),
    ("max", 2),
    ("clamp", 3),
    ("rem", 2),
    ("sign", 1),
    ("ticks", 1),
    ("chance", 1),
    ("pick", 1),
    ("in", 1),
    ("elapsed", 1),
];

impl Builder<'_, '_> {
    pub(super) fn call(&mut self, call: &Call, hint: Option<Type>, scope: &Scope) -> Option<Expr> {
        if self.is_observer(call, scope) {
            return self.observer_call(call, scope);
        }
        if let Some(id) = self.find_function(&call.name, scope) {
            return self.call_for_value(id, call, scope);
        }
        if !self.is_built_in(call, scope) {
            return self.sensor_call(call, hint, scope);
        }
        let arguments_read = self.calls.arguments_read;
        let (mut kind, ty) = match &*call.name.text {
            "in" | "elapsed" if !self.has_states(scope) => return self.refuse_states(&call.name),
            "in" => {
                let path = self.path_argument(call)?;
                (ExprKind::In(self.find_state(path, scope.section)?), Type::Bool)
            }
            "elapsed" => (ExprKind::Elapsed(self.enclosing_state(call, scope)?), Type::Time),
            "count" => (ExprKind::Count(self.counted_item(call, scope)?), Type::U32),
            "chance" => (self.chance(call, scope)?, Type::Bool),
            "pick" => self.pick(call, hint, scope)?,
            "sign" => return self.sign(call, hint, scope),
            "ticks" => return self.ticks(call, scope),
            _ => return self.numeric_function(call, hint, scope),
        };
        // If a function's argument makes the odds or the range absurd, the lints blame the call.
        if let Some(outer) = scope.call.filter(|_| arguments_read != self.calls.arguments_read) {
            let operands = match &mut kind {
                ExprKind::Chance(odds) => vec![odds],
                ExprKind::Pick { start, end, .. } => vec![start, end],
                _ => Vec::new(),
            };
            operands
                .into_iter()
                .filter(|it| it.constant().is_some())
                .for_each(|it| it.span = outer);
        }
        self.reading(kind, ty, call.span, scope)
    }

    /// In a claim, only a function or a sensor that could be meant hides an observer.
    pub fn is_observer(&self, call: &Call, scope: &Scope) -> bool {
        let name = &*call.name.text;
        if !scope.is_claim() || !OBSERVERS.contains(&name) {
            return false;
        }
        match self.find_function(&call.name, scope).map(|id| &self.definition(id).signature) {
            Some(signature) => {
                signature.as_ref().is_some_and(|it| it.fields.len() != call.arguments.len())
            }
            None if scope.call.is_some() || call.arguments.is_empty() => {
                self.callee(name, scope).is_none()
            }
            None => true,
        }
    }

    fn is_built_in(&self, call: &Call, scope: &Scope) -> bool {
        let name = &*call.name.text;
        let is_function = FUNCTIONS.iter().any(|it| it.0 == name);
        if self.find_function(&call.name, scope).is_some() {
            return false;
        }
        // A test asks no sensor, so none hides a function there.
        if scope.is_test() || !scope.sees_machine {
            return name == "count" || is_function;
        }
        // A function may count if only tests call it.
        if name == "count" && (self.is_checking_body() || scope.call.is_some()) {
            return self.callee(name, scope).is_none();
        }
        let instance = self.sections[scope.section].instance;
        is_function
            && !matches!(
                self.find_in_instance(instance, Space::Values, name),
                Some(Declared { item: Item::Sensor(id), .. }) if !self.machine.sensors[id].fields.is_empty() || call.arguments.is_empty()
            )
    }

    /// Whether the call has the type of its arguments.
    pub(super) fn follows_its_arguments(&self, call: &Call, scope: &Scope) -> bool {
        matches!(&*call.name.text, "abs" | "sign" | "rem" | "min" | "max" | "clamp" | "pick")
            && self.is_built_in(call, scope)
    }

    pub(super) fn is_undeclared_sensor(&self, call: &Call, scope: &Scope) -> bool {
        !self.is_built_in(call, scope)
            && !self.is_observer(call, scope)
            && self.callee(&call.name.text, scope).is_none()
            && self.find_function(&call.name, scope).is_none()
    }

    fn callee(&self, name: &str, scope: &Scope) -> Option<Declared> {
        // A var or a `let` cannot be called, so it hides no sensor here.
        self.find_in_instance(self.sections[scope.section].instance, Space::Values, name)
            .or_else(|| self.peek(Space::Values, name, scope))
            .or_else(|| self.peek(Space::Actions, name, scope))
    }

    fn sensor_call(&mut self, call: &Call, hint: Option<Type>, scope: &Scope) -> Option<Expr> {
        let name = &call.name;
        match self.callee(&name.text, scope) {
            Some(Declared { item: item @ Item::Sensor(id), span }) => {
                self.report.refer(name.span, span);
                let arguments = self.arguments(item, &call.arguments, call.span, scope)?;
                return self.reading(
                    ExprKind::Sensor(id, arguments),
                    self.machine.sensors[id].ty,
                    call.span,
                    scope,
                );
            }
            Some(Declared { item: Item::Broken, .. }) => {}
            Some(Declared { item: Item::Action(_), .. }) => {
                let message = format!("the action `{}` gives no value", name.text);
                let help = match scope.is_claim() {
                    true => no_condition_help(&name.text),
                    false => "declare a `sensor` to ask the host something".to_owned(),
                };
                self.report.misplaced(call.span, message, help);
            }
            Some(Declared { item, .. }) => return self.refuse_arguments(name, item, call.span),
            None if name.text == "count" => {
                let message = "`count` can be read only in a test or a claim";
                self.report.misplaced(call.span, message, "count in a `var`");
            }
            None if OBSERVERS.contains(&&*name.text) => {
                let message = format!("`{}` can be read only in a claim", name.text);
                let help = "a machine measures time with a `timer`, `elapsed` or `when … for`";
                self.report.misplaced(call.span, message, help);
            }
            None => self.report_unknown(name, Usage::Ask(&call.arguments, hint), scope),
        }
        None
    }

    pub fn refuse_arguments<T>(&mut self, name: &Name, item: Item, span: Span) -> Option<T> {
        let message = format!("`{}` is {}, which takes no arguments", name.text, item.describe());
        self.report.type_mismatch(span, message, "remove the brackets")
    }

    /// The arguments of a sensor, an action or an event.
    pub fn arguments(
        &mut self,
        callee: Item,
        written: &[tree::Expr],
        span: Span,
        scope: &Scope,
    ) -> Option<Vec<Expr>> {
        let machine = &self.machine;
        let (name, fields) = match callee {
            Item::Sensor(id) => (&machine.sensors[id].name, &machine.sensors[id].fields),
            Item::Action(id) => (&machine.actions[id].name, &machine.actions[id].fields),
            Item::Event(id) => (&machine.events[id].name, &machine.events[id].fields),
            _ => return None,
        };
        if written.len() != fields.len() {
            let names: Vec<&str> = fields.iter().map(|field| &*field.name.text).collect();
            let error = wrong_count(&name.text, fields.len(), written, span)
                .related(name.span, "declared here");
            return self.report.fail(error.help(format!(
                "give one argument for each field: `{}({})`",
                name.text,
                names.join(", ")
            )));
        }
        let types: Vec<Type> = fields.iter().map(|field| field.ty).collect();
        all(written.iter().zip(types).map(|(argument, ty)| self.typed(argument, ty, scope)))
    }

    pub fn expect_argument_count(&mut self, call: &Call, count: usize) -> Option<()> {
        if call.arguments.len() == count {
            return Some(());
        }
        let name = &*call.name.text;
        let example = match name {
            "in" | "elapsed" => "State",
            "count" | "since" => "action",
            "held" => "in(State)",
            "chance" => "25%",
            "pick" => "1..=6",
            "start" => "2s",
            "clamp" => "x, low, high",
            _ => ["", "x", "a, b"][count.min(2)],
        };
        self.report.fail(
            wrong_count(name, count, &call.arguments, call.span)
                .help(format!("it is called as in `{name}({example})`")),
        )
    }

    fn path_argument<'c>(&mut self, call: &'c Call) -> Option<&'c Path> {
        self.expect_argument_count(call, 1)?;
        let argument = &call.arguments[0];
        if let Written::Path(path) = &argument.kind {
            return Some(path);
        }
        let message = format!("`{}` takes a name", call.name.text);
        let help = "write one name, such as `Idle`, or a path, such as `Gun.Idle`";
        self.report.type_mismatch(argument.span, message, help)
    }

    fn enclosing_state(&mut self, call: &Call, scope: &Scope) -> Option<StateId> {
        let path = self.path_argument(call)?;
        let section = &self.sections[scope.section];
        let (here, instance) = (section.state, &self.instances[section.instance]);
        if let [name] = &path.names[..] {
            // Only the states around can be meant, so a child of the same name hides none.
            let top = self.sections[instance.section].state;
            let mut around = self.machine.path_up(here).take_while(|&state| state != top);
            let found = around.find(|&state| self.machine.states[state].name.text == name.text);
            let found = found.map(|state| (state, self.machine.states[state].name.span));
            let machine = self.machine_named(&name.text, scope.section);
            if let Some((state, declared_at)) = found.or(machine.map(|it| (top, it.span))) {
                self.report.refer(name.span, declared_at);
                return Some(state);
            }
        }
        let state = self.find_state(path, scope.section)?;
        if scope.is_claim() && state != StateId::ROOT {
            let help = format!("write `held(in({}))`", self.report.sources.snippet(path.span));
            self.report.misplaced(call.span, "a claim cannot read the `elapsed` of a state", help);
            return None;
        }
        if !self.machine.is_within(here, state) {
            let message = format!(
                "`elapsed` can name only this state or one around it, and `{}` is neither",
                self.machine.states[state].name.text
            );
            self.report.misplaced(
                path.span,
                message,
                "to time something across states, declare a `timer`",
            );
            return None;
        }
        Some(state)
    }

    fn counted_item(&mut self, call: &Call, scope: &Scope) -> Option<Counted> {
        let path = self.path_argument(call)?;
        let name = &path.names[0];
        let is_value = |space| self.peek(space, &name.text, scope).is_some();
        if is_value(Space::Events) && !is_value(Space::Values) && !is_value(Space::Actions) {
            let help = "count an action that a rule calls for it";
            return self.report.type_mismatch(path.span, "a test cannot count an event", help);
        }
        let usage = if is_value(Space::Values) && !is_value(Space::Actions) {
            Usage::Read(None)
        } else {
            Usage::Call(&[])
        };
        match self.find(name, usage, scope)? {
            Item::Action(id) if path.names.len() == 1 => Some(Counted::Action(id)),
            Item::Sensor(id) if path.names.len() == 1 => Some(Counted::Sensor(id)),
            _ => {
                let message = "`count` takes an action or a sensor";
                let help = "a machine may read an input any number of times; declare a `sensor`";
                self.report.type_mismatch(path.span, message, help)
            }
        }
    }

    fn chance(&mut self, call: &Call, scope: &Scope) -> Option<ExprKind> {
        self.expect_argument_count(call, 1)?;
        let probability = self.value(&call.arguments[0], Some(Type::F32), scope)?;
        match probability.ty {
            Type::F32 | Type::Percent => {
                Some(ExprKind::Chance(Box::new(cast(probability, Type::F32))))
            }
            _ => {
                let help = self.type_help(scope).odds(&probability);
                self.mismatch_with_help(Type::F32, &probability, help)
            }
        }
    }

    fn pick(&mut self, call: &Call, hint: Option<Type>, scope: &Scope) -> Option<(ExprKind, Type)> {
        self.expect_argument_count(call, 1)?;
        let argument = &call.arguments[0];
        let Written::Range { start, end, inclusive } = &argument.kind else {
            let message = "`pick` takes a range";
            let help = "write `pick(a..b)`, or `pick(a..=b)` to include `b`";
            return self.report.type_mismatch(argument.span, message, help);
        };
        let hint = self.flexibility(argument, scope).allow(hint);
        let written = [&**start, end];
        let [start, end] = self.numeric_operands(call, &written, hint, scope)?.try_into().ok()?;
        if !inclusive {
            self.check_pick(argument.span, written, [&start, &end], scope);
        }
        let ty = start.ty;
        Some((
            ExprKind::Pick { start: Box::new(start), end: Box::new(end), inclusive: *inclusive },
            ty,
        ))
    }

    fn sign(&mut self, call: &Call, hint: Option<Type>, scope: &Scope) -> Option<Expr> {
        self.expect_argument_count(call, 1)?;
        let operand = self.value(&call.arguments[0], hint.filter(|&ty| ty == Type::F32), scope)?;
        match operand.ty {
            ty @ (Type::I32 | Type::F32) => {
                Some(folded(ExprKind::Sign(Box::new(operand)), ty, call.span))
            }
            Type::U32 => self.mismatch(Type::I32, &operand, scope),
            _ => self.mismatch(Type::F32, &operand, scope),
        }
    }

    fn ticks(&mut self, call: &Call, scope: &Scope) -> Option<Expr> {
        self.expect_argument_count(call, 1)?;
        let time = self.typed(&call.arguments[0], Type::Time, scope);
        let tick = self.unit_length(NumberUnit::Ticks, call.span, scope)?;
        Some(folded(ExprKind::Ticks(Box::new(time?), tick), Type::U32, call.span))
    }

    fn numeric_function(&mut self, call: &Call, hint: Option<Type>, scope: &Scope) -> Option<Expr> {
        let functions: &[Function] = match &*call.name.text {
            "min" => &[Function::Min],
            "max" => &[Function::Max],
            "rem" => &[Function::Rem],
            "clamp" => &[Function::Max, Function::Min],
            _ => &[],
        };
        self.expect_argument_count(call, functions.len() + 1)?;
        let written: Vec<&tree::Expr> = call.arguments.iter().collect();
        let mut operands = self.numeric_operands(call, &written, hint, scope)?.into_iter();
        let first = operands.next()?;
        let ty = first.ty;
        if functions.is_empty() && matches!(ty, Type::I32 | Type::F32) {
            return Some(folded(ExprKind::Abs(Box::new(first)), ty, call.span));
        }
        Some(functions.iter().zip(operands).fold(first, |first, (function, second)| {
            folded(ExprKind::Function(*function, Box::new(first), Box::new(second)), ty, call.span)
        }))
    }

    fn numeric_operands(
        &mut self,
        call: &Call,
        written: &[&tree::Expr],
        hint: Option<Type>,
        scope: &Scope,
    ) -> Option<Vec<Expr>> {
        let operands = self.alike(written, hint, scope)?;
        if let Some(operand) = operands.iter().find(|operand| !is_quantitative(operand.ty)) {
            let message = format!(
                "`{}` takes numbers or times, not a `{}`",
                call.name.text,
                self.program.type_name(operand.ty)
            );
            let help = self.type_help(scope).conversion(Type::F32, operand);
            return self.report.type_mismatch(operand.span, message, help);
        }
        // If they differ, the error asks for the conversion that loses nothing.
        let is_used = |ty: &Type| operands.iter().any(|operand| operand.ty == *ty);
        let ty = LOSSLESS_FIRST.into_iter().find(is_used).unwrap_or(Type::U32);
        match operands.iter().find(|operand| operand.ty != ty) {
            Some(odd) => self.mismatch(ty, odd, scope),
            None => Some(operands),
        }
    }
}

pub fn wrong_count(name: &str, expected: usize, written: &[tree::Expr], span: Span) -> Diagnostic {
    let (takes, found) = (counted(expected, "argument"), written.len());
    let error = Diagnostic::new(
        Code::TypeMismatch,
        span,
        format!("`{name}` takes {takes}, but is given {found}"),
    );
    let is_split_number = |pair: &[tree::Expr]| {
        pair[0].span.end + 1 == pair[1].span.start
            && pair.iter().all(|half| matches!(half.kind, Written::Number(_)))
    };
    if found > expected && written.windows(2).any(is_split_number) {
        return error.note("a comma separates arguments; a fraction has a point, as in `1.5`");
    }
    error
}
