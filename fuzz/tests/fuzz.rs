//! What the fuzzer has found stays mended, and a short run finds nothing.

use std::path::Path;
use std::{fs, panic};

use fsm_fuzz::{Outcome, Pool, exercise, on_small_stack};
use fsm_test_support::case_files;

fn must_pass(case: &[u8]) -> Outcome {
    let outcome = panic::catch_unwind(|| on_small_stack(|| exercise(case)));
    outcome.unwrap_or_else(|_| panic!("the case was:\n{}", String::from_utf8_lossy(case)))
}

#[test]
fn findings_stay_mended() {
    let findings = case_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("findings"));
    assert!(!findings.is_empty());
    for file in findings {
        must_pass(&fs::read(file.path).unwrap());
    }
}

#[test]
fn a_short_run_finds_nothing() {
    let (mut pool, mut compiled) = (Pool::new(1), 0);
    for _ in 0..300 {
        let case = pool.next_case();
        let outcome = must_pass(&case);
        compiled += usize::from(outcome.compiles);
        pool.learn(case, &outcome);
    }
    assert!(compiled >= 30 && pool.kinds_of_message() >= 30, "the mutants have lost their variety");
}
