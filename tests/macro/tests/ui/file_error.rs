// One mistake gives one error, however much code uses the machine.
fsm_lang::fsm!("file_error.fsm");

use guard::{Guard, State};

struct Body {
    mood: Mood,
}

impl guard::Host for Body {
    fn health(&self) -> i32 {
        100
    }
}

fn main() {
    let mut body = Body { mood: Mood::Calm };
    let brain: Guard = Guard::start(&mut body, 0);
    assert!(brain.state() == State::Idle && body.mood != Mood::Angry);
}
