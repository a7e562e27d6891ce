//! `UPDATE_EXPECT=1 cargo test -p fsm-cli --test cli explain` writes `docs/diagnostics.md` anew.

use std::fs;

use fsm_dsl::diagnostic::{Code, Severity};

use super::Project;

const SECTIONS: &str = include_str!("../../src/commands/explain.md");
const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/diagnostics.md");

/// The prose of a code's section, and each example with the line that introduces it.
fn section(code: Code) -> Vec<(String, String)> {
    let sections = format!("\n{}", SECTIONS.replace("\r\n", "\n"));
    let section = sections.split("\n## ").find_map(|it| it.strip_prefix(&format!("`{code}`\n")));
    let pieces: Vec<&str> = section.unwrap().split("```").collect();
    pieces.chunks_exact(2).map(|pair| (pair[0].to_owned(), pair[1].to_owned())).collect()
}

/// Checks the examples of a section, and returns it with the message under the wrong one.
fn checked_section(code: Code) -> String {
    let project = Project::with(&[]);
    let explained = project.fsm(&["explain", code.name()]);
    assert_eq!((explained.status, &*explained.stderr), (0, ""));
    let (mut page, mut kinds) = (format!("\n### `{code}`\n"), Vec::new());
    for (prose, block) in section(code) {
        page += &format!("{prose}```{block}```");
        let caption = prose.trim_end().lines().last().unwrap();
        let text = block.split_once('\n').unwrap().1;
        assert!(text.lines().all(|line| explained.stdout.contains(line)), "{explained:?}");
        let bytes: Vec<u8> = match caption.contains("Windows-1252") {
            true => text.chars().map(|it| u8::try_from(it).unwrap()).collect(),
            false => text.into(),
        };
        let name = caption.split('`').nth(1).unwrap_or("guard.fsm");
        fs::write(project.path(name), bytes).unwrap();
        let found = project.fsm(&["check", name, "--format", "json"]).stdout;
        if caption.starts_with("Wrong") {
            let finding: serde_json::Value = serde_json::from_str(&found).expect(&found);
            assert_eq!(finding["code"], code.name());
            let run = project.fsm(&["check", name]);
            let shown = run.stdout + &run.stderr;
            let message: Vec<&str> =
                shown.lines().take_while(|it| !it.is_empty()).map(str::trim_end).collect();
            page += &format!("\n\n```text\n{}\n```", message.join("\n"));
        } else {
            assert_eq!(found, "", "{code}");
        }
        kinds.push(caption[..5].to_owned());
    }
    assert_eq!(kinds[kinds.len() - 2..], ["Wrong", "Right"], "{code}");
    page + "\n"
}

#[test]
fn each_wrong_example_gives_its_code_each_right_one_nothing_and_the_docs_show_them() {
    let page = fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    let mut page = page.split("## Errors\n").next().unwrap().to_owned();
    for (heading, is_lint, severity) in [
        ("## Errors\n", false, Severity::Error),
        ("\n## Errors that can be allowed\n", true, Severity::Error),
        ("\n## Warnings\n", true, Severity::Warning),
    ] {
        page += heading;
        let codes =
            Code::ALL.iter().filter(|it| (it.is_lint(), it.severity()) == (is_lint, severity));
        page.extend(codes.map(|&it| checked_section(it)));
    }
    expect_test::expect_file![PAGE].assert_eq(&page);
}

#[test]
fn without_a_code_all_are_listed() {
    let run = Project::with(&[]).fsm(&["explain"]);
    let codes: Vec<&str> =
        run.stdout.lines().filter_map(|it| it.split_whitespace().nth(1)).collect();
    assert_eq!(codes, Code::ALL.iter().map(|it| it.name()).collect::<Vec<_>>());
}

#[test]
fn a_misspelt_code_is_a_wrong_call() {
    let run = Project::with(&[]).fsm(&["explain", "flickr"]);
    assert_eq!(run.status, 2);
    assert!(run.stderr.contains("similar value exists: 'flicker'"), "{run:?}");
}
