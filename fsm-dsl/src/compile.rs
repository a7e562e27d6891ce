//! The front door: files in, diagnostics and a program out.

use std::path::Path;

use crate::analysis::lints;
use crate::diagnostic::{Diagnostic, Style, render};
use crate::ir::Program;
use crate::load::{Unit, load};
use crate::lower::lower;
use crate::source::{Loader, MemoryLoader, Sources};

#[derive(Debug)]
pub struct Compilation {
    pub sources: Sources,
    /// In order of file and place, with no repeats.
    pub diagnostics: Vec<Diagnostic>,
    /// There exactly if no diagnostic is an error.
    pub program: Option<Program>,
}

impl Compilation {
    /// Every diagnostic, as a terminal shows it.
    pub fn render(&self, style: Style) -> String {
        self.diagnostics.iter().map(|diagnostic| render(diagnostic, &self.sources, style)).collect()
    }
}

/// Compiles the files at `paths` and all that they import, as one program.
pub fn compile(paths: &[impl AsRef<Path>], loader: &dyn Loader) -> Compilation {
    let loaded = load(&paths.iter().map(AsRef::as_ref).collect::<Vec<_>>(), loader);
    check(loaded.sources, &loaded.units, loaded.diagnostics)
}

/// Compiles one file, called `main.fsm`, that imports nothing.
pub fn compile_text(text: &str) -> Compilation {
    compile(&["main.fsm"], &MemoryLoader::default().with("main.fsm", text))
}

/// Compiles files that are already parsed, adding to their diagnostics.
pub fn check(sources: Sources, units: &[Unit], mut diagnostics: Vec<Diagnostic>) -> Compilation {
    let (mut program, mut findings) = (None, Vec::new());
    if !units.iter().any(|unit| unit.file.damage.is_total) {
        let (lowered, mut found) = lower(units, &sources);
        findings.extend(found.extract_if(.., |it| it.code.is_lint()));
        diagnostics.extend(found);
        program = Some(lowered);
    }
    if let Some(program) = program.as_ref().filter(|_| !has_errors(&diagnostics)) {
        findings.extend(lints::check(program, &sources).diagnostics);
        diagnostics.extend(lints::apply_levels(&program.lint_scopes, findings));
    }
    let program = program.filter(|_| !has_errors(&diagnostics));
    sort_without_repeats(&mut diagnostics);
    Compilation { sources, diagnostics, program }
}

fn has_errors(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(Diagnostic::is_error)
}

/// A machine that is used twice is checked twice, and so gives its findings twice.
fn sort_without_repeats(diagnostics: &mut Vec<Diagnostic>) {
    fn key(diagnostic: &Diagnostic) -> impl Ord {
        let Diagnostic { span, code, message, .. } = diagnostic;
        (span, code, message)
    }
    diagnostics.sort_by(|a, b| key(a).cmp(&key(b)).then(b.severity.cmp(&a.severity)));
    diagnostics.dedup_by(|a, b| (a.span, a.code, &a.message) == (b.span, b.code, &b.message));
}
