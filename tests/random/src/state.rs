//! States, with their vars and rules.

use crate::interface::ItemKind;
use crate::jump::Cause;
use crate::tree::{Kind, NOTHING, ROOT, Rank};
use crate::types::Type;
use crate::writer::{Role, Scope, Writer, optional_list};

impl Writer<'_> {
    pub fn members(&mut self, state: usize, outer: Scope) -> String {
        let (rng, knobs) = (self.rng, self.knobs);
        let node = self.tree.nodes[state].clone();
        let mut scope = Scope { state: Some(state), ..outer };
        let mut text = String::new();
        if node.kind != Kind::Final {
            text += &self.vars(&mut scope);
            self.declare_results(state, &mut scope);
            if state == ROOT {
                self.vars =
                    scope.values.iter().filter(|it| it.role == Role::Var).cloned().collect();
            }
            text += &self
                .functions(&mut scope, knobs.functions * if state == ROOT { 2 } else { 1 } / 2);
            for _ in 0..2 {
                if rng.chance(knobs.choices * 2 / 3) {
                    text += &self.choice(&scope).unwrap_or_default();
                }
            }
            if node.has_initial && node.uses.is_none() {
                text += &self.initial(&scope).unwrap_or_default();
            }
            text += &self.rules(state, &scope.raising(0));
            if node.has_sequence {
                text += &self.sequence(&scope.raising(node.enter_rank));
            }
            // A used machine's own `tick` stops once it is done, and few machines would show that.
            let is_final = |&child: &usize| self.tree.nodes[child].kind == Kind::Final;
            let can_end = state == ROOT && node.children.iter().any(is_final);
            text += &match can_end {
                true => rng.maybe(knobs.ticks * 4, || self.tick(&scope) + "tick { mark(0); }\n"),
                false => rng.maybe(knobs.ticks, || self.tick(&scope)),
            };
        }
        for (word, rank) in [("enter", node.enter_rank), ("exit", node.exit_rank)] {
            for percent in [40, 4] {
                text +=
                    &rng.maybe(percent, || format!("{word} {}", self.block(&scope.raising(rank))));
            }
        }
        for &child in node.children.iter().filter(|_| node.uses.is_none()) {
            text += &self.state(child, scope.clone());
        }
        text
    }

    fn state(&mut self, state: usize, outer: Scope) -> String {
        let members = self.pauses(state, &outer) + &self.members(state, outer.clone());
        let node = &self.tree.nodes[state];
        let word = match node.kind {
            Kind::State => "state",
            Kind::Parallel => "parallel",
            Kind::Final => "final",
        };
        let used = node
            .uses
            .map_or(String::new(), |part| format!(" = {}", self.used_machine(part, &outer)));
        match members.is_empty() {
            true => format!("{word} {}{used};\n", node.name),
            false => format!("{word} {}{used} {{\n{members}}}\n", node.name),
        }
    }

    fn vars(&self, scope: &mut Scope) -> String {
        let is_outermost = scope.state == Some(ROOT);
        let percent = if is_outermost { self.knobs.vars * 2 } else { self.knobs.vars / 2 };
        let mut text = String::new();
        for index in (0..3).filter(|_| self.rng.chance(percent)) {
            // Only the first may hide a value: no initialiser before it can then have read that.
            let name = match index == 0 && !is_outermost {
                true => self.value_name("var", scope),
                false => format!("{}{}", self.rng.pick(&["var", "ranged"]), self.fresh()),
            };
            let ty = self.interface.random_type(self.rng);
            scope.values.retain(|value| value.name != name);
            let initialiser = self.rng.maybe(60, || format!(" = {}", self.expr(ty, scope, 2)));
            let range =
                if name.starts_with("ranged") && ty.is_number() { " in 0..=30" } else { "" };
            text += &format!("var {name}: {ty}{range}{initialiser};\n");
            scope.declare(&name, ty, Role::Var);
        }
        text
    }

    fn tick(&self, scope: &Scope) -> String {
        let mut scope = Scope { may_jump: self.rng.chance(50), ..scope.raising(0) };
        scope.declare("dt", Type::Time, Role::BuiltIn);
        format!("tick {}", self.block(&scope))
    }

    fn rules(&self, state: usize, scope: &Scope) -> String {
        let node = &self.tree.nodes[state];
        // The rules of outer states outrank the others, and would leave them little to do.
        let count = match node.children.is_empty() {
            true if self.knobs.idle_leaves > 0 && self.rng.chance(self.knobs.idle_leaves) => 0,
            true => self.rng.between(1, self.knobs.rules),
            false => self.rng.between(0, self.knobs.rules.saturating_sub(1)),
        };
        let mut text: String = (0..count).map(|_| self.rule(scope)).collect();
        if self.knobs.timelines > 0 && state != ROOT && self.rng.chance(self.knobs.timelines) {
            text += &self.timeline(scope);
        }
        if state != ROOT && self.tree.can_be_done(state) {
            for percent in [80, 20] {
                text += &self.rng.maybe(percent, || self.handler("done", node.done_rank, scope));
            }
        }
        text
    }

    /// Its times mostly rise, and most of its rules have no guard and stay in the state.
    fn timeline(&self, scope: &Scope) -> String {
        let (rng, mut millis) = (self.rng, 0);
        let rule = |_| {
            millis = if rng.chance(10) { millis / 2 } else { millis + 25 * rng.below(5) };
            let guard =
                rng.maybe(10, || format!(" when {}", self.condition(&scope.drawing(false), 1)));
            let effect = match rng.chance(35) {
                true => self.effect(scope, Cause::After),
                false => self.block(&Scope { may_jump: false, ..scope.clone() }),
            };
            format!("after {millis}ms{guard} {effect}")
        };
        (0..rng.between(2, 5)).map(rule).collect()
    }

    fn rule(&self, scope: &Scope) -> String {
        let rng = self.rng;
        let polled_guard = || self.condition(&scope.drawing(false), 2);
        let kind = if rng.chance(self.knobs.whens) { 0 } else { rng.below(12) };
        let (trigger, cause) = match kind {
            0 => (format!("when {}", polled_guard()), Cause::When),
            1 | 2 => {
                let length = self.expr(Type::Time, &self.tuning(), 1);
                (format!("when {} for {length}", polled_guard()), Cause::When)
            }
            3..=5 => (format!("after {}", self.span(scope)), Cause::After),
            6 => (format!("after {} when {}", self.span(scope), polled_guard()), Cause::After),
            7 | 8 => {
                let mut inner = scope.clone();
                inner.declare("beats", Type::U32, Role::BuiltIn);
                let (period, guard) = (self.span(scope), self.guard(&inner));
                return format!("every {period}{guard} {}", self.effect(&inner, Cause::Other));
            }
            _ => return self.event_rule(scope).unwrap_or_default(),
        };
        format!("{trigger} {}", self.effect(scope, cause))
    }

    fn event_rule(&self, scope: &Scope) -> Option<String> {
        let mut scope = scope.clone();
        let (pattern, rank) = self.event_pattern(&mut scope, NOTHING)?;
        Some(self.handler(&pattern, rank, &scope))
    }

    /// An event whose rank is lower than `below`, with its bindings, which go into `scope`.
    pub fn event_pattern(&self, scope: &mut Scope, below: Rank) -> Option<(String, Rank)> {
        let (event, rank) =
            self.rng.choose(self.items.iter().filter_map(|item| match item.kind {
                ItemKind::Event { rank, .. } if rank < below => Some((item, rank)),
                _ => None,
            }))?;
        let bound = if self.rng.chance(80) { &event.fields[..] } else { &[] };
        let bindings = optional_list(bound.iter().map(|&ty| {
            if self.rng.chance(20) {
                return "_".to_owned();
            }
            let name = format!("bound{}", self.fresh());
            scope.declare(&name, ty, Role::Local);
            name
        }));
        Some((format!("{}{bindings}", event.name), rank))
    }

    fn handler(&self, pattern: &str, rank: Rank, scope: &Scope) -> String {
        let effect = self.effect(&scope.raising(rank + 1), Cause::Other);
        format!("on {pattern}{} {effect}", self.guard(scope))
    }

    pub fn guard(&self, scope: &Scope) -> String {
        self.rng.maybe(35, || format!(" if {}", self.condition(scope, 2)))
    }

    fn effect(&self, scope: &Scope, cause: Cause) -> String {
        let jump = if self.rng.chance(68) { self.jump(scope, cause) } else { None };
        jump.unwrap_or_else(|| {
            self.block(&Scope { may_jump: cause != Cause::When, ..scope.clone() })
        })
    }
}
