use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::test::GUARD;
use crate::{FINE, MISSPELT, Project, Run};

fn sim(project: &Project, arguments: &[&str], typed: impl AsRef<[u8]>) -> Run {
    project.fsm_with_input(&[&["sim", "a.fsm"], arguments].concat(), typed)
}

fn guard(typed: impl AsRef<[u8]>) -> Run {
    sim(&Project::with(&[("a.fsm", GUARD)]), &[], typed)
}

#[test]
fn it_tells_what_happened_and_why() {
    let run =
        guard("set player = 14 // too far\nstep 1s\n\nset player = 5; run 4500ms by 500ms;\n");
    let expected = "\
> set player = 14 // too far
> step 1s
      0s  start
          enter Idle
      1s  `when player within 10 -> Attack` (line 8): `player within 10` is false, with player = 14
at 1s in Idle
> set player = 5; run 4500ms by 500ms;
    1.5s  `when player within 10 -> Attack` (line 8): fired
          exit Idle
          call shout()
          enter Attack
    2.5s  `every 1s` (line 11): fired
          call shoot(1)
";
    assert!(run.stdout.starts_with(expected), "{}", run.stdout);
    assert_eq!((run.status, run.last_line(), &*run.stderr), (0, "at 5.5s in Attack", ""));
}

#[test]
fn a_long_run_is_told_briefly() {
    let varied = guard("set player = 5\nrun 1000s by 1s").stdout;
    assert!(varied.lines().count() < 120 && varied.contains("... and news of 9"), "{varied}");
    assert!(varied.contains("call shoot(999)\n"));
    let ticker = "machine M { action hum(); state A { tick { hum(); } } }";
    let same = sim(&Project::with(&[("a.fsm", ticker)]), &[], "start\nrun 100s by 1s").stdout;
    assert!(same.contains("1s  call hum()\n          ... the same on 98 more steps\n"), "{same}");
}

#[test]
fn a_line_with_an_error_does_nothing_and_fails_the_run() {
    let run = guard("step 1s; set playr = 5\n:show\n");
    assert!(run.stdout.contains("1 | step 1s; set playr = 5;\n  |              ^^^^^"), "{run:?}");
    assert!(run.stdout.ends_with("  input  player = far\nnot started\n"), "{run:?}");
    assert_eq!(run.status, 1);
}

#[test]
fn show_has_all_that_is_put_off() {
    let text = "machine M {
        input frozen: bool; event Order(n: u32, now: bool); event Ping; timer reload;
        state Busy {
            suspend while frozen; defer Order up to 2; defer Ping up to 1;
            do { reload.start(3s); reload.pause(); wait 1s; -> Free; }
        }
        state Free { on Order {} on Ping {} }
    }";
    let project = Project::with(&[("a.fsm", text)]);
    let typed = "send Order(1, true); send Ping; send Order(2, false); set frozen = true; step 1ms";
    let shown = "  input  frozen = true
  timer  reload = 3s, paused
  state  Busy is suspended
  state  Busy is at `wait 1s`
  event  Order(1, true) is deferred by Busy
  event  Ping is deferred by Busy
  event  Order(2, false) is deferred by Busy
at 1ms in Busy
";
    let run = sim(&project, &[], format!("{typed}\n:show"));
    assert!(run.stdout.ends_with(shown), "{}", run.stdout);
    let run = sim(&project, &[], format!("{typed}; set frozen = false; run 2s by 1s\n:show"));
    assert!(run.stdout.ends_with("reload = 3s, paused\nat 2.001s in Free\n"), "{}", run.stdout);
}

#[test]
fn nothing_that_is_typed_ends_the_session() {
    let lines = [
        "}",
        "expect true; } test \"x\" for Guard { expect true",
        "expect true; } import \"a.fsm\"; machine M { final F; } test \"\" for M { start",
        "set player = \"",
        "/* é",
        "step é\u{1b}[2J",
        "step 1s; run 1s by 0s",
        ":undo",
        ":save",
        ":show all",
        ":shwo",
    ];
    for line in lines {
        let run = guard(format!("{line}\nstep 2s"));
        assert_eq!((run.status, run.last_line()), (1, "at 2s in Idle"), "{run:?}");
        assert!(run.stdout.contains("\nerror: "), "{run:?}");
    }
}

#[test]
fn expectations_decide_the_exit_status() {
    let typed = "set player = 1\nstep 1s\nexpect calls {\n  shout();\n}\nexpect ammo == ";
    assert_eq!([3, 4].map(|ammo| guard(format!("{typed}{ammo}")).status), [0, 1]);
}

#[test]
fn undo_and_reset_go_back() {
    let run = guard("set player = 1\nstep 1s\nstep 1s\n:undo\nexpect ammo == 3\n:reset\n:quit\n}");
    assert!(run.stdout.contains("took back `step 1s;`\nat 1s in Attack\n"), "{run:?}");
    assert!(run.stdout.ends_with("> :reset\nnot started\n> :quit\n"), "{run:?}");
    assert_eq!(run.status, 0);
}

