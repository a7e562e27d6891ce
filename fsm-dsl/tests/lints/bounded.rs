//! Large and hard machines: the checker ends, and still finds a plain mistake at the far end.

use fsm_dsl::compile_text;

fn codes(members: &str) -> Vec<&'static str> {
    let compilation = compile_text(&format!("#[allow(unused)] machine M {{ {members} }}"));
    compilation.diagnostics.iter().map(|diagnostic| diagnostic.code.name()).collect()
}

fn repeated(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

#[test]
fn the_last_of_4000_states_is_checked() {
    let chain = repeated(3998, |n| {
        let back =
            if n == 0 { String::new() } else { format!("when x < {} -> S{};", n - 1, n - 1) };
        format!("state S{n} {{ {back} when x > {n} -> S{}; }}", n + 1)
    });
    let end =
        "state S3998 { when x > 5 -> End; when x > 6 -> End; } state End { when x > 7 -> S3998; }";
    assert_eq!(codes(&format!("input x: i32; {chain} {end}")), ["flicker", "shadowed_rule"]);
}

#[test]
fn the_last_of_1000_rules_is_checked() {
    let rules = repeated(1000, |n| format!("when x == {n} -> B;"));
    assert_eq!(
        codes(&format!("input x: i32; state A {{ {rules} when x == 999 -> B; }} final B;")),
        ["shadowed_rule"]
    );
}

#[test]
fn a_round_of_40_states_is_found() {
    let ring = repeated(40, |n| format!("state S{n} {{ when go -> S{}; }}", (n + 1) % 40));
    assert_eq!(codes(&format!("input go: bool; {ring}")), ["flicker"]);
}

/// Twelve pigeons do not fit in eleven holes, but a search has to try every way to see it.
#[test]
fn a_guard_too_hard_to_decide_gets_no_warning() {
    let pigeons = |count: usize| {
        let holes = count - 1;
        let inputs = repeated(count, |n| format!("input p{n}: i32;"));
        let housed = repeated(count, |n| {
            format!(" && (false{})", repeated(holes, |h| format!(" || p{n} == {h}")))
        });
        let apart = |a, b| repeated(holes, |h| format!(" && (p{a} != {h} || p{b} != {h})"));
        let alone = repeated(count, |a| repeated(a, |b| apart(a, b)));
        codes(&format!("{inputs} state A {{ when true{housed}{alone} -> B; }} final B;"))
    };
    assert_eq!(pigeons(4), ["impossible_guard"]);
    assert_eq!(pigeons(12), [""; 0]);
}

#[test]
fn long_flat_guards_and_chains_of_choices_fit_on_the_stack() {
    let guard = repeated(5000, |n| format!(" && (x != {n} || near)"));
    let choices =
        repeated(3000, |n| format!("choice C{n} {{ if x == {n} -> B; else -> C{}; }}", n + 1));
    let states =
        format!("state A {{ when near{guard} -> C0; }} final B; choice C3000 {{ else -> B; }}");
    assert_eq!(codes(&format!("input x: i32; input near: bool; {choices} {states}")), [""; 0]);
}

#[test]
fn states_that_all_lead_to_each_other_give_a_few_warnings() {
    let rules = |from| {
        repeated(30, |to| {
            if to == from { String::new() } else { format!("when a{from} == {to} -> S{to};") }
        })
    };
    let found = codes(&repeated(30, |n| format!("input a{n}: i32; state S{n} {{ {} }}", rules(n))));
    assert!(
        !found.is_empty() && found.len() <= 30 * 29 / 2 && found.iter().all(|it| *it == "flicker")
    );
}

#[test]
fn many_rules_may_hold_one_state() {
    let rules = repeated(60, |n| format!("when x == {n} -> Flee;"));
    let states = "state Fight; state Flee { when x == 59 -> Fight; }";
    assert_eq!(codes(&format!("input x: i32; {rules} {states}")), ["flicker"]);
}
