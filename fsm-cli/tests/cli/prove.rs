use serde_json::json;

use crate::{FINE, MISSPELT, Project};

pub const TURRET: &str = "\
machine Turret {
    input foe: distance;
    event Hit;
    action shoot();
    action jam();
    state Watch { when foe within 10 -> Fire; }
    state Fire {
        enter { shoot(); }
        on Hit -> Fire;
        after 400ms -> Watch;
    }
}
claim \"shoots in one state\" for Turret { on shoot always in(Fire); }
claim \"keeps its rate\" for Turret {
    on shoot always since(shoot) >= 400ms;
}
claim \"jams rarely\" for Turret { on jam always since(jam) > 1s; }
";

fn turret() -> Project {
    Project::with(&[("turret.fsm", TURRET)])
}

#[test]
fn each_verdict_is_shown_and_counted() {
    let run = turret().fsm(&["prove", "."]);
    assert_eq!(run.last_line(), "1 proved, 1 refuted, 1 vacuous, 0 undecided");
    assert_eq!((run.status, &*run.stderr), (1, ""));
    for part in [
        "  Turret: shoots in one state ... proved\n",
        "error: the claim \"keeps its rate\" is refuted\n",
        "turret.fsm:15:",
        "error: the claim \"jams rarely\" is vacuous\n",
        "    send Hit;\n",
        "A proof assumes",
    ] {
        assert_eq!(run.stdout.matches(part).count(), 1, "{part:?} in {}", run.stdout);
    }
}

#[test]
fn claims_are_picked_by_name() {
    let run = turret().fsm(&["prove", "turret.fsm", "--claim", "one state"]);
    assert_eq!((run.status, run.last_line()), (0, "1 proved, 0 refuted, 0 vacuous, 0 undecided"));
    let run = turret().fsm(&["prove", "turret.fsm", "--claim", "two states"]);
    assert_eq!(run.parts(), (2, "", "error: no claim has `two states` in its name\n"));
}

#[test]
fn json_has_a_line_for_each_claim_and_a_test_that_passes() {
    let project = turret();
    let objects = project.fsm(&["prove", "turret.fsm", "--format", "json"]).json();
    let fields = |it: &serde_json::Value| {
        json!([it["file"], it["line"], it["claim"], it["verdict"], it["test"].is_null()])
    };
    assert_eq!(
        Vec::from_iter(objects.iter().map(fields)),
        [
            json!(["turret.fsm", 13, "shoots in one state", "proved", true]),
            json!(["turret.fsm", 14, "keeps its rate", "refuted", false]),
            json!(["turret.fsm", 17, "jams rarely", "vacuous", true]),
        ]
    );
    let test = format!("import \"turret.fsm\";\n{}", objects[1]["test"].as_str().unwrap());
    std::fs::write(project.path("bug.fsm"), test).unwrap();
    assert_eq!(project.fsm(&["test", "bug.fsm"]).last_line(), "1 passed, 0 failed");
}

#[test]
fn a_small_budget_leaves_a_claim_undecided_and_a_wrong_one_is_refused() {
    let run = turret().fsm(&["prove", ".", "--claim", "one state", "--budget", "1e-12"]);
    assert_eq!((run.status, run.last_line()), (1, "0 proved, 0 refuted, 0 vacuous, 1 undecided"));
    for budget in ["0", "NaN", "inf", "lots"] {
        assert_eq!(turret().fsm(&["prove", ".", "--budget", budget]).status, 2);
    }
}

#[test]
fn without_claims_each_machine_must_reach_every_state() {
    let project = Project::with(&[("door.fsm", FINE)]);
    let run = project.fsm(&["prove", "."]);
    assert_eq!((run.status, run.last_line()), (0, "1 proved, 0 refuted, 0 vacuous, 0 undecided"));
    let example =
        &run.stdout[run.stdout.find("claim \"").unwrap()..=run.stdout.rfind('}').unwrap()];
    std::fs::write(project.path("door.fsm"), format!("{FINE}{example}")).unwrap();
    assert_eq!(project.fsm(&["check", "."]).parts(), (0, "", ""));

    let stuck = "machine M { var n: u32; state A { when n > 0 -> B; } final B; }";
    let run = Project::with(&[("stuck.fsm", stuck)]).fsm(&["prove", "."]);
    assert_eq!((run.status, run.last_line()), (1, "0 proved, 1 refuted, 0 vacuous, 0 undecided"));
}

#[test]
fn only_the_claims_of_the_named_files_are_taken() {
    let own = "import \"turret.fsm\"; claim \"fires\" for Turret { can in(Fire); }";
    let project = Project::with(&[("turret.fsm", TURRET), ("own.fsm", own), ("door.fsm", FINE)]);
    let run = project.fsm(&["prove", "own.fsm", "door.fsm"]);
    assert_eq!((run.status, run.last_line()), (0, "1 proved, 0 refuted, 0 vacuous, 0 undecided"));
}

#[test]
fn a_file_with_errors_fails_the_call_and_the_others_are_proved() {
    let project = Project::with(&[("turret.fsm", TURRET), ("door.fsm", MISSPELT)]);
    let run = project.fsm(&["prove", ".", "--claim", "one state"]);
    assert_eq!((run.status, run.last_line()), (1, "1 proved, 0 refuted, 0 vacuous, 0 undecided"));
    assert!(run.stderr.contains("error[unknown_name]"), "{run:?}");
}

#[test]
fn a_replay_holds_the_run_and_the_line_that_it_breaks() {
    let project = turret();
    let run = project.fsm(&["prove", "turret.fsm", "--replay", "bug.html"]);
    assert_eq!(run.parts(), project.fsm(&["prove", "turret.fsm"]).parts());
    let page = project.read("bug.html");
    assert!(page.contains("on Hit -> Fire") && page.contains("turret.fsm:15"));
    assert_eq!(project.fsm(&["prove", "turret.fsm", "--replay", "turret.fsm"]).status, 2);
    assert_eq!(project.read("turret.fsm"), TURRET);
}

/// Each `$ fsm prove` of the page is run on the file above it. The page shows the first error, or
/// else the verdicts.
#[test]
fn the_manual_shows_what_the_command_prints() {
    let page = include_str!("../../../docs/claims.md").replace("\r\n", "\n");
    let mut pieces: Vec<String> = page.split("```").map(str::to_owned).collect();
    let (mut source, mut runs) = (String::new(), 0);
    for piece in &mut pieces {
        if let Some(text) = piece.strip_prefix("fsm\n") {
            source = text.to_owned();
        } else if let Some(rest) = piece.strip_prefix("text\n$ fsm prove ") {
            let name = rest.lines().next().unwrap();
            let printed = Project::with(&[(name, &source)]).fsm(&["prove", name]).stdout;
            let shown = &printed[printed.find("error:").unwrap_or(0)..];
            let end = shown.find("This test plays").or(shown.find("A proof assumes")).unwrap();
            *piece = format!("text\n$ fsm prove {name}\n{}\n", shown[..end].trim_end());
            runs += 1;
        }
    }
    assert!(runs > 3);
    expect_test::expect_file!["../../../docs/claims.md"].assert_eq(&pieces.join("```"));
}
