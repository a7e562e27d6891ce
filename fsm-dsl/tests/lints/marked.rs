//! Files that mark each finding with `//~ code` on its line.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use fsm_dsl::diagnostic::Style;
use fsm_dsl::source::MemoryLoader;
use fsm_dsl::{Compilation, compile, compile_text};

pub fn files_in(folder: &str) -> Vec<(String, String)> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|it| it == "fsm"));
    paths.sort();
    assert!(!paths.is_empty(), "{folder}");
    let read = |path: PathBuf| {
        let text = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        (path.file_name().unwrap().to_str().unwrap().to_owned(), text)
    };
    paths.into_iter().map(read).collect()
}

pub fn without_marks(text: &str) -> String {
    text.lines().flat_map(|line| [line.split(" //~").next().unwrap(), "\n"]).collect()
}

fn loader(folder: &str) -> MemoryLoader {
    let files = files_in(folder).into_iter();
    files.fold(MemoryLoader::default(), |loader, (name, text)| {
        loader.with(name, without_marks(&text))
    })
}

/// The source and its findings, for a snapshot.
fn page(title: &str, text: &str, compilation: &Compilation) -> String {
    let rendered = compilation.render(Style::Plain);
    let page = format!("==== {title}\n\n{}\n{rendered}", without_marks(text));
    page.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

/// Describes the case, unless its findings are exactly the marked ones.
fn mismatch(title: &str, text: &str, compilation: &Compilation) -> Option<String> {
    let marks =
        text.lines().zip(1..).filter_map(|(it, line)| Some((line, it.split_once("//~")?.1)));
    let marked: Vec<(usize, &str)> = marks
        .flat_map(|(line, codes)| codes.split_whitespace().map(move |code| (line, code)))
        .collect();
    let found = compilation.diagnostics.iter();
    let found: Vec<_> =
        found.map(|it| (compilation.sources.line_column(it.span).0, it.code.name())).collect();
    (found != marked).then(|| format!("{}marked {marked:?}\n\n", page(title, text, compilation)))
}

fn assert_snapshots(snapshots: BTreeMap<String, String>, mismatches: &[String]) {
    assert!(mismatches.is_empty(), "{}", mismatches.concat());
    for (name, pages) in snapshots {
        let path = format!("{}/tests/lints/snapshots/{name}.txt", env!("CARGO_MANIFEST_DIR"));
        expect_test::expect_file![path].assert_eq(&pages);
    }
}

#[test]
fn each_file_of_the_corpus_gives_what_it_marks() {
    let folder = "../tests/corpus/diagnostics";
    let loader = loader(folder).with("clean/hysteresis.fsm", "");
    let (mut snapshots, mut mismatches) = (BTreeMap::<String, String>::new(), Vec::new());
    for (name, text) in files_in(folder) {
        let compilation = compile(&[&name], &loader);
        mismatches.extend(mismatch(&name, &text, &compilation));
        if let Some(first) = compilation.diagnostics.first() {
            *snapshots.entry(format!("corpus_{}", first.code)).or_default() +=
                &page(&name, &text, &compilation);
        }
    }
    assert_snapshots(snapshots, &mismatches);
}

#[test]
fn near_misses_and_real_games_give_nothing() {
    for folder in ["diagnostics/clean", "games", "bench"].map(|it| format!("../tests/corpus/{it}"))
    {
        let loader = loader(&folder);
        for (name, _) in files_in(&folder) {
            assert_eq!(compile(&[&name], &loader).render(Style::Plain), "");
        }
    }
}

/// The file, the title and the text of each case. A case starts with a comment in the first column.
pub fn cases_in(folder: &str) -> Vec<(String, String, String)> {
    let mut cases = Vec::new();
    for (name, text) in files_in(folder) {
        for case in format!("\n{text}").split("\n// ").skip(1) {
            let (title, text) = case.split_once('\n').unwrap();
            cases.push((name.replace(".fsm", ""), title.to_owned(), text.trim_end().to_owned()));
        }
    }
    cases
}

#[test]
fn each_case_gives_what_it_marks() {
    let (mut snapshots, mut mismatches) = (BTreeMap::<String, String>::new(), Vec::new());
    for (name, title, text) in cases_in("tests/lints/cases") {
        let compilation = compile_text(&without_marks(&text));
        mismatches.extend(mismatch(&title, &text, &compilation));
        if !compilation.diagnostics.is_empty() {
            *snapshots.entry(name).or_default() += &page(&title, &text, &compilation);
        }
    }
    assert_snapshots(snapshots, &mismatches);
}

#[test]
fn only_a_denied_warning_withholds_the_program() {
    let text = "machine M { state Idle; }";
    assert!(compile_text(text).program.is_some());
    let denied = compile_text(&format!("#[deny(dead_end)] {text}"));
    assert!(denied.program.is_none() && denied.diagnostics[0].is_error());
}

#[test]
fn an_imported_file_is_checked_under_its_own_attributes() {
    let part = "machine Part { action a(); #[allow(unused)] action b(); final End; }";
    let user = "import \"part.fsm\"; #[allow(unused)] machine M { state A = Part { tick {} } }";
    let loader = MemoryLoader::default().with("part.fsm", part).with("main.fsm", user);
    let Compilation { sources, diagnostics, .. } = compile(&["main.fsm"], &loader);
    let found: Vec<_> = diagnostics
        .iter()
        .map(|it| (sources.name(it.span.file), sources.snippet(it.span)))
        .collect();
    assert_eq!(found, [("part.fsm", "a")]);
}
