//! What the machines of a file share with their host.

use crate::tree::{Rank, random_rank};
use crate::types::Type;
use crate::{Knobs, Rng};

pub struct Interface {
    pub has_host_type: bool,
    pub items: Vec<Item>,
}

#[derive(Clone)]
pub struct Item {
    pub name: String,
    pub kind: ItemKind,
    pub fields: Vec<Type>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ItemKind {
    Reading { source: Source, ty: Type, has_upper_bound: bool },
    Action,
    Event { rank: Rank, is_private: bool },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Input,
    PushedInput,
    Sensor,
    PeriodicSensor,
}

impl Interface {
    pub fn new(rng: &Rng, knobs: &Knobs) -> Self {
        let mut this = Self { has_host_type: rng.chance(knobs.host_type), items: Vec::new() };
        let input = || match rng.chance(knobs.pushed_inputs) {
            true => Source::PushedInput,
            false => Source::Input,
        };
        let reading = |source, ty: Type| {
            let has_upper_bound = ty.is_number() && rng.chance(knobs.ranges);
            ItemKind::Reading { source, ty, has_upper_bound }
        };
        this.add("mark", ItemKind::Action, vec![Type::U32]);
        if this.has_host_type {
            this.add("target", reading(input(), Type::Host), Vec::new());
        }
        for _ in 0..rng.between(2, knobs.inputs) {
            this.add("input", reading(input(), Type::random(rng)), Vec::new());
        }
        for _ in 0..rng.between(0, knobs.sensors) {
            let (source, fields) = match rng.chance(knobs.periodic_sensors) {
                true => (Source::PeriodicSensor, Vec::new()),
                false => (Source::Sensor, this.random_fields(rng)),
            };
            this.add("sensor", reading(source, this.random_type(rng)), fields);
        }
        for _ in 0..3 {
            this.add("act", ItemKind::Action, this.random_fields(rng));
        }
        for _ in 0..rng.between(1, knobs.events) {
            let kind = ItemKind::Event { rank: random_rank(rng), is_private: false };
            this.add("Heard", kind, this.random_fields(rng));
        }
        this
    }

    pub fn random_type(&self, rng: &Rng) -> Type {
        if self.has_host_type && rng.chance(10) { Type::Host } else { Type::random(rng) }
    }

    pub fn random_fields(&self, rng: &Rng) -> Vec<Type> {
        (0..rng.below(3)).map(|_| self.random_type(rng)).collect()
    }

    pub fn type_declarations(&self) -> String {
        let host = if self.has_host_type { "type Target = crate::Handle;\n" } else { "" };
        format!("enum Mood {{ Calm, Wary, Angry }}\n{host}")
    }

    fn add(&mut self, stem: &str, kind: ItemKind, fields: Vec<Type>) {
        let name = match stem {
            "mark" | "target" => stem.to_owned(),
            _ => format!("{stem}{}", self.items.len()),
        };
        self.items.push(Item { name, kind, fields });
    }
}

impl Item {
    /// Whether every machine may count on it: blocks call `mark`, and `target` stands in for the
    /// literal that a host type lacks.
    pub fn is_essential(&self) -> bool {
        self.name == "mark" || self.name == "target"
    }
}
