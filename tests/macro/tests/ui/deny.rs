fsm_lang::fsm! {
    #[deny(unused)]
    machine Door {
        input key: bool;
        final Shut;
    }
}

fn main() {
    let _ = door::State::Shut;
}
