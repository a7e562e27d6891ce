//! What the interpreter tells a tracer.

use fsm_dsl::diagnostic::Style;
use fsm_interpreter::testing::run_test_traced;
use fsm_runtime::trace::Trace;

/// Compares the lines that follow the start, with `(main.fsm:N)` cut to `(N)`.
#[track_caller]
fn check(body: &str, statements: &str, expected: &[&str]) {
    let text = format!(
        "enum Kind {{ Imp, Ogre }} type Id = u8; machine M {{ {body} }}
        machine Used {{ action hum(); tick {{ hum(); }} state Inner {{ when false -> Inner; }} }}
        test \"t\" for M {{ {statements} expect true; }}"
    );
    let compilation = fsm_dsl::compile_text(&text);
    let program = compilation.program.as_ref();
    let program = program.unwrap_or_else(|| panic!("{}", compilation.render(Style::Plain)));
    let mut lines = Vec::new();
    let mut keep = |trace: &Trace<'_>| lines.push(trace.kind.to_string().replace("main.fsm:", ""));
    run_test_traced(program, &program.tests[0], &compilation.sources, &mut keep).unwrap();
    let start = lines.iter().take_while(|line| *line == "start" || line.starts_with("enter"));
    assert_eq!(lines[start.count()..], *expected);
}

#[test]
fn a_transition_is_told_in_order() {
    check(
        "event Hit(by: Id, kind: Kind); event Ouch; action cry(at: distance);
        state Up { state A { exit { cry(far); } on Hit -> B { raise Ouch; } } } state B;",
        "send Hit(\"ann\", Kind::Ogre); stop;",
        &[
            "event Hit(\"ann\", Ogre)",
            "`on Hit -> B` (2): fired",
            "call cry(far)",
            "exit Up.A",
            "exit Up",
            "enter B",
            "event Ouch",
            "stop",
            "exit B",
        ],
    );
}

#[test]
fn a_false_guard_gives_its_values_and_its_first_false_part() {
    check(
        "param top: i32 = 200; param low: percent = 25%; input hp: i32 in 0..=top; input lit: bool;
        sensor near(kind: Kind): bool; var foe: Kind;
        state A { when (hp < low && (lit // by a torch
            || near(foe))) && elapsed > 1s -> A; }",
        "set hp = 10; step 2s;",
        &[
            "step 2s",
            "`hp` is 10",
            "`low` is 25%",
            "`lit` is false",
            "`foe` is Imp",
            "`near(foe)` is false",
            "`when (hp < low && (lit || near(foe))) && elapsed > 1s -> A` (3): \
             `(lit || near(foe))` is false",
        ],
    );
}

#[test]
fn timed_rules_tell_how_long_they_have_to_go() {
    check(
        "state A { after 1s {} every 3s {} when true for 5s {} after 4s -> A; }",
        "step 1s; step 500ms;",
        &[
            "step 1s",
            "`after 1s` (1): fired",
            "`every 3s` (1): 2s to go",
            "`when true for 5s` (1): 5s to go",
            "`after 4s -> A` (1): 3s to go",
            "step 500ms",
            "`after 1s` (1): has fired already",
            "`every 3s` (1): 1.5s to go",
            "`when true for 5s` (1): 4.5s to go",
            "`after 4s -> A` (1): 2.5s to go",
        ],
    );
}

#[test]
fn rules_that_a_hold_outranks_are_not_tried() {
    check(
        "when true -> A; when true -> B; state A; state B;",
        "step 1s;",
        &["step 1s", "`when true -> A` (1): holds"],
    );
}

#[test]
fn branches_get_verdicts_of_their_own() {
    check(
        "event E; var n: i32; choice C { if n > 0 -> B { n = 0; } } state B;
        initial A; state A { on E -> C; on E { n += 1; if n > 1 {} else if n == 1 -> C; } }",
        "send E;",
        &[
            "event E",
            "`n` is 0",
            "`if n > 0 -> B` (1): `n > 0` is false",
            "`on E -> C` (2): no branch is open",
            "`on E` (2): fired",
            "`n` is 1",
            "`if n > 1` (2): `n > 1` is false",
            "`n` is 1",
            "`if n == 1` (2): taken",
            "`n` is 1",
            "`if n > 0 -> B` (1): taken",
            "exit A",
            "enter B",
        ],
    );
}

#[test]
fn a_used_machine_is_traced_as_written() {
    check(
        "state A = Used;",
        "step 1s;",
        &["step 1s", "call hum()", "`when false -> Inner` (2): `false` is false"],
    );
}

#[test]
fn a_call_shows_the_values_inside_it() {
    check(
        "param top: i32 = 200; param reach: i32 = 3; input dx: i32; var hp: i32 in 0..=top;
        fn weak(within: i32) -> bool { hp < 50% && dx > within } state A { when weak(reach) -> A; }",
        "step 1s;",
        &[
            "step 1s",
            "`hp` is 0",
            "`dx` is 0",
            "`reach` is 3",
            "`when weak(reach) -> A` (2): `dx > within` is false",
        ],
    );
}

#[test]
fn a_tick_fires_when_it_jumps_and_a_loop_tells_when_it_is_capped() {
    check(
        "param laps: i32 = 4096; state A { tick { for _ in 0..laps {} for i in 0..=laps {} -> B; } } state B;",
        "step 1s;",
        &[
            "step 1s",
            "`for i in 0..=laps` (1): stopped after 4,096 times",
            "`tick` (1): fired",
            "exit A",
            "enter B",
        ],
    );
}
