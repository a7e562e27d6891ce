use expect_test::expect_file;
use fsm_test_support::tests_folder;

use crate::{FINE, MISSPELT, Project};

const THREE: &str = "\
machine Part { state Turning; }
machine Mill { state Wheel = Part; }
machine Pump { state Dry; }
";

#[test]
fn the_format_is_the_one_asked_for_or_that_of_the_name() {
    let project = Project::with(&[("door.fsm", FINE)]);
    assert!(project.fsm(&["graph", "door.fsm"]).stdout.contains("stateDiagram-v2"));
    for (format, name) in [("mermaid", "a.mmd"), ("dot", "a.gv"), ("svg", "a.SVG")] {
        let printed = project.fsm(&["graph", "door.fsm", "--format", format]);
        assert!(printed.stdout.contains("on Push"), "{printed:?}");
        let written = project.fsm(&["graph", "door.fsm", "-o", name]);
        assert_eq!((written.status, &*written.stdout), (0, ""));
        assert_eq!(project.read(name), printed.stdout);
    }
    let run = project.fsm(&["graph", "door.fsm", "-o", "a.png"]);
    assert_eq!((run.status, project.path("a.png").exists()), (2, false));
}

#[test]
fn a_machine_is_picked_by_name_or_as_the_only_outermost_one() {
    let two = THREE.replace("machine Pump { state Dry; }", "");
    let project = Project::with(&[("three.fsm", THREE), ("two.fsm", &two), ("none.fsm", "")]);
    assert!(project.fsm(&["graph", "two.fsm"]).stdout.contains("Wheel"));
    assert!(project.fsm(&["graph", "three.fsm", "--machine", "Pump"]).stdout.contains("Dry"));
    for arguments in [&["graph", "three.fsm"][..], &["graph", "three.fsm", "--machine", "Pmup"]] {
        let run = project.fsm(arguments);
        assert_eq!(run.status, 2);
        assert!(run.stderr.contains("`Part`, `Mill`, `Pump`"), "{run:?}");
    }
    assert!(project.fsm(&["graph", "none.fsm"]).stderr.contains("declares no machine"));
}

#[test]
fn graph_and_sim_take_the_same_machines_and_files() {
    let text = "machine M { param wait: time = 1s; variant Slow { wait = 2s; } state A; }";
    let project = Project::with(&[("a.fsm", text)]);
    let of_variant = project.fsm(&["graph", "a.fsm", "--machine", "M::Slow"]);
    assert_eq!(of_variant.parts(), (0, &*project.fsm(&["graph", "a.fsm"]).stdout, ""));
    for (wrong, message) in [
        (["a.fsm", "--machine=M::Fast"], "`M` has no variant `Fast`\nhelp: it has `Slow`"),
        (["a.fsm", "--machine=N::Slow"], "there is no machine `N`"),
        ([".", "--machine=M"], "`.` is a folder"),
    ] {
        let [graph, sim] = ["graph", "sim"].map(|it| project.fsm(&[it, wrong[0], wrong[1]]));
        assert!(graph.status == 2 && graph.stderr.contains(message), "{graph:?}");
        assert_eq!(graph.parts(), sim.parts());
    }
}

#[test]
fn a_failure_overwrites_nothing() {
    let project = Project::with(&[("door.fsm", FINE), ("bad.fsm", MISSPELT), ("a.svg", "old")]);
    let run = project.fsm(&["graph", "bad.fsm", "-o", "a.svg"]);
    assert_eq!((run.status, &*run.stdout), (1, ""));
    assert!(run.stderr.contains("unknown_name"), "{run:?}");
    assert_eq!(project.fsm(&["graph", "gone.fsm", "-o", "a.svg"]).status, 2);
    assert_eq!(project.read("a.svg"), "old");

    assert_eq!(project.fsm(&["graph", "door.fsm", "--format", "dot", "-o", "door.fsm"]).status, 2);
    assert_eq!(project.read("door.fsm"), FINE);
    let run = project.fsm(&["graph", "door.fsm", "-o", "no/folder.svg"]);
    assert!(run.status == 1 && run.stderr.contains("cannot write `no/folder.svg`"), "{run:?}");
}

#[test]
fn the_pictures_of_the_docs_are_current() {
    let root = tests_folder().join("..");
    for (source, picture) in [
        ("tests/visual/src/guard.fsm", "docs/images/guard.svg"),
        ("examples/doom/monster.fsm", "examples/doom/monster.svg"),
        ("examples/platformer/machines/boss.fsm", "examples/platformer/boss.svg"),
        ("examples/quake/bot.fsm", "examples/quake/bot.svg"),
        ("examples/stealth/guard.fsm", "examples/stealth/guard.svg"),
    ] {
        let source = root.join(source);
        let run = Project::with(&[]).fsm(&["graph", source.to_str().unwrap(), "--format", "svg"]);
        expect_file![root.join(picture)].assert_eq(&run.stdout);
    }
}

#[test]
fn a_diagram_too_long_for_mermaid_gets_a_warning() {
    let state = |n| format!("state S{n} {{ after 1s -> S{}; }}", (n + 1) % 1000);
    let text = format!("machine M {{ {} }}", (0..1000).map(state).collect::<String>());
    let project = Project::with(&[("big.fsm", &text), ("door.fsm", FINE)]);
    let run = project.fsm(&["graph", "big.fsm"]);
    assert!(run.status == 0 && run.stdout.contains("S999"));
    assert!(run.stderr.starts_with("warning: Mermaid") && run.stderr.contains("--format svg"));
    assert_eq!(project.fsm(&["graph", "big.fsm", "--format", "dot"]).stderr, "");
    assert_eq!(project.fsm(&["graph", "door.fsm"]).stderr, "");
}
