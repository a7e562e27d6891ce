//! Tiny machines that are thick with finals, raised events, waits and `in(…)`. The general
//! generator seldom lines up enough of these for a `pulled_back` or a `flicker` through the queue.
//!
//! Some of them have an error, such as a `cycle`.

use std::cell::Cell;

use fsm_random::Rng;

struct Scene {
    rng: Rng,
    /// The first is the machine.
    states: Vec<Node>,
    marks: Cell<u32>,
    /// How many rules a state may have, and how many in a hundred are plain waits.
    rules: usize,
    waits: u32,
}

struct Node {
    word: &'static str,
    parent: usize,
}

pub fn source(seed: u64) -> String {
    let rng = Rng::new(seed);
    let mut states = vec![Node { word: "state", parent: usize::MAX }];
    for _ in 0..rng.between(3, 7) {
        let parents = (0..states.len()).filter(|&it| states[it].word != "final");
        let parent = rng.choose(parents).filter(|_| rng.chance(55)).unwrap_or(0);
        let may_end = parent > 0 && states[parent].word == "state";
        let word = match rng.below(10) {
            0 => "parallel",
            1..=5 if may_end && states.iter().any(|it| it.parent == parent) => "final",
            _ => "state",
        };
        states.push(Node { word, parent });
    }
    let (rules, waits) = rng.pick(&[(1, 5), (2, 5), (3, 5), (1, 85), (2, 70)]);
    let clock = if rng.chance(25) { "clock 10hz;" } else { "" };
    let scene = Scene { rng, states, marks: Cell::new(0), rules, waits };
    format!(
        "#[allow(unused, timer_never_fires)] machine M {{ {clock}
input a: bool; input b: bool; input x: i32 in 0..=3; var n: i32; timer t;
event Hit; private event E; private event F(k: i32); action mark(n: i32);\n{}}}",
        scene.members(0)
    )
}

impl Scene {
    fn children(&self, state: usize) -> impl Iterator<Item = usize> {
        (0..self.states.len()).filter(move |&it| self.states[it].parent == state)
    }

    fn maybe(&self, percent: u32, make: impl FnOnce() -> String) -> String {
        if self.rng.chance(percent) { make() } else { String::new() }
    }

    fn members(&self, state: usize) -> String {
        let mut text = self.maybe(25, || format!("enter {}\n", self.block(None, 1)));
        text += &self.maybe(10, || format!("exit {}\n", self.block(None, 1)));
        if self.states[state].word == "final" {
            return text;
        }
        let is_leaf = self.children(state).next().is_none();
        let has_do = is_leaf && self.rng.chance(20);
        if state > 0 {
            text += &self.maybe(6, || format!("suspend while {};\n", self.condition()));
            text += &self.maybe(5, || format!("defer {} up to 1;\n", self.rng.pick(&["E", "Hit"])));
        }
        if !is_leaf && self.rng.chance(self.waits) {
            let child = self.rng.choose(self.children(state)).unwrap();
            text += &format!("when {} -> S{child};\n", self.condition());
        }
        for _ in 0..self.rng.between(usize::from(is_leaf), self.rules - usize::from(!is_leaf)) {
            text += &self.rule(state);
        }
        // Outer states count the hits, and inner ones may hide that.
        let on_hit = if is_leaf { self.block(None, 0) } else { "{ n = x; }".to_owned() };
        text += &self.maybe(25, || format!("on Hit {on_hit}\n"));
        let ends = has_do || self.children(state).any(|it| self.states[it].word == "final");
        if state > 0 && self.rng.chance(if ends { 75 } else { 3 }) {
            let child = self.rng.choose(self.children(state)).filter(|_| self.rng.chance(30));
            let guard = child.map_or_else(|| self.guard(), |it| format!(" if in(S{it})"));
            text += &format!("on done{guard} {}\n", self.effect(state));
        }
        text += &self.maybe(10, || format!("tick {}\n", self.block(Some(state), 1)));
        if has_do {
            let wait = self.rng.pick(&["", "wait 1s;", "wait 1s;", "wait until a;", "wait on E;"]);
            let rest = self.block((!wait.is_empty()).then_some(state), 1);
            text += &format!("do {{ {} {wait} {}\n", self.statement(None, 0), &rest[1..]);
        }
        for child in self.children(state) {
            let is_empty =
                self.states[child].word == "parallel" && self.children(child).count() == 0;
            let word = if is_empty { "state" } else { self.states[child].word };
            text += &format!("{word} S{child} {{\n{}}}\n", self.members(child));
        }
        text
    }

