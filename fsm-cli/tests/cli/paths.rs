use crate::{FINE, MISSPELT, Project, Run};

fn files_of(run: &Run) -> Vec<String> {
    run.json().iter().map(|it| it["file"].as_str().unwrap().replace('\\', "/")).collect()
}

#[test]
fn a_folder_stands_for_its_files_in_order_and_none_twice() {
    let names = ["ai/z.fsm", "ai/boss/b.fsm", "ai/a.FSM", "ai/notes.txt", "ai/._a.fsm", "top.fsm"];
    let project = Project::with(&names.map(|name| (name, MISSPELT)));
    let run = project.fsm(&["check", "--format", "json", "top.fsm", "ai", "ai/z.fsm", "./ai"]);
    assert_eq!(files_of(&run), ["top.fsm", "ai/a.FSM", "ai/boss/b.fsm", "ai/z.fsm"]);
}

#[test]
fn a_named_file_may_have_any_extension() {
    let run = Project::with(&[("door.txt", FINE)]).fsm(&["test", "door.txt"]);
    assert_eq!(run.last_line(), "1 passed, 0 failed");
}

#[test]
fn a_missing_path_is_a_wrong_call_and_nothing_runs() {
    let project = Project::with(&[("door.fsm", FINE)]);
    for command in ["check", "test"] {
        let run = project.fsm(&[command, "door.fsm", "door"]);
        let message = "error: there is no file or folder `door`\nhelp: did you mean `door.fsm`?\n";
        assert_eq!(run.parts(), (2, "", message));
    }
}

#[test]
fn a_folder_without_files_is_pointed_out() {
    let run = Project::with(&[("ai/notes.txt", "")]).fsm(&["test", "ai"]);
    assert_eq!((run.status, &*run.stdout), (0, "0 passed, 0 failed\n"));
    assert_eq!(run.stderr, "warning: there is no `.fsm` file under `ai`\n");
}

#[cfg(unix)]
mod links {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn links_are_followed_but_not_in_circles() {
        let project = Project::with(&[("ai/a.fsm", FINE), ("parts/b.fsm", FINE)]);
        symlink("../parts", project.path("ai/common")).unwrap();
        symlink("../ai", project.path("parts/back")).unwrap();
        symlink("a.fsm", project.path("ai/again.fsm")).unwrap();
        symlink("itself", project.path("ai/itself")).unwrap();
        symlink("lock", project.path("ai/.#a.fsm")).unwrap();
        let run = project.fsm(&["test", "ai"]);
        assert_eq!((run.status, run.last_line()), (0, "2 passed, 0 failed"));
    }

    #[test]
    fn a_broken_link_to_a_file_is_an_error() {
        let project = Project::with(&[("ai/a.fsm", FINE)]);
        symlink("gone.fsm", project.path("ai/b.fsm")).unwrap();
        let run = project.fsm(&["check", "--format", "json", "ai"]);
        assert_eq!((run.status, files_of(&run)), (1, vec!["ai/b.fsm".to_owned()]));
    }
}
