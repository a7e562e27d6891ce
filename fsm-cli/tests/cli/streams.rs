use crate::{FINE, MISSPELT, Project, Run};

const ESCAPE: char = '\x1b';

#[test]
fn colour_follows_the_environment() {
    let project = Project::with(&[("a.fsm", FINE), ("b.fsm", MISSPELT)]);
    let is_coloured = |settings: &[(&str, &str)]| {
        let run = Run::of(project.command(&["test", "."]).envs(settings.iter().copied()));
        (run.stdout.contains(ESCAPE), run.stderr.contains(ESCAPE))
    };
    assert_eq!(is_coloured(&[]), (false, false));
    assert_eq!(is_coloured(&[("CLICOLOR_FORCE", "1")]), (true, true));
    assert_eq!(is_coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]), (false, false));
}

#[test]
fn the_name_of_a_test_cannot_steer_the_terminal() {
    let text = FINE.replace("\"opens\"", r#""a\x1b[2J\nb""#).replace("expect done", "expect !done");
    let project = Project::with(&[("a.fsm", &text)]);
    let run = Run::of(project.command(&["test", "."]).env("CLICOLOR_FORCE", "1"));
    assert_eq!(run.stdout.matches(r"a\u{1b}[2J\nb").count(), 2, "{run:?}");
}

#[test]
fn a_closed_pipe_changes_no_exit_status() {
    let project = Project::with(&[("a.fsm", FINE), ("b.fsm", MISSPELT)]);
    let calls: [(&[&str], i32); 5] = [
        (&["test", "a.fsm"], 0),
        (&["test", "."], 1),
        (&["check", "."], 1),
        (&["check", "--format", "json", "."], 1),
        (&["--help"], 0),
    ];
    for (call, status) in calls {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = project.command(call);
        command.stdout(writer.try_clone().unwrap()).stderr(writer);
        assert_eq!(Run::of(&mut command).status, status, "{call:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_is_lost_is_an_error() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let run = Run::of(Project::with(&[("a.fsm", FINE)]).command(&["test", "."]).stdout(full));
    assert_eq!(run.status, 1);
    assert!(run.stderr.starts_with("error: cannot write to standard output"), "{run:?}");
}
