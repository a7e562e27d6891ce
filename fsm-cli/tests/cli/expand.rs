use std::fs;
use std::process::Command;

use fsm_test_support::tests_folder;

use crate::test::GUARD;
use crate::{MISSPELT, Project, Run};

const GAME: &str = r#"
#![deny(warnings)]
mod bare;
mod traced;

struct Body(f32);

impl traced::guard::Host for Body {
    fsm_runtime::log_traces!(println, all);
    fn player(&self) -> f32 { self.0 }
    fn shoot(&mut self, _: i32) {}
    fn shout(&mut self) {}
}

impl bare::guard::Host for Body {
    fn player(&self) -> f32 { self.0 }
    fn shoot(&mut self, _: i32) {}
    fn shout(&mut self) { println!("heard"); }
}

fn main() {
    let dt = fsm_runtime::Time::from_secs(1);
    let mut brain = traced::guard::Guard::start(&mut Body(0.0), 0);
    let host: &mut dyn traced::guard::Host = &mut Body(14.0);
    brain.step(host, dt);
    bare::guard::Guard::start(&mut Body(0.0), 0).step(&mut Body(5.0), dt);
}
"#;

/// A folder with the runtime, built as `libfsm_runtime.rlib`.
fn with_runtime(files: &[(&str, &str)]) -> Project {
    let project = Project::with(files);
    let source = tests_folder().join("../fsm-runtime/src/lib.rs");
    rustc(&project, &["--crate-type=lib", "--crate-name=fsm_runtime", source.to_str().unwrap()]);
    project
}

fn rustc(project: &Project, arguments: &[&str]) {
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    let run = Run::of(rustc.current_dir(project.path("")).arg("--edition=2024").args(arguments));
    assert_eq!(run.status, 0, "{}", run.stderr);
}

fn expand(project: &Project, arguments: &[&str], output: &str) -> String {
    let run = project.fsm(&[&["expand", "--crate", "::fsm_runtime"], arguments].concat());
    assert_eq!(run.status, 0, "{}", run.stderr);
    fs::write(project.path(output), &run.stdout).unwrap();
    run.stdout
}

fn build_and_run(project: &Project, arguments: &[&str]) -> Run {
    let common = ["--extern=fsm_runtime=libfsm_runtime.rlib", "-o", "built.exe"];
    rustc(project, &[&common, arguments].concat());
    Run::of(&mut Command::new(project.path("built.exe")))
}

#[test]
fn the_output_builds_on_the_runtime_alone_with_tracing_and_without() {
    let project = with_runtime(&[("guard.fsm", GUARD), ("main.rs", GAME)]);
    expand(&project, &["guard.fsm"], "traced.rs");
    let bare = expand(&project, &["guard.fsm", "--no-tracing"], "bare.rs");
    assert!(!bare.to_lowercase().contains("trace"), "{bare}");
    assert!(bare.contains("\n                if Host::player(host) <= 10.0 {\n"), "{bare}");
    let expected = "\
Guard: start
Guard: enter Idle
Guard: step 1s
Guard: `player` is 14
Guard: `when player within 10 -> Attack` (guard.fsm:8): `player within 10` is false
heard
";
    assert_eq!(build_and_run(&project, &["main.rs"]).stdout, expected);
}

#[test]
fn the_printed_tests_of_the_corpus_pass() {
    let names = ["choices", "host_types", "keywords", "numbers", "regions", "sustained"];
    let modules: String = names.map(|it| format!("mod {it}; mod bare_{it};")).concat();
    let project = with_runtime(&[("lib.rs", &modules)]);
    let mut tests = 0;
    for name in names {
        let path = tests_folder().join(format!("corpus/semantics/{name}.fsm"));
        let path = path.to_str().unwrap();
        expand(&project, &[path], &format!("{name}.rs"));
        expand(&project, &[path, "--no-tracing"], &format!("bare_{name}.rs"));
        tests += 2 * project.fsm(&["test", path]).stdout.matches("... ok\n").count();
    }
    let run = build_and_run(&project, &["--test", "lib.rs"]);
    assert!(tests > 50 && run.stdout.contains(&format!("ok. {tests} passed;")), "{run:?}");
}

#[test]
fn an_error_prints_no_code() {
    let project = Project::with(&[("a.fsm", MISSPELT), ("b.fsm", GUARD)]);
    let run = project.fsm(&["expand", "a.fsm"]);
    assert_eq!((run.status, &*run.stdout), (1, ""));
    assert!(run.stderr.starts_with("error[unknown_name]"));
    assert_eq!(project.fsm(&["expand", "b.fsm", "--crate", "a b"]).status, 2);
}

#[test]
fn a_comment_keeps_its_marks_of_direction_and_builds() {
    let text = "/// \u{202B}שומר\u{202C}\nmachine M { /** \u{2067}a\n b */ final Over; }";
    let project = with_runtime(&[("m.fsm", text)]);
    assert!(expand(&project, &["m.fsm"], "lib.rs").contains(r#"#[doc = " \u{202b}שומר\u{202c}"]"#));
    rustc(&project, &["--extern=fsm_runtime=libfsm_runtime.rlib", "--crate-type=lib", "lib.rs"]);
}

#[test]
fn text_that_would_fill_the_memory_is_refused() {
    let repeat = |count, piece: fn(u32) -> String| (0..count).map(piece).collect::<String>();
    let part =
        format!("machine U {{ action a; state A {{ enter {{ {} }} }} }}", "a();".repeat(999));
    let uses = repeat(99, |n| format!("state S{n} = U {{ after 1s -> S{}; }}", (n + 1) % 99));
    let many = repeat(4000, |n| format!("machine M{n} {{ final Over; }}\n"));
    for text in [format!("{part} machine M {{ {uses} }}"), many] {
        let run = Project::with(&[("a.fsm", &text)]).fsm(&["expand", "a.fsm"]);
        assert_eq!((run.status, &*run.stdout), (1, ""));
        assert!(run.stderr.contains("error[limit]") && run.stderr.contains("expand"), "{run:?}");
    }
}
