//! Targets and choices that break no rule of the language.

use crate::tree::{NOTHING, ROOT, Rank, random_rank};
use crate::types::Type;
use crate::writer::{Scope, Writer};

/// The kind of rule whose own target is being chosen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    When,
    After,
    Other,
}

pub struct Choice {
    pub name: String,
    state: usize,
    can_fail: bool,
    /// Whether its own guards and weights may draw.
    guards_draw: bool,
    /// Whether anything may draw on one of its ways.
    ways_draw: bool,
    /// The lowest rank that the blocks on its ways may raise.
    rank: Rank,
    ends: Vec<Aim>,
}

#[derive(Clone, Copy)]
struct Aim {
    state: usize,
    history: &'static str,
}

impl Writer<'_> {
    /// From `->` to the end of the jump, if there is anywhere to go.
    pub fn jump(&self, scope: &Scope, cause: Cause) -> Option<String> {
        let source = scope.state?;
        let is_allowed = |aim: Aim| self.may_go(source, aim, scope.rank);
        let choice = self.rng.choose(self.choices_from(source).filter(|choice| {
            let could_hold = choice.ends.iter().any(|end| self.tree.is_inside(end.state, source));
            let is_retried = cause != Cause::Other && choice.can_fail;
            let repeats_draws = is_retried && choice.guards_draw
                || cause == Cause::When && could_hold && choice.ways_draw;
            !repeats_draws
                && choice.rank >= scope.rank
                && choice.ends.iter().copied().all(is_allowed)
        }));
        let target = match choice.filter(|_| self.rng.chance(45)) {
            Some(choice) => choice.name.clone(),
            None => self.aim_text(self.aim(source, &is_allowed)?),
        };
        Some(self.arrow(&target, scope))
    }

    /// A choice for the rules in and inside the scope's state.
    pub fn choice(&mut self, scope: &Scope) -> Option<String> {
        let source = scope.state?;
        let rank = if self.rng.chance(25) { random_rank(self.rng) } else { NOTHING };
        let is_allowed = |aim| self.may_go(source, aim, 0);
        let (choice, text) =
            self.branches(&scope.raising(rank), self.rng.chance(45), &is_allowed)?;
        self.choices.push(choice);
        Some(text)
    }

    pub fn initial(&mut self, scope: &Scope) -> Option<String> {
        let state = scope.state?;
        let is_inside = |aim: Aim| self.tree.is_inside(aim.state, state);
        if !self.rng.chance(self.knobs.choices * 3 / 2) {
            return Some(format!(
                "initial {};\n",
                self.tree.path(self.aim(state, &is_inside)?.state)
            ));
        }
        let scope = scope.raising(self.tree.nodes[state].enter_rank);
        let (choice, text) = self.branches(&scope, false, &is_inside)?;
        let text = format!("initial {};\n{text}", choice.name);
        self.choices.push(choice);
        Some(text)
    }

    fn branches(
        &self,
        scope: &Scope,
        can_fail: bool,
        is_allowed: &dyn Fn(Aim) -> bool,
    ) -> Option<(Choice, String)> {
        let is_random = self.rng.chance(self.knobs.draws * 3 / 2);
        let is_best = !is_random && self.rng.chance(30);
        let guards_draw = self.rng.chance(self.knobs.draws);
        let mut choice = Choice {
            // The body of a use sees the choices of the used machine, so each has its own names.
            name: format!("Fork{}_{}", self.parts.len(), self.fresh()),
            state: scope.state?,
            can_fail,
            guards_draw,
            ways_draw: guards_draw || is_random,
            rank: scope.rank,
            ends: Vec::new(),
        };
        let mut text = format!(
            "{} {} {{\n",
            if is_random {
                "random"
            } else if is_best {
                "best"
            } else {
                "choice"
            },
            choice.name
        );
        let guards = scope.drawing(guards_draw);
        for to_come in (0..self.rng.between(1, 3)).rev() {
            let guard = format!("if {}", self.condition(&guards, 2));
            let head = match (is_random || is_best, to_come == 0 && !can_fail) {
                (false, false) => guard,
                (false, true) => "else".to_owned(),
                (true, true) => self.rng.pick(&["1", "3", "0.5"]).to_owned(),
                (true, false) => {
                    let weight = self.expr(self.rng.pick(&Type::NUMBERS), &guards, 1);
                    weight + &self.rng.maybe(60, || format!(" {guard}"))
                }
            };
            let target = self.branch_target(&mut choice, is_allowed)?;
            text += &format!("{head} {}", self.arrow(&target, scope));
        }
        Some((choice, text + "}\n"))
    }

    fn branch_target(
        &self,
        choice: &mut Choice,
        is_allowed: &dyn Fn(Aim) -> bool,
    ) -> Option<String> {
        let next = self.rng.choose(self.choices_from(choice.state).filter(|next| {
            !next.can_fail && next.rank >= choice.rank && next.ends.iter().copied().all(is_allowed)
        }));
        if let Some(next) = next.filter(|_| self.rng.chance(40)) {
            choice.ends.extend(&next.ends);
            choice.ways_draw |= next.ways_draw;
            return Some(next.name.clone());
        }
        let aim = self.aim(choice.state, is_allowed)?;
        choice.ends.push(aim);
        Some(self.aim_text(aim))
    }

    fn choices_from(&self, source: usize) -> impl Iterator<Item = &Choice> {
        let is_in_sight = move |state| state == source || self.tree.is_inside(source, state);
        self.choices.iter().filter(move |choice| is_in_sight(choice.state))
    }

    fn may_go(&self, source: usize, aim: Aim, rank: Rank) -> bool {
        let lowest = self.tree.transition_rank(source, aim.state, !aim.history.is_empty());
        lowest.is_some_and(|lowest| lowest >= rank)
    }

    /// Mostly a sibling or a state inside, as in machines that people write.
    fn aim(&self, source: usize, is_allowed: &dyn Fn(Aim) -> bool) -> Option<Aim> {
        let nodes = &self.tree.nodes;
        let aims = (ROOT + 1..nodes.len()).map(|state| {
            let remembers =
                !nodes[state].children.is_empty() && self.rng.chance(self.knobs.history);
            let history =
                if remembers { self.rng.pick(&["history ", "deep history "]) } else { "" };
            Aim { state, history }
        });
        let aims: Vec<Aim> = aims.filter(|&aim| is_allowed(aim)).collect();
        let near = self.rng.choose(aims.iter().filter(|aim| {
            let is_sibling = aim.state != source && nodes[aim.state].parent == nodes[source].parent;
            is_sibling || self.tree.is_inside(aim.state, source)
        }));
        near.filter(|_| self.rng.chance(65)).or_else(|| self.rng.choose(&aims)).copied()
    }

    fn aim_text(&self, aim: Aim) -> String {
        format!("{}{}", aim.history, self.tree.path(aim.state))
    }

    fn arrow(&self, target: &str, scope: &Scope) -> String {
        match self.rng.chance(35) {
            true => {
                format!("-> {target} {}", self.block(&Scope { may_jump: false, ..scope.clone() }))
            }
            false => format!("-> {target};\n"),
        }
    }
}
