//! The benchmark's own command, at tiny sizes.

use std::process::{Command, Output};

fn quick(arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_fsm-bench")).arg("--quick").args(arguments).output().unwrap()
}

#[test]
fn all_versions_of_each_behaviour_agree() {
    let output = quick(&[]);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn no_group_runs_a_row_that_is_filtered_out() {
    let output = quick(&["--only", "no such row"]);
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(message, "error: no row's title holds the text of `--only`\n");
}

#[test]
fn the_heap_of_a_crowd_is_counted() {
    let output = Command::new(env!("CARGO_BIN_EXE_heap")).arg("600").output().unwrap();
    let bytes: usize = String::from_utf8_lossy(&output.stdout).trim().parse().unwrap();
    assert!(bytes >= 600 * 8, "{bytes} bytes cannot hold the brains");
}
