//! A guard who takes up each edit of `guard.fsm` as he walks. Stop it with Ctrl-C, or give the
//! number of seconds to run.

use std::time::{Duration, Instant};

fsm_lang::fsm!(
    #[live]
    "live/guard.fsm"
);

/// A game that ships would have `type Brain = guard::Guard;` here, and change nothing else.
type Brain = fsm_lang::Live<guard::Guard>;

const FRAME: Duration = Duration::from_millis(200);
const CORRIDOR: f32 = 30.0;

struct Body {
    x: f32,
    facing: f32,
    is_shouting: bool,
}

impl guard::Host for Body {
    fn at_wall(&self) -> bool {
        if self.facing > 0.0 { self.x >= CORRIDOR } else { self.x <= 0.0 }
    }

    fn walk(&mut self, speed: f32) {
        self.x = (self.x + self.facing * speed * FRAME.as_secs_f32()).clamp(0.0, CORRIDOR);
    }

    fn turn(&mut self) {
        self.facing = -self.facing;
    }

    fn shout(&mut self) {
        self.is_shouting = true;
    }
}

fn main() -> Result<(), String> {
    let seconds = std::env::args().nth(1).map(|text| {
        text.parse::<u64>().map_err(|_| format!("`{text}` is not a whole number of seconds"))
    });
    let length = seconds.transpose()?.map_or(Duration::MAX, Duration::from_secs);
    println!("Edit examples/live/guard.fsm, and save it.");

    let mut body = Body { x: 0.0, facing: 1.0, is_shouting: false };
    let (mut brain, began) = (Brain::start(&mut body, 1), Instant::now());
    while began.elapsed() < length {
        brain.step(&mut body, FRAME);
        let (behind, ahead) = (body.x as usize, CORRIDOR as usize - body.x as usize);
        let guard = if body.facing > 0.0 { '>' } else { '<' };
        let shout = if std::mem::take(&mut body.is_shouting) { " Halt!" } else { "" };
        println!("|{:behind$}{guard}{:ahead$}| {brain:?}{shout}", "", "");
        std::thread::sleep(FRAME);
    }
    Ok(())
}
