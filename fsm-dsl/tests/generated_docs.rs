//! What rustdoc shows of generated code.

use fsm_dsl::codegen::{Options, generate};
use proc_macro2::{TokenStream, TokenTree};

const GUARD: &str = "enum Mood { Calm, Angry }
    type Target = u32;
    /// Keeps a door.
    machine Guard {
        param top: i32 = 100;
        param sight: f32 = top as f32 /* ``` */ / 8;
        variant Sniper { top = 40; sight = 30; }
        /// Hit points.
        input health: i32 in 0..=top;
        pushed input player: distance;
        sensor sees: bool every 100ms;
        sensor hears(range: f32): u32 in 1..;
        private event Blink;
        event Noise(loudness: f32, type: Target);
        action turn();
        action wave();
        var mood: Mood = Mood::Angry;
        var foe: Target;
        state Alive {
            exit { turn(); turn(); }
            state Patrol { on Noise -> Look; }
            state Look { after 1s -> Dead { turn(); } }
        }
        final Dead;
    }";

/// The text of each `#[doc = …]`, a line each.
fn doc_lines(tokens: TokenStream) -> String {
    let of_token = |token| {
        let TokenTree::Group(group) = token else { return String::new() };
        let inside: Vec<_> = group.stream().into_iter().map(|it| it.to_string()).take(3).collect();
        match &inside[..] {
            [doc, equals, text] if doc == "doc" && equals == "=" => {
                format!("{}\n", text.trim_start_matches('r').trim_matches('"').trim())
            }
            _ => doc_lines(group.stream()),
        }
    };
    tokens.into_iter().map(of_token).collect::<String>().replace("\\'", "'")
}

#[test]
fn the_docs_say_how_to_run_the_machine_and_what_each_declaration_asks_of_the_game() {
    let compilation = fsm_dsl::compile_text(GUARD);
    let (program, runtime) = (compilation.program.unwrap(), quote::quote!(::fsm_lang));
    let code = generate(&program, &compilation.sources, &runtime, Options::default());
    expect_test::expect_file!["generated_docs.txt"].assert_eq(&doc_lines(code));
}
