//! The glossary and the editors' highlighting know every keyword.

use fsm_dsl::syntax::keywords;

fn assert_has_keywords(words: &[&str]) {
    let missing: Vec<_> = keywords::all().filter(|keyword| !words.contains(keyword)).collect();
    assert!(missing.is_empty(), "{missing:?}");
}

#[test]
fn the_glossary() {
    let lines = include_str!("../../src/editor/glossary.txt").lines();
    assert_has_keywords(&lines.filter_map(|line| line.split(" | ").next()).collect::<Vec<_>>());
}

#[test]
fn vim() {
    let lines = include_str!("../../../editors/neovim/syntax/fsm.vim").lines();
    let lists = lines.filter_map(|line| line.strip_prefix("syntax keyword fsmKeyword "));
    let words: Vec<_> = lists.flat_map(str::split_whitespace).collect();
    assert_has_keywords(&words);
    assert!(words.iter().all(|word| keywords::all().any(|keyword| keyword == *word)));
}

#[test]
fn textmate() {
    let lines = include_str!("../../../editors/vscode/syntaxes/fsm.tmLanguage.json").lines();
    let patterns = lines.filter_map(|line| line.trim().strip_prefix("\"match\":"));
    let words = patterns.flat_map(|pattern| pattern.split(|it: char| !it.is_ascii_alphabetic()));
    assert_has_keywords(&words.collect::<Vec<_>>());
}
