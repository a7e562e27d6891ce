use std::fs;

use crate::Project;

const MESSY: &str = "machine M{state A;}";
const TIDY: &str = "machine M {\n    state A;\n}\n";
const BROKEN: &str = "machine M{state ;}";

#[test]
fn a_broken_file_is_left_alone_and_stops_no_other() {
    let project = Project::with(&[("a.fsm", BROKEN), ("b.fsm", MESSY), ("c.txt", MESSY)]);
    let run = project.fsm(&["fmt", "."]);
    assert!(run.status == 1 && run.stderr.contains("a.fsm:1:17"), "{run:?}");
    assert_eq!(["a.fsm", "b.fsm", "c.txt"].map(|name| project.read(name)), [BROKEN, TIDY, MESSY]);
    assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 3);
}

#[test]
fn check_shows_the_differences_and_writes_nothing() {
    let project = Project::with(&[("a.fsm", "machine M {\nstate A;\n}\n"), ("b.fsm", TIDY)]);
    let run = project.fsm(&["fmt", "--check", "a.fsm", "b.fsm"]);
    let diff =
        "--- a.fsm\n+++ a.fsm\n@@ -1,3 +1,3 @@\n machine M {\n-state A;\n+    state A;\n }\n";
    assert_eq!(run.parts(), (1, diff, "`fsm fmt` would change 1 file\n"));
    assert_ne!(project.read("a.fsm"), TIDY);
    assert_eq!(project.fsm(&["fmt", "--check", "b.fsm"]).parts(), (0, "", ""));
}

#[test]
fn standard_input_goes_to_standard_output() {
    let project = Project::with(&[]);
    assert_eq!(project.fsm_with_input(&["fmt"], MESSY).parts(), (0, TIDY, ""));
    assert_eq!(project.fsm_with_input(&["fmt", "-"], TIDY).parts(), (0, TIDY, ""));
    assert_eq!(project.fsm_with_input(&["fmt", "--check"], MESSY).status, 1);
    let run = project.fsm_with_input(&["fmt"], BROKEN);
    assert_eq!((run.status, &*run.stdout), (1, ""));
    assert!(run.stderr.contains("<stdin>:1:17"), "{run:?}");
}

#[test]
fn a_missing_path_is_a_wrong_call() {
    let project = Project::with(&[("a.fsm", MESSY)]);
    assert_eq!(project.fsm(&["fmt", "a.fsm", "b.fsm"]).status, 2);
    assert_eq!(project.read("a.fsm"), MESSY);
}

#[test]
fn a_read_only_file_fails_only_if_it_needs_a_change() {
    let project = Project::with(&[("a.fsm", MESSY), ("b.fsm", TIDY)]);
    for path in ["a.fsm", "b.fsm"].map(|name| project.path(name)) {
        let mut permissions = fs::metadata(&path).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(path, permissions).unwrap();
    }
    let run = project.fsm(&["fmt", "a.fsm", "b.fsm"]);
    assert_eq!(run.parts(), (1, "", "error: cannot write `a.fsm`: it is read-only\n"));
    assert_eq!(project.read("a.fsm"), MESSY);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept_and_a_reader_sees_the_old_file_whole() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = Project::with(&[("real", MESSY)]);
    let (real, link) = (project.path("real"), project.path("link.fsm"));
    symlink("real", &link).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o754)).unwrap();
    let reader = fs::File::open(&real).unwrap();

    assert_eq!(project.fsm(&["fmt", "link.fsm"]).status, 0);
    assert!(link.is_symlink());
    assert_eq!(project.read("real"), TIDY);
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o754);
    assert_eq!(std::io::read_to_string(reader).unwrap(), MESSY);
}
