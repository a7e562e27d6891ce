//! Every file of the corpus parses, but for those that mark a syntax error.

use std::fs;
use std::path::{Path, PathBuf};

use fsm_dsl::source::FileId;
use fsm_dsl::syntax::tree::ItemKind;

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

#[test]
fn the_corpus_parses() {
    let files = files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/corpus"));
    assert!(files.len() > 100);
    for path in files.iter().filter(|path| path.extension().is_some_and(|it| it == "fsm")) {
        let text = fs::read_to_string(path).unwrap();
        let (_, errors) = fsm_dsl::syntax::parse(FileId(0), &text);
        let is_reserved_name = path.to_string_lossy().contains("reserved");
        let marked = if is_reserved_name { 0 } else { text.matches("//~ syntax").count() };
        assert_eq!(errors.len(), marked, "{}: {errors:#?}", path.display());
    }
}

#[test]
fn a_raw_string_may_hold_quotes_and_braces() {
    let text = r####"machine M { state S; } test r##"a "# } \é"## for M { expect in(S); }"####;
    let (file, errors) = fsm_dsl::syntax::parse(FileId(0), text);
    assert_eq!(errors, []);
    let ItemKind::Test(test) = &file.items[1].kind else { panic!("the second item is no test") };
    assert_eq!(test.name.value, r##"a "# } \é"##);
}
