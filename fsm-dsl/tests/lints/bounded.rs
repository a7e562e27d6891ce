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

#[test]
fn the_last_of_1000_ifs_is_checked() {
    let ifs = repeated(1000, |n| format!("if x == {n} -> B;"));
    let chain = repeated(1000, |n| format!("if x == {n} {{ n = 1; }} else "));
    let rules = format!("after 1s {{ {ifs} if x == 999 -> B; }} after 2s {{ {chain} -> B; }}");
    assert_eq!(
        codes(&format!("input x: i32; var n: i32; state A {{ {rules} }} final B;")),
        ["dead_code"]
    );
}

#[test]
fn the_last_of_1000_finals_and_of_1000_handlers_is_checked() {
    let job = |n| {
        format!(
            "state S{n} {{ on done -> S{}; state W {{ on Hit {{ n = 1; }} after 1s -> F; }} final F; }}",
            n + 1
        )
    };
    let last = "state S1000 { state W { on Hit { a(); } after 1s -> F; } final F; }";
    let top =
        "event Hit; action a(); var n: i32; on Hit { n = 2; } state First { after 1s -> S0; }";
    assert_eq!(
        codes(&format!("{top} {} {last}", repeated(1000, job))),
        ["dead_end", "hidden_rule"]
    );
}

#[test]
fn each_of_30_whens_is_followed_to_its_sequel() {
    let sequel = |n| {
        format!(
            "when x == {n} -> A{n}; state A{n} {{ after 1s -> B{n}; }} state B{n} {{ after 1s -> Idle; }}"
        )
    };
    let found = codes(&format!("input x: i32; state Idle; {}", repeated(30, sequel)));
    assert_eq!(found, ["pulled_back"; 30]);
}

/// Each `if` doubles the ways through the step.
#[test]
fn a_step_with_too_many_ways_gets_no_warning() {
    let ways = |count: usize| {
        let inputs = repeated(count, |n| format!("input a{n}: bool;"));
        let raises = repeated(count, |n| format!("if a{n} {{ raise Back; }}"));
        let states =
            format!("state A {{ when go -> B; }} state B {{ enter {{ {raises} }} on Back -> A; }}");
        codes(&format!("input go: bool; private event Back; {inputs} {states}"))
    };
    assert_eq!(ways(3), ["flicker"]);
    assert_eq!(ways(100), [""; 0]);
}
