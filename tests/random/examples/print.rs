//! Prints one random file: `cargo run -p fsm-random --example print 7`.

fn main() {
    let seed = std::env::args().nth(1).and_then(|seed| seed.parse().ok()).unwrap_or(0);
    print!("{}", fsm_random::source(seed, fsm_random::Knobs::for_seed(seed)));
}
