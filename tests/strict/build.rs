//! Writes machines as the text that the macro gives, and some also as calls of `fsm!`.

use fsm_dsl::codegen::Options;
use fsm_random::Knobs;
use fsm_test_support::{case_files, compile_file, corpus_folders, CaseFile};
use fsm_test_support::{setting, tests_folder, write_output};

/// Those of the corpus that are checked unless `FSM_MACHINES` is set.
const SAMPLE: [&str; 8] = [
    "defer.fsm",
    "suspend.fsm",
    "function_details.fsm",
    "sequence_ways.fsm",
    "patroller.fsm",
    "temple_boss.fsm",
    "jumps.fsm",
    "operands.fsm",
];

fn main() {
    let (awkward, corpus) = (tests_folder().join("api/files"), corpus_folders());
    for folder in corpus.iter().chain([&awkward]) {
        println!("cargo::rerun-if-changed={}", folder.display());
    }
    println!("cargo::rerun-if-env-changed=FSM_MACHINES");
    let machines = setting("FSM_MACHINES", 0);
    let corpus = corpus.iter().flat_map(|folder| case_files(folder));
    let corpus =
        corpus.filter(|it| machines > 0 || SAMPLE.iter().any(|name| it.path.ends_with(name)));
    let random = (0..machines.max(2)).map(|seed| {
        let source = fsm_random::source(seed, Knobs::for_seed(seed));
        let path = write_output(&format!("{seed}.fsm"), &source);
        CaseFile { module: format!("seed_{seed}"), path }
    });
    let (mut called, mut expanded) = (String::new(), String::new());
    for CaseFile { module, path } in case_files(&awkward).into_iter().chain(corpus).chain(random) {
        let has_extras = module == "seed_0" || path.ends_with("roster.fsm");
        let (program, sources) = compile_file(&path);
        let code = fsm_dsl::codegen::generate(
            &program,
            &sources,
            &quote::quote!(::fsm_lang),
            Options { serde: has_extras, live: has_extras, record: has_extras },
        );
        let text = prettyplease::unparse(&syn::parse2(code).expect("generated code is Rust"));
        let copy = write_output(&format!("{module}.rs"), &text);
        let head = format!("/// One file.\npub mod {module}");
        expanded += &format!("{head} {{ include!({copy:?}); }}\n");
        if path.starts_with(&awkward) && !path.ends_with("names.fsm") {
            called += &format!("{head} {{ fsm_lang::fsm!({path:?}); }}\n");
        }
    }
    write_output("called.rs", &called);
    write_output("expanded.rs", &expanded);
}
