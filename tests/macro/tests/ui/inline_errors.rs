// Each mistake is underlined at its own tokens.
fsm_lang::fsm! {
    machine Guard {
        input near: bool;
        input health: i32;
        state Idle {
            when near and health < 10 -> Flea;
            when health + 1 -> Flee;
            after 2 s -> Flee
        }
        final Flee;
    }
}

fn main() {
    let _ = guard::State::Idle;
}
