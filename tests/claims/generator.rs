//! The text of random lines about one machine.

use fsm_dsl::ir::*;
use fsm_random::Rng;

use crate::player::Player;

pub struct Generator<'a> {
    pub program: &'a Program,
    pub machine: &'a Machine,
    pub player: &'a Player<'a>,
    pub rng: &'a Rng,
    /// What the runs have called and offered, with the arguments.
    pub seen: Vec<(Subject, Vec<Value>)>,
}

/// Something that a line can read, and its type.
type Reading = (String, Type);

impl Generator<'_> {
    /// A moment, and its bindings.
    pub fn moment(&self) -> (String, Vec<Reading>) {
        let rng = self.rng;
        let subject = match (rng.below(10), self.subject()) {
            (0, _) => return ("after stop ".to_owned(), Vec::new()),
            (1..=3, _) | (_, None) => return (String::new(), Vec::new()),
            (_, Some((subject, _))) => subject,
        };
        let fields = subject.fields(self.machine).iter().enumerate();
        let bindings: Vec<_> = fields.map(|(index, it)| (format!("bound{index}"), it.ty)).collect();
        let names: Vec<_> = bindings.iter().map(|it| &*it.0).collect();
        let mut text = format!("on {}({}) ", subject.name(self.machine).text, names.join(", "));
        if rng.chance(25) {
            text += &format!("if {} ", self.condition(&bindings, 1));
        }
        (text, bindings)
    }

    /// No assumption, or one line.
    pub fn assumption(&self) -> String {
        let rng = self.rng;
        match rng.below(10) {
            0 | 1 => format!("assume dt <= {}; ", rng.pick(&["100ms", "100ms", "17ms"])),
            2 => {
                let (moment, bindings) = self.moment();
                format!("{moment}assume {}; ", self.condition(&bindings, 1))
            }
            _ => String::new(),
        }
    }

    /// A number or a time that a bound can be put on.
    pub fn quantity(&self, bindings: &[Reading]) -> Reading {
        let rng = self.rng;
        let is_ordered =
            |it: &Reading| it.1.is_number() || matches!(it.1, Type::Time | Type::Distance);
        let number =
            rng.choose(self.readings(bindings, rng.chance(25)).into_iter().filter(is_ordered));
        match (rng.below(12), self.pattern(), number) {
            (0..=3, Some(pattern), _) => (format!("since({pattern})"), Type::Time),
            (4, Some(pattern), _) => (format!("count({pattern})"), Type::U32),
            (5 | 6, _, Some(number)) => number,
            (7, ..) => ("elapsed".to_owned(), Type::Time),
            (8, ..) => (format!("held({})", self.condition(&[], 0)), Type::Time),
            _ => (format!("held({})", self.state()), Type::Time),
        }
    }

    /// `elapsed`, and then all else that a line can read of a brain, its past and its world.
    pub fn all_quantities(&self) -> Vec<String> {
        let mut all = vec!["elapsed".to_owned()];
        let states = self.machine.written_states().skip(1);
        all.extend(states.map(|it| format!("in({})", self.machine.path_name(it))));
        all.extend(self.readings(&[], true).into_iter().map(|it| it.0));
        for pattern in (0..4).filter_map(|_| self.pattern()) {
            all.extend(["since", "count"].map(|it| format!("{it}({pattern})")));
        }
        all
    }

    pub fn condition(&self, bindings: &[Reading], depth: usize) -> String {
        let rng = self.rng;
        if depth > 0 && rng.chance(60) {
            let [left, right] = [(); 2].map(|()| self.condition(bindings, depth - 1));
            return format!("({left} {} {right})", rng.pick(&["&&", "&&", "||"]));
        }
        let operator = rng.pick(&["<", "<=", ">", ">=", "==", "!="]);
        let is_plain = |it: &Reading| matches!(it.1, Type::Bool | Type::Enum(_));
        let plain = rng.choose(self.readings(bindings, true).into_iter().filter(is_plain));
        match (rng.below(12), plain, self.pattern().zip(self.pattern())) {
            (0, ..) => "done".to_owned(),
            (1 | 2, Some((name, ty)), _) => format!("{name} == {}", self.literal(ty)),
            (3, _, Some((left, right))) => {
                format!("count({left}) {operator} count({right}) + {}", rng.below(3))
            }
            (4..=6, ..) => match self.quantity(bindings) {
                (count, _) if count.starts_with("count(") => {
                    format!("{count} {operator} {}", rng.below(4))
                }
                (quantity, ty) => format!("{quantity} {operator} {}", self.literal(ty)),
            },
            (7, ..) => format!("!{}", self.state()),
            _ => self.state(),
        }
    }

    pub fn literal(&self, ty: Type) -> String {
        self.program.show(self.player.value(ty, self.rng))
    }

    fn state(&self) -> String {
        let state = self.rng.choose(self.machine.written_states().skip(1));
        format!("in({})", self.machine.path_name(state.expect("a machine has a state")))
    }

    /// Mostly one that the runs have come to.
    fn subject(&self) -> Option<(Subject, Option<&[Value]>)> {
        let Self { machine, rng, .. } = self;
        let is_visible = |subject: &Subject| match *subject {
            Subject::Action(_) => true,
            Subject::Event(id) => machine.events[id].owner == StateId::ROOT,
        };
        let all = machine
            .actions
            .ids()
            .map(Subject::Action)
            .chain(machine.events.ids().map(Subject::Event));
        let subject = rng.choose(
            all.filter(is_visible)
                .filter(|subject| rng.chance(10) || self.seen.iter().any(|it| it.0 == *subject)),
        )?;
        let seen = rng.choose(self.seen.iter().filter(|it| it.0 == subject).take(20));
        Some((subject, seen.map(|it| &*it.1)))
    }

    fn pattern(&self) -> Option<String> {
        let (subject, arguments) = self.subject()?;
        let name = &subject.name(self.machine).text;
        Some(match arguments.filter(|all| all.iter().all(has_literal) && self.rng.chance(30)) {
            Some(all) => {
                let all: Vec<_> = all.iter().map(|it| self.program.show(*it)).collect();
                format!("{name}({})", all.join(", "))
            }
            None => name.clone(),
        })
    }

    fn readings(&self, bindings: &[Reading], with_world: bool) -> Vec<Reading> {
        let machine = self.machine;
        let vars =
            machine.vars.values().filter(|it| it.state == StateId::ROOT && it.waits.is_none());
        let mut all: Vec<_> = vars.map(|it| (it.name.text.clone(), it.ty)).collect();
        for (id, timer) in machine.timers.iter() {
            if machine.timer_owners[id] == StateId::ROOT {
                all.push((format!("{}.ready", timer.text), Type::Bool));
                all.push((format!("{}.remaining", timer.text), Type::Time));
            }
        }
        if with_world {
            let sensors = machine.sensors.values().filter(|it| it.fields.is_empty());
            all.extend(sensors.map(|it| (it.name.text.clone(), it.ty)));
            all.extend(machine.inputs.values().map(|it| (it.name.text.clone(), it.ty)));
        }
        all.extend(bindings.iter().cloned());
        all
    }
}

pub fn has_literal(value: &Value) -> bool {
    !matches!(value, Value::Host(_) | Value::Percent(_)) && !value.as_f64().is_nan()
}
