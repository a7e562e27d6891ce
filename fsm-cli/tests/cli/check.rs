use serde_json::json;

use crate::{FINE, MISSPELT, Project};

const UNUSED: &str = "machine Idler {\n    input spare: bool;\n    final Over;\n}\n";

#[test]
fn a_fine_file_gives_nothing() {
    let run = Project::with(&[("a.fsm", FINE)]).fsm(&["check", "a.fsm", "--deny", "warnings"]);
    assert_eq!(run.parts(), (0, "", ""));
}

#[test]
fn an_error_shows_its_place_and_its_remedy() {
    let run = Project::with(&[("a.fsm", MISSPELT)]).fsm(&["check", "a.fsm"]);
    assert_eq!((run.status, &*run.stdout), (1, ""));
    for part in ["error[unknown_name]", "a.fsm:2:30", "-> Opne;", "did you mean `Open`?"] {
        assert!(run.stderr.contains(part), "no {part} in {}", run.stderr);
    }
    assert!(run.stderr.ends_with("\nfound 1 error\n"), "{}", run.stderr);
}

#[test]
fn json_is_one_object_a_line() {
    let project = Project::with(&[("a.fsm", MISSPELT), ("b.fsm", "machine {")]);
    let run = project.fsm(&["check", "--format", "json", "a.fsm", "b.fsm"]);
    assert_eq!((run.status, &*run.stderr), (1, ""));
    let findings = run.json();
    let expected = [
        ("severity", json!("error")),
        ("code", json!("unknown_name")),
        ("file", json!("a.fsm")),
        ("line", json!(2)),
        ("column", json!(30)),
        ("end_line", json!(2)),
        ("end_column", json!(34)),
        ("help", json!("did you mean `Open`?")),
    ];
    for (key, value) in expected {
        assert_eq!(findings[0][key], value, "{key}");
    }
    assert!(findings[0]["message"].as_str().unwrap().contains("`Opne`"));
    assert!(findings[0]["rendered"].as_str().unwrap().starts_with("error[unknown_name]"));
    assert_eq!((&findings[1]["code"], &findings[1]["file"]), (&json!("syntax"), &json!("b.fsm")));
}

#[test]
fn a_warning_fails_the_check_only_if_warnings_are_denied() {
    let project = Project::with(&[("a.fsm", UNUSED)]);
    let allowed = project.fsm(&["check", "a.fsm"]);
    assert_eq!(allowed.status, 0);
    assert!(allowed.stderr.starts_with("warning[unused]"), "{allowed:?}");
    let denied = project.fsm(&["check", "a.fsm", "--deny", "warnings"]);
    assert_eq!(denied.status, 1);
    assert!(denied.stderr.starts_with("error[unused]"), "{denied:?}");
}

#[test]
fn a_finding_in_a_shared_import_is_printed_once() {
    let project = Project::with(&[
        ("a.fsm", "import \"parts/door.fsm\";"),
        ("deep/b.fsm", "import \"../parts/door.fsm\";"),
        ("parts/door.fsm", MISSPELT),
    ]);
    assert_eq!(project.fsm(&["check", "--format", "json", "."]).json().len(), 1);
}

#[test]
fn files_do_not_see_each_other() {
    let project = Project::with(&[("a.fsm", FINE), ("b.fsm", FINE)]);
    assert_eq!(project.fsm(&["check", "."]).status, 0);
}

#[test]
fn a_wrong_call_exits_with_2() {
    let project = Project::with(&[("a.fsm", FINE)]);
    let calls: [&[&str]; 6] = [
        &[],
        &["chekc", "a.fsm"],
        &["check"],
        &["test"],
        &["check", "a.fsm", "--deny", "everything"],
        &["check", "a.fsm", "--format", "xml"],
    ];
    for call in calls {
        let run = project.fsm(call);
        assert_eq!((run.status, &*run.stdout), (2, ""), "{call:?}");
        assert!(run.stderr.contains("--help"), "{run:?}");
    }
}
