//! Lists the corpus for `corpus.rs`, and compiles the random machines of `properties/`.

mod adapter;

use std::env;
use std::path::PathBuf;

use fsm_dsl::codegen::Options;
use fsm_random::{Knobs, Rng};
use fsm_test_support::patch::{patched, subject};
use fsm_test_support::{CaseFile, DEFAULT_MACHINES, case_files, corpus_folders};
use fsm_test_support::{compile_text, setting, write_output};

fn main() {
    for name in ["FSM_EXTRA_CASES", "FSM_FIRST_SEED", "FSM_MACHINES"] {
        println!("cargo::rerun-if-env-changed={name}");
    }
    write_output("corpus.rs", &corpus());
    write_output("random.rs", &random_machines());
}

fn corpus() -> String {
    let mut folders = corpus_folders();
    folders.extend(env::var_os("FSM_EXTRA_CASES").map(PathBuf::from));
    let (mut modules, mut rows) = (String::new(), String::new());
    for folder in &folders {
        println!("cargo::rerun-if-changed={}", folder.display());
        for CaseFile { module, path } in case_files(folder) {
            let path = path.canonicalize().expect("the file was just listed");
            modules += &format!("pub mod {module} {{ fsm_lang::fsm!({path:?}); }}\n");
            rows += &format!("({module:?}, {path:?}),\n");
        }
    }
    format!("{modules}pub const FILES: &[(&str, &str)] = &[\n{rows}];\n")
}

/// The sizes on both sides of each change of layout, and whether the ring has a clock.
const RINGS: [(usize, bool); 8] = [
    (32, false),
    (33, false),
    (64, true),
    (65, true),
    (128, true),
    (129, true),
    (256, false),
    (261, true),
];

fn random_machines() -> String {
    let first = setting("FSM_FIRST_SEED", 0);
    let seeds = first..first + setting("FSM_MACHINES", DEFAULT_MACHINES);
    let random = seeds.map(|seed| {
        (format!("seed_{seed}"), seed, fsm_random::source(seed, Knobs::for_seed(seed)))
    });
    let rings = RINGS.into_iter().filter(|_| first == 0).map(|(states, is_timed)| {
        (format!("ring_{states}"), states as u64, fsm_random::ring(states, is_timed))
    });
    let (mut modules, mut rows) = (String::new(), String::new());
    for (name, seed, unpatched) in random.chain(rings) {
        // The extras double the build time, so only some machines get them.
        let is_saved = seed % 4 == 0 && unpatched.len() < 20_000;
        let is_patched = is_saved && name.starts_with("seed");
        let source =
            if is_patched { patched(&unpatched, 14, &Rng::new(seed)) } else { unpatched.clone() };
        let mut add_module = |name: &str, options| {
            let code = write_output(&format!("{name}.rs"), &with_adapter(&source, options));
            modules += &format!("pub mod {name} {{ include!({code:?}); }}\n");
        };
        add_module(&name, Options { record: seed % 4 == 0, ..Options::default() });
        let saved = if is_saved {
            add_module(
                &format!("{name}_saved"),
                Options { serde: true, live: true, record: false },
            );
            let text = write_output(&format!("{name}_unpatched.fsm"), &unpatched);
            format!(".saved_as::<{name}_saved::subject::Subject>(include_str!({text:?}))")
        } else {
            String::new()
        };
        let source = write_output(&format!("{name}.fsm"), &source);
        rows += &format!(
            "Case::of::<{name}::subject::Subject>({name:?}, {seed}, include_str!({source:?})){saved},\n"
        );
    }
    format!("{modules}pub static CASES: &[Case] = &[\n{rows}];\n")
}

fn with_adapter(source: &str, options: Options) -> String {
    let (program, sources) = compile_text(source);
    let code = fsm_dsl::codegen::generate(&program, &sources, &quote::quote!(::fsm_lang), options);
    // Otherwise it is one line, which rustc would quote whole in an error. The text of a rule,
    // in a string, can hold a brace too, so lines end only between items.
    let code = code.to_string().replace(" ; ", " ;\n").replace(" } # [", " }\n# [");
    // The quiet path leaves no trace, so the tests ask for themselves whether a step takes it.
    let code = code.replace("fn fsm_is_quiet", "pub fn fsm_is_quiet");
    // No public method tells at which wait a `do` is.
    let code = code.replace("fn fsm_is_active", "pub fn fsm_is_active");
    let has_quiet_path =
        code.split("pub mod subject").nth(1).is_some_and(|it| it.contains("fsm_is_quiet"));
    let mut adapter = adapter::adapter(&program, subject(&program), has_quiet_path);
    if options.serde {
        adapter += adapter::RESTORABLE;
    }
    format!(
        "{code}
        #[allow(unused, clippy::all)]
        const _: () = {{ use crate::adapter_prelude::*; {adapter} }};\n"
    )
}
