use crate::{FINE, Project};

#[test]
fn a_replay_is_written_whatever_the_outcome_and_changes_no_report() {
    let failing = format!("{FINE}test \"stays shut\" for Door {{ send Push; expect in(Shut); }}");
    for (text, status) in [(FINE, 0), (&failing, 1)] {
        let project = Project::with(&[("door.fsm", text)]);
        let run = project.fsm(&["test", "door.fsm", "--replay", "door.html"]);
        assert_eq!((run.status, run.stdout), (status, project.fsm(&["test", "door.fsm"]).stdout));
        let page = project.read("door.html");
        assert!(page.contains("on Push -> Open"));
        // Each test has a frame for its start and one for its event.
        let times = if status == 0 { "\"times\":[0,0]" } else { "\"times\":[0,0,0,0]" };
        assert!(page.contains(times));
    }
}

#[test]
fn a_replay_does_not_overwrite_a_source() {
    let project = Project::with(&[("a.fsm", FINE), ("b.fsm", FINE)]);
    assert_eq!(project.fsm(&["test", "--replay", "a.fsm", "b.fsm"]).status, 2);
    assert_eq!(project.read("a.fsm"), FINE);
    let run = project.fsm(&["test", "a.fsm", "--replay", "no/folder.html"]);
    assert!(run.status == 1 && run.stderr.contains("cannot write `no/folder.html`"), "{run:?}");
}
