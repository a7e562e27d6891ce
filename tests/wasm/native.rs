//! Prints the checksum of each seed, one to a line.

fn main() {
    (0..32).for_each(|seed| println!("{}", fsm_tests_wasm::checksum(seed)));
}