#[test]
fn seeds_and_strings_hold_from_line_to_line() {
    let text = "type Id = u8; machine M {
        var foe: Id; var luck: u32 = pick(0..1000000); event See(who: Id);
        state A { on See(who) { foe = who; } }
    }
    test \"seeded\" for M { seed 9; expect luck == 682362 && foe != \"zed\"; }";
    let project = Project::with(&[("a.fsm", text)]);
    assert_eq!(project.fsm(&["test", "a.fsm"]).status, 0);
    let typed = "seed 9\nsend See(\"ann\")\nstep 1s\nexpect foe != \"bob\"\n\
                 expect foe == \"ann\" && luck == 682362\n:show";
    let run = sim(&project, &[], typed);
    assert_eq!(run.status, 0, "{run:?}");
    assert!(run.stdout.contains("var    foe = \"ann\""), "{run:?}");
}

#[test]
fn what_was_typed_is_saved_as_a_test_that_passes() {
    let old = GUARD.replace('\n', "\r\n");
    let project = Project::with(&[("a.fsm", &old)]);
    let typed = "set player=5\nstep 1s // wakes\nbad\n:save \"sees\" \\ me\n:save \"sees\" \\ me";
    assert!(sim(&project, &[], typed).stdout.contains("already has a test"));
    let test = "\ntest \"\\\"sees\\\" \\\\ me\" for Guard {\n    set player = 5;\n    \
                step 1s; // wakes\n    expect in(Attack);\n}\n";
    let new = project.read("a.fsm");
    assert_eq!(new, old + &test.replace('\n', "\r\n"));
    assert_eq!(project.fsm(&["test", "a.fsm"]).last_line(), "1 passed, 0 failed");
}

#[test]
fn only_a_last_statement_that_expects_stands_for_the_active_states() {
    let text = "type Id = u8; machine M { var who: Id; event See(who: Id); action a(); state A { on See {} } }";
    for (typed, is_added) in [
        (r#"send See("; expect")"#, true),
        (r#"send See("\"{")"#, true),
        (r#"send See(r"\") // { expect"#, true),
        ("expect calls {} step 1s", true),
        (r#"step 1s; expect who != "; }""#, false),
        ("step 1s; expect calls { a(); }", false),
    ] {
        let typed = format!("{typed}\n:test");
        let shown = sim(&Project::with(&[("a.fsm", text)]), &[], typed).stdout;
        let (_, test) = shown.split_once("test \"NAME\" for M {\n    ").expect(&shown);
        assert_eq!(test.contains("expect in(A)"), is_added, "{shown}");
    }
}

#[test]
fn a_bug_can_be_saved_as_a_test_that_fails() {
    let project = Project::with(&[("a.fsm", GUARD)]);
    assert!(sim(&project, &[], "expect in(Attack)\n:save bug").stdout.contains("fails for now"));
    assert_eq!(project.fsm(&["test", "a.fsm"]).last_line(), "0 passed, 1 failed");
}

#[test]
fn an_edit_runs_the_script_again_and_a_broken_one_changes_nothing() {
    let project = Project::with(&[("a.fsm", "import \"b.fsm\";"), ("b.fsm", GUARD)]);
    let mut command = project.command(&["sim", "a.fsm", "--machine", "Guard"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut after_edit = |text: &str, typed: &str| {
        fs::write(project.path("b.fsm"), text).unwrap();
        writeln!(input, "{typed}\n:test").unwrap();
        let said: Vec<_> = output.by_ref().take_while(|line| line != "> :test").collect();
        said.join("\n")
    };
    assert!(after_edit(GUARD, "set player = 14\nstep 1s").ends_with("at 1s in Idle"));
    let wider = GUARD.replace("within 10", "within 15");
    assert!(after_edit(&wider, "").ends_with("and ran 2 lines again\nat 1s in Attack"));
    let broken = after_edit("machine {", "step 1s");
    assert!(broken.contains("keeping the last good") && broken.ends_with("at 2s in Attack"));
    let renamed = after_edit(&wider.replace("player", "foe"), "");
    assert!(renamed.contains("cannot find value `player`") && renamed.ends_with("at 2s in Idle"));
    assert!(after_edit(&wider, "").ends_with("at 2s in Attack"));
    drop(input);
    child.wait().unwrap();
}

#[test]
fn input_may_be_as_windows_saves_it() {
    let text = "\u{FEFF}set player = 5\r\nstep 1s\r\n";
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for run in [guard(text), guard(wide)] {
        assert_eq!((run.status, run.last_line()), (0, "at 1s in Attack"));
    }
}

#[test]
fn the_machine_is_the_outermost_or_the_one_asked_for() {
    let text = format!(
        "{FINE}machine House {{ param n: i32 = 1; variant Big {{ n = 2; }} state D = Door; }}"
    );
    let project = Project::with(&[("a.fsm", &text)]);
    assert_eq!(sim(&project, &[], "start").last_line(), "at 0s in D.Shut");
    assert_eq!(sim(&project, &["--machine", "House::Big"], "expect n == 2").status, 0);
    let two = Project::with(&[("a.fsm", &format!("{FINE}{GUARD}"))]);
    let wrong: [(_, &[_], _); 3] = [
        (&two, &[], "the file has `Door`, `Guard`"),
        (&project, &["--machine", "Hut"], "there is no machine `Hut`"),
        (&project, &["--machine", "House::Small"], "it has `Big`"),
    ];
    for (project, arguments, message) in wrong {
        let run = sim(project, arguments, "");
        assert!(run.status == 2 && run.stderr.contains(message), "{run:?}");
    }
    assert_eq!(sim(&Project::with(&[("a.fsm", MISSPELT)]), &[], "").status, 1);
}
