//! Machines of any size that have no warnings, so that every check runs to its end.

use std::fmt;

const DECLARATIONS: &str = "\
    param sight: f32 = 20;
    input health: i32 in 0..=100;
    input player: distance;
    sensor sees_player: bool;
    event Hit(damage: i32);
    action play(clip: u32);
";

/// A program that keeps all of such a machine's code alive.
pub const MAIN: &str = r#"
use std::hint::black_box;

fsm_lang::fsm!("machine.fsm");

struct Body;

impl large::Host for Body {
    fn health(&self) -> i32 { black_box(100) }
    fn player(&self) -> f32 { black_box(50.0) }
    fn sees_player(&mut self) -> bool { black_box(true) }
    fn play(&mut self, clip: u32) { black_box(clip); }
}

fn main() {
    let mut brain = large::Large::start(&mut Body, 0);
    for _ in 0..black_box(100) {
        brain.step(&mut Body, fsm_lang::Time::frame(60));
        brain.send(&mut Body, large::Event::Hit { damage: black_box(1) });
    }
}
"#;

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// Parents with nine leaves each.
    Nested,
    /// All states side by side.
    Flat,
}

impl Shape {
    pub const ALL: [Self; 2] = [Self::Nested, Self::Flat];
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Nested => "nested",
            Self::Flat => "flat",
        })
    }
}

/// A machine called `Large`. Its number of states is a multiple of ten.
pub fn text(shape: Shape, states: usize) -> String {
    let members: String = match shape {
        Shape::Nested => (0..states / 10).map(|index| parent(index, states / 10)).collect(),
        Shape::Flat => (0..states).map(|index| leaf(index, 0, states)).collect(),
    };
    format!("machine Large {{\n    {DECLARATIONS}\n{members}}}\n")
}

fn parent(index: usize, parents: usize) -> String {
    let next = (index + 1) % parents;
    let leaves: String = (0..9).map(|child| leaf(child, index * 9, 9)).collect();
    format!("state P{index} {{\n    after 1min when health < 25% -> P{next};\n{leaves}}}\n")
}

/// One of a ring of siblings that are numbered from `first`. Each has a guard, a timer and an
/// event; neighbours' guards exclude each other, but not those of the whole ring.
fn leaf(index: usize, first: usize, ring: usize) -> String {
    let [this, next, other] = [0, 1, 2].map(|ahead| first + (index + ahead) % ring);
    let guard = match index % 2 {
        0 => "player within sight && sees_player".to_owned(),
        _ if this % 9 == 5 => "player beyond 25 && health < 50%".to_owned(),
        _ => format!("player beyond {}", 30 + this % 40),
    };
    let millis = 200 + this % 50 * 10;
    format!(
        "    state S{this} {{
        enter {{ play({this}); }}
        when {guard} -> S{next};
        after {millis}ms -> S{other};
        on Hit(damage) if damage > {} -> S{first};
    }}
",
        this % 20
    )
}
