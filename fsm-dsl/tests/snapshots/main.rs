//! What the compiler makes of a program, so that a review sees what a change does to it.
//!
//! `UPDATE_EXPECT=1 cargo test -p fsm-dsl --test snapshots` writes the snapshots anew. To see what
//! lies behind a changed digest, compare the output of `fsm expand` before and after.

use std::path::{Path, PathBuf};
use std::{fs, io};

use expect_test::expect_file;
use fsm_dsl::codegen::{Options, generate};
use fsm_dsl::diagnostic::Style;
use fsm_dsl::ir::Program;
use fsm_dsl::legend::Legend;
use fsm_dsl::source::{Loader, Sources, normalise};
use quote::quote;

const NO_OPTIONS: Options = Options { serde: false, live: false, record: false };
const ALL_OPTIONS: Options = Options { serde: true, live: true, record: false };

/// Reads a folder as it is on every machine: with relative names, and Unix's line endings.
struct Folder(PathBuf);

impl Loader for Folder {
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(normalise(path))
    }

    fn read(&self, identity: &Path) -> io::Result<Vec<u8>> {
        Ok(fs::read_to_string(self.0.join(identity))?.replace("\r\n", "\n").into_bytes())
    }

    fn name(&self, _path: &Path, identity: &Path) -> String {
        identity.display().to_string().replace('\\', "/")
    }
}

struct Compiled(Program, Sources);

impl Compiled {
    fn new(folder: &Path, file: &str) -> Self {
        let mut compilation = fsm_dsl::compile(&[file], &Folder(folder.to_owned()));
        let program = compilation.program.take();
        let program = program.unwrap_or_else(|| panic!("{}", compilation.render(Style::Plain)));
        Self(program, compilation.sources)
    }

    fn case(name: &str) -> Self {
        Self::new(&in_package("tests/snapshots/cases"), &format!("{name}.fsm"))
    }

    /// The fingerprints of charts are left out, since the standard hasher may change with Rust.
    fn expansion(&self, options: Options) -> String {
        let Self(program, sources) = self;
        let code = generate(program, sources, &quote!(::fsm_lang), options).to_string();
        program.machines.values().fold(code, |code, machine| {
            code.replace(&Legend::of(machine, sources, false).chart[..16], "")
        })
    }
}

fn in_package(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn sorted_names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// FNV-1a.
fn digest(text: &str) -> u32 {
    text.bytes().fold(0x811C_9DC5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

#[test]
fn the_cases_lower_as_before() {
    for name in ["rules", "nesting"] {
        let Compiled(program, _) = Compiled::case(name);
        let machine = program.machines.values().find(|machine| machine.is_named).unwrap();
        expect_file![format!("cases/{name}.ir")].assert_eq(&program.print(machine));
    }
}

#[test]
fn the_cases_expand_as_before() {
    for (name, options) in [("rules", NO_OPTIONS), ("nesting", ALL_OPTIONS)] {
        let file = syn::parse_file(&Compiled::case(name).expansion(options)).unwrap();
        expect_file![format!("cases/{name}.expanded")].assert_eq(&prettyplease::unparse(&file));
    }
}

#[test]
fn the_corpus_expands_as_before() {
    let corpus = in_package("../tests/corpus");
    let mut lines = "no options, all options, file\n".to_owned();
    for folder in sorted_names(&corpus) {
        if folder == "diagnostics" || !corpus.join(&folder).is_dir() {
            continue;
        }
        for file in sorted_names(&corpus.join(&folder)).iter().filter(|it| it.ends_with(".fsm")) {
            let compiled = Compiled::new(&corpus.join(&folder), file);
            let [plain, full] = [NO_OPTIONS, ALL_OPTIONS].map(|it| digest(&compiled.expansion(it)));
            lines += &format!("{plain:08x} {full:08x} {folder}/{file}\n");
        }
    }
    expect_file!["corpus.digests"].assert_eq(&lines);
}
