//! Calls of functions: what they cost to compile, and that they cost nothing to run.

use fsm_dsl::codegen::{Destination, Options, generate_for};
use fsm_dsl::compile_text;

fn codes(text: &str) -> Vec<&'static str> {
    compile_text(text).diagnostics.iter().map(|diagnostic| diagnostic.code.name()).collect()
}

/// `count` functions, each of which is `body` with the one before in place of `F`.
fn chain(count: usize, body: &str, calls: usize) -> String {
    let link = |n: usize| {
        format!("fn f{}(n: i32) -> i32 {{ {} }}\n", n + 1, body.replace('F', &format!("f{n}")))
    };
    let links: String = (0..count).map(link).collect();
    let ticks = format!("tick {{ x = f{count}(x); }}").repeat(calls);
    format!(
        "fn f0(n: i32) -> i32 {{ n }}\n{links}machine M {{ var x: i32; state A {{ {ticks} }} }}"
    )
}

#[test]
fn calls_nest_as_deep_as_brackets_do() {
    assert_eq!(codes(&chain(60, "F(n) + 1", 1)), [""; 0]);
    assert_eq!(codes(&chain(64, "F(n) + 1", 1)), ["limit"]);
    assert_eq!(codes(&chain(5000, "F(n) + 1", 1)), ["limit"]);
    assert_eq!(codes(&chain(10, "(((((((F(n))))))))", 1)), ["limit"]);
}

#[test]
fn calls_that_multiply_are_refused_once() {
    assert_eq!(codes(&chain(8, "F(n) + F(n)", 1)), [""; 0]);
    assert_eq!(codes(&chain(60, "F(n) + F(n)", 3)), ["limit"]);
}

#[test]
fn an_argument_that_is_read_twice_does_not_multiply() {
    assert_eq!(codes(&chain(60, "F(n * n)", 1)), [""; 0]);
    let lets = "let n = n * n;".repeat(2000);
    assert_eq!(codes(&chain(1, &format!("{lets} F(n)"), 1)), [""; 0]);
}

#[test]
fn a_long_chain_of_consts_fits_on_the_stack() {
    let links: String = (0..5000).map(|n| format!("const C{n}: i32 = C{} + 1;", n + 1)).collect();
    let program = compile_text(&format!("{links} const C5000: i32 = 0;")).program.unwrap();
    let first = program.consts.iter().find(|it| it.name.text == "C0").unwrap();
    assert_eq!(program.show(first.value), "5000");
}

/// The code includes the quiet bounds and `next_wake`.
#[test]
fn a_guard_with_calls_becomes_the_code_of_one_that_is_written_out() {
    let code = |guard: &str| {
        let compilation = compile_text(&format!(
            "const LOW: i32 = 20;
            fn under(value: i32, limit: i32) -> bool {{ value < limit }}
            #[allow(unused)]
            machine M {{
                param most: i32 = 100;
                pushed input health: i32;
                sensor noise: i32 every 1s;
                fn weak(share: i32) -> bool {{ let limit = most / share; under(health, limit) }}
                state A {{
                    fn late(by: time) -> bool {{ elapsed > by }}
                    when {guard} -> B;
                }}
                state B {{ after 1s -> A; }}
            }}"
        ));
        let (program, sources) = (compilation.program.unwrap(), compilation.sources);
        let (to, runtime) = (Destination::Text { traces: false }, "fsm_lang".parse().unwrap());
        let code = generate_for(to, &program, &sources, &runtime, Options::default()).to_string();
        // The docs quote the text.
        let code = code.split_once("pub struct M").unwrap().1;
        code.split("# [doc")
            .map(|it| it.split_once("\"]").map_or(it, |it| it.1))
            .collect::<String>()
    };
    assert_eq!(
        code("weak(4) && late(2s) && under(noise, LOW)"),
        code("health < most / 4 && elapsed > 2s && noise < 20")
    );
    assert_ne!(code("weak(4)"), code("health < most / 5"));
}
