use fsm_test_support::corpus_folders;

use crate::{FINE, MISSPELT, Project, Run};

pub const GUARD: &str = "\
machine Guard {
    input player: distance;
    action shoot(nth: i32);
    action shout();
    var ammo: i32 = 3;

    state Idle {
        when player within 10 -> Attack { shout(); }
    }
    state Attack {
        every 1s { ammo -= 1; shoot(3 - ammo); }
        when player beyond 20 -> Idle;
    }
}
";

/// The report on a test of the guard that fails.
fn report_on(statements: &str) -> String {
    let text = format!("{GUARD}test \"it\" for Guard {{\n    set player = 5;\n{statements}\n}}\n");
    let run = Project::with(&[("guard.fsm", &text)]).fsm(&["test", "guard.fsm"]);
    assert_eq!((run.status, &*run.stderr), (1, ""));
    let report = run.stdout.strip_prefix("guard.fsm\n  it ... FAILED\n\n").unwrap();
    report.strip_suffix("\n0 passed, 1 failed\n").unwrap().to_owned()
}

#[test]
fn the_corpus_passes() {
    let run = Run::of(Project::with(&[]).command(&["test"]).args(corpus_folders()));
    assert_eq!(run.status, 0, "{}{}", run.stderr, run.stdout);
    assert!(run.stdout.matches(" ... ok\n").count() > 300, "{}", run.last_line());
}

#[test]
fn each_test_is_listed_under_its_file() {
    let run = Project::with(&[("a.fsm", FINE), ("b.fsm", GUARD)]).fsm(&["test", "a.fsm", "b.fsm"]);
    assert_eq!((run.status, &*run.stdout), (0, "a.fsm\n  opens ... ok\n\n1 passed, 0 failed\n"));
}

#[test]
fn the_tests_of_an_import_do_not_run() {
    let project = Project::with(&[("a.fsm", "import \"door.fsm\";"), ("door.fsm", FINE)]);
    assert_eq!(project.fsm(&["test", "a.fsm"]).last_line(), "0 passed, 0 failed");
    assert_eq!(project.fsm(&["test", "."]).last_line(), "1 passed, 0 failed");
}

#[test]
fn a_file_with_errors_is_one_failure() {
    let broken = format!("{MISSPELT}machine Other {{ state A {{ on Nothing -> A; }} }}");
    let run = Project::with(&[("a.fsm", &broken), ("b.fsm", FINE)]).fsm(&["test", "."]);
    assert_eq!((run.status, run.last_line()), (1, "1 passed, 1 failed"));
    assert_eq!(run.stderr.matches("error[unknown_name]").count(), 2);
}

#[test]
fn a_false_expect_shows_the_values_of_its_parts() {
    let report = report_on("    run 1500ms by 500ms;\n    expect in(Attack) && ammo * 2 == 2;");
    let expected = "\
error: test \"it\" failed
   --> guard.fsm:18:26
   |
18 |     expect in(Attack) && ammo * 2 == 2;
   |                          ^^^^^^^^^^^^^ this is false
   |
   = `ammo * 2` is 4
   = `ammo` is 2
   = at 1.5s the machine is in Attack
   = the last transitions:
          0s  start -> Idle
       500ms  Idle -> Attack, by `when player within 10 -> Attack` (line 8)
   = tried at 1.5s, and did not fire:
       `when player beyond 20 -> Idle` (line 12): `player beyond 20` is false, with player = 5
";
    assert_eq!(report, expected);
}

#[test]
fn a_rule_that_holds_says_what_it_keeps_from_being_tried() {
    let text = "machine M { input hurt: bool; when hurt -> Cower; when !hurt for 1s -> Calm;
        state Cower; state Calm; }
        test \"t\" for M { set hurt = true; step 1s; expect in(Calm); }";
    let run = Project::with(&[("m.fsm", text)]).fsm(&["test", "m.fsm"]);
    let line = "holds, with hurt = true; its target is active already, so no later `when`";
    assert!(format!("{}{}", run.stdout, run.stderr).contains(line), "{}", run.stdout);
}

#[test]
fn a_part_that_spans_lines_is_quoted_without_its_comments() {
    let report = report_on("expect ammo // left\n    * 2 == 2;");
    assert!(report.contains("= `ammo * 2` is 6\n"), "{report}");
}

#[test]
fn calls_that_differ_are_shown_as_a_diff() {
    let report = report_on("run 4s by 1s;\nexpect calls { shoot(1); shoot(5); shoot(3); }");
    let expected = "\
   = expected 3, and the machine made 4 calls (`-` missing, `+` not expected):
       + shout();
         shoot(1);
       - shoot(5);
       + shoot(2);
         shoot(3);
";
    assert!(report.contains(expected), "{report}");
}

#[test]
fn a_long_run_of_calls_that_agree_is_folded() {
    let shots: String = (1..=20).map(|nth| format!("shoot({nth}); ")).collect();
    let report = report_on(&format!("run 21s by 1s;\nexpect calls {{ {shots} }}"));
    assert!(report.contains("shoot(3);\n         ... 14 more that agree\n         shoot(18);"));
}

#[test]
fn a_long_run_keeps_only_what_a_report_shows() {
    let report = report_on("run 100000s by 1s;\nexpect calls {}");
    assert!(report.contains("the machine made 100000 calls"), "{report}");
    assert!(report.contains("+ shoot(19);\n       + ... and 99980 more\n"), "{report}");
}

#[test]
fn only_the_last_transitions_are_shown() {
    let report = report_on(&format!(
        "{} stop; expect in(Idle);",
        "set player = 5; step 1ms; set player = far; step 1ms;\n".repeat(9)
    ));
    let (_, transitions) = report.split_once("at 18ms the machine has been stopped").unwrap();
    let times: Vec<_> = transitions.lines().skip(2).map(|line| &line.trim()[..4]).collect();
    assert_eq!(times, ["15ms", "16ms", "17ms", "18ms", "18ms"]);
    assert!(transitions.ends_with("Idle -> stop\n"), "{report}");
}

#[test]
fn a_run_fails_if_no_step_meets_its_condition() {
    let report = report_on("run 2s by 1s until ammo == 0;");
    assert!(report.contains("this is false") && report.contains("`ammo` is 2"), "{report}");
    assert!(report_on("run 0s by 1s until true;").contains("this takes no step"));
}

#[test]
fn the_var_of_a_state_that_is_not_active_cannot_be_read() {
    let text = "machine M { state A { var n: i32; after 1s -> B; } final B; }
        test \"it\" for M { step 1s; expect A.n == 0; }";
    let run = Project::with(&[("a.fsm", text)]).fsm(&["test", "a.fsm"]);
    assert!(run.stdout.contains("the state of this var is not active"), "{}", run.stdout);
    assert_eq!(run.status, 1);
}

#[test]
fn a_run_by_no_time_fails() {
    let report = report_on("run 1s by 0s; expect in(Idle);");
    assert!(report.contains("steps of `0s` never add up to anything"), "{report}");
}

#[test]
fn a_machine_that_is_done_is_not_stepped_through_an_endless_run() {
    let text = FINE.replace("send Push;", "send Push; run 1000000h by 1ms;");
    let run = Project::with(&[("a.fsm", &text)]).fsm(&["test", "a.fsm"]);
    assert_eq!(run.last_line(), "1 passed, 0 failed");
}
