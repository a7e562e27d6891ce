//! Blocks and their statements.

use crate::interface::ItemKind;
use crate::jump::Cause;
use crate::tree::NOTHING;
use crate::types::Type;
use crate::writer::{Role, Scope, Writer};

impl Writer<'_> {
    pub fn block(&self, scope: &Scope) -> String {
        self.nested_block(scope, 2)
    }

    /// A name for a `var` or a `let`: a new one, or one that hides an outer value.
    pub fn value_name(&self, stem: &str, scope: &Scope) -> String {
        let outer =
            scope.values.iter().filter(|it| it.role != Role::BuiltIn && it.name != "target");
        // Thresholds read params by name from any scope, so those stay in sight.
        let hidden = self.rng.choose(outer.filter(|it| it.role != Role::Param));
        match hidden.filter(|_| self.rng.chance(12)) {
            Some(value) => value.name.clone(),
            None => format!("{stem}{}", self.fresh()),
        }
    }

    fn nested_block(&self, scope: &Scope, depth: u32) -> String {
        let mut scope = scope.drawing(true);
        let mut text = self.rng.maybe(65, || format!("mark({});\n", self.fresh()));
        for _ in 0..self.rng.pick(&[0, 1, 1, 2, 2 + depth]) {
            text += &self.statement(&mut scope, depth).unwrap_or_default();
        }
        if scope.may_jump && self.rng.chance(20) {
            text += &self.jump(&scope, Cause::Other).unwrap_or_default();
        }
        format!("{{\n{text}}}\n")
    }

    pub fn statement(&self, scope: &mut Scope, depth: u32) -> Option<String> {
        match self.rng.below(16) {
            0..=2 => self.assignment(scope),
            3 if self.rng.chance(self.knobs.vars * 2) => Some(self.binding(scope)),
            4 | 5 => self.raise(scope),
            6 | 7 => self.timer_command(scope),
            8 | 9 if depth > 0 => Some(self.branching(scope, depth - 1)),
            10 if depth > 0 => Some(self.plain_for(scope, depth - 1)),
            11 | 12 => Some(self.function_call(None, scope, 2)? + ";\n"),
            _ => self.call(scope),
        }
    }

    fn call(&self, scope: &Scope) -> Option<String> {
        let action = self.rng.choose(self.items.iter().filter(|it| it.kind == ItemKind::Action))?;
        Some(format!("{}({});\n", action.name, self.arguments(&action.fields, scope, 3)))
    }

    /// It runs only a few times, since loops can nest through calls.
    fn plain_for(&self, outer: &Scope, depth: u32) -> String {
        let ty = self.rng.pick(&[Type::I32, Type::U32]);
        let (start, end) = (self.rng.below(2), self.cast(ty, outer, 1));
        let mut scope = Scope { may_jump: false, ..outer.raising(NOTHING) };
        let counter = format!("lap{}", self.fresh());
        scope.declare(&counter, ty, Role::Local);
        let dots = self.rng.pick(&["..", "..="]);
        format!("for {counter} in {start}{dots}min({end}, 2) {}", self.nested_block(&scope, depth))
    }

    fn assignment(&self, scope: &Scope) -> Option<String> {
        let var = self.rng.choose(scope.values.iter().filter(|value| value.role == Role::Var))?;
        let adds = var.ty.is_number() || var.ty == Type::Time;
        let operator = if adds { self.rng.pick(&["=", "+=", "-="]) } else { "=" };
        Some(format!("{} {operator} {};\n", var.name, self.expr(var.ty, scope, 3)))
    }

    pub fn binding(&self, scope: &mut Scope) -> String {
        let (name, ty) = (self.value_name("local", scope), self.interface.random_type(self.rng));
        let value = if ty == Type::U32 { self.cast(ty, scope, 2) } else { self.expr(ty, scope, 3) };
        scope.declare(&name, ty, Role::Local);
        format!("let {name} = {value};\n")
    }

    fn raise(&self, scope: &Scope) -> Option<String> {
        let event = self.rng.choose(self.items.iter().filter(
            |item| matches!(item.kind, ItemKind::Event { rank, .. } if rank >= scope.rank),
        ))?;
        Some(match self.arguments(&event.fields, scope, 2) {
            arguments if arguments.is_empty() => format!("raise {};\n", event.name),
            arguments => format!("raise {}({arguments});\n", event.name),
        })
    }

    fn timer_command(&self, scope: &Scope) -> Option<String> {
        let timer = self.rng.choose(&self.timers)?;
        Some(match self.rng.pick(&["start", "start", "start", "stop", "pause", "resume"]) {
            "start" => format!("{timer}.start({});\n", self.span(scope)),
            command => format!("{timer}.{command}();\n"),
        })
    }

    fn branching(&self, scope: &Scope, depth: u32) -> String {
        let arm = || {
            let jumps = scope.may_jump && self.rng.chance(60);
            let jump = if jumps { self.jump(scope, Cause::Other) } else { None };
            jump.unwrap_or_else(|| self.nested_block(scope, depth))
        };
        let otherwise = match self.rng.below(6) {
            0 => format!("else {}", arm()),
            1 => format!("else {}", self.branching(scope, depth)),
            _ => String::new(),
        };
        format!("if {} {}{otherwise}", self.condition(scope, 2), arm())
    }
}
