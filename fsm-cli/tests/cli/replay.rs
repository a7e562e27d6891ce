use crate::{FINE, MISSPELT, Project};

#[allow(dead_code)]
#[path = "../../../tests/visual/tests/visual/tools.rs"]
mod tools;

const JOB: &str = r#"machine Worker {
    input ok: bool;
    action rest();
    var tries: u32 = 1;
    state Job {
        on done if ok -> Rest;
        state Work { after 100ms -> Finished; }
        final Finished;
    }
    final Rest;
}
test "passes" for Worker { run 3s by 1s; expect in(Job); }
test "stuck <b>" for Worker {
    step 100ms;
    set ok = true;
    run 1s by 100ms;
    expect in(Job) && tries == 2;
}
test "done" for Worker { set ok = true; step 100ms; run 5s by 1s; expect calls { rest(); } }
test "stopped" for Worker { stop; expect in(Job); }
"#;

const PLANS: &str = r#"machine Bot {
    input threat: f32;
    var mood: u32;
    best Plan { threat * 2 -> Shoot; 1 -> Wander; }
    state Idle { after 1s -> Plan; }
    state Wander { do { while mood < 3 { wait 1s; } } }
    state Shoot;
}
test "shoots" for Bot { set threat = 0.4; step 1s; set mood = 9; expect mood == 0; }
"#;

#[test]
fn a_failure_tells_what_a_choice_weighed() {
    let run = Project::with(&[("bot.fsm", PLANS)]).fsm(&["test", "bot.fsm"]);
    for line in [
        "`threat * 2 -> Shoot` (line 4): is weighed, with threat = 0.4, the weight = 0.8\n",
        "`1 -> Wander` (line 4): is weighed, with the weight = 1; it is chosen\n",
    ] {
        assert!(run.stdout.contains(line), "{run:?}");
    }
}

#[test]
fn the_page_opens_at_the_first_failure() {
    let Some(mut command) = tools::browser_script("failures.js") else { return };
    let project = Project::with(&[("job.fsm", JOB), ("bot.fsm", PLANS)]);
    assert_eq!(project.fsm(&["test", "bot.fsm", "--replay", "plans.html"]).status, 1);
    let run = project.fsm(&["test", "job.fsm", "--replay", "tests.html"]);
    assert!(run.stdout.contains("1 passed, 3 failed"), "{run:?}");
    assert_eq!(tools::output_of(command.arg(project.path(""))).trim(), "all seen");
}

#[test]
fn a_replay_is_written_whatever_the_outcome_and_changes_no_report() {
    let failing = format!("{FINE}test \"stays shut\" for Door {{ send Push; expect in(Shut); }}");
    for (text, status) in [(FINE, 0), (&failing, 1)] {
        let project = Project::with(&[("door.fsm", text)]);
        let run = project.fsm(&["test", "door.fsm", "--replay", "door.html"]);
        assert_eq!((run.status, run.stdout), (status, project.fsm(&["test", "door.fsm"]).stdout));
        let page = project.read("door.html");
        assert!(page.contains("on Push -> Open") && !page.contains("expect done"));
        // Each test has a frame for its start and one for its event.
        assert_eq!(page.matches("\"times\":[0,0]").count(), 1 + status as usize);
    }
}

#[test]
fn a_run_with_no_tests_leaves_the_old_page() {
    for (text, status) in [(MISSPELT, 1), ("machine Door { state Shut; }", 0)] {
        let project = Project::with(&[("door.fsm", text), ("door.html", "old")]);
        let run = project.fsm(&["test", "door.fsm", "--replay", "door.html"]);
        assert!(run.status == status && run.stderr.contains("nothing to replay"), "{run:?}");
        assert_eq!(project.read("door.html"), "old");
    }
}

#[test]
fn a_replay_does_not_overwrite_a_source() {
    let project = Project::with(&[("a.fsm", FINE), ("b.fsm", FINE)]);
    assert_eq!(project.fsm(&["test", "--replay", "a.fsm", "b.fsm"]).status, 2);
    assert_eq!(project.read("a.fsm"), FINE);
    let run = project.fsm(&["test", "a.fsm", "--replay", "out", "--lcov", "./out"]);
    assert!(run.status == 2 && run.stderr.contains("would both write `./out`"), "{run:?}");
    let run = project.fsm(&["test", "a.fsm", "--replay", "no/folder.html"]);
    assert!(run.status == 1 && run.stderr.contains("cannot write `no/folder.html`"), "{run:?}");
}
