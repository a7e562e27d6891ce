//! At each limit a program compiles, and past it there is one `limit` error. The later stages meet
//! such programs in `fuzz/tests/extremes.rs`.

use fsm_dsl::diagnostic::Style;
use fsm_dsl::limits::{
    FILE_BYTES, FILES, INTERFACES, NAMED_INTERFACES, NESTING, QUEUED_EVENTS, STATES,
};
use fsm_dsl::source::MemoryLoader;
use fsm_dsl::{Compilation, compile, compile_text};

use crate::{assert_snapshot, errors};

fn check(name: &str, limit: usize, far_past: usize, make: impl Fn(usize) -> Compilation) {
    let at_limit = make(limit);
    assert!(at_limit.program.is_some(), "{}", at_limit.render(Style::Plain));
    let refused = [make(limit + 1), make(far_past)];
    for compilation in &refused {
        let codes: Vec<_> = errors(compilation).iter().map(|error| error.code.name()).collect();
        assert_eq!(codes, ["limit"]);
    }
    assert_snapshot(&format!("limit_{name}"), &refused[0].render(Style::Plain));
}

fn with_guard(guard: String) -> Compilation {
    compile_text(&format!("machine M {{ input a: bool; state S {{\nwhen {guard} -> S;\n}} }}"))
}

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

#[test]
fn brackets() {
    check("brackets", NESTING, 50_000, |n| {
        with_guard(format!("{}a{}", "(".repeat(n), ")".repeat(n)))
    });
}

#[test]
fn prefixes() {
    check("prefixes", NESTING, 50_000, |n| with_guard(format!("{}a", "!".repeat(n))));
}

fn with_sequence(steps: &str) -> Compilation {
    let declarations = "input a: bool; event E; on E {}";
    compile_text(&format!("machine M {{ {declarations} state S {{ do {{\n{steps}}} }} }}"))
}

/// The state and the end of its `do` count too.
#[test]
fn waits() {
    check("waits", STATES - 2, 50_000, |n| with_sequence(&"wait 1s;\n".repeat(n)));
}

#[test]
fn ways_between_waits_are_not_multiplied() {
    let skippable =
        "while a { if a { break; } if a { raise E; raise E; raise E; wait 1s; } wait 2s; }\n";
    let compilation = with_sequence(&skippable.repeat(100));
    let program = compilation.program.as_ref().expect("it is within the limits");
    assert_eq!(program.machines.values().next().unwrap().queue_length, 3);

    let compilation = with_sequence(&skippable.repeat(2000));
    let codes: Vec<_> = errors(&compilation).iter().map(|error| error.code.name()).collect();
    assert_eq!(codes, ["limit"]);
}

#[test]
fn interfaces() {
    check("interfaces", INTERFACES, 5000, |n| {
        compile_text(&numbered(n, |it| format!("interface I{it} {{}}\n")))
    });
}

#[test]
fn included_interfaces() {
    check("included_interfaces", NAMED_INTERFACES, 1000, |n| {
        let chain = numbered(n - 1, |it| format!("interface I{}: I{it} {{}}\n", it + 1));
        compile_text(&format!("interface I0 {{}}\n{chain}"))
    });
}

#[test]
fn casts() {
    check("casts", NESTING, 50_000, |n| with_guard(format!("1{} > 0", " as f32".repeat(n))));
}

#[test]
fn blocks() {
    check("blocks", NESTING, 50_000, |n| {
        let (ifs, ends) = ("if a {\n".repeat(n - 1), "}".repeat(n));
        compile_text(&format!("machine M {{ input a: bool; state S; tick {{\n{ifs}{ends} }}"))
    });
}

#[test]
fn nested_states() {
    check("nested_states", NESTING, 50_000, |n| {
        let states = numbered(n, |i| format!("state S{i} {{\n"));
        compile_text(&format!("machine M {{\n{states}{} }}", "}".repeat(n)))
    });
}

#[test]
fn states() {
    check("states", STATES, 3 * STATES, |n| {
        compile_text(&format!("machine M {{\n{}}}", numbered(n, |i| format!("state S{i};\n"))))
    });
}

#[test]
fn machines_that_double() {
    check("doubling", 10, 27, |n| {
        let double = |i| format!("machine M{} {{ state A = M{i}; state B = M{i}; }}\n", i + 1);
        compile_text(&format!("machine M0 {{ state S; }}\n{}", numbered(n, double)))
    });
}

#[test]
fn queued_events() {
    check("queue", QUEUED_EVENTS, 5_000, |n| {
        compile_text(&format!(
            "machine M {{ event E; state S; enter {{\n{}}} }}",
            "raise E;\n".repeat(n)
        ))
    });
}

#[test]
fn files() {
    check("files", FILES, 1_000, |n| {
        let mut files = MemoryLoader::default().with(format!("{n}.fsm"), "");
        for i in 1..n {
            files = files.with(format!("{i}.fsm"), format!("import \"{}.fsm\";", i + 1));
        }
        compile(&["1.fsm"], &files)
    });
}

#[test]
fn bytes() {
    check("bytes", FILE_BYTES, 2 * FILE_BYTES, |n| {
        compile_text(&format!("//{}", "x".repeat(n - 2)))
    });
}
