//! The deepest programs that are allowed, and very long flat ones, pass through every stage on a
//! 2 MiB stack, also in a debug build.

use fsm_dsl::limits::{NESTING, STATES};
use fsm_fuzz::{exercise, on_small_stack};

/// A frame of 350 bytes for each element would overflow the stack.
const LONG: usize = 6_000;

fn machine(members: &str) -> String {
    format!(
        "machine M {{ input a: bool; input n: i32; event E; action act(x: i32); var v: i32;\n{members}\n}}
        test \"runs\" for M {{ set a = true; step 1s; send E; step 1s; expect v == v; }}"
    )
}

fn compiles(text: &str) {
    let outcome = on_small_stack(|| exercise(text.as_bytes()));
    assert!(outcome.compiles, "{:?}", outcome.diagnostics.iter().find(|it| it.is_error()));
}

fn is_refused(text: &str) {
    assert!(!on_small_stack(|| exercise(text.as_bytes())).compiles);
}

fn guard(condition: &str) -> String {
    machine(&format!("state A {{ when {condition} -> B; }} state B {{ when !a -> A; }}"))
}

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

#[test]
fn a_chain_of_ands() {
    compiles(&guard(&format!("{}a", "a && ".repeat(50_000))));
}

#[test]
fn a_chain_of_different_comparisons() {
    compiles(&guard(&(numbered(LONG, |i| format!("n == {i} ||")) + "a")));
}

#[test]
fn chains_of_arithmetic() {
    compiles(&guard(&format!("{}n > 0", "n + ".repeat(LONG))));
    compiles(&guard(&format!("{}1 > n", "1 * ".repeat(LONG))));
}

#[test]
fn a_chain_of_else_ifs() {
    let arms = numbered(LONG, |i| format!("if n == {i} {{ act(1); }} else"));
    compiles(&machine(&format!("state A {{ tick {{ {arms} {{ act(2); }} }} }}")));
}

#[test]
fn a_chain_of_lets() {
    let lets = numbered(LONG, |i| format!("let x{} = x{i} + 1;", i + 1));
    compiles(&machine(&format!("state A {{ tick {{ let x0 = n; {lets} v = x{LONG}; }} }}")));
}

#[test]
fn a_chain_of_params() {
    let params = numbered(LONG, |i| format!("param p{i}: i32 = p{} + 1;", i + 1));
    compiles(&machine(&format!(
        "{params} param p{LONG}: i32 = 0; state A {{ when n > p0 -> A; }}"
    )));
}

#[test]
fn a_chain_of_choices() {
    let choices = numbered(4_000, |i| {
        format!("choice C{i} {{ if n == {} -> A; else -> C{}; }}", i + 1, i + 1)
    });
    compiles(&machine(&format!("{choices} state A {{ on E -> C0; }} state C4000;")));
}

#[test]
fn a_chain_of_events() {
    let events = numbered(4_000, |i| format!("event E{i}; on E{i} {{ raise E{}; }}", i + 1));
    compiles(&machine(&format!("{events} event E4000; state A {{ on E {{ raise E0; }} }}")));
}

#[test]
fn a_ring_of_states() {
    let states = numbered(STATES, |i| format!("state S{i} {{ when a -> S{}; }}", (i + 1) % STATES));
    compiles(&machine(&states));
}

#[test]
fn many_rules_in_one_state() {
    let rules = numbered(1_000, |i| format!("when n == {i} -> B;"));
    compiles(&machine(&format!("state A {{ {rules} }} final B;")));
}

#[test]
fn many_regions() {
    let regions =
        numbered(1_000, |i| format!("state R{i} {{ state L{i} {{ after 1s -> L{i}; }} }}"));
    compiles(&machine(&format!("parallel P {{ {regions} }}")));
}

#[test]
fn a_chain_of_used_machines() {
    let chain = |length: usize| {
        let used = numbered(length, |i| format!("machine U{i} {{ state S = U{}; }}", i + 1));
        format!("{used} machine U{length} {{ state S; }} {}", machine("state A = U0;"))
    };
    compiles(&chain(NESTING - 2));
    is_refused(&chain(LONG));
}

#[test]
fn every_kind_of_nesting_at_once() {
    let depth = NESTING - 1;
    let value = format!("{}n{}", "n + n * abs(".repeat(depth), ")".repeat(depth));
    let condition = format!("{}a{}", "a || a && a == (".repeat(depth), ")".repeat(depth));
    let (ifs, ends) = ("if a {\n".repeat(depth - 1), "}".repeat(depth));
    let states = numbered(depth, |i| format!("state S{i} {{"));
    let rules = format!("when {condition} {{ {ifs} if {condition} {{ act({value}); }} {ends}");
    let text = machine(&format!("{states} {rules} {ends}"));
    compiles(&text);
    // Recovery has frames of its own, at each level that has a mistake.
    is_refused(&text.replace("state S", "? ; state S").replace("if a {", "? ; if a {"));
}

#[test]
fn long_mistakes() {
    is_refused(&guard(&format!("{}a", "a and ".repeat(LONG))));
    is_refused(&guard(&format!("{}a", "a.".repeat(LONG))));
    is_refused(&guard(&format!("{}n", "n < ".repeat(LONG))));
    is_refused(&format!("type T = {}u8;", "&".repeat(LONG)));
    is_refused(&"/*".repeat(LONG));
    is_refused(&"#[a]".repeat(LONG));
}
