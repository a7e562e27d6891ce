//! `do` blocks in which each loop waits, and no jump comes before a wait.

use crate::types::Type;
use crate::writer::{Role, Scope, Writer};

impl Writer<'_> {
    pub fn sequence(&self, scope: &Scope) -> String {
        format!("do {{\n{}}}\n", self.steps(scope.drawing(true), 2, false, false))
    }

    /// `scope.may_jump` says whether it is sure to have waited.
    fn steps(&self, mut scope: Scope, depth: u32, is_in_loop: bool, must_wait: bool) -> String {
        let rng = self.rng;
        let count = rng.between(1, 2 + depth as usize);
        let sure_wait = must_wait.then(|| rng.below(count));
        let mut text = String::new();
        for index in 0..count {
            text += &rng.maybe(50, || format!("mark({});\n", self.fresh()));
            text += &match rng.below(12) {
                _ if sure_wait == Some(index) => self.wait(&mut scope),
                0..=2 => self.wait(&mut scope),
                3 | 4 if depth > 0 => self.repetition(&scope, depth - 1),
                5 | 6 if depth > 0 => {
                    let arm = || self.steps(scope.clone(), depth - 1, is_in_loop, false);
                    let otherwise = rng.maybe(40, || format!("else {{\n{}}}\n", arm()));
                    format!("if {} {{\n{}}}\n{otherwise}", self.condition(&scope, 2), arm())
                }
                7 | 8 if is_in_loop => format!("if {} {{ break; }}\n", self.condition(&scope, 1)),
                9 => self.binding(&mut scope),
                _ => self.statement(&mut scope, 1).unwrap_or_default(),
            };
        }
        text
    }

    fn wait(&self, scope: &mut Scope) -> String {
        let wait = match self.rng.below(6) {
            0 => Some(format!("at least {}", self.span(scope))),
            1 => Some(format!("until {}", self.condition(&scope.drawing(false), 2))),
            // What follows is the block of its rule, so that may queue only later events.
            2 | 3 => self
                .event_pattern(scope, scope.rank)
                .map(|(pattern, _)| format!("on {pattern}{}", self.guard(scope))),
            _ => None,
        };
        let wait = wait.unwrap_or_else(|| self.span(scope));
        scope.may_jump = true;
        format!("wait {wait};\n")
    }

    fn repetition(&self, scope: &Scope, depth: u32) -> String {
        let (rng, mut scope) = (self.rng, scope.clone());
        let heading = match rng.below(4) {
            0 => "loop".to_owned(),
            1 => format!("while {}", self.condition(&scope, 2)),
            _ => {
                let end = match rng.chance(50) {
                    true => rng.below(4).to_string(),
                    false => format!("min({}, 3)", self.expr(Type::I32, &scope, 1)),
                };
                let (name, range) = (format!("round{}", self.fresh()), rng.pick(&["..", "..="]));
                scope.declare(&name, Type::I32, Role::Local);
                format!("for {name} in 0{range}{end}")
            }
        };
        format!("{heading} {{\n{}}}\n", self.steps(scope, depth, true, true))
    }
}
