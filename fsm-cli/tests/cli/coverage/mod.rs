mod random;

use expect_test::expect;

use crate::{FINE, MISSPELT, Project};

const GUARD: &str = "\
machine Guard {
    input health: i32;
    input player: distance;
    state Alive {
        when health <= 0 -> Dead;
        state Patrol { when player within 10 -> Chase; }
        state Chase { when player beyond 20 -> Patrol; }
    }
    final Dead;
}
test \"keeps away\" for Guard { run 1s by 100ms; expect !in(Chase); }
";

/// Each construct that lowering copies, hides or takes apart.
const SCOUT: &str = "\
machine Scout {
    input hurt: bool;
    input frozen: bool;
    event Order;
    event Ping;
    action cry();
    fn is_stuck() -> bool { frozen }
    fn shout(loudly: bool) {
        if loudly {
            cry();
        } else if if hurt { frozen } else { true } {
            cry();
        } else {
            cry();
        }
    }
    best Plan {
        2 if hurt -> Rest;
        1 -> Work;
    }
    state Work {
        suspend while is_stuck();
        suspend while hurt;
        defer Order up to 2;
        defer Ping up to 2;
        do {
            for _ in 0..2 {
                shout(false);
                wait 1s;
                if is_stuck() -> Rest;
            }
            while hurt { wait until !hurt; }
            shout(hurt);
            -> Plan;
        }
    }
    state Rest {
        tick {
            if hurt -> Work; else { cry(); }
            -> Plan;
        }
        on Order {}
        on Ping {}
    }
}
test \"works\" for Scout {
    send Order;
    run 2s by 1s;
    set frozen = true;
    step 1s;
    expect in(Work);
}
";

/// What follows the lines of the tests, up to the last line.
fn report(project: &Project, paths: &[&str]) -> String {
    let run = project.fsm(&[&["test", "--coverage"], paths].concat());
    assert_eq!((run.status, &*run.stderr), (0, ""), "{}", run.stdout);
    run.stdout.replace('\\', "/")
}

