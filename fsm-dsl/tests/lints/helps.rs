//! A help must lead to the right program. Each case in `helps/` has one mistake, and says where
//! the text of its help goes. The mended program must give no diagnostic, and its tests must pass.
//!
//! - A case starts with a comment in the first column. Unless it declares a machine, the text
//!   before its tests or claims is the body of `machine M`.
//! - `<<old => new>>` is an edit. Further `=> new` parts make further mended programs.
//! - In `new`, `$1` is the first text in backticks of the real help, and `$1"a""b"` is that text
//!   with `a` and `b` in place of each `…`.
//! - Each text that is more than a word must be used, or else be listed in the comment.

use std::fs;
use std::path::Path;

use fsm_dsl::compile_text;
use fsm_dsl::diagnostic::{Diagnostic, Style};
use fsm_interpreter::testing::run_test;
use proc_macro2::{TokenStream, TokenTree};

use crate::marked::{cases_in, files_in, without_marks};

/// Each string with a backtick in these folders must be shown by a case.
const AUDITED: [&str; 2] = ["src/lower", "src/analysis/lints"];
/// Its helps offer no text, and the macro's tests show its messages.
const EXEMPT: &str = "rust_names.rs";

/// The program with the `version`th text of each edit, where 0 is the mistake.
fn program(case: &str, version: usize, offers: &[&str]) -> String {
    let mut pieces = case.split("<<");
    let mut text = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let (edit, rest) = piece.split_once(">>").unwrap();
        text += &filled(edit.split("=>").take(version + 1).last().unwrap().trim(), offers);
        text += rest;
    }
    if case.contains("machine ") {
        return text;
    }
    let end = text.find("\ntest ").or(text.find("\nclaim "));
    let (body, tests) = text.split_at(end.unwrap_or(text.len()));
    format!("machine M {{\n{body}\n}}{tests}")
}

fn filled(template: &str, offers: &[&str]) -> String {
    let mut pieces = template.split('$');
    let mut text = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let (number, mut rest) =
            piece.split_at(piece.find(|it: char| !it.is_ascii_digit()).unwrap_or(piece.len()));
        let offer = offers.get(number.parse::<usize>().unwrap() - 1).unwrap_or(&"NOT OFFERED");
        let mut offer = (*offer).to_owned();
        while let Some((filling, after)) = rest.strip_prefix('"').and_then(|it| it.split_once('"'))
        {
            (offer, rest) = (offer.replacen('…', filling, 1), after);
        }
        text += &(offer + rest);
    }
    text
}

/// Returns the help of the mistake.
fn check(title: &str, case: &str) -> Result<String, String> {
    let wrong = program(case, 0, &[]);
    let compilation = compile_text(&wrong);
    let shown = compilation.render(Style::Plain);
    let [Diagnostic { help: Some(help), fix, .. }] = &compilation.diagnostics[..] else {
        return Err(format!("expected one diagnostic with a help:\n{shown}"));
    };
    let offers: Vec<&str> = help.split('`').skip(1).step_by(2).collect();
    for (offer, number) in offers.iter().zip(1..) {
        let is_word = offer.chars().all(|it| it.is_alphanumeric() || it == '_');
        if !is_word && ![title, case].iter().any(|it| it.contains(&format!("${number}"))) {
            return Err(format!("`{offer}` is not tried:\n{shown}"));
        }
    }
    let edits = case.split("<<").skip(1).map(|it| it.split(">>").next().unwrap());
    let versions = edits.map(|edit| edit.matches("=>").count()).max().unwrap_or(0);
    let mut mended: Vec<String> = (1..=versions).map(|it| program(case, it, &offers)).collect();
    mended.extend(fix.iter().map(|fix| {
        let range = fix.span.range();
        [&wrong[..range.start], &fix.replacement, &wrong[range.end..]].concat()
    }));
    assert!(!mended.is_empty(), "{title} mends nothing");
    for text in mended {
        let compilation = compile_text(&text);
        if !compilation.diagnostics.is_empty() {
            return Err(format!("{shown}leads to\n{}", compilation.render(Style::Plain)));
        }
        let program = compilation.program.unwrap();
        if let Some(test) = program.tests.iter().find(|test| run_test(&program, test).is_err()) {
            return Err(format!("{shown}fails the test {:?} as\n{text}", test.name));
        }
    }
    Ok(help.clone())
}

#[test]
fn each_help_leads_to_the_right_program() {
    let (mut page, mut failures) = (String::new(), String::new());
    for (_, title, case) in cases_in("tests/lints/helps") {
        match check(&title, &case) {
            Ok(help) => page += &format!("{title}\n    {help}\n"),
            Err(failure) => failures += &format!("==== {title}\n{failure}\n"),
        }
    }
    assert!(failures.is_empty(), "{failures}");
    expect_test::expect_file!["snapshots/helps.txt"].assert_eq(&page);
}

/// A string counts as shown if it is part of a help that is applied above, or of any other line of
/// a diagnostic. So a new help that offers text fails here until it has a case.
#[test]
fn each_help_that_offers_text_has_a_case() {
    let mut shown = Vec::new();
    let mut note = |text: &str, is_applied: bool| {
        for Diagnostic { message, label, related, notes, help, .. } in
            compile_text(text).diagnostics
        {
            shown.extend(
                [message, label].into_iter().chain(notes).chain(help.filter(|_| is_applied)),
            );
            shown.extend(related.into_iter().map(|(_, label)| label));
        }
    };
    cases_in("tests/lints/helps").iter().for_each(|it| note(&program(&it.2, 0, &[]), true));
    cases_in("tests/lints/cases").iter().for_each(|it| note(&without_marks(&it.2), false));
    files_in("../tests/corpus/diagnostics").iter().for_each(|it| note(&it.1, false));

    let mut strings = Vec::new();
    for folder in AUDITED {
        collect_from(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), &mut strings);
    }
    strings.retain(|it| it.contains('`'));
    assert!(strings.len() > 100);
    strings.retain(|template| !shown.iter().any(|text| fits(template, text)));
    assert!(strings.is_empty(), "no case shows these: {strings:#?}");
}

fn collect_from(path: &Path, strings: &mut Vec<String>) {
    if path.is_dir() {
        fs::read_dir(path).unwrap().for_each(|entry| collect_from(&entry.unwrap().path(), strings));
    } else if !path.ends_with(EXEMPT) {
        let text = fs::read_to_string(path).unwrap();
        let code: Vec<&str> =
            text.lines().filter(|it| !it.trim_start().starts_with("//")).collect();
        collect_strings(code.join("\n").parse().unwrap(), strings);
    }
}

fn collect_strings(tokens: TokenStream, strings: &mut Vec<String>) {
    for token in tokens {
        match token {
            TokenTree::Group(group) => collect_strings(group.stream(), strings),
            token => strings.extend(syn::parse2::<syn::LitStr>(token.into()).map(|it| it.value())),
        }
    }
}

/// Whether the parts of a format string between its arguments appear in `text`, in order.
fn fits(template: &str, text: &str) -> bool {
    let template = template.replace("{{", "").replace("}}", "");
    let text = text.replace(['{', '}'], "");
    let mut parts = template.split(['{', '}']).step_by(2);
    parts.try_fold(&*text, |rest, part| Some(rest.split_once(part)?.1)).is_some()
}
