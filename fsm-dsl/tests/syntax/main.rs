//! From bytes to the tree: mistakes, recovery, encodings and limits.
//!
//! `UPDATE_EXPECT=1 cargo test -p fsm-dsl --test syntax` writes the snapshots anew.

mod corpus;
mod encodings;
mod hints;
mod host_types;
mod limits;
mod recovery;

use fsm_dsl::Compilation;
use fsm_dsl::diagnostic::{Diagnostic, Fix};

fn errors(compilation: &Compilation) -> Vec<&Diagnostic> {
    compilation.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).collect()
}

/// Each error as `line code`.
fn summary(compilation: &Compilation) -> Vec<String> {
    let line = |error: &Diagnostic| compilation.sources.line_column(error.span).0;
    errors(compilation).iter().map(|error| format!("{} {}", line(error), error.code)).collect()
}

fn apply(fix: &Fix, text: &str) -> String {
    let mut text = text.to_owned();
    text.replace_range(fix.span.range(), &fix.replacement);
    text
}

fn assert_snapshot(name: &str, actual: &str) {
    let path = format!("{}/tests/syntax/snapshots/{name}.txt", env!("CARGO_MANIFEST_DIR"));
    expect_test::expect_file![path].assert_eq(actual);
}