#[test]
fn a_test_whose_enemy_dies_at_once_is_plain_to_see() {
    expect![[r#"
        guard.fsm
          keeps away ... ok (entered Patrol, Dead; fired 1 rule)

        guard.fsm:6: never fired: when player within 10 -> Chase
        guard.fsm:7: never entered: Guard.Alive.Chase
        guard.fsm:7: never fired: when player beyond 20 -> Patrol

                   states            rules         branches
                 3/4  75%         1/3  33%                -  guard.fsm

        1 passed, 0 failed
    "#]]
    .assert_eq(&report(&Project::with(&[("guard.fsm", GUARD)]), &["guard.fsm"]));
}

#[test]
fn the_report_speaks_of_what_was_written() {
    expect![[r#"
        scout.fsm
          works ... ok (entered Work; fired 1 rule)

        scout.fsm:9: never taken: if loudly
        scout.fsm:13: never taken: else
        scout.fsm:18: never taken: 2 if hurt -> Rest
        scout.fsm:23: never true: suspend while hurt
        scout.fsm:25: never used: defer Ping up to 2
        scout.fsm:30: never taken: if is_stuck() -> Rest
        scout.fsm:32: never taken: while hurt
        scout.fsm:32: never ended: wait until !hurt
        scout.fsm:37: never entered: Scout.Rest
        scout.fsm:39: never taken: if hurt -> Work
        scout.fsm:39: never taken: else
        scout.fsm:40: never taken: -> Plan
        scout.fsm:42: never fired: on Order
        scout.fsm:43: never fired: on Ping

                   states            rules         branches
                 1/2  50%         3/8  37%        3/11  27%  scout.fsm

        1 passed, 0 failed
    "#]]
    .assert_eq(&report(&Project::with(&[("scout.fsm", SCOUT)]), &["scout.fsm"]));
}

#[test]
fn copies_variants_and_files_add_up() {
    let lamp = "\
machine Lamp {
    param delay: time = 1s;
    variant Quick { delay = 1ms; }
    state Off { after delay -> On; }
    state On { after delay -> Burnt; }
    state Burnt { after 1h -> Off; }
}
machine Slow = Lamp(delay: 1h);
machine Slower = Lamp(delay: 2h);
machine Unused = Lamp(delay: 3h) { after 1s -> Off; }
";
    let pair = "\
import \"../lamp.fsm\";
machine Pair {
    parallel Both { state Left = Slow; state Right = Lamp(delay: 10ms); }
}
test \"one lights\" for Pair { step 10ms; expect in(Right.On); }
";
    let quick = "import \"../lamp.fsm\";
        test \"burns\" for Lamp::Quick { run 2ms by 1ms; expect in(Burnt); }
        test \"waits\" for Slower { expect in(Off); }";
    let door = FINE.split("test").next().unwrap();
    let files = [("tests/pair.fsm", pair), ("tests/quick.fsm", quick), ("door.fsm", door)];
    let project = Project::with(&[&files[..], &[("lamp.fsm", lamp)]].concat());
    expect![[r#"
        tests/pair.fsm
          one lights ... ok (entered Off, On; fired 1 rule)
        tests/quick.fsm
          burns ... ok (entered Off, On, Burnt; fired 2 rules)
          waits ... ok (entered Off; fired 0 rules)

        door.fsm:1: never run: Door
        door.fsm:3: never entered: Door.Shut
        door.fsm:3: never fired: on Push -> Open
        door.fsm:4: never entered: Door.Open
        lamp.fsm:6: never fired: after 1h -> Off
        lamp.fsm:10: never run: Unused
        lamp.fsm:10: never fired: after 1s -> Off

                   states            rules         branches
                 0/2   0%         0/1   0%                -  door.fsm
                 3/3 100%         2/4  50%                -  lamp.fsm
                 3/3 100%                -                -  tests/pair.fsm
                 6/8  75%         2/5  40%                -  in all

        3 passed, 0 failed
    "#]]
    .assert_eq(&report(&project, &["tests", "door.fsm"]));
}

#[test]
fn lcov_has_the_counts_of_each_line() {
    let project = Project::with(&[("scout.fsm", SCOUT)]);
    let run = project.fsm(&["test", "scout.fsm", "--lcov", "a.info"]);
    assert!(run.status == 0 && run.stdout.contains("never entered"), "{run:?}");
    let text = project.read("a.info");
    let (path, records) = text.strip_prefix("TN:\nSF:").unwrap().split_once('\n').unwrap();
    assert!(same_file::is_same_file(path, project.path("scout.fsm")).unwrap());
    expect![[r#"
        FN:21,Scout.Work FN:37,Scout.Rest FNDA:2,Scout.Work FNDA:0,Scout.Rest FNF:2 FNH:1
        BRDA:9,0,0,0 BRDA:11,0,0,4 BRDA:13,0,0,0 BRDA:18,0,0,0 BRDA:19,0,0,1 BRDA:22,0,0,2 BRDA:23,0,0,0 BRDA:24,0,0,2 BRDA:25,0,0,0 BRDA:29,0,0,2 BRDA:30,0,0,0 BRDA:32,0,0,0 BRDA:32,0,1,0 BRDA:34,0,0,1 BRDA:39,0,0,0 BRDA:39,0,1,0 BRDA:40,0,0,0 BRDA:42,0,0,0 BRDA:43,0,0,0 BRF:19 BRH:6
        DA:1,1 DA:9,0 DA:10,0 DA:11,4 DA:12,4 DA:13,0 DA:14,0 DA:18,0 DA:19,1 DA:21,2 DA:22,2 DA:23,0 DA:24,2 DA:25,0 DA:29,2 DA:30,0 DA:32,0 DA:34,1 DA:37,0 DA:39,0 DA:40,0 DA:42,0 DA:43,0 LF:23 LH:9 end_of_record "#]].assert_eq(
        &records.replace('\n', " ").replace(" BRDA:9,", "\nBRDA:9,").replace(" DA:1,", "\nDA:1,"),
    );
}

#[test]
fn a_failed_test_counts_up_to_its_failure_and_an_error_overwrites_nothing() {
    let failing = FINE.replace("send Push; expect done;", "expect done; send Push;");
    let project = Project::with(&[("a.fsm", &failing), ("bad.fsm", MISSPELT), ("a.info", "old")]);
    let run = project.fsm(&["test", "a.fsm", "--coverage"]);
    assert!(run.stdout.contains("FAILED (entered Shut; fired 0 rules)"), "{run:?}");
    assert_eq!((run.status, run.last_line()), (1, "0 passed, 1 failed"));
    let run = project.fsm(&["graph", "a.fsm", "--coverage"]);
    assert!(run.status == 0 && run.stderr.starts_with("warning: 1 test failed"), "{run:?}");

    let run = project.fsm(&["test", ".", "--lcov", "a.info"]);
    assert!(run.status == 1 && !run.stdout.contains("never"), "{run:?}");
    let run = project.fsm(&["graph", "a.fsm", "--tests", ".", "--format", "dot", "-o", "a.info"]);
    assert_eq!((run.status, project.read("a.info")), (1, "old".to_owned()));
    assert_eq!(project.fsm(&["test", "a.fsm", "--lcov", "a.fsm"]).status, 2);
    assert_eq!(project.read("a.fsm"), failing);
}

#[test]
fn each_format_of_diagram_marks_what_was_missed() {
    let chases = "import \"guard.fsm\";
        test \"chases\" for Guard { set health = 1; set player = 1; step 1s; expect in(Chase); }";
    let project = Project::with(&[("guard.fsm", GUARD), ("chases.fsm", chases)]);
    for format in ["svg", "dot", "mermaid"] {
        let marked = |options: &[&str]| {
            let run = project.fsm(&[&["graph", "guard.fsm", "--format", format], options].concat());
            let text = run.stdout.replace("#215;", "×");
            let parts =
                ["Patrol", "Chase", "Dead", "when health", "when player w", "when player b"];
            parts.into_iter().filter(|part| text.contains(&format!("× {part}"))).collect::<Vec<_>>()
        };
        assert_eq!(marked(&[]), [""; 0]);
        assert_eq!(marked(&["--coverage"]), ["Chase", "when player w", "when player b"]);
        assert_eq!(marked(&["--tests", "chases.fsm"]), ["when player b"]);
    }
}

#[test]
fn the_diagram_of_a_do_marks_its_waits() {
    let project = Project::with(&[("scout.fsm", SCOUT)]);
    let text = project.fsm(&["graph", "scout.fsm", "--coverage", "--format", "dot"]).stdout;
    for label in ["wait 1s", "× wait until", "end of do", "(d) then\\nelse", "× (b) then\\nelse"]
    {
        assert!(text.contains(&format!("label=\"{label}")), "no `{label}` in {text}");
    }
}

#[test]
fn each_way_to_a_wait_has_its_own_mark() {
    let marked = |steps: &str, seen: bool| {
        let text = format!(
            "machine M {{ input seen: bool; state A {{ do {{ {steps} }} }} }}
            test \"\" for M {{ set seen = {seen}; step 1s; expect true; }}"
        );
        let project = Project::with(&[("m.fsm", &text)]);
        let dot = project.fsm(&["graph", "m.fsm", "--coverage", "--format", "dot"]).stdout;
        let labels = dot.split("label=\"× ").skip(1).filter_map(|it| it.split('"').next());
        labels.map(|it| it.replace("\\n", ", ")).collect::<Vec<_>>()
    };
    let search = "loop { wait 1s; if seen { break; } }";
    assert_eq!(marked(search, true), ["(a) then, if !seen"]);
    assert_eq!(marked(search, false), ["end of do", "(b) then, else"]);
    // The second wait is come to, but not from the start. A `do` need have no end.
    assert_eq!(marked("if seen { wait 0s; } loop { wait 5s; }", true), ["(b) do, else", "then"]);
}
