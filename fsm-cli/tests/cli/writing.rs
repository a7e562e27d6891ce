//! What holds for every file that a command writes.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::{FINE, Project, Run};

/// Each call, in a shell's words, and the file that it writes.
const WRITERS: [(&str, &str); 4] = [
    ("./fsm fmt a.fsm", "a.fsm"),
    ("printf 'start\\n:save new\\n' | ./fsm sim a.fsm", "a.fsm"),
    ("./fsm graph a.fsm -o out.svg", "out.svg"),
    ("./fsm test a.fsm --replay out.html", "out.html"),
];

/// Runs `check` on a new project for each writer. It is given a way to run that writer.
fn for_each_writer(check: impl Fn(&Project, &str, &dyn Fn(&str) -> Command)) {
    let text = format!("{}{FINE}", "// More than a block of text.\n".repeat(100));
    for (call, file) in WRITERS {
        let project = Project::with(&[("a.fsm", &text), ("out.svg", &text), ("out.html", &text)]);
        symlink(env!("CARGO_BIN_EXE_fsm"), project.path("fsm")).unwrap();
        check(&project, file, &|before| {
            let mut shell = Command::new("sh");
            shell.current_dir(project.path("")).args(["-c", &format!("{before}\n{call}")]);
            shell
        });
    }
}

#[test]
fn a_failed_write_leaves_the_old_file_and_no_other() {
    for_each_writer(|project, file, shell| {
        let old = project.read(file);
        let run = Run::of(&mut shell("trap '' XFSZ; ulimit -f 1"));
        assert!(run.status == 1 && format!("{run:?}").contains("cannot write"), "{run:?}");
        assert_eq!(project.read(file), old);
        assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 4);
    });
}

#[test]
fn a_hard_link_gets_the_new_contents_too() {
    for_each_writer(|project, file, shell| {
        let old = project.read(file);
        fs::hard_link(project.path(file), project.path("twin")).unwrap();
        assert_eq!(Run::of(&mut shell("")).status, 0);
        assert_ne!(project.read(file), old);
        assert_eq!(project.read("twin"), project.read(file));
    });
}

#[test]
fn a_file_is_written_only_with_its_own_leave_and_keeps_its_owner() {
    const NOBODY: u32 = 65534;
    for_each_writer(|project, file, shell| {
        let (path, old) = (project.path(file), project.read(file));
        let owner = fs::metadata(&path).unwrap().uid();
        let run_with_mode = |mode| {
            fs::set_permissions(&path, Permissions::from_mode(mode)).unwrap();
            let mut shell = shell("");
            Run::of(if owner == 0 { shell.uid(NOBODY).gid(NOBODY) } else { &mut shell }).status
        };
        // The build's own folder may be closed to another user.
        fs::remove_file(project.path("fsm")).unwrap();
        let copy = ["-L", env!("CARGO_BIN_EXE_fsm"), "fsm"];
        assert_eq!(Run::of(Command::new("cp").args(copy).current_dir(project.path(""))).status, 0);
        fs::set_permissions(project.path(""), Permissions::from_mode(0o777)).unwrap();

        assert_eq!((run_with_mode(0o464), project.read(file)), (1, old.clone()));
        assert_eq!(run_with_mode(0o666), 0);
        assert_ne!(project.read(file), old);
        assert_eq!(fs::metadata(&path).unwrap().uid(), owner);
    });
}

#[test]
fn an_input_is_no_output_under_any_name() {
    let project = Project::with(&[("door.txt", FINE)]);
    fs::hard_link(project.path("door.txt"), project.path("door.svg")).unwrap();
    assert_eq!(project.fsm(&["graph", "door.txt", "-o", "door.svg"]).status, 2);
    assert_eq!(project.fsm(&["test", "door.txt", "--replay", "door.txt"]).status, 2);
    assert_eq!(project.read("door.txt"), FINE);
}