    fn rule(&self, state: usize) -> String {
        let trigger = match self.rng.below(14) {
            _ if self.rng.chance(self.waits) => {
                format!("after {}", self.rng.pick(&["1s", "1s", "2s", "1s..2s", "1s when b"]))
            }
            0..=3 => return format!("when {} {}\n", self.condition(), self.jump(state)),
            4 | 5 => return format!("when {} {}\n", self.condition(), self.block(None, 1)),
            6 => {
                format!("after {} when {}", self.rng.pick(&["0s", "0s", "100ms"]), self.condition())
            }
            7 => format!("every {}{}", self.rng.pick(&["0s", "100ms", "100ms"]), self.guard()),
            8..=10 => format!("on E{}", self.guard()),
            11 => format!("on F(k) if k == {}", self.rng.below(2)),
            _ => format!("on Hit{}", self.guard()),
        };
        format!("{trigger} {}\n", self.effect(state))
    }

    fn guard(&self) -> String {
        self.maybe(30, || format!(" if {}", self.condition()))
    }

    fn effect(&self, state: usize) -> String {
        if self.rng.chance(65) { self.jump(state) } else { self.block(Some(state), 2) }
    }

    fn jump(&self, state: usize) -> String {
        let is_near = |&it: &usize| {
            it != state && [state, self.states[state].parent].contains(&self.states[it].parent)
        };
        let near = self.rng.choose((1..self.states.len()).filter(is_near));
        let target = near.filter(|_| self.rng.chance(75));
        let target = target.unwrap_or_else(|| self.rng.between(1, self.states.len() - 1));
        let remembers = self.children(target).next().is_some() && self.rng.chance(30);
        let history = if remembers { self.rng.pick(&["history ", "deep history "]) } else { "" };
        let block = if self.rng.chance(15) { self.block(None, 1) } else { ";".to_owned() };
        format!("-> {history}S{target} {block}")
    }

    /// It may jump if it is given the state in which it stands.
    fn block(&self, state: Option<usize>, depth: u32) -> String {
        let count = self.rng.between(1, if state.is_some() { 4 } else { 2 });
        format!(
            "{{ {}}}",
            (0..count).map(|_| self.statement(state, depth) + " ").collect::<String>()
        )
    }

    fn statement(&self, state: Option<usize>, depth: u32) -> String {
        match (self.rng.below(14), state) {
            (0..=4, Some(state)) => format!("if {} {}", self.condition(), self.jump(state)),
            (5, Some(state)) => self.jump(state),
            (0 | 1 | 6 | 7, _) if depth > 0 => {
                let otherwise =
                    self.maybe(20, || format!(" else {}", self.block(state, depth - 1)));
                format!("if {} {}{otherwise}", self.condition(), self.block(state, depth - 1))
            }
            (2 | 3 | 8, _) => self.rng.pick(&["raise E;", "raise E;", "raise F(1);"]).to_owned(),
            (11, _) if depth > 0 => {
                format!("let it = {}; if it {}", self.condition(), self.block(state, depth - 1))
            }
            (9 | 10, _) => self.rng.pick(&["n = 1 - n;", "n = x;", "t.start(1s);"]).to_owned(),
            _ => format!("mark({});", self.marks.replace(self.marks.get() + 1)),
        }
    }

    fn condition(&self) -> String {
        let atom = || match self.rng.below(7) {
            0 => format!("in(S{})", self.rng.between(1, self.states.len() - 1)),
            1 => self.rng.pick(&["n == 0", "n > 0", "t.ready", "elapsed > 0s"]).to_owned(),
            _ => self.rng.pick(&["a", "a", "!a", "b", "x > 1", "x == 3"]).to_owned(),
        };
        atom() + &self.maybe(20, || format!(" {} {}", self.rng.pick(&["&&", "||"]), atom()))
    }
}
