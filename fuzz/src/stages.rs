//! All that the tools do with a file, and what must hold of it.

use std::path::Path;
use std::{panic, thread};

use fsm_chart::{dot, mermaid, svg};
use fsm_cli::editor::{Analysis, occurrences};
use fsm_cli::format;
use fsm_dsl::diagnostic::{Diagnostic, Style};
use fsm_dsl::ir::{Program, TestStepKind};
use fsm_dsl::source::{FileId, MemoryLoader, Sources};
use fsm_dsl::{codegen, compile};
use fsm_interpreter::testing::run_test;
use quote::quote;

/// A longer file is not drawn, shown to the editor or read back: that is slow, and syn recurses
/// over a chain.
const LONGEST_SHORT_FILE: usize = 30_000;

pub struct Outcome {
    pub compiles: bool,
    pub diagnostics: Vec<Diagnostic>,
}

/// Panics if a stage does, or gives something wrong.
pub fn exercise(bytes: &[u8]) -> Outcome {
    let files = MemoryLoader::default()
        .with("main.fsm", bytes)
        .with("parts/melee.fsm", include_str!("../../tests/corpus/semantics/parts/melee.fsm"));
    let compilation = compile(&["main.fsm"], &files);
    let (sources, diagnostics) = (&compilation.sources, &compilation.diagnostics);
    assert_eq!(compilation.render(Style::Plain).is_empty(), diagnostics.is_empty());
    assert_eq!(compilation.program.is_none(), diagnostics.iter().any(Diagnostic::is_error));
    for fix in diagnostics.iter().filter_map(|diagnostic| diagnostic.fix.as_ref()) {
        assert!(sources.text(fix.span.file).get(fix.span.range()).is_some(), "{fix:?}");
    }
    let is_short = bytes.len() <= LONGEST_SHORT_FILE;
    match format::format("main.fsm", bytes) {
        Ok(once) => assert!(
            !is_short || format::format("main.fsm", &once).ok() == Some(once),
            "formatting does not settle"
        ),
        Err(refusal) => assert!(compilation.program.is_none(), "{:?}", refusal.diagnostics),
    }
    if let Some(program) = &compilation.program {
        back_ends(program, sources, is_short);
    }
    if is_short {
        editor(&files);
        compilation.program.iter().for_each(|program| diagrams(program, sources));
    }
    Outcome { compiles: compilation.program.is_some(), diagnostics: compilation.diagnostics }
}

fn back_ends(program: &Program, sources: &Sources, is_short: bool) {
    // Each option gets a share of the cases.
    let length = sources.text(FileId(0)).len();
    let options =
        codegen::Options { serde: length % 4 == 1, live: length % 4 == 2, record: length % 4 == 3 };
    let rust = codegen::generate(program, sources, &quote!(::fsm_runtime), options);
    if is_short && let Some(error) = syntax_error(&rust.to_string(), program) {
        panic!("the generated Rust does not parse: {error}");
    }
    // A `run` may rightly ask for any number of steps.
    let is_run = |kind: &TestStepKind| matches!(kind, TestStepKind::Run { .. });
    for test in
        program.tests.iter().filter(|test| !test.steps.iter().any(|step| is_run(&step.kind)))
    {
        drop(run_test(program, test));
    }
}

fn editor(files: &MemoryLoader) {
    let analysis = Analysis::new(Path::new("main.fsm"), files);
    let text = analysis.sources.text(FileId(0));
    analysis.outline().iter().for_each(|it| drop(analysis.detail(it)));
    // Each completion parses the file again.
    let places = if text.len() < 4_000 { 8 } else { 2 };
    for (offset, _) in text.char_indices().step_by(text.len() / places + 1) {
        drop((analysis.completions(offset, files), analysis.hover(offset)));
        drop(occurrences(&[&analysis], offset));
    }
}

fn diagrams(program: &Program, sources: &Sources) {
    // Layout is slow, and the last machine is most often the outermost.
    if let Some(machine) = program.machines.values().last() {
        let chart = fsm_dsl::chart::of(machine, sources);
        drop((dot(&chart), mermaid(&chart), svg(&chart)));
    }
}

/// syn is not what is tested, and needs far more stack than the compiler does.
fn syntax_error(rust: &str, program: &Program) -> Option<String> {
    on_stack(64 << 20, || {
        // The compiler leaves a host type's details to rustc.
        let mut types = program.host_types.values();
        types.try_for_each(|it| syn::parse_str::<syn::Type>(&it.rust).map(drop)).ok()?;
        syn::parse_file(rust).err().map(|error| error.to_string())
    })
}

/// Runs `work` on the stack that Rust gives a new thread by default.
pub fn on_small_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    on_stack(2 << 20, work)
}

fn on_stack<T: Send>(bytes: usize, work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(bytes).spawn_scoped(scope, work);
        worker.expect("a thread starts").join().unwrap_or_else(|cause| panic::resume_unwind(cause))
    })
}
