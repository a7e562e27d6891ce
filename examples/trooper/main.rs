//! A trooper on a ledge against a scripted player. It prints what the trooper does, and why.

mod narrator;

use fsm_lang::Time;
use fsm_lang::trace::Tracer;
use narrator::Narrator;
use trooper::{Event, Trooper};

fsm_lang::fsm!("trooper/trooper.fsm");

const FRAME: Time = Time::from_millis(50);
const LEDGE_END: f32 = 6.0;

/// The brain lies beside the body and not in it, so that one can be lent to the other.
struct Enemy {
    brain: Trooper,
    body: Body,
}

struct Body {
    x: f32,
    facing: f32,
    health: i32,
    player_x: f32,
    player_hides: bool,
    narrator: Narrator,
}

impl trooper::Host for Body {
    fn health(&self) -> i32 {
        self.health
    }

    fn player(&self) -> f32 {
        (self.player_x - self.x).abs()
    }

    fn at_ledge(&self) -> bool {
        self.x * self.facing >= LEDGE_END
    }

    fn sees_player(&mut self) -> bool {
        !self.player_hides && (self.player_x - self.x) * self.facing > 0.0
    }

    fn walk(&mut self, speed: f32) {
        let stride = self.facing * speed * FRAME.as_secs_f32();
        self.x = (self.x + stride).clamp(-LEDGE_END, LEDGE_END);
    }

    fn turn(&mut self) {
        self.facing = -self.facing;
    }

    fn shoot(&mut self) {}

    fn fsm_tracer(&mut self) -> Option<&mut dyn Tracer> {
        Some(&mut self.narrator)
    }
}

/// When the player does something, in milliseconds, and what.
type Move = (u64, &'static str, fn(&mut Enemy));

const SCRIPT: [Move; 8] = [
    (4_000, "creeps up behind the trooper", |enemy| enemy.body.player_x = 12.0),
    (4_500, "steps softly", |enemy| hear(enemy, 0.2)),
    (5_000, "kicks a can", |enemy| hear(enemy, 0.9)),
    (7_000, "ducks behind a crate", |enemy| enemy.body.player_hides = true),
    (10_000, "throws a grenade", |enemy| enemy.body.health -= 80),
    (11_000, "lets the trooper reach a medikit", |enemy| enemy.body.health += 40),
    (12_000, "stands up", |enemy| enemy.body.player_hides = false),
    (13_500, "fires a rocket", |enemy| enemy.body.health = 0),
];

fn hear(Enemy { brain, body }: &mut Enemy, loudness: f32) {
    brain.send(body, Event::Noise { loudness });
}

fn play() -> Vec<String> {
    let narrator = Narrator::default();
    let mut body =
        Body { x: 0.0, facing: 1.0, health: 100, player_x: 40.0, player_hides: false, narrator };
    let mut enemy = Enemy { brain: Trooper::start(&mut body, 1), body };
    let mut now = Time::ZERO;
    while !enemy.brain.is_done() {
        for (_, what, act) in SCRIPT.iter().filter(|(at, ..)| *at == now.as_millis()) {
            enemy.body.narrator.say(&format!("the player {what}"));
            act(&mut enemy);
        }
        enemy.brain.step(&mut enemy.body, FRAME);
        now += FRAME;
    }
    enemy.body.narrator.lines
}

fn main() {
    println!("{}", play().join("\n"));
}

#[test]
fn the_trooper_fights_flees_and_dies() {
    let lines = play();
    let entered = lines.iter().filter_map(|line| line.split("enters ").nth(1)?.split(' ').next());
    let expected = ["Patrol", "Attack", "Patrol", "Flee", "Patrol", "Attack", "Dead"];
    assert_eq!(entered.skip(1).collect::<Vec<_>>(), expected);
    assert!(lines.iter().any(|line| line.contains("Flee") && line.ends_with("with health = 20")));
}
