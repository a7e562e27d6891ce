//! The formatter: its style, and what it must never change.

mod properties;
mod style;

fn format(text: &str) -> String {
    match fsm_cli::format::format("test.fsm", text.as_bytes()) {
        Ok(bytes) => String::from_utf8(bytes).unwrap(),
        Err(refusal) => panic!("{:#?}\n{text}", refusal.diagnostics),
    }
}
