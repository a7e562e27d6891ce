//! Generated code as text for people.

use std::{panic, thread};

use fsm_dsl::codegen::{Destination, generate_for};
use fsm_dsl::ir::Program;
use fsm_dsl::source::Sources;

/// syn recurses, and on Windows the main thread has a megabyte.
const STACK_BYTES: usize = 256 << 20;

pub struct Options<'a> {
    pub runtime: &'a str,
    pub traces: bool,
}

pub fn readable(program: &Program, sources: &Sources, options: &Options) -> Result<String, String> {
    let write = || {
        let text = Destination::Text { traces: options.traces };
        let code = syn::parse_str(options.runtime)
            .map(|runtime| generate_for(text, program, sources, &runtime, Default::default()));
        let file = code
            .and_then(syn::parse2)
            .map_err(|cause| format!("the output is not Rust: {cause}"))?;
        Ok(with_gaps(&prettyplease::unparse(&file)))
    };
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, write);
        let outcome = thread.map_or_else(|_| Ok(write()), |thread| thread.join());
        outcome.unwrap_or_else(|cause| panic::resume_unwind(cause))
    })
}

/// Puts an empty line before each item that follows another.
fn with_gaps(code: &str) -> String {
    const OPENINGS: [&str; 9] =
        ["///", "#[", "pub ", "fn ", "impl", "mod ", "struct ", "enum ", "use "];
    let mut text = String::with_capacity(code.len());
    let mut previous = "";
    for line in code.lines() {
        let opens_item = OPENINGS.iter().any(|it| line.trim_start().starts_with(it));
        if opens_item && previous.ends_with(['}', ';']) && !previous.trim_start().starts_with("//")
        {
            text.push('\n');
        }
        text.extend([line, "\n"]);
        previous = line;
    }
    text
}
