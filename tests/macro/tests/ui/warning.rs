// A warning is the use of something deprecated. That it stops no build is tested in `outside`.
#![deny(deprecated)]

fsm_lang::fsm!("warning.fsm");

fsm_lang::fsm! {
    machine Door {
        input key: bool;
        #[allow(unused)]
        input code: u32;
        state Shut {
            when elapsed > 1s && elapsed < 1s -> Shut;
            after 1s -> Shut;
        }
    }
}

fn main() {}
